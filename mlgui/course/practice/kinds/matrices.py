"""The eigenvalues and an eigenvector of a 2 × 2 matrix."""

from random import Random

import numpy as np

from algorithms.core.arithmetic import num, sqrt
from algorithms.core.explanation import rule
from algorithms.core.marks import Role
from mlgui.course.answers import tidied
from mlgui.course.practice.kinds import parts
from mlgui.course.practice.kinds.parts import worked
from mlgui.course.practice.question import Diagram, Kind, Part, Question


def eigenvalues(chance: Random) -> Question | None:
    A = parts.wholes(chance, -4, 5, 4).reshape(2, 2)
    (a, b), (c, d) = A
    trace, determinant = a + d, a * d - b * c
    discriminant = trace**2 - 4 * determinant
    if b * c == 0 or discriminant <= 0 or discriminant**0.5 % 1:
        return None
    values, vectors = map(np.real, np.linalg.eig(A))  # newer numpy always gives complex ones
    order = np.argsort(-values)
    (large, small), (first, second) = tidied(values[order]), vectors.T[order]
    # Scaled to the smallest whole numbers, as it would be by hand.
    vector = tidied(first / first[0] * abs(b) / np.gcd(int(b), int(large - a)))

    root = sqrt(num(trace) ** 2 - 4 * num(determinant))
    zero, reach = np.zeros(2), np.vstack([A.T, vector, np.zeros(2)])
    return Question(
        "Find the eigenvalues of A, and an eigenvector for the larger one (of any length).",
        parts=(
            Part("larger λ", large, slips={"That is the smaller one.": small}),
            Part(
                "smaller λ",
                small,
                slips={"That is the larger one.": large},
                follows=lambda own: trace - own,
            ),
            Part(
                "eigenvector",
                vector,
                "axis",
                slips={"That is the smaller λ's.": second},
                follows=lambda own, _: (b, own - a),
            ),
        ),
        solution=(
            "The eigenvalues make A − λI singular. With the trace T and the determinant D:",
            rule(r"\det(A - \lambda I)", r"\lambda^2 - T \lambda + D = 0"),
            worked("T", "", num(a) + d, trace),
            worked("D", "", num(a) * d - num(b) * c, determinant),
            worked(r"\lambda_1", r"\frac{T + \sqrt{T^2 - 4D}}{2}", (trace + root) / 2, large),
            worked(r"\lambda_2", r"T - \lambda_1", num(trace) - large, small),
            "An eigenvector is at right angles to the rows of A − λ₁I.",
            worked(r"A - \lambda_1 I", "", None, A - large * np.eye(2)),
            worked("x", "", None, vector),
            "As a check, A only multiplies it by λ₁.",
            worked("A x", "", num(A) @ vector, large * vector),
        ),
        figure=Diagram(
            parts.box_of(reach),
            [parts.arrow(zero, A[:, k], f"Ae{'₁₂'[k]}", Role.ACCENT) for k in range(2)],
            [
                parts.line(np.array([-first[1], first[0]]), 0, role=Role.GUIDE, dash="dashed"),
                parts.arrow(zero, vector, "x"),
            ],
            key="In the picture, every vector along the dashed line would do.",
        ),
        matrices=[worked("A", "", None, A)],
    )


KINDS = (Kind("eigenvectors", "Eigenvalues", "eigenvectors", eigenvalues),)
