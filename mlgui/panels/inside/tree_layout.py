"""Where a tree's boxes go, and which of them are folded away."""

from collections.abc import Callable
from dataclasses import replace

from algorithms.core.views import TreeDiagram

FOLDED = " ▸"


def laid_out(parents: tuple[int, ...], widths: list[float], gap: float) -> list[float]:
    """The middle of each box, with each subtree as close to its neighbour as their edges allow."""
    children: list[list[int]] = [[] for _ in parents]
    for node, parent in enumerate(parents[1:], 1):
        children[parent].append(node)
    offsets = [0.0] * len(parents)  # from the parent
    edges: dict[int, list[tuple[float, float]]] = {}  # of each subtree, depth by depth
    for node in reversed(range(len(parents))):
        below: list[tuple[float, float]] = []
        for child in children[node]:
            own = edges.pop(child)
            shift = max((a[1] - b[0] + gap for a, b in zip(below, own, strict=False)), default=0.0)
            own = [(left + shift, right + shift) for left, right in own]
            shared = [(a[0], b[1]) for a, b in zip(below, own, strict=False)]
            below, offsets[child] = shared + max(below, own, key=len)[len(shared) :], shift
        middle = offsets[children[node][-1]] / 2 if children[node] else 0.0
        for child in children[node]:
            offsets[child] -= middle
        half = widths[node] / 2
        edges[node] = [(-half, half), *((left - middle, right - middle) for left, right in below)]
    for node, parent in enumerate(parents[1:], 1):
        offsets[node] += offsets[parent]
    return offsets


def depths(tree: TreeDiagram) -> list[int]:
    found = [0]
    for parent in tree.parents[1:]:
        found.append(found[parent] + 1)
    return found


def folded(tree: TreeDiagram, is_open: Callable[[int], bool]) -> tuple[TreeDiagram, list[int]]:
    """Without what lies below the closed boxes; and each box's number in the whole tree."""
    places = {0: 0}
    for node, parent in enumerate(tree.parents[1:], 1):
        if parent in places and is_open(parent):
            places[node] = len(places)
    nodes, closed = list(places), {n for n in tree.parents[1:] if not is_open(n)}
    shown = replace(
        tree,
        parents=tuple(places.get(tree.parents[n], -1) for n in nodes),
        branches=tuple(tree.branches[n] for n in nodes),
        lines=tuple((tree.lines[n][0], tree.lines[n][1] + FOLDED * (n in closed)) for n in nodes),
        details=tuple(tree.details[n] for n in nodes),
        shares=tree.shares[nodes],
        lit=None if tree.lit is None else places.get(tree.lit),
        cut_off=frozenset(places[n] for n in tree.cut_off if n in places),
    )
    return shown, nodes


def way_down_to(tree: TreeDiagram, node: int | None) -> set[int]:
    """The node and those above it."""
    found = set()
    while node is not None and node >= 0:
        found.add(node)
        node = tree.parents[node]
    return found
