from functools import reduce
from itertools import permutations
from operator import or_
from random import Random

from relational.finite import matching
from relational.finite.constraints import AllDifferent, Problem
from relational.finite.search import solutions


def test_supported_values_and_hall_violators_agree_with_brute_force():
    random = Random(0)
    for _ in range(1500):
        domains = [random.getrandbits(5) for _ in range(random.randint(1, 5))]
        rows = [
            row
            for row in permutations(range(5), len(domains))
            if all(domain >> value & 1 for domain, value in zip(domains, row, strict=True))
        ]
        expected = [sum(1 << value for value in set(column)) for column in zip(*rows, strict=True)]
        assert matching.supported(domains) == (expected or None)
        violator = matching.hall_violator(domains)
        assert bool(violator) != bool(rows)
        assert rows or reduce(or_, (domains[x] for x in violator)).bit_count() < len(violator)


def test_a_clash_that_only_counting_shows_takes_few_nodes():
    domains = [(1 << 19) - 1] * 20 + [(1 << 30) - 1] * 10
    nodes = []

    def visited(count):
        nodes.append(count)
        assert sum(nodes) < 500

    assert not list(solutions(Problem(domains, [AllDifferent(tuple(range(30)))]), visited=visited))
