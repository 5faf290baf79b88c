"""A puzzle as a constraint satisfaction problem, in text that reads back."""

import re

from relational.export import stored
from relational.puzzle import Puzzle, notation
from relational.puzzle.model.formula import Value
from relational.puzzle.model.grid import Grid
from relational.puzzle.notation import names


def to_csp(puzzle: Puzzle) -> str:
    """Variables, domains, an `Alldiff` for each category, and an equation for each clue.

    >>> print(to_csp(Puzzle({"Color": ["red", "blue"], "Pet": ["cat", "dog"]}, ["red = dog - 1"])))
    # Variables: the number of the house that holds each value.
    #   Color_red, Color_blue
    #   Pet_cat, Pet_dog
    # Domains: {1, 2} for each variable.
    <BLANKLINE>
    Alldiff(Color_red, Color_blue)
    Alldiff(Pet_cat, Pet_dog)
    <BLANKLINE>
    1. Color_red = Pet_dog - 1
    <BLANKLINE>
    """
    grid = puzzle.grid
    spelled = variable_names(grid)
    listed = [
        ", ".join(map(spelled.__getitem__, category.values))
        for category in grid.categories.values()
    ]
    return stored.paragraphs(
        [f"# {stored.one_line(puzzle.title)}"] if puzzle.title else [],
        [
            "# Variables: the number of the house that holds each value.",
            *(f"#   {variables}" for variables in listed),
            f"# Domains: {{{', '.join(map(str, range(1, grid.size + 1)))}}} for each variable.",
        ],
        [f"Alldiff({variables})" for variables in listed],
        stored.clue_lines(
            puzzle.stated_clues, lambda clue: notation.show(clue.formula, spelled.__getitem__)
        ),
        [stored.one_line(question.text) for question in puzzle.questions],
    )


def variable_names(grid: Grid) -> dict[Value, str]:
    """`color_red`; or `color."sky blue"` throughout a category where that could be misread."""
    spelled: dict[Value, str] = {}
    for category, values in grid.categories.values():
        plain = {value: f"{category}_{value.name}" for value in values}
        is_clear = all(
            re.fullmatch(r"[^\W_]+_[^\W_]+", name) and names.matches(name, grid) == [value]
            for value, name in plain.items()
        )
        spelled |= (
            plain
            if is_clear
            else {value: stored.escaped(names.qualified(value)) for value in values}
        )
    return spelled
