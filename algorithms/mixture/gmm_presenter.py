"""EM in words and marks."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from algorithms.bayes import gaussian_drawing as gaussians
from algorithms.bayes.gaussian import posteriors
from algorithms.bayes.gaussian_working import (
    covariance_working,
    mean_working,
    responsibility_working,
)
from algorithms.core import drawing
from algorithms.core.algorithm import Step
from algorithms.core.arithmetic import num, total
from algorithms.core.arrays import Floats
from algorithms.core.explanation import Explanation, Working, rule, work
from algorithms.core.marks import Mark, Tint
from algorithms.core.presenter import Insides, Moment, Presenter
from algorithms.core.views import Column, Curve, Matrix, rows_around
from algorithms.core.wording import count, show, show_point, subscript
from algorithms.mixture.cluster_drawing import bar_chart, cells, trails
from algorithms.mixture.density import density_surface
from algorithms.mixture.gmm import GaussianMixture, MixtureModel, MixtureState

Now = Moment[GaussianMixture, MixtureState, MixtureModel]


class GaussianMixturePresenter(Presenter[GaussianMixture, MixtureState, MixtureModel]):
    def pseudocode(self, algorithm: GaussianMixture) -> tuple[str, ...]:
        return (
            "place k Gaussians",
            "E: give each point to the likeliest" if algorithm.hard else "E: share out each point",
            "M: refit each Gaussian to its share",
            "repeat from 2 until " + ("no point moves" if algorithm.hard else "ℓ settles"),
        )

    def curves(self, algorithm: GaussianMixture) -> tuple[Curve, ...]:
        return (Curve("log_likelihood", "log-likelihood (sum)"),)

    def explain(self, m: Now) -> Explanation:
        phases = {"E": _expectation, "M": _maximisation, "relocate": _relocation}
        return phases.get(m.after.phase, _start)(m)

    def marks(self, m: Now) -> Iterator[Mark]:
        state, K = m.after, m.algorithm.k
        if m.algorithm.hard and K > 1:
            yield from cells(m.view, m.model.grid(m.view.xs, m.view.ys), 2.0, "boundary")
        if state.q is not None:
            yield Tint(m.data.ids, state.q.T, tuple(range(K)), key="clusters")
        if m.trail.shape[1:] == (state.means.size,):
            yield from trails(m.trail.reshape(-1, K, 2))
        yield from gaussians.ellipses(state.means, state.covariances)
        yield from gaussians.mean_marks(state.means)
        if state.phase in ("E", "relocate"):
            rows = state.touched or (_example(m),)
            yield drawing.chosen_points(m, "n", rows=rows)
        yield from gaussians.handles(state.means, state.covariances, m.algorithm.covariance)

    def insides(self, m: Now) -> Insides:
        return {
            "Density": lambda: density_surface(m.model, m.view.box),
            "Responsibilities": lambda: _table(m),
            "Mixing weights": lambda: bar_chart(
                m.after.weights, "component", "π", "Each component's share of all the points."
            ),
        }

    def columns(self, m: Now) -> Iterator[Column]:
        q, ids = _responsibilities(m), m.data.ids
        names = tuple(str(k + 1) for k in range(len(q)))
        yield Column(
            "cluster", "The component with the largest share", ids, q.argmax(axis=0), names
        )
        for k, shares in enumerate(q):
            meaning = f"Component {k + 1}'s responsibility for the point, from the last E step"
            yield Column(f"q{subscript(k + 1)}", meaning, ids, shares)

    def describe(self, m: Now, row: int) -> str:
        shares = show_point(np.round(_responsibilities(m)[:, row], 3))
        return f"Point {m.number(row)} is shared among the components as q = {shares}."

    def readout(self, model: MixtureModel, x: Floats) -> str:
        log_density = posteriors(model.output(x).T)[1][0]
        return f"{super().readout(model, x)}, ln p(x) = {show(log_density)}"

    def track(self, step: Step[MixtureState, MixtureModel]) -> Floats:
        return step.state.means.ravel()

    def drag(
        self,
        algorithm: GaussianMixture,
        model: MixtureModel,
        handles: Mapping[str, Floats],
        key: str,
    ) -> dict[str, Any]:
        means, covariances = gaussians.dragged(
            model.means, model.covariances, algorithm.covariance, handles, key
        )
        return {"weights": model.weights, "means": means, "covariances": covariances}


def _responsibilities(m: Now) -> Floats:
    return m.algorithm.responsibilities(m.data, m.after)[0] if m.after.q is None else m.after.q


def _example(m: Now) -> int:
    """The point whose E step is written out: the selected one, or else the most divided."""
    if m.selected is not None:
        return m.selected
    q = m.model.probabilities(m.data.X).T if m.algorithm.hard else _responsibilities(m)
    return int(q.max(axis=0).argmin())


def _start(m: Now) -> Explanation:
    several = count(m.algorithm.k, "Gaussian")
    text = (
        f"The run starts from {several}, each centred on a point drawn at random."
        if m.after.touched
        else f"The run starts from {several} already placed."
    )
    likelihood = m.metrics["log_likelihood"]
    working = (
        rule("p(x)", r"\sum_k \pi_k\, N(x \mid m_k, C_k)"),
        work(r"\pi_1", "", None, m.after.weights[0]),
        work("C_1", "", None, m.after.covariances[0]),
        work(r"\ell", r"\sum_n \ln p(x_n)", None, likelihood, digits=6),
    )
    return Explanation("Start", f"{text} The log-likelihood is {show(likelihood, 6)}.", 0, working)


def _expectation(m: Now) -> Explanation:
    n, state = _example(m), m.after
    x = m.data.X[n]
    soft = m.model.probabilities(x[None])[0]
    k = int(soft.argmax())
    name = f"q_{{{m.number(n)},#}}"
    working = responsibility_working(name, x, state.weights, state.means, state.covariances)
    if m.algorithm.hard:
        text = (
            f"Each point goes wholly to the component with the largest a = π N(x | m, C): point "
            f"{m.number(n)} at {show_point(x)} to number {k + 1}."
        )
        whole = _responsibilities(m)[k, n]
        formula = rf"\lfloor a_{{{k + 1}}} / \max a_j \rfloor"
        a = float(np.exp(np.clip(m.model.output(x[None])[0, k], -700, 700)))
        working[0] = work(
            working[0].name,
            formula,
            num(a).over(a),
            whole,
            given={f"a_{{{k + 1}}}": a, r"\max a_j": a},
        )
    else:
        text = (
            "Bayes' theorem shares out each point in proportion to a = π N(x | m, C). Point "
            f"{m.number(n)} at {show_point(x)} goes {show(100 * soft[k])}% to component {k + 1}."
        )
    line = 3 if state.status == "converged" else 1
    return Explanation("E step: responsibilities", text, line, tuple(working))


def _maximisation(m: Now) -> Explanation:
    q, state = _responsibilities(m), m.after
    moves = np.linalg.norm(state.means - m.previous.state.means, axis=1)
    held = q.sum(axis=1) >= 1e-3
    k = int(np.where(held, moves, -1).argmax() if m.selected is None else q[:, m.selected].argmax())
    text = (
        f"Each Gaussian is refitted to its share; number {k + 1} holds {show(q[k].sum())} points' "
        f"worth. {_likelihood_change(m)}"
    )
    symbol = "" if m.algorithm.hard else f"q_{{n{k + 1}}}"
    kind = m.algorithm.covariance
    working = (
        _weight(m, k),
        mean_working(m.data.X, q[k], state.means[k], k, symbol),
        *covariance_working(m.data.X, q, kind, state.covariances[k], k, symbol),
    )
    return Explanation("M step: refit", text, 2, working)


def _relocation(m: Now) -> Explanation:
    n = m.after.touched[0]
    k = int(_responsibilities(m)[:, n].argmax())
    text = (
        f"Component {k + 1} has no points to average. It is handed point {m.number(n)}, the "
        f"farthest from its own mean, and all are refitted. {_likelihood_change(m)}"
    )
    working = (
        _weight(m, k),
        work(f"m_{{{k + 1}}}", f"x_{{{m.number(n)}}}", None, m.after.means[k]),
    )
    return Explanation(f"Rescue empty component {k + 1}", text, 2, working)


def _weight(m: Now, k: int) -> Working:
    shares = _responsibilities(m)[k]
    summed = total(shares) if len(shares) <= 4 else num(shares.sum())
    formula = rf"\frac{{N_{{{k + 1}}}}}{{N}} = \frac{{\sum q_{{n{k + 1}}}}}{{N}}"
    return work(
        rf"\pi_{{{k + 1}}}",
        formula,
        summed / m.data.N,
        m.after.weights[k],
        given={rf"\sum q_{{n{k + 1}}}": shares.sum(), "N": m.data.N},
    )


def _likelihood_change(m: Now) -> str:
    before, after = (step.metrics["log_likelihood"] for step in (m.previous, m.step))
    verb = "rises" if after >= before else "falls"
    if abs(after - before) <= 1e-12 * (abs(after) + m.data.N):
        return f"ℓ stays at {show(after, 6)}."
    return f"ℓ {verb} by {show(abs(after - before))} to {show(after, 6)}."


def _table(m: Now) -> Matrix:
    n = _example(m)
    rows = rows_around(n, m.data.N)
    return Matrix(
        np.round(_responsibilities(m)[:, rows].T, 3),
        tuple(str(m.number(row)) for row in rows),
        tuple(str(k + 1) for k in range(m.algorithm.k)),
        row_title="point",
        column_title="component",
        lit_rows=(rows.index(n),),
        caption="Each row shares one point out, to three decimal places. Select a point to see "
        "its row.",
    )
