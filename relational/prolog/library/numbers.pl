% Arithmetic as predicates, and library(date).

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
tan(X, Y) :- Y is tan(X).
floor(X, Y) :- Y is floor(X).
ceiling(X, Y) :- Y is ceiling(X).
round(X, Y) :- Y is round(X).
sign(X, Y) :- Y is sign(X).

:- declare(divmod/4, [system]).
divmod(A, B, Quotient, Remainder) :-
    must_be(integer, A),
    must_be(integer, B),
    Quotient is A div B,
    Remainder is A mod B.

float_class(X, Class) :-
    must_be(float, X),
    (   X =\= X -> Class = nan
    ;   abs(X) =:= inf -> Class = infinite
    ;   X =:= 0 -> Class = zero
    ;   current_prolog_flag(float_min, Least), abs(X) < Least -> Class = subnormal
    ;   Class = normal
    ).

bounded_number(Low, High, X) :-
    must_be(number, X),
    (   float(X)
    ->  abs(X) < inf, Low is nexttoward(X, -inf), High is nexttoward(X, inf)
    ;   Low is ceiling(X) - 1, High is floor(X) + 1
    ).

% What between/3 does with a variable.
between_(Low, High, Low) :- Low =< High.
between_(Low, High, N) :- Low < High, Next is Low + 1, between_(Next, High, N).

from_(Low, Low).
from_(Low, N) :- Next is Low + 1, from_(Next, N).

% What length/2 does with a list whose tail is open, N items in.
lengths_([], N, N).
lengths_([_|Tail], N, Length) :- M is N + 1, lengths_(Tail, M, Length).

day_of_the_week(date(Year, Month, Day), Weekday) :-
    format_time(atom(Text), '%u', date(Year, Month, Day)),
    atom_number(Text, Weekday).

day_of_the_year(date(Year, Month, Day), N) :-
    format_time(atom(Text), '%j', date(Year, Month, Day)),
    atom_number(Text, N).

date_time_value(date, date(Y, M, D, _, _, _, _, _, _), date(Y, M, D)).
date_time_value(time, date(_, _, _, H, M, S, _, _, _), time(H, M, S)).
date_time_value(Key, Date, Value) :-
    functor(Date, date, 9),
    nth1(N, [year, month, day, hour, minute, second, utc_offset, time_zone, daylight_saving], Key),
    arg(N, Date, Value),
    Value \== (-).

parse_time(Text, iso_8601, Stamp) :- sub_atom(Text, 4, 1, _, -), parse_time(Text, Stamp).
parse_time(Text, rfc_1123, Stamp) :- sub_atom(Text, 3, 1, _, ','), parse_time(Text, Stamp).
