"""Files as people save them, records, and what is said of bad ones."""

import io
import json
import pickle
import subprocess
import sys

import pytest

from relational import TimeLimitError
from relational.puzzle.errors import PuzzleError
from relational.reading import bundled, load, parse, records

CLEAN = """\
color: red, green, sky blue
pet: cat, dog, café
1. red = cat
2. green = "sky blue" - 1
3. |dog - cat| = 2
4. red = 1
"""
STREET = [
    {"color": "red", "pet": "cat"},
    {"color": "green", "pet": "café"},
    {"color": "sky blue", "pet": "dog"},
]
RECORD = {"categories": {"pet": ["cat", "dog"]}, "clues": ["cat = 1"]}


def solved(puzzle):
    result = puzzle.solve()
    assert result.status == "unique"
    return result.solutions[0]


@pytest.fixture
def saved(tmp_path):
    def save(content, name="puzzle.txt"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(saved, encoding, newline):
    assert solved(load(saved(CLEAN.replace("\n", newline).encode(encoding)))) == STREET


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "cp1252"])
@pytest.mark.parametrize(
    "values", [("€5", "€6"), ("12€", "9€"), ("£1", "½"), ("é", "Ø"), ("5°", "–")]
)
def test_a_file_of_a_few_bytes(saved, encoding, values):
    path = saved(f"price: {', '.join(values)}\n".encode(encoding))
    assert load(path).categories["price"] == values


@pytest.mark.parametrize(
    "text",
    [
        "My street\n=========\n\n" + CLEAN,
        "# My street\n" + CLEAN.replace("red = 1", "red = 1  # the first house"),
        CLEAN.replace("\n", "  \n\n"),
        CLEAN.replace(", ", "; "),
        CLEAN.replace(", ", "\t"),
        CLEAN.replace(", ", "\t").replace(": ", "\t"),
        CLEAN.replace(", ", ","),
        CLEAN.replace(" ", "\u00a0"),
        CLEAN.replace('"sky blue"', "“sky blue”").replace("-", "−"),
        CLEAN.replace("red = cat", "RED = Cat."),
        CLEAN.replace(". ", ") "),
        CLEAN.replace("1. ", "- ").replace("2. ", "• ").replace("3. ", "* ").replace("4. ", ""),
        CLEAN.replace("1. ", "Clues:\nClue 1: ").replace("2. ", "(2) "),
        CLEAN.replace("dog, café", "dog and café."),
        CLEAN.replace("cat, dog, café", "[cat, dog,\n  café]"),
        CLEAN.replace(": cat, dog, café", ":\n- cat\n- dog\n- café"),
        CLEAN.replace("color:", "- **color:**").replace("cat, dog", "`cat`, `dog`"),
        "| color | pet |\n|---|---|\n| red | cat |\n| green | dog |\n| sky blue | café |\n"
        + CLEAN.split("café\n")[1],
    ],
)
def test_layouts(text):
    puzzle = parse(text)
    assert solved(puzzle) == STREET
    assert len(puzzle.clues) == 4


def test_a_paste_from_a_terminal_is_not_binary(saved):
    coloured = CLEAN.replace("red", "\x1b[31mred\x1b[0m") + "\x1a"
    assert solved(load(saved(coloured))) == STREET


def test_clues_keep_their_words_numbers_and_lines():
    puzzle = parse("Pets\n\npet: cat, dog\n\n7) cat = 1\n9) dog != 1.")
    assert puzzle.title == "Pets"
    assert [(c.text, c.number, c.line) for c in puzzle.clues] == [
        ("cat = 1", 7, 5),
        ("dog != 1.", 9, 6),
    ]


@pytest.mark.parametrize(
    ("line", "values"),
    [
        ("price: $7,500, $10,000, $12,500.", ("$7,500", "$10,000", "$12,500")),
        ("weight: 2,5 kg, 2,25 kg", ("2,5 kg", "2,25 kg")),
        ("size: 100,200,300", ("100", "200", "300")),
        ("time: 8:00am, 9:00am", ("8:00am", "9:00am")),
        ("length: 1 ft., 2 ft..", ("1 ft.", "2 ft.")),
        ("firm: Acme Inc., Bolt.", ("Acme Inc.", "Bolt")),
        ('dish: "rice, fried", "a \\"b\\" # c"', ("rice, fried", 'a "b" # c')),
        ("language: C#, F#", ("C#", "F#")),
        ("颜色：红，绿、蓝", ("红", "绿", "蓝")),
    ],
)
def test_lists_of_values(line, values):
    assert list(parse(line).categories.values()) == [values]


