% print_message/2, which a program extends through prolog:message//1 and user:message_hook/3.

:- declare(print_message/2, [system]).
print_message(Kind, Message) :-
    must_be(nonvar, Kind),
    message_lines_(Message, Lines),
    (   current_predicate(user:message_hook/3), user:message_hook(Message, Kind, Lines) -> true
    ;   ( Kind == silent ; Kind = debug(_) ) -> true
    ;   print_message_lines(user_error, kind(Kind), Lines)
    ).

message_lines_(Message, Lines) :-
    (   var(Message) -> Lines = ['Unknown message: ~p'-[Message]]
    ;   current_predicate(prolog:message/3), prolog:message(Message, Lines, []) -> true
    ;   Message = error(Formal, _), current_predicate(prolog:error_message/3),
        prolog:error_message(Formal, Lines, [])
    ->  true
    ;   Message = format(Format, Args) -> Lines = [Format-Args]
    ;   Message = error(_, _) -> '$describe'(Message, Text), Lines = ['~w'-[Text]]
    ;   Lines = ['Unknown message: ~p'-[Message]]
    ).

:- declare(print_message_lines/3, [system]).
print_message_lines(Stream, Prefix, Lines) :-
    (   Prefix = kind(Kind)
    ->  once(member(Kind-Text, [error-'ERROR: ', warning-'Warning: ', help-'', _-'% ']))
    ;   Text = Prefix
    ),
    ( Lines = [at_same_line|_] -> true ; format(Stream, '~N', []), line_part_(Text, Stream) ),
    forall(member(Part, Lines),
           ( Part == nl -> nl(Stream), line_part_(Text, Stream) ; line_part_(Part, Stream) )),
    ( last(Lines, flush) -> flush_output(Stream) ; nl(Stream) ).

line_part_(Part, Stream) :-
    (   memberchk(Part, [flush, at_same_line, begin(_, _), end(_)]) -> true
    ;   memberchk(Part, [Format-Args, ansi(_, Format, Args)]) -> format(Stream, Format, Args)
    ;   format(Stream, Part, [])
    ).

debug(Topic) :- assertz(system:'$debugging'(Topic)).

nodebug(Topic) :- retractall(system:'$debugging'(Topic)).

debugging(Topic) :- clause(system:'$debugging'(Topic), true), !.

debug(Topic, Format, Args) :-
    ( debugging(Topic) -> print_message(informational, format(Format, Args)) ; true ).
