"""Slope and curvature at a point, and a race downhill from it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.marks import Box, Contour, Dots, Field, Handle, Mark, Path, Role
from algorithms.core.views import Matrix, Plot, Surface, View
from mlgui.course.labs import gradient_account
from mlgui.course.labs.descents import METHODS
from mlgui.course.labs.drawing import arrow, curve, mesh, segment, stage
from mlgui.course.labs.eigen import eigen
from mlgui.course.labs.gradient_values import GradientValues
from mlgui.course.labs.lab import LabExplanation

REACH = 3.2
LOWEST = -8  # the race's plot stops at this power of ten


@dataclass(frozen=True)
class Gradient(GradientValues):
    def pulled(self, key: str, xy: Floats) -> Mapping[str, Any]:
        return {"x": xy.round(1)}

    def picture(self) -> Plot:
        x = np.array(self.x)
        box = stage(REACH, x)
        wide = Box(*(2.6 * side for side in box))  # a square plot shows more than its box
        heights = self.land.f(*np.moveaxis(mesh(wide, 181), -1, 0))
        # The levels suit the usual view, so that they hold still while the point is dragged.
        usual = np.arcsinh(self.land.f(*np.moveaxis(mesh(stage(2 * REACH), 41), -1, 0)))
        levels = np.sinh(usual.min() + np.ptp(usual) * np.arange(1, 26) / 15)
        depth = ((usual.max() - np.arcsinh(heights)) / (np.ptp(usual) or 1)).clip(0, 1)
        marks: list[Mark] = [
            Field(wide, depth[..., None] ** 2, (Role.GUIDE,), opacity=0.8),
            Contour(wide, heights, tuple(levels), role=Role.GUIDE, width=1, opacity=0.3),
            Contour(wide, heights, (float(self.land.f(*x)),), role=Role.GUIDE, width=1.2),
        ]
        for role, (method, name) in enumerate(METHODS.items()):
            path = self.path(method)
            marks.append(Path(path, role=role, width=1.6))
            marks.append(Dots(path[1:], "class", 7, role=role, legend=name))
        marks += [*self._local(x, box.right / REACH), Handle(x, "x", key="x")]
        caption = "The cross shows H's eigenvectors: solid where f curves up, dotted where down."
        return Plot(tuple(marks), box, "x₁", "x₂", square=True, caption=caption)

    def _local(self, x: Floats, size: float) -> Iterator[Mark]:
        e, g = eigen(self.land.hessian(x)), self.land.gradient(x)
        most = max(abs(value) for value in e.values)
        for value, s in zip(e.values, e.vectors, strict=True):
            if value:
                arm = 0.6 * size * (abs(value) / most) ** 0.5 * s / np.hypot(*s)
                yield segment(x - arm, x + arm, dash="solid" if value.real > 0 else "dotted")
        if g.any():
            length = float(np.hypot(*g))
            tip = x + g * min(1, 1.2 * size / length)
            legend = "∇f, shortened" if length > 1.2 * size else "∇f"
            yield arrow(tip, Role.ACTIVE, "∇f", x, legend=legend)

    def views(self) -> dict[str, View]:
        names = "x₁", "x₂"
        H = self.land.hessian(np.array(self.x))
        return {
            "The race": self._race(),
            "The surface": self._relief(),
            "The Hessian": Matrix(H, names, names, caption="The second derivatives of f at x."),
        }

    def _race(self) -> Plot:
        marks: list[Mark] = []
        heights = {method: self.land.f(*self.path(method).T) for method in METHODS}
        if self.land.floored:
            heights = {m: np.log10(np.maximum(f, 10.0**LOWEST)) for m, f in heights.items()}
            bottom, top = LOWEST - 0.5, max(float(heights["descent"][0]), 0) + 2
            label, caption = "log₁₀ f", "The lowest f is 0. Anything below 10⁻⁸ is drawn there."
        else:
            reach = 4 * max(abs(float(heights["descent"][0])), 1)
            bottom, top, label, caption = -reach, reach, "f", "This surface has no lowest point."
        for role, f in enumerate(heights.values()):
            places = curve(np.arange(len(f)), f)
            marks += [Path(places, role=role), Dots(places[-1:], "class", 9, role=role)]
        box = Box(0, 1.03 * max(self.steps, 20), bottom, top)
        return Plot(tuple(marks), box, "step", label, caption=caption)

    def _relief(self) -> Surface:
        box = stage(REACH, self.x)

        def lifted(xy: Floats) -> Floats:
            return np.concatenate([xy, self.land.f(*np.moveaxis(xy, -1, 0))[..., None]], axis=-1)

        ground, path = lifted(mesh(box, 25)), self.path(self.follow)
        inside = np.logical_and.accumulate(np.abs(path).max(axis=1) <= box.right)
        trail, heights = lifted(path[inside]), ground[..., 2:]
        return Surface(
            ground,
            0.7 * (heights.max() - heights) / (np.ptp(heights) or 1),
            (Role.ACCENT,),
            ("x₁", "x₂", "f"),
            trail,
            (list(METHODS).index(self.follow),) * len(trail),
            (trail,),
            caption=f"{METHODS[self.follow]} on the surface. Drag to turn it.",
        )

    def account(self) -> LabExplanation:
        return gradient_account.account(self)
