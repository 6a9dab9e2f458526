"""Questions about regression with several weights: two inputs, an RBF network, and the RVM."""

from random import Random

import numpy as np

from algorithms.core.arithmetic import exp, inverse, num
from algorithms.registry import create
from mlgui.course.practice.kinds import parts
from mlgui.course.practice.kinds.parts import exact, worked
from mlgui.course.practice.question import Kind, Part, Question


def multiple_regression(chance: Random) -> Question | None:
    X, t = parts.grid_points(chance, -2, 2, 4), parts.wholes(chance, -2, 6, 4)
    if X.sum(axis=0).any() or not X[:, 0] @ X[:, 1] or np.linalg.det(X.T @ X) < 0.5:
        return None
    b, *w = parts.final_model(create("linear-regression", solver="exact"), X, t).coefficients
    augmented, weights = np.c_[X, np.ones(4)], np.array([*w, b])
    G, h = augmented.T @ augmented, augmented.T @ t
    apart = {"That fits each input by itself, but the two are correlated.": h / np.diag(G)}
    return Question(
        "Fit y = w₁x₁ + w₂x₂ + b by least squares. Each row of X̃ is (x₁, x₂, 1). Write the two "
        "sides of the normal equations, and solve them.",
        table=parts.table_of(X, t=t),
        parts=(
            Part("X̃ᵀX̃", G),
            Part("X̃ᵀt", h),
            Part("w₁, w₂, b", weights, slips=apart, follows=np.linalg.solve),
        ),
        solution=(
            "Each entry is the scalar product of two columns.",
            worked(r"\tilde{X}^\top \tilde{X}", "", None, G),
            worked(r"\tilde{X}^\top t", "", None, h),
            "Both inputs add up to zero, so b comes apart from w.",
            worked("w", "", inverse(G[:2, :2]) @ h[:2], w),
            worked("b", "", num(h[2]) / 4, b),
        ),
    )


def design_matrix(chance: Random) -> Question | None:
    x, m = (parts.ascending(chance, range(5), size) for size in (3, 2))
    sigma, w, b = chance.choice((2, 3)), parts.wholes(chance, -3, 3, 2), chance.randint(-2, 2)
    squares = (x[:, None] - m) ** 2
    Phi = np.exp(-squares / sigma**2)
    y = Phi @ w + b
    if not w.all() or np.abs(y).min() < 0.1:
        return None
    slips = {
        "That divides by σ in φ as well. It is already in α.": np.exp(-squares / sigma**3),
        "That divides by σ² in φ as well. It is already in α.": np.exp(-squares / sigma**4),
        "This φ has no ½ in its exponent.": np.sqrt(Phi),
    }
    return Question(
        "An RBF network gives g(x) = Σ wⱼ φ(|x − mⱼ|/σ) + b, with φ(α) = exp(−α²). Write the "
        "design matrix Φ, with a row for each point and a column for each centre, and find g at "
        "the points.",
        table={"x": x},
        given={"m": m, "σ": sigma, "w": w, "b": b},
        parts=(Part("Φ", Phi, slips=slips), Part("g", y, follows=lambda own: own @ w + b)),
        solution=(
            worked(
                r"\Phi_{12}",
                r"\exp(-(x_1 - m_2)^2 / \sigma^2)",
                exp(-(num(squares[0, 1]) / sigma**2)),
                Phi[0, 1],
            ),
            "The other entries go likewise.",
            worked(r"\Phi", "", None, Phi),
            worked("g", r"\Phi w + b", num(Phi) @ w + np.full(3, b), y),
        ),
    )


def relevance(chance: Random) -> Question | None:
    phi, t = parts.wholes(chance, -1, 2, 3), parts.wholes(chance, -2, 3, 3)
    alpha, beta = chance.choice((1, 2, 4)), chance.choice((1, 2))
    if abs(phi @ t) < 2:
        return None
    S = 1 / (alpha + beta * float(phi @ phi))
    m, gamma = beta * S * float(phi @ t), 1 - alpha * S
    return Question(
        "A relevance vector machine has one weight left, with the prior precision α and the basis "
        "values φ. The noise has the precision β. Find the weight's posterior variance Σ and mean "
        "m, how well it is determined, γ, and the next α.",
        table={"φ": phi, "t": t},
        given={"α": alpha, "β": beta},
        parts=(
            Part("Σ", S, slips={"That is the precision. Σ is its inverse.": 1 / S}),
            Part("m", m, follows=lambda S: beta * S * (phi @ t)),
            Part("γ", gamma, follows=lambda S, _: 1 - alpha * S),
            Part("new α", gamma / m**2, follows=lambda _, m, gamma: gamma / m**2),
        ),
        solution=(
            worked(
                r"\Sigma",
                r"(\alpha + \beta \varphi^\top \varphi)^{-1}",
                1 / (alpha + num(beta) * (phi @ phi)),
                S,
            ),
            worked("m", r"\beta \Sigma \varphi^\top t", beta * exact(S) * (phi @ t), m),
            worked(r"\gamma", r"1 - \alpha \Sigma", 1 - alpha * exact(S), gamma),
            worked(r"\alpha", r"\gamma / m^2", exact(gamma) / exact(m) ** 2, gamma / m**2, True),
        ),
    )


KINDS = (
    Kind("multiple-regression", "Two inputs", "linear-regression", multiple_regression, 10),
    Kind("rbf-design", "The design matrix", "rbf-network", design_matrix),
    Kind("rvm", "Re-estimating α", "rvm", relevance),
)
