% A variable that may be any of some values.
among:attr_unify_hook(Values, Other) :-
    (   get_attr(Other, among, Others)
    ->  intersection(Values, Others, Both),
        Both \== [],
        ( Both = [Only] -> Other = Only ; put_attr(Other, among, Both) )
    ;   var(Other) -> put_attr(Other, among, Values)
    ;   memberchk(Other, Values)
    ).
among:attribute_goals(X) --> { get_attr(X, among, Values) }, [among(X, Values)].
among(X, Values) :- put_attr(Y, among, Values), X = Y.

loud:attr_unify_hook(Name, Other) :- ( var(Other) -> write(aliased) ; write(Name-Other) ).
twice:attr_unify_hook(X, _) :- member(X, [1, 2]).
