import json
import os
import re
import subprocess
from pathlib import Path

import pytest

from relational.export import to_prolog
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
        ("save rules.pl", "for relations"),
        ("load missing.pl", "cannot be read"),
        ("why not", "why VALUE"),
        ("why not fish", "say where fish is not"),
        ("count fsh = 1", 'Did you mean "fish"?'),
        ("count None", "takes a query"),
        ("listing nextoo", 'Did you mean "nexto"?'),
        ("listing house", "`export` shows it"),
        ("export clpf", 'Did you mean "clpfd"?'),
        ("export member(X, [a]).", "Python's syntax"),
        ("compare --engines z3", "no engine 'z3'"),
        ("compare 'open", "quotation"),
        ('add house(nationality=Who, pet="fish")', "Who is one"),
        ('add house(pet="fish")', "makes no clue"),
        ("The Dane drinks tea.", "put `add` before it"),
        ("the Dane drinks tea", "put `add` before it"),
        ("why not Dane fsh", 'Did you mean "fish"?'),
        ("why fsh", 'Did you mean "fish"?'),
        ("hint fsh = 1", 'Did you mean "fish"?'),
        ("trace None", "takes a query"),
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
    assert not any("puts milk" in line or "puts the Norwegian" in line for line in out)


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


@pytest.mark.parametrize(
    ("goal", "notation"),
    [
        ('house(nationality="dane", pet="fish")', "Dane = fish"),
        ('house(2, cigarette="Pall Mall", pet=_).', '"Pall Mall" = 2'),
        ('eq(houses[2].drink, "milk")', "milk = 3"),
        ('neq("fish", houses[-1].pet)', "fish != 5"),
        ('eq(houses[0], House(color="red", pet="cats"))', "red = 1 and cats = 1"),
        ("fish in the last house", "fish = 5"),
        ('noto(lany(house(1, pet="fish"), house(2, pet="fish")))', "fish > 2"),
        (
            'lany(house(1, pet="fish"), house(2, pet="fish")), house(2, pet="cats")',
            "fish = 1 and cats = 2",
        ),
        (
            'lefto(House(pet="cats", color="red"), House(pet="dogs"), houses)',
            "cats = red = dogs - 1",
        ),
    ],
)
def test_a_goal_is_a_clue(says, goal, notation):
    drop = range(3, 16)
    out = says(f"drop {' '.join(map(str, drop))}", f"add {goal}", "count")
    assert out[-1] == f"{load('einstein').without(*drop).with_clues(notation).count():,} solutions"


@pytest.mark.parametrize(
    ("line", "output"),
    [
        ("count membero(X, (1, 1, 2))", "3 answers"),
        ("count membero(_, ())", "0 answers"),
        ("count solution(Hs)", "4 answers"),
        ("count house(1, nationality=Who)", "1 answer"),
        ("count Norwegian = fish", "1 solution"),
        ("count The Norwegian does not keep fish.", "3 solutions"),
        ("Does the Norwegian keep fish?", "In some solutions, but not in all."),
        ("Is the Norwegian in house 1?", "Yes."),
        ("did the Dane drink tea", "Yes."),
        ("How many solutions are there?", "4 solutions"),
        ("Count", "4 solutions"),
        ("Time is 1 + 2.", "Time = 3."),
        ("ask does the Dane drink milk", "No."),
    ],
)
def test_counting_and_asking(says, line, output):
    assert says("drop 13", line)[-1] == output


@pytest.mark.parametrize(
    "line",
    [
        "why not Brit 2",
        "why not Brit = 2",
        "Explain why the Brit is not in house 2",
        "why not Brit in the second house",
        "why can't the Brit live in house 2",
        "why not the Brit in house 2?",
        "Why isn't the Brit in house 2?",
        "why not The Brit lives in the second house",
        'why not house(2, nationality="Brit")',
        "why Brit != 2",
    ],
)
def test_why_not_gives_only_the_steps_that_rule_it_out(says, line):
    out = says(line)
    assert [re.findall(r"[Cc]lue (\d+)", step) for step in out[:4]] == [["9"], ["14"], ["1"], []]
    assert "It follows from clues 1, 9 and 14." in out[4]


