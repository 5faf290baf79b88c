import json
import os
import re
import signal
import subprocess
import sys
import time
from contextlib import suppress
from math import factorial
from pathlib import Path

import pexpect
import pytest

from relational.cli.main import main

EXAMPLES = Path(__file__).parents[2] / "examples"
COMMAND = [sys.executable, "-m", "relational.cli.main", "solve"]
PAIR = {"x": ["a", "b"], "y": ["c", "d"]}
LOOSE = {"categories": {"x": [f"v{i}" for i in range(14)]}, "clues": []}
# Twenty values in nineteen houses, told pair by pair so that no search here can count them.
HOPELESS = {
    "categories": {name: [f"{name}{i}" for i in range(30)] for name in "xy"},
    "clues": [
        *(f"{name}{i} < 20" for name in "xy" for i in range(10)),
        *(f"x{i} != y{j}" for i in range(10) for j in range(10)),
    ],
}


@pytest.fixture
def solve(capsys):
    def solve(*arguments):
        status = main(["solve", *map(str, arguments)])
        return status, *capsys.readouterr()

    return solve


@pytest.fixture
def saved(tmp_path):
    def saved(*lines, name="batch.jsonl"):
        texts = (line if isinstance(line, str) else json.dumps(line) for line in lines)
        (tmp_path / name).write_text("\n".join(texts) + "\n", encoding="utf-8")
        return str(tmp_path / name)

    return saved


def pair(*clues, **fields):
    return {"categories": PAIR, "clues": clues, **fields}


def lines(output):
    return [json.loads(line) for line in output.splitlines()]


@pytest.mark.parametrize("name", ["market", "hutong", "campsite"])
def test_each_example_has_one_solution(solve, name):
    status, out, err = solve(EXAMPLES / f"{name}.txt", "--relations", EXAMPLES / "campsite.py")
    assert (status, err) == (0, "")
    assert out.endswith("This is the only solution.\n")


def test_the_bundled_riddle_is_answered(solve):
    status, out, _ = solve("einstein")
    assert status == 0
    assert out.endswith("This is the only solution.\n\nWho keeps the fish? German\n")


@pytest.mark.parametrize(("reading", "count"), [("adjacent", 2), ("anywhere", 3)])
def test_left_of_chooses_a_reading(solve, saved, reading, count):
    text = ["color: red, green, white", "The red house is left of the green house."]
    _, out, _ = solve(saved(*text, name="street.txt"), "--left-of", reading, "--json", "--count")
    assert json.loads(out)["count"] == count


def test_the_riddle_as_a_csp(solve, public_puzzles):
    status, out, _ = solve(public_puzzles / "einstein-csp.txt", "--json", "--redundant")
    (line,) = lines(out)
    assert (status, line["status"], line["redundant"]) == (0, "unique", [15])
    assert {"German", "fishes"} <= set(line["solutions"][0][3].values())


def test_a_json_line_has_exactly_the_promised_fields(solve, saved):
    _, out, _ = solve(saved(pair("a = 1", "c = b", id=7)), "--json")
    assert json.loads(out) == {
        "id": 7,
        "status": "unique",
        "solutions": [[{"x": "a", "y": "d"}, {"x": "b", "y": "c"}]],
        "answers": [],
        "conflict": [],
        "notes": [],
        "error": None,
    }


@pytest.mark.parametrize(
    ("options", "listed"), [([], 2), (["--all"], 4), (["--limit", 3], 3), (["--limit", 1], 1)]
)
def test_several_solutions_are_listed_and_counted(solve, saved, options, listed):
    status, out, _ = solve(saved(pair()), "--json", "--count", *options)
    line = json.loads(out)
    assert (status, line["status"], line["count"]) == (1, "multiple", 4)
    assert len({json.dumps(solution) for solution in line["solutions"]}) == listed
    _, out, _ = solve(saved(pair()), *options)
    assert out.count("Solution ") == (listed if options else 0)


def test_a_count_may_have_thousands_of_digits(solve, saved):
    categories = {f"c{c}": [f"c{c}v{i}" for i in range(60)] for c in range(55)}
    clues = [f"c{c}v0 = 1" for c in range(55)]
    _, out, _ = solve(saved({"categories": categories, "clues": clues}), "--json", "--count")
    assert json.loads(out)["count"] == factorial(59) ** 55


def test_open_cells_and_clashes_are_shown(solve, saved):
    status, out, _ = solve(saved(pair("A==1")), "--show-clues")
    assert status == 1
    assert "1  a = 1    A==1" in out
    assert "1  a  ? c / d" in out
    status, out, _ = solve(saved(pair("A=1", "c = 1", "b  =  1")))
    assert (status, out.splitlines()[1:]) == (1, ["  1. A=1", "  3. b  =  1"])


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_batch_goes_on_in_order_and_exits_with_its_worst(saved, jobs):
    records = [HOPELESS, pair("a = 1", "c = 1"), "{broken", pair("e = 1"), pair("a = b"), pair()]
    command = [*COMMAND, saved(*records), "--json", "--jobs", str(jobs), "--timeout", "0.4"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stderr) == (3, "")
    statuses = ["timeout", "unique", "unreadable", "unreadable", "none", "multiple"]
    assert [line["status"] for line in lines(done.stdout)] == statuses
    assert "batch.jsonl:4: clue 1 names" in lines(done.stdout)[3]["error"]


