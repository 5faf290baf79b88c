% library(dcg/basics): grammar rules over codes.

eos([], []).

eol --> ( "\n" ; "\r\n" ; eos ), !.

remainder(Rest, Rest, []).

string([]) --> [].
string([C|Cs]) --> [C], string(Cs).

string_without(Ends, Codes) -->
    { string(Ends) -> string_codes(Ends, Stops) ; Stops = Ends },
    until_(Stops, Codes).

until_(Stops, [C|Cs]) --> [C], { \+ memberchk(C, Stops) }, !, until_(Stops, Cs).
until_(_, []) --> [].

typed_(Type, C) --> [C], { nonvar(C), is_typed_(Type, C) }.

% The commonest classes are told by comparing, which takes a tenth of the time of code_type/2.
is_typed_(digit, C) :- integer(C), !, C >= 0'0, C =< 0'9.
is_typed_(white, C) :- integer(C), !, ( C =:= 0'\s -> true ; C =:= 0'\t ).
is_typed_(space, C) :- integer(C), C < 127, !, ( C =:= 0'\s -> true ; C >= 0'\t, C =< 0'\r ).
is_typed_(graph, C) :- integer(C), C < 127, !, C > 0'\s.
is_typed_(Type, C) :- code_type(C, Type).

% As many as there are.
all_typed_(Type, [C|Cs]) --> typed_(Type, C), !, all_typed_(Type, Cs).
all_typed_(_, []) --> [].

white --> typed_(white, _).

whites --> all_typed_(white, _).

blank --> typed_(space, _).

blanks --> all_typed_(space, _).

blanks_to_nl --> eol, !.
blanks_to_nl --> blank, blanks_to_nl.

nonblank(C) --> typed_(graph, C).

nonblanks(Cs) --> all_typed_(graph, Cs).

digit(C) --> [C], { is_typed_(digit, C) }.

digits(Cs) --> all_typed_(digit, Cs).

xdigit(Weight) --> typed_(xdigit(Weight), _).

xdigits([Weight|Weights]) --> xdigit(Weight), !, xdigits(Weights).
xdigits([]) --> [].

xinteger(N, Codes, Rest) :- integer(N), !, format(codes(Codes, Rest), "~16r", [N]).
xinteger(N) -->
    sign_(Sign), xdigits([W|Ws]),
    { foldl(library:hexadecimal_, Ws, W, Size), with_sign_(Sign, Size, N) }.

hexadecimal_(Weight, High, N) :- N is High * 16 + Weight.

alpha_to_lower(Lower) --> [C], { code_type(C, alpha), code_type(C, to_upper(Lower)) }.

atom(Atom, Codes, Rest) :- nonvar(Atom), format(codes(Codes, Rest), "~w", [Atom]).

integer(N) --> { integer(N) }, !, atom(N).
integer(N) -->
    signed_([Sign|Digits]),
    { number_codes(Size, Digits), with_sign_(Sign, Size, N) }.

with_sign_(0'+, N, N).
with_sign_(0'-, Size, N) :- N is -Size.

float(X) --> { float(X) }, !, atom(X).
float(X) --> number(X), { float(X) }.

number(N) --> { nonvar(N) }, !, atom(N).
number(N) -->
    signed_(Whole),
    ( ".", digits([D|Ds]) -> { Fraction = [0'., D|Ds] } ; { Fraction = [] } ),
    ( ( "e" ; "E" ) -> signed_(Power), { Exponent = [0'e|Power] } ; { Exponent = [] } ),
    { append([Whole, Fraction, Exponent], Codes), number_codes(N, Codes) }.

signed_([Sign, D|Ds]) --> sign_(Sign), digits([D|Ds]).

sign_(Sign) --> ( "-" -> { Sign = 0'- } ; "+" -> { Sign = 0'+ } ; { Sign = 0'+ } ).

prolog_var_name(Name) -->
    typed_(prolog_var_start, C),
    all_typed_(prolog_identifier_continue, Cs),
    { atom_codes(Name, [C|Cs]) }.
