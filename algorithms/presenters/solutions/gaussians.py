"""The worked solutions of one Gaussian, and of a mixture by EM."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from algorithms.core.arithmetic import Expression, combination, exp, ln, num, total, written_out
from algorithms.core.arrays import Floats
from algorithms.core.context import StepContext
from algorithms.core.equation import Definition, Earlier, Equation, Inputs, offset
from algorithms.core.exact import MOST_POINTS, as_typed
from algorithms.core.explanation import Part, Passage, Working, work
from algorithms.core.solution import Block, Fractions, Solution, by_point, typed_data
from algorithms.core.tables import numbered, written
from algorithms.core.wording import count
from algorithms.learners.em import GaussianMixture, MixtureModel, MixtureState
from algorithms.learners.gaussian import GaussianML, GaussianModel, GaussianState
from algorithms.numerics.gaussian import mahalanobis
from algorithms.presenters.gaussian_working import covariance_working
from algorithms.textbook import em, gaussian

Single = StepContext[GaussianML, GaussianState, GaussianModel]
Context = StepContext[GaussianMixture, MixtureState, MixtureModel]
MOST_WRITTEN = 6  # components


class GaussianSolution(Solution[GaussianML, GaussianState, GaussianModel]):
    def exact(self, ctx: Single, before: Fractions) -> Fractions:
        if not (n := ctx.after.seen):
            return {"mean": as_typed(ctx.model.mean), "covariance": as_typed(ctx.model.covariance)}
        X = typed_data(ctx)[0][:n]
        m, C = gaussian.estimate(X)
        delta = X[-1] - before.get("mean", m)
        found = {
            "mean": m,
            "S": n * C,
            "δ": (delta, np.outer(delta, delta)),
            "C": (C, n * C / max(n - 1, 1)),
        }
        # While the points are too few, the floor stands in for part of the covariance.
        own = n * C / ctx.algorithm.divisor(n)
        if np.allclose(own.astype(float), ctx.model.covariance, 1e-10, 0):
            found["covariance"] = own
        return found

    def equation(self, ctx: Single, room: int) -> Equation:
        model, general = ctx.model, "p(x) = N(x | m, C)"
        if not writable(model.covariance[None], room):
            return Equation(general)
        return Equation(general, tuple(_density("", "p(x)", 1.0, model.mean, model.covariance)))

    def result(self, ctx: Single) -> Passage:
        X, m, S = ctx.data.X, ctx.model.mean, ctx.after.scatter
        N, divisor = ctx.data.N, ctx.algorithm.divisor(ctx.data.N)
        lines = (
            work("m", r"\frac{\sum x_n}{N}", written_out(X, MOST_POINTS).over(N), m),
            work("S", r"\sum (x_n - m)(x_n - m)^\top", None, S),
            work(
                "C", "S / N" if divisor == N else "S / (N - 1)", num(S).over(divisor), S / divisor
            ),
        )
        return Passage(f"The estimates from all {count(N, 'point')}:", lines)


class MixtureSolution(Solution[GaussianMixture, MixtureState, MixtureModel]):
    def exact(self, ctx: Context, before: Fractions) -> Fractions:
        """Only while no exponential has had a say: at the start, and for hard or given shares."""
        state, names = ctx.after, ctx.algorithm.starts_from
        if state.q is None:
            return {name: as_typed(getattr(state, name)) for name in names}
        if state.phase == "E":
            return {}
        X, q = typed_data(ctx)[0], as_typed(state.q)
        weights, means, own = em.m_step(X, q)
        sizes = q.sum(axis=0)
        covariances = constrained(own, sizes, ctx.algorithm.covariance)
        sums = {"sums": (q, sizes, q.T @ X, own * sizes[:, None, None])}
        return dict(zip(names, (weights, means, covariances), strict=True)) | sums

    def equation(self, ctx: Context, room: int) -> Equation:
        state, general = ctx.after, "p(x) = Σ πₖ N(x | mₖ, Cₖ)"
        if not writable(state.covariances, room):
            return Equation(general)
        parts = [f"u_{{{k + 1}}}" for k in range(len(state.weights))]
        lines = [
            line
            for k, own in enumerate(zip(state.weights, state.means, state.covariances, strict=True))
            for line in _density(f"_{{{k + 1}}}", parts[k], *own)
        ]
        lines.append(Definition("p(x)", lambda _, v: total(v[name] for name in parts)))
        lines += (Definition("q" + name[1:], partial(_share, name)) for name in parts)
        return Equation(general, tuple(lines), "largest", len(parts))

    def unused(self, ctx: Context) -> tuple[str, ...]:
        return () if ctx.after.touched else ("seeding",)

    def full_working(self, ctx: Context) -> Iterator[Block]:
        state = ctx.after
        if state.phase == "E":
            assert state.q is not None
            log_u = ctx.model.output(ctx.data.X)
            squares = mahalanobis(ctx.data.X, state.means, state.covariances)
            columns = numbered("d", squares.T, "²") | numbered("u", np.exp(log_u.clip(max=700)).T)
            yield by_point(ctx, "u = π N(x | m, C) for each point and component", columns)
            density = {"p(x) = Σ u": np.exp(em.log_mixture(log_u).clip(max=700))}
            yield by_point(ctx, "The responsibilities", density | numbered("q", state.q.T))
        elif state.phase == "start" and state.q is not None:
            yield by_point(ctx, "The responsibilities", numbered("q", state.q.T))
            return
        else:
            for k in range(min(len(state.weights), MOST_WRITTEN)):
                yield from _component(ctx, k)
        yield _likelihood(ctx)

    def result(self, ctx: Context) -> Passage:
        K, model = len(ctx.after.weights), ctx.model
        shown = range(min(K, MOST_WRITTEN))
        lines = [line for k in shown for line in parameter_lines(k, r"\pi", model.weights, model)]
        return Passage(f"The mixture of {count(K, 'Gaussian')}:", (*lines, _likelihood(ctx)))

    def working_of(self, ctx: Context, part: Part) -> Passage:
        if part.kind != "centre" or part.where[0] >= len(ctx.after.weights):
            return Passage()
        return Passage(f"Component {part.where[0] + 1}:", tuple(_component(ctx, part.where[0])))

    def iteration(self, ctx: Context) -> dict[str, str]:
        state = ctx.after
        own = {"π": state.weights, "means": state.means, "variances": state.covariances}
        sizes = {"π": 6, "means": 6, "variances": 6 * (ctx.data.p == 1)}
        return {name: written(np.squeeze(v)) for name, v in own.items() if v.size <= sizes[name]}


def constrained(covariances: Any, sizes: Any, kind: str) -> Any:
    """As the textbook's `constrain`, for fractions."""
    identity = np.eye(covariances.shape[1], dtype=int)
    if kind in ("full", "diagonal"):
        return covariances * (1 if kind == "full" else identity)
    pooled = (covariances * sizes[:, None, None]).sum(axis=0) / sizes.sum()
    own = pooled if kind == "shared" else np.trace(pooled) / len(identity) * identity
    return np.array([own] * len(sizes))


