"""From a clause's terms to the kernel's clause.

A disjunction, an if-then-else or a negation becomes a call of a nameless procedure, with a clause
for each branch. A cut becomes `'$cut'(Barrier)`, so its barrier is passed like any other variable.
"""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import Any, Protocol

from relational.kernel import (
    Call,
    Cell,
    Clause,
    Cut,
    CyclicTermError,
    Instruction,
    Procedure,
    Struct,
    cells,
    compile_clause,
    deref,
)
from relational.prolog.cycles import is_cyclic
from relational.prolog.errors import PrologError, type_error
from relational.prolog.runtime import arguments
from relational.prolog.runtime.libraries import LOGICAL, MODED, core
from relational.prolog.terms import (
    LONG_WALK,
    Key,
    joined,
    match,
    operands,
    parts,
    struct,
    unqualified,
)

CONNECTIVES = frozenset([(",", 2), (";", 2), ("|", 2), ("->", 2), ("*->", 2), ("\\+", 1)])
# Each goal of a clause takes time for all the clause's variables, so a longer one is quadratic.
LONG_BODY = 100


def _not(goal: object) -> Struct:
    return struct("\\+", goal)


def _findall(template: object, goal: object, out: object) -> object:
    bag = Cell()
    collect = _not(joined(",", ["$collecting", _checked(goal), struct("$collect", bag, template)]))
    return joined(",", [struct("$bag", bag), collect, struct("$bagged", bag, out)])


def _if(condition: object, then: str, otherwise: str) -> Struct:
    return struct(";", struct("->", condition, then), otherwise)


def _forall(condition: object, action: object) -> Struct:
    return _not(struct(",", _checked(condition), _not(_checked(action))))


_control = partial(core.declare, purity=MODED)
_control("true/0", iso=True, purity=LOGICAL, cut_free=True)
_control("!/0", iso=True)
_control(",/2 ;/2 |/2 ->/2 *->/2", iso=True, meta="00")
_control("\\+/1", iso=True, meta="0", expand=lambda goal: _if(goal, "fail", "true"))
_control("not/1", meta="0", expand=lambda goal: _not(_checked(goal)))
_control("once/1", iso=True, meta="0", expand=lambda goal: struct("->", _checked(goal), "true"))
_control("ignore/1", meta="0", expand=lambda goal: _if(_checked(goal), "true", "true"))
_control("forall/2", meta="00", expand=_forall)
_control("findall/3", iso=True, meta="?0-", expand=_findall)


class Namespace(Protocol):
    """What the names in a body mean."""

    def is_built_in(self, key: Key) -> bool: ...

    def instruction(self, key: Key, args: list[Any]) -> Instruction: ...


def skeleton(body: object) -> tuple[tuple[Key, ...], list[Any]]:
    """A body's connectives and predicates in prefix order, and all those predicates' arguments."""
    keys: list[Key] = []
    leaves: list[Any] = []
    stack = [body]
    while stack:
        goal = deref(stack.pop())
        try:
            key, args = (("call", 1), [goal]) if isinstance(goal, Cell) else arguments.goal(goal)
        except PrologError:
            raise type_error("callable", body) from None
        keys.append(key)
        if len(keys) == LONG_WALK and is_cyclic(body):
            raise CyclicTermError
        if key in CONNECTIVES:
            stack += reversed(args)
        else:
            leaves += args
    return tuple(keys), leaves


def in_parts(body: object) -> object:
    """A conjunction with no cut, as one of at most `LONG_BODY` goals."""
    goals = list(operands(body, ","))
    while len(goals) > LONG_BODY:
        starts = range(0, len(goals), LONG_BODY)
        goals = [struct("call", joined(",", goals[at : at + LONG_BODY])) for at in starts]
    return joined(",", goals)


def compile_skeleton(keys: tuple[Key, ...], scope: Namespace) -> Procedure:
    """A procedure that runs any body with this skeleton, given its arguments."""
    goals: list[object] = []
    head: list[Cell] = []
    for name, arity in reversed(keys):
        if (name, arity) in CONNECTIVES:
            args = [goals.pop() for _ in range(arity)]
        else:
            args = [Cell() for _ in range(arity)]
            head += reversed(args)  # type: ignore[arg-type]
        goals.append(Struct(name, args) if args else name)
    procedure = Procedure("", len(head))
    procedure.add(compile_rule(head[::-1], goals[0], scope))
    return procedure


def compile_rule(head: list[Any], body: object, scope: Namespace) -> Clause:
    if body == "true":
        return compile_clause(head, [], iso=True)
    barrier = Cell()
    return _clause(head, list(_goals(body, barrier, scope)), barrier, scope)


def normalised(body: object, home: str) -> object:
    """A body as a clause of the module `home` keeps it.

    It has flat conjunctions, no `|`, `call/1` of each variable, and `Module:` only on plain goals.
    """
    keys = skeleton(body)[0]
    is_nested = ((",", 2), (",", 2)) in pairwise(keys)
    is_plain = not is_nested and {("call", 1), ("|", 2), (":", 2)}.isdisjoint(keys)
    return body if is_plain else _normalised(body, home, home)


