"""The linear map lab's values, and the numbers that follow from them."""

from dataclasses import dataclass

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.parameters import Choice, Flag, Real, Whole, declare
from algorithms.core.rounding import snap_to_zero
from mlgui.course.labs.eigen import determinant, eigen, rotation
from mlgui.course.labs.lab import UNDEFINED, Lab, product
from mlgui.course.labs.vectors import Numbers, Rows, Square, Vector

TOPICS = {
    "map": "The map and its determinant",
    "composition": "One map after another",
    "eigenvectors": "Eigenvectors",
    "powers": "Powers, Aⁿ = SDⁿS⁻¹",
}
KINDS = {
    "own": "My own",
    "rotation": "Rotation",
    "projection": "Projection, P = uuᵀ",
    "reflection": "Reflection, 2P − I",
    "complex": "Spiral (complex λ)",
    "defective": "Shear (defective)",
    "singular": "Flattening (singular)",
}
EXAMPLES = {
    "complex": ((1, -0.8), (0.4, 0.6)),
    "defective": ((1, 0.5), (0, 1)),
    "singular": ((1, 2), (0.5, 1)),
}
STAGES = {"into": "S⁻¹ alone", "scaled": "S⁻¹, then Dⁿ", "back": "S⁻¹, then Dⁿ, then S"}
WITH_U = {"kind": ("projection", "reflection")}
COMPOSING, POWERS = {"topic": ("composition",)}, {"topic": ("powers",)}


@dataclass(frozen=True)
class LinearMapValues(Lab):
    id = "linear-map"
    clock = "n"
    picture_share = 0.68

    topic: str = declare("map", Choice("Look at", options=TOPICS, help="What is shown."))
    kind: str = declare("own", Choice("Matrix", options=KINDS, help="Where A comes from."))
    A: Rows = declare(
        ((2.0, 1.0), (0.5, 1.5)),
        Square("Entries of", symbol="A", when={"kind": ("own",)}, help="The matrix, row by row."),
    )
    angle: float = declare(
        30.0,
        Real(
            "Angle in degrees",
            symbol="θ",
            least=-360,
            most=360,
            slider=(-180, 180),
            when={"kind": ("rotation",)},
            help="Anticlockwise.",
        ),
    )
    u: Vector = declare(
        (1.0, 2.0), Numbers("Direction", symbol="u", when=WITH_U, help="Along the fixed line.")
    )
    normalise: bool = declare(
        True, Flag("Scale u to length 1", when=WITH_U, help="Forgetting this is a common slip.")
    )
    B: Rows = declare(
        ((0.0, -1.0), (1.0, 0.0)),
        Square("Second matrix", symbol="B", when=COMPOSING, help="Applied after A."),
    )
    x: Vector = declare((-1.0, 2.0), Numbers("Vector", symbol="x", help="A vector to follow."))
    n: int = declare(
        2,
        Whole(
            "Power", symbol="n", most=20, slider=(0, 20), when=POWERS, help="Times A is applied."
        ),
    )
    stage: str = declare(
        "back", Choice("Apply", options=STAGES, when=POWERS, help="The factors, from the right.")
    )

    @property
    def heading(self) -> str:
        return "A first, then B" * (self.topic == "composition")

    @property
    def direction(self) -> Floats:
        """u, as it goes into uuᵀ."""
        u = np.array(self.u)
        return u / float(np.hypot(*u)) if self.normalise and u.any() else u

    @property
    def matrix(self) -> Floats:
        if self.kind == "rotation":
            return rotation(self.angle)
        if self.kind in WITH_U["kind"]:
            P = np.outer(self.direction, self.direction)
            return P if self.kind == "projection" else snap_to_zero(2 * P - np.eye(2), np.eye(2))
        return np.array(EXAMPLES.get(self.kind, self.A), dtype=float)

    def powers(self) -> list[Floats]:
        """I, A, A², … Aⁿ."""
        A, found = self.matrix, [np.eye(2)]
        for _ in range(self.n):
            found.append(product(A, found[-1]))
        return found

    def readings(self) -> dict[str, float]:
        A, B, x = self.matrix, np.array(self.B), np.array(self.x)
        e, image = eigen(A), product(A, x)
        lengths = np.hypot(*x) * np.hypot(*image)
        cross = abs(snap_to_zero(x[0] * image[1] - x[1] * image[0], lengths))
        turn = float(np.degrees(np.arctan2(cross, product(x, image))))
        return {
            "determinant": determinant(A),
            "trace": float(snap_to_zero(np.trace(A), abs(A[0, 0]))),
            "eigenvalue_1": e.values[0].real,
            "eigenvalue_2": e.values[1].real,
            "imaginary_part": e.values[0].imag,
            "spectral_radius": max(abs(value) for value in e.values),
            "eigenvectors": len(e.vectors),
            "turn": turn if lengths else UNDEFINED,
            "stretch": float(np.hypot(*image) / np.hypot(*x)) if x.any() else UNDEFINED,
            "commutator": float(np.linalg.norm(product(np.c_[B, A], np.r_[A, -B]))),
            "power_length": float(np.hypot(*product(self.powers()[-1], x))),
        }
