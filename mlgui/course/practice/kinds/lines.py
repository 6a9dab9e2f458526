"""Questions about straight lines: a perceptron update, and least squares."""

from random import Random

import numpy as np

from algorithms.core.arithmetic import num, total
from algorithms.core.explanation import Working
from algorithms.core.marks import Dots, Role
from algorithms.registry import create
from mlgui.course.practice.kinds import parts
from mlgui.course.practice.kinds.parts import exact, worked
from mlgui.course.practice.question import Diagram, Kind, Part, Question


def update(chance: Random) -> Question | None:
    X, t = parts.grid_points(chance, -3, 3, 4), parts.both_labels(chance, 4)
    w, b, rate = parts.wholes(chance, -2, 2, 2), chance.randint(-2, 2), chance.choice((1, 2, 0.5))
    learner = create("perceptron", rate=rate, order="cyclic")
    steps = parts.first_steps(learner, 2, X, t, init={"w": w, "b": b})
    if len(steps) < 2 or not w.any() or not steps[1].model.w.any():
        return None
    (n,), new, y = steps[1].touched, steps[1].model, steps[0].model.decision(X)
    if not X[n].any():
        return None

    solution: list[str | Working] = ["Go through the points until t·y is not positive."]
    for k in range(n + 1):
        numbers = num(t[k]) * (parts.dot(w, X[k]) + b)
        formula = rf"t_{k + 1} (w^\top x_{k + 1} + b)"
        solution.append(worked(f"t_{k + 1} y_{k + 1}", formula, numbers, t[k] * y[k]))
    solution += [
        f"Point {n + 1} is the first mistake, so it is added with the sign of its label.",
        worked("w", r"w + \eta\, t_n x_n", num(w) + num(rate) * t[n] * X[n], new.w, update=True),
        worked("b", r"b + \eta\, t_n", num(b) + num(rate) * t[n], new.b, update=True),
    ]
    unsigned = "That leaves out t: a point with t = −1 is subtracted."
    return Question(
        "A perceptron has the output y = wᵀx + b and the learning rate η. It takes the points in "
        "order, and t·y ≤ 0 is a mistake. Find the first mistake and make its update.",
        table=parts.table_of(X, t=t),
        given={"w": w, "b": b, "η": rate},
        parts=(
            Part("first mistake", n, options=tuple(f"point {k}" for k in range(1, 5))),
            Part(
                "new w",
                new.w,
                slips={unsigned: w + rate * X[n]},
                follows=lambda k: w + rate * t[int(k)] * X[int(k)],
            ),
            Part(
                "new b",
                new.b,
                slips={unsigned: b + rate},
                follows=lambda k, _: b + rate * t[int(k)],
            ),
        ),
        solution=solution,
        figure=Diagram(
            parts.box_of(X),
            [parts.line(w, b, role=Role.GUIDE, dash="dashed"), *parts.numbered(X, t)],
            [
                parts.line(new.w, new.b, role=Role.ACTIVE),
                Dots(X[[n]], "ring", 20, role=Role.ACTIVE),
            ],
            key="In the picture, the dashed boundary is the old one and the solid one the new.",
        ),
    )


def least_squares(chance: Random) -> Question | None:
    N, penalty = chance.choice((4, 5)), chance.choice((0, 0, 1, 2, 5))
    x = parts.ascending(chance, range(-2, 6), N)
    t = chance.choice((-1, 1)) * (x - 2) + parts.wholes(chance, 0, 4, N)
    if x.sum() % N or t.sum() % N:  # whole means keep the arithmetic short
        return None
    model = create("linear-regression", solver="exact", penalty=penalty).fit(x[:, None], t)
    (b, w), at = model.fields()["coefficients"], x[-1] + 1
    y = float(model.predict([[at]])[0])
    dx, dt = x - x.mean(), t - t.mean()
    Sxt, Sxx = dx @ dt, dx @ dx
    if Sxt == 0:
        return None

    objective = "½Σ(y − t)² + ½λw²" if penalty else "½Σ(y − t)²"
    formula = r"\frac{S_{xt}}{S_{xx} + \lambda}" if penalty else r"\frac{S_{xt}}{S_{xx}}"
    slips = {
        "That is the slope without the penalty: add λ to the denominator.": Sxt / Sxx,
        "That fits a line through the origin: subtract the means first.": x @ t / (x @ x + penalty),
    }
    return Question(
        f"Fit the line y = w x + b that minimises {objective}, and predict the target at x₀.",
        table={"x": x, "t": t},
        given={"x₀": at, "λ": penalty} if penalty else {"x₀": at},
        parts=(
            Part("w", w, slips=slips),
            Part("b", b, follows=lambda w: t.mean() - w * x.mean()),
            Part("y(x₀)", y, follows=lambda w, b: w * at + b),
        ),
        solution=(
            "The best line passes through the means, so measure from them.",
            worked(r"\bar{x}", "", total(x) / N, x.mean()),
            worked(r"\bar{t}", "", total(t) / N, t.mean()),
            worked("S_{xt}", r"\sum (x_n - \bar{x})(t_n - \bar{t})", parts.dot(dx, dt), Sxt),
            worked("S_{xx}", r"\sum (x_n - \bar{x})^2", total(dx**2), Sxx),
            worked("w", formula, num(Sxt) / (num(Sxx) + penalty if penalty else Sxx), w),
            worked("b", r"\bar{t} - w \bar{x}", num(t.mean()) - exact(w) * x.mean(), b),
            worked("y(x_0)", "w x_0 + b", exact(w) * at + exact(b), y),
        ),
        figure=parts.graph(x, t, parts.line(np.array([w, -1]), b, role=Role.ACTIVE)),
    )


KINDS = (
    Kind("linear-regression", "Least squares", "linear-regression", least_squares),
    Kind("perceptron", "A perceptron update", "perceptron", update),
)
