"""The form in which a file's rules are kept."""

from relational.kernel import Cell, Struct, cells, make_list
from relational.prolog.errors import existence_error
from relational.prolog.runtime import arguments
from relational.prolog.terms import Key, joined, match, operands, parts, struct, unqualified


def folded_rule(source: Struct) -> Struct:
    """A rule with its first equations moved into its head, as SWI-Prolog keeps a static one.

    So `clause/2` and `listing/1` show `det --> [the]` as the fact `det([the|A], A)`.
    """
    head, body = source.args
    first, rest = match(body, ",", 2) or (body, "true")
    sides = match(first, "=", 2)
    if not sides or not isinstance(head, Struct):
        return source
    variable, value = sides if isinstance(sides[0], Cell) else reversed(sides)
    if not isinstance(variable, Cell) or isinstance(value, Cell) or head.args.count(variable) != 1:
        return source
    head = Struct(head.name, [value if arg is variable else arg for arg in head.args])
    folded = struct(":-", head, rest)
    return source if variable in cells(folded) else folded_rule(folded)


def single_sided(head: object, body: object) -> Struct:
    """The clause for `Head, Guard => Body`, whose head binds nothing in the call.

    As in SWI-Prolog, the equations that start the guard count as part of the head.
    """
    head, guard = match(head, ",", 2) or (head, "true")
    module, head = unqualified(head)
    head, guard = folded_rule(struct(":-", head, guard)).args
    (name, _), patterns = arguments.goal(head)
    args: list[object] = [Cell() for _ in patterns]
    sides = [make_list(patterns), make_list(args)]
    goals = [Struct("subsumes_term", sides), Struct("=", sides), guard, "!", body]
    head = struct(":", module, Struct(name, args)) if module else Struct(name, args)
    return struct(":-", head, joined(",", goals))


def as_written(source: Struct) -> object:
    """The rule `Head, Guard => Body` of such a clause."""
    test, _, *goals = operands(source.args[1], ",")
    head = Struct(parts(source.args[0])[0], arguments.items(parts(test)[1][0]))
    neck = goals.index("!")
    guard = [goal for goal in goals[:neck] if goal != "true"]
    return struct("=>", joined(",", [head, *guard]), joined(",", goals[neck + 1 :]))


def no_rule_matches(key: Key) -> Struct:
    """The last clause of a predicate that has `=>` rules."""
    name, arity = key
    head = Struct(name, [Cell() for _ in range(arity)])
    return struct(":-", head, struct("throw", existence_error("matching_rule", head).ball))
