% Goal: zebra([English, Spanish, Japanese, Ukrainian, Norwegian], [Red, Green, Ivory, Yellow, Blue], [Dog, Snails, Fox, Horse, Zebra], [Tea, Coffee, Milk, OJ, Water], [OldGold, Kools, Chesterfield, Lucky, Parliament])
% The answer is only numbers, so the goal's variables name them.
:- use_module(library(clpfd)).
neighbor(A, B) :- A #= B + 1 #\/ A #= B - 1.
zebra(Nat, Color, Pet, Drink, Smoke) :-
    Nat = [English, Spaniard, Japanese, Ukrainian, Norwegian],
    Color = [Red, Green, Ivory, Yellow, Blue],
    Pet = [Dog, Snails, Fox, Horse, _Zebra],
    Drink = [Tea, Coffee, Milk, OrangeJuice, _Water],
    Smoke = [OldGold, Kools, Chesterfields, LuckyStrike, Parliaments],
    All = [Nat, Color, Pet, Drink, Smoke], flatten(All, Vars), Vars ins 1..5,
    maplist(all_distinct, All),
    English #= Red, Spaniard #= Dog, Coffee #= Green, Ukrainian #= Tea, Green #= Ivory + 1,
    OldGold #= Snails, Kools #= Yellow, Milk #= 3, Norwegian #= 1,
    neighbor(Chesterfields, Fox), neighbor(Kools, Horse), LuckyStrike #= OrangeJuice,
    Japanese #= Parliaments, neighbor(Norwegian, Blue),
    labeling([ff], Vars).
