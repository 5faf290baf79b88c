% Control, and the odd predicates that belong to no library.

:- declare(repeat/0, [iso]).
repeat.
repeat :- repeat.

otherwise.

:- declare(^(?, 0), [moded]).
^(_, Goal) :- call(Goal).

:- declare(apply/2, [system]).
apply(Goal, Args) :- must_be(list, Args), Call =.. [call, Goal|Args], call(Call).

% As library(main) has it.
main :-
    context_module(Module),
    (   current_predicate(main/1)
    ->  current_prolog_flag(argv, Arguments), Module:main(Arguments)
    ;   existence_error(procedure, main/0)
    ).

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
    (   \+ \+ catch(Goal, _, fail)
    ->  true
    ;   throw(error(assertion_failed(user:Goal), _))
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
    (   nonvar(Error) -> End = exception(Error), !, throw(Error)
    ;   '$is_latest'(Choice) -> End = exit, !
    ;   true
    ).
cleanup_(_, _, _, fail) :- !, fail.

% An exception that is on its way wins over one of the cleanup's.
clean_up_(End, Catcher, Cleanup) :-
    ( var(End) -> Catcher = ! ; Catcher = End ),
    ( Catcher = exception(_) -> catch(Cleanup, _, true) ; call(Cleanup) ).

:- declare(with_output_to/2, [system]).
with_output_to(Sink, Goal) :-
    '$capture'(Sink, Stream),
    current_output(Old),
    setup_call_cleanup(set_output(Stream), system:once(Goal), set_output(Old)),
    '$deliver'(Stream).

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

ansi_format(_, Format, Args) :- format(Format, Args).

writef(Format) :- writef(Format, []).
writef(Format, Args) :- atom_chars(Format, Chars), writef_(Chars, Args).

writef_([], _).
writef_([C|Cs], Args) :-
    (   C == '%', Args = [Arg|Others], directive_(Cs, Arg, Rest)
    ->  writef_(Rest, Others)
    ;   C == (\), Cs = [K|Rest], memberchk(K-Char, [n-'\n', l-'\n', r-'\r', t-'\t', '%'-'%'])
    ->  put_char(Char), writef_(Rest, Args)
    ;   put_char(C), writef_(Cs, Args)
    ).

directive_([K|Rest], Arg, Rest) :-
    memberchk(K-Format, [w-"~w", d-"~w", p-"~p", s-"~s", n-"~c"]), format(Format, [Arg]).
directive_(Chars, Arg, Rest) :-
    append([D|Ds], [K|Rest], Chars),
    memberchk(K-Format, [l-"~|~w~t~*+", r-"~|~t~w~*+", c-"~|~t~w~t~*+"]),
    atom_chars(Digits, [D|Ds]), atom_number(Digits, Width),
    format(Format, [Arg, Width]).

write_ln(Term) :- writeln(Term).

prompt(Old, _) :- Old = '|: '.

:- declare(skip/1, [system]).
skip(Char) :-
    get_char(C),
    ( ( C == end_of_file ; C == Char ; char_code(C, Char) ) -> true ; skip(Char) ).

get_single_char(Code) :- get_code(Code).

:- declare(get/1, [system]).
get(Code) :- get_code(C), ( between(0, 32, C) -> get(Code) ; Code = C ).

gensym(Base, Atom) :-
    atom_concat('$gensym_', Base, Key),
    flag(Key, Last, Last + 1),
    N is Last + 1,
    atom_concat(Base, N, Atom).

reset_gensym(Base) :- atom_concat('$gensym_', Base, Key), flag(Key, _, 0).

:- declare(normalize_space/2, [system]).
normalize_space(Sink, Text) :-
    split_string(Text, " \t\n\r", " \t\n\r", Pieces),
    delete(Pieces, "", Words),
    atomic_list_concat(Words, ' ', Atom),
    format(Sink, "~w", [Atom]).

:- declare(atomic_concat/3, [system]).
atomic_concat(A, B, Atom) :- atomic_list_concat([A, B], Atom).

concat(A, B, Atom) :- atom_concat(A, B, Atom).

is_alpha(Char) :- code_type(Char, alpha).
is_alnum(Char) :- code_type(Char, alnum).
is_digit(Char) :- code_type(Char, digit).
is_lower(Char) :- code_type(Char, lower).
is_upper(Char) :- code_type(Char, upper).
is_space(Char) :- code_type(Char, space).
is_punct(Char) :- code_type(Char, punct).

atomics_to_string(Items, String) :- atomics_to_string(Items, '', String).
atomics_to_string(Items, Separator, String) :-
    atomic_list_concat(Items, Separator, Atom),
    atom_string(Atom, String).

text_concat(A, B, Text) :-
    ( ( string(A) ; string(B) ; string(Text) ) -> string_concat(A, B, Text) ; atom_concat(A, B, Text) ).

string_lines(String, Lines) :-
    (   var(String)
    ->  with_output_to(string(String), forall(member(Line, Lines), system:writeln(Line)))
    ;   split_string(String, "\n", "\r", All), ( append(Own, [""], All) -> Lines = Own ; Lines = All )
    ).

sformat(String, Format, Args) :- format(string(String), Format, Args).

to_lower(Code, Lower) :- code_type(Code, to_upper(Lower)).

to_upper(Code, Upper) :- code_type(Code, to_lower(Upper)).

term_string(Term, String, Options) :-
    (   var(String)
    ->  format(string(String), "~W", [Term, [quoted(true)|Options]])
    ;   atom_to_term(String, Term, Names), ignore(memberchk(variable_names(Names), Options))
    ).

read_term_from_atom(Atom, Term, Options) :- must_be(nonvar, Atom), term_string(Term, Atom, Options).

rational(Number, Top, Bottom) :-
    rational(Number),
    Top is numerator(Number),
    Bottom is denominator(Number).

:- declare(abs/2, [moded]).
abs(X, Y) :- Y is abs(X).

truncate(X, Y) :- Y is truncate(X).

sqrt(X, Y) :- Y is sqrt(X).
pow(X, N, Y) :- Y is X ** N.
log(X, Y) :- Y is log(X).
sin(X, Y) :- Y is sin(X).
cos(X, Y) :- Y is cos(X).
floor(X, Y) :- Y is floor(X).
ceiling(X, Y) :- Y is ceiling(X).
round(X, Y) :- Y is round(X).
sign(X, Y) :- Y is sign(X).

:- declare(divmod/4, [system]).
divmod(A, B, Quotient, Remainder) :- Quotient is A div B, Remainder is A mod B.

nth_integer_root_and_remainder(N, X, Root, Remainder) :-
    must_be(positive_integer, N),
    ( X < 0, N mod 2 =:= 0 -> throw(error(evaluation_error(undefined), _)) ; true ),
    ( X =:= 0 -> Root = 0 ; root_(N, abs(X), 2 << (msb(abs(X)) // N), R), Root is sign(X) * R ),
    Remainder is X - Root ^ N.

% Newton's method, from above.
root_(N, X, Guess, Root) :-
    Next is ((N - 1) * Guess + X // Guess ^ (N - 1)) // N,
    ( Next < Guess -> root_(N, X, Next, Root) ; Root is Guess ).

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
