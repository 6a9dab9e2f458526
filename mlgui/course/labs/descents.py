"""Four ways downhill. Each gives the next step from the gradient g and the step before."""

from dataclasses import dataclass

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.rounding import snap_to_zero
from mlgui.course.labs.eigen import determinant
from mlgui.course.labs.landscapes import Landscape

METHODS = {
    "descent": "Gradient descent",
    "momentum": "Momentum",
    "quickprop": "Quickprop",
    "newton": "Newton",
}
MOST_STEPS = 100
GROWTH = 1.75  # no quickprop step is more than this many times the one before
FLAT, LOST = 1e-3, 1e6  # a racer has arrived when ‖∇f‖ is below one, and diverged beyond the other
NEAR = 100


@dataclass(frozen=True, eq=False)
class Descent:
    places: Floats  # steps + 1 × 2
    ending: str  # arrived, diverged, singular or running

    @property
    def steps(self) -> int:
        return len(self.places) - 1


def quickprop(g: Floats, g_before: Floats, last: Floats, rate: float) -> Floats:
    """Each coordinate jumps to the bottom of the parabola through its last two slopes."""
    fall = g_before - g
    within_reach = (fall * last < 0) & (np.abs(g) <= GROWTH * np.abs(fall))
    jump = last * g / np.where(within_reach, fall, 1)
    longest = -GROWTH * np.abs(last) * np.sign(g)
    return np.where(last == 0, -rate * g, np.where(within_reach, jump, longest))


def race(
    method: str, land: Landscape, start: Floats, rate: float, alpha: float, damping: float
) -> Descent:
    places = [start]
    step = g_before = np.zeros_like(start)
    while True:
        x = places[-1]
        g = land.gradient(x)
        if np.abs(x).max() > LOST:
            return Descent(np.array(places), "diverged")
        # Momentum can coast through a flat place without having arrived there.
        coasting = method == "momentum" and alpha * np.hypot(*step) >= FLAT
        if np.hypot(*g) < FLAT and not coasting:
            # A surface may also level out with distance, and that is no place to arrive at.
            return Descent(np.array(places), "arrived" if np.abs(x).max() < NEAR else "diverged")
        if len(places) > MOST_STEPS:
            return Descent(np.array(places), "running")
        if method == "descent":
            step = -rate * g
        elif method == "momentum":
            step = alpha * step - rate * g
        elif method == "quickprop":
            step = quickprop(g, g_before, step, rate)
        else:
            H = land.hessian(x) + damping * np.eye(2)
            if determinant(H) == 0:
                return Descent(np.array(places), "singular")
            step = -np.linalg.solve(H, g).astype(np.float64)
        places.append(snap_to_zero(x + step, np.abs(x)))
        g_before = g
