"""Functions of two variables, each with its gradient and Hessian."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.core.arithmetic import Expression, ln, num
from algorithms.core.arrays import Floats
from algorithms.core.rounding import snap_to_zero
from mlgui.course.labs.lab import product


class Landscape(ABC):
    formulas: tuple[str, str, str]  # f, ∇f and H, in LaTeX
    floored = True  # whether its lowest value is 0

    @abstractmethod
    def f(self, x1: Any, x2: Any) -> Any:
        """For numbers or arrays."""

    @abstractmethod
    def gradient(self, x: Floats) -> Floats: ...

    @abstractmethod
    def hessian(self, x: Floats) -> Floats: ...

    def numbers(self, x: Floats) -> tuple[Expression | None, Expression | None, Expression | None]:
        """The three formulas with the numbers put in, where they fit."""
        return self.f(num(x[0]), num(x[1])), None, None


def _matrix(rows: str) -> str:
    return rf"\begin{{pmatrix}} {rows} \end{{pmatrix}}"


@dataclass
class Quadratic(Landscape):
    A: Floats

    def __post_init__(self) -> None:
        self.symmetric = bool((self.A == self.A.T).all())
        self.H = H = self.A + self.A.T
        self.floored = bool(H.diagonal().min() >= 0 and H[0, 0] * H[1, 1] >= H[0, 1] ** 2)
        slopes = ("2Ax", "2A") if self.symmetric else (r"(A + A^\top) x", r"A + A^\top")
        self.formulas = r"x^\top A x", *slopes

    def f(self, x1: Any, x2: Any) -> Any:
        terms = np.array([self.A[0, 0] * x1**2, self.H[0, 1] * x1 * x2, self.A[1, 1] * x2**2])
        return snap_to_zero(terms.sum(axis=0), np.abs(terms).sum(axis=0))

    def gradient(self, x: Floats) -> Floats:
        return product(self.H, x)

    def hessian(self, x: Floats) -> Floats:
        return self.H

    def numbers(self, x: Floats) -> tuple[Expression, Expression, Expression]:
        A, H = self.A, self.H
        x1, x2 = num(x[0]), num(x[1])
        f = A[0, 0] * x1**2 + H[0, 1] * x1 * x2 + A[1, 1] * x2**2
        return (f, 2 * num(A) @ x, 2 * num(A)) if self.symmetric else (f, num(H) @ x, num(A) + A.T)


class Valley(Landscape):
    """Rosenbrock's curved valley, made gentle enough to draw."""

    formulas = (
        "(1 - x_1)^2 + (x_2 - x_1^2)^2",
        _matrix(r"2(x_1 - 1) - 4 x_1 (x_2 - x_1^2) \\ 2(x_2 - x_1^2)"),
        _matrix(r"2 - 4 x_2 + 12 x_1^2 & -4 x_1 \\ -4 x_1 & 2"),
    )

    def f(self, x1: Any, x2: Any) -> Any:
        return (1 - x1) ** 2 + (x2 - x1**2) ** 2

    def gradient(self, x: Floats) -> Floats:
        rise = float(snap_to_zero(x[1] - x[0] ** 2, abs(x[1])))
        return np.array([2 * (x[0] - 1) - 4 * x[0] * rise, 2 * rise])

    def hessian(self, x: Floats) -> Floats:
        corner = float(snap_to_zero(2 - 4 * x[1] + 12 * x[0] ** 2, 2))
        return np.array([[corner, -4 * x[0]], [-4 * x[0], 2]])


class Wells(Landscape):
    """Minima at (±2, 0), and a saddle between them."""

    formulas = (
        r"\frac{(x_1^2 - 4)^2}{8} + x_2^2",
        _matrix(r"x_1 (x_1^2 - 4)/2 \\ 2 x_2"),
        _matrix(r"(3 x_1^2 - 4)/2 & 0 \\ 0 & 2"),
    )

    def f(self, x1: Any, x2: Any) -> Any:
        return (x1**2 - 4) ** 2 / 8 + x2**2

    def gradient(self, x: Floats) -> Floats:
        return np.array([x[0] * (x[0] ** 2 - 4) / 2, 2 * x[1]])

    def hessian(self, x: Floats) -> Floats:
        return np.diag([(3 * x[0] ** 2 - 4) / 2, 2])


class Funnel(Landscape):
    """Nearly flat far from its minimum, and curved the wrong way there."""

    formulas = (
        r"\ln(1 + \|x\|^2)",
        r"\frac{2x}{1 + \|x\|^2}",
        r"\frac{2I}{1 + \|x\|^2} - \nabla f \, \nabla f^\top",
    )

    def f(self, x1: Any, x2: Any) -> Any:
        return np.log1p(x1**2 + x2**2)

    def gradient(self, x: Floats) -> Floats:
        return 2 * x / float(1 + x @ x)

    def hessian(self, x: Floats) -> Floats:
        g, size = self.gradient(x), 2 / (1 + x @ x) * np.eye(2)
        return snap_to_zero(size - np.outer(g, g), size)

    def numbers(self, x: Floats) -> tuple[Expression, Expression, None]:
        return ln(1 + num(x[0]) ** 2 + num(x[1]) ** 2), 2 / (1 + num(x @ x)) * x, None
