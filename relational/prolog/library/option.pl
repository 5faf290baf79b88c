% library(option). An option is Name(Value), or Name = Value.

option(Option, Options) :- known_(Options, swi_option:option(Option, Options)), given_(Option, Options, Option).
option(Option, Options, Default) :-
    ( given_(Option, Options, Given) -> Option = Given ; arg(1, Option, Default) ).

% The first option with the name of Option.
given_(Option, Options, Given) :-
    functor(Option, Name, Arity),
    functor(General, Name, Arity),
    (   memberchk(General, Options) -> true
    ;   Arity == 1, arg(1, General, Value), memberchk(Name = Value, Options)
    ),
    Given = General.

select_option(Option, Options, Rest) :-
    must_be(callable, Option),
    (   selectchk(Option, Options, Others) -> true
    ;   Option =.. [Name, Value], selectchk(Name = Value, Options, Others)
    ),
    Rest = Others.
select_option(Option, Options, Rest, Default) :-
    functor(Option, Name, Arity),
    functor(General, Name, Arity),
    (   select_option(General, Options, Others)
    ->  Option = General, Rest = Others
    ;   arg(1, Option, Default), Rest = Options
    ).

merge_options(New, Old, Merged) :-
    must_be(list, New),
    must_be(list, Old),
    append(New, Old, Both),
    maplist(library:keyed_option_, Both, Pairs),
    ( ( New == [] ; Old == [] ) -> Kept = Pairs ; sort(1, @<, Pairs, Kept) ),
    pairs_values(Kept, Merged).

keyed_option_(Given, Name-Option) :-
    ( Given = (Name = Value) -> Option =.. [Name, Value] ; Option = Given, functor(Given, Name, _) ).

meta_options(IsMeta, Qualified, Options) :-
    strip_module(Qualified, Module, Given),
    maplist(library:meta_option_(IsMeta, Module), Given, Options).

meta_option_(IsMeta, Module, Given, Option) :-
    (   keyed_option_(Given, Name-Plain), Plain =.. [Name, Value], call(IsMeta, Name)
    ->  Option =.. [Name, Module:Value]
    ;   Option = Given
    ).
