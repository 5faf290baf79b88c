"""Grammar rules (`-->`) to clauses."""

from collections.abc import Callable

from relational.kernel import Cell, Nil, Pair, Struct, deref, make_list
from relational.prolog.errors import type_error
from relational.prolog.runtime import arguments
from relational.prolog.terms import String, joined, match, operands, struct


def translated(term: object, fresh: Callable[[], Cell] = Cell) -> object:
    """The clause of a grammar rule. Any other term is left as it is."""
    if not (rule := match(term, "-->", 2)):
        return term
    head, body = rule
    start, end = fresh(), fresh()
    if pushback := match(head, ",", 2):
        head, middle = pushback[0], fresh()
        goal = joined(
            ",", [phrase(body, start, middle, fresh), phrase(pushback[1], end, middle, fresh)]
        )
    else:
        goal = phrase(body, start, end, fresh)
    return struct(":-", _extended(head, start, end), goal)


def phrase(body: object, start: object, end: object, fresh: Callable[[], Cell]) -> object:
    """The goal that a rule's body describes the list from `start` to `end`."""
    body = deref(body)
    if isinstance(body, Cell):
        return struct("phrase", body, start, end)
    if isinstance(body, (Pair, Nil, String)):
        terminals = list(map(ord, body.text)) if isinstance(body, String) else arguments.items(body)
        return struct("=", start, make_list(terminals, end))
    key, args = arguments.goal(body)
    match key:
        case (",", 2):
            steps = list(operands(body, ","))
            points = [start, *(fresh() for _ in steps[1:]), end]
            goals = (
                phrase(step, points[at], points[at + 1], fresh) for at, step in enumerate(steps)
            )
            return joined(",", [part for goal in goals for part in operands(goal, ",")])
        case (";" | "|", 2):
            return Struct(";", [phrase(side, start, end, fresh) for side in args])
        case ("->" | "*->", 2):
            middle = fresh()
            condition = phrase(args[0], start, middle, fresh)
            return struct(key[0], condition, phrase(args[1], middle, end, fresh))
        case (":", 2):
            return struct(":", args[0], phrase(args[1], start, end, fresh))
        case ("\\+", 1):
            goal: object = struct("\\+", phrase(args[0], start, fresh(), fresh))
        case ("{}", 0 | 1):
            goal = args[0] if args else "true"
        case ("!", 0):
            goal = "!"
        case _:
            return _extended(body, start, end)
    return struct(",", goal, struct("=", end, start))


def check_lists(*terms: object) -> None:
    """Refuse what `phrase/3` cannot take for a list, such as a string."""
    for term in terms:
        if not isinstance(deref(term), (Cell, Pair, Nil)):
            raise type_error("list", term)


def _extended(term: object, start: object, end: object) -> Struct:
    if sides := match(term, ":", 2):
        return struct(":", sides[0], _extended(sides[1], start, end))
    (name, _), args = arguments.goal(term)
    return Struct(name, [*args, start, end])
