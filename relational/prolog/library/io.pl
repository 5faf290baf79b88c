% Streams and files: library(readutil), library(pure_input), library(readln) and Edinburgh's I/O.

:- declare(with_output_to/2, [system]).
with_output_to(Sink, Goal) :-
    '$sink'(Sink, Stream),
    current_output(Old),
    setup_call_cleanup(set_output(Stream), system:once(Goal), set_output(Old)),
    '$deliver'(Stream).

byte_count(Stream, N) :-
    must_be(nonvar, Stream),
    stream_property(Stream, position('$stream_position'(_, _, _, N))).

stream_position_data(char_count, '$stream_position'(N, _, _, _), N).
stream_position_data(line_count, '$stream_position'(_, N, _, _), N).
stream_position_data(line_position, '$stream_position'(_, _, N, _), N).
stream_position_data(byte_count, '$stream_position'(_, _, _, N), N).

copy_stream_data(In, Out) :- copy_stream_data(In, Out, _).
copy_stream_data(In, Out, Length) :- read_string(In, Length, Text), write(Out, Text).

:- declare(see/1, [system]).
see(Source) :- named_stream_(Source, read, Stream), push_(input, Stream).

:- declare(seen/0, [system]).
seen :- current_input(Stream), close(Stream), pop_(input).

seeing(Name) :- current_input(Stream), stream_name_(Stream, user_input, Name).

:- declare(tell/1, [system]).
tell(Sink) :- named_stream_(Sink, write, Stream), push_(output, Stream).

append(Sink) :- named_stream_(Sink, append, Stream), push_(output, Stream).

:- declare(told/0, [system]).
told :- current_output(Stream), close(Stream), pop_(output).

telling(Name) :- current_output(Stream), stream_name_(Stream, user_output, Name).

% A file that is open already is gone on with.
named_stream_(Name, Mode, Stream) :-
    (   ( Name == user ; is_stream(Name) ) -> Stream = Name
    ;   atom(Name), clause(system:'$named_stream'(Name, Mode, Open), true), is_stream(Open)
    ->  Stream = Open
    ;   open(Name, Mode, Stream), asserta(system:'$named_stream'(Name, Mode, Stream))
    ).

stream_name_(Stream, Standard, Name) :-
    ( stream_property(Stream, alias(Standard)) -> Name = user ; Name = Stream ).

% seen/0 and told/0 go back to the stream that was current before.
push_(input, New) :- current_input(Old), set_input(New), asserta(system:'$earlier'(input, Old)).
push_(output, New) :- current_output(Old), set_output(New), asserta(system:'$earlier'(output, Old)).

pop_(Direction) :-
    (   retract(system:'$earlier'(Direction, Old))
    ->  ( \+ is_stream(Old) -> true ; Direction == input -> set_input(Old) ; set_output(Old) )
    ;   true
    ).

:- declare(skip/1, [system]).
skip(Char) :- skip(current_input, Char).
skip(Stream, Char) :- format(string(End), "~@", [system:put_char(Char)]), read_string(Stream, End, "", _, _).

:- declare(get/1, [system]).
get(Code) :- get(current_input, Code).
get(Stream, Code) :- get_code(Stream, C), ( between(0, 32, C) -> get(Stream, Code) ; Code = C ).

get_single_char(Code) :- get_code(user_input, Code).

% No prompt is shown.
prompt(Old, New) :-
    ( clause(system:'$prompt'(Text), true) -> Old = Text ; Old = '|: ' ),
    retractall(system:'$prompt'(_)),
    assertz(system:'$prompt'(New)).

read_stream_to_codes(Stream, Codes) :- read_stream_to_codes(Stream, Codes, []).
read_stream_to_codes(Stream, Codes, Tail) :-
    read_string(Stream, _, Text),
    format(codes(Codes, Tail), "~s", [Text]).

read_file_to_string(File, String, Options) :-
    reading_(File, Options, Stream, system:read_string(Stream, _, String)).

read_file_to_codes(File, Codes, Options) :-
    option(tail(Tail), Options, []),
    reading_(File, Options, Stream, readutil:read_stream_to_codes(Stream, Codes, Tail)).

read_file_to_terms(File, Terms, Options) :-
    option(tail(Tail), Options, []),
    reading_(File, Options, Stream, library:read_terms_(Stream, Options, Terms, Tail)).

reading_(File, Options, Stream, Goal) :-
    absolute_file_name(File, Path, [access(read)|Options]),
    setup_call_cleanup(open(Path, read, Stream, Options), Goal, system:close(Stream)).

read_terms_(Stream, Options, Terms, Tail) :-
    read_term(Stream, Term, Options),
    (   Term == end_of_file
    ->  Terms = Tail
    ;   Terms = [Term|Rest], read_terms_(Stream, Options, Rest, Tail)
    ).

% The whole input is read first.
phrase_from_file(Grammar, File) :- phrase_from_file(Grammar, File, []).
phrase_from_file(Grammar, File, Options) :-
    read_file_to_codes(File, Codes, Options),
    phrase(Grammar, Codes).

phrase_from_stream(Grammar, Stream) :- read_stream_to_codes(Stream, Codes), phrase(Grammar, Codes).

stream_to_lazy_list(Stream, Codes) :- read_stream_to_codes(Stream, Codes).

syntax_error(Cause, _, _) :- syntax_error(Cause).

