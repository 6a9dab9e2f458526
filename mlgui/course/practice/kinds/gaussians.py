"""Questions about Gaussian classes: a posterior, and Fisher's direction."""

from random import Random

import numpy as np

from algorithms.core.arithmetic import exp, inverse, num, sqrt, total
from algorithms.core.arrays import Floats
from algorithms.core.explanation import Working
from algorithms.core.marks import Dots, Mark, Role, Segments
from algorithms.registry import create
from mlgui.course.answers import along
from mlgui.course.labs.drawing import normal_density
from mlgui.course.practice.kinds import parts
from mlgui.course.practice.kinds.parts import worked
from mlgui.course.practice.question import Diagram, Kind, Part, Question

CLASSES = "Class 1 has t = −1 and class 2 has t = +1."
UNBIASED = "That divides by N − 1. The maximum-likelihood estimate divides by N."


def posterior(chance: Random) -> Question | None:
    sizes = np.array([chance.randint(2, 4) for _ in range(2)])
    groups = [
        parts.ascending(chance, range(low, low + 7), size)
        for low, size in zip((0, 3), sizes.tolist(), strict=True)
    ]
    if any(group.sum() % len(group) for group in groups):
        return None
    x, t, at = np.concatenate(groups), np.repeat([-1.0, 1.0], sizes), chance.randint(2, 7)
    model = parts.final_model(create("gaussian-bayes"), x[:, None], t)
    P, m, v = (np.ravel(model.fields()[name]) for name in ("priors", "means", "covariances"))
    answer = float(model.probabilities([[at]])[0, 1])
    if not 0.05 < answer < 0.95 or m[1] - m[0] < 2 or abs(answer - P[1]) < 0.02:
        return None

    joint = np.array([P[j] * normal_density(at, m[j], v[j]) for j in range(2)])
    solution: list[str | Working] = ["Estimate each class's Gaussian, dividing by its size."]
    for j, group in enumerate(groups):
        k, squares = j + 1, (group - m[j]) ** 2
        formula = rf"\frac{{\sum (x_n - m_{k})^2}}{{N_{k}}}"
        solution += [
            worked(f"m_{k}", "", total(group) / len(group), m[j]),
            worked(rf"\sigma_{k}^2", formula, total(np.round(squares)) / len(group), v[j]),
        ]
    solution.append("Weigh each density at x₀ by its prior, and let the two add up to 1.")
    for j in range(2):
        bell = exp(-((num(at) - m[j]) ** 2) / (2 * v[j])) / sqrt(num(2 * np.pi) * v[j])
        formula = rf"P_{j + 1}\, p(x_0 \mid \omega_{j + 1})"
        solution.append(worked(f"u_{j + 1}", formula, num(sizes[j]) / len(x) * bell, joint[j]))
    share = num(joint[1]) / total(joint)
    solution.append(worked(r"P[\omega_2 \mid x_0]", r"\frac{u_2}{u_1 + u_2}", share, answer))

    def from_own(m: Floats, v: Floats) -> Floats:
        weighed = P * np.exp(-((at - m) ** 2) / (2 * v)) / np.sqrt(v)
        return np.asarray(weighed[1] / weighed.sum())

    unhalved = joint * np.exp(-((at - m) ** 2) / (2 * v))
    slips = {
        "That is the posterior of class 1.": 1 - answer,
        "That leaves out the priors.": (joint / P)[1] / (joint / P).sum(),
        "That leaves the ½ out of the exponent.": unhalved[1] / unhalved.sum(),
        "That leaves out each density's 1/σ.": (joint * v**0.5)[1] / (joint @ v**0.5),
    }
    box, curves = parts.bells(np.append(x, at), zip(P, m, v, strict=True), ("ω₁", "ω₂"))
    marks: list[Mark] = [
        Dots(np.column_stack([group, np.full(len(group), 0.1 * j * box.top)]), "class", 10, role=j)
        for j, group in enumerate(groups)
    ]
    ends = np.array([[at, box.bottom]]), np.array([[at, 0.85 * box.top]])
    marks.append(Segments(*ends, labels=("x₀",), role=Role.ACCENT, dash="dashed"))
    return Question(
        f"{CLASSES} Fit a Gaussian to each by maximum likelihood, take the priors from the "
        "counts, and find the posterior probability of class 2 at x₀.",
        table={"x": x, "t": t},
        given={"x₀": at},
        parts=(
            Part("m₁, m₂", m),
            Part(
                "σ₁², σ₂²",
                v,
                slips={UNBIASED: v * sizes / (sizes - 1)},
                follows=lambda own: v + (m - own) ** 2,
            ),
            Part("P[ω₂ | x₀]", answer, slips=slips, follows=from_own),
        ),
        solution=solution,
        figure=Diagram(box, marks, curves, ("x", ""), square=False),
    )


