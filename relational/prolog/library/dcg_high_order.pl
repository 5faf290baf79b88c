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

foreach(Generator, Item) --> foreach(Generator, Item, []).
foreach(Generator, Item, Separator) -->
    {   term_variables(Generator, Own),
        term_variables(Own-Item, All),
        append(Own, Shared, All),
        findall(Shared-Item, Generator, Items)
    },
    each_item_(Items, Shared, Separator).

each_item_([], _, _) --> [].
each_item_([Shared-Item|Items], Shared, Separator) -->
    Item,
    ( { Items == [] } -> [] ; Separator, each_item_(Items, Shared, Separator) ).
