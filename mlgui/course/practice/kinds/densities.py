"""Questions about probability: Bayes' theorem, Gaussians, likelihood and the discriminant."""

from random import Random

import numpy as np

from algorithms.core.arithmetic import exp, inverse, ln, num, sqrt, total
from algorithms.core.marks import Dots, Role
from algorithms.registry import create
from mlgui.course.practice.kinds import parts
from mlgui.course.practice.kinds.gaussians import UNBIASED
from mlgui.course.practice.kinds.parts import exact, given, worked
from mlgui.course.practice.question import Diagram, Kind, Part, Question


def bayes(chance: Random) -> Question | None:
    tenths = np.diff([0, *sorted(chance.sample(range(1, 10), 2)), 10])
    P, p = tenths / 10, np.array(chance.sample(range(1, 10), 3)) / 10
    evidence = P @ p
    q = P * p / evidence
    if np.ptp(np.sort(q)[1:]) < 0.03 or q.argmax() == p.argmax():
        return None
    return Question(
        "Three classes have the priors P, and give an observation x the probabilities p(x | ω). "
        "Find p(x), the three posteriors, and the class that Bayes' rule chooses.",
        given={"P": P, "p(x | ω)": p},
        parts=(
            Part("p(x)", evidence, slips={"Weigh each by its prior.": p.sum()}),
            Part(
                "posteriors",
                q,
                slips={
                    "That leaves out the priors.": p / p.sum(),
                    "Divide by p(x), so that they add up to 1.": P * p,
                },
                follows=lambda own: P * p / own,
            ),
            Part(
                "choice",
                q.argmax(),
                options=("class 1", "class 2", "class 3"),
                follows=lambda _, own: own.argmax(),
            ),
        ),
        solution=(
            worked("p(x)", r"\sum p(x \mid \omega_j) P_j", parts.dot(p, P), evidence),
            worked(
                r"P[\omega \mid x]", r"\frac{p(x \mid \omega) P}{p(x)}", num(P * p) / evidence, q
            ),
            f"Class {q.argmax() + 1} has the largest posterior, though not the largest p(x | ω).",
        ),
    )


def image(chance: Random) -> Question | None:
    A, m = parts.wholes(chance, -2, 2, 4).reshape(2, 2), parts.wholes(chance, -3, 3, 2)
    C = parts.covariance(chance)
    if abs(np.linalg.det(A)) < 0.5 or A[0, 1] == A[1, 0] or not m.all():
        return None
    S = A @ C @ A.T
    r = S[0, 1] / np.sqrt(S[0, 0] * S[1, 1])
    slips = {
        "The transpose belongs on the right: ACAᵀ.": A.T @ C @ A,
        "A comes in twice: ACAᵀ.": A @ C,
    }
    return Question(
        "x is Gaussian, with the mean m and the covariance C. Find the mean and the covariance of "
        "Ax, and the correlation between its two entries.",
        given={"m": m},
        parts=(
            Part("mean", A @ m),
            Part("covariance", S, slips=slips),
            Part("correlation", r, follows=lambda _, S: S[0, 1] / np.sqrt(S[0, 0] * S[1, 1])),
        ),
        solution=(
            worked("A m", "", num(A) @ m, A @ m),
            worked(r"A C A^\top", "", num(A) @ C @ A.T, S),
            "The correlation is the covariance over the two standard deviations.",
            worked(r"\rho", "", S[0, 1] / sqrt(num(S[0, 0]) * S[1, 1]), r),
        ),
        matrices=given(A=A, C=C),
    )


def density(chance: Random) -> Question | None:
    (x, m), C = parts.grid_points(chance, -2, 3, 2), parts.covariance(chance)
    gap, determinant = x - m, round(np.linalg.det(C))
    solved = np.linalg.solve(C, gap)
    squared = gap @ solved
    if not 0.5 < squared < 6 or not gap.all():
        return None
    logarithm = -np.log(2 * np.pi) - np.log(determinant) / 2 - squared / 2
    slips = {
        "That uses C instead of its inverse.": gap @ C @ gap,
        "That is the plain distance, squared.": gap @ gap,
    }
    return Question(
        "A Gaussian in two dimensions has the mean m and the covariance C. Find the squared "
        "Mahalanobis distance d² of x, and the natural logarithm of the density there.",
        given={"m": m, "x": x},
        parts=(
            Part("d²", squared, slips=slips),
            Part(
                "ln p(x)",
                logarithm,
                slips={"The exponent is −½d².": logarithm - squared / 2},
                follows=lambda own: logarithm + (squared - own) / 2,
            ),
        ),
        solution=(
            worked("C^{-1} (x - m)", "", inverse(C) @ gap, solved),
            worked("d^2", r"(x - m)^\top C^{-1} (x - m)", num(gap) @ solved, squared),
            worked(
                r"\ln p",
                r"-\ln 2\pi - \tfrac{1}{2} \ln \det C - \tfrac{1}{2} d^2",
                -ln(2 * np.pi) - ln(determinant) / 2 - num(squared) / 2,
                logarithm,
            ),
        ),
        matrices=given(C=C),
    )


