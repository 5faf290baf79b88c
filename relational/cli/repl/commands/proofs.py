"""`why` and `why not` of a query: the proof of its first answer, or what fails."""

import re

from relational.cli.alarm import limited
from relational.cli.repl.commands import goal_clues
from relational.cli.repl.printing import lines, python_answer
from relational.cli.repl.queries.search import goal_and_shown
from relational.cli.repl.session import Session
from relational.cli.repl.state.workspace import Workspace
from relational.cli.repl.syntax.language import bare, is_prolog
from relational.cli.repl.syntax.variables import PythonQuery
from relational.cli.terminal import formatted
from relational.engine.goal import Conjunction
from relational.engine.terms.walks import substitute
from relational.logic import why, why_not
from relational.puzzle import Clue, PuzzleError
from relational.puzzle.model.meaning import BUILT_IN


def is_query(text: str, workspace: Workspace) -> bool:
    """True unless the text is a value, English, or the notation."""
    puzzle, name = workspace.puzzle, text.removesuffix(".")
    if not (called := re.findall(r"(\w+)\(", bare(text))):
        is_goal = name in workspace.predicates or (is_prolog(text) and re.match(r"\w+ *[=#]", text))
        return bool(is_goal) and not puzzle.grid.find(re.split(r" *[=#]", name)[0])
    known = {word.lower() for word in ("abs", "alldiff", *BUILT_IN, *puzzle.notation.relations)}
    if not all(word.lower() in known or puzzle.grid.find_category(word) for word in called):
        return True
    try:
        puzzle.notation.parse(name)
    except PuzzleError:
        # A bare word that is not Python's is more likely a misspelt value.
        words = re.findall(r"(?<![\w.])[a-z]\w*\b(?! *[(=])", bare(text))
        is_misspelt = any(word not in workspace.names for word in words) and not is_prolog(text)
        return not is_misspelt or called[0] in workspace.predicates
    return False


def show(session: Session, text: str, expects_failure: bool) -> None:
    workspace = session.workspace
    with limited(session.timeout):
        if is_prolog(text):
            holds, account = workspace.prolog.why(workspace.prolog.recalled(text))
        else:
            query = session.one_query(text, "why")
            if goal_clues.IS_GOAL(text):
                _show_steps(workspace, text, query)
                return
            holds, account = _reasons(query)
    if holds and expects_failure:
        print("It has an answer:")
    print(lines(account))


def _reasons(query: PythonQuery) -> tuple[bool, str]:
    goals = query.goal.args if isinstance(query.goal, Conjunction) else [query.goal]
    proof = why(*goals)
    names = "|".join(map(re.escape, query.variables))
    account = str(proof or why_not(*goals))
    return proof is not None, re.sub(rf"(?<=[(\[ =])~(?=(?:{names})\b)", "", account)


def _show_steps(workspace: Workspace, text: str, query: PythonQuery) -> None:
    """The steps that settle a goal about the houses, once its variables have their first values."""
    goal, shown = goal_and_shown(query, workspace)
    if shown:
        if not (found := workspace.goals.run(1, shown, goal)):
            raise PuzzleError(f"that has no answer. To see why, give {next(iter(shown))} a value.")
        print(python_answer(found[0]))
        values = {shown[name].token: value for name, value in found[0].items()}
        query = query._replace(goal=substitute(query.goal, values), variables={})
    notation = goal_clues.notation(query, workspace)
    request = Clue(notation if shown else text, notation)
    print(formatted(workspace.puzzle.explain(why=request).blocks()))
