"""The clauses of all the relations that a goal calls, as the compiler defines them."""

import re
from collections.abc import Callable, Hashable
from contextlib import suppress
from itertools import count

from relational.engine.goal import Disjunction, Goal, operands
from relational.export.errors import ExportError, NeedsCallerError
from relational.export.prolog import library
from relational.export.prolog.goals import BodyWriter
from relational.export.prolog.order import Finisher
from relational.export.prolog.syntax import Clause, atom, clause, comment, grouped, struct
from relational.export.prolog.values import ValueWriter
from relational.logic import Relation, Term
from relational.logic.compiler.definitions import Definition, OpaqueError, Signature, define
from relational.logic.goals.facts import Lookup
from relational.logic.goals.relations import Call, Delayed, Rule
from relational.logic.library import lists, streets

# These only give another goal's arguments a different order, so they get no predicate.
_ALIASES = (lists.heado, lists.tailo, lists.ntho, lists.permuteo, streets.ato)


class ProgramWriter:
    """Names each relation that is called, and writes its clauses.

    A program that `is_on_a_street` calls only the library's street relations, on a list of known
    length. None of those has to wait for its list, or to check an index.
    """

    def __init__(self, is_on_a_street: bool = False) -> None:
        self.values, self.is_on_a_street = ValueWriter(), is_on_a_street
        # None stands for a relation whose goal is written out at each of its calls.
        self._definitions: dict[Signature, Definition | None] = {}
        self._names: dict[Hashable, str] = {}

    def source(self, title: str, top: Callable[[], list[Clause]], *flags: str) -> str:
        """A file of the clauses that `top` makes, and of all the relations that they call."""
        # The first pass only fills in `values`: how a number is written depends on all the others.
        self._write(top)
        clauses, relations, facts = self._write(top)
        self.values.check_sequences()
        finisher = Finisher(clauses, relations)
        blocks = grouped(map(finisher.clause, clauses))
        for name, (rule, own) in relations.items():
            listed = [clause(*finisher.clause(each, is_relation=True)) for each in own]
            blocks.append(documented(rule, name, len(own[0][0].args), listed))
        directives = [*flags]
        if self.values.is_finite:
            directives.insert(0, "use_module(library(clpfd))")
        if self.values.has_arithmetic and self.values.has_fractions:
            directives.append("set_prolog_flag(prefer_rationals, true)")
        return library.source(title, directives, [*blocks, *facts], finisher.calls)

    def _write(
        self, top: Callable[[], list[Clause]]
    ) -> tuple[list[Clause], dict[str, tuple[Rule, list[Clause]]], list[str]]:
        self._names = {}
        clauses, relations, facts, done = top(), {}, [], 0
        while called := list(self._names.items())[done:]:
            done += len(called)
            for key, name in called:
                if not isinstance(key, Signature):
                    facts.append(self._facts(name, *key))  # type: ignore[misc]
                    continue
                try:
                    relations[name] = key.rule, self.clauses(name, key)
                except NeedsCallerError:
                    if key.rule.tabled:
                        raise
                    self._definitions[key] = None
                    return self._write(top)
        return clauses, relations, facts

    def name(self, goal: Call | Lookup) -> tuple[str, list[Term]] | None:
        """The predicate that a goal calls, and its arguments. None if it has no clauses."""
        key: Hashable = goal.head, len(goal.args)
        args = [*goal.args]
        if isinstance(goal, Call):
            if self.definition(key := Signature.of(goal)) is None:
                return None
            args = [*key.terms(args)]
        if key not in self._names:
            stem = re.sub(r"\W+", "_", goal.name).strip("_")
            stem = stem if stem[:1].isalpha() else f"relation{stem}"
            options = (f"{stem}_{number}" if number > 1 else stem for number in count(1))
            taken = library.reserved().union(self._names.values())
            self._names[key] = next(name for name in options if name not in taken)
        return self._names[key], args

    def definition(self, signature: Signature) -> Definition | None:
        if signature not in self._definitions:
            self._definitions[signature] = None
            if signature.rule not in _ALIASES and not isinstance(signature.rule, Delayed):
                with suppress(OpaqueError):
                    names = signature.terms(signature.names())
                    self._definitions[signature] = define(signature, signature.inspect(), names)
        return self._definitions[signature]

    def clauses(self, name: str, signature: Signature) -> list[Clause]:
        definition = self._definitions[signature]
        assert definition
        body = BodyWriter(self, definition.body, definition.parameters, signature.rule.name)
        return written(name, definition, body)

    def _facts(self, name: str, relation: Relation, arity: int) -> str:
        relation.procedure(arity)  # It refuses a number of arguments that no fact has.
        if relation.has_gaps:
            raise ExportError(
                f"{relation.name} has missing values, which join with nothing, and Prolog has no "
                "such term. Fill them, or leave out their rows."
            )
        rows = [row for row in relation.facts if len(row) == arity]
        listed = "\n".join(clause(struct(name, *map(self.values.term, row))) for row in rows)
        return listed or f":- dynamic {atom(name)}/{arity}."


def written(name: str, definition: Definition, body: BodyWriter) -> list[Clause]:
    """A clause for each alternative of a definition."""
    cases: list[Goal] = operands(definition.body, Disjunction) or [definition.body]
    return [(struct(name, *definition.parameters), [body.goal(case)]) for case in cases]


def documented(rule: Rule, name: str, arity: int, clauses: list[str]) -> str:
    """Clauses, below the first paragraph of their relation's docstring and its directive."""
    summary = (rule.function.__doc__ or "").split("\n\n")[0].replace("`", "")
    modes = f"({'_, ' * (arity - 1)}{rule.tabled})" if isinstance(rule.tabled, str) else f"/{arity}"
    table = f":- table {atom(name)}{modes}." if rule.tabled else ""
    return "\n".join(filter(None, [comment(summary), table, *clauses]))
