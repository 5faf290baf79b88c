"""Which names in an expression are logic variables, and which values are goals.

Python cannot tell a query from any other expression until it has the value. So names are made
variables wherever a query is possible, and are reported as undefined if none comes of it.
"""

import ast
import builtins
from inspect import isbuiltin, isclass, isfunction, unwrap
from typing import Any, NamedTuple

from unification import Var

import relational
from relational.logic import Goal, anonymous, lall, var, variables

Names = dict[str, Any]

# The street of the current puzzle, as queries call it.
HOUSES = "houses"
_MAKE = "__variable__"


class Query(NamedTuple):
    """A goal, its variables by name, and the names that look like variables but are classes."""

    goal: Goal
    variables: dict[str, Var]
    classes: list[str]


def evaluate(expression: ast.expr, names: Names, filename: str) -> Any:
    """The value of an expression that stands alone: a `Query` if it is a goal, or several."""
    expression = with_variables_in_runs(expression, names)
    rewriter = _Variables(expression, names)
    if _may_be_query(expression, names):
        expression = rewriter.visit(expression)
    made = rewriter.made
    used = _names_in(expression)
    code = compile(ast.fix_missing_locations(ast.Expression(expression)), filename, "eval")
    value = eval(code, names)
    known = {name: var(name) for name in made if name != "_"}
    known |= {name: names[name] for name in used if isinstance(names.get(name), Var)}
    goals = value if type(value) in (tuple, list) else [value]
    if any(isinstance(goal, Goal) or (known and _is_foreign(goal)) for goal in goals):
        goal = lall(*goals)
        return Query(goal, _named(goal, known, names), rewriter.classes)
    if made:
        raise NameError(f"name {made[0]!r} is not defined", name=made[0])
    return value


def with_variables_in_runs(node: Any, names: Names) -> Any:
    """A call of `run` is a query too, wherever it stands outside a definition."""

    class Runs(ast.NodeTransformer):
        def visit(self, inner: ast.AST) -> Any:
            if isinstance(inner, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
                return inner
            if isinstance(inner, ast.Call) and _is_run(_look_up(inner.func, names)):
                return _Variables(node, names).visit(inner)
            return self.generic_visit(inner)

    return ast.fix_missing_locations(Runs().visit(node))


def _is_run(function: object) -> bool:
    return isfunction(function) and unwrap(function) is relational.run


def is_variable_name(name: str) -> bool:
    return name == "_" or name.lstrip("_")[:1].isupper()


class _Variables(ast.NodeTransformer):
    """Puts a logic variable in the place of each name that stands for one within `scope`."""

    def __init__(self, scope: ast.AST, names: Names) -> None:
        self.names = names
        self.made: list[str] = []
        self.classes: list[str] = []
        self.local = {node.arg for node in ast.walk(scope) if isinstance(node, ast.arg)}
        self.local.update(_names_in(scope, ast.Store))
        # What is called, indexed or has an attribute taken is no variable: it is a missing import.
        self.objects = {
            node.func if isinstance(node, ast.Call) else node.value
            for node in ast.walk(scope)
            if isinstance(node, ast.Call | ast.Attribute | ast.Subscript)
        }
        names[_MAKE] = lambda name: anonymous() if name == "_" else var(name)

    def visit_Name(self, node: ast.Name) -> ast.expr:
        name = node.id
        is_bound = name in self.names or name in self.local or hasattr(builtins, name)
        is_variable = name == "_" or ((is_variable_name(name) or name == HOUSES) and not is_bound)
        if node in self.objects or not isinstance(node.ctx, ast.Load):
            return node
        if not is_variable:
            if is_variable_name(name) and isclass(_look_up(node, self.names)):
                self.classes.append(name)
            return node
        self.made.append(name)
        call = ast.Call(ast.Name(_MAKE, ast.Load()), [ast.Constant(name)], [])
        return ast.copy_location(call, node)


def _is_foreign(value: object) -> bool:
    """True of what may be a kanren goal or a SymPy equation: only its variables give it away."""
    return isfunction(value) or type(value).__module__.startswith("sympy.")


def _may_be_query(node: ast.expr, names: Names) -> bool:
    """False where we can tell, so that `print(Typo)` or `items.append(Typo)` does nothing."""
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


def _names_in(tree: ast.AST, context: type[ast.expr_context] = ast.Load) -> list[str]:
    nodes = (node for node in ast.walk(tree) if isinstance(node, ast.Name))
    return [node.id for node in nodes if isinstance(node.ctx, context)]


def _named(goal: Goal, known: dict[str, Var], names: Names) -> dict[str, Var]:
    """The variables of a query that have names, as in `x = var()`, in the goal's own order."""
    by_token = {value.token: name for name, value in names.items() if isinstance(value, Var)}
    by_token |= {value.token: name for name, value in known.items()}
    found = variables((goal, list(known.values())))
    return {by_token[token]: value for token, value in found.items() if token in by_token}
