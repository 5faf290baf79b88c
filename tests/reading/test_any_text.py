"""Whatever the text, the answer is a puzzle or a clean error."""

import json

from hypothesis import given, settings
from hypothesis import strategies as st

from relational.puzzle.errors import PuzzleError
from relational.reading import load, parse
from relational.reading.english.lexicon import vocabulary
from tests.reading.test_sentences import GRID, READ, REFUSED, STREET

SENTENCES = [case.values[1] for case in READ + REFUSED]
WORDS = sorted(
    {word for sentence in SENTENCES for word in sentence.split()}
    | vocabulary.words("logical", "locating")
)
SIGNS = [
    *"\n\n\n:,;.?|=<()\"'#-\t{}$/",
    "1.",
    "0",
    "1/0",
    "9" * 40,
    "Alldiff(",
    "\x1b[2J",
    "\ud800",
]
SOUP = st.lists(st.sampled_from(WORDS) | st.sampled_from(SIGNS), max_size=25).map(" ".join)
HEADERS = st.sampled_from(["", STREET, GRID])


@st.composite
def spliced(draw):
    first, second = (draw(st.sampled_from(SENTENCES)).split() for _ in range(2))
    cut, resume = (draw(st.integers(0, len(words))) for words in (first, second))
    return " ".join([*first[:cut], *second[resume:]])


JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.sampled_from(["cat", "cat = 1", "", "a: b, c"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["id", "text", "categories", "clues", "pet"]), inner)
    ),
    max_leaves=8,
)


def answers_cleanly(read, source):
    try:
        puzzle = read(source)
    except PuzzleError as error:
        return str(error).isprintable()
    return puzzle.solve().status in ("unique", "multiple", "none")


@settings(max_examples=250)
@given(HEADERS, st.text() | SOUP | st.lists(spliced(), max_size=3).map("\n".join))
def test_any_text(header, text):
    assert answers_cleanly(parse, header + text)


@settings(max_examples=80)
@given(content=st.binary() | JSON.map(lambda value: json.dumps(value).encode()))
def test_any_file(tmp_path_factory, content):
    for name in ("any.txt", "any.jsonl"):
        path = tmp_path_factory.getbasetemp() / name
        path.write_bytes(content)
        assert answers_cleanly(load, path)
