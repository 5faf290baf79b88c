% library(terms), library(occurs) and library(option)

:- declare(compound_name_arity/3, [system]).
compound_name_arity(Term, Name, Arity) :-
    (   var(Term)
    ->  length(Args, Arity), compound_name_arguments(Term, Name, Args)
    ;   compound_name_arguments(Term, Name, Args), length(Args, Arity)
    ).

sub_term(Term, Term).
sub_term(Part, Term) :- compound(Term), arg(_, Term, Arg), sub_term(Part, Arg).

sub_var(Part, Term) :- sub_term(Sub, Term), Sub == Part.

contains_term(Part, Term) :- sub_term(Part, Term), !.

contains_var(Part, Term) :- sub_var(Part, Term), !.

free_of_term(Part, Term) :- \+ sub_term(Part, Term).

free_of_var(Part, Term) :- \+ sub_var(Part, Term).

occurrences_of_term(Part, Term, Count) :- aggregate_all(count, occurs:sub_term(Part, Term), Count).

occurrences_of_var(Part, Term, Count) :- aggregate_all(count, occurs:sub_var(Part, Term), Count).

variant(A, B) :- A =@= B.

subsumes(General, Specific) :- subsumes_term(General, Specific), General = Specific.

subsumes_chk(General, Specific) :- subsumes_term(General, Specific).

:- declare(term_variables/3, [system]).
term_variables(Term, Variables, Tail) :- term_variables(Term, Own), append(Own, Tail, Variables).

mapargs(Goal, Term, Mapped) :-
    compound_name_arguments(Term, Name, Args),
    maplist(Goal, Args, Results),
    compound_name_arguments(Mapped, Name, Results).

mapsubterms(Goal, Term, Mapped) :-
    (   nonvar(Term), call(Goal, Term, Mapped) -> true
    ;   compound(Term) -> mapargs(terms:mapsubterms(Goal), Term, Mapped)
    ;   Mapped = Term
    ).

same_functor(A, B) :-
    ( nonvar(A) -> functor(A, Name, N), functor(B, Name, N) ; functor(B, Name, N), functor(A, Name, N) ).

nonground(Term, Variable) :- term_variables(Term, [Variable|_]).

option(Option, Options) :- given_(Option, Options, Value), arg(1, Option, Value).
option(Option, Options, Default) :-
    ( given_(Option, Options, Given) -> Value = Given ; Value = Default ),
    arg(1, Option, Value).

given_(Option, Options, Value) :-
    functor(Option, Name, 1),
    General =.. [Name, Value],
    ( memberchk(General, Options) -> true ; memberchk(Name = Value, Options) ).

simple(Term) :- \+ compound(Term).

'C'([X|Xs], X, Xs).
