"""Questions about clustering: a round of k-means, and a round of EM."""

from random import Random

import numpy as np

from algorithms.core.arithmetic import exp, num, sqrt, total
from algorithms.core.explanation import Working
from algorithms.core.marks import Dots, Mark, Role, Segments
from algorithms.registry import create
from mlgui.course.labs.drawing import normal_density
from mlgui.course.practice.kinds import parts
from mlgui.course.practice.kinds.parts import worked
from mlgui.course.practice.question import Diagram, Kind, Part, Question


def one_round(chance: Random) -> Question | None:
    X, old = np.split(parts.grid_points(chance, 0, 6, 8), [6])
    squares = ((X[:, None] - old) ** 2).sum(axis=2)  # N × 2
    steps = parts.first_steps(create("kmeans", k=2), 3, X, init={"centres": old})
    clusters = steps[0].model.predict(X)
    if len(steps) < 3 or not np.diff(squares).all() or not 2 <= clusters.sum() <= 4:
        return None
    new, sse = steps[2].model.centres, steps[2].metrics["sse"]
    if np.hypot(*(new - old).T).min() < 0.9:
        return None

    solution: list[str | Working] = ["Compare each point's squared distances to m₁ and to m₂."]
    for n, (first, second) in enumerate(squares.astype(int)):
        comparison = rf"{first} {'<' if first < second else '>'} {second}"
        joins = rf"{comparison} \;\Rightarrow\; m_{clusters[n] + 1}"
        solution.append(Working(rf"\text{{point {n + 1}}}", joins, relation=":"))
    solution.append("Each centre moves to the mean of its points.")
    for k in range(2):
        members = X[clusters == k]
        solution.append(worked(f"m_{k + 1}", "", total(members) / len(members), new[k], True))
    errors = ((X - new[clusters]) ** 2).sum(axis=1)
    solution.append(worked(r"\mathrm{SSE}", r"\sum \|x_n - m_{k(n)}\|^2", total(errors), sse))

    centres: list[Mark] = [
        Dots(old[[k]], "diamond", 14, (f"m{'₁₂'[k]}",), role=k) for k in range(2)
    ]
    stale = {"That measures from the old centres.": steps[1].metrics["sse"]}
    return Question(
        "Run one round of k-means from the centres m₁ and m₂: assign the points, then move the "
        "centres. Give the sum of squared distances from the points to their moved centres too.",
        table=parts.table_of(X),
        given={"m₁": old[0], "m₂": old[1]},
        parts=(
            Part("new m₁", new[0]),
            Part("new m₂", new[1]),
            Part(
                "SSE",
                sse,
                slips=stale,
                follows=lambda *own: ((X - np.array(own)[clusters]) ** 2).sum(),
            ),
        ),
        solution=solution,
        figure=Diagram(
            parts.box_of(X, old),
            [*parts.numbered(X), *centres],
            [
                Segments(X, new[clusters], role=Role.GUIDE, width=1, dash="dotted"),
                *map(parts.arrow, old, new),
            ],
            key="In the picture, a dotted line joins each point to its moved centre.",
        ),
    )


def responsibilities(chance: Random) -> Question | None:
    x = parts.ascending(chance, range(7), 3)
    m = parts.ascending(chance, range(7), 2)
    v = np.array(chance.choices((1.0, 2.0, 4.0), k=2))
    share = chance.choice((0.5, 0.25, 0.75, 0.4, 0.6))
    pi = np.array([share, 1 - share])
    init = {"weights": pi, "means": m[:, None], "covariances": v[:, None, None]}
    start, _, after = parts.first_steps(create("gmm", k=2), 3, x[:, None], init=init)
    q, new = start.model.probabilities(x[:, None])[:, 0], after.model
    if q.min() < 0.04 or q.max() > 0.97 or np.ptp(q) < 0.3:
        return None

    joint = np.array([pi[k] * normal_density(x, m[k], v[k]) for k in range(2)]) * np.sqrt(2 * np.pi)
    solution: list[str | Working] = [
        "E step: Bayes' theorem at each point. The densities' common 1/√(2π) cancels, which "
        "leaves uₙₖ = πₖ exp(−(xₙ − mₖ)²/2σₖ²)/σₖ."
    ]
    for n in range(3):
        for k in range(2):
            bell = exp(-(num((x[n] - m[k]) ** 2) / (2 * v[k])))
            numbers = num(pi[k]) / sqrt(v[k]) * bell
            solution.append(worked(f"u_{{{n + 1}{k + 1}}}", "", numbers, joint[k, n]))
        solution.append(worked(f"q_{{{n + 1}1}}", "", num(joint[0, n]) / total(joint[:, n]), q[n]))
    mean = float(new.means[0, 0])
    solution += [
        "M step: averages in which each point counts as much as its responsibility.",
        worked(r"\pi_1", r"\frac{\sum q_{n1}}{N}", total(q) / 3, new.weights[0], True),
        worked(
            "m_1", r"\frac{\sum q_{n1} x_n}{\sum q_{n1}}", parts.dot(q, x) / q.sum(), mean, True
        ),
    ]

    unweighted, unscaled = joint / pi[:, None], joint * np.sqrt(v)[:, None]
    slips = {
        "Those are the responsibilities of component 2.": 1 - q,
        "That leaves out the weights π.": unweighted[0] / unweighted.sum(axis=0),
        "That leaves out each density's 1/σ.": unscaled[0] / unscaled.sum(axis=0),
    }
    box, curves = parts.bells(np.r_[x, m], zip(pi, m, v, strict=True), ("k = 1", "k = 2"))
    return Question(
        "A mixture has two Gaussians with weights π, means m and variances σ². Find the "
        "responsibility q of component 1 for each point, then its weight and mean after the "
        "M step.",
        table={"x": x},
        given={"π": pi, "m": m, "σ²": v},
        parts=(
            Part("q₁₁, q₂₁, q₃₁", q, slips=slips),
            Part("new π₁", new.weights[0], follows=np.mean),
            Part(
                "new m₁",
                mean,
                slips={"Divide by Σq, not by N.": q @ x / 3},
                follows=lambda own, _: own @ x / own.sum(),
            ),
        ),
        solution=solution,
        figure=Diagram(
            box, [*curves, *parts.numbered(np.column_stack([x, 0 * x]))], (), ("x", ""), False
        ),
    )


KINDS = (
    Kind("kmeans", "A k-means round", "kmeans", one_round, 8),
    Kind("em", "Responsibilities", "em", responsibilities, 10),
)
