"""Lines of working that the Gaussian learners share."""

import numpy as np

from algorithms.core.arithmetic import (
    Expression,
    exp,
    inverse,
    larger,
    num,
    sqrt,
    total,
    written_out,
)
from algorithms.core.arrays import Floats
from algorithms.core.explanation import Given, Working, quotient, work
from algorithms.core.rounding import snapped_products
from algorithms.learners.covariance import TIED
from algorithms.numerics.gaussian import constrain, log_joint, m_step, mahalanobis
from algorithms.textbook.em import responsibilities

FEW = 6  # a sum of up to this many terms is written out


def distance_working(x: Floats, mean: Floats, covariance: Floats, k: int) -> Working:
    offset = x - mean
    numbers = num(offset) @ inverse(covariance) @ offset
    return work(
        f"d_{{{k + 1}}}^2",
        rf"(x - m_{{{k + 1}}})^\top C_{{{k + 1}}}^{{-1}} (x - m_{{{k + 1}}})",
        numbers,
        mahalanobis(x[None], mean[None], covariance[None])[0, 0],
        given={"x": x, f"m_{{{k + 1}}}": mean, f"C_{{{k + 1}}}": covariance},
    )


def responsibility_working(
    name: str, x: Floats, shares: Floats, means: Floats, covariances: Floats
) -> list[Working]:
    """Bayes' theorem at x for the likeliest Gaussian, whose number replaces # in `name`.

    The posterior comes first and its ingredients after.
    """
    joint = log_joint(x[None], shares, means, covariances)
    q, logs = responsibilities(joint)[0], joint[0]
    k = int(np.argmax(logs))
    j, name = f"{{{k + 1}}}", name.replace("#", str(k + 1))
    distance = distance_working(x, means[k], covariances[k], k)
    assert distance.value is not None
    p, log_det = len(x), np.linalg.slogdet(covariances[k])[1]
    if max(abs(logs[k]), distance.value / 2, abs(log_det) / 2, p) > 200:  # too much for a number
        formula = rf"1 / \sum \exp(\ln u_j - \ln u_{j})"
        ratios = total(exp(gap) for gap in np.sort(logs - logs[k])[::-1][:FEW])
        return [work(name, formula, 1 / ratios if len(q) <= FEW else None, q[k]), distance]

    u = np.exp(logs)
    det = np.linalg.det(covariances[k])
    constant = num((2 * np.pi) ** (p / 2))
    density = (num(shares[k]) * exp(num(-distance.value).over(2))) / (constant * sqrt(det))
    given: Given = {rf"\pi_{j}": shares[k], f"d_{j}^2": distance.value, rf"\det C_{j}": det}
    power = {1: r"\sqrt{2\pi}", 2: r"2\pi"}.get(p, rf"(2\pi)^{{{p}/2}}")
    formula = rf"\pi_{j} \exp(-d_{j}^2 / 2) \,/\, ({power} \sqrt{{\det C_{j}}})"
    each: Given = {f"u_{{{i}}}": value for i, value in enumerate(u, 1)}
    share = work(name, rf"u_{j} / \sum u_j", share_of(u, k), q[k], given=each)
    return [share, work(f"u_{j}", formula, density, u[k], given=given), distance]


def share_of(u: Floats, k: int) -> Expression:
    """u_k / Σu, as u_k beside all the others together."""
    return num(u[k]) / (num(u[k]) + float(np.delete(u, k).sum()))


def mean_working(X: Floats, weights: Floats, mean: Floats, k: int, q: str = "") -> Working:
    """`q` is the symbol for the weights, unless they are all 0 or 1."""
    members, j = X[weights > 0], f"{{{k + 1}}}"
    summed = total(members) if not q and len(members) <= 4 else num(snapped_products(weights, X))
    return quotient(f"m_{j}", rf"\sum {q} x_n", f"N_{j}", summed, weights.sum(), mean)


def covariance_working(
    X: Floats, q: Floats, kind: str, result: Floats, k: int, symbol: str = "", less: int = 0
) -> list[Working]:
    """From group k's scatter S to its covariance. `symbol` stands for the weights `q`.

    Each group's divisor is its size, less `less`.
    """
    sizes, own = q.sum(axis=0), m_step(X, q)[2]
    scatters, j = own * sizes[:, None, None], f"{{{k + 1}}}"
    N_j, N, divisors = f"N_{j}", "N", sizes
    if less and sizes.max() > 1 and (sizes[k] > 1 or kind in TIED):
        N_j, N, divisors = f"(N_{j} - 1)", f"(N - {len(sizes)})", sizes - 1
        own = scatters / np.maximum(divisors, 1)[:, None, None]
    unfloored = constrain(own, divisors, kind)[k]
    outer = rf"\sum {symbol} (x_n - m_{j})(x_n - m_{j})^\top"
    lines = [work(f"S_{j}", outer, None, scatters[k])]
    name, numbers = f"C_{j}", num(scatters[k]) / divisors[k]
    formula = rf"\frac{{S_{j}}}{{{N_j}}}"
    given: Given = {outer if kind == "full" else f"S_{j}": scatters[k], f"N_{j}": sizes[k]}
    if kind == "full":
        lines, formula = [], f"{outer} / {N_j}"
    elif kind == "diagonal":
        formula = rf"\frac{{\mathrm{{diag}}\, S_{j}}}{{{N_j}}}"
        numbers = num(scatters[k] * np.eye(X.shape[1])) / divisors[k]
    elif kind == "shared":
        name, formula = "C", rf"\sum S_j / {N}"
        numbers = written_out(scatters, 2) / divisors.sum()
        given = {r"\sum S_j": scatters.sum(axis=0), "N": sizes.sum()}
    elif kind == "isotropic":
        formula = rf"\frac{{\sum \mathrm{{tr}}\, S_j}}{{{X.shape[1]}{N}}}"
        traces = np.trace(scatters, axis1=1, axis2=2)
        numbers = written_out(traces, 4) / (X.shape[1] * num(divisors.sum()))
        given = {r"\sum S_j": scatters.sum(axis=0), "N": sizes.sum()}
        if unfloored[0, 0] < result[0, 0] * (1 - 1e-9):
            formula = rf"\max\left({formula}, \mathrm{{floor}}\right)"
            numbers = larger(numbers, result[0, 0])
            given[r"\mathrm{floor}"] = result[0, 0]
        return [*lines, work(r"\sigma^2", formula, numbers, result[0, 0], given=given)]
    if np.allclose(unfloored, result, rtol=1e-12, atol=0):
        return [*lines, work(name, formula, numbers, result, given=given)]
    return [
        work(name, formula, numbers, unfloored, given=given),
        lift_working(name, unfloored, result),
    ]


def lift_working(name: str, flat: Floats, raised: Floats) -> Working:
    formula = rf"{name} + \mathrm{{lift\ to\ floor}}"
    return work(name, formula, num(flat) + (raised - flat), raised, update=True)
