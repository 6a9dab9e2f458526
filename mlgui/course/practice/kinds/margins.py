"""Questions about support vector machines with the linear kernel."""

import math
from random import Random
from typing import Any

import numpy as np

from algorithms.core.arithmetic import Expression, num, smaller, sqrt, total
from algorithms.core.arrays import Floats
from algorithms.core.explanation import Working
from algorithms.core.marks import Dots, Mark, Role, Segments
from algorithms.registry import create
from mlgui.course.answers import as_fraction, tidied, written
from mlgui.course.practice.kinds import parts
from mlgui.course.practice.kinds.parts import exact, worked
from mlgui.course.practice.question import Diagram, Kind, Part, Question

STATES = (
    "a = 0, beyond the margin",
    "0 ≤ a ≤ C, on the margin",
    "a = C, inside the margin",
    "a = C, misclassified",
)
WEIGHTS = r"\sum a_n t_n x_n"
KEY = "In the picture, the margins are dashed and the support vectors ringed."
PATIENCE = 30  # steps; the problems whose solutions are simple fractions take few


def from_multipliers(chance: Random) -> Question | None:
    X, normal = parts.grid_points(chance, -2, 3, 5), parts.wholes(chance, -2, 2, 2)
    t = np.sign(X @ normal + chance.randint(-2, 1) + 0.5)
    if abs(t.sum()) > 1 or (model := _solved(X, t, math.inf)) is None:
        return None
    a, w, b = _multipliers(model, len(X)), tidied(model.w), float(tidied(model.b))
    if not all(as_fraction(value, 25) for value in a[a > 0]) or a.all():
        return None

    n, margin = int(model.support[0]), 1 / float(np.hypot(*w))
    slips = {
        "That is the whole width. The margin on each side is half of it.": 2 * margin,
        "That is 1/‖w‖²: take the square root.": margin**2,
    }
    everywhere = {"b comes from the support vectors only, not all the points.": np.mean(t - X @ w)}
    return Question(
        "The multipliers a solve the dual of a hard-margin machine with the linear kernel. Find w "
        "and b in y = wᵀx + b, and the margin: from the boundary to the nearest point.",
        table=parts.table_of(X, t=t, a=a),
        parts=(
            Part("w", w, slips={"That leaves the labels out of the sum.": a @ X}),
            Part("b", b, slips=everywhere, follows=lambda own: t[a > 0] - X[a > 0] @ own),
            Part("margin", margin, slips=slips, follows=lambda own, _: 1 / np.hypot(*own)),
        ),
        solution=(
            "Only the points with a > 0, the support vectors, add to w.",
            worked("w", WEIGHTS, _weights(X, t, a), w),
            f"A support vector lies on the margin, where y = t. Take point {n + 1}.",
            worked("b", rf"t_{n + 1} - w^\top x_{n + 1}", num(t[n]) - parts.dot(w, X[n]), b),
            worked(r"\text{margin}", r"\frac{1}{\|w\|}", 1 / sqrt(_squares(w)), margin),
        ),
        figure=Diagram(parts.box_of(X), parts.numbered(X, t), _margin(w, b, X[a > 0]), key=KEY),
    )


def states(chance: Random) -> Question | None:
    t, C = parts.both_labels(chance, 6), chance.choice((0.5, 1, 2))
    X = parts.grid_points(chance, -2, 2, 6) + np.outer(t > 0, parts.wholes(chance, 1, 2, 2))
    if len(np.unique(X, axis=0)) < 6 or (model := _solved(X, t, C)) is None:
        return None
    w, b, ty = tidied(model.w), float(tidied(model.b)), tidied(t * model.decision(X))
    places = np.select([ty > 1, ty == 1, ty > 0], [0, 1, 2], 3)
    simple = all(as_fraction(value, 5) is not None for value in (*w, b))
    if not simple or not ty.all() or len(set(places.tolist())) < 3:
        return None

    slack = np.maximum(1 - ty, 0)
    solution: list[str | Working] = ["The state of each point follows from t·y = t (wᵀx + b)."]
    for n in range(6):
        numbers = num(t[n]) * (parts.dot(w, X[n]) + exact(b))
        solution.append(worked(f"t_{n + 1} y_{n + 1}", "", numbers, ty[n]))
    slacks = total(1 - exact(value) for value in ty[ty < 1])
    solution += [
        "Above 1 the constraint is idle, so a = 0. At 1, a may be anywhere in its box. Below 1 "
        "there is slack ξ = 1 − t·y, which forces a = C, and below 0 the point is misclassified.",
        worked(r"\sum \xi_n", "", slacks, slack.sum()),
    ]
    return Question(
        "A soft-margin machine trained on these points gives y = wᵀx + b. What do the KKT "
        "conditions say about each point's multiplier, and what is the total slack?",
        table=parts.table_of(X, t=t),
        given={"w": w, "b": b, "C": C},
        parts=(
            *(Part(f"point {n + 1}", places[n], options=STATES) for n in range(6)),
            Part("Σξ", slack.sum(), follows=lambda *own: (1 - ty)[np.array(own) >= 2].sum()),
        ),
        solution=solution,
        figure=Diagram(
            parts.box_of(X), parts.numbered(X, t), _margin(w, b, X[model.support]), key=KEY
        ),
    )


