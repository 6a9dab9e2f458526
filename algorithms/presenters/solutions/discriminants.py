"""The worked solutions of the Gaussian Bayes classifier and Fisher's discriminant."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from algorithms.core import exact
from algorithms.core.arithmetic import ln, num, written_out
from algorithms.core.context import StepContext
from algorithms.core.equation import OUTPUT, Equation, Polynomial, added, quadratic_form
from algorithms.core.explanation import Part, Passage, Working, work
from algorithms.core.solution import Block, Fractions, Solution, by_point, typed_data
from algorithms.core.tables import numbered, table
from algorithms.core.wording import subscript
from algorithms.learners.bayes import BayesModel, BayesState, GaussianBayes
from algorithms.learners.class_moments import class_moments, memberships
from algorithms.learners.fisher import Fisher, FisherModel, FisherState
from algorithms.numerics.gaussian import mahalanobis
from algorithms.presenters.gaussian_working import covariance_working
from algorithms.presenters.solutions import places
from algorithms.presenters.solutions.gaussians import (
    MOST_WRITTEN,
    constrained,
    parameter_lines,
    writable,
)
from algorithms.presenters.solutions.perceptron import linear_equation, weight_lines
from algorithms.textbook import bayes, gaussian

Context = StepContext[Any, Any, Any]


class BayesSolution(Solution[GaussianBayes, BayesState, BayesModel]):
    def exact(self, ctx: Context, before: Fractions) -> Fractions:
        state, own, done = ctx.after, ctx.algorithm, ctx.after.done
        found: dict[str, Any] = {"K": len(state.priors)}
        if state.given:
            found = {name: exact.as_typed(getattr(state, name)) for name in own.starts_from[done:]}
        if done:
            sizes, means, covariances, divisors = found["moments"] = _exact_moments(ctx)
            shares = {"data": sizes, "equal": sizes / sizes}.get(own.priors)
            shares = exact.as_typed(own.priors) if shares is None else shares
            fitted = (
                bayes.priors_from_counts(shares),
                means,
                constrained(covariances, divisors, own.covariance),
            )
            found |= zip(own.starts_from[:done], fitted, strict=False)
            found["scatters"] = covariances * divisors[:, None, None]
        return found

    def equation(self, ctx: Context, room: int) -> Equation:
        K, general = len(ctx.data.classes), "x joins the class with the largest Pⱼ N(x | mⱼ, Cⱼ)"
        if not writable(ctx.model.covariances, room) or ctx.model.priors.min() < 1e-100:
            return Equation(general)
        names = ctx.algorithm.starts_from
        in_fractions = K == 2 and ctx.exact.keys() >= set(names)
        P, m, C = (ctx.exact[n] if in_fractions else getattr(ctx.model, n) for n in names)
        squares = [quadratic_form(m[j], exact.inverse(C[j])) for j in range(K)]
        if in_fractions:
            terms = added((Fraction(1, 2), squares[0]), (Fraction(-1, 2), squares[1]))
            return Equation(general, (Polynomial(OUTPUT, terms, _log_ratio(P, C)),), "sign")
        peaks = bayes.log_peaks(P, C) - ctx.data.p * np.log(2 * np.pi) / 2
        g = [
            added((-0.5, square), (peak, {(): 1}))
            for square, peak in zip(squares, peaks, strict=True)
        ]
        if K == 2:
            return Equation(general, (Polynomial(OUTPUT, added((1, g[1]), (-1, g[0]))),), "sign")
        lines = (Polynomial(f"g_{{{j}}}(x)", terms) for j, terms in enumerate(g, 1))
        return Equation(general, tuple(lines), "largest", K)

    def full_working(self, ctx: Context) -> Iterator[Block]:
        shown, state = range(min(len(ctx.data.classes), MOST_WRITTEN)), ctx.after
        if state.phase == "count":
            names, sizes = ctx.data.class_names, class_moments(ctx.data).sizes
            yield table("The classes", "class", names, {"N": sizes, "P": state.priors})
        elif state.phase == "means":
            yield from (_mean(ctx, j) for j in shown)
        elif state.phase == "covariances":
            yield _deviations(ctx)
            lines = (line for j in shown for line in _covariance(ctx, j))
            yield from {line.latex(): line for line in lines}.values()  # a shared one, just once
        elif state.phase == "rule" or state.given:
            X, model = ctx.data.X, ctx.model
            columns = numbered("d", mahalanobis(X, model.means, model.covariances).T, "²")
            columns |= numbered("g", model.log_joint(X).T) | numbered(
                "P[ω", model.probabilities(X).T, " | x]"
            )
            yield by_point(ctx, "Every point, with g = ln[P N(x | m, C)]", columns | _called(ctx))

    def iteration(self, ctx: Context) -> dict[str, str]:
        """Until a field is estimated, the model only holds a stand-in for it."""
        ready = ctx.algorithm.starts_from[: None if ctx.after.given else ctx.after.done]
        return {name: text for name, text in super().iteration(ctx).items() if name in ready}

    def result(self, ctx: Context) -> Passage:
        model, shown = ctx.model, range(min(len(ctx.data.classes), MOST_WRITTEN))
        lines = [line for j in shown for line in parameter_lines(j, "P", model.priors, model)]
        names = ", ".join(f"ω{subscript(j + 1)} is {ctx.data.classes[j]}" for j in shown)
        odds = " y(x) is the logarithm of the odds of ω₂." * (len(ctx.data.classes) == 2)
        return Passage(f"{names}.{odds}", tuple(lines))

    def working_of(self, ctx: Context, part: Part) -> Passage:
        if part.kind != "centre" or part.where[0] >= len(ctx.data.classes) or ctx.after.done < 2:
            return Passage()
        j = part.where[0]
        spread = _covariance(ctx, j) if ctx.after.done > 2 else []
        return Passage(f"Class {ctx.data.classes[j]}:", (_mean(ctx, j), *spread))


class FisherSolution(Solution[Fisher, FisherState, FisherModel]):
    def exact(self, ctx: Context, before: Fractions) -> Fractions:
        if not ctx.after.done:
            return {"w": exact.as_typed(ctx.model.w)}
        _, m, C, divisors = moments = _exact_moments(ctx)
        found = {
            "moments": moments,
            "Δm": m[1] - m[0],
            "S": (C.sum(axis=0), C * divisors[:, None, None]),
        }
        if ctx.after.done > 2:
            w = found["w"] = exact.solved(C.sum(axis=0), m[1] - m[0])
            found["projected"] = m @ w, C @ w @ w, (m[1] - m[0]) @ w
            if not ctx.after.cut:  # which is otherwise a logarithm
                found["b"] = -(m @ w).sum() / 2
        return found

    def equation(self, ctx: Context, room: int) -> Equation:
        return linear_equation(ctx, room)

    def full_working(self, ctx: Context) -> Iterator[Block]:
        if ctx.after.phase == "means":
            yield from (_mean(ctx, j) for j in (0, 1))
        elif ctx.after.phase == "scatter":
            yield _deviations(ctx)
            first, second = own = class_moments(ctx.data, ctx.algorithm.unbiased).covariances
            for j in (0, 1):
                members, less = memberships(ctx.data), ctx.algorithm.unbiased
                yield from covariance_working(ctx.data.X, members, "full", own[j], j, less=less)
            yield work("S_W", "C_1 + C_2", num(first) + second, first + second)
        elif ctx.after.phase == "project":
            yield by_point(ctx, "Every point on the line", {"z = wᵀx": ctx.data.X @ ctx.model.w})
        elif ctx.after.phase == "threshold":
            yield by_point(ctx, "Every point", {"y": ctx.outputs} | _called(ctx))

    def result(self, ctx: Context) -> Passage:
        text = "w = S⁻¹(m₂ − m₁), where S = C₁ + C₂, and b is minus the threshold."
        return Passage(text, weight_lines(ctx))

    def working_of(self, ctx: Context, part: Part) -> Passage:
        if part.kind != "centre" or part.where[0] > 1:
            return Passage()
        return Passage(f"Class {ctx.data.classes[part.where[0]]}:", (_mean(ctx, part.where[0]),))


def _exact_moments(ctx: Context) -> tuple[Any, Any, Any, Any]:
    """Each class's size, mean, covariance and divisor."""
    X, own = typed_data(ctx)[0], class_moments(ctx.data, ctx.algorithm.unbiased)
    groups = (gaussian.estimate(X[ctx.data.labels == j]) for j in range(len(own.sizes)))
    means, covariances = map(np.array, zip(*groups, strict=True))
    sizes, divisors = exact.as_typed(own.sizes), exact.as_typed(own.divisors)
    return sizes, means, covariances * (sizes / np.maximum(divisors, 1))[:, None, None], divisors


