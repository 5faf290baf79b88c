% Goal: riddle(Pairs)
% Generate and test, with a house number for each value. The pairs come out sorted.
houses(Xs) :- permutation([1, 2, 3, 4, 5], Xs).
next(A, B) :- 1 =:= abs(A - B).

riddle(Pairs) :-
    houses([Red, Green, White, Yellow, Blue]), Green =:= White - 1,
    Norwegian = 1, next(Norwegian, Blue), Brit = Red,
    houses([Brit, Swede, Dane, Norwegian, German]),
    Tea = Dane, Coffee = Green, Milk = 3,
    houses([Tea, Coffee, Milk, Beer, Water]),
    houses([PallMall, Yellow, Blend, Beer, German]), next(Blend, Water),
    houses([Swede, PallMall, Cat, Horse, _]), next(Blend, Cat), next(Horse, Yellow),
    msort([red-Red, green-Green, white-White, yellow-Yellow, blue-Blue,
           british-Brit, swedish-Swede, danish-Dane, norwegian-Norwegian, german-German,
           tea-Tea, coffee-Coffee, milk-Milk, beer-Beer, water-Water,
           pallmall-PallMall, dunhill-Yellow, blend-Blend, bluemaster-Beer, prince-German,
           dog-Swede, bird-PallMall, cat-Cat, horse-Horse], Pairs).
