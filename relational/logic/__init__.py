"""miniKanren on kanren's terms: goals, fair search, constraints, facts and tabling.

What is exported here is what users call.

    goals         goals as values: the connectives, relations, facts, arithmetic
    compiler      functions to definitions, and goals to clauses
    library       constraints, lists and streets, as users call them
    query         `run`; `answers` reads its answers
    proofs        `why`; `failures` has `why_not`
    foreign       the goal protocol of kanren, in both directions
"""

from cons import cons
from unification import var, vars

from relational.engine.control import Stats, TimeLimitError
from relational.engine.errors import UndecidedError
from relational.engine.expressions import num
from relational.engine.goal import Goal
from relational.engine.terms.records import record
from relational.engine.terms.variables import Term
from relational.kernel import MemoryLimitError
from relational.logic.answers import pending
from relational.logic.failures import why_not
from relational.logic.goals.connectives import conde, eq, fail, lall, lany, succeed
from relational.logic.goals.facts import Relation, fact, facts
from relational.logic.goals.relations import fresh, relation
from relational.logic.goals.subqueries import (
    aggregateo,
    conda,
    findallo,
    forallo,
    noto,
    onceo,
    project,
)
from relational.logic.library.conditions import implieso
from relational.logic.library.constraints import (
    absento,
    all_domaino,
    cardinalityo,
    circuito,
    distincto,
    domaino,
    lesso,
    typeo,
)
from relational.logic.library.lists import (
    appendo,
    conso,
    heado,
    itero,
    lengtho,
    membero,
    neq,
    ntho,
    nullo,
    permuteo,
    permuteq,
    rembero,
    selecto,
    tailo,
)
from relational.logic.library.streets import (
    ato,
    beforeo,
    betweeno,
    distanceo,
    endo,
    lefto,
    nexto,
    not_nexto,
)
from relational.logic.proofs import why
from relational.logic.query import run

__all__ = [
    "Goal",
    "MemoryLimitError",
    "Relation",
    "Stats",
    "Term",
    "TimeLimitError",
    "UndecidedError",
    "absento",
    "aggregateo",
    "all_domaino",
    "appendo",
    "ato",
    "beforeo",
    "betweeno",
    "cardinalityo",
    "circuito",
    "conda",
    "conde",
    "cons",
    "conso",
    "distanceo",
    "distincto",
    "domaino",
    "endo",
    "eq",
    "fact",
    "facts",
    "fail",
    "findallo",
    "forallo",
    "fresh",
    "heado",
    "implieso",
    "itero",
    "lall",
    "lany",
    "lefto",
    "lengtho",
    "lesso",
    "membero",
    "neq",
    "nexto",
    "not_nexto",
    "noto",
    "ntho",
    "nullo",
    "num",
    "onceo",
    "pending",
    "permuteo",
    "permuteq",
    "project",
    "record",
    "relation",
    "rembero",
    "run",
    "selecto",
    "succeed",
    "tailo",
    "typeo",
    "var",
    "vars",
    "why",
    "why_not",
]
