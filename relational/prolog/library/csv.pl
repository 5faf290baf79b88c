% library(csv), which follows RFC 4180.

csv(Rows) --> csv(Rows, []).
csv(Rows, Options, Codes, Rest) :-
    option(separator(Separator), Options, 0',),
    (   ground(Rows)
    ->  foldl(library:write_row_(Separator), Rows, Codes, Rest)
    ;   option(arity(Arity), Options, _),
        rows_(Separator, Options, Arity, Found, Codes, Rest), !,
        Rows = Found
    ).

csv_read_file(File, Rows) :- csv_read_file(File, Rows, []).
csv_read_file(File, Rows, Options) :-
    for_file_(File, Options, All),
    read_file_to_codes(File, Codes, All),
    csv(Found, All, Codes, []),
    Rows = Found.

csv_read_file_row(File, Row, Options) :-
    csv_read_file(File, Rows, Options),
    nth1(Line, Rows, Row),
    ignore(option(line(Line), Options)).

csv_read_stream(Stream, Rows, Options) :- phrase_from_stream(csv:csv(Rows, Options), Stream).

csv_options(csv_options(Options), Options).

csv_read_row(Stream, Row, csv_options(Options)) :-
    read_line_to_codes(Stream, Line, []),
    (   Line == [] -> Row = end_of_file
    ;   whole_row_(Stream, Line, Codes), csv([Found], Options, Codes, []), Row = Found
    ).

% A row goes on over lines while a quotation is open.
whole_row_(Stream, Start, Codes) :-
    include(==(0'"), Start, Quotes), length(Quotes, Count),
    (   Count mod 2 =:= 1, read_line_to_codes(Stream, Line, []), Line \== []
    ->  append(Start, Line, Longer), whole_row_(Stream, Longer, Codes)
    ;   Codes = Start
    ).

csv_write_file(File, Rows) :- csv_write_file(File, Rows, []).
csv_write_file(File, Rows, Options) :-
    for_file_(File, Options, All),
    setup_call_cleanup(
        open(File, write, Stream, All), csv:csv_write_stream(Stream, Rows, All), close(Stream)).

csv_write_stream(Stream, Rows, Options) :-
    must_be(ground, Rows),
    csv(Rows, Options, Codes, []),
    format(Stream, "~s", [Codes]).

for_file_(File, Options, All) :-
    ( file_name_extension(_, tsv, File) -> append(Options, [separator(0'\t)], All) ; All = Options ).

rows_(_, _, _, [], [], []).
rows_(Separator, Options, Arity, Rows) -->
    { option(skip_header(Mark), Options), string_codes(Mark, Start) },
    Start, field_codes_(0'\n, _), row_end_,
    rows_(Separator, Options, Arity, Rows).
rows_(Separator, Options, Arity, [Row|Rows]) -->
    fields_(Separator, Options, Fields), !,
    {   option(functor(Name), Options, row),
        compound_name_arguments(Row, Name, Fields),
        length(Fields, Count),
        (   ( Count = Arity ; option(match_arity(false), Options) ) -> true
        ;   domain_error(row_arity(Arity), Count)
        ),
        select_option(skip_header(_), Options, Later, _)
    },
    rows_(Separator, Later, Arity, Rows).

row_end_ --> ( "\r\n" -> [] ; "\n" -> [] ; "\r" ).

fields_(Separator, Options, [Field|Fields]) -->
    field_(Separator, Options, Codes),
    { field_value_(Options, Codes, Field) },
    (   [Separator] -> fields_(Separator, Options, Fields)
    ;   { Fields = [] }, ( row_end_ -> [] ; \+ [_] )
    ).

field_(Separator, Options, Codes) -->
    (   { \+ option(ignore_quotes(true), Options) }, "\""
    ->  quoted_codes_(Codes)
    ;   field_codes_(Separator, All),
        {   option(strip(true), Options)
        ->  split_string(All, "", " \t", [Text]), string_codes(Text, Codes)
        ;   Codes = All
        }
    ).

field_codes_(Separator, Codes) -->
    (   [C], { C \== Separator, C \== 0'\n, C \== 0'\r }
    ->  { Codes = [C|Cs] }, field_codes_(Separator, Cs)
    ;   { Codes = [] }
    ).

quoted_codes_(Codes) -->
    (   "\"\"" -> { Codes = [0'"|Cs] }, quoted_codes_(Cs)
    ;   "\"" -> { Codes = [] }
    ;   [C], { Codes = [C|Cs] }, quoted_codes_(Cs)
    ).

field_value_(Options, Codes, Value) :-
    ( option(convert(false), Options) -> atom_codes(Plain, Codes) ; name(Plain, Codes) ),
    (   atom(Plain), option(case(up), Options) -> upcase_atom(Plain, Value)
    ;   atom(Plain), option(case(down), Options) -> downcase_atom(Plain, Value)
    ;   Value = Plain
    ).

write_row_(Separator, Row, Codes, Rest) :-
    compound_name_arguments(Row, _, Fields),
    char_code(Between, Separator),
    maplist(library:field_text_(Between), Fields, Texts),
    atomic_list_concat(Texts, Between, Line),
    format(codes(Codes, Rest), "~w\r\n", [Line]).

field_text_(Between, Field, Text) :-
    (   member(Special, [Between, '"', '\n', '\r']), sub_atom(Field, _, _, _, Special)
    ->  atomic_list_concat(Pieces, '"', Field),
        atomic_list_concat(Pieces, '""', Inside),
        atomic_list_concat(['"', Inside, '"'], Text)
    ;   Text = Field
    ).
