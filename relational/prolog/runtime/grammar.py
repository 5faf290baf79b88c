"""Grammar rules (`-->`) to clauses."""

from collections.abc import Callable
from functools import partial

from relational.kernel import Cell, Nil, Pair, Struct, make_list
from relational.prolog.errors import permission_error, type_error
from relational.prolog.runtime import arguments
from relational.prolog.terms import String, joined, match, struct, unqualified

# A grammar rule's body gives these a meaning, so no rule can define them.
_RESERVED = ((",", 2), (";", 2), ("|", 2), ("->", 2), ("\\+", 1), ("{}", 1), ("!", 0), ("[|]", 2))


def translated(term: object, fresh: Callable[[], Cell] = Cell) -> object:
    """The clause of a grammar rule. Any other term is left as it is."""
    if not (rule := match(term, "-->", 2)):
        return term
    head, body = rule
    start, end = fresh(), fresh()
    if pushback := match(head, ",", 2):
        head, middle = pushback[0], fresh()
        goal: object = struct(
            ",", phrase(body, start, middle, fresh), phrase(pushback[1], end, middle, fresh)
        )
    else:
        goal = phrase(body, start, end, fresh)
    module, head = unqualified(head)
    key, args = arguments.goal(head)
    if key in _RESERVED:
        raise permission_error("define", "dcg_nonterminal", head)
    return struct(":-", _within(module, Struct(key[0], [*args, start, end])), goal)


def phrase(
    body: object, start: object, end: object, fresh: Callable[[], Cell], module: str = ""
) -> object:
    """The goal that a rule's body describes the list from `start` to `end`."""
    module, body = unqualified(body, module)
    describe = partial(phrase, fresh=fresh, module=module)
    if isinstance(body, Cell) or match(body, ":", 2):
        return _within(module, struct("phrase", body, start, end))
    if isinstance(body, String):
        return struct("=", start, make_list(list(map(ord, body.text)), end))
    if isinstance(body, (Pair, Nil)):
        return _terminals(body, start, end)
    key, args = arguments.goal(body)
    match key:
        case (",", 2):
            steps = [args[0]]
            while sides := match(args[1], ",", 2):
                steps.append((args := sides)[0])
            points = [start, *(fresh() for _ in steps), end]
            return joined(",", list(map(describe, [*steps, args[1]], points, points[1:])))
        case (";" | "|", 2):
            return Struct(";", [describe(side, start, end) for side in args])
        case ("->" | "*->", 2):
            middle = fresh()
            return struct(key[0], describe(args[0], start, middle), describe(args[1], middle, end))
        case ("\\+", 1):
            goal: object = struct("\\+", describe(args[0], start, fresh()))
        case ("{}", 0 | 1):
            goal = _within(module, args[0]) if args else "true"
        case ("!", 0):
            goal = "!"
        case _:
            return _within(module, Struct(key[0], [*args, start, end]))
    return struct(",", goal, struct("=", end, start))


def _terminals(body: object, start: object, end: object) -> Struct:
    known, tail = arguments.partial_list(body)
    if isinstance(tail, Cell):
        return struct(":", "lists", struct("append", body, end, start))
    if not isinstance(tail, Nil):
        raise type_error("list_or_partial_list", body)
    return struct("=", start, make_list(known, end))


def _within(module: str, goal: object) -> object:
    return struct(":", module, goal) if module else goal


def check_lists(*terms: object) -> None:
    """Refuse what `phrase/3` cannot take for a list, such as a string."""
    for term in terms:
        arguments.list_or_variable(term)
