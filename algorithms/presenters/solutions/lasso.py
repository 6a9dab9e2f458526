"""The worked solution of the lasso."""

from collections.abc import Iterator

import numpy as np

from algorithms.core import exact
from algorithms.core.arithmetic import inverse, num
from algorithms.core.equation import OUTPUT, Equation, Polynomial
from algorithms.core.explanation import Passage, work
from algorithms.core.rounding import snap_to_zero
from algorithms.core.solution import Block, Fractions, Solution, by_point, typed_data
from algorithms.core.tables import MOST_COLUMNS, matrix, table
from algorithms.learners.lasso import Lasso, LassoState
from algorithms.learners.least_squares import RegressionModel, deviations
from algorithms.numerics.polynomial import features, terms
from algorithms.presenters.lasso_views import Context, constant_line, term_name
from algorithms.presenters.solutions.regression import exact_design
from algorithms.textbook import lasso, least_squares

MOST_EXACT, MOST_SOLVED, MOST_WRITTEN = 9, 4, 150  # terms


class LassoSolution(Solution[Lasso, LassoState, RegressionModel]):
    def exact(self, ctx: Context, before: Fractions) -> Fractions:
        state, t = ctx.after, typed_data(ctx)[1]
        if len(state.coefficients) > MOST_EXACT + 1:
            return {}
        Phi = exact_design(ctx)[:, 1:]
        S, s = (least_squares.sums_of_products(Phi, other) for other in (Phi, t))
        means, mean = least_squares.mean(Phi), least_squares.mean(t)
        penalty = exact.typed_number(ctx.algorithm.penalty)
        found = {"sums": (S, s, means, mean, Phi - means, t - mean)}
        if state.phase == "solve" or state.status == "converged":
            w, used = 0 * s, np.flatnonzero(state.coefficients[1:])
            signs = exact.as_typed(np.sign(state.coefficients[1:][used]))
            if len(used):
                w[used] = exact.solved(S[np.ix_(used, used)], s[used] - penalty * signs)
        elif ctx.before is None:
            return found | {"coefficients": exact.as_typed(state.coefficients)}
        elif not before:
            return {}
        else:
            w, j = before["coefficients"][1:].copy(), state.weight
            if state.phase == "coordinate" and S[j, j]:
                w[j] = lasso.soft_threshold(s[j] - S[j] @ w + S[j, j] * w[j], penalty) / S[j, j]
        y = Phi @ w + (b := mean - w @ means)
        pulls = s - S @ w, s - S @ w + np.diag(S) * w
        fit = y, t - y, ((t - y) ** 2).sum(), np.abs(w).sum()
        return found | {"coefficients": np.append(b, w), "pulls": pulls, "fit": fit}

    def equation(self, ctx: Context, room: int) -> Equation:
        pairs = zip(terms(ctx.data.p, ctx.algorithm.degree), ctx.field("coefficients"), strict=True)
        used = {term: w for term, w in pairs if w or not term}
        lines = (Polynomial(OUTPUT, used),) * (len(used) <= min(room, MOST_WRITTEN))
        return Equation("y(x) = wᵀφ(x) + b", lines)

    def full_working(self, ctx: Context) -> Iterator[Block]:
        sums, w = ctx.algorithm.sums(ctx.data), ctx.after.coefficients[1:]
        names = [term_name(ctx, j) for j in range(len(w))]
        if ctx.after.phase == "sums":
            centred = deviations(features(ctx.data, ctx.algorithm.degree)[:, 1:MOST_COLUMNS])
            columns = dict(zip(names, centred.T, strict=False)) | {"t": deviations(ctx.data.t)}
            yield by_point(ctx, "Each column less its mean", columns)
            both = np.column_stack([sums.s, sums.S[:, :MOST_COLUMNS]])
            yield matrix("s, and S beside it", both, names, ["s", *names])
        elif ctx.after.status == "converged":
            slopes = snap_to_zero(sums.s - sums.S @ w, 100 * np.abs(sums.s))
            yield "At the minimum, s − Sw is λ sign(w) where w is not 0, and within ±λ elsewhere."
            yield table("The check", "term", names, {"w": w, "s − Sw": slopes})

    def result(self, ctx: Context) -> Passage:
        sums, w = ctx.algorithm.sums(ctx.data), ctx.after.coefficients[1:]
        used, text = np.flatnonzero(w), "Every weight is 0."
        if not len(used):
            return Passage(text, (constant_line(ctx),))
        names = ", ".join(term_name(ctx, j) for j in used[:8]) + ", …" * (len(used) > 8)
        text = f"w holds the weights of {names}." + " The others are 0." * (len(used) < len(w))
        S, numbers = sums.S[np.ix_(used, used)], None
        if len(used) <= MOST_SOLVED and np.linalg.cond(S) < 1e6:
            moved = num(sums.s[used]) - num(ctx.algorithm.penalty) * np.sign(w[used])
            numbers = inverse(S) @ moved if len(used) > 1 else moved / S
        solved = work("w", r"S^{-1} (s - \lambda\, \mathrm{sign}\, w)", numbers, w[used].squeeze())
        return Passage(text, (solved, constant_line(ctx)))