def test_a_time_limit_in_mid_list_still_ends_the_line(solve, saved):
    status, out, _ = solve(saved(LOOSE), "--json", "--all", "--timeout", 0.1)
    assert (status, json.loads(out)["status"]) == (3, "timeout")


def test_bad_input_is_a_message_and_status_2(solve, saved):
    path = saved("color: red, green", "gren\x1b = 1", name="street.txt")
    status, out, err = solve(path)
    assert (status, out) == (2, "")
    assert err.startswith(f"{path}:2: ")
    assert "\x1b" not in err
    status, out, _ = solve(path + ".missing", "--json")
    assert (status, json.loads(out)["status"]) == (2, "unreadable")


PASTE = [
    "Three friends share a flat.",
    "name: Ann, Ben, Cy",
    "pet: cat, dog, fish",
    "1. Ann has the cat.",
    "2. Ben rarely feeds the dog.",
    "3. Cy has the fsh.",
    "Who has the dog?",
]


def test_a_refusal_has_a_line_for_each_clue_and_points_to_the_draft(solve, saved):
    path = saved(*PASTE, name="flat.txt")
    status, out, err = solve(path, "--show-clues")
    first, second, advice = err.splitlines()
    assert status == 2
    assert first.startswith(f'{path}:5: clue 2 has "rarely"')
    assert second.startswith(f'{path}:6: clue 3 names "fsh"')
    assert "--draft" in advice
    assert "Ann = cat" in out
    assert "1     Three friends share a flat." in out
    line = json.loads(solve(path, "--json", "--show-clues")[1])
    assert line["set_aside"] == [{"line": 1, "text": PASTE[0]}]


@pytest.mark.parametrize(
    ("mended", "table"),
    [("Ben = dog", "name  pet"), ("Ben = dog and Ann < Ben < Cy", "#  name  pet")],
)
def test_a_draft_solves_once_it_is_mended(solve, saved, mended, table):
    status, draft, _ = solve(saved(*PASTE, name="flat.txt"), "--draft")
    assert status == 0
    assert '1. Ann = cat  # "Ann has the cat."' in draft
    assert solve(saved(draft, name="draft.txt"))[0] == 2
    draft = re.sub(r"\?\?\? 3.*", "", re.sub(r"\?\?\? 2.*", mended, draft))
    status, out, _ = solve(saved(draft, name="draft.txt"))
    assert (status, out.splitlines()[-1]) == (0, "Who has the dog? Ben")
    assert out.startswith(table)


@pytest.mark.parametrize(
    ("paste", "lists"),
    [
        (["1. The wombat is in house 1.", "2. The emu is next to the wombat."], "pet: wombat, emu"),
        (["The wombat is first."], "pet: wombat, emu"),
        (["pet: wombat, emu, emu", "The wombat is first."], "pet: wombat, emu"),
    ],
)
def test_a_draft_leaves_room_for_lists_that_were_not_found(solve, saved, paste, lists):
    _, draft, _ = solve(saved(*paste, name="paste.txt"), "--draft")
    assert solve(saved(draft, name="draft.txt"))[0] == 2
    mended = re.sub(r"(?m)^\?\?\?.*", "", draft)
    _, out, _ = solve(saved(lists, mended, name="draft.txt"), "--json")
    assert json.loads(out)["solutions"] == [[{"pet": "wombat"}, {"pet": "emu"}]]


def test_the_drafts_of_a_batch_are_a_batch(solve, saved):
    _, drafts, _ = solve(saved(pair("a = 1", "c = b", id=7), pair("e = 1")), "--draft", "--json")
    _, out, _ = solve(saved(drafts), "--json")
    assert [(row["id"], row["status"]) for row in lines(out)] == [
        (7, "unique"),
        (None, "unreadable"),
    ]


def test_a_draft_commands_no_terminal(solve, saved):
    paste = ["pet: cat, dog", "Some \x1b]0;story.", "The cat \x1b[2J rarely \u202e purrs."]
    assert solve(saved(*paste, name="a.txt"), "--draft")[1].replace("\n", "").isprintable()


def test_guesses_are_among_the_notes_of_a_puzzle_with_several_solutions(solve, saved):
    clue = "Ann has the cat or is in house 1."
    _, out, _ = solve(saved(*PASTE[1:3], clue, name="a.txt"), "--json")
    warning, guess, *_ = json.loads(out)["notes"]
    assert "may lie in the reading" in warning
    assert '"Either ... or"' in guess


