"""Questions about the SVM's relatives: regression in a tube, ν, and more than two classes."""

import math
from fractions import Fraction
from itertools import combinations
from random import Random

import numpy as np

from algorithms.core.arithmetic import larger, num, total
from algorithms.core.marks import Role
from algorithms.registry import create
from mlgui.course.answers import as_fraction, tidied
from mlgui.course.practice.kinds import parts
from mlgui.course.practice.kinds.parts import exact, worked
from mlgui.course.practice.question import Kind, Part, Question


def tube(chance: Random) -> Question | None:
    x = parts.ascending(chance, range(-2, 5), 4)
    t = chance.choice((-1, 1)) * x + parts.wholes(chance, 0, 4, 4)
    C, epsilon = chance.choice((1, 2)), chance.choice((0.5, 1))
    learner = create(
        "svr", kernel="linear", C=C, epsilon=epsilon, tol=1e-11, max_steps=20, standardize=False
    )
    *_, last = learner.steps(x[:, None], t)
    fields, c = last.model.fields(), np.zeros(4)
    c[fields["support"]] = tidied(fields["a"])
    free = np.flatnonzero((c != 0) & (np.abs(c) < C))
    simple = all(as_fraction(value, 12) is not None for value in c)
    if last.status != "converged" or not (free.size and simple and (np.abs(c) == C).any()):
        return None
    w, b, n = float(tidied(fields["w"][0])), float(tidied(fields["b"])), free[0]
    edges = (t - np.sign(c) * epsilon)[free]
    errors = tidied(np.abs(t - w * x - b))
    loss = np.maximum(errors - epsilon, 0).sum()
    slips = {
        "That puts the point on the other edge of the tube.": b + 2 * np.sign(c[n]) * epsilon,
        "That puts the point on the line itself. It is ε away.": b + np.sign(c[n]) * epsilon,
    }
    normal = np.array([w, -1])
    sides = parts.line(normal, b, levels=(-epsilon, epsilon), role=Role.GUIDE, dash="dashed")
    return Question(
        "These multipliers solve support vector regression with the linear kernel; a is for the "
        "tube's upper edge and â for its lower. Find w and b in y = wx + b, and the total slack.",
        table={"x": x, "t": t, "a − â": c},
        given={"C": C, "ε": epsilon},
        parts=(
            Part("w", w),
            Part("b", b, slips=slips, follows=lambda own: edges - own * x[free]),
            Part(
                "Σ(ξ + ξ̂)",
                loss,
                slips={"Only the part of each error beyond ε counts.": errors.sum()},
                follows=lambda w, b: np.maximum(np.abs(t - w * x - b) - epsilon, 0).sum(),
            ),
        ),
        solution=(
            worked("w", r"\sum (a_n - \hat a_n) x_n", parts.dot(c, x), w),
            f"Point {n + 1}'s multiplier is between 0 and C, so it lies on the "
            f"{'upper' if c[n] > 0 else 'lower'} edge.",
            worked(
                "b",
                rf"t {'-' if c[n] > 0 else '+'} \varepsilon - w x",
                num(edges[0]) - exact(w) * x[n],
                b,
            ),
            worked(
                r"\text{slack}",
                r"\sum [\,|t - y| - \varepsilon]_+",
                total(larger(0, exact(e) - epsilon) for e in errors),
                loss,
            ),
        ),
        figure=parts.graph(x, t, parts.line(normal, b, role=Role.ACTIVE), sides),
    )


def nu_bounds(chance: Random) -> Question | None:
    sizes = chance.randint(8, 40), chance.randint(8, 60)
    N, nu = sum(sizes), Fraction(chance.randint(2, 12), 20)
    largest, bound = 2 * min(sizes) / N, float(nu * N)
    if nu >= largest or not bound % 1 or sizes[0] == sizes[1]:
        return None
    return Question(
        "A ν-SVM is trained on N₊ positive and N₋ negative points. At most how many are margin "
        "errors, and at least how many are support vectors? What is the largest feasible ν?",
        given={"N₊": sizes[0], "N₋": sizes[1], "ν": float(nu)},
        parts=(
            Part("errors, at most", math.floor(bound)),
            Part("vectors, at least", math.ceil(bound)),
            Part(
                "largest ν",
                largest,
                slips={"Both classes supply half of Σa, so double that.": largest / 2},
            ),
        ),
        solution=(
            "The multipliers add up to ν, and none is above 1/N. A margin error has a = 1/N, so "
            "there are at most νN of them; and it takes at least νN points to make up the sum.",
            worked(r"\nu N", "", num(float(nu)) * N, bound),
            "Σat = 0, so the smaller class must supply half of the sum.",
            worked(r"\nu_{\max}", r"\frac{2 \min(N_+, N_-)}{N}", 2 * num(min(sizes)) / N, largest),
        ),
    )


def votes(chance: Random) -> Question | None:
    pairs, K = list(combinations(range(4), 2)), chance.randint(5, 12)
    y = np.array([chance.choice((-1, 1)) * chance.randint(1, 20) / 10 for _ in pairs])
    tally = np.bincount([pair[int(v > 0)] for pair, v in zip(pairs, y, strict=True)], minlength=4)
    if (tally == tally.max()).sum() > 1:
        return None
    return Question(
        "Four classes are told apart one against one. The machine for classes i and j gives yᵢⱼ, "
        "which is positive for j. Count the votes and choose a class. How many machines would K "
        "classes need?",
        given={f"y{'₁₂₃₄'[i]}{'₁₂₃₄'[j]}": v for (i, j), v in zip(pairs, y, strict=True)}
        | {"K": K},
        parts=(
            Part(
                "votes", tally, slips={"A positive output votes for the second class.": 3 - tally}
            ),
            Part(
                "choice",
                tally.argmax(),
                options=tuple(f"class {k}" for k in range(1, 5)),
                follows=np.argmax,
            ),
            Part(
                "machines",
                math.comb(K, 2),
                slips={
                    "That is for one against the rest.": K,
                    "That counts each pair twice.": K * (K - 1),
                },
            ),
        ),
        solution=(
            "Only the sign of each output counts.",
            worked(r"\text{votes}", "", None, tally),
            worked(
                r"\text{machines}", r"\frac{K (K - 1)}{2}", num(K) * (K - 1) / 2, math.comb(K, 2)
            ),
        ),
    )


KINDS = (
    Kind("nu", "The bounds of ν", "svm-variants", nu_bounds, 4),
    Kind("votes", "One against one", "svm-variants", votes, 3),
    Kind("svr", "w, b and the tube", "svr", tube),
)
