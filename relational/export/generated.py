"""Generated puzzles whose text is sure to read back.

Only a user's own theme is checked, since its names may be words that clues also use.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import wraps
from typing import ParamSpec

from relational.export.stored import to_text
from relational.puzzle import Puzzle, PuzzleError
from relational.puzzle.generate import Generated, generator
from relational.reading import parse

Options = ParamSpec("Options")
Generator = Callable[Options, Iterator[Generated]]


def readable(made: Generated) -> Generated:
    """The puzzle, with its text in the notation if the English would be misread."""
    with suppress(PuzzleError):
        if parse(made.text).solve().solutions == [made.solution]:
            return made
    return made._replace(text=to_text(Puzzle(made.categories, made.clues)))


def _checked(make: Generator[Options]) -> Generator[Options]:
    @wraps(make)
    def generate(*args: Options.args, **options: Options.kwargs) -> Iterator[Generated]:
        made = make(*args, **options)
        return made if isinstance(options.get("theme"), str | None) else map(readable, made)

    return generate


generate = _checked(generator.generate)