% The words, numbers and signs of a line.
readln(Tokens) :-
    read_line_to_codes(current_input, Line),
    ( Line == end_of_file -> Tokens = [] ; once(line_tokens_(Found, Line, [])), Tokens = Found ).

line_tokens_(Tokens) --> [C], { code_type(C, space) }, line_tokens_(Tokens).
line_tokens_([Token|Tokens]) --> line_token_(Codes), { name(Token, Codes) }, line_tokens_(Tokens).
line_tokens_([]) --> [].

line_token_(Codes) -->
    all_of_(digit, [D|Ds]), ".", all_of_(digit, [F|Fs]), { append([D|Ds], [0'., F|Fs], Codes) }.
line_token_([C|Cs]) --> ( all_of_(csym, [C|Cs]) -> [] ; [C], { Cs = [] } ).

% As many as there are.
all_of_(Type, Codes) -->
    (   [C], { nonvar(C), code_type(C, Type) }
    ->  { Codes = [C|Cs] }, all_of_(Type, Cs)
    ;   { Codes = [] }
    ).

tmp_file_stream(Kind, File, Stream) :-
    tmp_file(stream, File),
    (   is_list(Kind) -> Options = Kind
    ;   memberchk(Kind, [text, binary]) -> Options = [type(Kind)]
    ;   Options = [encoding(Kind)]
    ),
    open(File, write, Stream, Options).

directory_file_path(Folder, File, Path) :-
    (   nonvar(Folder), nonvar(File)
    ->  (   ( is_absolute_file_name(File) ; Folder == '.' ) -> Path = File
        ;   sub_atom(Folder, _, _, 0, /) -> atom_concat(Folder, File, Path)
        ;   atomic_list_concat([Folder, /, File], Path)
        )
    ;   nonvar(Folder) -> atom_concat(Folder, /, Start), atom_concat(Start, File, Path)
    ;   file_directory_name(Path, Folder), file_base_name(Path, File)
    ).

file_name_extension(Base, Extension, Name) :-
    (   var(Name)
    ->  ( atom_concat('.', _, Extension) -> End = Extension ; atom_concat('.', Extension, End) ),
        (   ( End == '.' ; sub_atom(Base, _, _, 0, End) )
        ->  atom_string(Name, Base)
        ;   atom_concat(Base, End, Name)
        )
    ;   atomic_list_concat(Parts, '.', Name), append([First|Others], [Last], Parts),
        \+ sub_atom(Last, _, _, _, /)
    ->  atomic_list_concat([First|Others], '.', Base),
        ( var(Extension) -> Extension = Last ; member(Dot, ['', '.']), atom_concat(Dot, Last, Extension) -> true )
    ;   Base = Name, Extension = ''
    ).

absolute_file_name(Name, Path, Options) :-
    is_list(Path), \+ is_list(Options), !, absolute_file_name(Name, Options, Path).
absolute_file_name(Name, Path, Options) :-
    (   located_(Name, Options, Found) -> Path = Found
    ;   \+ option(file_errors(fail), Options), existence_error(source_sink, Name)
    ).

% While a file is loaded, a name is looked for beside it first.
located_(Name, Options, Path) :-
    option(access(Access), Options, none),
    option(file_type(Type), Options, txt),
    ( memberchk(Type, [prolog, source]) -> Usual = [pl, ''] ; Usual = [''] ),
    option(extensions(Extensions), Options, Usual),
    (   option(relative_to(Other), Options)
    ->  ( exists_directory(Other) -> Folder = Other ; file_directory_name(Other, Folder) )
    ;   ( prolog_load_context(directory, Folder) ; Folder = '.' )
    ),
    ( Name = _/_ -> format(atom(Plain), "~w", [Name]) ; atom_string(Plain, Name) ),
    member(Extension, Extensions),
    file_name_extension(Plain, Extension, File),
    directory_file_path(Folder, File, Relative),
    absolute_file_name(Relative, Path),
    access_file(Path, Access),
    ( Type == directory -> exists_directory(Path) ; Access == none -> true ; \+ exists_directory(Path) ).

% A program cannot move the Python process that it runs in.
working_directory(Old, New) :-
    absolute_file_name('.', Here),
    atom_concat(Here, /, Old),
    ( same_file(New, Here) -> true ; permission_error(change, working_directory, New) ).

% library(lazy_lists). Backtracking cannot undo what Next reads, so such a list is read at once.
lazy_list(Next, List) :-
    once(call(Next, Items, Tail)),
    ( var(Tail) -> lazy_list(Next, Tail) ; true ),
    List = Items.
lazy_list(Next, State, List) :- freeze(List, library:lazy_step_(Next, State, List)).

lazy_step_(Next, State, List) :-
    ( call(Next, State, Later, Item) -> List = [Item|Tail], lazy_list(Next, Later, Tail) ; List = [] ).

lazy_get_codes(Stream, _, Codes, []) :- read_stream_to_codes(Stream, Codes).

lazy_read_terms(Stream, Options, Terms, []) :- read_terms_(Stream, Options, Terms, []).

lazy_read_lines(Stream, Options, Lines, []) :-
    option(as(Form), Options, string),
    read_line_to_string(Stream, String),
    (   String == end_of_file -> Lines = []
    ;   Sink =.. [Form, Line], format(Sink, "~s", [String]),
        Lines = [Line|Rest], lazy_read_lines(Stream, Options, Rest, [])
    ).

lazy_list_materialize(List) :- lazy_list_length(List, _).

lazy_list_length(List, Length) :- once(lengths_(List, 0, Length)).
