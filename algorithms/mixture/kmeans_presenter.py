"""k-means in words and marks."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from algorithms.bayes.gaussian_drawing import mean_marks
from algorithms.bayes.gaussian_working import FEW
from algorithms.core import drawing
from algorithms.core.algorithm import Step
from algorithms.core.arithmetic import num, total
from algorithms.core.arrays import Floats, Ints
from algorithms.core.explanation import Explanation, Working, work
from algorithms.core.marks import Dots, Handle, Mark, Role, Segments, Tint
from algorithms.core.presenter import Insides, Moment, Presenter
from algorithms.core.views import Column, Curve
from algorithms.core.wording import count, show, show_point
from algorithms.mixture.centres import chances, squared_distances
from algorithms.mixture.cluster_drawing import bar_chart, cells, trails
from algorithms.mixture.kmeans import KMeans, KMeansModel, KMeansState, clusters_of, squared_errors

Now = Moment[KMeans, KMeansState, KMeansModel]
MOST_SPOKES = 400  # more lines than this would hide the points


class KMeansPresenter(Presenter[KMeans, KMeansState, KMeansModel]):
    def pseudocode(self, algorithm: KMeans) -> tuple[str, ...]:
        return (
            "place k centres",
            "give each point to its nearest centre",
            "send an empty centre to the farthest point",
            "move each centre to its points' mean",
            "repeat from 2 until nothing moves",
        )

    def curves(self, algorithm: KMeans) -> tuple[Curve, ...]:
        return (Curve("sse", "SSE (a sum)"),)

    def explain(self, m: Now) -> Explanation:
        phases = {"seed": _seed, "assign": _assign, "relocate": _relocate, "update": _update}
        return phases.get(m.after.phase, _start)(m)

    def marks(self, m: Now) -> Iterator[Mark]:
        X, centres, clusters = m.data.X, m.after.centres, m.after.clusters
        K = len(centres)
        if K > 1:
            scale = ((m.view.box.top - m.view.box.bottom) / 8) ** 2
            yield from cells(m.view, m.model.grid(m.view.xs, m.view.ys), scale, "cell edge")
        if clusters is not None:
            yield Tint(m.data.ids, np.eye(K)[clusters], tuple(range(K)), key="clusters")
            if m.data.N <= MOST_SPOKES:
                yield Segments(
                    X, centres[clusters], ink=Role.GUIDE, width=1, opacity=0.3, key="spokes"
                )
        if m.algorithm.k > K:
            yield _chance_rings(m)
        elif m.trail.shape[1:] == (1 + centres.size,):
            yield from trails(m.trail[m.trail[:, 0] == K, 1:].reshape(-1, K, 2))
        if m.after.phase == "assign" and len(changed := _changed(m)):
            yield Dots(X[changed], "ring", 17, ink=Role.ACTIVE, width=1, legend="changed cluster")
        if m.after.phase == "assign":
            yield drawing.chosen_points(m, "n", rows=(_example(m),))
        elif m.after.touched:
            yield drawing.chosen_points(m)
        yield from mean_marks(centres, "centre")
        if m.algorithm.k == K:
            for k, centre in enumerate(centres):
                yield Handle(centre, f"Drag to move centre {k + 1}", ink=k, key=f"move {k}")

    def insides(self, m: Now) -> Insides:
        sizes = np.bincount(clusters_of(m.data, m.after), minlength=len(m.after.centres))
        return {
            "SSE by cluster": lambda: bar_chart(
                _subtotals(m),
                "cluster",
                "SSE",
                "Each bar adds up the squared distances from one centre to its points.",
            ),
            "Cluster sizes": lambda: bar_chart(
                sizes.astype(float), "cluster", "points", "How many points each centre has."
            ),
        }

    def columns(self, m: Now) -> Iterator[Column]:
        ids, K = m.data.ids, len(m.after.centres)
        names = tuple(str(k + 1) for k in range(K))
        yield Column("cluster", "The point's cluster", ids, clusters_of(m.data, m.after), names)
        errors = squared_errors(m.data, m.after)
        yield Column("d²", "The squared distance to its cluster's centre", ids, errors)
        if m.algorithm.k > K:
            odds = chances(m.data, m.after.centres, m.algorithm.seeding)
            yield Column("chance", "Its chance of being the next centre", ids, odds)

    def describe(self, m: Now, row: int) -> str:
        k, error = clusters_of(m.data, m.after)[row], squared_errors(m.data, m.after)[row]
        return f"Point {m.number(row)} is in cluster {k + 1} and adds {show(error)} to the SSE."

    def readout(self, model: KMeansModel, x: Floats) -> str:
        squares = squared_distances(x, model.centres)[:, 0]
        return f"cluster {squares.argmin() + 1}, {show(np.sqrt(squares.min()))} from its centre"

    def track(self, step: Step[KMeansState, KMeansModel]) -> Floats:
        """How many centres there are so far, then room for all k."""
        assert isinstance(step.algorithm, KMeans)
        centres = step.state.centres
        missing = (step.algorithm.k - len(centres)) * step.data.p
        return np.concatenate([[len(centres)], centres.ravel(), np.zeros(missing)])

    def drag(
        self, algorithm: KMeans, model: KMeansModel, handles: Mapping[str, Floats], key: str
    ) -> dict[str, Any]:
        centres = model.centres.copy()
        centres[int(key.split()[-1])] = handles[key]
        return {"centres": centres}


def _start(m: Now) -> Explanation:
    K, rows = len(m.after.centres), m.after.touched
    if len(rows) == 1:
        text = f"The first centre goes on point {m.number(rows[0])}, drawn at random."
    elif rows:
        text = f"The {K} centres go on {K} different points, drawn at random."
    else:
        text = f"The run starts from {count(K, 'centre')} already placed."
    if m.algorithm.k > K:
        text += f" The rings show each point's chance of being centre {K + 1}."
    else:
        text += f" With each point at its nearest centre the SSE is {show(m.metrics['sse'])}."
    return Explanation("Start", text, 0, (_sse(m),))


def _seed(m: Now) -> Explanation:
    n, k, earlier = m.after.touched[0], len(m.after.centres), m.previous.state.centres
    D2 = squared_distances(m.data.X, earlier).min(axis=0)
    chance = chances(m.data, earlier, m.algorithm.seeding)[n]
    text = (
        f"Centre {k} goes on point {m.number(n)}, which lay D = {show(np.sqrt(D2[n]))} from the "
        "nearest centre."
    )
    working = [_sse(m)]
    if m.algorithm.seeding == "kmeans++":
        text += f" k-means++ draws in proportion to D², giving it a {show(100 * chance)}% chance."
        formula = r"\frac{D_n^2}{\sum_i D_i^2}"
        working.insert(
            0,
            work(
                f"P_{{{m.number(n)}}}",
                formula,
                num(D2[n]) / D2.sum(),
                chance,
                given={"D_n^2": D2[n], r"\sum_i D_i^2": D2.sum()},
            ),
        )
    return Explanation(f"Place centre {k}", text, 0, tuple(working))


def _assign(m: Now) -> Explanation:
    changed = _changed(m)
    n = _example(m)
    x, centres = m.data.X[n], m.after.centres
    squares = squared_distances(x[None], centres)[:, 0]
    closest = np.argsort(squares, kind="stable")[:2]
    if m.previous.state.clusters is None:
        text = "Each point joins its nearest centre."
    elif len(changed):
        text = f"{count(len(changed), 'point changes', 'points change')} cluster."
    else:
        text = "No point changes cluster."
    text += f" Point {m.number(n)} at {show_point(x)} is nearest to centre {closest[0] + 1}."
    working = [_distance(x, centres[k], k, squares[k]) for k in closest]
    line = 4 if m.after.status == "converged" else 1
    return Explanation("Assign the points", text, line, (*working, _sse(m)))


def _relocate(m: Now) -> Explanation:
    n, before = m.after.touched[0], m.previous.state
    k, former = clusters_of(m.data, m.after)[n], clusters_of(m.data, before)[n]
    error = squared_errors(m.data, before)[n]
    text = (
        f"Centre {k + 1} has no points, so it has no mean. It moves to point {m.number(n)}, the "
        f"farthest from its own centre ({show(np.sqrt(error))} away)."
    )
    working = (_distance(m.data.X[n], before.centres[former], former, error), _sse(m))
    return Explanation(f"Rescue empty cluster {k + 1}", text, 2, working)


def _update(m: Now) -> Explanation:
    clusters, centres = clusters_of(m.data, m.after), m.after.centres
    moves = np.linalg.norm(centres - m.previous.state.centres, axis=1)
    k = int(moves.argmax() if m.selected is None else clusters[m.selected])
    members = m.data.X[clusters == k]
    text = (
        f"Each centre moves to the mean of its points. Centre {k + 1}, with "
        f"{count(len(members), 'point')}, moves by {show(moves[k])} to reach "
        f"{show_point(centres[k])}."
    )
    centre = centres[k]
    if len(centre) == 1:  # a plain number needs no brackets
        members, centre = members[:, 0], centre[0]
    summed = members.sum(axis=0)
    formula = rf"\frac{{\sum x_n}}{{N_{{{k + 1}}}}}"
    working = [
        work(
            f"m_{{{k + 1}}}",
            formula,
            num(summed) / len(members),
            centre,
            given={r"\sum x_n": summed, f"N_{{{k + 1}}}": len(members)},
        ),
        _sse(m),
    ]
    if 1 < len(members) <= FEW:
        working.insert(0, work("s", r"\sum x_n", total(members), summed))
    return Explanation("Move the centres", text, 3, tuple(working))


def _distance(x: Floats, centre: Floats, k: int, square: float) -> Working:
    terms = total((num(a) - b) ** 2 for a, b in zip(x, centre, strict=True))
    return work(
        f"d_{{{k + 1}}}^2",
        rf"\|x - m_{{{k + 1}}}\|^2",
        terms,
        square,
        given={"x": x, f"m_{{{k + 1}}}": centre},
    )


def _sse(m: Now) -> Working:
    """Point by point where there are few, and otherwise cluster by cluster."""
    formula, terms = r"\sum_n \|x_n - m_{k(n)}\|^2", squared_errors(m.data, m.after)
    if len(terms) > FEW:
        formula, terms = r"\sum_k \mathrm{SSE}_k", _subtotals(m)
    if len(terms) > FEW:
        formula = r"\mathrm{SSE}_1 + \mathrm{SSE}_2 + \sum_{k > 2} \mathrm{SSE}_k"
        terms = np.append(terms[:2], terms[2:].sum())
    numbers = total(terms) if len(terms) > 1 or m.after.index else None
    return work(r"\mathrm{SSE}", formula, numbers, m.metrics["sse"])


def _subtotals(m: Now) -> Floats:
    errors = squared_errors(m.data, m.after)
    return np.bincount(clusters_of(m.data, m.after), errors, len(m.after.centres)).astype(float)


def _example(m: Now) -> int:
    """The point whose distances are written out: the selected one, or one that changed cluster."""
    return int(next(iter(_changed(m)), 0)) if m.selected is None else m.selected


def _changed(m: Now) -> Ints:
    earlier = m.previous.state.clusters
    return np.empty(0, np.intp) if earlier is None else np.flatnonzero(earlier != m.after.clusters)


def _chance_rings(m: Now) -> Dots:
    """The area of each ring beyond its point is proportional to the point's chance."""
    odds = chances(m.data, m.after.centres, m.algorithm.seeding)
    rows = np.flatnonzero(odds)[:: 1 + m.data.N // MOST_SPOKES]
    sizes = np.round(np.sqrt(81 + 600 * odds[rows] / odds.max()))
    return Dots(
        m.data.X[rows], "ring", sizes, ink=Role.ACCENT, width=1, legend="chance of being next"
    )
