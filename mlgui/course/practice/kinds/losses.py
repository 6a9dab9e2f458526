"""Questions about the hinge loss and the logistic loss of a given line."""

from random import Random

import numpy as np

from algorithms.core.arithmetic import exp, larger, ln, num, total
from algorithms.core.arrays import Floats
from algorithms.core.marks import Role
from mlgui.course.practice.kinds import parts
from mlgui.course.practice.kinds.parts import worked
from mlgui.course.practice.question import Diagram, Kind, Part, Question


def hinge_and_logistic(chance: Random) -> Question | None:
    X, t, w, b = _line_and_points(chance, 4)
    ty, C = t * (X @ w + b), chance.choice((0.5, 1, 2, 5))
    if not (ty.min() < 0 < 1 < ty.max() <= 4 and ty.min() >= -3):
        return None
    hinge, logistic = np.maximum(1 - ty, 0).sum(), np.log1p(np.exp(-ty)).sum()
    slips = {
        "That is the perceptron's loss. The hinge begins at t·y = 1.": np.maximum(-ty, 0).sum(),
        "A point beyond the margin costs 0, not less.": (1 - ty).sum(),
    }
    penalty = w @ w / (2 * C)
    return Question(
        "For y = wᵀx + b, find each t·y, and add up the hinge loss and the logistic loss. Then "
        "give the hinge loss plus λ‖w‖², with the λ that matches a soft margin's C.",
        table=parts.table_of(X, t=t),
        given={"w": w, "b": b, "C": C},
        parts=(
            Part("t·y", ty),
            Part("hinge", hinge, slips=slips, follows=lambda own: np.maximum(1 - own, 0).sum()),
            Part("logistic", logistic, follows=lambda own, _: np.log1p(np.exp(-own)).sum()),
            Part(
                "hinge + λ‖w‖²",
                hinge + penalty,
                slips={"λ is 1/(2C), not 1/C.": hinge + 2 * penalty},
                follows=lambda _, own, __: own + penalty,
            ),
        ),
        solution=(
            worked("t y", r"t (w^\top x + b)", None, ty),
            worked(
                r"\text{hinge}", r"\sum [1 - t y]_+", total(larger(0, 1 - v) for v in ty), hinge
            ),
            worked(
                r"\text{logistic}",
                r"\sum \ln(1 + e^{-t y})",
                total(ln(1 + exp(0 - v)) for v in ty),
                logistic,
            ),
            worked(
                r"\text{total}",
                r"\text{hinge} + \frac{\|w\|^2}{2C}",
                hinge + num(w @ w) / (2 * C),
                hinge + penalty,
            ),
        ),
        figure=_diagram(X, t, w, b),
    )


def logistic_step(chance: Random) -> Question | None:
    X, t, w, b = _line_and_points(chance, 2)
    ty, rate = t * (X @ w + b), chance.choice((0.5, 1, 2))
    wrong = 1 / (1 + np.exp(ty))
    g = -(t * wrong) @ X / 2
    if np.abs(ty).max() > 2 or np.abs(g).min() < 0.1:
        return None
    probabilities = [
        worked(f"p_{n}", rf"\sigma(t_{n} y_{n})", 1 / (1 + exp(0 - own)), 1 - wrong[n - 1])
        for n, own in enumerate(ty, 1)
    ]
    return Question(
        "Logistic regression has y = wᵀx + b and no penalty. Find the probability that it gives "
        "each point's own label, the gradient in w of the mean of ln(1 + exp(−t·y)), and w after "
        "one step of gradient descent at the rate η.",
        table=parts.table_of(X, t=t),
        given={"w": w, "b": b, "η": rate},
        parts=(
            Part(
                "probabilities",
                1 - wrong,
                slips={"Those are for the wrong labels: use σ(t·y).": wrong},
            ),
            Part(
                "gradient",
                g,
                slips={
                    "That is the sum's gradient. Divide by N.": 2 * g,
                    "That leaves out t.": -wrong @ X / 2,
                },
                follows=lambda own: -(t * (1 - own)) @ X / 2,
            ),
            Part(
                "new w",
                w - rate * g,
                slips={"That climbs the gradient.": w + rate * g},
                follows=lambda _, own: w - rate * own,
            ),
        ),
        solution=(
            *probabilities,
            "Each point pulls by the probability that it gives to the wrong label.",
            worked(
                "g",
                r"-\tfrac{1}{N} \sum t_n (1 - p_n) x_n",
                total(num(-t[n] * wrong[n]) * X[n] for n in range(2)) / 2,
                g,
            ),
            worked("w", r"w - \eta g", num(w) - num(rate) * g, w - rate * g, True),
        ),
        figure=_diagram(X, t, w, b),
    )


def _line_and_points(chance: Random, N: int) -> tuple[Floats, Floats, Floats, int]:
    w = np.array(chance.choices((-1, -0.5, 0.5, 1), k=2))
    X, t = parts.grid_points(chance, -3, 3, N), parts.both_labels(chance, N)
    return X, t, w, chance.randint(-1, 1)


def _diagram(X: Floats, t: Floats, w: Floats, b: float) -> Diagram:
    return Diagram(parts.box_of(X), [parts.line(w, b, role=Role.GUIDE), *parts.numbered(X, t)])


KINDS = (
    Kind("logistic", "A logistic gradient step", "logistic", logistic_step),
    Kind("losses", "Hinge and logistic loss", "kkt", hinge_and_logistic),
)
