"""The last rung: suppose that a cell holds, and reason on to a contradiction."""

from collections.abc import Callable, Sequence

from relational.finite.constraints import members
from relational.puzzle.explain.cells import Mark
from relational.puzzle.explain.ladder import Board, Deduction, Ladder
from relational.puzzle.explain.proof import Refutation, concluded, prove
from relational.puzzle.explain.rules import Rule

# So many contradictions are found before the best of them is chosen.
_SHORTLIST = 12


def reason(
    ladder: Ladder, board: Board, given: Sequence[Mark], false: int, until: Callable[[], object]
) -> None:
    """Climb the ladder over and over, until told to stop or there is nothing more to know.

    `false` holds the cells that are in no solution: only those are worth supposing.
    """
    while not (until() or ladder.is_refuted(board)):
        deduction = ladder.routine(board)
        if not deduction and not board.candidates & false:
            return
        deduction = deduction or ladder.easiest(board) or _suppose(ladder, board, given, false)
        ladder.apply(board, deduction)


def _suppose(ladder: Ladder, board: Board, given: Sequence[Mark], false: int) -> Deduction:
    """The shortest of the refutations that routine steps give, or else one that nests."""
    cells = ladder.cells
    known = [*given, *concluded(board.trail)]

    def options(cell: int) -> int:
        """In the tighter of a cell's two lines. With two, refuting one settles the other."""
        variable, house = divmod(cell, cells.size)
        lines = cells.row(variable), cells.column(variable, house)
        return min((board.candidates & line).bit_count() for line in lines)

    def refutation(cell: int, trial: Board) -> Refutation:
        supposed = Mark(cell, True)
        proof = prove(ladder, [*known, supposed], trial.trail, [cells.contradiction])
        return Refutation(cells, supposed, proof)

    found: list[Refutation] = []
    stalled: dict[int, Board] = {}
    for cell in sorted(members(board.candidates & false & ~board.placed), key=options):
        trial = board.fork()
        ladder.mark(trial, 1 << cell, 0)
        ladder.settle(trial)
        if not ladder.is_refuted(trial):
            stalled[cell] = trial
            continue
        found.append(refutation(cell, trial))
        if len(found) == _SHORTLIST:
            break
    if found:
        best = min(found, key=lambda it: len(it.proof) * options(it.supposed.cell))
    else:
        cell = min(stalled, key=lambda it: (options(it), stalled[it].candidates.bit_count()))
        reason(ladder, stalled[cell], [*known, Mark(cell, True)], cells.sanity - 1, lambda: False)
        best = refutation(cell, stalled[cell])
    return Deduction(Rule.SUPPOSITION, best, 0, best.struck)
