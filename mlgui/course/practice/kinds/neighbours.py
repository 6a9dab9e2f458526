"""Questions that go by distances: nearest neighbours, DBSCAN and hierarchical clustering."""

from collections.abc import Iterable
from random import Random
from typing import Any

import numpy as np

from algorithms.core.arithmetic import num, sqrt, total
from algorithms.core.explanation import Working
from algorithms.core.marks import Dots, Ellipse, Role
from algorithms.registry import create
from mlgui.course.answers import written
from mlgui.course.practice.kinds import parts
from mlgui.course.practice.kinds.parts import worked
from mlgui.course.practice.question import Diagram, Kind, Part, Question

CLASSES, WEIGHTINGS = ("−1", "+1"), ("uniform", "distance")


def _listed(values: Iterable[Any]) -> str:
    return ", ".join(map(written, values)) or "none"


def vote(chance: Random) -> Question | None:
    X, (query,) = np.split(parts.grid_points(chance, 0, 7, 8), [7])
    t, squares = parts.both_labels(chance, 7), ((X - query) ** 2).sum(axis=1)
    order = np.argsort(squares)
    one, three = (parts.final_model(create("knn", k=k), X, t).predict([query])[0] for k in (1, 3))
    if not np.diff(squares[order[:4]]).all() or (one == three and chance.random() < 0.7):
        return None
    square = squares[order[2]]
    solution: list[str | Working] = [
        f"The squared distances from x₀ are, in the table's order, {_listed(squares)}.",
        f"So the nearest are points {_listed(order[:3] + 1.0)}, in that order.",
        worked("d", "", sqrt(square), np.sqrt(square)),
        f"The nearest has t = {CLASSES[int(one > 0)]}. The labels of all three add up to "
        f"{written(t[order[:3]].sum())}, so their vote is {CLASSES[int(three > 0)]}.",
    ]
    return Question(
        "Classify x₀ by its nearest neighbours, with Euclidean distance. How far away is the third "
        "nearest, and what is the class with k = 1 and with k = 3?",
        table=parts.table_of(X, t=t),
        given={"x₀": query},
        parts=(
            Part("third distance", np.sqrt(square), slips={"That is its square.": square}),
            Part("k = 1", int(one > 0), options=CLASSES),
            Part("k = 3", int(three > 0), options=CLASSES),
        ),
        solution=solution,
        figure=Diagram(
            parts.box_of(X, query),
            [*parts.numbered(X, t), Dots(query[None], "diamond", 14, ("x₀",))],
            [Ellipse(query, np.sqrt(square) * np.eye(2), role=Role.ACCENT, dash="dashed")],
            key="In the picture, the circle reaches the third neighbour.",
        ),
    )


def local_mean(chance: Random) -> Question | None:
    places = np.array(chance.sample(range(13), 6), dtype=float)
    x, query, t = np.sort(places[1:]), places[0], parts.wholes(chance, 0, 9, 5)
    d = np.abs(x - query)
    near = np.argsort(d)[:3]
    if not np.diff(d[near]).all() or t[near[0]] == t[near[1]]:
        return None
    near, learners = near[:2], (create("knn-regression", k=2, weighting=w) for w in WEIGHTINGS)
    plain, weighted = (parts.final_model(each, x, t).predict([query])[0] for each in learners)
    weights = total(1 / num(d[n]) for n in near)
    solution: list[str | Working] = [
        f"The two nearest are points {_listed(near + 1.0)}, at distances {_listed(d[near])}.",
        worked("y", "", total(t[near]) / 2, plain),
        "With weights, divide by their sum and not by k.",
        worked("y", "", total(num(t[n]) / d[n] for n in near).over(weights), weighted),
    ]
    by_distance = t[near] @ d[near] / d[near].sum()
    slips = {
        "Divide by the sum of the weights, not by k.": np.sum(t[near] / d[near]) / 2,
        "That weights by d, so the farther point counts for more.": by_distance,
    }
    xy = np.column_stack([x, t])
    return Question(
        "Predict the target at x₀ from its two nearest neighbours: first with equal weights, and "
        "then with each weighted by 1/distance.",
        table={"x": x, "t": t},
        given={"x₀": query},
        parts=(Part("equal weights", plain), Part("by 1/distance", weighted, slips=slips)),
        solution=solution,
        figure=Diagram(
            parts.box_of(xy, np.array([query, plain])), parts.numbered(xy), (), ("x", "t"), False
        ),
    )


