"""What the kinds share: small whole-number data, and the pictures of it."""

from collections.abc import Iterable, Sequence
from itertools import islice, product
from random import Random
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core import drawing
from algorithms.core.algorithm import Algorithm
from algorithms.core.arithmetic import Expression, Term, num, total
from algorithms.core.arrays import Floats
from algorithms.core.explanation import Working, work
from algorithms.core.marks import Box, Dots, Label, Mark, Path, Role, Segments
from algorithms.core.step import Step
from algorithms.core.viewport import Viewport
from mlgui.course.answers import as_fraction, tidied
from mlgui.course.labs.drawing import normal_density
from mlgui.course.practice.question import Diagram


def wholes(chance: Random, low: int, high: int, size: int) -> Floats:
    return np.array([chance.randint(low, high) for _ in range(size)], dtype=float)


def ascending(chance: Random, among: range, size: int) -> Floats:
    """All different."""
    return np.sort(chance.sample(among, size)).astype(float)


def grid_points(chance: Random, low: int, high: int, size: int) -> Floats:
    """All different: size × 2."""
    return np.array(chance.sample(list(product(range(low, high + 1), repeat=2)), size), dtype=float)


def both_labels(chance: Random, size: int) -> Floats:
    return np.array(chance.sample([(-1.0) ** n for n in range(size)], size))


def table_of(X: Floats, **rows: Floats) -> dict[str, Floats]:
    return {"x₁": X[:, 0], "x₂": X[:, 1], **rows}


def final_model(algorithm: Algorithm[Any, Any], X: Floats, t: Floats) -> Any:
    """Unlike `fit`, it gives no warning about a draft that is about to be thrown away."""
    *_, last = algorithm.steps(X, t)
    return last.model


def first_steps(
    algorithm: Algorithm[Any, Any], size: int, *data: ArrayLike, **options: Any
) -> list[Step[Any, Any]]:
    return list(islice(algorithm.steps(*data, **options), size))


def worked(
    name: str, formula: str, numbers: Term | None, result: ArrayLike, update: bool = False
) -> Working:
    return work(name, formula, numbers, tidied(result), update=update)


def exact(value: float) -> Expression:
    """As a fraction, where a decimal would never end."""
    fraction = as_fraction(value)
    if fraction is None or 1000 % fraction.denominator == 0:
        return num(tidied(value))
    size = num(abs(fraction.numerator)) / fraction.denominator
    return size if fraction > 0 else -size


def dot(u: Floats, v: Floats) -> Expression:
    return total(exact(a) * b for a, b in zip(u, v, strict=True))


def box_of(*places: Floats, margin: float = 0.9) -> Box:
    xy = np.vstack(places)
    (left, bottom), (right, top) = xy.min(axis=0) - margin, xy.max(axis=0) + margin
    return Box(left, right, bottom, top)


def numbered(X: Floats, t: Floats | None = None) -> list[Mark]:
    """The points with their numbers, in the colours of their classes if they have any."""
    names = [str(n + 1) for n in range(len(X))]
    if t is None:
        return [Dots(X, size=8, labels=tuple(names), role=Role.GUIDE)]
    return [
        Dots(x[None], "class", 10, (name,), role=int(label > 0))
        for x, label, name in zip(X, t, names, strict=True)
    ]


def graph(x: Floats, t: Floats, *solution: Mark) -> Diagram:
    """Targets against one input."""
    xy = np.column_stack([x, t])
    return Diagram(box_of(xy), numbered(xy), solution, ("x", "t"), square=False)


def on_a_line(x: Floats, t: Floats | None = None) -> Diagram:
    marks = numbered(np.column_stack([x, 0 * x]), t)
    return Diagram(Box(x[0] - 1, x[-1] + 1, -1, 1), marks, (), ("x", ""), square=False)


def line(w: Floats, b: float, **style: Any) -> Mark:
    """wᵀx + b = 0, across any picture that a question has."""
    return drawing.line(Viewport(Box(-50, 50, -50, 50)), w, b, **style)


def arrow(start: Floats, end: Floats, label: str = "", role: Role = Role.ACTIVE) -> Mark:
    return Segments(start[None], end[None], arrows=True, labels=(label,), role=role, width=2)


def bells(
    xs: Floats, gaussians: Iterable[Sequence[float]], names: Sequence[str]
) -> tuple[Box, list[Mark]]:
    """Each (weight, mean, variance) as a named curve, in a box that also holds `xs`."""
    across = np.linspace(xs.min() - 2, xs.max() + 2, 160)
    curves = [
        weight * normal_density(across, mean, variance) for weight, mean, variance in gaussians
    ]
    top = float(np.max(curves))
    marks: list[Mark] = []
    for k, heights in enumerate(curves):
        xy = np.column_stack([across, heights])
        marks += [Path(xy, role=k), Label(xy[heights.argmax()], names[k])]
    return Box(across[0], across[-1], -0.12 * top, 1.3 * top), marks


def given(**matrices: Floats) -> list[Working]:
    return [worked(name, "", None, matrix) for name, matrix in matrices.items()]


def covariance(chance: Random) -> Floats:
    """2 × 2, in whole numbers, with some correlation and a small determinant."""
    while True:
        (a, d), b = wholes(chance, 1, 5, 2), chance.choice((-2, -1, 1, 2))
        if a * d - b * b in (1, 2, 4, 5):
            return np.array([[a, b], [b, d]])
