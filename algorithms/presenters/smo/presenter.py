"""The five support vector machines in words and marks."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from algorithms.core import drawing
from algorithms.core.arrays import Floats
from algorithms.core.explanation import Explanation
from algorithms.core.marks import Mark
from algorithms.core.presenter import Code, InsideViews, LineViews, Presenter, Quiz, curves_above
from algorithms.core.step import Step
from algorithms.core.views import Column, Curve, Pictures
from algorithms.core.wording import count, show
from algorithms.learners.smo.models import OneClassModel
from algorithms.learners.smo.solver import SupportVectorMachine
from algorithms.learners.smo.state import DualState
from algorithms.numerics import kkt
from algorithms.numerics.conjugate_gradients import Subproblem
from algorithms.presenters.smo import explanations, marks, snapped, views
from algorithms.presenters.smo.notation import NOTATION
from algorithms.presenters.smo.snapped import Context
from algorithms.presenters.smo.solution import SVMSolution
from algorithms.textbook import smo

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
    any_columns = True
    solution = SVMSolution()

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

    def explain(self, ctx: Context) -> Explanation:
        if ctx.before is None or ctx.after.phase == "start":
            return explanations.start(ctx)
        if ctx.after.phase == "pair":
            return explanations.pair(ctx, ctx.before)
        if ctx.after.phase == "solve":
            return explanations.solve(ctx)
        return explanations.working_set(ctx, ctx.before)

    def code(self, ctx: Context) -> Code:
        if ctx.before is None or ctx.after.phase == "start":
            return (smo,)
        if ctx.after.phase == "solve":
            return smo.candidates, kkt.equations
        if ctx.after.phase != "pair":  # a set is solved by conjugate gradients
            return smo.candidates, smo.most_violating_pair, Subproblem.solve
        step = smo.curvature, smo.best_step, smo.limits, smo.clip_step
        return *step, smo.move_pair, smo.update_errors

    def marks(self, ctx: Context) -> Iterator[Mark]:
        picture = {"classify": marks.margin, "regress": marks.tube, "cluster": marks.outline}
        yield from picture[ctx.data.task](ctx)
        yield from self.point_marks(ctx)
        yield from marks.this_step(ctx)

    def point_marks(self, ctx: Context) -> Iterator[Mark]:
        if ctx.selected is not None:
            yield from marks.bump(ctx, ctx.selected)
        if len(ctx.model.support):
            yield marks.support_vectors(ctx)

    def insides(self, ctx: Context) -> InsideViews:
        offered: dict[str, Any] = {}
        if ctx.after.phase == "solve":  # no pair moves, so these are the first to be seen
            offered["Multipliers"] = views.multipliers
        if ctx.algorithm.solver == "smo":
            offered["The pair in its box"] = views.pair_in_box
        offered["Multipliers"] = views.multipliers
        if "slack_fraction" in ctx.metrics:
            offered["The bounds of ν"] = views.nu_bounds
        offered["Primal and dual"] = views.duality_gap
        offered["Kernel matrix"] = views.kernel_matrix
        if ctx.data.task != "cluster":
            offered["Losses"] = views.hinge_loss if ctx.data.task == "classify" else views.tube_loss
        return {title: partial(view, ctx) for title, view in offered.items()} | super().insides(ctx)

    def above_line(self, ctx: Context) -> LineViews:
        y = ctx.model.output(ctx.view.curve_inputs)
        return {"y(x)": lambda: curves_above(ctx.view, y, "y(x)")}

    def pictures(self, ctx: Context) -> Iterator[Pictures]:
        if ctx.model.w is not None:
            yield Pictures("Weights", ctx.model.w[None], signed=True)
        largest_first = ctx.model.support[np.argsort(-np.abs(ctx.model.a), kind="stable")]
        yield drawing.point_pictures(ctx, "Support vectors", largest_first)

    def columns(self, ctx: Context) -> Iterator[Column]:
        ids, N, a = ctx.data.ids, ctx.data.N, ctx.after.a
        y, clearance, place, broken = _points(ctx)
        if ctx.data.task == "classify":
            yield Column("t", "The label as a number", ids, ctx.data.labels, ("−1", "+1"))
        yield Column("a", "The multiplier; above 0 for a support vector", ids, a[:N])
        if ctx.data.task == "classify":
            yield Column(
                "t·y(x)", "1 on the margin, negative if misclassified", ids, ctx.data.t * y
            )
        elif ctx.data.task == "regress":
            yield Column("â", "The multiplier of the tube's lower edge", ids, a[N:])
            yield Column("t − y", "The residual", ids, snapped.residuals(ctx))
            yield Column("tube", "Where the point is", ids, place, ("inside", "on", "outside"))
        else:
            yield Column("y(x)", "Positive inside the outline", ids, y)
        yield Column("ξ", "The slack", ids, np.where(place == 2, -clearance, 0.0))
        help = "Whether the point's place agrees with its multiplier, to within the tolerance"
        yield Column("KKT", help, ids, broken.astype(np.intp), ("holds", "broken"))

    def summary(self, ctx: Context) -> str:
        words = count(len(ctx.model.support), "support vector")
        if "slack_fraction" in ctx.metrics:
            nu, slack = ctx.algorithm.values()["nu"], ctx.metrics["slack_fraction"]
            support = ctx.metrics["support_fraction"]
            words = (
                f"{NOTATION[ctx.algorithm.id].slack} {show(slack)} {_sign(slack, nu)} ν = "
                f"{show(nu)} {_sign(nu, support)} support vectors {show(support)}"
            )
        if ctx.algorithm.id == "nu-svr":
            words += f" · ε = {show(snapped.epsilon(ctx))}"
        return words

    def describe(self, ctx: Context, row: int) -> str:
        problem, task = ctx.algorithm.problem(ctx.data), ctx.data.task
        y, clearance, place, broken = (values[row] for values in _points(ctx))
        where = PLACES[task][place]
        if task == "classify":
            measure = f"t·y = {show(ctx.data.t[row] * y)}"
            where = "on the wrong side of the boundary" if ctx.data.t[row] * y < 0 else where
        elif task == "regress":
            measure = f"t − y = {show(snapped.residuals(ctx)[row])}"
        else:
            measure = f"y = {show(y)}"
        if place == 2:
            measure += f", slack ξ = {show(-clearance)}"

        weight = problem.weights(ctx.after.a)[row]
        size, bound = abs(weight), NOTATION[ctx.algorithm.id].bound
        value = f"a − â = {show(weight)}" if task == "regress" else f"a = {show(size)}"
        fact = f"Point {ctx.name(row)} is {where} ({measure})"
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
        return views.tracked(step)

    def readout(self, model: Any, x: Floats) -> str:
        if isinstance(model, OneClassModel):
            side = "inside" if model.predict(x)[0] > 0 else "outside"
            return f"{side}, y(x) = {show(model.output(x)[0])}"
        return super().readout(model, x)

    def quiz(self, ctx: Context) -> Quiz:
        # Only the most violating pair can be found from the table; the other rules need more.
        pick = "Click any two points whose multipliers can move together and raise the dual."
        if ctx.algorithm.selection == "most-violating":
            pick = "Click the most violating pair: of those that can move, the widest gap in E."
        return Quiz(pick, columns=("t", "a", "â", "t·y(x)", "t − y", "y(x)"))

    def objection(self, chosen: Context, own: Context) -> str:
        E = own.previous.state.errors
        yours, its = (float(np.ptp(E[list(ctx.after.working)])) for ctx in (chosen, own))
        # The table shows three figures, so closer gaps cannot be told apart.
        if own.algorithm.selection != "most-violating" or yours >= 0.99 * its:
            return ""
        return f"That pair can move, but its gap in E is {show(yours)} and the widest {show(its)}."


def _sign(left: float, right: float) -> str:
    return "≤" if left <= right + 1e-12 else ">"


def _points(ctx: Context) -> tuple[np.ndarray, ...]:
    """For each point: y, its clearance in the units of y, its place, and whether KKT fails."""
    problem = ctx.algorithm.problem(ctx.data)
    y = snapped.outputs(ctx)
    tolerance = ctx.algorithm.tolerance(problem, ctx.after)
    violations = problem.kkt_status(ctx.after.a, ctx.after.errors).violations
    broken = violations.reshape(-1, ctx.data.N).max(axis=0) > tolerance
    if ctx.data.task == "classify":
        clearance, tolerance = ctx.data.t * y - 1, tolerance / (ctx.model.rho or 1.0)
    else:
        clearance = ctx.model.epsilon - np.abs(ctx.data.t - y) if ctx.data.task == "regress" else y
    place = (clearance <= tolerance).astype(np.intp) + (clearance < -tolerance)
    return y, clearance, place, broken
