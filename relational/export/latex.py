"""The constraint satisfaction problem, typeset."""

from unicodedata import combining, normalize

from relational.export import stored
from relational.puzzle import Puzzle
from relational.puzzle.model.formula import (
    Abs,
    Alldiff,
    Arithmetic,
    Call,
    Compare,
    Connective,
    Measure,
    Node,
    Not,
    Number,
    Value,
)
from relational.puzzle.notation import numeral
from relational.puzzle.notation.parser import NEGATION, POWER

_ESCAPES = str.maketrans(
    {
        **{sign: f"\\{sign}" for sign in "#$%&_{}"},
        **{sign: f"{{{sign}}}" for sign in "[]*"},
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)
_SIGNS = {
    "!=": r"\neq",
    "<=": r"\leq",
    ">=": r"\geq",
    "*": r"\cdot",
    "%": r"\bmod",
    "and": r"\land",
    "or": r"\lor",
    "xor": r"\oplus",
}
# TeX's command for each combining accent. The last two have none, and are defined in the preamble.
_ACCENTS = {
    "\u0300": "`",
    "\u0301": "'",
    "\u0302": "^",
    "\u0303": "~",
    "\u0304": "=",
    "\u0306": "u",
    "\u0307": ".",
    "\u0308": '"',
    "\u030a": "r",
    "\u030b": "H",
    "\u030c": "v",
    "\u0323": "d",
    "\u0326": "textcommabelow",
    "\u0327": "c",
    "\u0328": "k",
    "\u0331": "b",
    "\u0309": "hookabove",
    "\u031b": "horn",
}
_SYMBOLS = {"−": "-", "≠": r"\neq", "≤": r"\leq", "≥": r"\geq", "′": "'", "″": "''", "π": r"\pi"}
# XeLaTeX and LuaLaTeX read Unicode. pdfLaTeX stops at a character that no package has declared.
_UNICODE = r"""\usepackage{iftex}
\ifPDFTeX
  \usepackage[T1]{fontenc}
  \IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
  \newcommand\horn[1]{#1\kern-.12em\raisebox{.55ex}{\tiny\textquoteright}}
  \newcommand\hookabove[1]{{\sbox0{#1}\ooalign{#1\cr
    \hidewidth\raisebox{\dimexpr\ht0-.35ex}{\tiny\textquoteright}\hidewidth\cr}}}
  \newcommand\fallback[2]{\ifcsname u8:\detokenize{#1}\endcsname\else
    \expandafter\gdef\csname u8:\detokenize{#1}\endcsname{#2}\fi}
  \AtBeginDocument{%
FALLBACKS
  }
\else
  \usepackage{fontspec}
\fi"""


def to_latex(puzzle: Puzzle) -> str:
    """A whole document: the domains, an `Alldiff` for each category, and each clue's equation."""
    title = [rf"\section*{{{_text(puzzle.title)}}}"] if puzzle.title else []
    alldiffs = (Alldiff(category.values) for category in puzzle.grid.categories.values())
    clues = [
        rf"\item[{clue.number}.] "
        + (rf"{_text(words)}\\ " if (words := stored.wording(clue)) else "")
        + f"${_math(clue.formula)}$"
        for clue in puzzle.stated_clues
    ]
    body = stored.paragraphs(
        [r"\begin{document}", r"\raggedright"],
        title,
        [
            "Each variable is the number of the house that holds a value.",
            rf"Its domain is $\{{1, \dots, {puzzle.size}\}}$.",
        ],
        [
            r"\begin{itemize}",
            *(rf"\item ${_math(alldiff)}$" for alldiff in alldiffs),
            r"\end{itemize}",
        ],
        [r"\begin{enumerate}", *clues, r"\end{enumerate}"] if clues else [],
        *([_text(question.text)] for question in puzzle.questions),
        [r"\end{document}"],
    )
    preamble = [r"\documentclass{article}", r"\usepackage{amsmath}"]
    if foreign := sorted({char for char in body if not char.isascii()}):
        fallbacks = (rf"    \fallback{{{char}}}{{{_fallback(char)}}}%" for char in foreign)
        preamble.append(_UNICODE.replace("FALLBACKS", "\n".join(fallbacks)))
    return "\n".join([*preamble, body])


def _fallback(char: str) -> str:
    r"""A character in TeX's own commands, or else as its code point.

    >>> print(_fallback("ễ"), _fallback("王"))
    \~{\^{e}} {[U+738B]}
    """
    if char in _SYMBOLS:
        return rf"\ensuremath{{{_SYMBOLS[char]}}}"
    text, *marks = list(normalize("NFD", char))
    if not (text.isascii() and text.isalpha() and set(marks) <= _ACCENTS.keys()):
        return f"{{[U+{ord(char):04X}]}}"
    for mark in sorted(marks, key=combining, reverse=True):  # Those above go on first.
        text = f"\\{_ACCENTS[mark]}{{{text}}}"
    return text


def _text(text: str) -> str:
    return normalize("NFC", stored.one_line(text)).translate(_ESCAPES)


def _math(node: Node, context: int = 0) -> str:
    match node:
        case Value(category, name):
            return rf"\text{{{_text(category)}}}_{{\text{{{_text(name)}}}}}"
        case Number(value):
            return f"({numeral(value)})" if value < 0 and context > POWER["+"] else numeral(value)
        case Abs(operand):
            return rf"\lvert {_math(operand)} \rvert"
        case Measure(name, house):
            return _applied(name, house)
        case Call(name, _, arguments):
            return _applied(name, *arguments)
        case Alldiff(houses):
            return _applied("Alldiff", *houses)
        case Not(operand):
            return rf"\lnot ({_math(operand)})"
        case Arithmetic("/", left, right):
            return rf"\frac{{{_math(left)}}}{{{_math(right)}}}"
        case Connective(sign, operands):
            parts = [_math(operand, NEGATION) for operand in operands]
        case Arithmetic(sign, left, right) | Compare(sign, left, right):
            parts = [_math(left, POWER[sign]), _math(right, POWER[sign] + 1)]
    text = f" {_SIGNS.get(sign, sign)} ".join(parts)
    return f"({text})" if POWER[sign] < context else text


def _applied(name: str, *arguments: Node) -> str:
    listed = r",\allowbreak ".join(map(_math, arguments))
    return rf"\text{{{_text(name)}}}({listed})"