@pytest.mark.parametrize(
    ("amounts", "clue"),
    [
        ("weight: 2 kg, 900 g", "The cat is heavier than the dog."),
        ("weight: 2,5 kg, 2,25 kg", "The cat is heavier than the dog."),
        ("price: $5, free", "The cat costs more than the dog."),
        ("year: 100 BC, AD 50", "The cat is older than the dog."),
    ],
)
def test_english_compares_amounts_by_size(amounts, clue):
    name, first = amounts.partition(", ")[0].split(": ")
    assert {"pet": "cat", name: first} in solved(parse(f"pet: cat, dog\n{amounts}\n{clue}"))


def test_english_refuses_amounts_that_do_not_compare():
    with pytest.raises(PuzzleError, match=r'"1\.000 €"'):
        parse("pet: cat, dog\nprice: 1.000 €, 900 €\nThe cat costs more than the dog.")


def test_and_stays_within_a_last_value_if_the_list_is_long_enough():
    puzzle = parse("pet: cat, dog\nfood: pie, fish and chips")
    assert puzzle.categories["food"] == ("pie", "fish and chips")


def test_alldiff_lines_declare_categories():
    puzzle = parse(
        "Alldiff(Hair_color_red, Hair_color_grey)\nAlldiff(pet.cat, pet.dog)\nAlldiff(x, y)\n"
        "Alldiff(pet.cat, x)\nHair_color_red = cat\ncat = 1"
    )
    assert solved(puzzle)[0] == {"Hair_color": "red", "pet": "cat", "category 3": "y"}
    assert len(puzzle.clues) == 3


def test_the_riddle_as_a_csp(public_puzzles):
    street = solved(load(public_puzzles / "einstein-csp.txt"))
    assert (street[3]["Nationality"], street[3]["Pet"]) == ("German", "fishes")


def test_the_bundled_riddle():
    result = load("einstein").solve()
    assert (result.status, result.answers) == ("unique", ["German"])
    assert [" ".join(house.values()) for house in result.solutions[0]] == [
        "Norwegian yellow water Dunhill cats",
        "Dane blue tea Blends horses",
        "Brit red milk Pall Mall birds",
        "German green coffee Prince fish",
        "Swede white beer Blue Master dogs",
    ]


def test_the_bundled_zebra():
    result = load("zebra").solve()
    assert (result.status, result.answers) == ("unique", ["Norwegian", "Japanese"])
    assert bundled() == ["einstein", "zebra"]


def test_notation_needs_no_english_reader():
    script = (
        "import sys; from relational.reading import parse;"
        "parse('A title\\npet: cat, dog\\nClues:\\ncat = 1');"
        "sys.exit('relational.reading.english' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], timeout=60).returncode == 0


@pytest.mark.parametrize("name", ["puzzle.json", "puzzle.txt"])
@pytest.mark.parametrize("indent", [None, 2])
def test_a_json_record(saved, name, indent):
    (record,) = records(saved(json.dumps({"id": 7, "other": 1, **RECORD}, indent=indent), name))
    assert record.id == 7
    assert solved(pickle.loads(pickle.dumps(record)).puzzle()) == [{"pet": "cat"}, {"pet": "dog"}]


def test_a_saved_record_keeps_its_question_whatever_its_spaces(saved):
    text = "pet: cat, dog\n1. cat = 1\nWhere is the dog?".replace(" ", "\u00a0")
    assert load(saved(json.dumps({**RECORD, "text": text}), "a.json")).solve().answers == ["2"]


def test_a_record_may_hold_english_clues(saved):
    record = {**RECORD, "clues": ["The dog is in the first house."]}
    assert solved(load(saved(json.dumps(record), "a.json")))[0] == {"pet": "dog"}


@pytest.mark.parametrize(
    "record",
    [
        {"text": "pet: cat, dog", "clues": ["cat = 1"]},
        {"text": "pet: cat, dog\ncat = 1", "clues": ["cat = 1"]},
        {"text": "The cat is in the first house.", "categories": {"pet": ["cat", "dog"]}},
        {"text": "pet: cat, dog\ncat = 1", "categories": {"Pets": ["dog", "cat"]}},
        {"text": "pet: cat, dog", "order_by": "pet"},
        {"Categories": {"pet": ["cat", "dog"]}, "clues": [], "orderBy": "pet"},
    ],
    ids=str,
)
def test_each_key_of_a_record_is_used(saved, record):
    puzzle = load(saved(json.dumps(record), "a.json"))
    assert (solved(puzzle), puzzle.notes) == ([{"pet": "cat"}, {"pet": "dog"}], ())


@pytest.mark.parametrize("key", ["constraints", "question", "text"])
def test_a_key_that_is_not_used_is_named(saved, key):
    (note,) = load(saved(json.dumps({**RECORD, key: "Where is the dog?"}), "a.json")).notes
    assert f'"{key}"' in note


def test_a_time_limit_that_ends_while_a_file_is_read_stays_one(monkeypatch):
    class Slow(io.BytesIO):
        def readline(self, size):
            raise TimeLimitError

    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(Slow()))
    with pytest.raises(TimeLimitError):
        load("-")


