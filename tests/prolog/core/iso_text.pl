% A stream that holds a text, and the term that is read from one.
f(Text, S) :- open('x.txt', write, O), write(O, Text), close(O), open('x.txt', read, S).
r(Text, T) :- f(Text, S), call_cleanup(read(S, T), close(S)).
