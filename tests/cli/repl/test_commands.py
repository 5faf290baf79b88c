import json
import os
from pathlib import Path

import pytest

from relational.reading import load

END = "no more answers"
FISH = 'house(nationality=Who, pet="fish")'
SEVERAL = "# The puzzle has several solutions. Each answer holds in at least one."
PAIR = "name: Ann, Ben\npet: cat, dog\nAnn = cat\n"
RULE = "from relational import *\n@relation\ndef {}(a, street):\n    return ato(a, {}, street)\n"


def test_queries_follow_every_change(says):
    Path("pair.txt").write_text(PAIR + "Ben = 1")
    ask = "house(1, name=Who)"
    out = says(
        f"x = var(); kept = {ask.replace('Who', 'x')}",
        *(ask, "drop 2", ask, "add Ann = 1", "kept", "undo", "undo", ask),
        *("load einstein", FISH, "undo", ask, "puzzle = puzzle.without(1, 2)", "count"),
        options=["pair.txt"],
    )
    assert [line for line in out if line.startswith(("Who", "x"))] == [
        *("Who = 'Ben'", "Who = 'Ann'", "Who = 'Ben'", "x = 'Ann'", "Who = 'Ben'"),
        *("Who = 'German'", "Who = 'Ben'"),
    ]
    assert out[-1] == "4 solutions"


def test_an_answer_is_given_once_however_many_solutions_have_it(says):
    out = says("drop 1 2 3", "house(1, nationality=Who)")
    assert out[-3:] == [SEVERAL, "Who = 'Norwegian'", END]


def test_a_clash(says):
    out = says("add The German lives in the first house.", FISH, "solve")
    assert out[:4] == [
        "Added 16. The German lives in the first house.  # German = 1",
        "The puzzle has no solution.",
        "# The puzzle has no solution.",
        "false",
    ]
    assert out[-2:] == [
        "  9. The first house is the Norwegian's.",
        "  16. The German lives in the first house.",
    ]


def test_old_answers_do_not_outlive_a_change(script):
    _, out, err = script("drop 1 2 3", "solution(Hs)", "undo", ";")
    assert out[-1] == "The puzzle has one solution."
    assert "no query to go on with" in err


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("add fsh = 1", 'Did you mean "fish"?'),
        ("add (fish = 1", "clue 16"),
        ("add The Dane is sad.", "the clue"),
        ("add Who keeps the fish?", "one clue"),
        ("add The fish are left of the cats.", "adjacent"),
        ("add", "add CLUE"),
        ("drop 3 99", "no clue 99"),
        ("drop three", "numbers of clues"),
        ("undo", "nothing to undo"),
        ("undo 2", "write `undo`"),
        ("load missing.txt", "no such file"),
        ("load missing.py", "cannot be read"),
        ("load -", "standard input"),
        ("reload", "no file of relations"),
        ("save nowhere/p.txt", "cannot be written"),
        ("save .", "written over"),
        ("save rules.py", "for relations"),
        ("why fsh", 'Did you mean "fish"?'),
        ("hint fsh = 1", 'Did you mean "fish"?'),
        ("trace None", "one query"),
        ("help nextoo", 'Did you mean "nexto"?'),
    ],
)
def test_a_command_that_fails_changes_nothing(script, line, complaint):
    status, out, err = script(line, "clues")
    assert (status, out) == (2, repr(load("einstein")).splitlines())
    assert complaint in err
    assert not os.listdir()


def test_forced(says):
    Path("pair.txt").write_text("name: Ann, Ben\npet: cat, dog\nAnn = 1")
    out = says("forced", options=["pair.txt"])
    assert out[2].split() == ["1", "Ann", "?", "cat", "/", "dog"]


def test_explain_and_why(says):
    riddle = load("einstein")
    assert says("explain") == repr(riddle.explain()).splitlines()
    assert says("why Pall Mall") == repr(riddle.explain(why="Pall Mall")).splitlines()


def test_hints_lead_to_the_solution_and_start_again_after_a_change(says):
    out = says(*["hint"] * 60, "add fish = 4", "undo", "hint")
    steps = out[: out.index("The puzzle is solved.")]
    assert len(set(steps)) == len(steps) > 10
    assert out[-1] == out[0]


