% The workloads of domains.py, in CLP(FD) with first-fail labelling.

:- use_module(library(clpfd)).

workload(queens, N, Qs, queens(N, Qs), D^(Qs = [A, B|_], D is A * B)).
workload(sudoku, N, Cs, sudoku(Given, Cs), D^(Cs = [_, A|_], last(Cs, B), D is A * B)) :-
    puzzle(N, Given).
workload(money, _, Ds, money(Ds), D^sum_list(Ds, D)).
workload(magic, N, Cs, magic(N, Cs), D^(Cs = [_, A, B|_], D is A * B)).

% Loads what CLP(FD) loads on first use.
:- initialization((money(_), magic(3, _), queens(4, _), all_distinct([_, _]))).

queens(N, Qs) :- length(Qs, N), Qs ins 1..N, safe(Qs), labeling([ff], Qs).

safe([]).
safe([Q|Qs]) :- no_attack(Qs, Q, 1), safe(Qs).

no_attack([], _, _).
no_attack([R|Rs], Q, D) :- Q #\= R, abs(Q - R) #\= D, E is D + 1, no_attack(Rs, Q, E).

puzzle(1, `100007090030020008009600500005300900010080002600004000300000010040000007007000300`).
puzzle(2, `005300000800000020070010500400005300010070006003200080060500009004000030000009700`).
puzzle(3, `800000000003600000070090200050007000000045700000100030001000068008500010090000400`).

sudoku(Given, Cells) :-
    maplist(cell, Given, Cells), Cells ins 1..9,
    rows(9, Cells, Rows), transpose(Rows, Columns), boxes(Rows, Boxes),
    append([Rows, Columns, Boxes], Groups), maplist(all_distinct, Groups),
    labeling([ff], Cells).

cell(Code, Cell) :- ( Code =:= 0'0 -> true ; Cell is Code - 0'0 ).

rows(_, [], []) :- !.
rows(N, Cells, [Row|Rows]) :- length(Row, N), append(Row, Rest, Cells), rows(N, Rest, Rows).

boxes([], []).
boxes([[], [], []|Rows], Boxes) :- boxes(Rows, Boxes).
boxes([[A, B, C|As], [D, E, F|Bs], [G, H, I|Cs]|Rows], [[A, B, C, D, E, F, G, H, I]|Boxes]) :-
    boxes([As, Bs, Cs|Rows], Boxes).

money([S, E, N, D, M, O, R, Y]) :-
    Digits = [S, E, N, D, M, O, R, Y],
    Digits ins 0..9, all_different(Digits), S #\= 0, M #\= 0,
    1000*S + 100*E + 10*N + D + 1000*M + 100*O + 10*R + E #= 10000*M + 1000*O + 100*N + 10*E + Y,
    labeling([ff], Digits).

magic(N, Cells) :-
    Size is N * N, Total is N * (Size + 1) // 2, length(Cells, Size),
    ( N =:= 3 -> Cells = [2|_] ; Cells = [1|_] ),
    Cells ins 1..Size, all_different(Cells),
    rows(N, Cells, Rows), transpose(Rows, Columns), reverse(Rows, Turned), numlist(1, N, Places),
    maplist(nth1, Places, Rows, Down), maplist(nth1, Places, Turned, Up),
    append([[Down, Up], Rows, Columns], Lines), maplist(adds_up(Total), Lines),
    labeling([ff], Cells).

adds_up(Total, Line) :- sum(Line, #=, Total).
