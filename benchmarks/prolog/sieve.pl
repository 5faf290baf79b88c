% The sieve of Eratosthenes in the database: assert and retract.

:- dynamic candidate/1.

result(Count) :-
    forall(between(2, 2000, N), assertz(candidate(N))),
    sift(2000, Primes),
    length(Primes, Count).

sift(Limit, [Prime|Primes]) :-
    retract(candidate(Prime)),
    !,
    Last is Limit // Prime,
    forall(between(Prime, Last, K), ( N is K * Prime, retractall(candidate(N)) )),
    sift(Limit, Primes).
sift(_, []).
