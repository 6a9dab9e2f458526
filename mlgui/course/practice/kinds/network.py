"""One step of backpropagation through a network with two hidden units."""

from itertools import product
from random import Random

import numpy as np

from algorithms.core.arithmetic import exp, larger, num
from algorithms.core.arrays import Floats
from algorithms.core.explanation import Working
from algorithms.core.marks import Box, Dots, Label, Mark, Role, Segments
from algorithms.registry import create
from mlgui.course.practice.kinds import parts
from mlgui.course.practice.kinds.parts import worked
from mlgui.course.practice.question import Diagram, Kind, Part, Question

ACTIVATIONS = {"relu": "max(0, s)", "sigmoid": "1/(1 + exp(−s))"}


def step(chance: Random) -> Question | None:
    activation = chance.choice(("relu", "relu", "sigmoid"))
    relu, t = activation == "relu", chance.randint(-2, 3)
    rate = chance.choice((0.1, 0.5) if relu else (0.5, 1))
    x, u1, u2, v = (np.array(chance.choices((-2.0, -1.0, 1.0, 2.0), k=2)) for _ in range(4))
    U, b, c = np.column_stack([u1, u2]), parts.wholes(chance, -1, 1, 2), chance.randint(-1, 1)
    a = x @ U + b
    if (a[0] <= 0 or a[1] == 0 or a.max() > 4) if relu else np.abs(a).max() > 2:
        return None
    learner = create(
        "mlp-regression",
        hidden=(2,),
        activation=activation,
        optimizer="sgd",
        rate=rate,
        batch=1,
        penalty=0,
    )
    init = {"weights": [U, v[:, None]], "biases": [b, [c]]}
    steps = parts.first_steps(learner, 2, x[None], [t], init=init)
    y, new = float(steps[0].model.predict(x[None])[0]), steps[-1].model
    if not 0.5 <= abs(y - t) <= 4:
        return None

    z = np.maximum(a, 0) if relu else 1 / (1 + np.exp(-a))
    new_u, new_b, new_v = new.weights[0][:, 0], new.biases[0][0], new.weights[1][:, 0]
    delta, slope = y - t, num(1) if relu else num(z[0]) * (1 - num(z[0]))
    hidden = (b[0] - new_b) / rate  # a bias moves by −η times its unit's δ
    solution: list[str | Working] = ["Forward, through the hidden units to the output."]
    for j in range(2):
        k, output = j + 1, larger(0, a[j]) if relu else 1 / (1 + exp(-a[j]))
        solution += [
            worked(f"s_{k}", rf"u_{k}^\top x + b_{k}", parts.dot(U[:, j], x) + b[j], a[j]),
            worked(f"z_{k}", f"h(s_{k})", output, z[j]),
        ]
    solution += [
        worked("y", r"v^\top z + c", parts.dot(v, z) + c, y),
        f"Back, through the weights as they were. Here h′ = {'1' if relu else 'z(1 − z)'}.",
        worked(r"\delta", "y - t", num(y) - t, delta),
        worked(r"\delta_1", r"h'(s_1)\, v_1 \delta", slope * v[0] * delta, hidden),
        "Each weight moves against its input times the error at its far end.",
        worked("v", r"v - \eta\, \delta z", num(v) - num(rate) * delta * z, new_v, True),
        worked("u_1", r"u_1 - \eta\, \delta_1 x", num(u1) - num(rate) * hidden * x, new_u, True),
        worked("b_1", r"b_1 - \eta\, \delta_1", num(b[0]) - num(rate) * hidden, new_b, True),
    ]

    def slips(old: Floats, right: Floats) -> dict[str, Floats]:
        return {"That climbs the gradient: subtract it instead.": 2 * old - right}

    def moved(old: Floats, right: Floats, own_y: Floats) -> Floats:
        """Every change is in proportion to y − t."""
        return old + (right - old) * (own_y - t) / delta

    by_new_v = u1 + (new_u - u1) * new_v[0] / v[0]
    too_soon = {"That passes the error back through the new v₁. Use the old one.": by_new_v}
    return Question(
        f"Hidden unit j gives zⱼ = h(uⱼᵀx + bⱼ), with h(s) = {ACTIVATIONS[activation]}, and the "
        "output is y = vᵀz + c. Find y, then take one gradient step of rate η on J = ½(t − y)².",
        given={
            "x": x,
            "t": t,
            "u₁": u1,
            "b₁": b[0],
            "u₂": u2,
            "b₂": b[1],
            "v": v,
            "c": c,
            "η": rate,
        },
        parts=(
            Part("y", y),
            Part("new v", new_v, slips=slips(v, new_v), follows=lambda own: moved(v, new_v, own)),
            Part(
                "new u₁",
                new_u,
                slips=slips(u1, new_u) | too_soon,
                follows=lambda own, _: moved(u1, new_u, own),
            ),
            Part(
                "new b₁",
                new_b,
                slips=slips(b[0], new_b),
                follows=lambda own, *_: moved(b[0], new_b, own),
            ),
        ),
        solution=solution,
        figure=_diagram(),
    )


def _diagram() -> Diagram:
    inputs, units = np.array([[0.0, 1], [0, -1]]), np.array([[2.5, 1], [2.5, -1]])
    output = np.array([[5.0, 0]])
    marks: list[Mark] = [
        Segments(start[None], end[None], role=Role.ACCENT)
        if end[1] >= 0
        else Segments(start[None], end[None], role=Role.GUIDE, dash="dashed")
        for start, end in (*product(inputs, units), *product(units, output))
    ]
    marks += [
        Dots(np.vstack([inputs, units, output]), size=16, labels=("x₁", "x₂", "z₁", "z₂", "y")),
        Label(np.array([1.0, 1.0]), "u₁", role=Role.ACCENT),
        Label(np.array([1.0, -1.0]), "u₂", role=Role.GUIDE),
        Label(np.array([3.7, 0.55]), "v", role=Role.ACCENT),
    ]
    return Diagram(Box(-0.5, 5.7, -1.4, 1.7), marks, axes=None, square=False)


KINDS = (Kind("backpropagation", "A backpropagation step", "backpropagation", step, 10),)
