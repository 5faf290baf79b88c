% Pairs of made-up regions of nearly the same density, and their roads: joins over facts.

:- dynamic population/2, area/2, road/2.

:- forall(between(1, 120, N),
          ( atom_concat(region, N, Name),
            People is 1000 + N * N * 37 mod 9001, assertz(population(Name, People)),
            Size is 20 + N * 53 mod 211, assertz(area(Name, Size)),
            M is 1 + N * 7 mod 120, atom_concat(region, M, Other), assertz(road(Name, Other)) )).

result(Count) :- findall(A-B, ( alike(A, B), \+ road(A, B) ), Pairs), length(Pairs, Count).

alike(A, B) :- density(A, DA), density(B, DB), DA > DB, 20 * DA < 21 * DB.

density(Region, Density) :-
    population(Region, People),
    area(Region, Size),
    Density is People * 100 // Size.
