"""A reader for the rarer options of `read_term/2`: where each part of a term is, and the like."""

import re
from collections.abc import Callable, Iterator

from relational.kernel import Cell, make_list
from relational.prolog.syntax.reader import Open, Reader, Syntax
from relational.prolog.syntax.tokens import Token, tokens
from relational.prolog.terms import String, parts, struct

# Comments on lines that follow each other count as one.
_COMMENT = re.compile(r"%.*(?:\n%.*)*|/\*(?s:.*?)\*/")


class DetailedReader(Reader):
    """With `var_prefix`, only a name that starts with `_` is a variable. With `dotlists`,
    `.(a, [])` is a list.
    """

    def __init__(
        self,
        text: str,
        syntax: Syntax,
        fresh: Callable[[], Cell],
        source: str,
        var_prefix: bool,
        dotlists: bool,
    ) -> None:
        super().__init__(text, syntax, fresh, source)
        self._var_prefix, self._dotlists = var_prefix, dotlists
        self._tokens = map(self._respelt, tokens(text))
        self._next = next(self._tokens)
        # Where the text starts in its stream.
        self.offset = 0
        # What stands for a place in the text, before a comment.
        self.place_of: Callable[[int], object] = lambda place: "-"
        # The position of each term that has been read, and is not yet a part of another.
        self._positions: list[object] = []
        # The token that began each bracket or prefix operator that is open, by the `id` of that.
        self._openers: dict[int, Token] = {}

    def details(self) -> dict[str, object]:
        """The values of the options, by their names."""
        return {
            "subterm_positions": (self._positions or [self._span(self.end, self.end)])[-1],
            "comments": make_list(list(self._comments())),
        }

    def _comments(self) -> Iterator[object]:
        start = 0
        for token in tokens(self.text):
            for comment in _COMMENT.finditer(self.text, start, token.start):
                yield struct("-", self.place_of(comment.start()), String(comment[0]))
            if token.kind in ("end", "eof"):
                return
            start = token.end

    def _respelt(self, token: Token) -> Token:
        if self._var_prefix and token.kind == "variable" and not token.value.startswith("_"):
            return token._replace(kind="quoted")
        if self._dotlists and token.value == "." and self.text.startswith("(", token.end):
            return token._replace(value="[|]")
        return token

    def _span(self, start: int, end: int, name: str = "-", *rest: object) -> object:
        return struct(name, self.offset + start, self.offset + end, *rest)

    def _bounds(self, position: object) -> list[int]:
        return [bound - self.offset for bound in parts(position)[1][:2]]

    def _compound(self, start: int, name: Token, args: list[object]) -> object:
        at = self.offset + name.start, self.offset + name.end
        return self._span(start, self.end, "term_position", *at, make_list(args))

    def _primary(self, limit: int, inside: str) -> object:
        first = self._next
        term = super()._primary(limit, inside)
        if isinstance(term, Open):
            self._openers[id(term)] = first
        elif self._last.kind == ")":
            self._positions.append(self._compound(first.start, first, []))
        else:
            is_text = first.kind in ("string", "codes")
            name = "string_position" if is_text else "-"
            self._positions.append(self._span(first.start, self.end, name))
        return term

    def _closed(self, top: Open) -> object:
        count, opener = len(top.args), self._openers.pop(id(top), None)
        term = super()._closed(top)
        args, self._positions[-count:] = self._positions[-count:], []
        if opener is None:  # An infix or a postfix operator, which follows its first operand.
            start, end = self._bounds(args[0])
            position = self._compound(start, next(tokens(self.text, end)), args)
        elif top.kind in ("[", "tail"):
            tail = args.pop() if top.kind == "tail" else "none"
            position = self._span(opener.start, self.end, "list_position", make_list(args), tail)
        elif top.kind in ("(", "{"):
            name = "parentheses_term_position" if top.kind == "(" else "brace_term_position"
            position = self._span(opener.start, self.end, name, *args)
        else:
            position = self._compound(opener.start, opener, args)
        self._positions.append(position)
        return term
