"""Slope and curvature at a point, and a race downhill from it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from algorithms.core.arithmetic import inverse, num
from algorithms.core.arrays import Floats
from algorithms.core.explanation import Working
from algorithms.core.marks import Box, Contour, Dots, Field, Handle, Mark, Path, Role
from algorithms.core.parameters import Choice, Real, Whole, declare
from algorithms.core.rounding import snap_to_zero
from algorithms.core.views import Matrix, Plot, Surface, View
from algorithms.core.wording import count, show, show_point
from mlgui.course.labs.descents import GROWTH, METHODS, MOST_STEPS, Descent, quickprop, race
from mlgui.course.labs.drawing import arrow, curve, mesh, segment, stage
from mlgui.course.labs.eigen import eigen
from mlgui.course.labs.lab import Lab, LabExplanation, worked
from mlgui.course.labs.landscapes import Funnel, Landscape, Quadratic, Valley, Wells
from mlgui.course.labs.vectors import Numbers, Rows, Square, Vector

SURFACES = {
    "quadratic": "Quadratic form xᵀAx",
    "valley": "Curved valley",
    "wells": "Two wells and a saddle",
    "funnel": "Funnel with a flat rim",
}
HARDER: dict[str, Landscape] = {"valley": Valley(), "wells": Wells(), "funnel": Funnel()}
REACH = 3.2
LOWEST = -8  # the race's plot stops at this power of ten


@dataclass(frozen=True)
class Gradient(Lab):
    id = "gradient"
    clock = "steps"
    picture_share = 0.66

    surface: str = declare("quadratic", Choice("Surface", options=SURFACES, help="The function f."))
    A: Rows = declare(
        ((0.5, 0.0), (0.0, 4.0)),
        Square("Matrix", symbol="A", when={"surface": ("quadratic",)}, help="f(x) = xᵀAx."),
    )
    x: Vector = declare(
        (-2.0, 1.5), Numbers("Point", symbol="x", least=-10, most=10, help="Where the race starts.")
    )
    steps: int = declare(
        8,
        Whole("Steps", most=MOST_STEPS, slider=(0, MOST_STEPS), help="How much of the race shows."),
    )
    rate: float = declare(
        0.08,
        Real(
            "Rate",
            symbol="η",
            least=1e-6,
            most=10,
            slider=(0.001, 1),
            log=True,
            help="For descent, momentum and quickprop's first step.",
        ),
    )
    momentum: float = declare(
        0.6,
        Real(
            "Momentum",
            symbol="α",
            least=0,
            most=1,
            slider=(0, 0.99),
            help="The share of the last step that is kept.",
        ),
    )
    damping: float = declare(
        0.0,
        Real(
            "Damping",
            symbol="μ",
            least=0,
            most=1000,
            slider=(0, 10),
            help="Newton uses H + μI. Enough of it makes every step point downhill.",
        ),
    )
    follow: str = declare(
        "descent", Choice("Working for", options=METHODS, help="Whose latest step is worked out.")
    )

    @cached_property
    def land(self) -> Landscape:
        return HARDER.get(self.surface) or Quadratic(np.array(self.A))

    @cached_property
    def runs(self) -> dict[str, Descent]:
        settings = self.land, np.array(self.x), self.rate, self.momentum, self.damping
        return {method: race(method, *settings) for method in METHODS}

    def path(self, method: str) -> Floats:
        return self.runs[method].places[: self.steps + 1]

    def readings(self) -> dict[str, float]:
        x = np.array(self.x)
        g, (high, low) = self.land.gradient(x), eigen(self.land.hessian(x)).values
        found = {
            "f": float(self.land.f(*x)),
            "gradient_1": float(g[0]),
            "gradient_2": float(g[1]),
            "gradient_length": float(np.hypot(*g)),
            "curvature_high": high.real,
            "curvature_low": low.real,
        }
        for method, run in self.runs.items():
            found[f"{method}_f"] = float(self.land.f(*self.path(method)[-1]))
            found[f"{method}_steps"] = run.steps if run.ending == "arrived" else np.inf
            found[f"{method}_diverged"] = float(run.ending == "diverged")
        return found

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
        x, r, land = np.array(self.x), self.readings(), self.land
        high, low = r["curvature_high"], r["curvature_low"]
        figures = {
            "f(x)": show(r["f"]),
            "∇f": show_point(land.gradient(x)),
            "H's eigenvalues λ₁, λ₂": f"{show(high)}, {show(low)}",
        }
        figures |= {name: self._standing(method) for method, name in METHODS.items()}
        slope = (
            "∇f points straight uphill." if r["gradient_length"] else "The gradient is zero here."
        )
        if low > 0:
            shape = f"f curves up every way; near here descent needs η < 2/λ₁ = {show(2 / high)}."
        elif high * low == 0:
            shape = "H is singular: in some direction f does not curve, so Newton needs damping."
        else:
            ways = "up one way and down another" if high > 0 else "down every way"
            shape = f"f curves {ways}, so Newton's step may go uphill."
        results = np.array(r["f"]), land.gradient(x), land.hessian(x)
        lines = zip(("f", r"\nabla f", "H"), land.formulas, land.numbers(x), results, strict=True)
        working = (*(worked(*line) for line in lines), *self._latest_step())
        return LabExplanation(f"{slope} {shape}", figures, working)

    def _standing(self, method: str) -> str:
        run = self.runs[method]
        if run.ending == "running" or run.steps > self.steps:
            return f"f = {show(float(self.land.f(*self.path(method)[-1])))}"
        if run.ending == "arrived":
            high, low = (value.real for value in eigen(self.land.hessian(run.places[-1])).values)
            kinds = (low > 0, "minimum"), (high < 0, "maximum"), (low < 0 < high, "saddle")
            place = next((name for found, name in kinds if found), "flat place")
            return f"{place} in {count(run.steps, 'step')}"
        return "diverged" if run.ending == "diverged" else "stuck: H is singular"

    def _latest_step(self) -> Iterator[Working]:
        """Step k takes the followed racer from x⁽ᵏ⁻¹⁾ to x⁽ᵏ⁾."""
        path, land = self.path(self.follow), self.land
        k = len(path) - 1
        if k == 0:
            return
        before, g = path[-2], land.gradient(path[-2])
        step = snap_to_zero(path[-1] - before, np.abs(before))
        last = before - path[-3] if k > 1 else np.zeros(2)
        name = rf"\Delta x^{{({k})}}"
        yield Working("", rf"\text{{{METHODS[self.follow]}, step {k}:}}", relation="")
        yield worked("g", rf"\nabla f(x^{{({k - 1})}})", None, g)
        if self.follow == "newton":
            H = land.hessian(before) + self.damping * np.eye(2)
            there = f"H(x^{{({k - 1})}})"
            formula = rf"-({there} + \mu I)^{{-1}} g" if self.damping else f"-{there}^{{-1}} g"
            yield worked(name, formula, -inverse(H) @ g, step)
        elif self.follow == "descent" or k == 1:
            yield worked(name, r"-\eta g", -num(self.rate) * g, step)
        elif self.follow == "momentum":
            formula = rf"\alpha \Delta x^{{({k - 1})}} - \eta g"
            yield worked(name, formula, num(self.momentum) * last - num(self.rate) * g, step)
        else:
            g_before = land.gradient(path[-3])
            step = quickprop(g, g_before, last, self.rate)
            for i in range(2):
                line = _quickprop(i + 1, g[i], g_before[i], last[i], step[i], self.rate)
                yield replace(line, relation=r"\leftarrow")
        yield worked(f"x^{{({k})}}", "", num(before) + step, path[-1])


def _quickprop(i: int, g: float, g_before: float, last: float, step: float, rate: float) -> Working:
    name = rf"\Delta x_{i}"
    if last == 0 or g == 0:
        return worked(name, rf"-\eta g_{i}", -num(rate) * g, step)
    if abs(step) == GROWTH * abs(last):
        factor = float(np.copysign(GROWTH, step * last))
        return worked(name, rf"{factor} \, {name} \text{{ (the limit)}}", num(factor) * last, step)
    formula = rf"{name} \frac{{g_{i}}}{{g_{i}^{{\text{{prev}}}} - g_{i}}}"
    return worked(name, formula, last * (g / (num(g_before) - g)), step)
