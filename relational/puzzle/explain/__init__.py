"""Solve a puzzle as a person would, and say each step in a sentence.

Reasoning runs forward, with the easiest rule that applies, and leaves a *trail*. The trail is
then cut down to a *proof*, working back from the solution, and only that is put into words.

    cells, premises          the grid of candidates, and what a step can argue from
    rules, ladder            the rules by name, and the search for the easiest deduction
    supposition              the last rung: suppose, and reach a contradiction
    proof                    which steps are needed, what each rests on, and their order
    people, phrases, wording values, facts and steps in English
    narration                a proof as the `Step`s that users see
    explainer, explanation   what `Puzzle.explain` and `Puzzle.hint` do, and what they return
"""

from relational.puzzle.explain.explainer import Explainer
from relational.puzzle.explain.explanation import Explanation, Fact, Step
from relational.puzzle.explain.rules import GRADES, Rule

__all__ = ["GRADES", "Explainer", "Explanation", "Fact", "Rule", "Step"]
