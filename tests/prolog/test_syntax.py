"""Reading and writing terms."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from relational.kernel import Cell, variant
from relational.prolog.errors import PrologError
from relational.prolog.syntax.reader import Reader, Syntax
from relational.prolog.syntax.writer import Writer
from tests.prolog.oracle import both, differences

OPERATORS = """:- op(200, xf, ##). :- op(700, xfx, likes). :- op(650, fy, not). :- op(300, yf, so).
:- op(650, xfy, &). :- op(100, fx, ?)."""
NAMES = r"""- - + * / ^ ** = \+ \ :- --> ; -> ',' '|' : is mod dynamic likes not ## so & ? {}
'[|]' f 'a\x20\b' < @< =.. $""".split()  # noqa: SIM905
LEAVES = r"""a b [] '[]' {} 'A' '' 'it''s' '\n' '\\' é 'É' ! '/*' 0 1 -1 2.5 -0.0 1.0e100 1r3
-2r3 "+s" "q\"" 12345678901234567890123 '$VAR'(3)""".split()  # noqa: SIM905
READ = """
check(Text) :-
    catch(term_to_atom(T, Text), error(syntax_error(_), _), T = no),
    numbervars(T, 0, _), write_term(T, [quoted(true), ignore_ops(true)]).
"""


def read(text):
    return Reader(text, Syntax(), Cell, "text").whole()


def random_term(rng, depth):
    """A term's text, with no operator syntax in it."""
    if depth == 0 or rng.random() < 0.2:
        return f"({rng.choice(NAMES)})" if rng.random() < 0.15 else rng.choice(LEAVES)
    args = [random_term(rng, depth - 1) for _ in range(rng.choice([1, 1, 2, 2, 2, 3]))]
    return f"{rng.choice(NAMES)}({','.join(args)})"


def test_random_terms_are_written_as_swipl_writes_them_and_read_back(swipl, tmp_path):
    rng = random.Random(1)
    program = f"""{OPERATORS}
        check(T) :-
            writeq(T), nl, write(T), nl,
            with_output_to(atom(A), write_term(T, [quoted(true)])),
            term_to_atom(Back, A), Back == T.
    """
    goals = [f"check({random_term(rng, 3)})" for _ in range(600)]
    assert differences(swipl, tmp_path, goals, program) == []


def test_texts_are_read_as_swipl_reads_them(swipl, tmp_path):
    texts = r"""
        - 1 ¦ -1 ¦ -(1) ¦ - (1) ¦ a - 1 ¦ a -1 ¦ a- - 1 ¦ -2^2 ¦ - a ^ 2 ¦ 1 - 2 - 3 ¦ 2^3^4 ¦ +1
        \+ (a, b) ¦ \+(a, b) ¦ \+ a, b ¦ \+ a = b ¦ f(a :- b) ¦ [a :- b|c] ¦ f(- , a) ¦ [-] ¦ - = -
        a = b = c ¦ (a | b) ¦ f(a|b) ¦ [a|b|c] ¦ [a|b,c] ¦ [a,] ¦ f(,) ¦ f() ¦ f (a) ¦ X(a) ¦ a b
        {a, b} ¦ {} ¦ '{}'(a) ¦ [](a) ¦ [ ] ¦ a '=' b ¦ dynamic a/1, b/2 ¦ :- a ¦ a:b:c ¦ a- (b)
        0'a ¦ 0''' ¦ 0'  ¦ 0'\n ¦ 0'" ¦ [0',,0'|] ¦ 0xff ¦ 0o17 ¦ 0b11 ¦ 36'zz ¦ 1_000_000 ¦ 1 000
        1e10 ¦ 1.5E-3 ¦ 1.0Inf ¦ 2r4 ¦ 4r2 ¦ 0x ¦ 2'3 ¦ 1e ¦ 1e999 ¦ 007 ¦ 0'ab
        'a\x41\b\101\\u0041' ¦ 'a''b\'c' ¦ "a""b" ¦ `ab` ¦ '\e\s\0\' ¦ '\z' ¦ 'a ¦ 'a\c   b'
        a /* b */ + c ¦ /* a ¦ a+/*b ¦ f(X, _, X, _Y, _Y) ¦ é + É ¦ 日本 = → ¦ (a ¦ a) ¦ [a) ¦ - - a
        a ; b -> c , d ¦ a *-> b ¦ f(;) ¦ (;) ¦ f(is, mod) ¦ a = mod ¦ - + 1 ¦ - (a) + b ¦ a=..b
    """
    quoted = [Writer().text(text.strip(" ") + " ") for text in texts.replace("\n", "¦").split("¦")]
    assert differences(swipl, tmp_path, [f"check({text})" for text in quoted], READ) == []


def test_whatever_swipl_reads_is_read_as_the_same_term(swipl, tmp_path):
    rng = random.Random(1)
    words = r"a X 1 - - + * = \+ table dynamic is :- , ; | ( ) [ ] f( not likes ?".split()  # noqa: SIM905
    texts = {
        "".join(rng.choice(words) + rng.choice(["", " ", " "]) for _ in range(rng.randint(2, 6)))
        for _ in range(1500)
    }
    goals = [f"check({Writer().text(text)})" for text in sorted(texts)]
    results = [
        row for row in both(swipl, tmp_path, goals, OPERATORS + READ) if row[2] != "no => []"
    ]
    assert [row for row in results if row[1] != row[2]] == []
    assert len(results) > 100


PIECES = [*"()[]{},|.'\"`\\%0 \n", "0'", "/*", "*/", "-", "a", "X", ":-", "\\+", "1.", "e", "\\x"]


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from(PIECES) | st.integers(0, 0x2FFF).map(chr), max_size=12).map("".join)
)
def test_any_text_gives_a_term_or_a_clean_error(text):
    try:
        term = read(text)
    except PrologError as error:
        source, line, column, kind, _ = str(error).split(":", 4)
        assert (source, kind) == ("text", " syntax error")
        assert 1 <= int(column) <= len(text.split("\n")[int(line) - 1]) + 1
    else:
        assert variant([read(Writer().text(term))], iso=True) == variant([term], iso=True)


@pytest.mark.parametrize(
    "text",
    [
        "s(" * 5000 + "0" + ")" * 5000,
        "[" * 5000 + "]" * 5000,
        "+".join("1" * 5000),
        ",".join("a" * 5000),
        "- " * 5000 + "a",
    ],
    ids=["structures", "lists", "left", "right", "prefix"],
)
def test_depth_is_no_limit(text):
    term = read(text)
    assert variant([read(Writer().text(term))], iso=True) == variant([term], iso=True)
