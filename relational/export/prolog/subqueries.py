"""Negation, aggregates and committed choice. `write(goal, modes)` gives the goals within them."""

from collections.abc import Callable

from relational.engine.goal import Conjunction
from relational.engine.terms.numbers import exact
from relational.engine.terms.variables import anonymous
from relational.engine.terms.walks import variables
from relational.export.errors import ExportError
from relational.export.prolog.definitions import Subquery
from relational.export.prolog.modes import Effect, Mode, Modes
from relational.export.prolog.order import require_depth_first
from relational.export.prolog.primitives import Primitives
from relational.export.prolog.syntax import joined, named, struct
from relational.logic import Goal, Term
from relational.logic.goals.relations import Call
from relational.logic.goals.subqueries import Aggregate, Conda
from relational.logic.library import lists

Write = Callable[[Goal, Modes], Term]


def settled(goal: Term, modes: Modes) -> Term:
    return struct("settled", goal) if modes.effects == Effect.WAITING else goal


def negation(goal: Subquery, modes: Modes, write: Write) -> Term:
    inner, unknown = _entered(goal, modes)
    written = write(goal.args[0].args[0], inner)
    if not unknown:
        return struct("\\+", settled(written, inner))
    modes.effects |= Effect.WAITING
    return struct("noto", unknown, written)


def aggregate(goal: Subquery, modes: Modes, write: Write, primitives: Primitives) -> Term:
    whole, (inner, unknown) = goal.args[0], _entered(goal, modes)
    template, generator, out = whole.args
    written, is_list = write(generator, inner), whole.head in (None, tuple, list)
    if is_list:
        advice = "Use aggregateo with sorted, len, sum, min or max."
        require_depth_first(whole.name, generator, variables(goal.args[1]), advice)
    items = primitives.term(out) if is_list else named("items", anonymous().token)
    after = modes.copy() if unknown else modes
    after.learn(
        out if is_list else items, Mode.GROUND if inner.is_ground(template) else Mode.SHAPED
    )
    fold = _fold(whole, items, after, primitives)
    if not unknown:
        collect = struct("findall", primitives.term(template), settled(written, inner), items)
        return joined(",", [collect, *fold])
    modes.effects |= Effect.WAITING
    collect = struct("findallo", unknown, primitives.term(template), written, items)
    return struct("when_ground", unknown, joined(",", [collect, *fold]))


def _entered(goal: Subquery, modes: Modes) -> tuple[Modes, list[Term]]:
    """The modes inside a subquery, and the variables that it must wait for."""
    inner = modes.copy()
    inner.learn(goal.args[1])
    return inner, [x for x in goal.args[1] if not modes.is_ground(x)]


def _fold(goal: Aggregate, items: Term, modes: Modes, primitives: Primitives) -> list[Term]:
    """The goals that give an aggregate's result from the list of its `items`."""
    function, out = goal.head, primitives.term(goal.args[2])
    if function is len:
        return [primitives.list_goal(Call(lists.lengtho, (items, goal.args[2])), modes)]
    if function in (None, tuple, list, sorted):
        made = list if function in (list, sorted) else tuple
        primitives.classes.setdefault("list", set()).add(made)
        if function is not sorted:
            return []
    modes.learn(goal.args[2], Mode.GROUND if modes.is_ground(items) else Mode.FREE)
    if function is sorted:
        return [struct("msort", items, out)]
    if function is min or function is max:
        return [struct(f"{function.__name__}_member", out, items)]
    if function is not sum:
        raise ExportError(
            f"aggregateo with {getattr(function, '__name__', function)} has no translation to "
            "Prolog, which cannot call Python. It can have len, sum, min, max, sorted or tuple."
        )
    if rounded := [it for it in primitives.floats if it != exact(it)]:
        raise ExportError(
            f"aggregateo with sum has no translation to Prolog beside a float such as "
            f"{min(rounded)}, since Python rounds the sum. Use integers or Fractions."
        )
    primitives.has_arithmetic = True
    check = struct("maplist", struct("must_be", "number"), items)
    return [*[check] * primitives.has_impostors, struct("sum_list", items, out)]


def committed(goal: Subquery | Conda, modes: Modes, write: Write, may_wait: bool) -> Term:
    """`onceo` or `conda`. If any goal `may_wait`, it has its turn before a condition is judged."""
    catch_up = [struct("catch_up")] * may_wait
    modes.effects |= Effect.WAITING if may_wait else Effect.NONE
    if isinstance(goal, Subquery):
        first = goal.args[0].args[0]
        if not modes.is_ground(goal.args[1]):
            known = [token for token, it in variables(first).items() if modes.is_ground(it)]
            require_depth_first("onceo", first, known, "Choose the answer by aggregateo with min.")
        once = struct("once", joined(",", [write(first, modes), *catch_up]))
        return joined(",", [*catch_up, once])
    branches, written = [modes.copy() for _ in goal.args], []
    for case, inner in zip(goal.args, branches, strict=True):
        condition = joined(",", [write(case.args[0], inner), *catch_up])
        written.append(struct("*->", condition, write(Conjunction(case.args[1:]), inner)))
    modes.merge(branches)
    return joined(",", [*catch_up, joined(";", written, "fail")])
