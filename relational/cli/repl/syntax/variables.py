"""Which names in an expression are logic variables, and which values are goals.

Python cannot tell a query from any other expression until it has the value. So names are made
variables wherever a query is possible, and are reported as undefined if none comes of it.
"""

import ast
import builtins
from collections.abc import Container, Iterator
from inspect import isbuiltin, isclass, isfunction, unwrap
from typing import Any, NamedTuple

from cons.core import ConsPair
from unification import Var

import relational
from relational.engine.terms.variables import anonymous, is_var
from relational.engine.terms.walks import variables
from relational.logic import Goal, Term, cons, eq, lall, var

Names = dict[str, Any]

# The street of the current puzzle, as queries call it.
HOUSES = "houses"
_MAKE, _JOIN = "__variable__", "__joined__"


class PythonQuery(NamedTuple):
    """A goal, and its variables by name. `street` is what `houses` stands for, if it is there.

    For remarks: `constants` are capitalised names that Python has bound, so are no variables,
    and `literals` are the strings and numbers that goals are given by position.
    """

    goal: Goal
    variables: dict[str, Var]
    street: Term
    constants: list[str]
    literals: list[object]


def evaluate(expression: ast.expr, names: Names, filename: str, house: Any, size: int) -> Any:
    """The value of an expression that stands alone: a `PythonQuery` if it is a goal, or several.

    A variable that Python takes apart is a blank `house`, or a street of `size` of them.
    """
    expression = with_variables_in_runs(expression, names)
    shapes = dict(_shapes(expression, names, house, size))
    rewriter = _Variables(expression, names, shaped=shapes)
    if _may_be_query(expression, names):
        expression = rewriter.visit(expression)
    made, used = rewriter.made, names_in(expression)
    terms = {name: shapes.get(name, var(name)) for name in made if name != "_"}
    names[_MAKE] = lambda name, is_run: _made(name) if is_run or name == "_" else terms[name]
    code = compile(ast.fix_missing_locations(ast.Expression(expression)), filename, "eval")
    value = eval(code, names)
    known = {name: var(name) for name in terms}
    known |= {name: names[name] for name in used if isinstance(names.get(name), Var)}
    goals = value if type(value) in (tuple, list) else [value]
    if any(isinstance(goal, Goal) or (known and _is_foreign(goal)) for goal in goals):
        shaped = (
            eq(known[name], terms[name]) for name in terms if name in shapes and name != HOUSES
        )
        goal = lall(*shaped, *goals)
        named = _named(goal, known, names)
        return PythonQuery(goal, named, terms.get(HOUSES), rewriter.constants, rewriter.literals)
    if made:
        raise NameError(f"name {made[0]!r} is not defined", name=made[0])
    return value


def _made(name: str, is_run: bool = True) -> Term:
    return anonymous() if name == "_" else var(name)


def _joined(items: Any, tail: Any) -> Term:
    """`(*items, *tail)`, where the tail may be unknown."""
    if is_var(tail) or issubclass(type(tail), ConsPair):
        return cons(*items, tail) if items else tail
    return type(items)((*items, *tail))


def _shapes(tree: ast.AST, names: Names, house: Any, size: int) -> Iterator[tuple[str, Term]]:
    """A house for each name whose field is read, and a street for a solution that is taken apart.

    That is, indexed, looped over, or handed to one of Python's own functions.
    """
    streets, held = {HOUSES}, list[ast.expr]()
    for node in ast.walk(tree):
        match node:
            case ast.Attribute(ast.Name(name), field) if field in house._fields:
                yield name, house()
            case ast.Call(ast.Name("solution"), [ast.Name(name)]):
                streets.add(name)
            case ast.Subscript(inner) | ast.Starred(inner) | ast.comprehension(iter=inner):
                held.append(inner)
            case ast.Call(function, args) if _is_plain(_look_up(function, names)):
                held += args
    for name in streets.intersection(node.id for node in held if isinstance(node, ast.Name)):
        yield name, tuple(house() for _ in range(size))


def _is_plain(function: object) -> bool:
    return isbuiltin(function) or isclass(function)


