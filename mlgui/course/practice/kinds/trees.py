"""Questions about trees and their ensembles: a gain, a split, an out-of-bag error, a boost."""

from random import Random

import numpy as np

from algorithms.core.arithmetic import Expression, ln, log2, num, total
from algorithms.core.arrays import Floats
from algorithms.core.explanation import Working
from algorithms.core.marks import Path, Role
from algorithms.registry import create
from mlgui.course.answers import written
from mlgui.course.practice.kinds import parts
from mlgui.course.practice.kinds.parts import exact, worked
from mlgui.course.practice.question import Kind, Part, Question


def _entropy(t: Floats) -> Expression:
    shares = [num(n) / len(t) for n in np.unique(t, return_counts=True)[1]]
    return -total(p * log2(p) for p in shares)


def information_gain(chance: Random) -> Question | None:
    X, t = parts.wholes(chance, 0, 1, 16).reshape(8, 2), 2 * parts.wholes(chance, 0, 1, 8) - 1
    if abs(t.sum()) > 4 or (np.abs(X.sum(axis=0) - 4) > 2).any():
        return None
    runs = [parts.first_steps(create("tree", detail="split"), 2, x, t) for x in X.T]
    H, left = runs[0][0].metrics["impurity"], np.array([run[1].metrics["impurity"] for run in runs])
    gains = H - left
    if gains.min() < 0.03 or np.ptp(gains) < 0.05:
        return None
    solution: list[str | Working] = [worked("H", "", _entropy(t), H)]
    for j, x in enumerate(X.T):
        sides = [t[x == v] for v in (0, 1)]
        own = [float(_entropy(side).value()) + 0.0 for side in sides]
        solution.append(f"x{'₁₂'[j]} sends {len(sides[0])} points to 0 and {len(sides[1])} to 1.")
        solution += [worked(f"H_{v}", "", _entropy(sides[v]), own[v]) for v in (0, 1)]
        mean = total(num(len(side)) / 8 * h for side, h in zip(sides, own, strict=True))
        solution.append(worked(r"\text{gain}", "", H - mean, gains[j]))
    slips = {
        "That is the entropy that is left. Take it from H.": left,
        "That is in nats. Use logarithms to base 2.": gains * np.log(2),
    }
    return Question(
        "Find the entropy H of the labels, in bits, and the information gain of a split on each "
        "column. Which column does ID3 put at the root?",
        table=parts.table_of(X, t=t),
        parts=(
            Part("H", H, slips={"That is in nats. Use logarithms to base 2.": H * np.log(2)}),
            Part("gains of x₁, x₂", gains, slips=slips, follows=lambda own: own - left),
            Part("root", gains.argmax(), options=("x₁", "x₂"), follows=lambda _, g: g.argmax()),
        ),
        solution=solution,
    )


def best_split(chance: Random) -> Question | None:
    x, t = parts.ascending(chance, range(10), 5), parts.wholes(chance, 0, 9, 5)
    errors = np.array([n * t[:n].var() + (5 - n) * t[n:].var() for n in range(1, 5)])
    if np.diff(np.sort(errors))[0] < 0.5:
        return None
    model = parts.final_model(create("tree-regression", max_depth=1), x, t)
    threshold, means, n = model.thresholds[0], model.values[1:, 0], model.sizes[1]
    tried = (
        f"{written(e)} at {written(c)}" for e, c in zip(errors, (x[1:] + x[:-1]) / 2, strict=True)
    )
    squares = total((num(v) - exact(means[int(i >= n)])) ** 2 for i, v in enumerate(t))
    solution: list[str | Working] = [
        f"Try each threshold, with each side at its own mean. The SSE is {', '.join(tried)}.",
        worked(r"\text{threshold}", "", total(x[n - 1 : n + 1]) / 2, threshold),
        worked("y_1", "", total(t[:n]) / n, means[0]),
        worked("y_2", "", total(t[n:]) / (5 - n), means[1]),
        worked(r"\mathrm{SSE}", "", squares, errors.min()),
    ]
    steps = np.column_stack([[x[0], threshold, threshold, x[-1]], np.repeat(means, 2)])
    return Question(
        "Fit a regression tree with one split, halfway between two neighbouring points. Give the "
        "threshold, what each leaf predicts, and the sum of squared errors.",
        table={"x": x, "t": t},
        parts=(
            Part("threshold", threshold),
            Part("left, right", means, follows=lambda c: _side_means(x, t, c)),
            Part("SSE", errors.min(), slips={"That is the mean, not the sum.": errors.min() / 5}),
        ),
        solution=solution,
        figure=parts.graph(x, t, Path(steps, role=Role.ACCENT)),
    )