def density(chance: Random) -> Question | None:
    x = parts.ascending(chance, range(24), 9)
    radius, least = chance.choice((2, 3)), chance.choice((3, 4))
    model = parts.final_model(create("dbscan", radius=radius, min_points=least), x, x)
    clusters, counts = model.predict(x), (np.abs(x[:, None] - x) <= radius).sum(axis=1)
    cores, noise = len(model.cores), int(np.sum(clusters < 0))
    if not (cores and noise and cores + noise < 9):
        return None
    groups = (f"{{{_listed(x[clusters == k])}}}" for k in range(clusters.max() + 1))
    solution: list[str | Working] = [
        f"Counting itself, each point has this many within ε: {_listed(counts + 0.0)}.",
        f"So the core points are at {_listed(x[model.cores])}.",
        "Core points within ε of one another share a cluster, and take their other neighbours in "
        f"as its border. That gives {' and '.join(groups)}. The noise is "
        f"{_listed(x[clusters < 0])}.",
        worked(r"\text{border}", "", num(9) - cores - noise, 9 - cores - noise),
    ]
    return Question(
        "Run DBSCAN on these points. A core point has at least m points within ε, counting itself "
        "and any exactly ε away. How many core points, clusters and noise points are there?",
        table={"x": x},
        given={"ε": radius, "m": least},
        parts=(
            Part("core points", cores, slips={"A point counts itself.": np.sum(counts > least)}),
            Part("clusters", clusters.max() + 1),
            Part("noise points", noise, slips={"A border point is not noise.": 9 - cores}),
        ),
        solution=solution,
        figure=parts.on_a_line(x),
    )


def merges(chance: Random) -> Question | None:
    x = parts.ascending(chance, range(25), 5)
    if len(set(np.abs(x[:, None] - x).ravel())) < 11:  # so that no two distances tie
        return None
    solution, heights = list[str | Working](), []
    for linkage, ends in (("single", "nearest"), ("complete", "farthest")):
        model = parts.final_model(create("hierarchical", k=1, linkage=linkage), x, x)
        heights.append(model.heights)
        solution.append(
            f"With {linkage} linkage, clusters are as far apart as their {ends} points."
        )
        members = {n: x[[n]] for n in range(5)}
        for m, ((a, b), height) in enumerate(zip(model.merges, model.heights, strict=True), 1):
            A, B = members[a], members.pop(b)
            low, high = (A[-1], B[0]) if linkage == "single" else (A[0], B[-1])
            solution.append(f"{{{_listed(A)}}} joins {{{_listed(B)}}}.")
            solution.append(worked(f"h_{m}", "", num(high) - low, height))
            members[a] = np.append(A, B)
    return Question(
        "Cluster these points hierarchically. Give the heights of the four merges in order, with "
        "single linkage and then with complete linkage.",
        table={"x": x},
        parts=(
            Part("single", heights[0], slips={"That is complete linkage.": heights[1]}),
            Part("complete", heights[1], slips={"That is single linkage.": heights[0]}),
        ),
        solution=solution,
        figure=parts.on_a_line(x),
    )


KINDS = (
    Kind("knn", "A vote of neighbours", "neighbours", vote, 5),
    Kind("knn-regression", "A mean of neighbours", "neighbours", local_mean, 4),
    Kind("dbscan", "Core, border and noise", "dbscan", density, 6),
    Kind("hierarchical", "The heights of a dendrogram", "hierarchical", merges, 8),
)
