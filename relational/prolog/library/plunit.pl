% library(plunit). A unit is a module that sees the predicates of the one around it.
% Each test is kept as system:'$test'(Unit, Name, Options, Module:Body, File:Line).

begin_tests(Unit) :- begin_tests(Unit, []).
begin_tests(Unit, Options) :-
    must_be(atom, Unit),
    must_be(list, Options),
    prolog_load_context(module, Outer),
    atom_concat(plunit_, Unit, Module),
    retractall(system:'$test'(Unit, _, _, _, _)),
    retractall(system:'$unit'(Unit, _, _, _)),
    assertz(system:'$unit'(Unit, Module, Outer, Options)),
    '$set_source_module'(Module),
    Hook = (term_expansion(Term, []) :- library:add_test_(Unit, Module, Term)),
    ( clause(Module:term_expansion(_, []), _) -> true ; assertz(Module:Hook) ).

end_tests(Unit) :-
    (   prolog_load_context(module, Module), clause(system:'$unit'(Unit, Module, Outer, _), true)
    ->  '$set_source_module'(Outer)
    ;   throw(error(context_error(plunit_close(Unit, -)), _))
    ).

add_test_(Unit, Module, (Head :- Body)) :-
    ( Head = test(Name) -> Given = [] ; Head = test(Name, Given) ),
    ( is_list(Given) -> List = Given ; List = [Given] ),
    maplist(library:test_option_, List, Options),
    source_location(File, Line),
    expand_goal(Body, Goal),
    assertz(system:'$test'(Unit, Name, Options, Module:Goal, File:Line)).

test_option_(Given, Option) :-
    (   var(Given) -> instantiation_error(Given)
    ;   Given = error(Formal) -> Option = throws(error(Formal, _))
    ;   Given = error(Formal, Context) -> Option = throws(error(Formal, Context))
    ;   Given = exception(Ball) -> Option = throws(Ball)
    ;   Given == false -> Option = fail
    ;   Given =.. [Sign, _, _], memberchk(Sign, [=, ==, =:=, =@=]) -> Option = true(Given)
    ;   memberchk(Given, [true, fail, nondet, true(_), throws(_), all(_), set(_), forall(_), setup(_),
                          cleanup(_), condition(_), blocked(_), fixme(_), sto(_), timeout(_)])
    ->  Option = Given
    ;   domain_error(plunit:test_option, Given)
    ).

set_test_options(Options) :- must_be(list, Options).

% Tests in a file of their own are beside the program, and end in .plt.
load_test_files(_) :-
    forall(
        ( source_file(File), file_name_extension(Base, pl, File),
          file_name_extension(Base, plt, Tests), exists_file(Tests) ),
        ensure_loaded(Tests)).

% It reports to standard error, and fails if a test does.
run_tests :- findall(Unit, clause(system:'$unit'(Unit, _, _, _), true), Units), run_tests(Units).
run_tests(Wanted) :-
    ( is_list(Wanted) -> Units = Wanted ; Units = [Wanted] ),
    findall(Result, ( member(Unit, Units), unit_result_(Unit, Result) ), Results),
    msort(Results, Sorted),
    clumped(Sorted, Counts),
    (   Counts = [passed-All] -> format(user_error, "% All ~D tests passed~n", [All])
    ;   Counts == [] -> format(user_error, "% No tests to run~n", [])
    ;   forall(member(Result-N, Counts), format(user_error, "% ~D ~w~n", [N, Result]))
    ),
    \+ memberchk(failed, Results).

unit_result_(Wanted, Result) :-
    ( Wanted = Unit:Some -> ( is_list(Some) -> Names = Some ; Names = [Some] ) ; Unit = Wanted ),
    ( clause(system:'$unit'(Unit, Module, _, Options), true) -> true ; existence_error(unit_test, Unit) ),
    findall(
        test(Name, Own, Body, Place),
        ( clause(system:'$test'(Unit, Name, Own, Body, Place), true), \+ \+ memberchk(Name, Names) ),
        Tests),
    prepared_(Module, Options, none-Unit, library:all_results_(Tests, Results), Results),
    member(Result, Results).