@pytest.mark.parametrize(
    "options", [["--limit", "0"], ["--jobs", "x"], ["--timeout", "nan"], ["--all", "--limit", "2"]]
)
def test_wrong_usage_is_status_2(solve, options):
    with pytest.raises(SystemExit, match="2"):
        solve("einstein", *options)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("\ndef broken(:", "my.py:2: SyntaxError"),
        ("\n\n1 / 0", "my.py:3: ZeroDivisionError"),
        ("def plain(a, street): ...", "has no relations"),
    ],
)
def test_a_broken_relations_file_is_reported(solve, saved, code, message):
    status, _, err = solve(saved(pair()), "--relations", saved(code, name="my.py"))
    assert status == 2
    assert message in err


def test_each_fault_of_a_prolog_file_has_its_own_line(solve, tmp_path):
    (path := tmp_path / "bad.pl").write_text("p(a b).\nq(c d).\n")
    status, _, err = solve("einstein", "--relations", path)
    assert (status, re.findall(r"(?m)^\S*bad.pl:(\d)", err)) == (2, ["1", "2"])


def test_a_time_limit_stops_a_relation_that_loops_in_python(saved):
    code = "from relational import relation\n@relation\ndef stuck(a, street):\n  while True: pass"
    options = ["--relations", saved(code, name="my.py"), "--timeout", "0.1"]
    done = subprocess.run([*COMMAND, saved(pair("stuck(a)")), *options], timeout=60)
    assert done.returncode == 3


def test_a_closed_pipe_is_no_error(saved):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, saved(LOOSE), "--all"], **pipes) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.wait(60), process.stderr.read()) == (0, b"")


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_terminal_shows_progress_and_ctrl_c_stops_everything(saved, jobs):
    command = [*COMMAND, saved(*[HOPELESS] * 50), "--timeout", "0.35", "--jobs", jobs]
    terminal = pexpect.spawn(command[0], command[1:], timeout=60)
    terminal.expect(r"\d+ of 50")
    terminal.sendintr()
    assert b"Traceback" not in terminal.read()
    assert terminal.wait() == 128 + signal.SIGINT
    # Where workers come from a fork server, that ends only once it sees that its parent has.
    with pytest.raises(ProcessLookupError):
        for _ in range(300):
            os.killpg(terminal.pid, 0)
            time.sleep(0.1)


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL])
def test_workers_end_with_a_command_that_is_killed(saved, stop):
    quick = {"categories": {"x": ["a"]}, "clues": []}
    command = [*COMMAND, saved(*[quick] * 40, HOPELESS, HOPELESS), "--json", "--jobs", "2"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, start_new_session=True) as process:
        try:
            assert process.stdout.readline()
            process.send_signal(stop)
            # The workers hold the pipe too, so it closes only when the last has ended.
            process.communicate(timeout=30)
            assert process.returncode == -stop
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def test_a_terminal_gets_a_table_that_fits_it_and_obeys_no_markup(saved):
    values = ["[bold]a[/bold] :cat:", "b" * 70]
    path = saved({"categories": {"[red]x": values}, "clues": [f'"{values[0]}" = 1']})
    terminal = pexpect.spawn(
        COMMAND[0], [*COMMAND[1:], str(path)], env=os.environ | {"COLUMNS": "40"}
    )
    lines = re.sub(r"\x1b\[\d*m", "", terminal.read().decode()).splitlines()
    assert lines[0].split() == ["#", "[red]x"]
    assert lines[2].split() == ["1", *values[0].split()]
    assert "".join(lines).count("b") == 72
    assert max(len(line) for line in lines if " of " not in line) == 40  # Not a progress bar.


def test_a_small_puzzle_loads_no_heavy_library():
    code = (
        "import sys; from relational.cli.main import main; main(['solve', sys.argv[1]]);"
        "sys.exit(' '.join({'pysat', 'sympy', 'rich', 'multiprocessing'} & set(sys.modules)) or 0)"
    )
    done = subprocess.run(
        [sys.executable, "-c", code, EXAMPLES / "market.txt"], capture_output=True
    )
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize(
    ("closed", "puzzle", "status"), [(0, "-", 2), (1, "zebra", 0), (2, "?", 2)]
)
def test_a_closed_standard_stream_is_an_empty_one(closed, puzzle, status):
    done = subprocess.run(
        [*COMMAND, puzzle], preexec_fn=lambda: os.close(closed), capture_output=True, timeout=60
    )
    assert (done.returncode, done.stdout) == (status, b"")
    assert b"Traceback" not in done.stderr


@pytest.mark.parametrize("command", ["solve", "explain", "repl", "generate --theme"])
def test_a_time_limit_holds_while_a_wording_is_settled(command, tmp_path):
    names = [f"Ann{letter}" for letter in "abcdefghijklmn"]
    text = f"name: {', '.join(names)}\n{' + '.join(names)} = 104\nAnna is left of Annb."
    (tmp_path / "hard.txt").write_text(text)
    assert main([*command.split(), str(tmp_path / "hard.txt"), "--timeout", "0.1"]) == 3


def test_a_prolog_program_is_sent_to_query(tmp_path, capsys):
    (file := tmp_path / "family.pl").write_text("parent(ann, bob).\n")
    assert main(["solve", str(file)]) == 2
    assert "relational query" in capsys.readouterr().err
