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

% As library(main) has it.
main :-
    context_module(Module),
    (   current_predicate(main/1)
    ->  current_prolog_flag(argv, Arguments), Module:main(Arguments)
    ;   existence_error(procedure, main/0)
    ).

% Its long options: --name, --no-name and --name=value. All after -- is positional.
argv_options(Arguments, Positional, Options) :-
    context_module(Module),
    (   current_predicate(Module:opt_type/3)
    ->  throw(error(permission_error(use, procedure, opt_type/3),
                    context(argv_options/3, 'typed options are not supported')))
    ;   must_be(list, Arguments), argv_options_(Arguments, Positional, Options)
    ).

argv_options_([], [], []).
argv_options_([Argument|Rest], Positional, Options) :-
    (   Argument == '--' -> Positional = Rest, Options = []
    ;   atom_concat('--', Text, Argument)
    ->  long_option_(Text, Option), Options = [Option|More], argv_options_(Rest, Positional, More)
    ;   Positional = [Argument|More], argv_options_(Rest, More, Options)
    ).

long_option_(Text, Option) :-
    (   sub_atom(Text, Before, 1, After, =)
    ->  sub_atom(Text, 0, Before, _, Flag), sub_atom(Text, _, After, 0, Given),
        ( atom_number(Given, Number) -> Value = Number ; Value = Given )
    ;   atom_concat('no-', Flag, Text) -> Value = false
    ;   Flag = Text, Value = true
    ),
    atomic_list_concat(Words, -, Flag), atomic_list_concat(Words, '_', Name),
    Option =.. [Name, Value].

:- declare(@(0, +), [system]).
@(Goal, Module) :- Module:Goal.

dynamic(Predicates, Options) :-
    must_be(list, Options),
    dynamic(Predicates),
    ( memberchk(multifile(true), Options) -> multifile(Predicates) ; true ),
    ( memberchk(discontiguous(true), Options) -> discontiguous(Predicates) ; true ).

create_prolog_flag(Flag, Value, Options) :-
    (   memberchk(keep(true), Options), current_prolog_flag(Flag, _)
    ->  true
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
$(Goal) :- context_module(Module), deterministic_(Goal, Module:Goal, guard_in_caller).

deterministic_(Goal, Culprit, Kind) :-
    '$choice'(Before),
    call(Goal),
    '$choice'(After),
    !,
    ( Before == After -> true ; throw(error(determinism_error(Culprit, det, nondet, Kind), _)) ).
deterministic_(_, Culprit, Kind) :- throw(error(determinism_error(Culprit, det, fail, Kind), _)).

on_exception(Error, Goal, Recovery) :- catch(Goal, Error, Recovery).

raise_exception(Error) :- throw(Error).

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

get_flag(Key, Value) :- flag(Key, Value, Value).

set_flag(Key, Value) :- flag(Key, _, Value).

:- declare(recorda/2, [system]).
:- declare(recorda/3, [system]).
recorda(Key, Term) :- recorda(Key, Term, _).
recorda(Key, Term, Ref) :- functor(Key, Name, Arity), asserta(system:'$record'(Name, Arity, Term), Ref).

:- declare(recordz/2, [system]).
:- declare(recordz/3, [system]).
recordz(Key, Term) :- recordz(Key, Term, _).
recordz(Key, Term, Ref) :- functor(Key, Name, Arity), assertz(system:'$record'(Name, Arity, Term), Ref).

:- declare(recorded/2, [system]).
:- declare(recorded/3, [system]).
recorded(Key, Term) :- recorded(Key, Term, _).
recorded(Key, Term, Ref) :-
    ( var(Key) -> true ; functor(Key, Name, Arity) ),
    clause(system:'$record'(Name, Arity, Term), true, Ref),
    functor(Key, Name, Arity).

instance(Ref, Term) :-
    clause(Head, Body, Ref),
    ( Head = '$record'(_, _, Record) -> Term = Record ; Term = (Head :- Body) ).