all_results_(Tests, Results) :-
    findall(Result, ( member(Test, Tests), test_result_(Test, Result) ), Results).

test_result_(test(Name, Options, Module:Body, Place), Result) :-
    (   memberchk(forall(Generator), Options)
    ->  call(Module:Generator), Title = Place-(Name:Generator)
    ;   Title = Place-Name
    ),
    prepared_(Module, Options, Title, library:run_test_(Options, Module:Body, Title, Results), Results),
    member(Result, Results).

% Run what gives the results of a unit or a test, between its setup and its cleanup.
prepared_(Module, Options, Title, Goal, Results) :-
    option(condition(Condition), Options, true),
    option(setup(Setup), Options, true),
    option(cleanup(Cleanup), Options, true),
    (   memberchk(blocked(_), Options) -> Results = [blocked]
    ;   catch(Module:Condition, Ball, ( library:complain_(Title, "its condition raised ~p"-[Ball]), fail ))
    ->  attempt_(Module:Setup, Ending),
        (   Ending = succeeded(_)
        ->  once(Goal), ignore(Module:Cleanup)
        ;   complain_(Title, "its setup did not succeed: ~p"-[Ending]), Results = [failed]
        )
    ;   Results = []
    ).

run_test_(Options, Module:Body, Title, [Result]) :-
    (   ( memberchk(all(Check), Options) ; memberchk(set(Check), Options) )
    ->  Check =.. [Sign, Template, Wanted],
        attempt_(system:findall(Template, Module:Body, Found), Ending),
        (   memberchk(set(_), Options), is_list(Found)
        ->  sort(Found, Got), sort(Wanted, Expected)
        ;   Got = Found, Expected = Wanted
        ),
        Checks = [true(apply:maplist(Sign, Got, Expected))]
    ;   attempt_(Module:Body, Ending), Checks = Options
    ),
    (   memberchk(fixme(_), Options) -> Result = fixme
    ;   fault_(Ending, Module, Checks, Fault) -> complain_(Title, Fault), Result = failed
    ;   Ending == succeeded(nondet), \+ memberchk(nondet, Options)
    ->  complain_(Title, "warning: it succeeded with a choice point left"-[]), Result = passed
    ;   Result = passed
    ).

attempt_(Goal, Ending) :-
    (   catch(( '$choice'(Before), call(Goal), '$choice'(After) ), Ball, true)
    ->  (   nonvar(Ball) -> Ending = raised(Ball)
        ;   Before == After -> Ending = succeeded(det)
        ;   Ending = succeeded(nondet)
        )
    ;   Ending = failed
    ).

fault_(Ending, Module, Options, Fault) :-
    (   memberchk(throws(Expected), Options)
    ->  \+ ( Ending = raised(Ball), subsumes_term(Expected, Ball) ),
        Fault = "it must raise ~p, but it ~p"-[Expected, Ending]
    ;   Ending = raised(Ball) -> Fault = "it raised ~p"-[Ball]
    ;   memberchk(fail, Options) -> Ending \== failed, Fault = "it must fail, but it succeeded"-[]
    ;   Ending == failed -> Fault = "it failed"-[]
    ;   member(true(Check), Options), \+ catch(Module:Check, _, fail)
    ->  ( Check = apply:maplist(Sign, Got, Wanted) -> Shown =.. [Sign, Got, Wanted] ; Shown = Check ),
        Fault = "wrong answer: ~p does not hold"-[Shown]
    ).

complain_(Place-Name, Format-Args) :-
    ( Place = File:Line -> format(user_error, "~w:~w: test ", [File, Line]) ; write(user_error, 'unit ') ),
    format(user_error, "~p: ~@~n", [Name, system:format(Format, Args)]).
