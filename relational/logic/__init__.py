"""miniKanren on kanren's terms: goals, fair search, constraints, facts and tabling.

Other packages use what is exported here, and nothing from within.

    goals         goals as values: the connectives, relations, facts, arithmetic
    compiler      functions to definitions, and goals to clauses
    library       constraints, lists and streets, as users call them
    query         `run`; `answers` reads its answers
    foreign       the goal protocol of kanren, in both directions
"""

from cons import cons
from unification import var, vars

from relational.engine import order, planner, tabling
from relational.engine.constraints.arithmetic import compare
from relational.engine.constraints.disequality import differ, distinct
from relational.engine.constraints.domains import (
    Domain,
    as_integer,
    clip,
    domain_for,
    exclude,
    in_domain,
    in_set,
    make_integer,
    replace_set,
    set_of,
)
from relational.engine.constraints.expressions import Linear
from relational.engine.constraints.interval_sets import (
    INTEGERS,
    IntervalSet,
    interval_set,
    set_from,
    single,
)
from relational.engine.constraints.labelling import Model, Objective, bounded
from relational.engine.constraints.sums import is_positive, narrow_sum, roots
from relational.engine.control import Clock, Event, Stats, TimeLimitError
from relational.engine.delays import Job, Stage, Step, stage_of
from relational.engine.errors import NotAnIntegerError, NotANumberError, UndecidedError
from relational.engine.expressions import Compare, Expression, num
from relational.engine.goal import (
    Conjunction,
    Connective,
    Disjunction,
    Eq,
    Exists,
    Foreign,
    Goal,
    GoalLike,
    Kind,
    Operation,
    Primitive,
    Stream,
    operands,
)
from relational.engine.settle import Occasion, settle
from relational.engine.terms.numbers import exact
from relational.engine.terms.records import record
from relational.engine.terms.values import Structure, freeze, members, parts, spine
from relational.engine.terms.variables import (
    Term,
    Token,
    anonymous,
    is_var,
    variable_for,
)
from relational.engine.terms.walks import substitute, variables, variant
from relational.logic.answers import pending
from relational.logic.compiler.definitions import (
    Definition,
    Signature,
    define,
    is_noticed,
    subgoals,
    unfold,
)
from relational.logic.compiler.expansion import expand
from relational.logic.compiler.locality import Locality
from relational.logic.goals.connectives import conde, eq, fail, lall, lany, succeed
from relational.logic.goals.facts import Lookup, Relation, fact, facts
from relational.logic.goals.relations import Call, ListRule, Rule, fresh, relation
from relational.logic.goals.subqueries import (
    Aggregate,
    Conda,
    ForAll,
    Not,
    Once,
    Project,
    aggregateo,
    conda,
    findallo,
    forallo,
    noto,
    onceo,
    project,
)
from relational.logic.library import lists, streets
from relational.logic.library.constraints import absento, all_domaino, distincto, domaino, typeo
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
from relational.logic.query import Query, run

__all__ = [
    "INTEGERS",
    "Aggregate",
    "Call",
    "Clock",
    "Compare",
    "Conda",
    "Conjunction",
    "Connective",
    "Definition",
    "Disjunction",
    "Domain",
    "Eq",
    "Event",
    "Exists",
    "Expression",
    "ForAll",
    "Foreign",
    "Goal",
    "GoalLike",
    "IntervalSet",
    "Job",
    "Kind",
    "Linear",
    "ListRule",
    "Locality",
    "Lookup",
    "Model",
    "Not",
    "NotANumberError",
    "NotAnIntegerError",
    "Objective",
    "Occasion",
    "Once",
    "Operation",
    "Primitive",
    "Project",
    "Query",
    "Relation",
    "Rule",
    "Signature",
    "Stage",
    "Stats",
    "Step",
    "Stream",
    "Structure",
    "Term",
    "TimeLimitError",
    "Token",
    "UndecidedError",
    "absento",
    "aggregateo",
    "all_domaino",
    "anonymous",
    "appendo",
    "as_integer",
    "ato",
    "beforeo",
    "betweeno",
    "bounded",
    "clip",
    "compare",
    "conda",
    "conde",
    "cons",
    "conso",
    "define",
    "differ",
    "distanceo",
    "distinct",
    "distincto",
    "domain_for",
    "domaino",
    "endo",
    "eq",
    "exact",
    "exclude",
    "expand",
    "fact",
    "facts",
    "fail",
    "findallo",
    "forallo",
    "freeze",
    "fresh",
    "heado",
    "in_domain",
    "in_set",
    "interval_set",
    "is_noticed",
    "is_positive",
    "is_var",
    "itero",
    "lall",
    "lany",
    "lefto",
    "lengtho",
    "lists",
    "make_integer",
    "membero",
    "members",
    "narrow_sum",
    "neq",
    "nexto",
    "not_nexto",
    "noto",
    "ntho",
    "nullo",
    "num",
    "onceo",
    "operands",
    "order",
    "parts",
    "pending",
    "permuteo",
    "permuteq",
    "planner",
    "project",
    "record",
    "relation",
    "rembero",
    "replace_set",
    "roots",
    "run",
    "selecto",
    "set_from",
    "set_of",
    "settle",
    "single",
    "spine",
    "stage_of",
    "streets",
    "subgoals",
    "substitute",
    "succeed",
    "tabling",
    "tailo",
    "typeo",
    "unfold",
    "var",
    "variable_for",
    "variables",
    "variant",
    "vars",
]
