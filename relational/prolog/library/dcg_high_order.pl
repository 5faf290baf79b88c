% library(dcg/high_order): grammar rules that take other rules.

sequence(Item, [X|Xs]) --> call(Item, X), sequence(Item, Xs).
sequence(_, []) --> [].
sequence(Item, Separator, List) -->
    (   { List = [X|Xs] }, call(Item, X)
    *-> ( Separator, { Xs = [_|_] } -> !, sequence(Item, Separator, Xs) ; { Xs = [] } )
    ;   { List = [] }
    ).
sequence(Start, Item, Separator, End, Xs) --> Start, sequence(Item, Separator, Xs), End, !.

optional(Match, Default) --> ( Match -> [] ; Default ).
