"""A support vector machine's step in fractions."""

import math
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from algorithms.core.exact import Exact, NotExact, as_typed, solved, typed_number
from algorithms.core.solution import Fractions, typed_data
from algorithms.numerics import kkt
from algorithms.presenters.smo.snapped import Context
from algorithms.textbook import kernels, smo


class ExactDual(NamedTuple):
    """As `Dual`, with a row of K for every multiplier."""

    K: Exact
    signs: Exact
    targets: Exact
    bound: Any
    totals: tuple[Fraction, ...]


def exact_machine(ctx: Context, before: Fractions) -> Fractions:
    problem, state = ctx.algorithm.problem(ctx.data), ctx.after
    if ctx.algorithm.kernel == "rbf" or problem.kernel_cache.origin.any():
        raise NotExact
    if not before and ctx.before is not None and state.status != "converged":
        raise NotExact
    dual = ctx.data.latest("exact dual", (ctx.algorithm,), lambda: _exact_dual(ctx))
    found: dict[str, Any] = {}
    if state.phase == "pair" and before:
        a, found["δ"] = _after_pair(dual, before["all a"], before["E"], *state.working)
    elif state.status == "converged":
        a = _from_kkt(ctx, dual)
    elif ctx.before is None:
        a = as_typed(state.a)
    else:
        raise NotExact
    E, free = dual.K @ (dual.signs * a) - dual.targets, problem.free(state.a)
    levels = []
    for member, total in zip(problem.members, dual.totals, strict=True):
        rising, falling = (e[member] for e in smo.candidates(a, dual.signs, E, dual.bound))
        ends = [end for end in (rising.min(), falling.max()) if abs(end) != math.inf]
        levels.append(np.mean(E[member & free] if (member & free).any() else ends))
        if dual.signs[member] @ a[member] != total or (
            state.phase == "solve" and rising.min() < falling.max()
        ):
            raise NotExact
    return {"all a": a, "E": E, "K": dual.K, **found, **_model(ctx, dual, a, E, levels)}


def _exact_dual(ctx: Context) -> ExactDual:
    (X, t), own, N = typed_data(ctx), ctx.algorithm.values(), ctx.data.N
    problem, k, zero = ctx.algorithm.problem(ctx.data), ctx.algorithm.k, Fraction(0)
    gamma, c = typed_number(k.gamma), typed_number(k.coef0)
    rows = np.arange(problem.M) % N
    K = kernels.polynomial(X[rows], X[rows], gamma, c, k.degree)
    signs = as_typed(problem.signs)
    C, nu, epsilon = (
        value if (value := own.get(name, 0)) == math.inf else typed_number(value)
        for name in ("C", "nu", "epsilon")
    )
    match ctx.algorithm.id:
        case "svc":
            return ExactDual(K, signs, t, C, (zero,))
        case "nu-svc":
            return ExactDual(K, signs, 0 * t, Fraction(1, N), (nu / 2, -nu / 2))
        case "one-class":
            return ExactDual(K, signs, 0 * t, 1 / (nu * N), (zero + 1,))
        case "svr":
            return ExactDual(K, signs, t[rows] - signs * epsilon, C, (zero,))
    return ExactDual(K, signs, t[rows], C / N, (nu * C / 2, -nu * C / 2))


def _after_pair(dual: ExactDual, a: Exact, E: Exact, i: int, j: int) -> tuple[Exact, Any]:
    K, t = dual.K, dual.signs
    eta = smo.curvature(K[i, i], K[j, j], K[i, j])
    best = smo.best_step(E[i], E[j], eta) if eta else math.inf
    delta = smo.clip_step(best, t[j], *smo.limits(a[i], a[j], t[i], t[j], dual.bound))
    if delta == math.inf:
        raise NotExact
    return smo.move_pair(a, t, i, j, delta), delta


def _from_kkt(ctx: Context, dual: ExactDual) -> Exact:
    problem = ctx.algorithm.problem(ctx.data)
    free = problem.free(ctx.after.a)
    a = np.array([dual.bound if full else Fraction(0) for full in ctx.after.a == problem.bound])
    if free.any():
        system = kkt.equations(
            dual.K, dual.targets, dual.totals, problem.group, dual.signs * a, free
        )
        a[free] = dual.signs[free] * solved(*system)[: free.sum()]
    return a


def _model(ctx: Context, dual: ExactDual, a: Exact, E: Exact, levels: list[Any]) -> Fractions:
    N, level, support = ctx.data.N, sum(levels) / len(levels), ctx.model.support
    weights, found = (dual.signs * a).reshape(-1, N).sum(axis=0), dict[str, Any]()
    scale = Fraction(1)
    if ctx.algorithm.id == "nu-svc":
        found["rho"] = (levels[0] - levels[1]) / 2
        scale = 1 / found["rho"]
    elif ctx.algorithm.id == "nu-svr":
        found["epsilon"] = max((levels[1] - levels[0]) / 2, Fraction(0))
    X, t = typed_data(ctx)
    if ctx.algorithm.kernel == "linear":
        w = found["w"] = scale * weights @ X
        found["‖w‖²"] = w @ w
    f = scale * dual.K[:N, :N] @ weights
    y = f - scale * level
    return found | {
        "a": (weights if ctx.data.task == "regress" else abs(weights))[support],
        "b": -scale * level,
        "weights": scale * weights[support],
        "shown": (f, y, t - y, E - level, (dual.signs * a) @ (dual.targets - E) / 2),
    }
