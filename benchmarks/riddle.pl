% The textbook program, with the clues in their published order.

left(A, B, [A, B|_]).
left(A, B, [_|Rest]) :- left(A, B, Rest).

next(A, B, Houses) :- left(A, B, Houses) ; left(B, A, Houses).

solution(Houses) :-
    Houses = [_, _, _, _, _],
    member(h('Brit', red, _, _, _), Houses),
    member(h('Swede', _, _, _, dogs), Houses),
    member(h('Dane', _, tea, _, _), Houses),
    left(h(_, green, _, _, _), h(_, white, _, _, _), Houses),
    member(h(_, green, coffee, _, _), Houses),
    member(h(_, _, _, 'Pall Mall', birds), Houses),
    member(h(_, yellow, _, 'Dunhill', _), Houses),
    Houses = [_, _, h(_, _, milk, _, _), _, _],
    Houses = [h('Norwegian', _, _, _, _)|_],
    next(h(_, _, _, 'Blends', _), h(_, _, _, _, cats), Houses),
    next(h(_, _, _, _, horses), h(_, _, _, 'Dunhill', _), Houses),
    member(h(_, _, beer, 'Blue Master', _), Houses),
    member(h('German', _, _, 'Prince', _), Houses),
    next(h('Norwegian', _, _, _, _), h(_, blue, _, _, _), Houses),
    next(h(_, _, _, 'Blends', _), h(_, _, water, _, _), Houses),
    member(h(_, _, _, _, fish), Houses).

% Prints the seconds for one search, then the houses of every solution.
bench(Repeats) :-
    findall(Houses, solution(Houses), Solutions),
    statistics(cputime, Start),
    forall(between(1, Repeats, _), findall(Houses, solution(Houses), _)),
    statistics(cputime, End),
    Seconds is (End - Start) / Repeats,
    writeln(Seconds),
    forall((member(Street, Solutions), member(h(N, C, D, S, P), Street)),
           format("~w,~w,~w,~w,~w~n", [N, C, D, S, P])).
