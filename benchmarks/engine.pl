% Times one workload of a file in workloads/, for engine.py.

bench(Name, N) :-
    once(workload(Name, N, Answer, Goal, Number^Digest)),
    garbage_collect,
    statistics(process_cputime, Start),
    findall(Answer, Goal, Answers),
    statistics(process_cputime, End),
    Seconds is End - Start,
    length(Answers, Count),
    aggregate_all(sum(Number), (member(Answer, Answers), once(Digest)), Sum),
    format("[~15f, ~d, ~d, 0]~n", [Seconds, Count, Sum]).
