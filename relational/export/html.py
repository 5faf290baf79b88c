"""An explanation as one page that works offline. The page's own files are in `page/`.

Users' text reaches the page only as JSON, and the script shows it only through `textContent`.
"""

import json
from base64 import b64encode
from collections.abc import Iterator, Sequence
from hashlib import sha256
from html import escape
from importlib.resources import files
from string import Template
from typing import Any

from relational.escaping import harmless
from relational.puzzle import display
from relational.puzzle.description import Description
from relational.puzzle.explain import Explanation, Fact, Step
from relational.puzzle.explain.phrases import listed, place


def to_html(explanation: Explanation) -> str:
    """A page with the clues and the grid of candidates, to go through step by step."""
    page, style, script = (
        (files("relational.export") / "page" / name).read_text(encoding="utf-8")
        for name in ("page.html", "page.css", "page.js")
    )
    return Template(page).substitute(
        title=escape(harmless(_title(explanation.puzzle))),
        style=style,
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        data=json.dumps(_Page(explanation).data()).replace("<", "\\u003c"),
    )


def _title(puzzle: Description) -> str:
    question = next((question.stem for question in puzzle.questions), None)
    return puzzle.title or question or f"Matching {listed(puzzle.categories)}"


class _Page:
    """A cell is named by its place in the grid: category by category, then value, then house."""

    def __init__(self, explanation: Explanation) -> None:
        self.explanation, self.puzzle = explanation, explanation.puzzle
        self.variables = {(category, name): x for category, name, x in self.puzzle.grid.values}

    def data(self) -> dict[str, Any]:
        puzzle, explanation = self.puzzle, self.explanation
        houses = [value.name for value in puzzle.grid.pinned]
        word = place(puzzle.grid, puzzle.clues).capitalize()
        mistakes, _, *ending = explanation.blocks()
        return {
            "houses": [*map(harmless, houses)] or [f"{word} {i + 1}" for i in range(puzzle.size)],
            "categories": [
                {
                    "name": harmless(name),
                    "values": [*map(harmless, values)],
                    "hidden": name == puzzle.order_by and len(puzzle.categories) > 1,
                }
                for name, values in puzzle.categories.items()
            ],
            "clues": [{"number": c.number, "text": harmless(c.text)} for c in puzzle.clues],
            "known": self._marks(explanation.known),
            "conflict": explanation.conflict,
            "opening": _lines([[question.text for question in puzzle.questions], mistakes]),
            "steps": list(self._steps(explanation.steps)),
            "ending": _lines(ending),
        }

    def _steps(self, steps: Sequence[Step]) -> Iterator[dict[str, Any]]:
        for step in steps:
            yield {
                "text": harmless(step.text),
                "rule": step.rule,
                "clues": step.clues,
                "because": self._marks(step.because),
                "concludes": self._marks(step.concludes),
                "supposes": self._marks([step.supposes] if step.supposes else []),
                "steps": list(self._steps(step.steps)),
            }

    def _marks(self, facts: Sequence[Fact]) -> list[tuple[int, bool]]:
        return [
            (self.variables[category, value] * self.puzzle.size + house - 1, holds)
            for category, value, house, holds in facts
        ]


def _lines(blocks: Sequence[display.Block]) -> list[str]:
    """The paragraphs. The page has its own grid, so it needs no tables, and has no "?" marks."""
    lines = (line for block in blocks if isinstance(block, list) for line in block)
    return [
        harmless(line.replace('those marked "?"', "those with several values")) for line in lines
    ]