def test_why_not_for_a_pairing(says):
    assert says("why not Brit and coffee")[:3] == [
        "Clue 1 pairs the Brit with red.",
        "Clue 5 pairs coffee with green.",
        "So to pair the Brit with coffee would put red and green in one house.",
    ]
    assert "is true" in says("why not German fish")[-1]
    out = "\n".join(says("drop 8 9", "why not Blends cats"))
    assert '"Blends = cats" is false. It follows from clue 10.' in out
    out = "\n".join(says("drop 8 9", "why not yellow horses"))
    assert 'Suppose "yellow = horses"' in out
    assert "cannot hold" in out
    assert "is false. It follows from clues 7 and 11." in out


def test_a_hint_takes_english(says):
    out = says(
        "hint The Norwegian lives in the first house, milk in house 3, The Dane drinks milk", "hint"
    )
    assert out[0] == 'There is a mistake: "The Dane drinks milk" cannot be right.'
    assert "puts blue in house 2" in out[2]
    assert len(out) == 4


@pytest.mark.parametrize("place", ["on floor", "in seat", "in tent"])
def test_why_not_keeps_the_puzzles_word_for_a_place(says, place):
    lists = "name: Ann, Ben, Cy\npet: cat, dog, eel\n"
    Path("p.txt").write_text(f"{lists}Ann is {place} 1.\nBen = dog\nAnn < dog\ncat > dog")
    out = "\n".join(says("why not Ben 3", "hint", "explain", options=["p.txt"]))
    assert f"{place} 3" in out
    assert "house" not in out


def test_a_clue_is_known_by_its_own_words(says):
    clues = "Ann is left of Ben.\nCy is somewhere left of Ann.\nCy is directly left of Ann."
    Path("p.txt").write_text(f"name: Ann, Ben, Cy\n{clues}")
    assert "is true" in says("why Ann is left of Ben", options=["p.txt"])[0]


def test_a_comma_may_be_inside_a_fact(says):
    assert "is a mistake" in says("hint The Dane, who drinks tea, lives in house 1")[0]


def test_definitions_are_saved_and_read_back(says, script):
    lines = [
        *("from fractions import Fraction", "import os", "unused = object()", "pets = ['fish']"),
        *("pets.append('cats')", "Point = record('Point', 'x y')", "r = Relation('r')"),
        *("fact(r, Fraction(1, 3), Point(1, 2))", "fact(r, 'gone', 0)", "n = r.retract('gone', 0)"),
        *(
            "fact(r, v := var(), v)",
            "@relation",
            "def keepso(who):",
            "    return fail",
            "@relation",
        ),
        *("def keepso(who):  # Kept.", "    pet = var()"),
        "    return lall(membero(pet, pets), house(nationality=who, pet=pet), neq(House, 0))",
    ]
    queries = ["keepso(Who)", "r(X, Y)"]
    expected = says(*lines, *queries, "save mine.py")[:-1]
    assert len(expected) == 6
    assert says("load mine.py", "s = Relation('s')", "save mine.py", *queries)[2:] == expected
    assert says(*queries, "s(1)", options=["--relations", "mine.py"]) == [*expected, "false"]
    text = Path("mine.py").read_text()
    assert "# Kept." in text
    assert "unused" not in text
    assert "Load it first" in script("t = Relation()", "save mine.py")[2]
    assert Path("mine.py").read_text() == text


def test_a_save_spares_code_that_it_did_not_write(script):
    Path("rules.py").write_text(text := RULE.format("homeo", 1))
    _, _, err = script("load rules.py", "r = Relation()", "save rules.py", "export to rules.py")
    assert (err.count("lost"), Path("rules.py").read_text()) == (2, text)


