"""From a trail of deductions to a proof: only what is needed, each with the least it rests on."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import NamedTuple

from relational.finite import members
from relational.finite.analysis import minimal_conflict
from relational.puzzle.explain.cells import Cells, Mark
from relational.puzzle.explain.ladder import Deduction, Ladder
from relational.puzzle.explain.premises import Line, Premise
from relational.puzzle.explain.rules import Rule


class Inference(NamedTuple):
    """`concludes` follows from the premise and `because`."""

    rule: Rule
    premise: Premise
    because: tuple[Mark, ...]
    concludes: tuple[Mark, ...]


class Refutation(Premise):
    """A proof that `supposed` leads to a contradiction, given the marks that it `needs`."""

    def __init__(self, cells: Cells, supposed: Mark, proof: Sequence[Inference]) -> None:
        self.supposed, self.proof = supposed, proof
        inside = {supposed}.union(*(step.concludes for step in proof))
        self.needs = tuple({m: 0 for step in proof for m in step.because if m not in inside})
        self.clues = tuple(sorted({clue for step in proof for clue in step.premise.clues}))
        self.scope = cells.start
        # Where nothing comes of the supposition itself, the contradiction stands without it.
        is_used = any(supposed in step.because for step in proof)
        self.struck = 1 << supposed.cell if is_used else cells.consistent

    def refutes(self, candidates: int, among: int) -> int:
        return among & self.struck


def marks(placed: int, struck: int) -> Iterator[Mark]:
    yield from (Mark(cell, True) for cell in members(placed))
    yield from (Mark(cell, False) for cell in members(struck))


def concluded(trail: Iterable[Deduction]) -> list[Mark]:
    return [mark for deduction in trail for mark in marks(deduction.placed, deduction.struck)]


def prove(
    ladder: Ladder, given: Sequence[Mark], trail: Sequence[Deduction], goals: Sequence[Mark]
) -> list[Inference]:
    """Work back from `goals`, keeping the deductions that they rest on."""
    known = [*given, *concluded(trail)]
    needed, cells = {*goals, *given}, ladder.cells
    proof: list[Inference] = []
    for rule, premise, placed, struck in reversed(trail):
        del known[len(known) - placed.bit_count() - struck.bit_count() :]
        wanted = [mark for mark in marks(placed, struck) if mark in needed]
        for concludes in _parts(rule, wanted, cells.size):
            ladder.tick()
            if isinstance(premise, Refutation):
                step = Inference(rule, premise, premise.needs, concludes)
                # A contradiction that needed no supposition is told without one.
                proof += reversed(premise.proof) if struck == cells.consistent else [step]
            else:
                step = _justified(cells, rule, premise, concludes, known, needed)
                if isinstance(premise, Line) and placed:
                    step = _shortcut(ladder, step, known, needed)
                proof.append(step)
            needed.update(step.because)
    proof = _merged(_just_in_time(proof[::-1]))
    # What only led from one half of a merged step to the other need not be said.
    needed = {*goals}.union(*(step.because for step in proof))
    return [
        step._replace(concludes=(*filter(needed.__contains__, step.concludes),)) for step in proof
    ]


def _parts(rule: Rule, wanted: list[Mark], size: int) -> Iterator[tuple[Mark, ...]]:
    """Each value's routine eliminations are a step of their own, to be told when they matter."""
    groups = groupby(
        wanted, lambda mark: None if mark.holds or rule is Rule.PAIR else mark.cell // size
    )
    return (tuple(group) for _, group in groups)


def _follows(
    cells: Cells, premise: Premise, concludes: Sequence[Mark], because: Iterable[Mark]
) -> bool:
    candidates, target = cells.left_by(because), 0
    for cell, holds in concludes:
        target |= cells.row(cell // cells.size) ^ 1 << cell if holds else 1 << cell
    return premise.refutes(candidates, target & candidates) == target & candidates


def _justified(
    cells: Cells,
    rule: Rule,
    premise: Premise,
    concludes: tuple[Mark, ...],
    known: list[Mark],
    needed: set[Mark],
) -> Inference:
    """A step that rests on nothing spare. It prefers marks that are `needed` anyway."""

    def cost(mark: Mark) -> tuple[bool, bool, bool]:
        is_about_the_premise = mark.holds and premise.scope >> mark.cell & 1
        return not is_about_the_premise, mark not in needed, not mark.holds

    categories = {x // cells.size for x in cells.variables(premise.scope)}
    near = (mark for mark in known if mark.cell // cells.size**2 in categories)
    relevant = sorted((mark for mark in near if cells.ruled_out(mark) & premise.scope), key=cost)
    because = minimal_conflict(relevant, partial(_follows, cells, premise, concludes))
    return Inference(rule, premise, tuple(sorted(because)), concludes)


def _shortcut(ladder: Ladder, step: Inference, known: list[Mark], needed: set[Mark]) -> Inference:
    """Replace a last-place step by a clue that places the same value on fewer new marks."""
    if needed.issuperset(step.because):
        return step
    cells, steps = ladder.cells, [step]
    for clue in ladder.clues:
        if clue.scope >> step.concludes[0].cell & 1 and _follows(
            cells, clue, step.concludes, known
        ):
            steps.append(_justified(cells, Rule.CLUE, clue, step.concludes, known, needed))
    return min(steps, key=lambda option: len(set(option.because) - needed))


def behind(proof: Sequence[Inference], goals: Iterable[Mark]) -> list[Inference]:
    """The steps of `proof` on which `goals` rest."""
    needed, kept = set(goals), []
    for step in reversed(proof):
        if not needed.isdisjoint(step.concludes):
            kept.append(step)
            needed.update(step.because)
    return kept[::-1]


def _just_in_time(proof: list[Inference]) -> list[Inference]:
    """Put off each elimination until a placement needs it, so that the reader sees its point."""
    untold = {mark: step for step in proof for mark in step.concludes}
    stack = sorted(proof, key=lambda step: not step.concludes[0].holds)[::-1]
    ordered: list[Inference] = []
    while stack:
        step = stack[-1]
        if due := next((untold[mark] for mark in step.because if mark in untold), None):
            stack.append(due)
        elif stack.pop().concludes[0] in untold:
            ordered.append(step)
            for mark in step.concludes:
                del untold[mark]
    return ordered


def _merged(proof: list[Inference]) -> list[Inference]:
    """Make one step of eliminations in a row, or placements in a row, that come from one clue."""
    merged: list[Inference] = []
    for step in proof:
        last = merged[-1] if merged else None
        if (
            last
            and last.premise is step.premise
            and Rule.PAIR not in (last.rule, step.rule)
            and last.concludes[0].holds == step.concludes[0].holds
        ):
            because = sorted({*last.because, *step.because}.difference(last.concludes))
            rule = Rule.CLUE if because else step.rule
            merged[-1] = Inference(rule, step.premise, (*because,), last.concludes + step.concludes)
        else:
            merged.append(step)
    return merged
