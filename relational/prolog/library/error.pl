% library(error)

type_error(Type, Found) :- throw(error(type_error(Type, Found), _)).

domain_error(Domain, Found) :- throw(error(domain_error(Domain, Found), _)).

existence_error(Kind, Name) :- throw(error(existence_error(Kind, Name), _)).
existence_error(Kind, Name, Set) :- throw(error(existence_error(Kind, Name, Set), _)).

permission_error(Action, Kind, Found) :- throw(error(permission_error(Action, Kind, Found), _)).

instantiation_error(_) :- throw(error(instantiation_error, _)).

uninstantiation_error(Found) :- throw(error(uninstantiation_error(Found), _)).

representation_error(Limit) :- throw(error(representation_error(Limit), _)).

syntax_error(Cause) :- throw(error(syntax_error(Cause), _)).

resource_error(Resource) :- throw(error(resource_error(Resource), _)).

must_be(Type, X) :- ( is_of_type(Type, X) -> true ; refuse_(Type, X) ).

refuse_(var, X) :- !, uninstantiation_error(X).
refuse_(Type, X) :- ( var(X) ; Type == ground ), !, instantiation_error(X).
refuse_(list, X) :- is_of_type(list_or_partial_list, X), !, instantiation_error(X).
refuse_(list(Type), X) :- !, must_be(list, X), forall(member(Item, X), must_be(Type, Item)).
refuse_(Type, X) :- type_error(Type, X).

is_of_type(Type, X) :-
    (   var(Type) -> instantiation_error(Type)
    ;   type_test_(Type, X, Test) -> call(Test)
    ;   existence_error(type, Type)
    ).

type_test_(Type, X, call(Type, X)) :-
    memberchk(Type, [atom, atomic, callable, compound, float, ground, integer, nonvar, number,
                     rational, string, var]).
type_test_(any, _, true).
type_test_(boolean, X, (X == true ; X == false)).
type_test_(nonneg, X, (integer(X), X >= 0)).
type_test_(positive_integer, X, (integer(X), X > 0)).
type_test_(negative_integer, X, (integer(X), X < 0)).
type_test_(between(Low, High), X, (number(X), X >= Low, X =< High)).
type_test_(oneof(Items), X, (nonvar(X), lists:memberchk(X, Items))).
type_test_(char, X, (atom(X), atom_length(X, 1))).
type_test_(chars, X, error:is_of_type(list(char), X)).
type_test_(codes, X, error:is_of_type(list(nonneg), X)).
type_test_(text, X, (atom(X) ; system:string(X) ; error:is_of_type(chars, X) ; error:is_of_type(codes, X))).
type_test_(proper_list, X, system:is_list(X)).
type_test_(pair, X, (nonvar(X), X = _-_)).
type_test_(list, X, system:is_list(X)).
type_test_(list(Type), X, (system:is_list(X), apply:maplist(error:is_of_type(Type), X))).
type_test_(list_or_partial_list, X, library:is_partial_list_(X)).

is_partial_list_(List) :-
    (   var(List) -> true
    ;   List = [_|Tail] -> is_partial_list_(Tail)
    ;   List == []
    ).