def test_no_file_is_replaced_without_a_word(script, says):
    for name in ("mine.pl", "notes.txt"):
        Path(name).write_text("mine.")
    assert "would be lost" in script("export to mine.pl")[2]
    first, *_, second = says("save notes.txt", "drop 1", "save notes.txt")
    assert (first.split()[-1], second) == ("notes.txt.bak", "Saved notes.txt")
    assert Path("mine.pl").read_text() == Path("notes.txt.bak").read_text() == "mine."
    edit = "n = open('new.pl', 'a', buffering=1).write('edited.\\n')"
    lines = "export to new.pl", "export clpfd to new.pl", edit, "export to new.pl"
    assert script(*lines)[2].startswith("<stdin>:4: new.pl: exists")


def test_export_follows_the_puzzle(says):
    puzzle = load("einstein").without(13)
    assert says("drop 13", "export")[2:] == to_prolog(puzzle).splitlines()
    says("drop 13", "export csp to my file.csp")
    assert load("my file.csp").count() == 4


@pytest.mark.parametrize(
    ("drop", "query"),
    [
        ("", FISH),
        ("", "keepso(Who)"),
        ("drop 13", FISH),
        (
            "drop 13",
            'house(N, pet="fish"), noto(house(N, nationality="German")), house(N, nationality=Who)',
        ),
        ("drop 13", 'nexto(House(nationality=Who), House(pet="fish"), houses)'),
        ("", "eq(houses[2].nationality, Who)"),
    ],
)
def test_an_exported_query_has_the_same_answers(says, swipl, drop, query):
    query = query.replace("(N,", "(_N,")
    rule = ["@relation", "def keepso(who):", "  return house(nationality=who, pet='fish')"]
    out = says(*rule, drop, f"export {query} to q.pl", query)
    command = [swipl, "-g", "forall(query(X), writeln(X))", "-t", "halt", "q.pl"]
    exported = {f"Who = {name!r}" for name in subprocess.check_output(command, text=True).split()}
    assert exported == {line for line in out if line.startswith("Who")} != set()


def test_an_export_does_not_let_a_relation_choose_its_own_solution(script):
    rule = ["@relation", "def keepso(who):", "  return house(nationality=who, pet='fish')"]
    assert "several solutions" in script(*rule, "drop 13", "export keepso(Who)")[2]


def test_compare_follows_the_puzzle(says):
    Path("pair.txt").write_text(PAIR)
    out = says("add Ben = 1", "compare --engines backtracking", options=["pair.txt"])
    assert out[-1] == "The 2 engines agree."
    assert ["1", "Ben", "dog"] in [line.split() for line in out]


def test_what_if_changes_nothing(script, says):
    before = says("clues")
    out = says("what if the Brit keeps fish?", "What if drop 13", "clues")
    assert out[0] == "With 16. the Brit keeps fish  # Brit = fish"
    assert "There is no solution. These clues clash:" in out
    assert any(line.startswith("There are several solutions") for line in out)
    assert out[-len(before) :] == before
    assert "nothing to undo" in script("what if fish = 4", "undo")[2]


def test_why_takes_a_query_about_the_puzzle(script, says):
    first, *_, last = says('why house(nationality=Who, pet="cats")')
    assert first == "Who = 'Norwegian'"
    assert '"Norwegian = cats" is true' in last
    assert 'Did you mean "cats"' in script("why nexto(catz, blue)")[2]


def test_an_error_shows_only_the_users_lines(script):
    rule = ["@relation", "def bad(x):", "    return project(lambda v: eq(1 / v, 1), x)"]
    err = script(*rule, "eq(X, 0), bad(X)", "bad(0, 1)")[2]
    assert "eq(1 / v, 1)" in err
    assert (err.count("File "), "relational" in err) == (1, False)