def _side_means(x: Floats, t: Floats, threshold: Floats) -> list[float]:
    return [t[side].sum() / side.sum() for side in (x <= threshold, x > threshold)]


def out_of_bag(chance: Random) -> Question | None:
    t = parts.both_labels(chance, 6)
    drawn = np.array([np.bincount(chance.choices(range(6), k=6), minlength=6) for _ in range(3)])
    # A full-grown tree is right about its own sample.
    calls = t * np.where(drawn > 0, 1, 2 * parts.wholes(chance, 0, 1, 18).reshape(3, 6) - 1)
    tested, votes = (drawn == 0).any(axis=0), (calls * (drawn == 0)).sum(axis=0)
    wrong, own = int(np.sum(votes * t < 0)), int(np.sum(calls.sum(axis=0) * t < 0))
    if tested.all() or not votes[tested].all() or wrong <= own:
        return None
    N = int(tested.sum())
    verdicts = (f"point {n + 1} {'−1' if votes[n] < 0 else '+1'}" for n in np.flatnonzero(tested))
    solution: list[str | Working] = [
        f"With every tree voting, {own} of the 6 points are wrong.",
        worked(r"\text{training error}", "", num(own) / 6, own / 6),
        f"Only the trees with d = 0 may test a point. They call {', '.join(verdicts)}. The rest "
        "were in every sample, so they are left out.",
        worked(r"\text{out-of-bag error}", "", num(wrong) / N, wrong / N),
    ]
    table = {"t": t}
    for m, tree in enumerate("₁₂₃"):
        table |= {f"d{tree}": drawn[m], f"h{tree}": calls[m]}
    return Question(
        "A forest has three trees. For each, d says how often its sample drew a point, and h what "
        "it calls the point. Find the forest's training error and its out-of-bag error, as shares.",
        table=table,
        parts=(
            Part("training error", own / 6),
            Part("out-of-bag error", wrong / N, slips={"Count only the points tested.": wrong / 6}),
        ),
        solution=solution,
    )


def boost(chance: Random) -> Question | None:
    N = chance.choice((6, 7, 8))
    x, t = parts.ascending(chance, range(12), N), parts.both_labels(chance, N)
    _, first, *later = parts.first_steps(create("adaboost"), 3, x, t)
    below, above = first.model.signs[0]
    wrong = int(first.metrics["errors"])
    if not later or below == above:
        return None
    error, alpha = wrong / N, first.model.alphas[0]
    weights = np.array([later[0].state.weights.max(), later[0].state.weights.min()])
    solution: list[str | Working] = [
        f"A best stump answers {'−1' if below < 0 else '+1'} up to x = "
        f"{written(first.model.thresholds[0])} and the other class above. It gets {wrong} wrong.",
        worked(r"\varepsilon", "", num(wrong) / N, error),
        worked(r"\alpha", "", num(1) / 2 * ln(num(N - wrong) / wrong), alpha),
        "After reweighting, the wrong points share half of the weight and the right ones the rest.",
        worked(r"w_{\text{wrong}}", "", 1 / (2 * num(wrong)), weights[0]),
        worked(r"w_{\text{right}}", "", 1 / (2 * num(N - wrong)), weights[1]),
    ]
    raw = np.exp([alpha, -alpha]) / N
    return Question(
        "Do the first round of AdaBoost, with a threshold on x as the stump. Give the best stump's "
        "weighted error ε, its α, and the new weights of a point it gets wrong and one it gets "
        "right.",
        table={"x": x, "t": t},
        parts=(
            Part("ε", error),
            Part(
                "α",
                alpha,
                slips={"That leaves out the ½.": 2 * alpha},
                follows=lambda e: np.log((1 - e) / e) / 2,
            ),
            Part("wrong, right", weights, slips={"Divide by Z, so that they add up to 1.": raw}),
        ),
        solution=solution,
        figure=parts.on_a_line(x, t),
    )


KINDS = (
    Kind("information-gain", "Information gain", "trees", information_gain, 8),
    Kind("regression-split", "A regression tree's split", "trees", best_split, 7),
    Kind("out-of-bag", "The out-of-bag error", "ensembles", out_of_bag, 5),
    Kind("adaboost", "A round of AdaBoost", "ensembles", boost, 6),
)
