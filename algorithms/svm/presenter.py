"""The five support vector machines in words and marks."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from algorithms.core.algorithm import Step
from algorithms.core.arrays import Floats
from algorithms.core.explanation import Explanation
from algorithms.core.marks import Mark
from algorithms.core.presenter import Insides, Presenter, Quiz
from algorithms.core.views import Column, Curve
from algorithms.core.wording import count, show
from algorithms.svm import explanations, insides, marks, shown
from algorithms.svm.models import Outline
from algorithms.svm.notation import NOTATION
from algorithms.svm.shown import Now
from algorithms.svm.solver import SupportVectorMachine
from algorithms.svm.state import DualState

Machine = SupportVectorMachine[Any]

CHOOSE_AND_MOVE = {
    "smo": ("choose the pair i, j", "step along the line, clip to the box"),
    "decomposition": ("choose the q worst violators", "solve for them, holding the rest"),
    "chunking": ("drop the zeros, add the worst violators", "solve the chunk by projected CG"),
}
# Where a point is when it has room to spare, none, or slack.
PLACES = {
    "classify": ("beyond the margin", "on the margin", "inside the margin"),
    "regress": ("inside the tube", "on the edge of the tube", "outside the tube"),
    "cluster": ("inside the outline", "on the outline", "outside the outline"),
}


class SVMPresenter(Presenter[Machine, DualState, Any]):
    def pseudocode(self, algorithm: Machine) -> tuple[str, ...]:
        ending = "update b and the errors E", "stop when no pair violates KKT"
        return CHOOSE_AND_MOVE[algorithm.solver] + ending

    def curves(self, algorithm: Machine) -> tuple[Curve, ...]:
        score = {
            "classify": Curve("errors", "errors"),
            "regress": Curve("rmse", "RMSE"),
            "cluster": Curve("slack_fraction", "fraction outside"),
        }
        return (
            Curve("dual", "dual objective"),
            Curve("primal", "primal objective"),
            Curve("violation", "KKT violation", log=True),
            Curve("support_vectors", "support vectors"),
            score[algorithm.task],
        )

    def explain(self, m: Now) -> Explanation:
        if m.before is None or m.after.phase == "start":
            return explanations.start(m)
        if m.after.phase == "pair":
            return explanations.pair(m, m.before)
        return explanations.working_set(m, m.before)

    def marks(self, m: Now) -> Iterator[Mark]:
        picture = {"classify": marks.margin, "regress": marks.tube, "cluster": marks.outline}
        yield from picture[m.data.task](m)
        yield from self.point_marks(m)
        yield from marks.this_step(m)

    def point_marks(self, m: Now) -> Iterator[Mark]:
        if m.selected is not None:
            yield from marks.bump(m, m.selected)
        if len(m.model.support):
            yield marks.support_vectors(m)

    def insides(self, m: Now) -> Insides:
        views: dict[str, Any] = {}
        if m.algorithm.solver == "smo":
            views["The pair in its box"] = insides.pair_in_box
        views["Multipliers"] = insides.multipliers
        if "slack_fraction" in m.metrics:
            views["The bounds of ν"] = insides.nu_bounds
        views["Primal and dual"] = insides.duality_gap
        views["Kernel matrix"] = insides.kernel_matrix
        if m.data.task != "cluster":
            views["Losses"] = insides.hinge_loss if m.data.task == "classify" else insides.tube_loss
        return {title: partial(view, m) for title, view in views.items()} | super().insides(m)

    def columns(self, m: Now) -> Iterator[Column]:
        ids, N, a = m.data.ids, m.data.N, m.after.a
        y, clearance, place, broken = _points(m)
        if m.data.task == "classify":
            yield Column("t", "The label as a number", ids, m.data.labels, ("−1", "+1"))
        yield Column("a", "The multiplier; above 0 for a support vector", ids, a[:N])
        if m.data.task == "classify":
            yield Column("t·y(x)", "1 on the margin, negative if misclassified", ids, m.data.t * y)
        elif m.data.task == "regress":
            yield Column("â", "The multiplier of the tube's lower edge", ids, a[N:])
            yield Column("t − y", "The residual", ids, shown.residuals(m))
            yield Column("tube", "Where the point is", ids, place, ("inside", "on", "outside"))
        else:
            yield Column("y(x)", "Positive inside the outline", ids, y)
        yield Column("ξ", "The slack", ids, np.where(place == 2, -clearance, 0.0))
        help = "Whether the point's place agrees with its multiplier, to within the tolerance"
        yield Column("KKT", help, ids, broken.astype(np.intp), ("holds", "broken"))

    def summary(self, m: Now) -> str:
        words = count(len(m.model.support), "support vector")
        if "slack_fraction" in m.metrics:
            nu, slack = m.algorithm.values()["nu"], m.metrics["slack_fraction"]
            support = m.metrics["support_fraction"]
            words = (
                f"{NOTATION[m.algorithm.id].slack} {show(slack)} {_sign(slack, nu)} ν = {show(nu)} "
                f"{_sign(nu, support)} support vectors {show(support)}"
            )
        if m.algorithm.id == "nu-svr":
            words += f" · ε = {show(shown.epsilon(m))}"
        return words

    def describe(self, m: Now, row: int) -> str:
        problem, task = m.algorithm.problem(m.data), m.data.task
        y, clearance, place, broken = (values[row] for values in _points(m))
        where = PLACES[task][place]
        if task == "classify":
            measure = f"t·y = {show(m.data.t[row] * y)}"
            where = "on the wrong side of the boundary" if m.data.t[row] * y < 0 else where
        else:
            measure = (
                f"t − y = {show(shown.residuals(m)[row])}"
                if task == "regress"
                else f"y = {show(y)}"
            )
        if place == 2:
            measure += f", slack ξ = {show(-clearance)}"

        weight = problem.weights(m.after.a)[row]
        size, bound = abs(weight), NOTATION[m.algorithm.id].bound
        value = f"a − â = {show(weight)}" if task == "regress" else f"a = {show(size)}"
        fact = f"Point {m.number(row)} is {where} ({measure})"
        role = f"a support vector, with {value}" if size else f"not a support vector: {value}"
        if broken:
            wanted = ("is 0", "lies within the box", f"reaches {bound}")[place]
            if np.isinf(problem.bound) and place == 2:
                return f"{fact}, which the hard margin forbids. For now it is {role}."
            return (
                f"{fact}. For now it is {role}. That breaks KKT, until y changes or the "
                f"multiplier {wanted}."
            )
        if size == 0:
            return f"{fact} with no push from a multiplier, so it is {role}. It adds nothing to y."
        if size == problem.bound:
            return f"{fact}, so it is {role}, pushing as hard as the bound {bound} allows."
        return f"{fact}, so it is {role}, just enough to hold it there."

    def track(self, step: Step[DualState, Any]) -> Floats:
        return insides.tracked(step)

    def readout(self, model: Any, x: Floats) -> str:
        if isinstance(model, Outline):
            side = "inside" if model.predict(x)[0] > 0 else "outside"
            return f"{side}, y(x) = {show(model.output(x)[0])}"
        return super().readout(model, x)

    def quiz(self, m: Now) -> Quiz:
        # Only the most violating pair can be found from the table; the other rules need more.
        pick = "Click any two points whose multipliers can move together and raise the dual."
        if m.algorithm.selection == "most-violating":
            pick = "Click the most violating pair: of those that can move, the widest gap in E."
        return Quiz(pick, columns=("t", "a", "â", "t·y(x)", "t − y", "y(x)"))

    def objection(self, chosen: Now, own: Now) -> str:
        E = own.previous.state.errors
        yours, its = (float(np.ptp(E[list(m.after.working)])) for m in (chosen, own))
        # The table shows three figures, so closer gaps cannot be told apart.
        if own.algorithm.selection != "most-violating" or yours >= 0.99 * its:
            return ""
        return f"That pair can move, but its gap in E is {show(yours)} and the widest {show(its)}."


def _sign(left: float, right: float) -> str:
    return "≤" if left <= right + 1e-12 else ">"


def _points(m: Now) -> tuple[np.ndarray, ...]:
    """For each point: y, its clearance in the units of y, its place, and whether KKT fails."""
    problem = m.algorithm.problem(m.data)
    y = shown.outputs(m)
    tolerance = m.algorithm.tolerance(problem, m.after)
    breach = problem.standing(m.after.a, m.after.errors).breach
    broken = breach.reshape(-1, m.data.N).max(axis=0) > tolerance
    if m.data.task == "classify":
        clearance, tolerance = m.data.t * y - 1, tolerance / (m.model.rho or 1.0)
    else:
        clearance = m.model.epsilon - np.abs(m.data.t - y) if m.data.task == "regress" else y
    place = (clearance <= tolerance).astype(np.intp) + (clearance < -tolerance)
    return y, clearance, place, broken
