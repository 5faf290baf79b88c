"""An interpreter for a little Scheme, run backwards to find programs that print themselves.

It follows Byrd, Holk and Friedman, "miniKanren, Live and Untagged" (2012). Symbols are strings,
and an environment is a list of (name, value) pairs.
"""

from relational import (
    absento,
    conde,
    cons,
    eq,
    isvar,
    neq,
    relation,
    run,
    typeo,
    var,
    vars,
)


@relation
def evalo(expression, env, value):
    """True if the expression has this value in the environment."""
    items, name, body, operator, operand, argument, inner = vars(7)
    return conde(
        [eq(expression, ("quote", value)), unboundo("quote", env), absento("closure", value)],
        [
            eq(expression, cons("list", items)),
            unboundo("list", env),
            absento("closure", items),
            eval_eacho(items, env, value),
        ],
        [typeo(expression, str), lookupo(expression, env, value)],
        [
            eq(expression, (operator, operand)),
            evalo(operator, env, ("closure", name, body, inner)),
            evalo(operand, env, argument),
            evalo(body, cons((name, argument), inner), value),
        ],
        [
            eq(expression, ("lambda", (name,), body)),
            eq(value, ("closure", name, body, env)),
            typeo(name, str),
            unboundo("lambda", env),
        ],
    )


@relation
def eval_eacho(expressions, env, values):
    first, rest, value, others = vars(4)
    return conde(
        [eq(expressions, ()), eq(values, ())],
        [
            eq(expressions, cons(first, rest)),
            eq(values, cons(value, others)),
            evalo(first, env, value),
            eval_eacho(rest, env, others),
        ],
    )


@relation
def lookupo(name, env, value):
    other, rest = vars(2)
    return conde(
        [eq(env, cons((name, value), rest))],
        [eq(env, cons((other, var()), rest)), neq(other, name), lookupo(name, rest, value)],
    )


@relation
def unboundo(name, env):
    other, rest = vars(2)
    return conde(
        [eq(env, ())],
        [eq(env, cons((other, var()), rest)), neq(other, name), unboundo(name, rest)],
    )


def scheme(term):
    """A term as Scheme writes it. A variable that is left stands for any symbol of its own."""
    if isinstance(term, tuple):
        return f"({' '.join(map(scheme, term))})"
    return str(term).partition("{")[0] if isvar(term) else term


if __name__ == "__main__":
    program = var()
    for quine in run(3, program, evalo(program, (), program)):
        print(scheme(quine))
