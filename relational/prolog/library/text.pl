% Text: library(strings), library(writef), library(codesio), library(charsio) and library(ctypes).

:- declare(term_to_atom/2, [system]).
term_to_atom(Term, Atom) :-
    (   var(Atom)
    ->  format(atom(Atom), "~W", [Term, [quoted(true)]])
    ;   atom_to_term(Atom, Term, _)
    ).

term_string(Term, String) :-
    ( var(String) -> term_string(Term, String, []) ; atom_to_term(String, Term, _) ).
term_string(Term, String, Options) :-
    must_be(list, Options),
    (   var(String)
    ->  format(string(String), "~W", [Term, [quoted(true)|Options]])
    ;   read_term_from_atom(String, Term, Options)
    ).

write_length(Term, Length, Options) :-
    format(string(Text), "~W", [Term, Options]),
    string_length(Text, Length),
    \+ ( memberchk(max_length(Most), Options), Length > Most ).

:- declare(normalize_space/2, [system]).
normalize_space(Sink, Text) :-
    '$normalized'(Text, Atom),
    format(Sink, "~w", [Atom]).

:- declare(atomic_concat/3, [system]).
atomic_concat(A, B, Atom) :- atomic_list_concat([A, B], Atom).

concat(A, B, Atom) :- atom_concat(A, B, Atom).

text_concat(A, B, Text) :-
    (   ( string(A) ; string(B) ; string(Text) )
    ->  string_concat(A, B, Text)
    ;   atom_concat(A, B, Text)
    ).

atomics_to_string(Items, String) :- atomics_to_string(Items, '', String).
atomics_to_string(Items, Separator, String) :-
    atomic_list_concat(Items, Separator, Atom),
    atom_string(Atom, String).

atom_prefix(Atom, Prefix) :- sub_atom(Atom, 0, _, _, Prefix).

sub_atom_icasechk(Atom, Start, Part) :-
    downcase_atom(Atom, Lower),
    downcase_atom(Part, Wanted),
    sub_atom(Lower, Start, _, _, Wanted), !.

get_string_code(Index, Text, Code) :-
    must_be(integer, Index),
    string_length(Text, Length),
    (   between(1, Length, Index)
    ->  string_code(Index, Text, Code)
    ;   domain_error(range(1, Length), Index)
    ).

string_lines(String, Lines) :-
    (   var(String)
    ->  must_be(list, Lines), append(Lines, [""], All), atomics_to_string(All, '\n', String)
    ;   split_string(String, "\n", "", All),
        ( append(Own, [""], All) -> Lines = Own ; Lines = All )
    ).

indent_lines(Indent, Text, Indented) :-
    split_string(Text, "\n", "", Lines),
    maplist(library:indented_(Indent), Lines, New),
    atomics_to_string(New, '\n', Indented).

dedent_lines(Text, Dedented, Options) :-
    option(chars(Blanks), Options, " \t"),
    split_string(Text, "\n", "", Lines),
    convlist(library:indent_of_(Blanks), Lines, Indents),
    ( min_list(Indents, Indent) -> true ; Indent = 0 ),
    maplist(library:dedented_(Indent), Lines, New),
    atomics_to_string(New, '\n', Dedented).

indent_of_(Blanks, Line, Indent) :-
    sub_string(Line, Indent, 1, _, Char), \+ sub_string(Blanks, _, _, _, Char), !.

dedented_(Indent, Line, New) :- ( sub_string(Line, Indent, _, 0, New) -> true ; New = "" ).

indented_(Indent, Line, New) :-
    ( split_string(Line, "", " \t", [""]) -> New = Line ; string_concat(Indent, Line, New) ).

sformat(String, Format) :- format(string(String), Format, []).
sformat(String, Format, Args) :- format(string(String), Format, Args).

format_to_codes(Format, Args, Codes) :- format(codes(Codes), Format, Args).
format_to_codes(Format, Args, Codes, Tail) :- format(codes(Codes, Tail), Format, Args).

format_to_chars(Format, Args, Codes) :- format(codes(Codes), Format, Args).

write_to_codes(Term, Codes) :- format(codes(Codes), "~w", [Term]).

write_to_chars(Term, Codes) :- format(codes(Codes), "~w", [Term]).

write_term_to_codes(Term, Codes, Options) :- format(codes(Codes), "~W", [Term, Options]).

with_output_to_codes(Goal, Codes) :- with_output_to(codes(Codes), Goal).
with_output_to_codes(Goal, Codes, Tail) :- with_output_to(codes(Codes, Tail), Goal).

with_output_to_chars(Goal, Codes) :- with_output_to(codes(Codes), Goal).

read_from_codes(Codes, Term) :- read_term_from_atom(Codes, Term, []).

read_from_chars(Codes, Term) :- read_term_from_atom(Codes, Term, []).

read_term_from_codes(Codes, Term, Options) :- read_term_from_atom(Codes, Term, Options).

read_term_from_chars(Codes, Term, Options) :- read_term_from_atom(Codes, Term, Options).

open_codes_stream(Codes, Stream) :- open_string(Codes, Stream).

open_chars_stream(Codes, Stream) :- open_string(Codes, Stream).

% Characters are never converted.
char_conversion(From, To) :-
    char_code(From, Code),
    ( char_code(To, Code) -> true ; permission_error(convert, character, From) ).

