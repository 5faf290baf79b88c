"""Programs of several files give what SWI-Prolog gives."""

import pytest

from relational import PrologError, consult, run, var
from tests.prolog.oracle import differences

FILES = {
    "cat.pl": """
        :- module(cat, [cat/1, likes_text/1, op(200, xfy, of), meow//0]).
        :- op(700, xfx, likes).
        :- set_prolog_flag(double_quotes, codes).
        cat(X) :- sound(X).
        sound(miaow).
        likes_text(a likes "b").
        meow --> [m], !.
    """,
    "dog.pl": """
        :- module(dog, [dog/1, sounds/1, outer/1, first/1, appended/1]).
        dog(X) :- sound(X).
        sound(woof).
        sounds(L) :- findall(X, sound(X), A), maplist(sound, [B]), setof(X, Y^(sound(X), Y = X), C),
            G = sound, call(G, D), catch(sound(E), _, true), freeze(V, sound(F)), V = 1,
            foldl([_, _, S]>>sound(S), [a], _, H), L = [A, B, C, D, E, F, H].
        outer(X) :- only_in_user(X).
        first(X) :- later(X).
        later(dogs).
        appended(X) :- append([a], [b], X).
    """,
    "counter.pl": """
        :- module(counter, [bump/1, shared/1]).
        :- dynamic n/1, shared/1.
        bump(C) :- assertz(n(x)), aggregate_all(count, n(_), C).
    """,
    "lib/deep.pl": """
        :- module(deep, [twice/1, show/1, each/2, parse/2, deep/1]).
        :- reexport('../pair', [left/1, right/1 as other]).
        :- meta_predicate twice(0), show(:), each(1, ?), parse(//, ?).
        twice(Goal) :- Goal, Goal.
        show(Module:Goal) :- print(Module-Goal).
        each(_, []).
        each(Goal, [X|Xs]) :- call(Goal, X), each(Goal, Xs).
        parse(Body, List) :- phrase(Body, List).
        deep(X) :- show(X).
        sound(deep).
    """,
    "pair.pl": ":- module(pair, [left/1, right/1]). left(l). right(r).",
    "three.pl": ":- module(three, [one/0, two/0, three/0]). one. two. three.",
    "ping.pl": """:- module(ping, [ping/1]). :- use_module(pong).
        ping(0). ping(N) :- N > 0, M is N - 1, pong(M).""",
    "pong.pl": ":- module(pong, [pong/1]). :- use_module(ping). pong(N) :- ping(N).",
    "paths.pl": """:- module(paths, [path/2]). :- table path/2.
        path(X, Z) :- path(X, Y), edge(Y, Z). path(X, Y) :- edge(X, Y). edge(a, b). edge(b, a).""",
    "hooks.pl": """:- module(hooks, []). :- multifile user:hook/1.
        user:hook(X) :- private(X). private(hooked).
        goal_expansion(here, true). expanded :- here.""",
    "late.pl": ":- initialization(write(loaded)). late(1).",
}
MAIN = """
    :- use_module(cat, [cat/1 as kitty, likes_text/1, meow//0, op(_, _, of)]).
    :- use_module([dog, counter, lib/deep, ping, paths, hooks]).
    :- use_module(three, except([one/0, two/0 as deux])).
    :- assertz(file_search_path(shelf, here(lib))).

    :- use_module(library(lists), [last/2 as final]).
    :- dynamic n/1.
    :- multifile hook/1.
    n(mine).
    :- prolog_load_context(directory, D), assertz(file_search_path(here, D)).
    hook(main).
    :- use_module(shelf(deep)).
    sound(human).
    later(users).
    only_in_user(yes).
    word --> [w].
    goal_expansion(old(X), new(X)).
    goal_expansion(again(X), (old(X), true)).
    old(1).
    new(2).
    expanded(A, B, C, D) :- old(A), findall(X, again(X), B), call(old, C), G = old(D), G.
    term_expansion(end_of_file, [finished, end_of_file]).
"""
GOALS = """kitty(X)
cat(X)
dog(X), sound(Y), cat:sound(Z)
sounds(L)
outer(X), first(Y), appended(Z)
likes_text(X), print(X), Y = "b"
print(likes(a, b)), print(of(a, b))
phrase(meow, L)
bump(C), n(X)
assertz(shared(1)), counter:shared(X), retract(shared(X))
twice(sound(X))
show(hi), show(m:hi), deep(hi)
G = show(hi), G, call(show, ho), maplist(show, [hu])
each(sound, [X, Y]), parse(word, L)
left(X), other(Y)
right(_)
three, deux
one
final([a, b], X)
ping(3)
setof(X, path(a, X), L)
edge(_, _)
findall(X, hook(X), L)
hooks:expanded
expanded(A, B, C, D)
finished
predicate_property(dog(_), imported_from(M)), predicate_property(twice(_), meta_predicate(S))
current_predicate(dog:later/N), \\+ current_predicate(edge/_)
module_property(pair, exports(E)), msort(E, L), print(L), fail
consult(here(late)), late(X)
ensure_loaded(here(late)), [here(late)], findall(X, late(X), L)
consult(absent)
exists_source(library(lists)), exists_source(shelf(deep)), \\+ exists_source(library(absent))
dog:nothing"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "lib").mkdir()
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_modules_agree_with_swipl(swipl, folder):
    assert differences(swipl, folder, GOALS.splitlines(), MAIN) == []


def test_a_query_sees_what_a_module_exports(folder):
    program = consult("dog.pl")
    assert list(program.query("dog(X)", fair=True)) == [{"X": "woof"}]
    x = var()
    assert run(0, x, program.relations()["dog"](x)) == ("woof",)
    with pytest.raises(PrologError, match=r"Did you mean dog:sound/1\?"):
        list(program.query("sound(X)"))


def test_a_name_that_is_taken_keeps_its_meaning_with_a_warning(folder):
    (folder / "rival.pl").write_text(":- module(rival, [left/1]). left(rival).")
    with pytest.warns(UserWarning, match="left/1 is not imported from rival"):
        program = consult(text=":- use_module(pair). :- use_module(rival).")
    assert list(program.query("left(X)")) == [{"X": "l"}]


def test_a_definition_that_comes_later_is_the_one_called(folder):
    program = consult(text="go(X) :- last([a], X). :- go(_).")
    (folder / "mine.pl").write_text(":- module(mine, [last/2]). last(_, mine).")
    assert list(program.query("use_module(mine), go(X)")) == [{"X": "mine"}]


def test_loading_a_file_again_keeps_the_clauses_of_others(folder):
    program = consult(text=":- multifile hook/1. hook(main). :- use_module(hooks).")
    answers = program.query("consult(hooks), hook(X)")
    assert [answer["X"] for answer in answers] == ["main", "hooked"]
