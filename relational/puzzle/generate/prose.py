"""A generated puzzle in English."""

import re
from collections.abc import Sequence

from relational.puzzle.generate.setter import TrueClue
from relational.puzzle.generate.themes import Theme, Words, written
from relational.puzzle.model.scales import CARDINALS

# A name with one of these would break up a sentence, so its clues stay in the notation.
_UNSPEAKABLE = re.compile(r"[\\?!<>=|;]").search


def text(theme: Theme, clues: Sequence[TrueClue]) -> str:
    houses, place = theme.size[0], theme.place
    story = (
        f"There are {_count(houses)} {place}s in a row, numbered 1 to {houses} from left to right."
        f"\nOne person {theme.live}s in each, and each entry below belongs to a different person."
        f"\nMatch each entry to its {place}."
    )
    lists = (f"{written(t.name)}: {', '.join(map(written, t.values))}" for t in theme.topics)
    lines = (f"{number}. {_sentence(theme, clue)}" for number, clue in enumerate(clues, 1))
    return "\n\n".join([story, "\n".join(lists), "\n".join(lines)]) + "\n"


def _sentence(theme: Theme, clue: TrueClue) -> str:
    if any(
        _UNSPEAKABLE(written(part)[1:-1]) for value in clue.values.values() for part in value[:2]
    ):
        return clue.notation
    words = {topic.name: topic.words for topic in theme.topics}
    people = {
        slot: Words(*(pattern.format(written(name)) for pattern in words[category]))
        for slot, (category, name, _) in clue.values.items()
    }
    sentence = clue.kind.english.format(
        **people,
        n=clue.n,
        count=_count(clue.n),
        place=theme.place,
        live=theme.live,
        lives=f"{theme.live}s",
    )
    return f"{sentence[0].upper()}{sentence[1:]}."


def _count(number: int) -> str:
    return CARDINALS[number] if number < len(CARDINALS) else str(number)
