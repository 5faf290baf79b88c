% Control, and the odd predicates that belong to no library.

:- declare(repeat/0, [iso]).
repeat.
repeat :- repeat.

otherwise.

:- declare(^(?, 0), [moded]).
^(_, Goal) :- call(Goal).

:- declare(apply/2, [system]).
apply(Goal, Args) :- must_be(list, Args), Call =.. [call, Goal|Args], call(Call).

% The argument of a meta-predicate, with one module before it.
qualified_(Module, Goal, Qualified) :-
    (   nonvar(Goal), Goal = Other:Inner
    ->  ( atom(Other) -> qualified_(Other, Inner, Qualified) ; Qualified = Goal )
    ;   Qualified = Module:Goal
    ).

:- declare(@(0, +), [system]).
@(Goal, Context) :-
    must_be(atom, Context),
    strip_module(Goal, Home, Plain),
    must_be(callable, Plain),
    (   \+ predicate_property(Home:Plain, interpreted) -> Context:Plain
    ;   predicate_property(Home:Plain, meta_predicate(Head))
    ->  Plain =.. [Name|Args], Head =.. [_|Modes],
        maplist(library:in_context_(Context), Args, Modes, Passed),
        Call =.. [Name|Passed], Home:Call
    ;   Home:Plain
    ).

