"""A tree of statements as text and as HTML. A large one is folded, and nothing here recurses."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

# What a folded tree keeps to: a few screens, on which a line wraps at most twice.
_MOST_LINES = 200
_MOST_CHILDREN = 25
_LONGEST_LABEL = 240
# It shows the most of these numbers of levels that fits, and then the last few of a deep branch.
_TOP_LEVELS = (20, 12, 8, 5, 3, 2, 1)
_BOTTOM_LEVELS = 4


class Tree:
    """A statement, and in `because` the statements that it rests on. Subtrees may be shared."""

    because: tuple[Tree, ...] = ()

    def label(self) -> str:
        raise NotImplementedError

    def text(self, fold: bool = True) -> str:
        """The tree as lines of text. One that is not folded is whole, however large."""
        return as_text(rows([self], fold))

    def __repr__(self) -> str:
        return self.text()

    def _repr_html_(self) -> str:
        return as_html(rows([self]))


class Note(Tree):
    def __init__(self, words: str, because: Sequence[Tree] = ()) -> None:
        self.words, self.because = words, tuple(because)

    def label(self) -> str:
        return self.words


class TreeLine(NamedTuple):
    depth: int
    is_last: bool
    label: str


def rows(roots: Sequence[Tree], fold: bool = True) -> list[TreeLine]:
    """Some trees, a row for each node, from the top down."""
    heights = _heights(roots)
    if not fold:
        return list(_walk(roots, heights, None))
    for top in _TOP_LEVELS:
        found = list(islice(_walk(roots, heights, top), _MOST_LINES + 1))
        if len(found) <= _MOST_LINES:
            return found
    return [*found, TreeLine(0, True, "... and more")]


def _heights(roots: Sequence[Tree]) -> dict[Tree, int]:
    heights: dict[Tree, int] = {}
    stack = [(root, False) for root in roots]
    while stack:
        node, is_ready = stack.pop()
        if is_ready:
            heights[node] = 1 + max((heights[child] for child in node.because), default=0)
        elif node not in heights:
            stack += [(node, True), *[(child, False) for child in node.because]]
    return heights


def _walk(roots: Sequence[Tree], heights: dict[Tree, int], top: int | None) -> Iterator[TreeLine]:
    shown: set[int] = set()
    stack = [(root, 0, True) for root in reversed(roots)]
    while stack:
        node, depth, is_last = stack.pop()
        label, children = node.label(), node.because
        if top is not None and len(label) > _LONGEST_LABEL:
            label = f"{label[: _LONGEST_LABEL // 2]} ... {label[-_LONGEST_LABEL // 2 :]}"
        if children and id(children) in shown:
            label, children = f"{label}  (as above)", ()
        elif node in heights:
            shown.add(id(children))
        if top is not None and depth == top and children:
            children = _skip_levels(children, heights)
        if top is not None and len(children) > _MOST_CHILDREN + 1:
            more = Note(f"... and {len(children) - _MOST_CHILDREN:,} more")
            children = (*children[:_MOST_CHILDREN], more)
        yield TreeLine(depth, is_last, label)
        stack += [(child, depth + 1, not place) for place, child in enumerate(reversed(children))]


def _skip_levels(children: tuple[Tree, ...], heights: dict[Tree, int]) -> tuple[Tree, ...]:
    """In place of tall subtrees, the end of their deepest branch."""
    tallest = max(children, key=heights.__getitem__)
    skipped = heights[tallest] - _BOTTOM_LEVELS
    if skipped <= _BOTTOM_LEVELS:
        return children
    for _ in range(skipped):
        tallest = max(tallest.because, key=heights.__getitem__)
    return (Note(f"... {skipped:,} levels are folded", [tallest]),)


def as_text(found: Sequence[TreeLine]) -> str:
    lines: list[str] = []
    rails: list[str] = []
    for depth, is_last, label in found:
        del rails[max(depth - 1, 0) :]
        if depth:
            label = "".join(rails) + ("└─ " if is_last else "├─ ") + label
            rails.append("   " if is_last else "│  ")
        lines.append(label)
    return "\n".join(lines)


def as_html(found: Sequence[TreeLine]) -> str:
    """Nested `details` elements, which a reader can close."""
    from html import escape

    # These classes stop Jupyter from reading "$10 ... $15" as mathematics.
    pieces = ['<div class="tex2jax_ignore mathjax_ignore" style="font-family: monospace">']
    following = [*(row.depth for row in found[1:]), 0]
    for (depth, _, label), after in zip(found, following, strict=False):
        if after > depth:
            pieces.append(
                f'<details open><summary style="display: list-item">{escape(label)}</summary>'
                '<div style="margin-left: .3em; padding-left: 1.2em; border-left: 1px solid #8886">'
            )
        else:
            pieces += [f"<div>{escape(label)}</div>", "</div></details>" * (depth - after)]
    return "".join(pieces) + "</div>"
