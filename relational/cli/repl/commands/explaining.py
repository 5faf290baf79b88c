"""Commands that answer questions about the puzzle, and give reasons."""

import re
from contextlib import suppress

from relational.cli import statements
from relational.cli.alarm import limited
from relational.cli.repl.commands import goal_clues, guide, proofs
from relational.cli.repl.commands.common import statement, supposing
from relational.cli.repl.commands.registry import command
from relational.cli.repl.printing import lines
from relational.cli.repl.session import Session
from relational.cli.repl.syntax.language import unquoted
from relational.cli.terminal import formatted
from relational.puzzle import Clue, PuzzleError, display
from relational.puzzle.model.formula import Not
from relational.puzzle.notation import names

# By whether a statement is true in some solution, and false in some.
_VERDICTS = {
    (True, False): "Yes.",
    (False, True): "No.",
    (True, True): "In some solutions, but not in all.",
    (False, False): "The puzzle has no solution.",
}
# Commas part facts, except in quotes, in brackets and in numbers.
_FACT = re.compile(r'(?:"(?:[^"\\]|\\.)*"|\([^)]*\)|,(?=\d{3})|[^,;])+')
_NOT = re.compile(r"(?i)(?:not|((?:is|are|was|does|do|did|ca)n['’]t|cannot))\b *")


@command("ask QUESTION", "answer a question in English")
def _ask(session: Session, text: str) -> None:
    workspace, text = session.workspace, unquoted(text).rstrip(".?") + "?"
    if re.match(r"(?i)how many solutions", text):
        session.run(":count")
        return
    if statements.ASKS.match(text):
        with limited(session.timeout):
            formula = supposing(session, text).clues[-1].formula
            solver = workspace.puzzle.solver()
            print(_VERDICTS[solver.allows(formula), solver.allows(Not(formula))])
        return
    if not (questions := statements.english(text, workspace.puzzle, workspace.left_of).questions):
        raise PuzzleError(f"that is no question. Try: {guide.example(workspace.puzzle)[0]}")
    for question in questions:
        if question.options:  # No one `house` query asks for a neighbour.
            with limited(session.timeout):
                result = workspace.puzzle.with_questions(question).solve()
                print(display.text([result.answer_lines()]))
            continue
        query = guide.query_for(question, workspace.puzzle)
        print(lines(f"# {query}"))
        session.run(query)


@command("explain [WHAT]", "solve the puzzle step by step, or answer as `why` does")
def _explain(session: Session, text: str) -> None:
    if text:
        _why(session, text.removeprefix("why "))
        return
    with limited(session.timeout):
        print(formatted(session.workspace.puzzle.explain().blocks()))


@command("why WHAT", "give the reasons for a value, a statement or a query; also `why not`")
def _why(session: Session, text: str) -> None:
    puzzle, text = session.workspace.puzzle, text.removesuffix("?").strip()
    denied = None if puzzle.grid.find(text) else _NOT.match(text)
    if not (text := text[denied.end() :] if denied else text):
        raise PuzzleError("write `why VALUE`, `why STATEMENT` or `why not VALUE PLACE`.")
    if proofs.is_query(text, session.workspace):
        proofs.show(session, text, bool(denied))
        return
    is_question = (
        denied and denied[1] and not (names.HAS_OPERATOR(text) or goal_clues.IS_GOAL(text))
    )
    request = statement(session, f"is {text}" if is_question else text)
    if denied and isinstance(request, str) and puzzle.grid.find(request):
        raise PuzzleError(f"say where {request} is not, or with what: `why not {request} 1`.")
    with limited(session.timeout):
        print(formatted(puzzle.explain(why=request).blocks()))


@command("hint [FACT, ...]", "show the next step after earlier hints and your own facts")
def _hint(session: Session, text: str) -> None:
    workspace = session.workspace
    known = [*workspace.hinted, *_facts(session, text)]
    with limited(session.timeout):
        hint = workspace.puzzle.hint(known=known)
    print(repr(hint))
    spell = workspace.puzzle.notation.spell
    sound = [
        fact
        for fact in known
        if (fact.text if isinstance(fact, Clue) else fact) not in hint.mistakes
    ]
    workspace.hinted = sound + [
        f"{spell(category, value)} {'=' if holds else '!='} {house}"
        for step in hint.steps
        for category, value, house, holds in step.concludes
    ]


def _facts(session: Session, text: str) -> list[str | Clue]:
    """Commas part facts, unless that leaves pieces of a sentence."""
    parts = [text] if goal_clues.IS_GOAL(text) else [part.strip() for part in _FACT.findall(text)]
    if parts[1:] and not names.HAS_OPERATOR(text):
        with suppress(PuzzleError):
            facts = [statement(session, unquoted(part)) for part in parts]
            if all(isinstance(fact, Clue) for fact in facts):
                return facts
        parts = [text]
    return [statement(session, unquoted(part)) for part in parts]
