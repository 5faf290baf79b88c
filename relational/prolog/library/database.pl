% The rarer ways to look at clauses and terms.

nth_clause(Head, N, Ref) :-
    (   nonvar(Ref)
    ->  clause(Module:Own, _, Ref), most_general_goal(Own, Plain),
        ( context_module(Module) -> Head = Plain ; Head = Module:Plain )
    ;   strip_module(Head, Module, Plain)
    ),
    functor(Plain, Name, Arity),
    functor(General, Name, Arity),
    findall(Each, clause(Module:General, _, Each), Refs),
    nth1(N, Refs, Ref).

:- declare(current_predicate/2, [system]).
current_predicate(Name, Qualified) :-
    ( nonvar(Qualified), Qualified = Module:Head -> true ; context_module(Module), Head = Qualified ),
    ( var(Head) -> true ; functor(Head, Name, Arity) ),
    current_predicate(Module:(Name/Arity)),
    functor(Head, Name, Arity).

copy_predicate_clauses(From, To) :-
    head_of_(From, Source, Args),
    head_of_(To, Target, Args),
    dynamic(To),
    forall(clause(Source, Body), assertz((Target :- Body))).

head_of_(Indicator, Module:Head, Args) :-
    strip_module(Indicator, Module, Name/Arity), length(Args, Arity), Head =.. [Name|Args].

:- declare(current_char_conversion/2, [iso]).
current_char_conversion(Char, Char) :- must_be(char, Char).

:- declare(functor/4, [system, moded]).
functor(Term, Name, Arity, Type) :-
    (   compound(Term)
    ->  compound_name_arity(Term, Name, Arity), memberchk(Type, [compound, callable])
    ;   atom(Term) -> Name = Term, Arity = 0, memberchk(Type, [atom, callable, atomic])
    ;   nonvar(Term) -> Name = Term, Arity = 0, Type = atomic
    ;   Type == compound -> compound_name_arity(Term, Name, Arity)
    ;   var(Type), Arity == 0, atom(Name) -> instantiation_error(Type)
    ;   functor(Term, Name, Arity), functor(Term, _, _, Type)
    ).

% Only the variables in Own are renamed.
:- declare(copy_term/4, [system, moded]).
copy_term(Own, Term, New, Copy) :-
    other_variables_(Own, Term, Shared),
    copy_term(Shared-Own-Term, Shared-New-Copy).

:- declare(copy_term_nat/4, [system, moded]).
copy_term_nat(Own, Term, New, Copy) :-
    other_variables_(Own, Term, Shared),
    copy_term_nat(Shared-Own-Term, Shared-New-Copy).

% The variables of Term that are not in Known.
other_variables_(Known, Term, Others) :-
    term_variables(Known, Own),
    term_variables(Own-Term, All),
    append(Own, Others, All).

:- declare(blob/2, [system, moded]).
blob(Term, Type) :-
    (   atom(Term) -> Type = text
    ;   Term == [] -> Type = reserved_symbol
    ;   atomic(Term), \+ number(Term), \+ string(Term),
        ( is_stream(Term) -> Type = stream ; is_trie(Term) -> Type = trie ; Type = clause )
    ).

% The most specific term of which both are instances. Seen pairs each difference with its variable.
term_subsumer(A, B, General) :- subsumer_(A, B, General, [], _).

subsumer_(A, B, General, Seen0, Seen) :-
    (   A == B -> General = A, Seen = Seen0
    ;   compound(A), compound(B), compound_name_arity(A, Name, N), compound_name_arity(B, Name, N)
    ->  A =.. [_|As], B =.. [_|Bs], foldl(library:subsumer_, As, Bs, Args, Seen0, Seen),
        General =.. [Name|Args]
    ;   member(Pair-General, Seen0), Pair == A-B -> Seen = Seen0
    ;   Seen = [A-B-General|Seen0]
    ).

prolog_flag(Flag, Value) :- current_prolog_flag(Flag, Value).
prolog_flag(Flag, Old, New) :- current_prolog_flag(Flag, Old), set_prolog_flag(Flag, New).

set_prolog_stack(_, Property) :-
    ( Property = limit(Bytes) -> Limit is Bytes, set_prolog_flag(stack_limit, Limit) ; true ).

source_file(Head, File) :- predicate_property(Head, file(File)).

current_key(Key) :- distinct(Key, system:recorded(Key, _)).