def test_a_hint_takes_facts_and_forgets_mistakes(says):
    out = says("hint milk = 3, Norwegian = 1, fish = 1", "hint")
    assert [line for line in out if "mistake" in line] == [out[0]]
    assert "fish = 1" in out[0]
    assert not any("puts milk" in line or "puts Norwegian" in line for line in out)


@pytest.mark.parametrize("name", ["my puzzle.txt", "p.json"])
def test_save_and_load(says, name):
    says("drop 2 3", "add The Swede drinks beer.", f"save {name}")
    expected = load("einstein").without(2, 3).with_clues("Swede = beer")
    assert [c.formula for c in load(name).clues] == [c.formula for c in expected.clues]
    assert says(f'load "{name}"', "count")[-1] == f"{expected.count()} solutions"
    assert os.listdir() == [name]


@pytest.mark.parametrize("fault", [OSError(28, "No space left on device"), KeyboardInterrupt()])
def test_a_save_that_breaks_off_leaves_the_old_file(script, monkeypatch, fault):
    def fail(_):
        raise fault

    Path("p.txt").write_text(PAIR)
    monkeypatch.setattr(os, "fsync", fail)
    assert script("save p.txt")[0] in (2, 130)
    assert (os.listdir(), Path("p.txt").read_text()) == (["p.txt"], PAIR)


def test_a_save_keeps_links_and_permissions(says):
    Path("real.txt").touch(mode=0o600)
    Path("link.txt").symlink_to("real.txt")
    says("save link.txt")
    assert Path("link.txt").is_symlink()
    assert (len(load("real.txt").clues), Path("real.txt").stat().st_mode & 0o777) == (15, 0o600)


def rewrite(text):
    return f"import pathlib; n = pathlib.Path('rules.py').write_text({text!r})"


def test_reload_changes_queries_and_clues(script):
    Path("pair.txt").write_text(PAIR + "homeo(Ann)")
    Path("rules.py").write_text(RULE.format("homeo", 1) + RULE.format("oldo", 1))
    ask = "house(N, name='Ann')"
    _, out, err = script(
        *(ask, rewrite(RULE.format("homeo", 2)), "reload", ask, "oldo"),
        *(rewrite(RULE.format("homeo", 1) + "1 / 0"), "reload", ask),
        options=["pair.txt", "--relations", "rules.py"],
    )
    assert [line for line in out if line.startswith("N")] == ["N = 1", "N = 2", "N = 2"]
    assert "'oldo' is not defined" in err
    assert "rules.py:5: ZeroDivisionError" in err


def test_a_relation_typed_in_is_a_clue(says):
    Path("pair.txt").write_text(PAIR)
    ask = "house(N, name='Ann')"
    lines = [RULE.format("homeo", 1), "add homeo(Ann)", ask, RULE.format("homeo", 2), ask]
    out = says(*lines, options=["pair.txt"])
    assert [line for line in out if line.startswith("N")] == ["N = 1", "N = 2"]


def test_any_category_has_a_keyword(says):
    categories = {"class": ["a", "b"], "Price ($)": ["1", "2"], "2nd pet": ["猫", "狗"]}
    Path("p.json").write_text(json.dumps({"categories": categories, "clues": ["a = 猫"]}))
    out = says('house(class_="a", c2nd_pet=P, price=2)', options=["p.json"])
    assert out == [SEVERAL, "P = '猫'", END]


def test_values_stay_text(script):
    evil = "\x1b[2J<b>[red]\x9b\u202e"
    record = {"categories": {f"x{evil}": [evil, "b"], "y": ["c", "d"]}, "clues": ["b = c", "c = 1"]}
    Path("p.json").write_text(json.dumps(record))
    lines = ["load p.json", "clues", "solve", "solution(Hs)", "trace solution(Hs)", "help"]
    lines += ["explain", "hint", f"add {evil} = 1", "house(z=1)", "puzzle.grid.values", "undo"]
    _, out, err = script(*lines, options=["p.json"])
    assert all(line.isprintable() for line in out + err.splitlines())
    assert sum(r"\x1b[2J<b>[red]" in line for line in out) > 5


def test_a_question_about_a_neighbour_is_answered_from_the_solution(says):
    assert says("Who lives next to the Norwegian?")[-1].endswith("? Dane")
    assert says("What color is the house to the right of the green house?")[-1].endswith("? white")