def _normalised(body: object, module: object, home: str) -> object:
    name, body = unqualified(body)
    if sides := match(body, ":", 2):
        return _normalised(sides[1], sides[0], home)
    module = name or module
    goal = body if module == home else struct(":", module, body)
    if isinstance(body, Cell):
        return struct("call", goal)
    key, args = arguments.goal(body)
    if key == (",", 2):
        goals = (_normalised(each, module, home) for each in operands(body, ","))
        return joined(",", [each for goal in goals for each in operands(goal, ",")])
    if key in CONNECTIVES:
        name = ";" if key[0] == "|" else key[0]
        return Struct(name, [_normalised(arg, module, home) for arg in args])
    if key in (("!", 0), ("true", 0)):
        return body
    return goal if isinstance(module, str) else struct("call", goal)


def _checked(goal: object) -> object:
    """The goal, or if it is no body, one that raises the error when its time comes."""
    try:
        skeleton(goal)
    except PrologError:
        return struct("call", goal)
    return goal


def _goals(body: object, barrier: Cell, scope: Namespace) -> Iterator[object]:
    """The conjuncts of a body, expanded, and with `barrier` in each cut that is the body's own."""
    goals = operands(body, ",")
    for goal in goals:
        if isinstance(goal, Cell):
            goal = struct("call", goal)
        elif goal == "$":  # A cut, after which the other goals must have just one answer.
            yield struct("$cut", barrier)
            goal = struct("$", joined(",", list(goals)))
        key, args = arguments.goal(goal)
        if (expand := core.expansion(key)) and scope.is_built_in(key):
            yield from _goals(expand(*args), barrier, scope)
        elif key in CONNECTIVES:
            yield Struct("$branches", [_branch(each, barrier, scope) for each in _branches(goal)])
        elif key != ("true", 0):
            yield struct("$cut", barrier) if key == ("!", 0) else goal


def _branches(goal: object) -> Iterator[object]:
    """The alternatives of a disjunction."""
    while sides := match(goal, ";", 2) or match(goal, "|", 2):
        if soft := match(sides[0], "*->", 2):
            yield _soft_cut(soft[0], soft[1], sides[1])
            return
        yield sides[0]
        goal = sides[1]
    soft = match(goal, "*->", 2)
    yield struct(",", _opaque(soft[0]), soft[1]) if soft else goal


def _soft_cut(condition: object, then: object, otherwise: object) -> object:
    """A condition that leaves no choice cuts the last branch. Any other sets a flag against it."""
    flag, outer, before, after = Cell(), Cell(), Cell(), Cell()
    unset, rule_out = struct("flag", "unset"), struct("nb_setarg", 1, flag, "set")
    is_only = struct("->", struct("==", before, after), struct("$cut", outer))
    choose = struct(";", is_only, struct(":", "system", rule_out))
    first = [struct("$choice", before), _opaque(condition), struct("$choice", after), choose, then]
    either = struct(";", joined(",", first), struct(",", struct("==", flag, unset), otherwise))
    return joined(",", [struct("=", flag, unset), struct("$choice", outer), either])


def _opaque(goal: object) -> object:
    """The goal, with any cut in it kept from the clause."""
    return struct("call", goal) if ("!", 0) in skeleton(goal)[0] else goal


def _branch(goal: object, barrier: Cell, scope: Namespace) -> Struct:
    """A branch's own barrier, and then its goals."""
    own = Cell()
    sides = match(goal, "->", 2)
    if sides is None:
        return struct("$branch", own, *_goals(goal, barrier, scope))
    local = Cell()
    condition = list(_goals(sides[0], local, scope))
    if local in cells(Struct("", condition)):
        condition = [struct("$branches", struct("$branch", local, *condition))]
    return struct(
        "$branch", own, *condition, struct("$cut", own), *_goals(sides[1], barrier, scope)
    )


def _clause(head: list[Any], goals: list[object], barrier: Cell, scope: Namespace) -> Clause:
    uses = Counter(cell for term in [Struct("", [*head, barrier]), *goals] for cell in cells(term))
    body: list[Instruction] = []
    for goal in goals:
        key, args = arguments.goal(goal)
        if key == ("$cut", 1):
            body.append(Cut(args[0]))
        elif key[0] == "$branches":
            shared = [cell for cell in cells(goal) if uses[cell] > 1]
            procedure = Procedure("", len(shared))
            for own, *inner in (parts(branch)[1] for branch in args):
                procedure.add(_clause(shared, inner, own, scope))
            body.append(Call(procedure, shared))
        else:
            body.append(scope.instruction(key, args))
    return compile_clause(head, body, iso=True, barrier=barrier if uses[barrier] > 1 else None)
