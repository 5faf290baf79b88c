"""Choose clues for a hidden solution: draw true ones until they suffice, then thin them out.

Every choice rests on the seed and on questions with one right answer: is the solution unique,
and what is the grade? So a change in how the solver searches changes no puzzle.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from random import Random

from relational.puzzle.errors import PuzzleError
from relational.puzzle.explain import premises
from relational.puzzle.explain.cells import Cells
from relational.puzzle.explain.ladder import Ladder
from relational.puzzle.explain.rules import GRADES
from relational.puzzle.generate.kinds import ClueKind, fits
from relational.puzzle.model.formula import Not, Value
from relational.puzzle.notation import Notation
from relational.puzzle.notation.names import spell
from relational.puzzle.solve.lowering import Lowered
from relational.puzzle.solve.solver import PuzzleSolver

# Stop drawing clues after this many draws in a row, for each cell of the grid, bring no new one.
_DRAWS_PER_CELL = 10
# A try at a difficulty costs about the square of the number of values. These bound the total.
_EFFORT = 120_000
_FEWEST_TRIES, _MOST_TRIES, _MOST_TRADES = 60, 2000, 200


class TrueClue:
    """A clue that is true of the hidden solution."""

    def __init__(self, setter: "Setter", kind: ClueKind, values: Sequence[Value], n: int) -> None:
        self.setter, self.kind, self.n = setter, kind, n
        self.values = dict(zip(kind.slots, values, strict=True))
        names = {slot: setter.spellings[value.variable] for slot, value in self.values.items()}
        self.notation = kind.notation.format(**names, n=n, last=setter.size)

    @cached_property
    def lowered(self) -> Lowered:
        return self.setter.solver.lower([self.setter.notation.parse(self.notation)])[0]

    @cached_property
    def denial(self) -> Lowered:
        return self.setter.solver.lower([Not(self.setter.notation.parse(self.notation))])[0]

    @cached_property
    def premise(self) -> premises.CluePremise:
        return premises.of_clue(self.setter.solver, self.setter.cells, 0, self.lowered)


class Setter:
    """Sets clues for one random solution. `street` holds each category's values, house by house."""

    def __init__(self, notation: Notation, kinds: Sequence[ClueKind], random: Random) -> None:
        grid = notation.grid
        self.notation, self.kinds, self.random, self.size = notation, kinds, random, grid.size
        self.solver, self.cells = PuzzleSolver(grid), Cells(grid)
        self.spellings = [spell(value, grid) for value in grid.values]
        self.street = [random.sample(values, grid.size) for _, values in grid.categories.values()]

    def clues(self, difficulty: str | None) -> tuple[list[TrueClue], str]:
        """Clues with one solution, in no particular order, and their grade."""
        clues = self._afresh(GRADES[-1]) if difficulty is None else self._at(difficulty)
        self.random.shuffle(clues)
        return clues, difficulty or self.grade(clues) or GRADES[-1]

    def _afresh(self, ceiling: str) -> list[TrueClue]:
        if clues := self.extended([], ceiling, stride=self.cells.variable_count):
            return self.thinned(clues, ceiling)
        raise PuzzleError(
            "these kinds of clue cannot settle a puzzle of this size"
            f"{'' if ceiling == GRADES[-1] else ' and difficulty'}. Allow more kinds."
        )

    def _at(self, difficulty: str) -> list[TrueClue]:
        """Clues of this grade. Any that are spare, but keep it easy, are traded in if possible."""
        affordable = min(_EFFORT // self.cells.variable_count**2, _MOST_TRIES)
        tries = max(affordable, _FEWEST_TRIES)
        attempts = (self._afresh(difficulty) for _ in range(tries))
        best = next((clues for clues in attempts if self.grade(clues) == difficulty), None)
        if best is None:
            raise PuzzleError(
                f"no {difficulty} puzzle with {self.size} houses and {len(self.street)} "
                f"categories turned up in {tries:,} tries. Try a larger size, or other clue kinds."
            )
        spare = [clue for clue in best if self.is_spare(clue, best)]
        for _ in range(min(affordable // 2, _MOST_TRADES)):
            if not spare:
                break
            traded = self.random.choice(spare)
            rest = self.extended([clue for clue in best if clue is not traded], difficulty, 1)
            clues = self.thinned(rest or best, difficulty)
            if self.grade(clues) == difficulty:
                still = [clue for clue in clues if self.is_spare(clue, clues)]
                if len(still) <= len(spare):
                    best, spare = clues, still
        return best

    def grade(self, clues: Sequence[TrueClue], ceiling: str = GRADES[-1]) -> str | None:
        ladder = Ladder(self.cells, [clue.premise for clue in clues], self.solver.clock.check)
        return ladder.grade(ceiling)

    def is_unique(self, clues: Sequence[TrueClue]) -> bool:
        return len([*islice(self.solver.solutions(clue.lowered for clue in clues), 2)]) == 1

    def is_spare(self, clue: TrueClue, clues: Sequence[TrueClue]) -> bool:
        others = (other.lowered for other in clues if other is not clue)
        return not self.solver.is_satisfiable([clue.denial, *others])

    def suffice(self, clues: Sequence[TrueClue], ceiling: str) -> bool:
        """Whether the clues have one solution, and are no harder than `ceiling`."""
        if ceiling == GRADES[-1]:
            return self.is_unique(clues)
        return self.grade(clues, ceiling) is not None

    def extended(self, clues: list[TrueClue], ceiling: str, stride: int) -> list[TrueClue] | None:
        """The clues and more, `stride` at a time, until they suffice. None if none would."""
        fresh = self._new_clues({clue.notation for clue in clues})
        while not self.suffice(clues, ceiling):
            if not (more := [*islice(fresh, max(stride, len(clues) // 8))]):
                return None
            clues = clues + more
        return clues

    def thinned(self, clues: list[TrueClue], ceiling: str) -> list[TrueClue]:
        """Drop, in turn, each clue that the others can do without."""
        for clue in clues.copy():
            others = [other for other in clues if other is not clue]
            if self.is_spare(clue, clues) and (
                ceiling == GRADES[-1] or self.grade(others, ceiling)
            ):
                clues = others
        return clues

    def _new_clues(self, seen: set[str]) -> Iterator[TrueClue]:
        misses, weights = 0, [kind.weight for kind in self.kinds]
        while misses < _DRAWS_PER_CELL * self.size**2 * len(self.street):
            self.solver.clock.check()
            misses += 1
            clue = self._draw(*self.random.choices(self.kinds, weights))
            if clue and clue.notation not in seen:
                misses = 0
                seen.add(clue.notation)
                yield clue

    def _draw(self, kind: ClueKind) -> TrueClue | None:
        """Guess at houses until they fit, so that kinds that are rarely true keep their weight."""
        random, street, slots = self.random, range(1, self.size + 1), len(kind.slots)
        numbers = street[kind.least - 1 :] if "{n}" in kind.notation else [0]
        for _ in range(4 * self.size):
            n, houses = random.choice(numbers), random.choices(street, k=slots)
            if fits(kind, n, self.size)(houses):
                values = [random.choice(self.street)[house - 1] for house in houses]
                return TrueClue(self, kind, values, n) if kind.suits(values) else None
        return None
