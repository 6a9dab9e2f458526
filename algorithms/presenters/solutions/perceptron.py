"""The perceptron's worked solution."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from algorithms.core.arithmetic import named, total
from algorithms.core.context import StepContext
from algorithms.core.equation import OUTPUT, Equation, Polynomial, linear
from algorithms.core.exact import as_typed, typed_number
from algorithms.core.explanation import Passage, Working, work
from algorithms.core.rounding import snapped_products
from algorithms.core.solution import Block, Fractions, Solution, by_point, typed_data
from algorithms.core.tables import written
from algorithms.core.wording import count
from algorithms.learners.perceptron import LinearClassifier, Perceptron, PerceptronState, outputs
from algorithms.presenters.working import FEW
from algorithms.textbook import perceptron

Context = StepContext[Perceptron, PerceptronState, LinearClassifier]


class PerceptronSolution(Solution[Perceptron, PerceptronState, LinearClassifier]):
    def exact(self, ctx: Context, before: Fractions) -> Fractions:
        own, state, y = ctx.algorithm, ctx.after, None
        if ctx.before is None:
            weights, best = as_typed(state.weights), as_typed(state.best)
        elif before:
            (X, t), rows, old = typed_data(ctx), list(state.touched), before["with b"]
            y = perceptron.outputs(X, old[:-1], old[-1])
            w, b = perceptron.batch_update(
                old[:-1], old[-1], X[rows], t[rows], typed_number(own.rate)
            )
            weights = np.append(w, b * own.bias)
            best = before["pocket"] if state.since_best else weights
        else:
            return {}
        model = best if own.pocket else weights
        return {"w": model[:-1], "b": model[-1], "with b": weights, "pocket": best, "y": y}

    def equation(self, ctx: Context, room: int) -> Equation:
        return linear_equation(ctx, room)

    def full_working(self, ctx: Context) -> Iterator[Block]:
        if ctx.before is not None:
            yield _outputs_table(ctx, ctx.before, "Before this step")
        if ctx.after.status == "converged":
            yield _outputs_table(ctx, ctx.after, "Afterwards")

    def result(self, ctx: Context) -> Passage:
        updates = count(ctx.after.updates, "update")
        text = (
            f"The pocket's weights, the best of {updates}."
            if ctx.algorithm.pocket
            else f"After {updates}:"
        )
        return Passage(text, weight_lines(ctx))

    def iteration(self, ctx: Context) -> dict[str, str]:
        rows, weights = ctx.after.touched, ctx.after.weights
        used = ", ".join(map(ctx.name, rows)) if len(rows) <= 12 else count(len(rows), "point")
        own = {"w": written(weights[:-1]), "b": written(weights[-1])} if ctx.data.p <= 8 else {}
        return {"point": used, **own}


def linear_equation(ctx: StepContext[Any, Any, Any], room: int) -> Equation:
    """Of any two-class model with the fields w and b."""
    fits = ctx.data.p < room
    lines = (Polynomial(OUTPUT, linear(ctx.field("w"), ctx.field("b"))),) if fits else ()
    return Equation("y(x) = wᵀx + b", lines, "sign")


def weight_lines(ctx: StepContext[Any, Any, Any]) -> tuple[Working, Working]:
    return work("w", "", None, ctx.model.w), work("b", "", None, ctx.model.b)


def batch_working(ctx: Context) -> tuple[Working, Working]:
    rows, old = list(ctx.after.touched), ctx.previous.state.weights
    x = ctx.data.augmented[rows] * np.r_[np.ones(ctx.data.p), ctx.algorithm.bias]
    s = snapped_products(x, ctx.data.t[rows])
    terms = total(ctx.data.t[rows, None] * x + 0.0) if len(rows) <= FEW else None
    moved = named(r"\tilde{w}", old) + named(r"\eta", ctx.algorithm.rate) * named("s", s)
    return (
        work("s", r"\sum t_n \tilde{x}_n", terms, s),
        work(r"\tilde{w}", r"\tilde{w} + \eta\, s", moved, ctx.after.weights, update=True),
    )


def _outputs_table(ctx: Context, state: PerceptronState, when: str) -> Block:
    y = outputs(ctx.data.X, state.weights[:-1], state.weights[-1])
    wrong = np.isin(np.arange(ctx.data.N), ctx.algorithm.mistakes(ctx.data, state.weights))
    columns = {
        "t": ctx.data.t,
        "y": y,
        "t·y": ctx.data.t * y,
        "mistake": np.where(wrong, "yes", "no"),
    }
    return by_point(ctx, f"{when}: y = wᵀx + b at every point", columns)