def likelihood(chance: Random) -> Question | None:
    N = chance.randint(4, 6)
    x = np.sort(parts.wholes(chance, -2, 8, N))
    if x.sum() % N or np.ptp(x) < 3:
        return None
    fitted = parts.final_model(create("gaussian-ml"), x[:, None], x).fields()
    m, v = (np.asarray(fitted[name]).item() for name in ("mean", "covariance"))
    first = -N / 2 * np.log(2 * np.pi * v)
    sign = {"The first term has a minus sign: −½ ln 2πσ² for each point.": -first - N / 2}
    return Question(
        "Fit a Gaussian to these points by maximum likelihood, and find the log-likelihood ℓ that "
        "it gives them.",
        table={"x": x},
        parts=(
            Part("m", m),
            Part(
                "σ²",
                v,
                slips={UNBIASED: v * N / (N - 1)},
                follows=lambda own: np.mean((x - own) ** 2),
            ),
            # The second term may be worked out, or taken to be N/2.
            Part(
                "ℓ",
                first - N / 2,
                slips=sign,
                follows=lambda m, v: (
                    -N / 2 * np.log(2 * np.pi * v)
                    - np.array([N / 2, np.sum((x - m) ** 2) / (2 * v)])
                ),
            ),
        ),
        solution=(
            worked("m", "", total(x) / N, m),
            worked(
                r"\sigma^2", r"\frac{\sum (x_n - m)^2}{N}", total(np.round((x - m) ** 2)) / N, v
            ),
            "At the maximum, the squared deviations over 2σ² add up to N/2.",
            worked(
                r"\ell",
                r"-\tfrac{N}{2} \ln 2\pi\sigma^2 - \tfrac{N}{2}",
                -(N / 2 * ln(num(2 * np.pi) * v)) - N / 2,
                first - N / 2,
            ),
        ),
    )


def discriminant(chance: Random) -> Question | None:
    (m1, m2, x), C = parts.grid_points(chance, -2, 3, 3), parts.covariance(chance)
    P2 = chance.choice((0.2, 0.25, 0.75, 0.8, 0.9))
    w, prior, middle = np.linalg.solve(C, m2 - m1), np.log(P2 / (1 - P2)), (m1 + m2) / 2
    b = prior - w @ middle
    if abs(y := w @ x + b) > 3 or np.abs(w).max() > 4:
        return None
    q = 1 / (1 + np.exp(-y))
    slips = {
        "That leaves out the priors.": b - prior,
        "The prior term is ln(P₂/P₁): the commoner class gains ground.": b - 2 * prior,
    }
    return Question(
        "Two Gaussian classes share the covariance C. The log-odds of class 2 are "
        "ln(P[ω₂ | x]/P[ω₁ | x]) = wᵀx + b. Find w and b, and the posterior of class 2 at x.",
        given={"m₁": m1, "m₂": m2, "P₂": P2, "x": x},
        parts=(
            Part(
                "w",
                w,
                slips={
                    "That points at class 1.": -w,
                    "That uses C instead of its inverse.": C @ (m2 - m1),
                },
            ),
            Part("b", b, slips=slips, follows=lambda own: prior - own @ middle),
            Part("P[ω₂ | x]", q, follows=lambda w, b: 1 / (1 + np.exp(-w @ x - b))),
        ),
        solution=(
            worked("w", "C^{-1} (m_2 - m_1)", inverse(C) @ (m2 - m1), w),
            worked(
                "b",
                r"\ln \frac{P_2}{P_1} - \tfrac{1}{2} w^\top (m_1 + m_2)",
                ln(exact(P2) / exact(1 - P2)) - num(w) @ middle,
                b,
            ),
            worked("y", r"w^\top x + b", num(w) @ x + b, y),
            worked(r"P[\omega_2 \mid x]", r"\sigma(y)", 1 / (1 + exp(-y)), q),
        ),
        figure=Diagram(
            parts.box_of(m1, m2, x),
            [Dots(np.array([m1, m2, x]), labels=("m₁", "m₂", "x"))],
            [parts.line(w, b, role=Role.ACTIVE)],
            key="In the picture, the line is the boundary.",
        ),
        matrices=given(C=C),
    )


KINDS = (
    Kind("bayes-theorem", "Three posteriors", "bayes-theorem", bayes, 4),
    Kind("gaussian-image", "Ax of a Gaussian", "gaussian", image),
    Kind("gaussian-density", "Distance and density", "gaussian", density),
    Kind("likelihood", "The most likely Gaussian", "likelihood", likelihood),
    Kind("discriminant", "The linear discriminant", "gaussian-bayes", discriminant, 8),
)
