"""What a presenter draws on: the part of the canvas in view, and how points get onto it."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.marks import Box
from algorithms.core.plane import Plane

ASPECT_SLACK = 1.1  # the factor by which the Inside plot may differ from `inside_aspect`
MOST_CELLS = 3_000_000  # in the inputs of a whole slice


class Function(Protocol):
    def grid(self, xs: Floats, ys: Floats) -> Floats: ...
    def slice(self, plane: Plane, xs: Floats, ys: Floats) -> Floats: ...


@dataclass(frozen=True)
class Viewport:
    """With no `plane`, the axes are the two inputs, or the input and the target."""

    box: Box
    resolution: int = 96  # samples along each side: coarse while moving, fine at rest
    inside_aspect: float = 1.25  # the Inside plot's width over its height
    plane: Plane | None = None  # for points in the algorithm's units

    @property
    def is_line(self) -> bool:
        return self.plane is not None and self.plane.is_line

    @property
    def size(self) -> float:
        """About how far the view reaches, in the units of the inputs."""
        if self.is_line:
            return (self.box.right - self.box.left) * float(np.linalg.norm(self.basis[0]))
        return (self.box.top - self.box.bottom) * float(np.linalg.norm(self.basis[1]))

    @cached_property
    def xs(self) -> Floats:
        return np.linspace(self.box.left, self.box.right, self._samples)

    @cached_property
    def ys(self) -> Floats:
        return np.linspace(self.box.bottom, self.box.top, 2 if self.is_line else self._samples)

    @cached_property
    def curve_xs(self) -> Floats:
        """Enough samples along x for a smooth curve."""
        return np.linspace(self.box.left, self.box.right, 4 * self.resolution)

    @cached_property
    def curve_inputs(self) -> Floats:
        """The inputs at `curve_xs`: n × p."""
        if self.plane is None:
            return self.curve_xs[:, None]
        return self.plane.grid(self.curve_xs, np.zeros(1))

    def grid(self, function: Function) -> Floats:
        """A model's output all over the view."""
        if self.plane is None:
            return function.grid(self.xs, self.ys)
        return function.slice(self.plane, self.xs, self.ys)

    def project(self, X: Floats, t: Floats | None = None) -> Floats:
        """Where inputs, with their targets in regression, are on the canvas: n × 2."""
        points = X if t is None else np.column_stack([X, t])
        return points if self.plane is None else self.plane.project(points)

    def lift(self, xy: Floats) -> Floats:
        """The inputs at these places, where both axes are inputs."""
        return xy if self.plane is None else self.plane.lift(xy)[..., : self.plane.inputs]

    @property
    def matrix(self) -> Floats:
        """2 × p: a move in the inputs is seen as `matrix` times that move."""
        return np.eye(2) if self.plane is None else self.plane.matrix[:, : self.plane.inputs]

    @property
    def basis(self) -> Floats:
        """2 × p: a move on the canvas times `basis` is the move in the inputs."""
        return np.eye(2) if self.plane is None else self.plane.basis[:, : self.plane.inputs]

    def moved(self, x: Floats, to: Floats) -> Floats:
        """One point, moved within the plane until it is seen at `to`."""
        return to if self.plane is None else x + (to - self.project(x)) @ self.basis

    def filling(self, box: Box) -> Box:
        """All that an Inside plot with equal scales shows when it is asked for `box`."""
        x, y = (box.left + box.right) / 2, (box.bottom + box.top) / 2
        across, up = box.right - x, box.top - y
        wide = max(across, up * self.inside_aspect * ASPECT_SLACK)
        tall = max(up, across / self.inside_aspect * ASPECT_SLACK)
        return Box(x - wide, x + wide, y - tall, y + tall)

    @property
    def _samples(self) -> int:
        if self.plane is None or self.plane.inputs <= 2:
            return self.resolution
        return max(8, min(self.resolution // 2, math.isqrt(MOST_CELLS // self.plane.inputs)))
