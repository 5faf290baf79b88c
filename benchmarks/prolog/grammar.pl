% Every parse of an ambiguous sentence: grammar rules, with agreement and trees.

result(Count) :-
    Words = [the, man, sees, a, dog, in, the, park, with, a, telescope, on, the, hill, near, the,
             houses, in, the, town, that, the, dogs, like],
    findall(Tree, phrase(sentence(Tree), Words), Trees),
    length(Trees, Count).

sentence(s(Subject, Predicate)) --> noun_phrase(N, Subject), verb_phrase(N, Predicate).

noun_phrase(N, np(D, Noun, Rest)) --> determiner(N, D), noun(N, Noun), modifiers(Rest).

modifiers([]) --> [].
modifiers([M|Ms]) --> modifier(M), modifiers(Ms).

modifier(pp(P, Object)) --> [P], { preposition(P) }, noun_phrase(_, Object).
modifier(rel(Subject, Verb)) --> [that], noun_phrase(N, Subject), verb(N, Verb).

verb_phrase(N, vp(Verb, Object, Rest)) --> verb(N, Verb), noun_phrase(_, Object), modifiers(Rest).

determiner(_, the) --> [the].
determiner(one, a) --> [a].

noun(N, Word) --> [Word], { is_noun(Word, N) }.
verb(N, Word) --> [Word], { is_verb(Word, N) }.

is_noun(man, one).  is_noun(dog, one).    is_noun(park, one).    is_noun(telescope, one).
is_noun(hill, one). is_noun(town, one).   is_noun(houses, many). is_noun(dogs, many).
is_verb(sees, one). is_verb(see, many).   is_verb(likes, one).   is_verb(like, many).
preposition(in).    preposition(with).    preposition(on).       preposition(near).
