"""The central limit theorem, with a die that the user loads."""

import math
from dataclasses import dataclass
from functools import reduce

import numpy as np

from algorithms.core.arithmetic import num, total
from algorithms.core.arrays import Floats, random_stream
from algorithms.core.marks import Bars, Box, Dots, Handle, Mark, Path, Role
from algorithms.core.rounding import snap_to_zero
from algorithms.core.views import Plot
from algorithms.core.wording import show
from mlgui.course.labs.drawing import curve, normal_density
from mlgui.course.labs.lab import UNDEFINED, LabExplanation, worked
from mlgui.course.labs.vectors import Vector

FACES = np.arange(1.0, 7)
TRIALS = 4000


@dataclass(frozen=True)
class Sums:
    weights: Vector
    n: int
    seed: int

    @property
    def chances(self) -> Floats:
        """With no weight anywhere, no face is favoured."""
        weights = np.array(self.weights) if any(self.weights) else np.ones(6)
        return weights / float(weights.sum())

    @property
    def mean(self) -> float:
        return float(self.chances @ FACES)

    @property
    def variance(self) -> float:
        return float(self.chances @ (FACES - self.mean) ** 2)

    def exact(self) -> tuple[Floats, Floats]:
        """Every possible total, and its probability."""
        chances = reduce(np.convolve, [self.chances] * self.n)
        return np.arange(self.n, 6 * self.n + 1.0), chances

    def skewness(self) -> float:
        if not self.variance:
            return UNDEFINED
        third = float(snap_to_zero(self.chances @ (FACES - self.mean) ** 3, 100))
        return float(third / self.variance**1.5 / self.n**0.5)

    def gap(self) -> float:
        """The most by which P[sum ≤ k] differs from the Gaussian's area up to k + ½."""
        if not self.variance:
            return UNDEFINED
        totals, chances = self.exact()
        edges = np.r_[totals[0] - 0.5, totals + 0.5] - self.n * self.mean
        areas = [math.erfc(-edge / math.sqrt(2 * self.n * self.variance)) / 2 for edge in edges]
        return float(np.abs(np.r_[0, chances.cumsum()] - areas).max())

    def picture(self) -> Plot:
        (totals, chances), m, variance = self.exact(), self.n * self.mean, self.n * self.variance
        draws = random_stream(self.seed).random((self.n, TRIALS))
        throws = np.searchsorted(self.chances.cumsum()[:-1], draws, side="right")
        shares = np.bincount(throws.sum(axis=0), minlength=len(totals)) / TRIALS
        reach = max(4.5 * variance**0.5, 4)
        marks: list[Mark] = [
            Bars(totals, shares, 0.9, role=0, opacity=0.45, legend=f"{TRIALS:,} sampled sums"),
            Dots(curve(totals, chances), size=6, legend="exact probability"),
        ]
        if variance:
            xs = m + np.linspace(-reach, reach, 241)
            bell = curve(xs, normal_density(xs, m, variance))
            marks.append(Path(bell, role=Role.ACTIVE, width=2, legend="N(nμ, nσ²)"))
        top = 1.2 * max(chances.max(), shares.max(), 0.4 / max(variance, 1) ** 0.5)
        return Plot(tuple(marks), Box(m - reach, m + reach, 0, top), "the sum", "probability")

    def die(self) -> Plot:
        marks: list[Mark] = [Bars(FACES, np.array(self.weights), 0.6, role=1, opacity=0.6)]
        for face, place in enumerate(curve(FACES, self.weights), 1):
            marks.append(Handle(place, f"the weight of face {face}", key=f"face {face}"))
        caption = "Drag the bars to load the die. A face's chance is its share of the weight."
        return Plot(tuple(marks), Box(0.4, 6.6, -0.8, 10.8), "face", "weight", caption=caption)

    def account(self) -> LabExplanation:
        n, mu, variance = self.n, self.mean, self.variance
        if not variance:
            text = "This die always shows one face. With no variance, its sums never spread out."
        else:
            text = "However the die is loaded, the sum of many throws tends to a Gaussian. "
            text += "Means add, and so do variances, since the throws are independent."
            if not any(self.weights):
                text += " With all its weights zero, the die is taken as fair."
        figures = {
            "Mean of the sum": show(n * mu),
            "Variance of the sum": show(n * variance),
            "Skewness": show(self.skewness()),
            "Largest gap in P[sum ≤ k]": show(self.gap()),
        }
        faces = [(k, num(p)) for k, p in zip(FACES, self.chances, strict=True) if p]
        squares = total(p * k**2 for k, p in faces) - num(mu) ** 2
        working = (
            worked(r"\mu", r"\sum_k p_k k", total(p * k for k, p in faces), mu),
            worked(r"\sigma^2", r"\sum_k p_k k^2 - \mu^2", squares, variance),
            worked(r"\text{mean}", r"n \mu", num(n) * mu, n * mu),
            worked(r"\text{variance}", r"n \sigma^2", num(n) * variance, n * variance),
        )
        return LabExplanation(text, figures, working)
