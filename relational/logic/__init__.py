"""miniKanren on kanren's terms: goals, fair search, constraints, facts and tabling.

terms, reify, substitution    terms, reading them, and unifying them
state, goal, search           a branch's state, what a goal is, and the machine that runs it
planner, tabulate, masks      the order of a conjunction, and finite choices as bit masks
core, query, answers          `eq` and the connectives, `run`, and what it returns
rules, tabling, database      relations from functions, and from facts
foreign, control              kanren's goal protocol; time limits, traces and statistics
disequality, negation, ends, domains, settle    constraints, and forcing those left waiting
expressions, arithmetic, algebra                numbers, with SymPy as the last resort
lists, streets                the library
"""

from unification import var, vars

from relational.logic.answers import UndecidedError, pending
from relational.logic.control import Stats, TimeLimitError
from relational.logic.core import conde, eq, fail, lall, lany, succeed
from relational.logic.database import Relation, fact, facts
from relational.logic.disequality import distincto, neq
from relational.logic.domains import all_domaino, domaino
from relational.logic.expressions import num
from relational.logic.goal import Goal
from relational.logic.lists import (
    appendo,
    conso,
    heado,
    itero,
    lengtho,
    membero,
    ntho,
    nullo,
    permuteo,
    permuteq,
    rembero,
    selecto,
    tailo,
)
from relational.logic.negation import noto
from relational.logic.query import run
from relational.logic.rules import Rule, relation
from relational.logic.streets import (
    ato,
    beforeo,
    betweeno,
    distanceo,
    endo,
    lefto,
    nexto,
    not_nexto,
)
from relational.logic.terms import Term, fresh, record

__all__ = [
    "Goal",
    "Relation",
    "Rule",
    "Stats",
    "Term",
    "TimeLimitError",
    "UndecidedError",
    "all_domaino",
    "appendo",
    "ato",
    "beforeo",
    "betweeno",
    "conde",
    "conso",
    "distanceo",
    "distincto",
    "domaino",
    "endo",
    "eq",
    "fact",
    "facts",
    "fail",
    "fresh",
    "heado",
    "itero",
    "lall",
    "lany",
    "lefto",
    "lengtho",
    "membero",
    "neq",
    "nexto",
    "not_nexto",
    "noto",
    "ntho",
    "nullo",
    "num",
    "pending",
    "permuteo",
    "permuteq",
    "record",
    "relation",
    "rembero",
    "run",
    "selecto",
    "succeed",
    "tailo",
    "var",
    "vars",
]
