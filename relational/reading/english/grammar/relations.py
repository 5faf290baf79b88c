"""Relations between two houses: "left of", "next to", "older than"."""

from relational.puzzle.model.formula import Compare
from relational.reading.english.grammar.chart import Rules
from relational.reading.english.grammar.meanings import RowRelation, parity, same
from relational.reading.english.semantics import comparisons
from relational.reading.english.semantics.comparisons import BOUNDS
from relational.reading.english.semantics.discourse import LEFT_OF, NOT_LEFT_OF, Discourse
from relational.reading.english.semantics.quantities import amount
from relational.reading.english.tagging import Symbol

rule = Rules()


@rule("relation = SIDE")
@rule("own = THEIR")
@rule("flank = FLANK")
def side(context: Discourse, symbol: Symbol) -> RowRelation:
    details = symbol.details
    if "side" not in details:
        return _distance(context, symbol)
    is_stated = details.keys() & {"n", "tight", "close", "door"}
    is_bare = not is_stated and "loose" not in details and context.size > 2
    doubt = NOT_LEFT_OF if symbol.previous and symbol.previous.kind == "NOT" else LEFT_OF
    is_exact = is_stated or (is_bare and context.choose(doubt) == "adjacent")
    size = amount(details.get("n", "1").removesuffix("th")).size if is_exact else None
    sign = 1 if details["side"] == "right" else -1
    operator = BOUNDS.get(details.get("bound", ""), "=")
    return RowRelation(lambda a, b: comparisons.offset(a, b, sign, operator, size), symbol)


@rule("relation = DISTANCE")
@rule("mutual = DISTANCE")
@rule("gap = GAP")
@rule("count = COUNT")
def _distance(context: Discourse, symbol: Symbol) -> RowRelation:
    details = symbol.details
    size = amount(details.get("n", "1")).size
    if between := details.get("between"):
        size = amount(between.replace("no", "0")).size + 1
    operator = BOUNDS.get(details.get("bound", ""), "=")
    return RowRelation(lambda a, b: comparisons.distance(a, b, operator, size), symbol)


@rule("relation = PARITY")
@rule("mutual = PARITY")
def _parity(context: Discourse, symbol: Symbol) -> RowRelation:
    operator = "=" if "same" in symbol.details else "!="
    return RowRelation(lambda a, b: Compare(operator, parity(a), parity(b)), symbol)


@rule("mutual = ENDS")
def _opposite_ends(context: Discourse, symbol: Symbol) -> RowRelation:
    return RowRelation(lambda a, b: comparisons.distance(a, b, "=", context.size - 1), symbol)


@rule("mutual = SAME")
def _together(context: Discourse, symbol: Symbol) -> RowRelation:
    return RowRelation(same, symbol)


@rule("relation = MORE")
@rule("mutual = APART")
def comparison(context: Discourse, symbol: Symbol, by: Symbol | None = None) -> RowRelation:
    return RowRelation(comparisons.comparison(context, symbol, by), symbol)


@rule("relation = TIMES")
def _ratio(context: Discourse, symbol: Symbol) -> RowRelation:
    return RowRelation(comparisons.ratio(context, symbol), symbol)