def _log_ratio(P: Any, C: Any) -> tuple[Any, Any] | None:
    """ln(P₂/P₁) − ½ ln(det C₂ / det C₁), as one logarithm of a number above 1."""
    sizes = exact.determinant(C[0]) / exact.determinant(C[1])
    c, r = (1, P[1] / P[0]) if sizes == 1 else (Fraction(1, 2), (P[1] / P[0]) ** 2 * sizes)
    return None if r == 1 else (c, ln(r)) if r > 1 else (-c, ln(1 / r))


def _mean(ctx: Context, j: int) -> Working:
    X = ctx.data.X[ctx.data.labels == j]
    summed = written_out(X, exact.MOST_POINTS)
    formula = rf"\frac{{\sum x_n}}{{N_{{{j + 1}}}}}"
    return work(f"m_{{{j + 1}}}", formula, summed.over(len(X)), class_moments(ctx.data).means[j])


def _covariance(ctx: Context, j: int) -> list[Working]:
    own, C = ctx.algorithm, ctx.after.covariances[j]
    return covariance_working(
        ctx.data.X, memberships(ctx.data), own.covariance, C, j, less=own.unbiased
    )


def _deviations(ctx: Context) -> Block:
    gaps = ctx.data.X - class_moments(ctx.data).means[ctx.data.labels]
    if "moments" in ctx.exact:
        gaps = typed_data(ctx)[0] - ctx.exact["moments"][1][ctx.data.labels]
    columns = {
        "class": places.class_names(ctx, ctx.data.labels),
        "x − m": gaps[:, :12],
    }
    if ctx.data.p <= 3:
        columns["(x − m)(x − m)ᵀ, by rows"] = gaps[:, :, None] * gaps[:, None, :]
    return by_point(ctx, "Each point, measured from its class's mean", columns)


def _called(ctx: Context) -> dict[str, Any]:
    return {"called": places.class_names(ctx, ctx.model.winners(ctx.outputs))}
