% library(terms), library(occurs), library(varnumbers) and library(prolog_code)

:- declare(compound_name_arity/3, [system]).
compound_name_arity(Term, Name, Arity) :-
    (   var(Term)
    ->  must_be(integer, Arity), length(Args, Arity), compound_name_arguments(Term, Name, Args)
    ;   compound_name_arguments(Term, Name, Args), length(Args, Count), Arity = Count
    ).

term_hash(Term, Depth, Range, Hash) :-
    must_be(nonneg, Depth),
    must_be(positive_integer, Range),
    cut_off_(Depth, Term, Top),
    ( ground(Top) -> term_hash(Top, Whole), Hash is Whole mod Range ; true ).

cut_off_(Depth, Term, Top) :-
    (   Depth =:= 0 -> Top = []
    ;   compound(Term) -> Below is Depth - 1, mapargs(library:cut_off_(Below), Term, Top)
    ;   Top = Term
    ).

sub_term(Term, Term).
sub_term(Part, Term) :- compound(Term), arg(_, Term, Arg), sub_term(Part, Arg).

sub_var(Part, Term) :- sub_term(Sub, Term), Sub == Part.

contains_term(Part, Term) :- sub_term(Part, Term), !.

contains_var(Part, Term) :- sub_var(Part, Term), !.

free_of_term(Part, Term) :- \+ sub_term(Part, Term).

free_of_var(Part, Term) :- \+ sub_var(Part, Term).

occurrences_of_term(Part, Term, Count) :- aggregate_all(count, occurs:sub_term(Part, Term), Count).

occurrences_of_var(Part, Term, Count) :- aggregate_all(count, occurs:sub_var(Part, Term), Count).

variant(A, B) :- A =@= B.

subsumes(General, Specific) :- subsumes_term(General, Specific), General = Specific.

subsumes_chk(General, Specific) :- subsumes_term(General, Specific).

:- declare(term_variables/3, [system]).
term_variables(Term, Variables, Tail) :- term_variables(Term, Own), append(Own, Tail, Variables).

mapargs(Goal, Term, Mapped) :-
    same_functor(Term, Mapped),
    (   compound(Term)
    ->  compound_name_arguments(Term, _, Args), compound_name_arguments(Mapped, _, Results),
        maplist(Goal, Args, Results)
    ;   true
    ).

mapsubterms(Goal, Term, Mapped) :- foldsubterms(library:stateless_(Goal), Term, Mapped, _, _).

stateless_(Goal, Term, Mapped, _, _) :- call(Goal, Term, Mapped).

mapsubterms_var(Goal, Term, Mapped) :-
    (   call(Goal, Term, New) -> Mapped = New
    ;   compound(Term) -> mapargs(terms:mapsubterms_var(Goal), Term, Mapped)
    ;   Mapped = Term
    ).

foldsubterms(Goal, Term, Start, End) :- foldsubterms(library:unchanged_(Goal), Term, _, Start, End).
foldsubterms(Goal, Term, Mapped, Start, End) :-
    (   nonvar(Term), call(Goal, Term, New, Start, Next) -> Mapped = New, End = Next
    ;   compound(Term)
    ->  compound_name_arguments(Term, Name, Args),
        foldl(terms:foldsubterms(Goal), Args, Results, Start, End),
        compound_name_arguments(New, Name, Results), Mapped = New
    ;   Mapped = Term, End = Start
    ).

unchanged_(Goal, Term, Term, Start, End) :- call(Goal, Term, Start, End).

same_functor(A, B) :- same_functor(A, B, _, _).
same_functor(A, B, Arity) :- same_functor(A, B, _, Arity).
same_functor(A, B, Name, Arity) :-
    ( var(A), nonvar(B) -> First = B, Second = A ; First = A, Second = B ),
    functor(First, Name, Arity, Type),
    functor(Second, Name, Arity, Type).

% Seen is an open list of Key = Variable.
variable_for_(Seen, Key, Variable) :-
    (   var(Seen) -> Seen = [Key = Variable|_]
    ;   Seen = [Other = Found|Rest],
        ( Other == Key -> Variable = Found ; variable_for_(Rest, Key, Variable) )
    ).

% Each compound term that occurs more than once is replaced by a variable.
term_factorized(Term, Factorized, Equations) :-
    must_be(acyclic, Term),
    compounds_(Term, [], Counted),
    msort(Counted, Sorted),
    clumped(Sorted, Counts),
    convlist(library:repeated_, Counts, Pairs),
    factored_(Pairs, Term, Factorized),
    maplist(library:equation_(Pairs), Pairs, Equations).

