% Load the program that is the first argument, and solve the goal that standard input gives as text.
% A search that takes fewer seconds than the second argument is repeated, for its best time.
% Standard output is what the program prints. Standard error has a line for each event:
%     KIND SECONDS INFERENCES TERM

:- module(relational_driver, []).

% Loaded now, so that the program is not timed while it loads them.
:- use_module(library(apply)).
:- use_module(library(error)).
:- use_module(library(lists)).
:- use_module(library(memfile)).
:- use_module(library(pairs)).
:- use_module(library(prolog_wrap)).

:- dynamic loading/0, events/1.

main :-
    current_prolog_flag(argv, [Program, Seconds]),
    atom_number(Seconds, Warming),
    set_prolog_flag(argv, []),
    set_prolog_flag(encoding, utf8),
    forall(member(Stream, [user_input, user_output, user_error]),
           set_stream(Stream, encoding(utf8))),
    read_term(user_input, Text, []),
    follow_caller,
    silence(user_error, Events),
    assertz(events(Events)),
    nb_setval(relational_clock, spent(0, 0)),
    % A script may print its answer and halt as it loads. That must not end the run.
    wrap_predicate(system:halt(Status), driver, Halt, (
        nb_current(relational_clock, _) -> throw(relational_halt(Status)) ; Halt
    )),
    catch(( load(Program, Module), solve(Module, Text, Warming) ), Ball, thrown(Ball)),
    nb_delete(relational_clock).

% Standard input is a pipe from our caller, which closes if that is killed. Then we stop too.
follow_caller :-
    open_string("", Nothing),
    stream_property(Pipe, alias(user_input)),
    set_stream(Nothing, alias(user_input)),
    set_input(Nothing),
    thread_create(forward(Pipe), _, [detached(true)]).

forward(Pipe) :-
    repeat,
    read_term(Pipe, Message, []),
    ( Message = source(_) -> thread_send_message(main, Message), fail ; halt(3) ).

% Our caller decodes the program's files, so that both engines read the same text.
:- multifile prolog:open_source_hook/3.
prolog:open_source_hook(Path, Stream, _) :-
    loading,
    current_prolog_flag(home, Home),
    \+ sub_atom(Path, 0, _, _, Home),
    report(source, Path),
    thread_get_message(source(Text)),
    new_memory_file(File),
    insert_memory_file(File, 0, Text),
    open_memory_file(File, read, Stream, [free_on_close(true)]),
    set_stream(Stream, file_name(Path)).

silence(Alias, Stream) :-
    stream_property(Stream, alias(Alias)),
    open_null_stream(Null),
    set_stream(Null, alias(Alias)).

load(Program, Module) :-
    set_stream(user_output, buffer(full)),
    assertz(loading),
    catch(load_files(user:Program, []), relational_halt(_), true),
    retractall(loading),
    ( source_file_property(Program, module(Module)) -> true ; Module = user ).

user:message_hook(Message, error, Lines) :-
    loading,
    \+ ( sub_term(Part, Message), subsumes_term(relational_halt(_), Part) ),
    text(Lines, Text),
    (   Message = error(syntax_error(_), _)
    ->  report(broken, Text)
    ;   source_location(_, Line)
    ->  format(atom(Placed), "line ~d: ~w", [Line, Text]), report(warning, Placed)
    ;   report(warning, Text)
    ).

user:message_hook(singletons(_, Names), warning, _) :-
    loading,
    source_location(_, Line),
    atomic_list_concat(Names, ', ', Listed),
    format(atom(Text), "line ~d: singleton variables: ~w", [Line, Listed]),
    report(warning, Text).

text(Lines, Text) :-
    with_output_to(atom(Text), print_message_lines(current_output, '', Lines)).

solve(Module, Text, Warming) :-
    term_string(Goal, Text, [variable_names(Names), module(Module)]),
    expand_goal(Module:Goal, Expanded),
    preload(Module, Expanded),
    start,
    (   call(Expanded), stop, answer(Names), start, fail
    ;   stop, flush_output(user_output), warm(Expanded, Warming), report(done, [])
    ).

% Keep the best of a few more runs. One that does far less work has remembered its answers.
warm(Goal, Warming) :-
    forall(( between(1, 4, _), nb_getval(relational_clock, spent(Best, Work)), Best < Warming ), (
        nb_setval(relational_clock, spent(0, 0)),
        Most is 2 * Work + 1000,
        with_output_to(string(_), catch((
            start, call_with_inference_limit(\+ ( Goal, fail ), Most, _), stop
        ), _, true)),
        (   nb_getval(relational_clock, spent(Seconds, Again)), 2 * Again > Work
        ->  Least is min(Best, Seconds)
        ;   Least = Best
        ),
        nb_setval(relational_clock, spent(Least, Work))
    )).

% Load the libraries that the program and the goal call, before they are timed.
preload(Module, Goal) :-
    forall(predicate_property(Module:Head, undefined),
           ignore(predicate_property(Module:Head, defined))),
    forall(( sub_term(Part, Goal), callable(Part) ),
           ignore(catch(predicate_property(Module:Part, defined), _, true))).

answer(Names) :-
    (   acyclic_term(Names)
    ->  copy_term(Names, Bindings, Goals), report(answer, Bindings-Goals)
    ;   report(broken, 'an answer holds itself, as after X = f(X), so it cannot be compared')
    ).

thrown(Ball) :-
    stop,
    (   Ball = relational_halt(Status)
    ->  report(halt, Status)
    ;   (   Ball = error(Formal, _)
        ->  Message = Ball
        ;   Formal = Ball, Message = format("Unhandled exception: ~q", [Ball])
        ),
        phrase(prolog:translate_message(Message), Lines),
        text(Lines, Text),
        report(error, Formal-Text)
    ).

% The clock runs only while the goal does.
start :-
    nb_getval(relational_clock, spent(Seconds, Inferences)),
    get_time(Now), statistics(inferences, Count),
    nb_setval(relational_clock, since(Now - Seconds, Count - Inferences)).

stop :-
    statistics(inferences, Count), get_time(Now),
    (   nb_getval(relational_clock, since(Start, Before))
    ->  Seconds is Now - Start, Inferences is max(0, Count - Before - 6),  % Six are our own.
        nb_setval(relational_clock, spent(Seconds, Inferences))
    ;   true
    ).

report(Kind, Term) :-
    flush_output(user_output),
    events(Events),
    nb_getval(relational_clock, spent(Seconds, Inferences)),
    readable(Term, Plain),
    format(Events, "~w ~6f ~d ~k~n", [Kind, Seconds, Inferences, Plain]),
    flush_output(Events).

% A dict becomes a list of pairs, and a stream or the like becomes an atom.
readable(Term, Plain) :-
    (   is_dict(Term)
    ->  dict_pairs(Term, _, Pairs), readable(Pairs, Plain)
    ;   compound(Term)
    ->  compound_name_arguments(Term, Name, Args), maplist(readable, Args, Parts),
        Plain =.. [Name|Parts]
    ;   blob(Term, _), \+ atom(Term), Term \== []
    ->  format(atom(Plain), "~w", [Term])
    ;   Plain = Term
    ).
