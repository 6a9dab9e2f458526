"""Questions about kernels, feature maps, and solving a small dual by hand."""

from random import Random

import numpy as np

from algorithms.core.arithmetic import exp, num, total
from algorithms.core.marks import Role
from mlgui.course.answers import as_fraction
from mlgui.course.practice.kinds import parts
from mlgui.course.practice.kinds.parts import exact, worked
from mlgui.course.practice.question import Diagram, Kind, Part, Question

ROOT = 2**0.5


def feature_map(chance: Random) -> Question | None:
    x, z = parts.grid_points(chance, -3, 3, 2)
    if not (x.all() and z.all()) or abs(x @ z) > 7 or x @ z == -1:
        return None
    phi, k = np.array([1, *ROOT * x, x[0] ** 2, ROOT * x[0] * x[1], x[1] ** 2]), (1 + x @ z) ** 2
    own, other = (1 + x @ x) ** 2, (1 + z @ z) ** 2
    distance = own + other - 2 * k
    roots = np.array([1, ROOT, ROOT, 1, ROOT, 1])
    slips = {
        "The factors √2 are missing.": phi / roots,
        "Each 2 is shared by φ(x) and φ(x′): use √2.": phi * roots,
    }
    return Question(
        "The kernel k = (1 + xᵀx′)² is φ(x)ᵀφ(x′), where φ holds positive multiples of 1, x₁, x₂, "
        "x₁², x₁x₂ and x₂², in that order. Find φ(x), k(x, x′), and the squared distance between "
        "φ(x) and φ(x′).",
        given={"x": x, "x′": z},
        parts=(
            Part("φ(x)", phi.reshape(2, 3), slips=slips),
            Part("k(x, x′)", k),
            Part("distance²", distance, follows=lambda _, k: own + other - 2 * k),
        ),
        solution=(
            "Multiplying out the square gives φ = (1, √2 x₁, √2 x₂, x₁², √2 x₁x₂, x₂²).",
            worked(r"\varphi(x)", "", None, phi),
            worked("k(x, x')", "", (1 + parts.dot(x, z)) ** 2, k),
            "A distance needs only scalar products, so the kernel gives that too.",
            worked(
                "d^2", "k(x, x) + k(x', x') - 2 k(x, x')", num(own) + other - 2 * num(k), distance
            ),
        ),
    )


def kernel_output(chance: Random) -> Question | None:
    X, (x,) = np.split(parts.grid_points(chance, -2, 2, 4), [3])
    t = np.array([1.0, 1, -1]) * chance.choice((-1, 1))
    gamma, b = chance.choice((0.25, 0.5)), chance.choice((-0.5, 0, 0.5))
    a = parts.wholes(chance, 1, 3, 2)
    a, squares = np.append(a, a.sum()), ((X - x) ** 2).sum(axis=1)
    k = np.exp(-gamma * squares)
    y = (a * t) @ k + b
    if k.min() < 0.05 or abs(y) < 0.2:
        return None
    return Question(
        "A machine with the kernel exp(−γ‖x − x′‖²) has these support vectors. Find the kernel "
        "between x and each of them, the output y(x), and the class of x.",
        table=parts.table_of(X, t=t, a=a),
        given={"x": x, "γ": gamma, "b": b},
        parts=(
            Part("kernels", k, slips={"The distance is squared.": np.exp(-gamma * squares**0.5)}),
            Part(
                "y(x)",
                y,
                slips={"That leaves out the labels.": a @ k + b},
                follows=lambda own: (a * t) @ own + b,
            ),
            Part("class", int(y > 0), options=("t = −1", "t = +1"), follows=lambda _, own: own > 0),
        ),
        solution=(
            *(
                worked(f"k(x, x_{n + 1})", "", exp(-(num(gamma) * squares[n])), k[n])
                for n in range(3)
            ),
            worked("y(x)", r"\sum a_n t_n k(x, x_n) + b", parts.dot(a * t, k) + b, y),
            "The sign of y gives the class.",
        ),
        figure=Diagram(parts.box_of(X), parts.numbered(X, t)),
    )


def multipliers(chance: Random) -> Question | None:
    X, t = parts.grid_points(chance, -2, 3, 3), np.array([1.0, 1, -1]) * chance.choice((-1, 1))
    Q = np.outer(t, t) * (X @ X.T)
    system = np.block([[Q, t[:, None]], [t, np.zeros(1)]])
    if abs(np.linalg.det(system)) < 0.5:
        return None
    *solved, b = np.linalg.solve(system, [1, 1, 1, 0])
    a = np.array(solved)
    if a.min() < 0.05 or not all(as_fraction(value, 18) for value in a):
        return None
    w = (a * t) @ X
    halved = {"That is the dual without its ½, which halves every multiplier.": a / 2}
    return Question(
        "All three points are support vectors of a hard-margin machine with the linear kernel. "
        "Solve for their multipliers a, and find w and b.",
        table=parts.table_of(X, t=t),
        parts=(
            Part("a", a, slips=halved),
            Part("w", w, follows=lambda own: (own * t) @ X),
            Part("b", b, follows=lambda _, own: t - X @ own),
        ),
        solution=(
            "Each has t·y = 1, so Qa + bt = 1 with Qₙₘ = tₙtₘxₙᵀxₘ. With Σat = 0, that is four "
            "equations in a and b.",
            worked("Q", "", None, Q),
            worked("a", "", None, a),
            worked("w", r"\sum a_n t_n x_n", total(exact(a[n] * t[n]) * X[n] for n in range(3)), w),
            worked("b", r"t_1 - w^\top x_1", num(t[0]) - parts.dot(w, X[0]), b),
            "Every multiplier is positive, so the KKT conditions hold.",
        ),
        figure=Diagram(parts.box_of(X), parts.numbered(X, t), [parts.line(w, b, role=Role.ACTIVE)]),
    )


KINDS = (
    Kind("multipliers", "Solving for the multipliers", "margin", multipliers, 10),
    Kind("feature-map", "A feature map", "kernels", feature_map),
    Kind("kernel-output", "A kernel machine's output", "kernels", kernel_output),
)