% The parts of a term that has been met before are not counted again.
compounds_(Term, Seen, All) :-
    (   \+ compound(Term) -> All = Seen
    ;   member(Other, Seen), Other == Term -> All = [Term|Seen]
    ;   compound_name_arguments(Term, _, Args), foldl(library:compounds_, Args, [Term|Seen], All)
    ).

repeated_(Term-Count, Term-_) :- Count > 1.

factored_(Pairs, Term, Factored) :-
    (   member(Other-Variable, Pairs), Other == Term -> Factored = Variable
    ;   compound(Term) -> mapargs(library:factored_(Pairs), Term, Factored)
    ;   Factored = Term
    ).

equation_(Pairs, Term-Variable, Variable = Value) :- mapargs(library:factored_(Pairs), Term, Value).

sub_term_shared_variables(Part, Term, Shared) :-
    term_variables(Part, Own),
    include(library:is_also_outside_(Part, Term), Own, Found),
    sort(Found, Shared).

is_also_outside_(Part, Term, Variable) :-
    occurrences_of_var(Variable, Part, Inside),
    occurrences_of_var(Variable, Term, All),
    All > Inside.

var_number(Term, N) :- nonvar(Term), Term = '$VAR'(N).

varnumbers(Term, Copy) :- varnumbers(Term, 0, Copy).
varnumbers(Term, First, Copy) :-
    must_be(acyclic, Term),
    must_be(integer, First),
    mapsubterms(library:numbered_variable_(_, First), Term, Copy).

numbered_variable_(Seen, First, '$VAR'(N), Variable) :-
    integer(N), N >= First, variable_for_(Seen, N, Variable).

varnumbers_names(Term, Copy, Names) :-
    must_be(acyclic, Term),
    mapsubterms(library:named_variable_(Seen), Term, Copy),
    once(length(Seen, _)),
    sort(1, @<, Seen, Names).

named_variable_(Seen, '$VAR'(Name), Variable) :- variable_for_(Seen, Name, Variable).

max_var_number(Term, Start, Max) :-
    must_be(acyclic, Term),
    findall(N, ( sub_term(Part, Term), var_number(Part, N), integer(N) ), Numbers),
    max_list([Start|Numbers], Max).

comma_list(Term, List) :- operand_list_(',', Term, List).

semicolon_list(Term, List) :- operand_list_(;, Term, List).

operand_list_(Operator, Term, List) :-
    (   var(Term), is_list(List)
    ->  reverse(List, [Last|Others]), foldl(library:operation_(Operator), Others, Last, Term)
    ;   operands_(Operator, Term, List, [])
    ).

operation_(Operator, Left, Right, Term) :- Term =.. [Operator, Left, Right].

operands_(Operator, Term, List, Tail) :-
    (   compound(Term), compound_name_arguments(Term, Operator, [Left, Right])
    ->  operands_(Operator, Left, List, Middle), operands_(Operator, Right, Middle, Tail)
    ;   List = [Term|Tail]
    ).

mkconj(A, B, Both) :- ( A == true -> Both = B ; B == true -> Both = A ; Both = (A, B) ).

mkdisj(A, B, Either) :-
    (   ( A == false ; A == fail ) -> Either = B
    ;   ( B == false ; B == fail ) -> Either = A
    ;   Either = (A ; B)
    ).

pi_head(Module:Indicator, Module:Head) :- nonvar(Module), !, pi_head(Indicator, Head).
pi_head(Name/Arity, Head) :- !, functor(Head, Name, Arity).
pi_head(Name//Count, Head) :- Arity is Count + 2, functor(Head, Name, Arity).

extend_goal(Goal, Extra, Extended) :-
    (   var(Goal) -> Extended =.. [call, Goal|Extra]
    ;   Goal = Module:Plain -> extend_goal(Plain, Extra, Inner), Extended = Module:Inner
    ;   Goal =.. Parts, append(Parts, Extra, All), Extended =.. All
    ).

most_general_goal(Goal, General) :-
    (   Goal = Module:Plain -> most_general_goal(Plain, Inner), General = Module:Inner
    ;   same_functor(Goal, General)
    ).

:- declare(nonground/2, [system]).
nonground(Term, Variable) :- term_variables(Term, [Variable|_]).

simple(Term) :- \+ compound(Term).

'C'([X|Xs], X, Xs).

is_most_general_term(Term) :-
    ( is_list(Term) -> Args = Term ; callable(Term), Term =.. [_|Args] ),
    term_variables(Args, Variables),
    Variables == Args,
    term_attvars(Args, []).
