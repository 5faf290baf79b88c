"""Clauses, laid out as `listing/1` and `portray_clause/1` do it."""

from collections import Counter
from itertools import count

from relational.kernel import Cell, Nil, Struct, deref, spine
from relational.prolog.cycles import is_cyclic, untied
from relational.prolog.runtime.libraries import core
from relational.prolog.runtime.predicates import Predicate
from relational.prolog.runtime.rules import as_written
from relational.prolog.syntax.operators import Operators
from relational.prolog.syntax.writer import Writer, variable_name
from relational.prolog.terms import indicator, match, operands, parts, struct

_INDENT = "    "
# The longest line that SWI-Prolog leaves whole.
_WIDTH = 79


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
    free = (name for name in map(variable_name, count()) if name not in given)
    return dict.fromkeys(uses, "_") | names | dict(zip(shared, free, strict=False))


def clause_text(term: object, operators: Operators, names: dict[str, Cell] | None = None) -> str:
    writer = Writer(operators, comma=", ", names=letters(term, names))
    if directive := match(term, ":-", 1):
        return f":- {_body(writer, directive[0], '   ')}.\n"
    neck = next((neck for neck in ("-->", "=>") if match(term, neck, 2)), ":-")
    head, body = match(term, neck, 2) or (term, "true")
    if body == "true" and neck == ":-":
        if match(head, ",", 2) or _is_branching(deref(head)):
            return f"{_body(writer, head, '')}.\n"
        return f"{writer.text(head)}.\n"
    return f"{writer.text(head, 1199)} {neck}\n{_INDENT}{_body(writer, body, _INDENT)}.\n"


def predicate_text(predicate: Predicate, operators: Operators, module: str = "user") -> str:
    """Its declarations and clauses, as they are seen from `module`."""

    def placed(term: object) -> object:
        return term if predicate.module == module else struct(":", predicate.module, term)

    name = placed(indicator(predicate.key))
    declarations = {
        "dynamic": predicate.is_dynamic and name,
        "multifile": predicate.is_multifile and name,
        "table": predicate.tabling,
        "meta_predicate": predicate.meta and placed(Struct(predicate.key[0], predicate.meta)),
    }
    writer = Writer(operators)
    lines = [
        f":- {word} {writer.text(term, 999)}.\n" for word, term in declarations.items() if term
    ]
    if lines:
        lines.append("\n")
    for source in (clause.source for clause in predicate.procedure.clauses()):
        if predicate.is_single_sided and source.source is None:
            continue  # The loader added this one, to raise an error if no rule matches.
        neck, (head, body) = parts(as_written(source) if predicate.is_single_sided else source)
        rule = struct(neck, placed(head), body)
        lines.append(clause_text(rule, operators, source.source and source.source.names))
    return "".join(lines) + "\n"


def _body(writer: Writer, body: object, indent: str) -> str:
    return f",\n{indent}".join(_goal(writer, goal, indent) for goal in operands(body, ","))


def _is_branching(goal: object) -> bool:
    return isinstance(goal, Struct) and goal.name in (";", "->", "*->") and len(goal.args) == 2


def _goal(writer: Writer, goal: object, indent: str) -> str:
    if negated := match(goal, "\\+", 1):
        if match(negated[0], ",", 2):
            return f"\\+ ( {_body(writer, negated[0], indent + ' ' * 5)}\n{indent}   )"
        return f"\\+ {_goal(writer, negated[0], indent + ' ' * 3)}"
    if inside := match(goal, "{}", 1):
        return f"{{ {_body(writer, inside[0], indent + '  ')}\n{indent}}}"
    if not _is_branching(goal):
        return _call(writer, goal, indent)
    branches = []
    while sides := match(goal, ";", 2):
        branches.append(sides[0])
        goal = sides[1]
    texts = (_branch(writer, branch, indent) for branch in [*branches, goal])
    return "(   " + f"\n{indent};   ".join(texts) + f"\n{indent})"


def _call(writer: Writer, goal: object, indent: str) -> str:
    """A goal such as `findall/3` has a line for each argument if one of them is a body."""
    name, args = parts(goal)
    declared = core.find((name, len(args))) if isinstance(name, str) else None
    are_bodies = [
        mode in "0^" and bool(match(arg, ",", 2) or _is_branching(deref(arg)))
        for mode, arg in zip(declared.meta if declared else "", args, strict=False)
    ]
    if not any(are_bodies) or name in writer.operators:
        return _wrapped(writer, goal, indent)
    inner, lines = indent + " " * len(f"{name}("), []
    for arg, is_body in zip(args, are_bodies, strict=True):
        if is_body and match(arg, ",", 2):
            lines.append(f"( {_body(writer, arg, inner + '  ')}\n{inner})")
        else:
            lines.append(_goal(writer, deref(arg), inner) if is_body else writer.text(arg, 999))
    return f"{name}(" + f",\n{inner}".join(lines) + ")"


def _wrapped(writer: Writer, term: object, indent: str) -> str:
    """A term that does not fit on its line has a line for each argument or item."""
    text, (name, args) = writer.text(term, 999), parts(term)
    if len(indent) + len(text) <= _WIDTH or len(indent) > _WIDTH or not args:
        return text
    if name == "[|]" and not is_cyclic(term) and isinstance((whole := spine(term))[1], Nil):
        opening, args, closing = "[ ", whole[0], f"\n{indent}]"
    elif name in writer.operators or name in ("[|]", "{}"):
        return text
    else:
        opening, closing = f"{writer.text(name)}(", ")"
    inner = indent + " " * len(opening)
    return opening + f",\n{inner}".join(_wrapped(writer, arg, inner) for arg in args) + closing


def _branch(writer: Writer, goal: object, indent: str) -> str:
    name, args = parts(goal)
    if name == ";" or not _is_branching(goal):
        return _body(writer, goal, indent + _INDENT)
    return f"\n{indent}{name:<4}".join(_body(writer, side, indent + _INDENT) for side in args)
