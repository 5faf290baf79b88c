% Load a program, time its solution/1, and write what it finds to a file as JSON.
% Arguments: the program, the file, and the most solutions wanted.

:- module(relational_driver, []).

% Loaded now, so that the program is not timed while it loads them.
:- use_module(library(apply)).
:- use_module(library(error)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module(library(nb_set)).
:- use_module(library(solution_sequences)).

:- dynamic loading/0.

main :-
    current_prolog_flag(argv, [Program, Report, LimitText]),
    atom_number(LimitText, Limit),
    follow_caller,
    load(Program),
    findall(X, limit(1, distinct(X, member(X, [warm]))), _),
    statistics(inferences, Before),
    get_time(Start),
    findall(Plain, limit(Limit, distinct(Plain, plain_solution(Plain))), Solutions),
    get_time(End),
    statistics(inferences, After),
    Time is End - Start,
    Inferences is After - Before,
    maplist(maplist(fields), Solutions, Rows),
    setup_call_cleanup(open(Report, write, Out),
                       format(Out, "[~6f, ~d, ~w]~n", [Time, Inferences, Rows]),
                       close(Out)).

% Standard input is a pipe from our caller, which closes if that is killed. Then we stop too.
follow_caller :-
    open_string("", Nothing),
    stream_property(Pipe, alias(user_input)),
    set_stream(Nothing, alias(user_input)),
    set_input(Nothing),
    thread_create((get_char(Pipe, _), retractall(loading), halt(3)), _, [detached(true)]).

% A script may print its answer and halt as it loads. That must not end the run.
load(Program) :-
    at_halt(( loading -> cancel_halt(loading) ; true )),
    set_prolog_flag(encoding, utf8),
    set_prolog_flag(argv, []),
    setup_call_cleanup(assertz(loading), load_files(user:Program, []), retractall(loading)),
    (   statistics(errors, 0)
    ->  true
    ;   halt(1)
    ),
    (   current_predicate(user:solution/1)
    ->  true
    ;   format(user_error, "ERROR: the program does not define solution/1~n", []),
        halt(1)
    ).

plain_solution(Plain) :-
    user:solution(Houses),
    (   is_list(Houses)
    ->  copy_term_nat(Houses, Plain)
    ;   format(user_error, "ERROR: solution/1 gave ~q, not a list of houses~n", [Houses]),
        halt(1)
    ).

% A house is a list or any compound term. Each field becomes null or a list of character codes.
fields(House, Fields) :-
    (   is_list(House)
    ->  Values = House
    ;   compound(House)
    ->  House =.. [_|Values]
    ;   Values = [House]
    ),
    maplist(field, Values, Fields).

field(Value, null) :- var(Value), !.
field(Value, Codes) :- format(codes(Codes), "~w", [Value]).
