"""Lines and tables, as plain aligned text or as HTML. Users' text stays text in both."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from relational.escaping import harmless


class Sheet(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[str]]


# A table, or the lines of a paragraph.
Block = Sheet | list[str]


def text(blocks: Iterable[Block], draw: Callable[[Sheet], list[str]] | None = None) -> str:
    """The blocks that are not empty, with a blank line between them. `draw` lays tables out.

    >>> print(text([["Two rows."], Sheet(["名前", "pet"], [["Al", "cat"], ["Beatrix", "dog"]])]))
    Two rows.
    <BLANKLINE>
    名前     pet
    -------  ---
    Al       cat
    Beatrix  dog
    """
    return "\n\n".join(
        "\n".join((draw or _aligned)(block) if isinstance(block, Sheet) else map(harmless, block))
        for block in blocks
        if block
    )


def html(blocks: Iterable[Block]) -> str:
    from html import escape

    def row(tag: str, cells: Iterable[str]) -> str:
        return f"<tr>{''.join(f'<{tag}>{escape(harmless(cell))}</{tag}>' for cell in cells)}</tr>"

    def element(block: Block) -> str:
        if not isinstance(block, Sheet):
            lines = "<br>".join(escape(harmless(line)) for line in block)
            return f'<p style="white-space: pre-wrap">{lines}</p>'
        body = "".join(row("td", cells) for cells in block.rows)
        return f"<table><thead>{row('th', block.header)}</thead><tbody>{body}</tbody></table>"

    # These classes stop Jupyter from reading "$10 ... $15" as mathematics.
    content = "\n".join(element(block) for block in blocks if block)
    return f'<div class="tex2jax_ignore mathjax_ignore">{content}</div>'


def notes(remarks: Iterable[str]) -> list[str]:
    """The paragraph of remarks on how a puzzle was read."""
    return [f"Note: {remark}" for remark in remarks]


def width(cell: str) -> int:
    """How many columns of a terminal `cell` fills."""
    if cell.isascii():
        return len(cell)
    from wcwidth import wcswidth

    return wcswidth(cell)


def _aligned(table: Sheet) -> list[str]:
    header, *rows = ([harmless(cell) for cell in row] for row in (table.header, *table.rows))
    widths = [max(map(width, column)) for column in zip(header, *rows, strict=True)]
    return [
        "  ".join(
            cell + " " * (wide - width(cell)) for cell, wide in zip(row, widths, strict=True)
        ).rstrip()
        for row in (header, ["-" * wide for wide in widths], *rows)
    ]
