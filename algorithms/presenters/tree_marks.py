"""A tree on the canvas, where each of its questions is a straight cut, and as a diagram."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from algorithms.core import drawing
from algorithms.core.arrays import Floats
from algorithms.core.data import Data
from algorithms.core.marks import Field, Mark, Segments
from algorithms.core.viewport import Viewport
from algorithms.core.views import TreeDiagram
from algorithms.core.wording import count, show
from algorithms.numerics.tree import Tree
from algorithms.presenters.tree_words import conditions, prediction, question_at

MOST_CUTS, MOST_BOXES = 300, 95


def column_on_canvas(view: Viewport, j: int) -> tuple[Floats, float]:
    """Column j on the slice is slope · (x, y) + offset."""
    if view.plane is None:
        return np.eye(2)[j], 0.0
    return view.plane.basis[:, j], float(view.plane.origin[j])


def divided(view: Viewport, cell: Floats, j: int, threshold: float) -> tuple[Floats, ...]:
    """A convex outline's parts below and above a threshold, and the two ends of the cut if any."""
    slope, offset = column_on_canvas(view, j)
    heights, corners = (cell @ slope + offset - threshold).tolist(), cell.tolist()
    parts: tuple[list[list[float]], ...] = [], [], []
    for k, height in enumerate(heights):
        if (height > 0) != (heights[k - 1] > 0):
            (x, y), (x0, y0), share = corners[k], corners[k - 1], height / (height - heights[k - 1])
            for part in parts:
                part.append([x + (x0 - x) * share, y + (y0 - y) * share])
        parts[height > 0].append(corners[k])
    return tuple(np.array(part).reshape(-1, 2) for part in parts)


def cells(view: Viewport, tree: Tree) -> tuple[dict[int, Floats], dict[int, Floats]]:
    """By node: its outline, if the slice meets it, and the ends of its cut.

    A category has no place on the canvas, so nothing beneath one is drawn.
    """
    outlines, cuts, children = {0: view.box.corners}, dict[int, Floats](), tree.children
    waiting = [0]
    for node in waiting:
        if tree.branches[node] == 2 and len(cuts) < MOST_CUTS:
            *sides, cut = divided(view, outlines[node], tree.features[node], tree.thresholds[node])
            cuts |= {node: cut} if len(cut) == 2 else {}
            for child, side in enumerate(sides, int(children[node])):
                if len(side):
                    outlines[child] = side
                    waiting.append(child)
    return outlines, cuts


def cut_lines(cuts: list[Floats], **style: Any) -> Segments:
    ends = np.reshape(cuts, (-1, 2, 2))
    return Segments(ends[:, 0], ends[:, 1], **style)


def shading(view: Viewport, y: Floats) -> Iterator[Mark]:
    """Without a contour, which would round off the corners that the cuts show exactly."""
    return (mark for mark in drawing.regions(view, y, 0.7) if isinstance(mark, Field))


def diagram(data: Data, tree: Tree, lit: int | None = None, caption: str = "") -> TreeDiagram:
    shown = tree.keeping((tree.branches > 0) & (tree.children + tree.branches <= MOST_BOXES))
    if not shown.branches[0]:
        shown = tree.keeping((tree.branches > 0) & (tree.numbers == 0))
    nodes = range(len(shown.branches))
    asked = {n: question_at(data, tree, n) for n in nodes if tree.branches[n]}
    cut_off = frozenset(n for n in asked if not shown.branches[n])
    lines, details = [], []
    for n in nodes:
        size, counts = tree.sizes[n], tree.values[n] * tree.sizes[n]
        few = data.task == "classify" and len(counts) <= 4
        below = " | ".join(f"{each:.0f}" for each in counts) if few else f"N = {size}"
        lines.append(
            (
                asked[n][0] if n in asked else prediction(data, tree, n),
                below + " …" * (n in cut_off),
            )
        )
        details.append(
            f"{' and '.join(conditions(data, tree, n)) or 'The root'}: {count(size, 'point')}, "
            f"impurity {show(tree.impurities[n])}, predicts {prediction(data, tree, n)}."
        )
    parents, children = shown.parents.tolist(), shown.children
    branches = ["", *(asked[parents[n]][1][n - children[parents[n]]] for n in nodes[1:])]
    if data.task == "classify":
        shares, roles = shown.values, tuple(range(len(data.classes)))
        counted = " The numbers count each class." * (len(roles) <= 4)
    else:
        shares, roles = drawing.target_shares(shown.values[:, 0], data.t), drawing.TARGET_ROLES
        counted = " A leaf predicts its points' mean."
    more = " Only the top is drawn." * (len(nodes) < len(tree.branches))
    return TreeDiagram(
        tuple(parents),
        tuple(branches),
        tuple(lines),
        tuple(details),
        shares,
        roles,
        lit if lit in nodes else None,
        cut_off,
        caption=(caption + counted + more).strip(),
    )
