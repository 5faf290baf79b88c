% Goal: einstein(Houses, Fish_Owner).
% Each house is a list that starts with a tag. The houses are not the last variable.
iright(L, R, [L, R|_]).
iright(L, R, [_|Rest]) :- iright(L, R, Rest).
nextto(X, Y, List) :- iright(X, Y, List).
nextto(X, Y, List) :- iright(Y, X, List).

einstein(Houses, Fish_Owner) :-
    =(Houses, [[house, 'Norwegian', _, _, _, _], _, [house, _, _, _, 'Milk', _], _, _]),
    member([house, 'English man', _, _, _, 'Red'], Houses),
    member([house, 'Swedish', 'Dog', _, _, _], Houses),
    member([house, 'Danish', _, _, 'Tea', _], Houses),
    iright([house, _, _, _, 'Coffee', 'Green'], [house, _, _, _, _, 'White'], Houses),
    member([house, _, 'Bird', 'Pall-Mall', _, _], Houses),
    member([house, _, _, 'Dunhills', _, 'Yellow'], Houses),
    nextto([house, _, _, 'Dunhills', _, _], [house, _, 'Horse', _, _, _], Houses),
    nextto([house, _, _, 'Blend', _, _], [house, _, 'Cat', _, _, _], Houses),
    nextto([house, _, _, 'Blend', _, _], [house, _, _, _, 'Water', _], Houses),
    nextto([house, 'Norwegian', _, _, _, _], [house, _, _, _, _, 'Blue'], Houses),
    member([house, _, _, 'Blue Masters', 'Bier', _], Houses),
    member([house, 'German', _, 'Princes', _, _], Houses),
    member([house, Fish_Owner, 'Fishes', _, _, _], Houses).
