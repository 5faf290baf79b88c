"""The search of `labeling/2`, in SWI-Prolog's order."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Final, final

from relational.kernel import Builtin, Cell, Instruction, Machine, Outcome, deref
from relational.logic import IntervalSet, clip, replace_set, set_of, single
from relational.prolog import arguments
from relational.prolog.errors import domain_error, instantiation_error

# The options that rule each other out. The first of each kind is the default.
_KINDS: Final = [
    ["leftmost", "ff", "ffc", "min", "max"],
    ["up", "down"],
    ["step", "enum", "bisect"],
]


def strategy(options: list[Any], whole: object) -> list[str]:
    """The option of each kind. `whole` is the list to blame."""
    chosen = ["", "", ""]
    for option in options:
        if isinstance(option, Cell):
            raise instantiation_error()
        kinds = [at for at, kind in enumerate(_KINDS) if option in kind]
        if not kinds:
            raise domain_error("labeling_option", option)
        if earlier := chosen[kinds[0]]:
            fault = "nonrepeating" if earlier == option else "consistent"
            raise domain_error(f"{fault}_labeling_options", whole)
        chosen[kinds[0]] = option
    return [option or kind[0] for option, kind in zip(chosen, _KINDS, strict=True)]


def finite(machine: Machine, variables: object) -> list[Any]:
    found = arguments.items(variables)
    for term in found:
        if set_of(machine, term).size < 0:
            raise instantiation_error()
    return found


@final
class Labelling:
    """With a `cost`, it gives no answer: it looks for the `best`, by branch and bound."""

    def __init__(self, machine: Machine, variables: list[Any], options: list[str]) -> None:
        self.variables = variables
        self.selection, self.branching = options[0], options[2]
        self.is_rising = options[1] == "up"
        self.degrees = [
            len(machine.watchers(it)) if self.selection == "ffc" and isinstance(it, Cell) else 0
            for it in variables
        ]
        self.cost: object = None
        self.best: int | None = None

    def least(self, machine: Machine, cost: object, best: object) -> Iterator[bool | Instruction]:
        self.cost = cost
        yield Builtin(_step, [self, 0])
        machine.pop(machine.choice)
        yield self.best is not None and machine.unify(best, self.best)

    def step(self, machine: Machine, start: int) -> Outcome:
        """Branch on a variable. Those before `start` have values."""
        variables = self.variables
        while start < len(variables) and not isinstance(deref(variables[start]), Cell):
            start += 1
        if start < len(variables):
            x = variables[start if self.selection == "leftmost" else self._select(machine, start)]
            return self._branches(machine, x, Builtin(_step, [self, start]))
        if self.cost is not None:
            self.best = arguments.integer(self.cost)
        return self.cost is None

    def _select(self, machine: Machine, start: int) -> int:
        by_min, by_max = self.selection == "min", self.selection == "max"
        chosen, least = -1, 0
        for at in range(start, len(self.variables)):
            x = deref(self.variables[at])
            if isinstance(x, Cell):
                values = set_of(machine, x)
                key = values.low if by_min else -values.high if by_max else values.size
                if (
                    chosen < 0
                    or key < least
                    or (key == least and self.degrees[at] > self.degrees[chosen])
                ):
                    chosen, least = at, key
        return chosen

    def _branches(
        self, machine: Machine, x: object, then: Instruction
    ) -> Iterator[bool | Instruction]:
        rest = set_of(machine, x)
        while True:
            first, rest = self._split(rest)
            yield self._take(machine, x, first) and then
            if self.branching != "enum" or rest.size == 1:
                break
        machine.pop(machine.choice)
        yield self._take(machine, x, rest) and then

    def _split(self, values: IntervalSet) -> tuple[IntervalSet, IntervalSet]:
        if self.branching != "bisect":
            end = values.low if self.is_rising else values.high
            return single(end), values.without(end)
        total = values.low + values.high
        middle = min(total // 2 if total >= 0 else -(-total // 2), values.high - 1)
        below, above = values.at_most(middle), values.at_least(middle + 1)
        return (below, above) if self.is_rising else (above, below)

    def _take(self, machine: Machine, x: object, values: IntervalSet) -> bool:
        best = self.best
        return replace_set(machine, x, values) and (
            best is None or clip(machine, self.cost, None, best - 1)
        )


def _step(machine: Machine, labelling: Labelling, start: int) -> Outcome:
    return labelling.step(machine, start)
