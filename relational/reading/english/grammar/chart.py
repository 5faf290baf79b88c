"""A chart parser that finds every meaning of a sentence, so that a second one is never missed."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, product
from typing import Any, NamedTuple, TypeVar

from relational.reading.english.lexicon import Unreadable
from relational.reading.english.tagging import Symbol

Action = TypeVar("Action", bound=Callable[..., Any])
Span = tuple[str, int, int]

_MOST_SYMBOLS = 140
_MOST_MEANINGS = 64


class Production(NamedTuple):
    phrase: str
    parts: list[str]
    action: Callable[..., Any]


Forest = dict[Span, list[tuple[Production, tuple[Span | None, ...]]]]


class Rules(list[Production]):
    """Rules, added by decorating their actions with a production: `@rule("noun = VALUE")`.

    Kinds of symbol are in capitals, phrases in lower case, and `?` tagged an option. No rule may
    begin with the phrase that it defines. An action gets the context and the meaning of each
    part, but for those marked `-`, and returns None to decline.
    """

    def __init__(self, *plain: str) -> None:
        """Each `plain` production means what its one part does."""
        for production in plain:
            self(production)(lambda _, meaning: meaning)

    def __call__(self, production: str) -> Callable[[Action], Action]:
        phrase, _, *parts = production.split()

        def add(action: Action) -> Action:
            self.append(Production(phrase, parts, action))
            return action

        return add


class Grammar:
    def __init__(self, *groups: Rules) -> None:
        self._rules: dict[str, list[Production]] = {}
        for rule in chain(*groups):
            self._rules.setdefault(rule.phrase, []).append(rule)
        # Clues come in few shapes, and a shape has one forest.
        self._forest = lru_cache(maxsize=2000)(self._parse)

    def meanings(self, phrase: str, symbols: Sequence[Symbol], context: object) -> list[Any]:
        """What `symbols` can mean as a `phrase`."""
        if len(symbols) > _MOST_SYMBOLS:
            raise Unreadable("is too long to be read as one sentence")
        forest = self._forest(phrase, tuple(symbol.kind for symbol in symbols))
        known: dict[Span | None, list[Any]] = {None: [None]}

        def of(span: Span | None) -> list[Any]:
            if span in known or span is None:
                return known[span]
            if span[0].isupper():
                return [symbols[span[1]]]
            known[span] = found = [
                meaning
                for rule, parts in forest.get(span, ())
                for meanings in product(*map(of, parts))
                if (meaning := rule.action(context, *meanings)) is not None
            ]
            if len(found) > _MOST_MEANINGS:
                raise Unreadable("can be read in more than one way")
            return found

        return of((phrase, 0, len(symbols)))

    def _parse(self, phrase: str, kinds: tuple[str, ...]) -> Forest:
        forest: Forest = {}
        reach: dict[tuple[str, int], list[int]] = {}

        def ends(name: str, start: int) -> list[int]:
            if name.isupper():
                return [start + 1] if kinds[start : start + 1] == (name,) else []
            if (name, start) not in reach:
                found = []
                for rule in self._rules[name]:
                    for end, parts in matches(rule.parts, start):
                        forest.setdefault((name, start, end), []).append((rule, parts))
                        found.append(end)
                reach[name, start] = sorted(set(found))
            return reach[name, start]

        def matches(parts: list[str], start: int) -> Iterator[tuple[int, tuple[Span | None, ...]]]:
            if not parts:
                yield start, ()
                return
            name = parts[0].strip("-?")
            options: list[Span | None] = [(name, start, end) for end in ends(name, start)]
            for span in [*options, None] if parts[0].endswith("?") else options:
                for end, rest in matches(parts[1:], span[2] if span else start):
                    yield end, rest if parts[0][0] == "-" else (span, *rest)

        ends(phrase, 0)
        return forest
