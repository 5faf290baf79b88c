"""Prolog's terms and clauses, and their text.

A term is a logic variable, a string (an atom), a number, a list or a `Structure`, in which an
operator with more than two arguments stands between each pair. Text reaches a program only through
`atom` and `comment`, so it can never be read as code.
"""

import re
import textwrap
import unicodedata
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import partial, reduce
from itertools import count

from relational import kernel
from relational.engine.terms.values import Structure
from relational.engine.terms.variables import Token, is_var, variable_for
from relational.engine.terms.walks import substitute, variables
from relational.export.errors import ExportError
from relational.export.stored import one_line
from relational.logic import Term
from relational.prolog import terms as prolog
from relational.prolog.syntax.operators import CLPFD, Operators
from relational.prolog.syntax.writer import ARGUMENT, Writer, in_quotes, variable_name

_WIDTH = 88
_INDENT = "    "
# A space at which a long line may be broken. No atom holds one, since it is unprintable.
_BREAK = "\x1f"

_OPERATORS = Operators(CLPFD)
_BLANK = variable_for(("_", "singleton"))

# A head, and the goals of its body.
Clause = tuple[Structure, list[Term]]


@dataclass(frozen=True)
class Comment:
    """A line of comment among the goals of a clause."""

    text: str


def struct(name: str, *args: Term) -> Structure:
    return Structure(name, args)


def joined(operator: str, operands: Iterable[Term], neutral: Term = "true") -> Term:
    """The operands with `operator` between them: just the one, or `neutral` for none."""
    args = tuple(operands)
    return Structure(operator, args) if args[1:] else args[0] if args else neutral


def conjuncts(goals: Iterable[Term]) -> list[Term]:
    """The goals, with each conjunction among them taken apart."""
    nested = (
        conjuncts(goal.args) if getattr(goal, "name", "") == "," else [goal] for goal in goals
    )
    return [goal for part in nested for goal in part if type(goal) is not str or goal != "true"]


def either(goals: Iterable[Term]) -> Term:
    """A disjunction, in which no branch takes the next one for its "else"."""
    closed = (struct(";", goal, "fail") if _is_soft_cut(goal) else goal for goal in goals)
    return joined(";", closed, "fail")


def _is_soft_cut(goal: Term) -> bool:
    return isinstance(goal, Structure) and goal.name == "*->"


def named(name: str, identity: Hashable = None) -> Term:
    """A variable that is written as `name`, or as near to it as Prolog and the clause allow."""
    return variable_for((name, identity))


def shown(term: Term) -> str:
    """A Python term for a message, with each variable under its name alone."""
    return repr(substitute(term, {token: variable_for(_given(token)) for token in variables(term)}))


def _given(token: Token) -> str:
    return str(token[0] if isinstance(token, tuple) and token else token)


def atom(text: str) -> str:
    """`text` as an atom. Any but a plain word is quoted, so no locale or operator can change it."""
    if re.fullmatch("[a-z][A-Za-z0-9_]*", text) and text not in _OPERATORS:
        return text
    if re.search("[\ud800-\udfff]", text):
        raise ExportError(f"{text!a} is not valid Unicode, so Prolog cannot hold it.")
    return in_quotes(text, "'")


def comment(text: str, indent: str = "") -> str:
    lines = textwrap.wrap(
        one_line(text), _WIDTH - len(indent), break_long_words=False, break_on_hyphens=False
    )
    return "\n".join(f"{indent}% {line}" for line in lines)


def clause(head: Term, body: Iterable[Term] = ()) -> str:
    """A fact or a rule, laid out as SWI-Prolog lists one.

    >>> print(clause(struct("likes", named("who"), named("whom")), [struct("cat", named("who"))]))
    likes(Who, _) :-
        cat(Who).
    """
    goals = list(body)
    if goals and isinstance(goals[-1], Comment):
        goals.append("true")
    whole = _blanked(struct(",", head, *goals))
    writer, (head, *goals) = _Writer(_names(whole)), whole.args
    text = _wrapped(writer.term(head), "")
    return f"{text} :-\n{_INDENT}{writer.goals(goals, _INDENT)}." if goals else f"{text}."


def grouped(clauses: Iterable[Clause]) -> list[str]:
    """The text of each predicate."""
    texts: dict[str, list[str]] = {}
    for head, body in clauses:
        texts.setdefault(head.name, []).append(clause(head, body))
    return ["\n".join(lines) for lines in texts.values()]


def subterms(term: Term) -> Iterator[Term]:
    stack = [term]
    while stack:
        yield (term := stack.pop())
        stack += reversed(_parts(term))


def _parts(term: Term) -> Sequence[Term]:
    return term.args if isinstance(term, Structure) else term if isinstance(term, list) else ()


def _uses(term: Term) -> Counter[Token]:
    return Counter(part.token for part in subterms(term) if is_var(part))


