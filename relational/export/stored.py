"""A puzzle as a text file or a JSON record, to be read again.

Clues are stored in the notation, whose meaning is fixed. The reading of an English sentence can
depend on the clues around it, so its words are kept beside the notation, as a quoted comment.
"""

import json
import re
from collections.abc import Callable, Iterable

from relational.escaping import harmless
from relational.puzzle import ParsedClue, Puzzle
from relational.puzzle.model.grid import Category
from relational.puzzle.notation import names

# Notation with none of the marks by which a line of a file is cut up or passed over.
_SAFE_AS_TYPED = re.compile(r"(?:[\w $|()=<>!+*/%,-]|\.(?=\w))+").fullmatch
_COMMENT_COLUMN = 44


def to_text(puzzle: Puzzle) -> str:
    """The puzzle as a text file.

    >>> print(to_text(Puzzle({"color": ["red", "sky blue"], "pet": ["cat", "dog"]}, ["red = dog"])))
    color: red, "sky blue"
    pet: cat, dog
    <BLANKLINE>
    1. red = dog
    <BLANKLINE>
    """
    return paragraphs(
        [f"# {one_line(puzzle.title)}"] if puzzle.title else [],
        [
            *map(_declaration, puzzle.grid.categories.values()),
            *([f"order by: {_quote(puzzle.order_by)}"] if puzzle.order_by else []),
        ],
        [f"# Note: {one_line(note)}" for note in puzzle.notes],
        clue_lines(puzzle.clues, lambda clue: _notation(clue, puzzle)),
        [one_line(question.text) for question in puzzle.questions],
    )


def to_json(puzzle: Puzzle, id: object = None) -> str:
    """The puzzle as a record on one line.

    `clues` has no place for numbers, wording or questions, so `text` holds the whole file.

    >>> json.loads(to_json(Puzzle({"pet": ["cat", "dog"]}, ["cat = 1"])))["clues"]
    ['cat = 1']
    """
    clues = [_notation(clue, puzzle) for clue in puzzle.stated_clues]
    record = {
        **({} if id is None else {"id": id}),
        "categories": dict(puzzle.categories),
        "clues": clues,
        "text": to_text(puzzle),
    }
    return json.dumps(record) + "\n"


def clue_lines(clues: Iterable[ParsedClue], write: Callable[[ParsedClue], str]) -> list[str]:
    """A numbered line for each clue as `write` gives it, with any other wording as a comment."""
    lines = [(f"{clue.number}. {write(clue)}", wording(clue)) for clue in clues]
    column = max((len(line) for line, _ in lines if len(line) <= _COMMENT_COLUMN), default=0)
    return [f'{line:{column}}  # "{words}"' if words else line for line, words in lines]


def wording(clue: ParsedClue) -> str:
    """The words of a clue, unless they are just its notation."""
    return "" if clue.text.rstrip(".;,\t ") == clue.notation.strip() else one_line(clue.text)


def one_line(text: str) -> str:
    """`text` with nothing that could end a comment or command a terminal."""
    return harmless(" ".join(text.split()))


def paragraphs(*blocks: Iterable[str]) -> str:
    """The blocks of lines that are not empty, with a blank line between them."""
    return "\n\n".join(filter(None, map("\n".join, blocks))) + "\n"


def escaped(text: str) -> str:
    """Quoted names with their fixed spaces spelled out, since a file's are read as plain ones."""
    return re.sub(r"[^\S ]", lambda match: ascii(match[0])[1:-1], text)


def _notation(clue: ParsedClue, puzzle: Puzzle) -> str:
    if _SAFE_AS_TYPED(clue.notation):
        return clue.notation.strip()
    return escaped(puzzle.notation.show(clue.formula))


def _quote(name: str) -> str:
    return escaped(names.quote(name))


def _declaration(category: Category) -> str:
    if len(category.values) == 1:  # "pet: cat" would pass for prose.
        return f"Alldiff({escaped(names.qualified(category.values[0]))})"
    return f"{_label(category.name)}: {', '.join(_quote(value.name) for value in category.values)}"


def _label(category: str) -> str:
    # A reader strips the underscores of Markdown from a label, and the "Clue 1" from a line.
    is_markup = re.match(
        r"_|.*_$|clue|hint|fact|premise|statement|rule|constr|quest", category, re.I
    )
    return f'"{category}"' if is_markup and _quote(category) == category else _quote(category)
