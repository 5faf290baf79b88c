"""Relations for campsite.txt. Each takes the street last, and a clue leaves that argument out.

relational solve examples/campsite.txt --relations examples/campsite.py
"""

from relational import ato, lall, lengtho, num, relation, var


@relation
def mirroro(a, b, street):
    """True if `a` is as far from one end of the street as `b` is from the other."""
    i, j, n = var(), var(), var()
    return lall(ato(a, i, street), ato(b, j, street), lengtho(street, n), num(i) + j == num(n) + 1)


@relation
def withino(a, b, steps, street):
    """True if `a` and `b` are at most `steps` houses apart."""
    i, j = var(), var()
    return lall(ato(a, i, street), ato(b, j, street), abs(num(i) - j) <= steps)
