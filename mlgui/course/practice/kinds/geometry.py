"""Questions about vectors and matrices: projection, rotation, products, powers and gradients."""

from random import Random

import numpy as np

from algorithms.core.arithmetic import inverse, num, sqrt
from algorithms.core.explanation import rule
from algorithms.core.marks import Role
from mlgui.course.labs.drawing import ORIGIN
from mlgui.course.practice.kinds import parts
from mlgui.course.practice.kinds.parts import exact, given, worked
from mlgui.course.practice.question import Diagram, Kind, Part, Question


def projection(chance: Random) -> Question | None:
    x, u = parts.grid_points(chance, -4, 4, 2)
    product, square = x @ u, u @ u
    if not product or square < 2 or x[0] * u[1] == x[1] * u[0]:
        return None
    shadow, cosine = product / square * u, product / np.sqrt(square * (x @ x))
    once = {"That divides by ‖u‖ once. It needs ‖u‖².": product / square**0.5 * u}
    return Question(
        "Find the scalar product of x and u, the cosine of the angle θ between them, and the "
        "projection of x onto the line along u.",
        given={"x": x, "u": u},
        parts=(
            Part("xᵀu", product),
            Part("cos θ", cosine, follows=lambda own: own * cosine / product),
            Part("projection", shadow, slips=once, follows=lambda own, _: own / square * u),
        ),
        solution=(
            worked(r"x^\top u", "", parts.dot(x, u), product),
            worked(
                r"\cos \theta",
                r"\frac{x^\top u}{\|x\| \|u\|}",
                product / (sqrt(x @ x) * sqrt(square)),
                cosine,
            ),
            "The shadow has the length xᵀu/‖u‖, along the unit vector u/‖u‖.",
            worked(
                r"\text{projection}",
                r"\frac{x^\top u}{\|u\|^2} u",
                num(product) / square * u,
                shadow,
            ),
        ),
        figure=Diagram(
            parts.box_of(x, u, ORIGIN, shadow),
            [parts.arrow(ORIGIN, x, "x", Role.MODEL), parts.arrow(ORIGIN, u, "u", Role.ACCENT)],
            [parts.arrow(ORIGIN, shadow)],
        ),
    )


def rotation(chance: Random) -> Question | None:
    degrees = chance.choice((30, 45, 60, 90, 120, 135, 150, 210, 240, 270, 300))
    x = parts.wholes(chance, -3, 3, 2)
    if not x.all():
        return None
    c, s = np.round([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))], 15)
    R, length = np.array([[c, -s], [s, c]]), float(np.hypot(*x))
    return Question(
        "Write the matrix R that turns the plane anticlockwise by θ degrees. Apply it to x, and "
        "give the length of the result.",
        given={"θ": degrees, "x": x},
        parts=(
            Part("R", R, slips={"That turns clockwise: −sin θ belongs in the top row.": R.T}),
            Part("Rx", R @ x, follows=lambda own: own @ x),
            Part("‖Rx‖", length, follows=lambda _, own: np.hypot(*own)),
        ),
        solution=(
            "The columns are where (1, 0) and (0, 1) go.",
            worked(
                "R",
                r"\begin{pmatrix} \cos\theta & -\sin\theta \\ \sin\theta & \cos\theta "
                r"\end{pmatrix}",
                None,
                R,
            ),
            worked("R x", "", num(R) @ x, R @ x),
            "RᵀR = I, so a rotation keeps every length.",
            worked(r"\|R x\|", r"\|x\|", sqrt(parts.dot(x, x)), length),
        ),
        figure=Diagram(
            parts.box_of(np.full(2, length), np.full(2, -length), margin=0.4),
            [parts.arrow(ORIGIN, x, "x", Role.MODEL)],
            [parts.arrow(ORIGIN, R @ x, "Rx")],
        ),
    )


