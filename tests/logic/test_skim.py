"""A function that is only skimmed gets the verdict that the whole analysis gives it."""

import random
import re

import pytest

import relational
from relational import conde, eq, fresh, relation, run, var
from relational.logic.compiler import definitions
from relational.logic.inspector.skim import skim

x = var("x")
LIMIT = 2

TERMS = ["a", "b", "local", "1", "'s'", "LIMIT", "var()", "({t}, {t})", "[{t}]", "cons({t}, {t})"]
TERMS += ["House({t})", "(*{t}, 1)"]
# Uses in Python, most of which a probe reports or refuses.
USES = ["{t} == {t}", "{t} != 1", "{t} + 1", "'%s' % {t}", "not {t}", "{t} < 2", "{t} is None"]
USES += ["{t} in {{1, 2}}", "{t}({t})", "var('x')", "shared", "type({t})", "{{{t}: 1}}", "-{t}"]
GOALS = ["eq({t}, {t})", "neq({t}, {t})", "num({t}) < {t}", "conde([{g}, {g}], [{g}])"]
GOALS += ["fresh(lambda local: {g})", "rule({t}, {t})", "project(lambda b: {g}, {t})", "noto({g})"]


def written(rng, forms, depth=0):
    form = rng.choice(forms[:3] if depth > 2 else forms)

    def part(match):
        inner = GOALS if match[1] == "g" else USES if rng.random() < 0.15 else TERMS
        return f"({written(rng, inner, depth + 1)})"

    return re.sub(r"{([tg])}", part, form).replace("{{", "{").replace("}}", "}")


def verdict(rule):
    try:
        findings, definition = definitions.inspected(definitions.Signature.of(rule(x, x)))
    except TypeError as error:
        return str(error)
    body = definition and re.sub(r"~_[.\d]+|0x\w+", "_", repr(definition.body))
    return body, findings.inputs, findings.impurity, findings.snapshot.is_complete


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
def test_random_functions_get_the_verdict_of_the_whole_analysis(monkeypatch):
    names = {name: getattr(relational, name) for name in relational.logic.__all__}
    names |= {"House": relational.record("House", "color pet"), "LIMIT": 2, "shared": x}
    rng, skimmed = random.Random(0), 0
    for _ in range(400):
        source = f"def rule(a, b):\n    local = var()\n    return {written(rng, GOALS)}"
        exec(source, names)
        rule = names["rule"] = relation(names["rule"])
        skimmed += skim(rule.function) is not None
        quick = verdict(rule)
        with monkeypatch.context() as patch:
            patch.setattr(definitions, "skim", lambda function: None)
            assert quick == verdict(rule), source
    assert skimmed > 200


def test_a_skimmed_relation_follows_its_globals_and_its_closure(monkeypatch):
    other = 5

    @relation
    def either(a):
        return conde([eq(a, LIMIT)], [fresh(lambda b: eq(a, other))])

    assert run(0, x, either(x)) == (2, 5)
    monkeypatch.setitem(globals(), "LIMIT", 3)
    assert run(0, x, either(x)) == (3, 5)
    other = 6
    assert run(0, x, either(x)) == (3, 6)
    assert skim(either.function)