def pair_step(chance: Random) -> Question | None:
    X, t = parts.grid_points(chance, -2, 2, 4), parts.both_labels(chance, 4)
    C = chance.choice((1, 2))
    a, (i, j) = parts.wholes(chance, 0, 2 * C, 4) / 2, chance.sample(range(4), 2)
    w = (a * t) @ X
    E, curvature = X @ w - t, float(np.sum((X[i] - X[j]) ** 2))
    rooms = (C - a[i] if t[i] > 0 else a[i]), (a[j] if t[j] > 0 else C - a[j])
    if a @ t or not w.any() or np.abs(w).max() > 2 or E[j] <= E[i] or min(rooms) == 0:
        return None
    learner = create("svc", kernel="linear", C=C)
    steps = parts.first_steps(learner, 2, X, t, init={"a": a}, choices={1: (i, j)})
    new, best = _multipliers(steps[1].model, 4), (E[j] - E[i]) / curvature
    delta = abs(new[i] - a[i])
    if delta < best - 1e-9 and chance.random() < 0.6:  # most pairs are clipped; even it out
        return None

    def moved(gap: Floats) -> Floats:
        back = (a[i] if t[i] > 0 else C - a[i]), (C - a[j] if t[j] > 0 else a[j])
        step = np.clip(gap / curvature, -min(back), min(rooms))
        return np.array([a[i] + t[i] * step, a[j] - t[j] * step])

    p, q = i + 1, j + 1
    unclipped = {
        "That step leaves the box 0 ≤ a ≤ C: clip it.": (a[i] + t[i] * best, a[j] - t[j] * best)
    }
    return Question(
        "A soft-margin machine with the linear kernel has the multipliers a. Take one SMO step on "
        "the pair i, j. The errors are Eₙ = y(xₙ) − tₙ, and b cancels in their difference.",
        table=parts.table_of(X, t=t, a=a),
        given={"C": C, "i": p, "j": q},
        parts=(
            Part("Eⱼ − Eᵢ", E[j] - E[i]),
            Part("new aᵢ, aⱼ", new[[i, j]], slips=unclipped, follows=moved),
        ),
        solution=(
            worked("w", WEIGHTS, _weights(X, t, a), w),
            worked("E_i - b", rf"w^\top x_{p} - t_{p}", parts.dot(w, X[i]) - t[i], E[i]),
            worked("E_j - b", rf"w^\top x_{q} - t_{q}", parts.dot(w, X[j]) - t[j], E[j]),
            "With the linear kernel, kᵢᵢ + kⱼⱼ − 2kᵢⱼ is the squared distance between the points.",
            worked(
                r"\delta^*",
                r"\frac{E_j - E_i}{k_{ii} + k_{jj} - 2k_{ij}}",
                (num(E[j]) - E[i]) / _squares(X[i] - X[j]),
                best,
            ),
            f"Within the box, aᵢ has room to {'rise' if t[i] > 0 else 'fall'} by "
            f"{written(rooms[0])} and aⱼ to {'fall' if t[j] > 0 else 'rise'} by "
            f"{written(rooms[1])}.",
            worked(
                r"\delta", r"\min(\delta^*, \text{room})", smaller(exact(best), min(rooms)), delta
            ),
            worked("a_i", r"a_i + t_i \delta", num(a[i]) + num(t[i]) * exact(delta), new[i], True),
            worked("a_j", r"a_j - t_j \delta", num(a[j]) - num(t[j]) * exact(delta), new[j], True),
        ),
        figure=Diagram(
            parts.box_of(X), [Segments(X[[i]], X[[j]], role=Role.ACTIVE), *parts.numbered(X, t)]
        ),
    )


def _solved(X: Floats, t: Floats, C: float) -> Any:
    """The trained model, if it comes quickly and its b is fixed by a free multiplier."""
    *_, last = create("svc", kernel="linear", C=C, tol=1e-11, max_steps=PATIENCE).steps(X, t)
    model: Any = last.model
    free = (tidied(model.a) > 0) & (tidied(model.a) < C)
    return model if last.status == "converged" and free.any() else None


def _multipliers(model: Any, N: int) -> Floats:
    a = np.zeros(N)
    a[model.support] = model.a
    return tidied(a)


def _weights(X: Floats, t: Floats, a: Floats) -> Expression:
    return total(exact(a[n]) * t[n] * X[n] for n in np.flatnonzero(a))


def _squares(vector: Floats) -> Expression:
    return total(exact(value) ** 2 for value in vector)


def _margin(w: Floats, b: float, support: Floats) -> list[Mark]:
    return [
        parts.line(w, b, levels=(-1.0, 1.0), role=Role.GUIDE, dash="dashed", width=1),
        parts.line(w, b, role=Role.ACTIVE),
        Dots(support, "ring", 18, width=1),
    ]


KINDS = (
    Kind("margin", "w, b and the margin", "margin", from_multipliers),
    Kind("kkt", "KKT states", "kkt", states),
    Kind("solvers", "An SMO step", "solvers", pair_step, 8),
)
