"""Two rings that no line separates, lifted into three dimensions where a plane does."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations, pairwise
from typing import Any

import numpy as np

from algorithms.core.arithmetic import num
from algorithms.core.arrays import Floats, random_stream
from algorithms.core.explanation import Working
from algorithms.core.marks import Box, Contour, Dots, Field, Handle, Mark, Role
from algorithms.core.parameters import Choice, Flag, Real, Whole, declare
from algorithms.core.rounding import snap_to_zero
from algorithms.core.views import Plot, Surface, View
from algorithms.core.wording import count, show, show_point
from mlgui.course.labs.drawing import close_stage, curve, mesh, tag, upright
from mlgui.course.labs.lab import UNDEFINED, Lab, LabExplanation, product, worked
from mlgui.course.labs.vectors import Numbers, Vector

MAPS = {"squares": "(x₁², x₂², √2 x₁x₂)", "bowl": "(x₁, x₂, x₁² + x₂²)"}
AXES = {"squares": ("x₁²", "x₂²", "√2 x₁x₂"), "bowl": ("x₁", "x₂", "x₁² + x₂²")}
LABELS = np.repeat([0, 1], [24, 40])  # the inner ring has t = −1, and the outer t = +1
LIFTED = 12


def rings() -> Floats:
    angles = np.r_[np.arange(24) / 24, np.arange(40) / 40] * 2 * np.pi
    radii = 1 + LABELS + random_stream(0).uniform(-0.15, 0.15, len(LABELS))
    return curve(radii * np.cos(angles), radii * np.sin(angles))


def slice_of(low: Floats, high: Floats, w: Floats, b: float) -> Floats:
    """The corners, in order, of the polygon in which the plane wᵀz + b = 0 cuts a box."""
    corners = np.where(np.arange(8)[:, None] & [1, 2, 4], high, low)
    y = corners @ w + b
    cuts = [
        corners[i] + y[i] / (y[i] - y[j]) * (corners[j] - corners[i])
        for i, j in combinations(range(8), 2)
        if (i ^ j).bit_count() == 1 and (y[i] > 0) != (y[j] > 0)
    ]
    if not cuts:
        return np.empty((0, 3))
    flat = np.delete(cuts - np.mean(cuts, axis=0), np.abs(w).argmax(), axis=1)
    return np.array(cuts)[np.argsort(np.arctan2(*flat.T))]


@dataclass(frozen=True)
class FeatureSpace(Lab):
    id = "feature-space"
    clock = "lift"

    map: str = declare("squares", Choice("Map φ(x)", options=MAPS, help="The three features."))
    lift: int = declare(
        LIFTED,
        Whole("Lift", most=LIFTED, slider=(0, LIFTED), help="From the flat plane to φ(x), in 3-D."),
    )
    w: Vector = declare(
        (1.0, 1.0, 0.0), Numbers("Normal of the plane", symbol="w", count=3, help="wᵀφ(x) + b = 0.")
    )
    b: float = declare(
        -2.2,
        Real("Offset", symbol="b", least=-100, most=100, slider=(-6, 2), help="Slides the plane."),
    )
    centre: Vector = declare(
        (0.0, 0.0), Numbers("Centre of the rings", least=-2, most=2, help="Moves all the points.")
    )
    x: Vector = declare(
        (2.0, 1.0), Numbers("Point", symbol="x", least=-5, most=5, help="In k(x, x′).")
    )
    x_prime: Vector = declare(
        (-1.0, 0.5), Numbers("Point", symbol="x′", least=-5, most=5, help="In k(x, x′).")
    )
    six_features: bool = declare(
        False, Flag("Also (1 + xᵀx′)²", help="The same check for a kernel with six features.")
    )

    @property
    def heading(self) -> str:
        return "Input space"

    @property
    def points(self) -> Floats:
        return rings() + np.array(self.centre, dtype=np.float64)

    def phi(self, x: Floats) -> Floats:
        x1, x2 = np.moveaxis(x, -1, 0)
        if self.map == "bowl":
            return np.stack([x1, x2, x1**2 + x2**2], axis=-1)
        return np.stack([x1**2, x2**2, 2**0.5 * x1 * x2], axis=-1)

    def y(self, x: Floats) -> Floats:
        y: Floats = self.phi(x) @ np.array(self.w) + self.b
        return y

    def readings(self) -> dict[str, float]:
        x, x_prime = np.array(self.x), np.array(self.x_prime)
        dot, agreement = float(product(x, x_prime)), (2 * LABELS - 1) * self.y(self.points)
        lengths = float((x @ x) * (x_prime @ x_prime))
        return {
            "errors": int((agreement <= 0).sum()),
            "margin": float(agreement.min() / np.linalg.norm(self.w)) if any(self.w) else UNDEFINED,
            "kernel": float(snap_to_zero(dot + lengths, lengths)) if self.map == "bowl" else dot**2,
            "feature_product": float(product(self.phi(x), self.phi(x_prime))),
            "scalar_product": dot,
            "feature_distance": float(np.linalg.norm(self.phi(x) - self.phi(x_prime))),
            "distance": float(np.hypot(*(x - x_prime))),
        }

    def pulled(self, key: str, xy: Floats) -> Mapping[str, Any]:
        if key == "boundary":
            return {"b": round(float(-self.phi(xy) @ self.w), 1)}
        return {"b": round(-xy[0], 1)} if key == "plane" else {key: xy.round(1)}

    def picture(self) -> Plot:
        points = self.points
        box = close_stage(2.7, np.vstack([points, self.x, self.x_prime]))
        reach = max(map(abs, box))
        wide = Box(-4 * reach, 4 * reach, -4 * reach, 4 * reach)
        y = self.y(mesh(wide, 221))
        marks: list[Mark] = [
            Field(wide, np.tanh(np.maximum(np.stack([-y, y], -1), 0)), (0, 1), opacity=0.5),
            Contour(wide, y, width=2, legend="where the plane cuts"),
            *self._classes(points),
        ]
        for key, name in (("x", "x"), ("x_prime", "x′")):
            place = np.array(getattr(self, key))
            marks += [tag(place, name, role=Role.ACTIVE), Handle(place, name, key=key)]
        marks += self._boundary_handle(reach)
        marks.append(Handle(np.array(self.centre), "the centre of the rings", key="centre"))
        return Plot(tuple(marks), box, "x₁", "x₂", square=True)

    def _classes(self, places: Floats) -> Iterator[Mark]:
        for k, name in enumerate(("inner (t = −1)", "outer (t = +1)")):
            yield Dots(places[k == LABELS], "class", 8, role=k, legend=name)

    def _boundary_handle(self, reach: float) -> Iterator[Mark]:
        """On the first ray from the rings' centre that meets the boundary."""
        for angle in np.radians([-45, -135, 135, 45, 0, 90, 180, 270]):
            ray = self.centre + np.outer(np.linspace(0, reach, 200), [np.cos(angle), np.sin(angle)])
            y = self.y(ray)
            for k in np.flatnonzero((y[:-1] > 0) != (y[1:] > 0))[:1]:
                place = ray[k] + y[k] / (y[k] - y[k + 1]) * (ray[k + 1] - ray[k])
                yield tag(place, "b")
                yield Handle(place, "the boundary", key="boundary")
                return

    def views(self) -> dict[str, View]:
        along = self.phi(self.points) @ np.array(self.w)
        low, high = min(along.min(), -self.b), max(along.max(), -self.b)
        room = 0.1 * (high - low) + 0.5
        marks = (
            upright(-self.b, width=2, legend="the plane"),
            *self._classes(curve(along, random_stream(1).uniform(0.1, 0.9, len(along)))),
            Handle(np.array([-self.b, 0.5]), "the plane", key="plane"),
        )
        caption = (
            "Seen edge on, the plane is a threshold at −b. The heights only spread the points."
        )
        edge_on = Plot(marks, Box(low - room, high + room, 0, 1), "wᵀφ(x)", caption=caption)
        return {"Feature space": self._space(), "Along w": edge_on}

    def _space(self) -> Surface:
        share = self.lift / LIFTED

        def raised(x: Floats) -> Floats:
            return share * self.phi(x) + (1 - share) * np.pad(x, ((0, 0), (0, 1)))

        points = raised(np.vstack([self.points, self.x, self.x_prime]))
        # The box has room for the full lift, so that the points are seen to rise.
        ends = np.vstack([points, self.phi(self.points), np.zeros(3)])
        low, high = ends.min(axis=0) - 0.2, ends.max(axis=0) + 0.2
        outline = slice_of(low, high, np.array(self.w), self.b)
        caption = (
            "The grey sheet is the plane. Lines lead from 0 to φ(x) and φ(x′). Drag to turn it."
        )
        if share < 1 or not len(outline):
            outline = low[None]
            caption = "The plane misses this box." if share == 1 else "On the way from x to φ(x)."
        rim = np.vstack([outline, outline[:1]])
        rim = np.vstack([np.linspace(*edge, 5) for edge in pairwise(rim)])
        sheet = np.linspace(np.broadcast_to(outline.mean(axis=0), rim.shape), rim, 5)
        return Surface(
            sheet,
            np.full((*sheet.shape[:2], 1), 0.35),
            (Role.GUIDE,),
            AXES[self.map] if share == 1 else ("", "", ""),
            points,
            (*LABELS.tolist(), Role.ACTIVE, Role.ACTIVE),
            (np.array([points[-2], np.zeros(3), points[-1]]), low[None], high[None]),
            caption=caption,
        )

    def account(self) -> LabExplanation:
        r = self.readings()
        if not any(self.w):
            text = "With w = 0 there is no plane."
        elif r["errors"]:
            text = f"The plane leaves {count(r['errors'], 'point')} on the wrong side."
        else:
            text = "A flat plane separates the lifted rings. Back in two dimensions it is a curve."
        if self.map == "squares" and any(self.centre):
            text += (
                " This map sends x and −x to one place, so its curves are centred on the origin."
            )
        elif self.map == "bowl" and r["errors"] and self.w[2] <= 0:
            text += " The outer ring is higher up the bowl: try w = (0, 0, 1)."
        text += " The kernel gives the scalar product of φ(x) and φ(x′) without lifting either."
        figures = {
            "Kernel k(x, x′)": show(r["kernel"]),
            "φ(x)ᵀφ(x′)": show(r["feature_product"]),
            "φ(x)": show_point(self.phi(np.array(self.x))),
            "φ(x′)": show_point(self.phi(np.array(self.x_prime))),
            "Points on the wrong side": f"{r['errors']} of {len(LABELS)}",
        }
        return LabExplanation(text, figures, tuple(self._working()))

    def _working(self) -> Iterator[Working]:
        x, x_prime, r = np.array(self.x), np.array(self.x_prime), self.readings()
        dot = r["scalar_product"]
        yield worked(r"x^\top x'", "", num(x) @ x_prime, dot)
        if self.map == "bowl":
            numbers = dot + num(x @ x) * (x_prime @ x_prime)
            yield worked("k", r"x^\top x' + \|x\|^2 \|x'\|^2", numbers, r["kernel"])
        else:
            yield worked("k", r"(x^\top x')^2", num(dot) ** 2, r["kernel"])
        numbers = num(self.phi(x)) @ self.phi(x_prime)
        yield worked(r"\varphi(x)^\top \varphi(x')", "", numbers, r["feature_product"])
        if self.six_features:
            first, second = (np.r_[1, 2**0.5 * v, v**2, 2**0.5 * v.prod()] for v in (x, x_prime))
            yield worked(
                "k_6", r"(1 + x^\top x')^2", (1 + num(dot)) ** 2, snap_to_zero(1 + dot, 1) ** 2
            )
            yield worked(
                r"\varphi_6(x)^\top \varphi_6(x')", "", num(first) @ second, product(first, second)
            )
