"""A real 2 × 2 matrix as A = S D S⁻¹, with D as simple as real numbers allow."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.rounding import snap_to_zero


def rotation(degrees: float) -> Floats:
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return snap_to_zero([[cos, -sin], [sin, cos]], 1)


def determinant(A: Floats) -> float:
    (a, b), (c, d) = A
    return float(snap_to_zero(a * d - b * c, abs(a * d) + abs(b * c)))


@dataclass(frozen=True, eq=False)
class Eigen:
    """D is diagonal if it can be; else a scaled rotation (complex) or a shear (defective)."""

    case: Literal["distinct", "scalar", "complex", "defective"]
    values: tuple[complex, complex]
    S: Floats
    D: Floats

    @property
    def vectors(self) -> Floats:
        """The real eigenvectors among the columns of S, one to a row."""
        return self.S.T[: {"complex": 0, "defective": 1}.get(self.case, 2)]

    def D_to_the(self, n: int) -> Floats:
        first, second = self.values
        if self.case == "complex":
            return abs(first) ** n * rotation(n * float(np.angle(first, deg=True)))
        corner = n * first.real ** (n - 1) if n and self.case == "defective" else 0
        return np.array([[first.real**n, corner], [0, second.real**n]])


def eigen(A: Floats) -> Eigen:
    """Solves det(A − λI) = λ² − (a + d)λ + ad − bc = 0."""
    (a, b), (c, d) = A
    middle, half_gap = (snap_to_zero([a + d, a - d], abs(a) + abs(d)) / 2).tolist()
    discriminant = float(snap_to_zero(half_gap**2 + b * c, half_gap**2 + abs(b * c)))
    root = abs(discriminant) ** 0.5
    if discriminant < 0:
        # The columns of S are the real part, and minus the imaginary part, of an eigenvector.
        S = np.array([[1, 0], [-half_gap / b, -root / b]])
        D = np.array([[middle, -root], [root, middle]])
        return Eigen("complex", (complex(middle, root), complex(middle, -root)), S, D)
    if discriminant > 0:
        # The smaller root comes from λ₁λ₂ = det A, which loses nothing to cancellation.
        larger = middle + root if middle >= 0 else middle - root
        values = max(larger, determinant(A) / larger), min(larger, determinant(A) / larger)
        vectors = [_null_vector(half_gap, b, c, offset) for offset in (root, -root)]
        return Eigen("distinct", values, np.column_stack(vectors), np.diag(values))
    if b == c == 0:
        return Eigen("scalar", (middle, middle), np.eye(2), middle * np.eye(2))
    # The second column solves (A − λI) s₂ = s₁.
    s = _null_vector(half_gap, b, c, 0)
    other = [0, s[0] / b] if abs(b) >= abs(c) else [s[1] / c, 0]
    D = np.array([[middle, 1], [0, middle]])
    return Eigen("defective", (middle, middle), np.column_stack([s, other]), D)


def _null_vector(half_gap: float, b: float, c: float, offset: float) -> Floats:
    """Of A − λI, for λ = (a + d)/2 + offset; scaled so that its larger part is 1."""
    rows = snap_to_zero([[half_gap - offset, b], [c, -half_gap - offset]], abs(offset) * np.eye(2))
    p, q = rows[np.abs(rows).max(axis=1).argmax()]
    return np.array([1, -p / q] if abs(q) >= abs(p) else [-q / p, 1])
