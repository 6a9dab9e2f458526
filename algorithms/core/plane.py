"""A flat slice through points of any number of columns, and their shadows on it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from algorithms.core.arrays import Floats, Frozen
from algorithms.core.scaling import Scaling


@dataclass(frozen=True, eq=False)
class Plane(Frozen):
    """A point has D numbers: its inputs and then, in regression, its target.

    `project` undoes `lift`. On a number line the second rows are zero.
    """

    matrix: Floats  # 2 × D: what each axis measures
    basis: Floats  # 2 × D: the move that goes one unit along each axis
    origin: Floats  # D: the point of the slice that is at (0, 0)
    inputs: int

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Plane) and all(
            map(np.array_equal, vars(self).values(), vars(other).values())
        )

    def __hash__(self) -> int:
        return hash(self.origin.tobytes())

    @property
    def is_line(self) -> bool:
        return not self.matrix[1].any() and len(self.origin) == 1

    @property
    def shows_target(self) -> bool:
        """Whether the upright axis is the target."""
        return bool(self.matrix[1, self.inputs :].any())

    def project(self, points: Floats) -> Floats:
        """n × 2. Points without their target are taken to have the origin's."""
        D = points.shape[-1]
        return (points - self.origin[:D]) @ self.matrix[:, :D].T

    def lift(self, xy: Floats) -> Floats:
        """The points of the slice at these places: n × D."""
        return self.origin + xy @ self.basis

    def grid(self, xs: Floats, ys: Floats) -> Floats:
        """The inputs at every (x, y), row by row."""
        xy = np.column_stack([np.tile(xs, len(ys)), np.repeat(ys, len(xs))])
        return self.lift(xy)[:, : self.inputs]

    def scaled(self, scaling: Scaling) -> Self:
        """The same plane, with the same axes, for points in standardised units."""
        size = scaling.deviations
        origin = scaling.apply(self.origin)
        return type(self)(self.matrix * size, self.basis / size, origin, self.inputs)
