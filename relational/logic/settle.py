"""Bringing waiting constraints to a decision when no other goal is left to do it."""

from relational.logic.goal import Constraint, Control, Occasion, Step
from relational.logic.search import Task


class Settle(Control):
    """Force the waiting constraints until none can go further."""

    def __init__(self, occasion: Occasion) -> None:
        self.occasion = occasion

    def step(self, task: Task) -> Step:
        state = task.state
        if not (state.attributes or state.pending or state.notes):
            return True
        classes: dict[type[Constraint], list[Constraint]] = {}
        for constraint in state.constraints():
            classes.setdefault(type(constraint), []).append(constraint)
        for cls in sorted(classes, key=lambda cls: cls.rank):
            goal = cls.force(classes[cls], state, self.occasion)
            if goal is not None:
                task.push(self)
                return goal
        if self.occasion is not Occasion.FOREIGN:
            task.raise_postponed()
        return True


FINISH = Settle(Occasion.END)
