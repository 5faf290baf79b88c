"""Puzzles and queries, written out for people and for other programs.

    stored                text and JSON, which read back
    draft                 a paste as a file to finish
    csp, symbolic, latex  the constraint problem: as text, in SymPy, typeset
    prolog                puzzles and queries as Prolog programs
    generated             new puzzles, with a text that is sure to read back
    html                  an explanation as a page

Each name loads its module on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from relational.export.csp import to_csp as to_csp
    from relational.export.errors import ExportError as ExportError
    from relational.export.html import to_html as to_html
    from relational.export.latex import to_latex as to_latex
    from relational.export.prolog.clpfd import to_clpfd as to_clpfd
    from relational.export.prolog.listing import relation_to_prolog as relation_to_prolog
    from relational.export.prolog.query import query_to_prolog as query_to_prolog
    from relational.export.prolog.textbook import to_prolog as to_prolog
    from relational.export.stored import to_json as to_json
    from relational.export.stored import to_text as to_text
    from relational.export.symbolic import to_sympy as to_sympy

_MODULES = {
    "ExportError": "errors",
    "query_to_prolog": "prolog.query",
    "relation_to_prolog": "prolog.listing",
    "to_clpfd": "prolog.clpfd",
    "to_csp": "csp",
    "to_html": "html",
    "to_json": "stored",
    "to_latex": "latex",
    "to_prolog": "prolog.textbook",
    "to_sympy": "symbolic",
    "to_text": "stored",
}

__all__ = [*_MODULES]


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