in_context_(Context, Arg, Mode, Passed) :-
    ( ( integer(Mode) ; memberchk(Mode, [:, ^, //]) ) -> qualified_(Context, Arg, Passed) ; Passed = Arg ).

dynamic(Predicates, Options) :-
    must_be(list, Options),
    dynamic(Predicates),
    ( memberchk(multifile(true), Options) -> multifile(Predicates) ; true ),
    ( memberchk(discontiguous(true), Options) -> discontiguous(Predicates) ; true ).

create_prolog_flag(Flag, Value, Options) :-
    (   memberchk(keep(true), Options), current_prolog_flag(Flag, _)
    ->  true
    ;   memberchk(access(read_only), Options) -> domain_error(supported_option, access(read_only))
    ;   set_prolog_flag(Flag, Value)
    ).

load_files(Files, Options) :-
    must_be(list, Options),
    forall(member(Option, Options), load_option_(Option)),
    (   memberchk(imports(Imports), Options) -> use_module(Files, Imports)
    ;   memberchk(if(When), Options), When \== true -> ensure_loaded(Files)
    ;   consult(Files)
    ).

load_option_(Option) :-
    (   memberchk(Option, [silent(_), imports(_), encoding(_), must_be_module(_), if(true),
                           if(changed), if(not_loaded)])
    ->  true
    ;   domain_error(supported_option, Option)
    ).

:- declare($(0), [system]).
$(Goal) :- deterministic_(Goal, Goal, goal).

deterministic_(Goal, Culprit, Kind) :-
    '$choice'(Before),
    call(Goal),
    '$choice'(After),
    !,
    ( Before == After -> true ; throw(error(determinism_error(Culprit, det, nondet, Kind), _)) ).
deterministic_(_, Culprit, Kind) :- throw(error(determinism_error(Culprit, det, fail, Kind), _)).

on_exception(Error, Goal, Recovery) :- catch(Goal, Error, Recovery).

raise_exception(Error) :- throw(Error).

:- declare(assertion(0), []).
assertion(Goal) :-
    strip_module(Goal, Module, Plain),
    (   \+ \+ catch(Goal, Ball, throw(error(assertion_error(Ball, Module:Plain), _)))
    ->  true
    ;   throw(error(assertion_error(fail, Module:Plain), _))
    ).

:- declare(setup_call_cleanup(0, 0, 0), [system]).
setup_call_cleanup(Setup, Goal, Cleanup) :- setup_call_catcher_cleanup(Setup, Goal, _, Cleanup).

:- declare(call_cleanup(0, 0), [system]).
:- declare(call_cleanup(0, ?, 0), [system]).
call_cleanup(Goal, Cleanup) :- setup_call_catcher_cleanup(true, Goal, _, Cleanup).
call_cleanup(Goal, Catcher, Cleanup) :- setup_call_catcher_cleanup(true, Goal, Catcher, Cleanup).

% Its new variable makes the choice in cleanup_ younger than any before it.
:- declare(setup_call_catcher_cleanup(0, 0, ?, 0), [system]).
setup_call_catcher_cleanup(Setup, Goal, Catcher, Cleanup) :-
    once(Setup),
    ( callable(Cleanup) -> true ; must_be(callable, Cleanup) ),
    cleanup_(Goal, Catcher, Cleanup, _).

% However Goal ends, the choice of the second clause is cut, which runs Cleanup.
cleanup_(Goal, Catcher, Cleanup, End) :-
    '$on_cut'(library:clean_up_(End, Catcher, Cleanup), Choice),
    catch(Goal, Error, true),
    '$choice'(Latest),
    (   nonvar(Error) -> End = exception(Error), !, throw(Error)
    ;   Latest == Choice -> End = exit, !
    ;   true
    ).
cleanup_(_, _, _, fail) :- !, fail.

% An exception that is on its way wins over one of the cleanup's.
clean_up_(End, Catcher, Cleanup) :-
    (   nonvar(End) -> Catcher = End
    ;   '$unwinding'(Ball) -> Catcher = external_exception(Ball)
    ;   Catcher = !
    ),
    (   ( Catcher = exception(_) ; Catcher = external_exception(_) )
    ->  catch(Cleanup, _, true)
    ;   call(Cleanup)
    ).

:- declare(time(0), []).
time(Goal) :-
    statistics(cputime, Start),
    statistics(inferences, Before),
    (   call(Goal)
    *-> report_time_(Start, Before)
    ;   report_time_(Start, Before), fail
    ).

statistics :- report_time_(0, 0).

report_time_(Start, Before) :-
    statistics(cputime, End),
    statistics(inferences, After),
    format(user_error, "% ~D inferences, ~3f CPU~n", [After - Before, End - Start]).

gensym(Base, Atom) :-
    atom_concat('$gensym_', Base, Key),
    flag(Key, Last, Last + 1),
    ( Last == 0 -> assertz(system:'$gensym'(Base)) ; true ),
    N is Last + 1,
    atom_concat(Base, N, Atom).

reset_gensym :- forall(retract(system:'$gensym'(Base)), reset_gensym(Base)).
reset_gensym(Base) :- atom_concat('$gensym_', Base, Key), flag(Key, _, 0).

:- declare(get_flag/2, [system]).
get_flag(Key, Value) :- flag(Key, Value, Value).

:- declare(set_flag/2, [system]).
set_flag(Key, Value) :- flag(Key, _, Value).

:- declare(recorda/2, [system]).
:- declare(recorda/3, [system]).
recorda(Key, Term) :- recorda(Key, Term, _).
recorda(Key, Term, Ref) :- record_(Key, Term, Record), asserta(Record, Ref).

:- declare(recordz/2, [system]).
:- declare(recordz/3, [system]).
recordz(Key, Term) :- recordz(Key, Term, _).
recordz(Key, Term, Ref) :- record_(Key, Term, Record), assertz(Record, Ref).

% Unlike a clause, a record keeps the goals that wait on its variables.
record_(Key, Term, system:'$record'(Name, Arity, Term, Waiting)) :-
    ( ( float(Key) ; string(Key) ) -> type_error(key, Key) ; functor(Key, Name, Arity) ),
    '$waiting'(Term, Waiting).

:- declare(recorded/2, [system]).
:- declare(recorded/3, [system]).
recorded(Key, Term) :- recorded(Key, Term, _).
recorded(Key, Term, Ref) :-
    ( var(Key) -> true ; functor(Key, Name, Arity) ),
    clause(system:'$record'(Name, Arity, Term, Waiting), true, Ref),
    maplist(call, Waiting),
    functor(Key, Name, Arity).

:- declare(instance/2, [system]).
instance(Ref, Term) :-
    clause(_:Head, Body, Ref),
    ( Head = '$record'(_, _, _, _) -> recorded(_, Term, Ref) ; Term = (Head :- Body) ).
