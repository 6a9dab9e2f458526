"""Questions that rest on sums of products: the lasso, a Gaussian process, principal components."""

from random import Random

import numpy as np

from algorithms.core.arithmetic import inverse, larger, num, smaller, sqrt, total
from algorithms.core.explanation import Working
from algorithms.registry import create
from mlgui.course.practice.kinds import parts
from mlgui.course.practice.kinds.parts import exact, worked
from mlgui.course.practice.question import Diagram, Kind, Part, Question


def coordinates(chance: Random) -> Question | None:
    X, t = parts.wholes(chance, -2, 2, 8).reshape(4, 2), parts.wholes(chance, -4, 4, 4)
    X[-1], t[-1], penalty = -X[:-1].sum(axis=0), -t[:-1].sum(), chance.randint(1, 4)
    S, s = X.T @ X, X.T @ t
    if not S.all() or np.abs(X).max() > 3 or abs(s[0]) <= penalty:
        return None
    w = parts.first_steps(create("lasso", penalty=penalty), 4, X, t)[-1].model.coefficients[1:]
    pulls = s[0], s[1] - S[0, 1] * w[0]
    solution: list[str | Working] = [
        "The means are 0, so b = 0, S = XᵀX and s = Xᵀt.",
        *parts.given(S=S, s=s),
        "Each weight's pull ρ is moved towards 0 by λ, but not past it, and divided by its own S.",
    ]
    for j, rho in enumerate(pulls):
        if j:
            solution.append(worked(r"\rho_2", "", num(s[1]) - num(S[0, 1]) * exact(w[0]), rho))
        soft = larger(exact(rho) - penalty, 0) if rho >= 0 else smaller(exact(rho) + penalty, 0)
        solution.append(worked(f"w_{j + 1}", "", soft.over(S[j, j]), w[j], True))

    def second(first: float) -> float:
        rho = s[1] - S[0, 1] * first
        return float(np.sign(rho) * max(abs(rho) - penalty, 0) / S[1, 1])

    return Question(
        "The lasso minimises ½Σ(y − t)² + λΣ|w|. From w = 0, move w₁ and then w₂ to its best "
        "value. What is the least λ at which both would stay at 0?",
        table=parts.table_of(X, t=t),
        given={"λ": penalty},
        parts=(
            Part("w₁", w[0], slips={"That leaves out the penalty.": s[0] / S[0, 0]}),
            Part("w₂", w[1], slips={"That uses the old w₁ = 0.": second(0)}, follows=second),
            Part("least λ", np.abs(s).max()),
        ),
        solution=[
            *solution,
            "At w = 0 the pulls are s, so nothing moves once λ reaches the largest in size.",
            worked(r"\lambda", "", larger(abs(s[0]), abs(s[1])), np.abs(s).max()),
        ],
    )


def process(chance: Random) -> Question | None:
    places = np.array(chance.sample(range(-2, 4), 3), dtype=float)
    new, x = places[0], np.sort(places[1:])
    t, noise = parts.wholes(chance, -3, 4, 2), chance.choice((1, 2))
    if not t.all():
        return None
    learner = create("gp-regression", kernel="poly", gamma=1, degree=1, noise=noise)
    model = parts.final_model(learner, x, t)
    mean, variance = model.predict([new])[0], model.deviation([new])[0] ** 2
    C, k = 1 + np.outer(x, x) + noise * np.eye(2), 1 + new * x
    solution: list[str | Working] = [
        "C is the kernel matrix with σ² added to its diagonal, and k holds k(x₀, x) for each "
        "point.",
        *parts.given(C=C, k=k),
        worked("y", r"k^\top C^{-1} t", num(k) @ (inverse(C) @ t), mean),
        worked(
            "s^2",
            r"k(x_0, x_0) + \sigma^2 - k^\top C^{-1} k",
            num(1 + new**2) + noise - num(k) @ (inverse(C) @ k),
            variance,
        ),
    ]
    noiseless = {"That leaves σ² out of the matrix.": k @ np.linalg.solve(C - noise * np.eye(2), t)}
    return Question(
        "A Gaussian process has mean 0, the kernel k(x, x′) = 1 + xx′, and noise of variance σ². "
        "Given these two points, find the mean and the variance of a new target at x₀.",
        table={"x": x, "t": t},
        given={"σ²": noise, "x₀": new},
        parts=(
            Part("mean", mean, slips=noiseless),
            Part("variance", variance, slips={"A new target has noise too.": variance - noise}),
        ),
        solution=solution,
    )


def components(chance: Random) -> Question | None:
    X = parts.grid_points(chance, 0, 7, 4)
    mean, C = X.mean(axis=0), np.cov(X.T, bias=True)
    gap = np.hypot(C[0, 0] - C[1, 1], 2 * C[0, 1])
    if (mean % 1).any() or not C[0, 1] or gap % 0.5 or gap > np.trace(C) - 0.5:
        return None
    model = parts.final_model(create("pca"), X, X)
    variance, u, trace = (np.trace(C) + gap) / 2, model.directions[0], np.trace(C)
    centred, axis = X - mean, np.array([C[0, 1], variance - C[0, 0]])
    root = sqrt(num(trace) ** 2 - 4 * num(np.linalg.det(C)))
    solution: list[str | Working] = [
        worked("m", "", total(X) / 4, mean),
        worked("C", r"\frac{1}{N} \sum (x - m)(x - m)^\top", 1 / num(4) * (centred.T @ centred), C),
        "The eigenvalues solve λ² − (tr C) λ + det C = 0. The larger is",
        worked(r"\lambda", "", (trace + root) / 2, variance),
        "The first row of (C − λI)u = 0 gives the direction.",
        worked("u", "", None, axis),
        worked(r"\text{share}", "", num(variance) / trace, variance / trace),
    ]
    second = {"That is the second component.": u[::-1] * [1, -1]}
    arm = 1.5 * np.sqrt(variance) * u
    return Question(
        "Find the covariance C of these points, with divisor N. Then give the variance λ along the "
        "first principal component, its direction, and its share of the whole variance.",
        table=parts.table_of(X),
        parts=(
            Part("C", C, slips={"That divides by N − 1.": C * 4 / 3}),
            Part("λ", model.variances[0], follows=lambda own: np.linalg.eigvalsh(own)[-1]),
            Part("direction", axis, "axis", slips=second),
            Part("share", variance / trace, follows=lambda own, first, _: first / np.trace(own)),
        ),
        solution=solution,
        figure=Diagram(parts.box_of(X), parts.numbered(X), [parts.arrow(mean, mean + arm, "u")]),
    )


KINDS = (
    Kind("lasso", "A pass of the lasso", "lasso", coordinates, 7),
    Kind("gaussian-process", "A Gaussian process's prediction", "gaussian-process", process, 8),
    Kind("pca", "The first principal component", "pca", components, 9),
)
