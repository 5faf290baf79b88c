"""Recursion in the call graph."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

Vertex = TypeVar("Vertex", bound=Hashable)


def components(
    vertices: Iterable[Vertex], following: Callable[[Vertex], Iterable[Vertex]]
) -> Iterator[list[Vertex]]:
    """The strongly connected components, each after those that it leads to.

    This is Gabow's path-based algorithm, with a stack in place of recursion.
    """
    depths: dict[Vertex, int | None] = {}  # None once a vertex has its component.
    path: list[Vertex] = []
    roots: list[int] = []
    stack: list[tuple[int | None, Iterator[Vertex]]] = [(None, iter(vertices))]
    while stack:
        depth, others = stack[-1]
        for vertex in others:
            if vertex not in depths:
                depths[vertex] = len(path)
                roots.append(len(path))
                stack.append((len(path), iter(following(vertex))))
                path.append(vertex)
                break
            while (known := depths[vertex]) is not None and roots[-1] > known:
                roots.pop()
        else:
            stack.pop()
            if roots and roots[-1] == depth:
                component = path[roots.pop() :]
                del path[depth:]
                depths.update(dict.fromkeys(component))
                yield component