def writable(covariances: Floats, room: int) -> bool:
    K, p, _ = covariances.shape
    sizes = np.abs(np.linalg.slogdet(covariances)[1]) if p < 14 else np.array(np.inf)
    return bool(K * (p * (p + 1) // 2 + 2) <= room and sizes.max() < 300)


def _density(index: str, name: str, weight: float, m: Floats, C: Floats) -> Iterator[Definition]:
    A, peak = np.linalg.inv(C), weight / np.sqrt(np.linalg.det(2 * np.pi * C))

    def distance(x: Inputs, _: Earlier) -> Expression:
        gaps = [offset(x_j, m_j) for x_j, m_j in zip(x, m, strict=True)]
        if len(m) == 1:
            return gaps[0] ** 2 / float(C[0, 0])
        squares = [(A[j, j], gap**2) for j, gap in enumerate(gaps)]
        pairs = zip(*np.triu_indices(len(m), 1), strict=True)
        return combination([*squares, *((2 * A[i, j], gaps[i] * gaps[j]) for i, j in pairs)])

    yield Definition(f"d{index}^2", distance)
    yield Definition(name, lambda _, v: num(peak) * exp(-v[f"d{index}^2"].over(2)))


def _share(name: str, x: Inputs, earlier: Earlier) -> Expression:
    return earlier[name] / earlier["p(x)"]


def parameter_lines(k: int, share: str, shares: Floats, model: Any) -> Iterator[Working]:
    """One Gaussian of several: its share, under that symbol, its mean and its covariance."""
    for letter, values in ((share, shares), ("m", model.means), ("C", model.covariances)):
        yield work(f"{letter}_{{{k + 1}}}", "", None, values[k])


def _component(ctx: Context, k: int) -> Iterator[Working]:
    """Its M step, if that is what this step was."""
    state, X, j = ctx.after, ctx.data.X, f"{{{k + 1}}}"
    if state.phase not in ("M", "relocate") or state.q is None or state.weights[k] < 1e-9:
        yield from parameter_lines(k, r"\pi", state.weights, state)
        return
    q, shares, few = state.q[:, k], f"q_{{n{k + 1}}}", ctx.data.N <= MOST_POINTS
    size, m = q.sum(), state.means[k]
    yield work(f"N_{j}", rf"\sum {shares}", total(q) if few else None, size)
    yield work(rf"\pi_{j}", f"N_{j} / N", num(size).over(ctx.data.N), state.weights[k])
    summed = total(num(a) * x for a, x in zip(q, X, strict=True)) if few else num(q @ X)
    yield work(f"m_{j}", rf"\sum {shares} x_n / N_{j}", summed.over(size), m)
    if few and ctx.data.p == 1:
        squares = total(num(a) * (num(x) - m) ** 2 for a, x in zip(q, X, strict=True))
        yield work(f"S_{j}", rf"\sum {shares} (x_n - m_{j})^2", squares, q @ (X - m) ** 2)
    yield from covariance_working(
        X, state.q, ctx.algorithm.covariance, state.covariances[k], k, shares
    )


def _likelihood(ctx: Context) -> Working:
    logs = em.log_mixture(ctx.model.output(ctx.data.X))
    few = ctx.data.N <= MOST_POINTS and np.abs(logs).max() < 600
    terms = total(ln(value) for value in np.exp(logs)) if few else None
    return work(r"\ell", r"\sum_n \ln p(x_n)", terms, ctx.metrics["log_likelihood"])
