"""Tabled predicates have SWI-Prolog's answers, in whatever order."""

import random

import pytest

from relational import PrologError
from tests.prolog.oracle import differences

PROGRAM = r"""
:- table path/2, fib/2, win/1, even/1, odd/1, number/2, expr//1, risky/1, coins/2.
:- table shortest(_, _, min), longest(_, _, max), cheapest(_, _, min), route(_, _, lattice(less/3)).
:- table both(_, min, max), guarded/2, total(_, sum), least(_, po(lower/2)).
:- dynamic arc/2 as incremental.
:- table reach/2 as incremental.

edge(a, b, 1). edge(b, c, 2). edge(c, a, 3). edge(a, c, 5). edge(c, d, 1).

path(X, Z) :- path(X, Y), edge(Y, Z, _).
path(X, Y) :- edge(X, Y, _).

fib(N, N) :- N < 2, !.
fib(N, F) :- A is N - 1, B is N - 2, fib(A, G), fib(B, H), !, F is G + H.

win(N) :- member(Take, [1, 3, 4]), M is N - Take, M >= 0, \+ win(M).

coins(0, 0) :- !.
coins(N, C) :-
    aggregate_all(min(D), ( member(V, [1, 7, 10]), M is N - V, M >= 0, coins(M, D) ), B),
    C is B + 1.

even(0).
even(N) :- odd(M), M < 9, N is M + 1.
odd(N) :- even(M), M < 9, N is M + 1.

number(_, 1). number(_, 1.0). number(X, X).

expr(V) --> expr(A), [+], !, digit(B), { V is A + B }.
expr(V) --> digit(V).
expr(0) --> [].
digit(D) --> [D], { integer(D) }.

risky(X) :- member(X, [1, 2, 3]), ( X = 2, flag(once, 0, 1) -> throw(oops) ; true ).
guarded(0, _) :- throw(oops).
guarded(1, X) :- member(N, [1, 2]), catch(guarded(0, X), oops, X = N).

shortest(X, Y, D) :- edge(X, Y, D).
shortest(X, Z, D) :- shortest(X, Y, A), edge(Y, Z, B), D is A + B.
longest(X, Y, D) :- edge(X, Y, D), Y \== a.
longest(X, Z, D) :- edge(X, Y, A), Y \== a, longest(Y, Z, B), D is A + B.
cheapest(X, Y, D-[X, Y]) :- edge(X, Y, D).
cheapest(X, Z, D-[X|P]) :- edge(X, Y, A), cheapest(Y, Z, R), R = B-P, D is A + B.
route(X, Y, [X, Y]) :- edge(X, Y, _).
route(X, Z, P) :- route(X, Y, Q), edge(Y, Z, _), append(Q, [Z], P).
less(P, Q, R) :- length(P, M), length(Q, N), ( M =< N -> R = P ; R = Q ).
both(k, X, X) :- member(X, [2, 1, 3]).
total(X, D) :- edge(X, _, D).
least(X, D) :- edge(_, X, D).
lower(A, B) :- A < B.

reach(X, Y) :- arc(X, Y) ; reach(X, Z), arc(Z, Y).
arc(1, 2).
"""


def as_set(goal):
    return f"findall({goal}, {goal}, _L), msort(_L, _S), print(_S), fail"


def test_recursion_cuts_negation_and_modes(swipl, tmp_path):
    goals = """path(a,Y) path(X,Y) path(d,Y) path(X,a) fib(80,F) (between(0,15,N),win(N)) even(N)
        coins(15,C) odd(N) number(1,Y) number(1.0,Y) phrase(expr(V),[1,+,2,+,3],R) shortest(a,Y,D)
        shortest(X,Y,D) longest(a,Y,D) cheapest(a,Y,P) route(a,Y,P) both(K,A,B) guarded(1,X)
        (path(a,d),!) (\\+path(d,a)) (catch(risky(X),oops,fail);risky(X)) total(X,D) least(X,D)
        (reach(1,Y);assertz(arc(2,3)),reach(1,Y);retract(arc(1,2)),reach(_,Y))"""
    assert differences(swipl, tmp_path, list(map(as_set, goals.split())), PROGRAM) == []


def test_random_datalog(swipl, tmp_path):
    rng = random.Random(1)
    text, goals = "", []
    for number in range(30):
        names = [f"p{number}_{n}" for n in range(3)]
        text += f":- table {', '.join(f'{name}/2' for name in names)}.\n"
        for name in names:
            for _ in range(3):
                a, b = rng.choices(names, k=2)
                bodies = [f"{a}(X, Y), {b}(Y, Z)", f"{a}(Z, X)", f"{a}(Y, Z), {b}(X, Y)"]
                fact = f"X = {rng.randrange(5)}, Z = {rng.randrange(5)}"
                text += f"{name}(X, Z) :- {rng.choice([*bodies, fact, fact])}.\n"
            goals += [as_set(f"{name}({args})") for args in ("X, Y", "1, Y")]
    assert differences(swipl, tmp_path, goals, text) == []


def test_random_graphs_in_which_some_calls_are_complete_before_others(swipl, tmp_path):
    rng = random.Random(2)
    text, goals = "", []
    for number in range(30):
        e, p, q = (f"{name}{number}" for name in "epq")
        text += f":- table {p}(_, _, min), {q}/2.\n"
        for _ in range(10):
            a, b = sorted(rng.sample(range(7), 2), reverse=rng.random() < 0.15)
            text += f"{e}({a}, {b}, {rng.randint(1, 9)}).\n"
        first, then = rng.choice([(e, p), (p, e), (p, p)])
        text += f"{p}(X, Z, D) :- {first}(X, Y, A), {then}(Y, Z, B), D is A + B.\n"
        text += f"{p}(X, Z, D) :- {e}(X, Z, D).\n"
        text += f"{q}(X, Z) :- {e}(X, Y, _), ( {q}(Y, Z) ; {p}(Y, Z, D), D > 5 ).\n"
        goals += [as_set(f"{p}(0, Y, D)"), as_set(f"{q}(0, Y)"), as_set(f"{q}(1, 6)")]
    assert differences(swipl, tmp_path, goals, text) == []


def test_findall_sees_whole_tables(load):
    program = load("""
        :- table size/2, own/1.
        size(N, S) :- findall(T, ( between(1, 2, K), M is N - K, M >= 0, size(M, T) ), Ts),
            sum_list([1|Ts], S).
        own(1).
        own(X) :- findall(Y, own(Y), L), length(L, X).
    """)
    assert list(program.query("size(40, S)")) == [{"S": 433494436}]
    with pytest.raises(PrologError, match="depends on a findall of its own answers"):
        list(program.query("own(X)"))
