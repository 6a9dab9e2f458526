"""Two classes on a line: priors, likelihoods, the posterior and the cost of a threshold."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.arithmetic import exp, num, sqrt
from algorithms.core.arrays import Floats
from algorithms.core.drawing import band
from algorithms.core.explanation import Working
from algorithms.core.marks import Box, Dash, Dots, Handle, Hatch, Mark, Path, Role
from algorithms.core.parameters import Real, declare
from algorithms.core.rounding import snap_to_zero
from algorithms.core.views import Plot, View
from algorithms.core.wording import show, subscript
from mlgui.course.labs.drawing import curve, level, normal_density, segment, tag, upright
from mlgui.course.labs.lab import UNDEFINED, Lab, LabExplanation, worked

REACH = 7
XS = np.linspace(-REACH, REACH, 561)


def _place(label: str, symbol: str, help: str) -> Real:
    return Real(label, symbol=symbol, least=-6.5, most=6.5, slider=(-5, 5), help=help)


def _spread(symbol: str) -> Real:
    help = "The standard deviation of this class."
    return Real("Deviation", symbol=symbol, least=0.2, most=4, slider=(0.2, 4), help=help)


def _class_curve(k: int, heights: Floats, legend: str) -> Path:
    dash: Dash = "dashed" if k else "solid"
    return Path(curve(XS, heights), role=k, width=2.5, dash=dash, legend=legend)


class Class(NamedTuple):
    number: int
    m: float
    sigma: float
    prior: float

    def likelihood(self, x: ArrayLike) -> Floats:
        return normal_density(x, self.m, self.sigma**2)

    def log_joint(self, x: ArrayLike) -> Floats:
        """ln p(x|ω)P[ω], but for a constant that the classes share."""
        z: Floats = (np.asarray(x) - self.m) / self.sigma
        return math.log(self.prior / self.sigma) - z * z / 2

    def share(self, low: float, high: float) -> float:
        """P[low < x < high | ω], taken from the nearer tail so that a small one stays accurate."""
        a, b = ((edge - self.m) / (self.sigma * math.sqrt(2)) for edge in (low, high))
        return (math.erfc(a) - math.erfc(b) if a > -b else math.erfc(-b) - math.erfc(-a)) / 2


@dataclass(frozen=True)
class Bayes(Lab):
    id = "bayes"
    picture_share = 0.56

    prior_1: float = declare(
        0.6,
        Real(
            "Prior",
            symbol="P[ω₁]",
            least=0.001,
            most=0.999,
            slider=(0.01, 0.99),
            help="How common class 1 is. Class 2 has the rest.",
        ),
    )
    mean_1: float = declare(-1.0, _place("Mean", "m₁", "The middle of class 1."))
    sigma_1: float = declare(1.0, _spread("σ₁"))
    mean_2: float = declare(2.0, _place("Mean", "m₂", "The middle of class 2."))
    sigma_2: float = declare(1.0, _spread("σ₂"))
    threshold: float = declare(
        1.5, _place("Threshold", "θ", "Below it, the class with the lower mean is chosen.")
    )
    x: float = declare(0.0, _place("Observation", "x", "Where the posterior is worked out."))

    @property
    def classes(self) -> tuple[Class, Class]:
        return (
            Class(1, self.mean_1, self.sigma_1, self.prior_1),
            Class(2, self.mean_2, self.sigma_2, 1 - self.prior_1),
        )

    @property
    def _sides(self) -> list[Class]:
        """The class chosen below the threshold, and the one above it."""
        return sorted(self.classes, key=lambda c: c.m)

    def posterior(self, x: ArrayLike) -> Floats:
        """2 × the shape of x. Logarithms keep it right where both likelihoods underflow."""
        logs = np.array([c.log_joint(x) for c in self.classes])
        shares: Floats = np.exp(logs - np.logaddexp(*logs))
        return shares

    def boundaries(self) -> list[float]:
        """Where the posteriors cross: the roots of ax² + bx + c, the difference of the logs."""
        one, two = self.classes
        a = (two.sigma**-2 - one.sigma**-2) / 2
        b = one.m / one.sigma**2 - two.m / two.sigma**2
        c = float(snap_to_zero(one.log_joint(0) - two.log_joint(0), abs(one.log_joint(0))))
        if b * b <= 4 * a * c:
            return []
        q = -(b + math.copysign(math.sqrt(b * b - 4 * a * c), b)) / 2
        return sorted([c / q + 0.0, q / a] if a else [c / q + 0.0])

    def readings(self) -> dict[str, float]:
        (low, high), boundaries = self._sides, self.boundaries()
        error = low.prior * low.share(self.threshold, math.inf)
        error += high.prior * high.share(-math.inf, self.threshold)
        # Between two crossings the same class loses throughout, and all of it there is error.
        least = sum(
            min(c.prior * c.share(*edges) for c in self.classes)
            for edges in pairwise([-math.inf, *boundaries, math.inf])
        )
        middle, posterior = (low.m + high.m) / 2, self.posterior(self.x)
        return {
            "posterior_1": float(posterior[0]),
            "posterior_2": float(posterior[1]),
            "evidence": sum(c.prior * float(c.likelihood(self.x)) for c in self.classes),
            "error": error,
            "least_error": least,
            "excess_error": max(error - least, 0),
            "boundaries": len(boundaries),
            "boundary": min(boundaries, key=lambda x: abs(x - middle), default=UNDEFINED),
        }

    def pulled(self, key: str, xy: Floats) -> Mapping[str, Any]:
        if key == "prior_1":
            return {key: np.clip(round(xy[1], 2), 0.01, 0.99)}
        if key.startswith("sigma"):
            return {key: round(abs(xy[0] - self.classes[int(key[-1]) - 1].m), 1)}
        return {key: round(xy[0] * 20) / 20 if key == "threshold" else round(xy[0], 1)}

    def picture(self) -> Plot:
        peak = max(c.prior * float(c.likelihood(c.m)) for c in self.classes)
        top = 0.3 * 1.5 ** max(0, math.ceil(math.log(peak / 0.27, 1.5)))
        marks = [*self._mistakes(), *self._guides()]
        for c in self.classes:
            k, joint = subscript(c.number), c.prior * c.likelihood(XS)
            legend = f"p(x|ω{k}) P[ω{k}]"
            marks.append(_class_curve(c.number - 1, joint, legend))
            at_x = curve(self.x, c.prior * c.likelihood(self.x))
            marks.append(Dots(at_x, "class", 9, role=c.number - 1))
            outward = -1 if c == self._sides[0] else 1
            outward *= -1 if abs(c.m + outward * c.sigma) > REACH - 0.2 else 1
            for key, name, x in (("mean", "m", c.m), ("sigma", "σ", c.m + outward * c.sigma)):
                place = curve(x, c.prior * c.likelihood(x))[0]
                marks += [tag(place, name + k), Handle(place, name + k, key=f"{key}_{c.number}")]
        marks.append(tag(np.array([self.x, 0.96 * top]), "x", Role.ACTIVE))
        foot = np.array([self.threshold, 0])
        marks += [tag(foot, "θ"), Handle(foot, "the threshold", key="threshold")]
        return Plot(tuple(marks), Box(-REACH, REACH, -0.06 * top, top), "x", "density × prior")

    def _mistakes(self) -> Iterator[Mark]:
        for c, edge in zip(self._sides, (REACH, -REACH), strict=True):
            xs = np.sort(np.linspace(self.threshold, edge, 300))
            heights, legend = c.prior * c.likelihood(xs), f"ω{subscript(c.number)} misclassified"
            if c.number == 1:
                yield band(xs, 0 * xs, heights, 0.35, role=0, legend=legend)
            else:
                top = float(heights.max())
                yield band(xs, 0 * xs, heights, 0.2, role=1)
                box, under = Box(xs[0], xs[-1], 0, top), np.array([heights, heights - top])
                yield Hatch(box, under, role=Role.GUIDE, opacity=1.5, legend=legend)

    def _guides(self, legend: bool = True) -> Iterator[Mark]:
        yield level(0, role=Role.GUIDE, width=1)
        yield upright(self.threshold, width=1.8)
        yield upright(self.x, role=Role.ACTIVE, width=1)
        for x in self.boundaries():
            ends = (x, -1), (x, 4)  # a much longer line would lose its dots
            yield segment(
                *ends, role=Role.GUIDE, width=1.5, dash="dotted", legend="Bayes boundary" * legend
            )

    def views(self) -> dict[str, View]:
        marks = [*self._guides(legend=False), level(self.prior_1, role=0, width=1)]
        for k, shares in enumerate(self.posterior(XS)):
            marks.append(_class_curve(k, shares, f"P[ω{subscript(k + 1)}|x]"))
        prior, now = np.array([0.6 - REACH, self.prior_1]), curve(self.x, self.posterior(self.x)[0])
        marks += [tag(prior, "prior P[ω₁]"), Handle(prior, "the prior", key="prior_1")]
        marks += [tag(now[0], show(now[0, 1]), role=Role.ACTIVE), Handle(now[0], "x", key="x")]
        box = Box(-REACH, REACH, -0.08, 1.08)
        likelihoods = tuple(
            _class_curve(k, c.likelihood(XS), f"p(x|ω{subscript(k + 1)})")
            for k, c in enumerate(self.classes)
        )
        top = 1.1 * max(float(path.xy[:, 1].max()) for path in likelihoods)
        caption = "Before the priors scale them, each has area 1."
        return {
            "Prior and posterior": Plot(tuple(marks), box, "x", "probability"),
            "Likelihoods": Plot(
                likelihoods, Box(-REACH, REACH, 0, top), "x", "density", caption=caption
            ),
        }

    def account(self) -> LabExplanation:
        r, boundaries = self.readings(), self.boundaries()
        figures = {
            "Posterior P[ω₁|x]": show(r["posterior_1"]),
            "Posterior P[ω₂|x]": show(r["posterior_2"]),
            "Error with θ": show(r["error"]),
            "Least possible error": show(r["least_error"]),
            "Bayes boundary": " and ".join(map(show, boundaries)) or "none",
        }
        text = "The shaded area is the chance of a mistake. "
        if not boundaries:
            text += "The curves never cross, so nothing beats always choosing the commoner class."
        elif r["excess_error"] <= 1e-3 * r["least_error"]:
            text += "It is within 0.1% of the least that any rule can reach."
        elif len(boundaries) == 2:
            text += (
                "With unequal deviations the curves cross twice; the best rule uses both places."
            )
        else:
            text += "It is least with θ where the curves cross, and both posteriors are ½."
        return LabExplanation(text, figures, tuple(self._working()))

    def _working(self) -> Iterator[Working]:
        r, (one, two), (low, high) = self.readings(), self.classes, self._sides
        if min(float(c.likelihood(self.x)) for c in self.classes) > 1e-200:
            for c in self.classes:
                k = c.number
                top = exp(-((num(self.x) - c.m) ** 2 / (2 * num(c.sigma) ** 2)))
                numbers = top / (c.sigma * sqrt(2 * num(math.pi)))
                formula = rf"N(x | m_{k}, \sigma_{k}^2)"
                yield worked(rf"p(x | \omega_{k})", formula, numbers, c.likelihood(self.x))
            first, second = (num(c.likelihood(self.x)) * c.prior for c in self.classes)
            formula = r"\sum_j p(x | \omega_j) P[\omega_j]"
            yield worked("p(x)", formula, first + second, r["evidence"])
            formula = r"\frac{p(x | \omega_1) P[\omega_1]}{p(x)}"
            yield worked(r"P[\omega_1 | x]", formula, first / r["evidence"], r["posterior_1"])
        else:
            odds = float(one.log_joint(self.x) - two.log_joint(self.x))
            formula = r"\ln \frac{p(x | \omega_1) P[\omega_1]}{p(x | \omega_2) P[\omega_2]}"
            yield worked("a", formula, None, odds)
            yield worked(r"P[\omega_1 | x]", r"\frac{1}{1 + e^{-a}}", None, r["posterior_1"])
        j, k = low.number, high.number
        formula = rf"P[\omega_{j}] P[x \gt \theta | \omega_{j}]"
        formula += rf" + P[\omega_{k}] P[x \lt \theta | \omega_{k}]"
        above, below = low.share(self.threshold, math.inf), high.share(-math.inf, self.threshold)
        yield worked("E", formula, num(low.prior) * above + num(high.prior) * below, r["error"])