def test_a_batch_goes_on_past_bad_records(saved):
    lines = [
        '{"id": 1,',
        "",
        "[]",
        json.dumps({"text": "pet: cat, dog\ncow = 1"}),
        json.dumps(RECORD),
    ]
    *bad, good = records(saved("\n".join(lines), "a.jsonl"))
    for record, line, cause in zip(
        bad, (1, 3, 4), ("broken JSON", "no puzzle", "line 2"), strict=True
    ):
        with pytest.raises(PuzzleError, match=rf"a\.jsonl:{line}: .*{cause}"):
            record.puzzle()
    assert len(good.puzzle().clues) == 1


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_batch_in_any_encoding(saved, encoding, newline):
    late = json.dumps({"categories": {"pet": ["café", "dog"]}, "clues": []}, ensure_ascii=False)
    text = newline.join([*[json.dumps(RECORD)] * 300, late, ""])
    *_, last = records(saved(text.encode(encoding), "a.jsonl"))
    assert (last.line, last.puzzle().categories["pet"]) == (301, ("café", "dog"))


def test_standard_input_streams(monkeypatch):
    stream = io.BytesIO((json.dumps(RECORD) + "\n").encode() * 10_000)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(stream))
    batch = records("-")
    assert next(batch).source == "<stdin>"
    assert stream.tell() < 50_000
    assert sum(1 for _ in batch) == 9_999


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("", "a.txt", "a.txt: there is nothing here"),
        (" \n\n", "a.jsonl", "a.jsonl: there is nothing here"),
        ("# only a comment", "a.txt", "there is no puzzle here"),
        (b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", "a.txt", "not plain text"),
        (b"pet: cat, \x81\x8d\x90\n", "a.txt", "a.txt.*unknown encoding"),
        ("pet: cat, dog\n\ncot = 1", "a.txt", 'a.txt:3: clue 1 names "cot".* Did you mean "cat"'),
        ("pet: cat, dog\ncat = 3", "a.txt", "a.txt:2: .*numbered 1 to 2"),
        ("a: x, y\nb: x, z\nx = 1", "a.txt", "a.txt:3: .*ambiguous"),
        ("a: p, q\nb: r, s, t\nc: u, v", "a.txt", 'a.txt:2: category "b" has 3 values'),
        ("a: p, q\nb: r", "a.txt", 'a.txt:2: category "b" has 1 value'),
        ("a: p, q\nb: r, R", "a.txt", "a.txt:2: .*twice"),
        ("a: p, q\nA: r, s", "a.txt", "a.txt:2: there are two categories"),
        ("a: p, , q", "a.txt", "a.txt:1: .*blank"),
        ("pet: cat, dog\ncat = 1\ndog two", "a.txt", "a.txt:3: clue 2"),
        ("cat = 1", "a.txt", "no categories"),
        ('{\n"text": oops}', "a.json", "a.json:2: broken JSON"),
        ('{"categories": {"a": [1], "a": [2]}, "clues": []}', "a.json", "given twice"),
        ('{"categories": {"a": ["x"]}, "clues": "x = 1"}', "a.json", "must be a list"),
        ('{"categories": {"a": ["x"]}, "clues": [1]}', "a.json", "clue 1 is not text"),
        ('{"categories": {"a": ["x"]}, "clues": [""]}', "a.json", "clue 1"),
        ('{"categories": ["x"], "clues": []}', "a.json", "must be an object"),
        ('{"text": "a: x, y", "clue": ["x = 1"]}', "a.json", 'Did you mean "clues"'),
        ('{"text": "a: x, y", "clues": "x = 1"}', "a.json", "must be a list"),
        ('{"text": "a: x, y", "Text": "b: x, y"}', "a.json", "given twice"),
        ('{"text": "a: x, y", "categories": {"a": ["x", "z"]}}', "a.json", "two categories"),
        ("[" * 100_000, "a.json", "too deep"),
        (f"{json.dumps(RECORD)}\n" * 2, "a.jsonl", "several puzzles"),
        ("a: " + ", ".join(f"v{n}" for n in range(65)), "a.txt", "limit is 64 houses"),
        ("".join(f"c{n}: a{n}, b{n}\n" for n in range(70)), "a.txt", "a.txt:65: .*limit is 64"),
        ("a: x, y\n" + "x = 1\n" * 900_000, "a.txt", "limit of 5,000,000"),
        ("a: x, y\n" + "x" * 30_000, "a.txt", "a.txt:2: the line passes"),
    ],
    ids=lambda value: repr(value)[:30],
)  # fmt: skip
def test_bad_input(saved, content, name, message):
    with pytest.raises(PuzzleError, match=message):
        load(saved(content, name))


def test_missing_files(tmp_path):
    with pytest.raises(PuzzleError, match=r'no such file\. Did you mean "einstein"'):
        load("einstien")
    with pytest.raises(PuzzleError, match="cannot be read"):
        load(tmp_path)
