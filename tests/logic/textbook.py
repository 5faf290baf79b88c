"""The miniKanren of "The Reasoned Schemer" (second edition), as an oracle that counts its calls.

A stream is None, a pair of a state and a stream, or a function that gives a stream.
"""

from functools import reduce


class var:
    pass


class cons:
    def __init__(self, head, tail):
        self.head, self.tail = head, tail


def walk(term, state):
    while isinstance(term, var) and term in state:
        term = state[term]
    return cons(term[0], term[1:]) if isinstance(term, tuple) and term else term


def occurs(variable, term, state):
    stack, seen = [term], set()
    while stack:
        if (term := stack.pop()) is variable:
            return True
        if isinstance(term, var) and term in state and term not in seen:
            seen.add(term)
            stack.append(state[term])
        elif isinstance(term, cons | tuple):
            stack += (term.head, term.tail) if isinstance(term, cons) else term
    return False


def unify(u, v, state):
    stack = [(u, v)]
    while stack:
        u, v = (walk(term, state) for term in stack.pop())
        if isinstance(v, var):
            u, v = v, u
        if u == v:
            continue
        if isinstance(u, cons) and isinstance(v, cons):
            stack += (u.tail, v.tail), (u.head, v.head)
        elif isinstance(u, var) and not occurs(u, v, state):
            state = {**state, u: v}
        else:
            return None
    return state


def append(a, b):
    if a is None:
        return b
    return (lambda: append(b, a())) if callable(a) else (a[0], append(a[1], b))


def bind(stream, goal):
    if stream is None:
        return None
    if callable(stream):
        return lambda: bind(stream(), goal)
    return append(goal(stream[0]), bind(stream[1], goal))


def eq(u, v):
    return lambda state: None if (unified := unify(u, v, state)) is None else (unified, None)


def lall(*goals):
    return lambda state: reduce(bind, goals, (state, None))


def conde(*clauses):
    def goal(state):
        streams = [lall(*clause)(state) for clause in clauses]
        return reduce(lambda rest, first: append(first, rest), reversed(streams), None)

    return goal


def relation(function):
    def call(*args):
        def forced(state):
            relation.calls += 1
            return function(*args)(state)

        return lambda state: lambda: forced(state)

    return call


def costs(goal, most):
    """The calls made by the time of each answer, until the search has made `most`."""
    relation.calls, stream = 0, goal({})
    while stream is not None and relation.calls < most:
        if callable(stream):
            stream = stream()
        else:
            yield relation.calls
            stream = stream[1]
