"""Whether an entry that ends with a full stop is Prolog, or Python with a full stop after it."""

import ast
import builtins
import re
from collections.abc import Container, Mapping

from relational.cli.repl.syntax.entries import CLAUSES, STOP, joined, parse
from relational.cli.repl.syntax.variables import HOUSES, bound_in, is_variable_name, names_in

# Prolog has these too, and Python's do nothing that a query could want.
_PROLOGS = ("consult", "float", "format", "var")
# Python would take a constraint of CLP(FD) for a comment.
_CONSTRAINT = re.compile(r"#(?:[=<>\\]|/\\)")


def is_prolog(text: str, names: Mapping[str, object], predicates: Container[str]) -> bool:
    """It is Python only if it makes sense as Python, with the `names` that there are.

    >>> [is_prolog(it, {"eq": eq}, ()) for it in ("eq(X, (1,)).", "eq(X, a).", "X is 1 + 2.")]
    [False, True, True]
    """
    if text.startswith(CLAUSES):
        return True
    if not STOP.search(text):
        return False
    source = STOP.sub("", text)
    if not (tree := parse(joined(source))):
        return not parse(text) or bool(_CONSTRAINT.search(text))
    if _has_python_terms(tree, names, predicates):
        return False
    if not _reads_as_prolog(text):
        # It is still Prolog, with a mistake, if it begins with a call that only Prolog could make.
        called = re.match(r"([a-z]\w*)\(", text)
        return called is not None and called[1] not in {*names, *vars(builtins)}
    used = set(names_in(tree)).difference(names_in(tree, ast.Store))
    unknown = (it for it in used if it not in names and not hasattr(builtins, it) and it != HOUSES)
    if any(not is_variable_name(it) for it in unknown) or _CONSTRAINT.search(text):
        return True
    if any(it in predicates or it in _PROLOGS for it in used):
        return True
    if any(isinstance(it, ast.Assign) for it in tree.body):
        return all(map(is_variable_name, bound_in(tree)))
    match tree.body:
        case [ast.Expr(ast.List([ast.Constant(str()), *_]))] | [ast.Expr(), ast.Expr(), *_]:
            return True
        case [ast.Expr(value)]:
            goals = value.elts if isinstance(value, ast.Tuple) else [value]
            tests = (names_in(it) for it in goals if isinstance(it, ast.Compare))
            pythons = {it for it in used if it in names and not is_variable_name(it)}
            return any(map(pythons.isdisjoint, tests)) or _has_bar(value)
    return False


def _has_python_terms(tree: ast.AST, names: Container[str], predicates: Container[str]) -> bool:
    """True if one of Python's names is called on a tuple, as in `membero(X, (1, 2))`."""
    for node in ast.walk(tree):
        match node:
            case ast.Call(ast.Name(name), args) if name in names and name not in predicates:
                if any(isinstance(it, ast.Tuple) for it in args):
                    return True
    return False


def _has_bar(tree: ast.AST) -> bool:
    ends = (it.elts[-1] for it in ast.walk(tree) if isinstance(it, ast.List) and it.elts)
    return any(isinstance(it, ast.BinOp) and isinstance(it.op, ast.BitOr) for it in ends)


def _reads_as_prolog(text: str) -> bool:
    from relational.prolog.toplevel import is_term

    return bool(_CONSTRAINT.search(text)) or is_term(text)
