% library(main): a script's entry point, and its options.

main :-
    context_module(Module),
    (   current_predicate(main/1)
    ->  current_prolog_flag(argv, Arguments), Module:main(Arguments)
    ;   existence_error(procedure, main/0)
    ).

% If the program has opt_type/3, that says which options there are, and a wrong one ends the script.
argv_options(Arguments, Positional, Options) :-
    strip_module(Arguments, Module, Words),
    (   current_predicate(Module:opt_type/3)
    ->  argv_options(Module:Words, Positional, Options, [on_error(halt(1))])
    ;   must_be(list, Words), untyped_options_(Words, Positional, Options)
    ).
argv_options(Arguments, Positional, Options, Settings) :-
    strip_module(Arguments, Module, Words),
    must_be(list, Words),
    option(options_after_arguments(Mixed), Settings, true),
    catch(library:typed_options_(Words, Module, Mixed, Positional, Options),
          error(opt_error(Fault), _),
          library:option_fault_(Fault, Module, Settings)).

untyped_options_([], [], []).
untyped_options_([Word|Words], Positional, Options) :-
    (   Word == '--' -> Positional = Words, Options = []
    ;   long_option_(Word, Flag, Given)
    ->  (   Given = [Text] -> Name = Flag, ( atom_number(Text, Value) -> true ; Value = Text )
        ;   atom_concat(no_, Name, Flag) -> Value = false
        ;   Name = Flag, Value = true
        ),
        Option =.. [Name, Value],
        Options = [Option|More], untyped_options_(Words, Positional, More)
    ;   Positional = [Word|More], untyped_options_(Words, More, Options)
    ).

% Given is [Value] for --flag=Value, and [] for --flag. In a flag, - stands for _.
long_option_(Word, Flag, Given) :-
    atom_concat('--', Text, Word),
    atomic_list_concat([Spelt|Rest], =, Text),
    ( Rest == [] -> Given = [] ; atomic_list_concat(Rest, =, Value), Given = [Value] ),
    atomic_list_concat(Parts, -, Spelt),
    atomic_list_concat(Parts, '_', Flag).

typed_options_([], _, _, [], []).
typed_options_([Word|Words], Module, Mixed, Positional, Options) :-
    (   Word == '--' -> Positional = Words, Options = []
    ;   typed_option_(Word, Module, Option, Words, Rest)
    ->  Options = [Option|More], typed_options_(Rest, Module, Mixed, Positional, More)
    ;   Mixed == false -> Positional = [Word|Words], Options = []
    ;   Positional = [Word|More], typed_options_(Words, Module, Mixed, More, Options)
    ).

% After a short flag that takes no value, the other letters of its word are flags too.
typed_option_(Word, Module, Option, Words, Rest) :-
    (   long_option_(Word, Flag, Given) -> Next = Words
    ;   atom_chars(Word, [-, Flag|Letters]),
        (   Letters == [] -> Given = [], Next = Words
        ;   Module:opt_type(Flag, _, Type), switch_(Type, _)
        ->  atom_chars(Others, [-|Letters]), Given = [], Next = [Others|Words]
        ;   atom_chars(Text, Letters), Given = [Text], Next = Words
        )
    ),
    flag_value_(Flag, Given, Module, Name, Value, Next, Rest),
    Option =.. [Name, Value].

flag_value_(Flag, Given, Module, Name, Value, Words, Rest) :-
    (   Module:opt_type(Flag, Name, Type)
    ->  (   Given == [], switch_(Type, Value) -> Rest = Words
        ;   append(Given, Words, [Text|Rest])
        ->  ( converted_(Type, Text, Value) -> true ; opt_error_(value_type(Flag, Type, Text)) )
        ;   opt_error_(missing_value(Flag, Type))
        )
    ;   member(No, [no_, no]), atom_concat(No, Plain, Flag),
        Module:opt_type(Plain, Name, Type), switch_(Type, Usual)
    ->  once(select(Usual, [true, false], [Value])), Rest = Words
    ;   memberchk(Flag, [h, ?, help]) -> argv_usage(Module:help), halt(0)
    ;   opt_error_(unknown_option(Module:Flag))
    ).

switch_(boolean, true).
switch_(boolean(Value), Value).

converted_('|'(A, B), Text, Value) :- ( converted_(A, Text, Value) ; converted_(B, Text, Value) ).
converted_(Type, Text, Value) :-
    switch_(Type, _),
    downcase_atom(Text, Word),
    memberchk(Word-Value, [true-true, on-true, '1'-true, false-false, off-false, '0'-false]).
converted_(number, Text, N) :- atom_number(Text, N).
converted_(integer, Text, N) :- atom_number(Text, N), integer(N).
converted_(nonneg, Text, N) :- converted_(integer, Text, N), N >= 0.
converted_(natural, Text, N) :- converted_(integer, Text, N), N >= 1.
converted_(float, Text, X) :- atom_number(Text, N), X is float(N).
converted_(between(Low, High), Text, N) :-
    ( ( float(Low) ; float(High) ) -> converted_(float, Text, N) ; converted_(integer, Text, N) ),
    N >= Low, N =< High.
converted_(atom, Text, Text).
converted_(oneof(Words), Text, Text) :- memberchk(Text, Words).
converted_(string, Text, String) :- atom_string(Text, String).
converted_(file, Text, Text).
converted_(file(Access), Text, Text) :- ( Text == (-) ; access_file(Text, Access) ).
converted_(term, Text, Term) :- term_string(Term, Text).
converted_(term(Options), Text, Value) :-
    term_string(Term, Text, Options),
    ( memberchk(variable_names(Names), Options) -> Value = Term-Names ; Value = Term ).

opt_error_(Fault) :- throw(error(opt_error(Fault), _)).

option_fault_(Fault, Module, Settings) :-
    ( option(on_error(halt(Status)), Settings) -> true ; opt_error_(Fault) ),
    memberchk(Fault-Format-Args, [
        unknown_option(_:Flag)-"there is no option ~w"-[Flag],
        missing_value(Flag, Type)-"the option ~w needs a value of type ~w"-[Flag, Type],
        value_type(Flag, Type, Text)-"the option ~w needs a value of type ~w, not ~w"-[Flag, Type, Text]
    ]),
    print_message(error, format(Format, Args)),
    argv_usage(Module:help),
    halt(Status).

% It lists each option's flags, its type and its opt_help/2, on standard error.
argv_usage(Level) :-
    strip_module(Level, Module, _),
    format(user_error, "Options:~n", []),
    forall(
        bagof(Flag, Module:opt_type(Flag, Name, Type), Flags),
        (   maplist(library:dashed_, Flags, Dashed),
            atomic_list_concat(Dashed, ', ', Text),
            ( current_predicate(Module:opt_help/2), Module:opt_help(Name, Help) -> true ; Help = "" ),
            format(user_error, "  ~w (~w)  ~w~n", [Text, Type, Help])
        )).

dashed_(Flag, Dashed) :- ( atom_length(Flag, 1) -> atom_concat(-, Flag, Dashed) ; atom_concat('--', Flag, Dashed) ).
