"""Two vectors: their scalar product, their angle, and the projection of one on the other."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.core.arithmetic import num, sqrt
from algorithms.core.arrays import Floats
from algorithms.core.explanation import Working
from algorithms.core.marks import Box, Dots, Handle, Label, Mark, Path, Role
from algorithms.core.parameters import Flag, declare
from algorithms.core.rounding import snap_to_zero
from algorithms.core.views import Plot, View
from algorithms.core.wording import show, show_point
from mlgui.course.labs.drawing import (
    arrow,
    close_stage,
    curve,
    level,
    line_along,
    paper,
    segment,
    stage,
)
from mlgui.course.labs.lab import UNDEFINED, Lab, LabExplanation, product, worked
from mlgui.course.labs.vectors import Numbers, Vector


@dataclass(frozen=True)
class Projection(Lab):
    id = "projection"
    picture_share = 0.7

    x: Vector = declare((1.0, 3.0), Numbers("Vector", symbol="x", help="The one projected."))
    u: Vector = declare((4.0, 2.0), Numbers("Direction", symbol="u", help="The one projected on."))
    slip: bool = declare(
        False,
        Flag("Divide by ‖u‖ only once", help="A common slip. It is right only for a unit vector."),
    )

    @property
    def _vectors(self) -> tuple[Floats, Floats]:
        return np.array(self.x), np.array(self.u)

    @property
    def _projection(self) -> Floats:
        x, u = self._vectors
        return float(product(x, u) / (u @ u)) * u

    def readings(self) -> dict[str, float]:
        x, u = self._vectors
        dot, length_x, length_u = float(product(x, u)), float(np.hypot(*x)), float(np.hypot(*u))
        cross = abs(float(snap_to_zero(x[0] * u[1] - x[1] * u[0], length_x * length_u)))
        both = length_x and length_u
        return {
            "scalar_product": dot,
            "length_x": length_x,
            "length_u": length_u,
            "cosine": dot / (length_x * length_u) if both else UNDEFINED,
            "angle": float(np.degrees(np.arctan2(cross, dot))) if both else UNDEFINED,
            "along": dot / length_u if length_u else UNDEFINED,
            "across": cross / length_u if length_u else UNDEFINED,
        }

    def pulled(self, key: str, xy: Floats) -> Mapping[str, Any]:
        return {key: xy.round(1)}

    def picture(self) -> Plot:
        x, u = self._vectors
        slipped = [self.readings()["along"] * u] if self.slip and u.any() else []
        box = close_stage(5, np.array([x, u, *slipped])) if slipped else stage(5, x, u)
        marks = [*paper(box)]
        if u.any():
            marks += self._shadow(min(map(abs, box)) / 5)
        marks += [arrow(u, 1, "u"), arrow(x, 0, "x")]
        if u.any():
            marks.append(arrow(self._projection, Role.ACTIVE, "p", legend="projection p"))
        marks += [Handle(x, "x", key="x"), Handle(u, "u", key="u")]
        return Plot(tuple(marks), box, "x₁", "x₂", square=True)

    def _shadow(self, size: float) -> Iterator[Mark]:
        (x, u), p, r = self._vectors, self._projection, self.readings()
        yield line_along(u, role=1, width=1, opacity=0.6, legend="the line of u")
        if self.slip:
            wrong = r["along"] * u
            yield arrow(wrong, 3, "slip", width=1.5, dash="dashed", legend="(xᵀu / ‖u‖) u")
        if r["across"]:
            yield segment(x, p, role=Role.GUIDE, dash="dashed", legend="x − p")
            side = min(0.25 * size, r["across"])
            up, back = side * (x - p) / r["across"], side * u / r["length_u"]
            back = -back if r["along"] > 0 else back
            yield Path(np.array([p + up, p + up + back, p + back]), role=Role.GUIDE, width=1)
        if x.any():
            turn = np.copysign(np.radians(r["angle"]), u[0] * x[1] - u[1] * x[0])
            angles = np.arctan2(u[1], u[0]) + np.linspace(0, turn, 41)
            arc = 0.7 * size * curve(np.cos(angles), np.sin(angles))
            yield Path(arc, width=1.2)
            yield Label(arc[20], f"{show(r['angle'])}°")

    def views(self) -> dict[str, View]:
        r, angles = self.readings(), np.linspace(0, 180, 91)
        most = r["length_x"] * r["length_u"]
        marks: list[Mark] = [
            level(0, role=Role.GUIDE, width=1),
            Path(curve(angles, most * np.cos(np.radians(angles))), width=2),
        ]
        if most:
            now = curve(r["angle"], r["scalar_product"])
            marks.append(Dots(now, size=11, labels=(show(now[0, 1]),), role=Role.ACTIVE))
        reach = 1.2 * most or 1
        caption = "‖x‖‖u‖ cos θ, as x turns and both keep their lengths."
        box = Box(-4, 184, -reach, reach)
        return {"Against the angle": Plot(tuple(marks), box, "θ, degrees", "xᵀu", caption=caption)}

    def account(self) -> LabExplanation:
        r = self.readings()
        figures = {
            "Scalar product xᵀu": show(r["scalar_product"]),
            "Lengths ‖x‖, ‖u‖": f"{show(r['length_x'])}, {show(r['length_u'])}",
            "Angle θ": show(r["angle"]) + "°" * (any(self.x) and any(self.u)),
            "Projection p": show_point(self._projection) if any(self.u) else "undefined",
        }
        return LabExplanation(self._sentence(), figures, tuple(self._working()))

    def _sentence(self) -> str:
        r = self.readings()
        if not any(self.u):
            return "u is zero and has no direction, so there is no angle and nothing to project on."
        if not any(self.x):
            return "x is zero. So is its projection, and it makes no angle with u."
        if r["scalar_product"] == 0:
            return (
                "The scalar product is zero: x is at right angles to u, and none of it is along u."
            )
        way = "along u" if r["along"] > 0 else "against u, so the scalar product is negative"
        text = f"x reaches {show(abs(r['along']))} {way}. "
        if self.slip:
            return text + f"Dividing by ‖u‖ only once multiplies p by ‖u‖ = {show(r['length_u'])}."
        if r["across"] == 0:
            return text + "It lies on the line of u, and is its own projection."
        return text + "What is left, x − p, is at right angles to u. Lengthening u does not move p."

    def _working(self) -> Iterator[Working]:
        (x, u), r = self._vectors, self.readings()
        dot = r["scalar_product"]
        yield worked(r"x^\top u", "x_1 u_1 + x_2 u_2", num(x[0]) * u[0] + num(x[1]) * u[1], dot)
        for name, v in (("x", x), ("u", u)):
            length = sqrt(num(v[0]) ** 2 + num(v[1]) ** 2)
            yield worked(rf"\|{name}\|", "", length, r[f"length_{name}"])
        if x.any() and u.any():
            cosine = dot / (num(r["length_x"]) * r["length_u"])
            yield worked(r"\cos\theta", r"\frac{x^\top u}{\|x\| \|u\|}", cosine, r["cosine"])
        if u.any():
            yield worked(
                "p", r"\frac{x^\top u}{\|u\|^2} u", num(dot) / (u @ u) * u, self._projection
            )
