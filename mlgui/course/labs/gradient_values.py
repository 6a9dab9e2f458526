"""The gradient lab's values, and the numbers that follow from them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.parameters import Choice, Real, Whole, declare
from mlgui.course.labs.descents import METHODS, MOST_STEPS, Descent, race
from mlgui.course.labs.eigen import eigen
from mlgui.course.labs.lab import Lab
from mlgui.course.labs.landscapes import Funnel, Landscape, Quadratic, Valley, Wells
from mlgui.course.labs.vectors import Numbers, Rows, Square, Vector

SURFACES = {
    "quadratic": "Quadratic form xᵀAx",
    "valley": "Curved valley",
    "wells": "Two wells and a saddle",
    "funnel": "Funnel with a flat rim",
}
HARDER: dict[str, Landscape] = {"valley": Valley(), "wells": Wells(), "funnel": Funnel()}


@dataclass(frozen=True)
class GradientValues(Lab):
    id = "gradient"
    title = "Gradient and Hessian"
    summary = "Drag a point over a surface, and race four ways downhill from it."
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
