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

must_be(Type, X) :-
    (   is_of_type(Type, X) -> true
    ;   ( is_type_(Type) ; clause(error:has_type(Type, _), _) ) -> refuse_(Type, X)
    ;   existence_error(type, Type)
    ).

refuse_(var, X) :- !, uninstantiation_error(X).
refuse_(cyclic, X) :- !, domain_error(cyclic_term, X).
refuse_(acyclic, X) :- !, domain_error(acyclic_term, X).
refuse_(Type, X) :- ( var(X) ; Type == ground ), !, instantiation_error(X).
refuse_(chars, X) :- !, refuse_(list(char), X).
refuse_(codes, X) :- !, refuse_(list(code), X).
refuse_(list(Type), X) :- is_list(X), !, forall(member(Item, X), must_be(Type, Item)).
refuse_(list_or_partial_list, X) :- !, type_error(list, X).
refuse_(Type, X) :- memberchk(Type, [list, list(_)]), is_partial_list_(X), !, instantiation_error(X).
refuse_(Type, X) :-
    memberchk(Type, [oneof(_), rational, stream, string, text]), \+ ground(X), !, instantiation_error(X).
refuse_(Type, X) :- type_error(Type, X).

is_of_type(Type, X) :-
    (   var(Type) -> instantiation_error(Type)
    ;   has_type_(Type, X) -> true
    ;   clause(error:has_type(Type, X), Body), error:Body -> true
    ).

has_type_(acyclic, X) :- acyclic_term(X).
has_type_(any, _).
has_type_(atom, X) :- atom(X).
has_type_(atomic, X) :- atomic(X).
has_type_(between(Low, High), X) :-
    ( integer(Low), integer(High) -> integer(X) ; number(X) ), X >= Low, X =< High.
has_type_(boolean, X) :- ( X == true ; X == false ).
has_type_(callable, X) :- callable(X).
has_type_(char, X) :- atom(X), atom_length(X, 1).
has_type_(chars, X) :- has_type_(list(char), X).
has_type_(code, X) :- has_type_(between(0, 0x10FFFF), X).
has_type_(codes, X) :- has_type_(list(code), X).
has_type_(compound, X) :- compound(X).
has_type_(constant, X) :- atomic(X).
has_type_(cyclic, X) :- cyclic_term(X).
has_type_(float, X) :- float(X).
has_type_(ground, X) :- ground(X).
has_type_(integer, X) :- integer(X).
has_type_(list, X) :- is_list(X).
has_type_(list(Type), X) :- is_list(X), forall(member(Item, X), is_of_type(Type, Item)).
has_type_(list_or_partial_list, X) :- is_partial_list_(X).
has_type_(negative_integer, X) :- integer(X), X < 0.
has_type_(nonneg, X) :- integer(X), X >= 0.
has_type_(nonvar, X) :- nonvar(X).
has_type_(number, X) :- number(X).
has_type_(oneof(Items), X) :- ground(X), \+ \+ memberchk(X, Items).
has_type_(pair, X) :- nonvar(X), X = _-_.
has_type_(positive_integer, X) :- integer(X), X > 0.
has_type_(proper_list, X) :- is_list(X).
has_type_(rational, X) :- rational(X).
has_type_(stream, X) :- is_stream(X).
has_type_(string, X) :- string(X).
has_type_(symbol, X) :- atom(X).
has_type_(text, X) :- ( atom(X) ; string(X) ; has_type_(chars, X) ; has_type_(codes, X) ).
has_type_(type, X) :- nonvar(X), is_type_(X).
has_type_(var, X) :- var(X).

is_type_(Type) :-
    memberchk(Type, [acyclic, any, atom, atomic, between(_, _), boolean, callable, char, chars, code,
                     codes, compound, constant, cyclic, float, ground, integer, list, list(_),
                     list_or_partial_list, negative_integer, nonneg, nonvar, number, oneof(_), pair,
                     positive_integer, proper_list, rational, stream, string, symbol, text, type, var]).

is_partial_list_(List) :- '$list_end'(List, End), ( var(End) -> true ; End == [] ).

% Some of SWI-Prolog's predicates have single-sided rules, of which none matches a wrong argument.
no_rule_(Goal) :- existence_error(matching_rule, Goal).

known_(List, Goal) :- ( is_list(List) -> true ; no_rule_(Goal) ).