def product_and_inverse(chance: Random) -> Question | None:
    A, B = parts.wholes(chance, -2, 3, 8).reshape(2, 2, 2)
    M = B @ A
    (a, b), (c, d) = M
    determinant = a * d - b * c
    if not 1 < abs(determinant) <= 10 or np.array_equal(M, A @ B) or not b * c:
        return None
    adjugate = np.array([[d, -b], [-c, a]])
    slips = {
        "That is AB. The map that acts first stands on the right.": A @ B,
        "That multiplies entry by entry. Take rows times columns.": A * B,
    }
    return Question(
        "The map A acts first, and then B. Find the one matrix M that does both, its determinant, "
        "and its inverse.",
        parts=(
            Part("M", M, slips=slips),
            Part("det M", determinant, follows=np.linalg.det),
            Part(
                "M⁻¹",
                adjugate / determinant,
                slips={"Divide by the determinant too.": adjugate},
                follows=lambda own, _: np.linalg.inv(own),
            ),
        ),
        solution=(
            "Each entry is a row of B times a column of A.",
            worked("M", "B A", num(B) @ A, M),
            worked(r"\det M", "", num(a) * d - num(b) * c, determinant),
            "Swap the diagonal, negate the other two, and divide by the determinant.",
            worked("M^{-1}", "", num(adjugate) / determinant, adjugate / determinant),
        ),
        matrices=given(A=A, B=B),
    )


def matrix_power(chance: Random) -> Question | None:
    S = parts.wholes(chance, -2, 2, 4).reshape(2, 2)
    values = np.array(chance.sample((-2.0, -1, 1, 2, 3), 2))
    n, D = chance.randint(3, 5), np.diag(values)
    if abs(S[0, 0] * S[1, 1] - S[0, 1] * S[1, 0]) != 1 or not S.all() or not values.sum():
        return None
    back, raised = np.round(np.linalg.inv(S)), np.diag(values**n)
    power = S @ raised @ back
    slips = {
        "D is not a multiple of I, so S and S⁻¹ do not cancel across it.": raised,
        "S goes on the left, and S⁻¹ on the right.": back @ raised @ S,
    }
    return Question(
        "The columns of S are eigenvectors of A, with the eigenvalues on the diagonal of D. Find "
        "Aⁿ.",
        given={"n": n},
        parts=(
            Part("S⁻¹", back),
            Part("Aⁿ", power, slips=slips, follows=lambda own: S @ raised @ own),
        ),
        solution=(
            worked("S^{-1}", "", inverse(S), back),
            "In (SDS⁻¹)ⁿ each inner S⁻¹S cancels, and a diagonal matrix is raised entry by entry.",
            worked("A^n", "S D^n S^{-1}", num(S) @ raised @ back, power),
        ),
        matrices=given(S=S, D=D),
    )


def gradient(chance: Random) -> Question | None:
    (a, d), b = parts.wholes(chance, 1, 4, 2), chance.choice((-3, -2, -1, 1, 2, 3))
    c, x = parts.grid_points(chance, -3, 3, 2)
    H, rate = np.array([[2 * a, b], [b, 2 * d]]), chance.choice((0.1, 0.25, 0.5))
    g = H @ x + c
    if not 0.5 < np.linalg.det(H) < 16 or not g.all():
        return None
    best = x - np.linalg.solve(H, g)
    return Question(
        "f = αx₁² + βx₁x₂ + γx₂² + cᵀx. At x, find its gradient and its Hessian H. Then take one "
        "step from x by gradient descent at the rate η, and one from x by Newton's method.",
        given={"α": a, "β": b, "γ": d, "c": c, "x": x, "η": rate},
        parts=(
            Part("∇f", g),
            Part("H", H, slips={"That is A in xᵀAx. The Hessian is 2A.": H / 2}),
            Part(
                "descent",
                x - rate * g,
                slips={"That climbs the gradient.": x + rate * g},
                follows=lambda g, _: x - rate * g,
            ),
            Part("Newton", best, follows=lambda g, H, _: x - np.linalg.solve(H, g)),
        ),
        solution=(
            rule(r"\nabla f", r"(2 \alpha x_1 + \beta x_2, \; \beta x_1 + 2 \gamma x_2) + c"),
            worked(r"\nabla f", "", num(H) @ x + c, g),
            worked(
                "H", r"\begin{pmatrix} 2\alpha & \beta \\ \beta & 2\gamma \end{pmatrix}", None, H
            ),
            worked("x", r"x - \eta \nabla f", num(x) - exact(rate) * g, x - rate * g, True),
            "f is a quadratic bowl, so Newton's step lands on its minimum.",
            worked("x", r"x - H^{-1} \nabla f", num(x) - inverse(H) @ g, best, True),
        ),
    )


KINDS = (
    Kind("projection", "A projection", "projection", projection, 4),
    Kind("rotation", "A rotation", "linear-maps", rotation, 4),
    Kind("inverse", "A product and its inverse", "linear-maps", product_and_inverse),
    Kind("matrix-power", "A power of a matrix", "eigenvectors", matrix_power),
    Kind("gradient", "Gradient and Hessian", "gradient", gradient, 8),
)
