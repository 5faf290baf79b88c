"""The names of the rules, and the grades that they earn."""

from enum import StrEnum


class Rule(StrEnum):
    """From the easiest to the hardest."""

    ORDER = "the order of the rows"
    CLUE_ALONE = "a clue alone"
    LAST_PLACE = "the last place for a value"
    LAST_VALUE = "the last value for a place"
    CLUE = "a clue with known facts"
    PAIR = "a pair"
    TWO_CLUES = "two clues together"
    COUNTING = "too few houses"
    SUPPOSITION = "a supposition"

    @property
    def rung(self) -> int:
        return list(Rule).index(self)

    @property
    def grade(self) -> str:
        """The difficulty of a puzzle that needs this rule, and no harder one."""
        return _GRADES.get(self, "easy")


_GRADES = {
    Rule.PAIR: "medium",
    Rule.TWO_CLUES: "hard",
    Rule.COUNTING: "expert",
    Rule.SUPPOSITION: "expert",
}
GRADES = tuple(dict.fromkeys(rule.grade for rule in Rule))