def direction(chance: Random) -> Question | None:
    size = chance.choice((3, 4))
    centres = np.array([parts.wholes(chance, 1, 2, 2), parts.wholes(chance, 2, 5, 2)])
    offsets = [_about_zero(chance, size) for _ in centres]
    X = np.vstack([centre + offset for centre, offset in zip(centres, offsets, strict=True)])
    t, scatters = np.repeat([-1.0, 1.0], size), [d.T @ d for d in offsets]
    repeated = len(np.unique(X, axis=0)) < len(X)
    if repeated or min(map(np.linalg.det, scatters)) < 0.5 or np.hypot(*np.diff(centres.T)) < 2:
        return None
    fitted = parts.final_model(create("gaussian-bayes"), X, t).fields()
    m, C = fitted["means"], fitted["covariances"]
    w = parts.final_model(create("fisher"), X, t).w
    gap, S_W = centres[1] - centres[0], C.sum(axis=0)
    if along(gap, w):
        return None

    solution: list[str | Working] = ["Find each class's mean, and its covariance about that mean."]
    for j, scatter in enumerate(scatters):
        k, summed = j + 1, X[t == 2 * j - 1].sum(axis=0)
        formula = rf"\frac{{\sum (x_n - m_{k})(x_n - m_{k})^\top}}{{N_{k}}}"
        solution += [
            worked(f"m_{k}", rf"\frac{{\sum x_n}}{{N_{k}}}", num(summed) / size, m[j]),
            worked(f"C_{k}", formula, num(scatter) / size, C[j]),
        ]
    solution += [
        worked("S_W", "C_1 + C_2", num(sum(scatters)) / size, S_W),
        "Its inverse turns m₂ − m₁ away from where the classes are spread out.",
        worked("w", "S_W^{-1} (m_2 - m_1)", inverse(S_W) @ gap, w),
    ]
    slips = {
        "That points at class 1: use m₂ − m₁.": -w,
        "That is m₂ − m₁, which takes no account of the spread.": gap,
        "That multiplies by C₁ + C₂ instead of by its inverse.": S_W @ gap,
    }
    within = {UNBIASED: S_W * size / (size - 1), "Divide each scatter by its N.": S_W * size}
    middle = centres.mean(axis=0)
    return Question(
        f"{CLASSES} With maximum-likelihood covariances, find the within-class matrix C₁ + C₂ "
        "and Fisher's direction w, pointing at class 2. Any positive multiple of w will do.",
        table=parts.table_of(X, t=t),
        parts=(
            Part("m₂ − m₁", m[1] - m[0]),
            Part("C₁ + C₂", S_W, slips=within),
            Part("w", w, "direction", slips=slips, follows=lambda gap, S: np.linalg.solve(S, gap)),
        ),
        solution=solution,
        figure=Diagram(
            parts.box_of(X),
            parts.numbered(X, t),
            [
                Dots(centres, "plus", 12),
                parts.arrow(middle, middle + 2 * w / np.hypot(*w), "w"),
            ],
            key="In the picture, the crosses are the means.",
        ),
    )


def _about_zero(chance: Random, size: int) -> Floats:
    """Small whole offsets that add up to zero, so that a mean is whole."""
    while (offsets := parts.grid_points(chance, -2, 2, size)).sum(axis=0).any():
        pass
    return offsets


KINDS = (
    Kind("gaussian-bayes", "A posterior", "gaussian-bayes", posterior, 8),
    Kind("fisher", "Fisher's direction", "fisher", direction, 10),
)
