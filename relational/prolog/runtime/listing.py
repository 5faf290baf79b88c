"""Clauses, laid out as `listing/1` and `portray_clause/1` do it."""

from collections import Counter
from itertools import count

from relational.kernel import Cell, Struct, deref
from relational.prolog.cycles import untied
from relational.prolog.runtime.predicates import Predicate
from relational.prolog.syntax.operators import Operators
from relational.prolog.syntax.writer import Writer, variable_name
from relational.prolog.terms import match, operands, parts, struct

_INDENT = "    "


def letters(term: object, given: dict[str, Cell] | None = None) -> dict[Cell, str]:
    """For each variable the name it was `given`, or a letter, or `_` if it occurs only once."""
    given = given or {}
    uses: Counter[Cell] = Counter()
    finite, knots = untied(term)
    stack = [finite, *knots.values()]
    while stack:
        if isinstance(term := deref(stack.pop()), Cell) and term not in knots:
            uses[term] += 1
        stack += reversed(parts(term)[1])
    names = {cell: name for name, cell in given.items()}
    shared = [cell for cell in uses if uses[cell] > 1 and cell not in names]
    free = (it for it in map(variable_name, count()) if it not in given)
    return dict.fromkeys(uses, "_") | names | dict(zip(shared, free, strict=False))


def clause_text(term: object, operators: Operators, names: dict[str, Cell] | None = None) -> str:
    writer = Writer(operators, comma=", ", names=letters(term, names))
    if directive := match(term, ":-", 1):
        return f":- {_body(writer, directive[0], '   ')}.\n"
    neck = next((neck for neck in ("-->", "=>") if match(term, neck, 2)), ":-")
    head, body = match(term, neck, 2) or (term, "true")
    if body == "true" and neck == ":-":
        return f"{writer.text(head)}.\n"
    return f"{writer.text(head, 1199)} {neck}\n{_INDENT}{_body(writer, body, _INDENT)}.\n"


def predicate_text(predicate: Predicate, operators: Operators) -> str:
    name = Writer(operators).text(struct("/", *predicate.key))
    sources = (it.source for it in predicate.procedure.clauses())
    clauses = (clause_text(it, operators, it.source and it.source.names) for it in sources)
    header = f":- dynamic {name}.\n" * predicate.is_dynamic
    if predicate.is_tabled:
        header += f":- table {Writer(operators).text(predicate.tabling, 999)}.\n"
    return header + "\n" * bool(header) + "".join(clauses) + "\n"


def _body(writer: Writer, body: object, indent: str) -> str:
    return f",\n{indent}".join(_goal(writer, it, indent) for it in operands(body, ","))


def _is_branching(goal: object) -> bool:
    return isinstance(goal, Struct) and goal.name in (";", "->", "*->") and len(goal.args) == 2


def _goal(writer: Writer, goal: object, indent: str) -> str:
    if negated := match(goal, "\\+", 1):
        if match(negated[0], ",", 2):
            return f"\\+ ( {_body(writer, negated[0], indent + ' ' * 5)}\n{indent}   )"
        return f"\\+ {_goal(writer, negated[0], indent + ' ' * 3)}"
    if not _is_branching(goal):
        return writer.text(goal, 999)
    branches = []
    while sides := match(goal, ";", 2):
        branches.append(sides[0])
        goal = sides[1]
    texts = (_branch(writer, it, indent) for it in [*branches, goal])
    return "(   " + f"\n{indent};   ".join(texts) + f"\n{indent})"


def _branch(writer: Writer, goal: object, indent: str) -> str:
    name, args = parts(goal)
    if name == ";" or not _is_branching(goal):
        return _body(writer, goal, indent + _INDENT)
    return f"\n{indent}{name:<4}".join(_body(writer, it, indent + _INDENT) for it in args)
