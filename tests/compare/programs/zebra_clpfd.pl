% Goal: solution(Pairs, Vs)
% Finite domains. The last variable has only numbers, and the one before it has their names.
:- use_module(library(clpfd)).

solution(Pairs, Vs) :-
    Table = [Colors, Nations, Drinks, Smokes, Pets],
    Colors = [Red, Green, Yellow, Blue, Ivory],
    Nations = [English, Spanish, Ukrainian, Norwegian, Japanese],
    Drinks = [Coffee, Tea, Milk, Juice, _Water],
    Smokes = [OldGold, Kools, Chesterfield, Lucky, Parliament],
    Pets = [Dog, Snails, Fox, Horse, _Zebra],
    Names = [[red, green, yellow, blue, ivory], [england, spain, ukraine, norway, japan],
             [coffee, tea, milk, juice, water], [old_gold, kools, chesterfield, lucky, parliament],
             [dog, snails, fox, horse, zebra]],
    maplist(pairs_keys_values, Pairs, Table, Names),
    append(Table, Vs), Vs ins 0..4, maplist(all_different, Table),
    English #= Red, Spanish #= Dog, Coffee #= Green, Ukrainian #= Tea, Green #= Ivory + 1,
    OldGold #= Snails, Kools #= Yellow, Milk #= 2, Norwegian #= 0,
    abs(Chesterfield - Fox) #= 1, abs(Kools - Horse) #= 1, Lucky #= Juice,
    Japanese #= Parliament, abs(Norwegian - Blue) #= 1,
    label(Vs).