def with_variables_in_runs(node: Any, names: Names) -> Any:
    """A call of `run` is a query too, wherever it stands outside a definition."""

    class Runs(ast.NodeTransformer):
        def visit(self, inner: ast.AST) -> Any:
            if isinstance(inner, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
                return inner
            if isinstance(inner, ast.Call) and _is_run(_look_up(inner.func, names)):
                return _Variables(node, names, is_run=True).visit(inner)
            return self.generic_visit(inner)

    return ast.fix_missing_locations(Runs().visit(node))


def _is_run(function: object) -> bool:
    return isfunction(function) and unwrap(function) is relational.run


def is_variable_name(name: str) -> bool:
    return name == "_" or name.lstrip("_")[:1].isupper() or name.lstrip("_").isdecimal()


class _Variables(ast.NodeTransformer):
    """Puts a logic variable in the place of each name that stands for one within `scope`."""

    def __init__(
        self, scope: ast.AST, names: Names, is_run: bool = False, shaped: Container[str] = ()
    ) -> None:
        self.names, self.is_run, self.shaped = names, is_run, shaped
        self.literals: list[object] = []
        self.made: list[str] = []
        self.constants: list[str] = []
        self.local = {node.arg for node in ast.walk(scope) if isinstance(node, ast.arg)}
        self.local.update(names_in(scope, ast.Store))
        # What is called, indexed or has an attribute taken is no variable: it is a missing import.
        self.objects = {
            node.func if isinstance(node, ast.Call) else node.value
            for node in ast.walk(scope)
            if isinstance(node, ast.Call | ast.Attribute | ast.Subscript)
        }
        names[_MAKE], names[_JOIN] = _made, _joined

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if not _is_plain(_look_up(node.func, self.names)):
            self.literals += (arg.value for arg in node.args if isinstance(arg, ast.Constant))
            for given in (*node.args, *(keyword.value for keyword in node.keywords)):
                for item in given.elts if isinstance(given, ast.Tuple | ast.List) else [given]:
                    if isinstance(item, ast.Name) and is_variable_name(item.id) and item.id != "_":
                        value = _look_up(item, self.names)
                        is_bound = item.id in self.names or value is not None
                        if is_bound and item.id not in self.local and not is_var(value):
                            self.constants.append(item.id)
        return self.generic_visit(node)

    def visit_Tuple(self, node: ast.Tuple | ast.List) -> ast.AST:
        self.generic_visit(node)
        match node.elts:
            case [*items, ast.Starred(tail)] if isinstance(node.ctx, ast.Load):
                node.elts = items
                return ast.copy_location(
                    ast.Call(ast.Name(_JOIN, node.ctx), [node, tail], []), node
                )
        return node

    def visit_List(self, node: ast.List) -> ast.AST:
        return self.visit_Tuple(node)

    def visit_Name(self, node: ast.Name) -> ast.expr:
        name = node.id
        is_bound = name in self.names or name in self.local or hasattr(builtins, name)
        is_variable = name == "_" or ((is_variable_name(name) or name == HOUSES) and not is_bound)
        is_object = node in self.objects and name not in self.shaped
        if is_object or not isinstance(node.ctx, ast.Load) or not is_variable:
            return node
        self.made.append(name)
        args: list[ast.expr] = [ast.Constant(name), ast.Constant(self.is_run)]
        call = ast.Call(ast.Name(_MAKE, ast.Load()), args, [])
        return ast.copy_location(call, node)


def _is_foreign(value: object) -> bool:
    """True of what may be a kanren goal or a SymPy equation: only its variables give it away."""
    return isfunction(value) or type(value).__module__.startswith("sympy.")


def _may_be_query(node: ast.expr, names: Names) -> bool:
    """False of what is no goal, so that `print(Typo)` or `items.append(Typo)` does nothing."""
    if isinstance(node, ast.Tuple | ast.List):
        return any(_may_be_query(item, names) for item in node.elts)
    if not isinstance(node, ast.Call):
        return any(isinstance(inner, ast.Call) for inner in ast.walk(node))
    function = _look_up(node.func, names)
    if isclass(function):
        return issubclass(function, Goal) or function.__module__.startswith(("kanren", "sympy"))
    returns_nothing = getattr(function, "__annotations__", {}).get("return", Goal) is None
    return not (isbuiltin(function) or returns_nothing)


def _look_up(node: ast.expr, names: Names) -> object:
    """What a name or a dotted name is bound to."""
    match node:
        case ast.Name(name):
            return names.get(name, getattr(builtins, name, None))
        case ast.Attribute(owner, name):
            return getattr(_look_up(owner, names), name, None)
    return None


def names_in(tree: ast.AST, context: type[ast.expr_context] = ast.Load) -> list[str]:
    nodes = (node for node in ast.walk(tree) if isinstance(node, ast.Name))
    return [node.id for node in nodes if isinstance(node.ctx, context)]


def bound_in(tree: ast.AST) -> set[str]:
    """The names that some statements bind in their own scope."""
    match tree:
        case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
            return {name}
        case ast.alias(name, other):
            return {other or name.partition(".")[0]}
        case ast.Name(name, ast.Store()):
            return {name}
        case ast.comprehension():
            return set()
    return set().union(*map(bound_in, ast.iter_child_nodes(tree)))


def _named(goal: Goal, known: dict[str, Var], names: Names) -> dict[str, Var]:
    """The variables of a query that have names, as in `x = var()`, in the goal's own order."""
    by_token = {value.token: name for name, value in names.items() if isinstance(value, Var)}
    by_token |= {value.token: name for name, value in known.items()}
    found = variables((goal, list(known.values())))
    return {by_token[token]: value for token, value in found.items() if token in by_token}
