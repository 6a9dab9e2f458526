"""Fitting a Gaussian to a few numbers by hand, beside the log-likelihood of every choice."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.core.arithmetic import ln, num, total
from algorithms.core.arrays import Floats
from algorithms.core.explanation import Working
from algorithms.core.marks import (
    Box,
    Contour,
    Dots,
    Field,
    Handle,
    Mark,
    Path,
    Role,
    Segments,
)
from algorithms.core.parameters import Flag, Real, declare
from algorithms.core.rounding import snap_to_zero
from algorithms.core.views import Plot, Surface, View
from algorithms.core.wording import show
from mlgui.course.labs.drawing import curve, level, mesh, normal_density, tag
from mlgui.course.labs.lab import UNDEFINED, Lab, LabExplanation, worked
from mlgui.course.labs.vectors import Numbers, Vector

REACH, NARROWEST = 6, 0.05
DROPS = np.array([4, 2.5, 1.5, 0.9, 0.5, 0.25, 0.1, 0.025])  # of the contours, for each point


@dataclass(frozen=True)
class Likelihood(Lab):
    id = "likelihood"
    picture_share = 0.46

    m: float = declare(
        -1.0, Real("Mean", symbol="m", least=-5, most=5, slider=(-5, 5), help="Of your Gaussian.")
    )
    variance: float = declare(
        3.0,
        Real(
            "Variance",
            symbol="σ²",
            least=NARROWEST,
            most=30,
            slider=(NARROWEST, 30),
            log=True,
            help="Of your Gaussian.",
        ),
    )
    points: Vector = declare(
        (-1.0, 0.5, 1.0, 2.0, 2.5),
        Numbers("Points", count=12, fewest=1, least=-5, most=5, help="The data, between commas."),
    )
    reveal: bool = declare(False, Flag("Show the maximum", help="Try to find it yourself first."))

    @property
    def best(self) -> tuple[float, float]:
        """The mean, and the variance with divisor N."""
        x = np.array(self.points)
        return float(snap_to_zero(x.mean(), np.abs(x).max())), float(x.var()) if np.ptp(x) else 0.0

    def squares(self, m: Any) -> Any:
        return sum((x - m) ** 2 for x in self.points)

    def log_likelihood(self, m: Any, variance: Any) -> Any:
        N = len(self.points)
        return -N / 2 * np.log(2 * np.pi * variance) - self.squares(m) / (2 * variance)

    def readings(self) -> dict[str, float]:
        m, variance = self.best
        now = float(self.log_likelihood(self.m, self.variance))
        most = float(self.log_likelihood(m, variance)) if variance else math.inf
        return {
            "log_likelihood": now,
            "best_log_likelihood": most,
            "shortfall": max(float(snap_to_zero(most - now, abs(now))), 0),
            "best_m": m,
            "best_variance": variance if variance else UNDEFINED,
        }

    def pulled(self, key: str, xy: Floats) -> Mapping[str, Any]:
        x = round(xy[0], 1)
        if key == "both":
            return {"m": x, "variance": round(xy[1], 1)}
        if key == "width":
            variance = (xy[0] - self.m) ** 2
            return {"variance": round(variance, 1 if variance > 0.5 else 2)}
        if key == "m":
            return {"m": x}
        k = int(key.split()[1]) - 1
        return {"points": (*self.points[:k], x, *self.points[k + 1 :])}

    def picture(self) -> Plot:
        xs, x = np.linspace(-REACH, REACH, 401), np.array(self.points)

        def on_curve(places: Any) -> Floats:
            return curve(places, normal_density(places, self.m, self.variance))

        marks: list[Mark] = [
            level(0, role=Role.GUIDE, width=1),
            Segments(curve(x, 0), on_curve(x), role=0, width=1.5, legend="p(xₙ), to be multiplied"),
            Path(on_curve(xs), width=2.5, legend="your Gaussian"),
            Dots(on_curve(x), role=0),
        ]
        if self.reveal and self.best[1]:
            bell = curve(xs, normal_density(xs, *self.best))
            marks.append(Path(bell, role=Role.ACTIVE, dash="dashed", legend="the most likely"))
        sigma = self.variance**0.5
        peak, side = on_curve([self.m, self.m + (-sigma if self.m - sigma > -REACH else sigma)])
        marks += [tag(peak, "m"), Handle(peak, "the mean", key="m")]
        marks += [tag(side, "σ"), Handle(side, "the width", key="width")]
        marks += [Handle(at, f"point {k}", key=f"point {k}") for k, at in enumerate(curve(x, 0), 1)]
        top = 0.45 * 1.5 ** max(0, math.ceil(math.log(peak[1] / 0.41, 1.5)))
        return Plot(tuple(marks), Box(-REACH, REACH, -0.06 * top, top), "x", "density")

    def views(self) -> dict[str, View]:
        (m, variance), N = self.best, len(self.points)
        top = 6.0 * math.ceil(max(1.5 * variance, 1.05 * self.variance) / 6)
        box = Box(-REACH, REACH, NARROWEST, top)
        highest = self.log_likelihood(m, max(variance, NARROWEST))
        heights = self.log_likelihood(*np.moveaxis(mesh(box, 140), -1, 0))
        here = np.array([self.m, self.variance])
        now = float(self.log_likelihood(*here))
        marks: list[Mark] = [
            Field(box, np.exp((heights - highest) / N).clip(0, 1)[..., None], (Role.ACCENT,)),
            Contour(
                box, heights, tuple(highest - N * DROPS), role=Role.GUIDE, width=1, opacity=0.5
            ),
            Contour(box, heights, (now,), role=Role.ACCENT, legend="as likely as yours"),
        ]
        if self.reveal and variance:
            marks.append(
                Dots(curve(m, variance), "cross", 11, role=Role.ACTIVE, width=2, legend="maximum")
            )
        marks += [tag(here, f"ℓ = {show(now)}"), Handle(here, "m and σ² together", key="both")]
        floor = min(highest - 2 * N, now)
        ground = self._above(floor, top)
        hill = np.maximum(self.log_likelihood(*np.moveaxis(ground, -1, 0)), floor)[..., None]
        return {
            "Log-likelihood over (m, σ²)": Plot(
                tuple(marks), box._replace(bottom=-0.03 * top), "m", "σ²"
            ),
            "The same in 3-D": Surface(
                np.concatenate([ground, hill], axis=-1),
                ((hill - floor) / (highest - floor)).clip(0, 1),
                (Role.ACCENT,),
                ("m", "σ²", "ℓ"),
                np.array([[*here, now]]),
                (Role.ACTIVE,),
                (np.array([[*here, now], [*here, max(now, highest)]]),),
                caption=f"The pole stands at your fit. Cut off below ℓ = {show(floor)}.",
            ),
        }

    def _above(self, floor: float, top: float) -> Floats:
        """A mesh of the (m, σ²) whose ℓ is above `floor`, so that the hill has a smooth edge."""
        m, variances = self.best[0], np.geomspace(NARROWEST, top, 30)[:, None]
        spare = np.maximum(self.log_likelihood(m, variances) - floor, 0)
        means = m + np.sqrt(2 * variances * spare / len(self.points)) * np.linspace(-1, 1, 30)
        return np.stack(np.broadcast_arrays(means.clip(-REACH, REACH), variances), axis=-1)

    def account(self) -> LabExplanation:
        r = self.readings()
        figures = {
            "Log-likelihood ℓ": show(r["log_likelihood"]),
            "Below the maximum by": show(r["shortfall"]),
        }
        if self.reveal:
            figures["Best m, σ²"] = f"{show(r['best_m'])}, {show(r['best_variance'])}"
        return LabExplanation(self._sentence(), figures, tuple(self._working()))

    def _sentence(self) -> str:
        m, variance = self.best
        if not variance:
            return (
                "All the data are at one place. A Gaussian there gains without limit as it "
                "narrows, so there is no maximum."
            )
        if self.readings()["shortfall"] == 0:
            return "This is the maximum: m is the mean, and σ² the mean squared distance from it."
        text = "ℓ is the logarithm of the product of the sticks' heights. It rises if you "
        if abs(m - self.m) > 0.05:
            return text + f"move the Gaussian {'right' if m > self.m else 'left'}."
        wanted = self.squares(self.m) / len(self.points)
        if abs(wanted - self.variance) > 0.05 * wanted:
            return text + f"make the Gaussian {'wider' if wanted > self.variance else 'narrower'}."
        return "You are close to the maximum. The top is nearly flat, so small changes gain little."

    def _working(self) -> Iterator[Working]:
        N, S, (m, variance) = len(self.points), self.squares(self.m), self.best

        def squares(about: float) -> Any:
            return total((num(x) - about) ** 2 for x in self.points)

        yield worked("S", r"\sum_n (x_n - m)^2", squares(self.m), S)
        numbers = -(num(N) / 2) * ln(2 * num(np.pi) * self.variance) - S / (2 * num(self.variance))
        formula = r"-\frac{N}{2} \ln 2\pi\sigma^2 - \frac{S}{2\sigma^2}"
        yield worked(r"\ell", formula, numbers, self.log_likelihood(self.m, self.variance))
        if self.reveal:
            yield worked(r"\hat{m}", r"\frac{1}{N} \sum_n x_n", total(self.points) / N, m)
            formula = r"\frac{1}{N} \sum_n (x_n - \hat{m})^2"
            yield worked(r"\hat{\sigma}^2", formula, num(N * variance) / N, variance)