def _blanked(goal: Term, shared: Set[Token] = frozenset()) -> Term:
    """`goal` with `_` for each singleton, unless it is `shared` with the goals around.

    SWI-Prolog counts singletons in each branch of a disjunction, and warns of them.
    """
    uses = _uses(goal)
    if not (isinstance(goal, Structure) and goal.name in (",", ";", "*->", "\\+")):
        singletons = {token: _BLANK for token in uses if uses[token] == 1 and token not in shared}
        return substitute(goal, singletons) if singletons else goal

    def outside(part: Term) -> Set[Token]:
        own = _uses(part)
        return {t for t in own if t in shared or (goal.name != ";" and uses[t] > own[t])}

    return struct(goal.name, *(_blanked(part, outside(part)) for part in goal.args))


def _names(term: Term) -> dict[Token, str]:
    """A different name for each variable: the one that it was given, or else a letter."""
    hints = {token: _hint(token) for token in _uses(term) if token != _BLANK.token}
    letters = map(variable_name, count())
    tokens = {"_": _BLANK.token}
    for token in sorted(hints, key=lambda token: not hints[token]):
        hint = hints[token]
        options = (f"{hint}{n if n > 1 else ''}" for n in count(1)) if hint else letters
        tokens[next(name for name in options if name not in tokens)] = token
    return {token: name for name, token in tokens.items()}


def _hint(token: Token) -> str:
    plain = unicodedata.normalize("NFKD", _given(token)).encode("ascii", "ignore").decode()
    name = "".join(word[0].upper() + word[1:] for word in re.findall("[A-Za-z0-9]+", plain))
    return name if name[:1].isalpha() else ""


class _Writer:
    """Writes the terms of one clause."""

    def __init__(self, names: Mapping[Token, str]) -> None:
        self.cells = {token: kernel.Cell() for token in names}
        named = {self.cells[token]: name for token, name in names.items()}
        self.writer = Writer(
            _OPERATORS, numbervars=False, comma=f",{_BREAK}", names=named, gap=_gap, atom=atom
        )

    def goals(self, goals: Iterable[Term], indent: str) -> str:
        """Goals, one a line. The first line is not indented."""
        lines = [
            comment(goal.text, indent).lstrip()
            if isinstance(goal, Comment)
            else self.goal(goal, indent) + ","
            for goal in goals
        ]
        return f"\n{indent}".join(lines).removesuffix(",")

    def goal(self, goal: Term, indent: str) -> str:
        inner = indent + _INDENT
        match goal:
            case Structure(",", goals):
                return self.goals(goals, indent)
            case Structure(";" | "*->", branches):
                # Each piece is a goal with the operator before it.
                pieces = [
                    (sign, self.goal(part, inner))
                    for branch in (branches if goal.name == ";" else [goal])
                    for sign, part in zip(
                        (";", "*->"),
                        branch.args if _is_soft_cut(branch) else [branch],
                        strict=False,
                    )
                ]
                line = f"({''.join(f' {sign} {text}' for sign, text in pieces)[2:]} )"
                if "\n" not in line and len(indent + line) <= _WIDTH:
                    return line
                return "(" + "".join(f"{sign:4}{text}\n{indent}" for sign, text in pieces)[1:] + ")"
            case Structure("settled", (Structure(",", goals),)):
                return f"settled((\n{inner}{self.goals(goals, inner)}\n{indent}))"
        return _wrapped(self.term(goal), indent)

    def term(self, term: Term) -> str:
        return self.writer.text(self._plain(term), ARGUMENT)

    def _plain(self, term: Term) -> object:
        """The term as Prolog's writer takes it."""
        if is_var(term):
            return self.cells[term.token]
        if not isinstance(term, (list, Structure)):
            return term
        args = [self._plain(part) for part in _parts(term)]
        if isinstance(term, list):
            return kernel.make_list(args)
        if term.name == "[|]":
            return kernel.make_list(args[:-1], args[-1])
        operator = _OPERATORS.infix.get(term.name)
        if not (operator and args[2:]):
            return kernel.Struct(term.name, args) if args else term.name
        if operator.type == "xfy":
            return prolog.joined(term.name, args)
        return reduce(partial(prolog.struct, term.name), args)


def _gap(operator: str, arity: int) -> str:
    return "" if operator in ("..", "^") else _BREAK if arity == 2 else " "


def _wrapped(text: str, indent: str) -> str:
    """`text` in lines that fit, broken between arguments, and between whole terms if it can be."""
    first, *pieces = text.split(_BREAK)
    lines = [first]
    for index, piece in enumerate(pieces):
        end = index + 1
        while _is_open(whole := " ".join(pieces[index:end])) and end < min(len(pieces), index + 12):
            end += 1
        needed = len(whole if len(whole) < _WIDTH - 2 * len(indent) else piece)
        if len(indent) + len(lines[-1]) + needed < _WIDTH:
            lines[-1] += f" {piece}"
        else:
            lines.append(_INDENT + piece)
    return f"\n{indent}".join(lines)


def _is_open(text: str) -> bool:
    return text.count("(") + text.count("[") > text.count(")") + text.count("]")