is_alnum(Char) :- code_type(Char, alnum).
is_alpha(Char) :- code_type(Char, alpha).
is_ascii(Char) :- code_type(Char, ascii).
is_cntrl(Char) :- code_type(Char, cntrl).
is_csym(Char) :- code_type(Char, csym).
is_csymf(Char) :- code_type(Char, csymf).
is_digit(Char) :- code_type(Char, digit).
is_digit(Char, Base, Weight) :- code_type(Char, xdigit(Weight)), Weight < Base.
is_endline(Char) :- code_type(Char, end_of_line).
is_graph(Char) :- code_type(Char, graph).
is_lower(Char) :- code_type(Char, lower).
is_newline(Char) :- code_type(Char, newline).
is_paren(Left, Right) :- code_type(Left, paren(Right)).
is_period(Char) :- code_type(Char, period).
is_print(Char) :- code_type(Char, print).
is_punct(Char) :- code_type(Char, punct).
is_quote(Char) :- code_type(Char, quote).
is_space(Char) :- code_type(Char, space).
is_upper(Char) :- code_type(Char, upper).
is_white(Char) :- code_type(Char, white).

upper_lower(Upper, Lower) :- code_type(Upper, upper(Lower)).

to_lower(Code, Lower) :- code_type(Code, to_upper(Lower)).

to_upper(Code, Upper) :- code_type(Code, to_lower(Upper)).

write_ln(Term) :- writeln(Term).

ansi_format(_, Format, Args) :- format(Format, Args).

portray_clause(Stream, Clause, _) :- portray_clause(Stream, Clause).

swritef(String, Format) :- swritef(String, Format, []).
swritef(String, Format, Args) :- with_output_to(string(String), writef:writef(Format, Args)).

writef(Format) :- writef(Format, []).
writef(Format, Args) :- string_chars(Format, Chars), writef_(Chars, Args).

writef_([], _).
writef_([C|Cs], Args) :-
    (   C == '%', directive_(Cs, Rest, Args, Others) -> writef_(Rest, Others)
    ;   C == (\), escape_(Cs, Rest, Char) -> put_char(Char), writef_(Rest, Args)
    ;   put_char(C), writef_(Cs, Args)
    ).

directive_([f|Rest], Rest, Args, Args) :- flush_output.
directive_([r|Rest], Rest, [Term, Times|Args], Args) :- forall(between(1, Times, _), write(Term)).
directive_([K|Rest], Rest, [Arg|Args], Args) :-
    memberchk(K-Format, [w-"~w", d-"~k", p-"~p", q-"~q", s-"~s", n-"~c"]),
    format(Format, [Arg]).
directive_(Chars, Rest, [Arg|Args], Args) :-
    all_of_(digit, [D|Ds], Chars, [Letter|Rest]),
    number_chars(Width, [D|Ds]),
    write_length(Arg, Length, [numbervars(true)]),
    downcase_atom(Letter, Side),
    Room is Width - Length,
    padding_(Side, Room, Before, After),
    tab(Before), write(Arg), tab(After).

% A term that is too wide is set off by one space.
padding_(l, Room, 0, After) :- ( Room < 0 -> After = 1 ; After = Room ).
padding_(r, Room, Before, 0) :- padding_(l, Room, 0, Before).
padding_(c, Room, Before, After) :-
    ( Room < 0 -> Before = 1, After = 1 ; After is Room // 2, Before is Room - After ).

escape_([K|Rest], Rest, Char) :-
    memberchk(K-Char, [n-'\n', l-'\n', r-'\r', t-'\t', '%'-'%', (\)-(\)]).
escape_(Chars, Rest, Char) :-
    member(Digits, [[_, _, _], [_, _], [_]]),
    append(Digits, Rest, Chars),
    all_of_(digit, Digits, Digits, []),
    number_chars(Code, Digits),
    char_code(Char, Code).

% A term that does not fit on its line has a line for each of its parts.
print_term(Term, Options) :-
    option(output(Stream), Options, current_output),
    option(right_margin(Margin), Options, 72),
    option(left_margin(Column), Options, 0),
    option(write_options(Given), Options, []),
    Writing = [quoted(true), portray(true), numbervars(true), spacing(standard)|Given],
    laid_out_(page(Stream, Margin, Writing), Column, 1200, Term),
    ( option(fullstop(true), Options) -> write(Stream, '.') ; true ),
    ( option(nl(true), Options) -> nl(Stream) ; true ).

laid_out_(Page, Column, Priority, Term) :-
    Page = page(Stream, Margin, Writing),
    Room is Margin - Column,
    (   is_list(Term), Term \== [], \+ write_length(Term, _, [max_length(Room)|Writing])
    ->  write(Stream, '[ '), stacked_(Page, Column + 2, Term), format(Stream, "~n~*c]", [Column, 0' ])
    ;   compound(Term), compound_name_arguments(Term, Name, Args), Args \== [],
        \+ current_op(_, _, Name), \+ memberchk(Name, ['[|]', {}]),
        \+ write_length(Term, _, [max_length(Room)|Writing])
    ->  format(string(Opening), "~q(", [Name]), string_length(Opening, Width),
        write(Stream, Opening), stacked_(Page, Column + Width, Args), write(Stream, ')')
    ;   write_term(Stream, Term, [priority(Priority)|Writing])
    ).

stacked_(Page, Place, [Term|Terms]) :-
    Column is Place,
    laid_out_(Page, Column, 999, Term),
    (   Terms == [] -> true
    ;   arg(1, Page, Stream), format(Stream, ",~n~*c", [Column, 0' ]), stacked_(Page, Column, Terms)
    ).
