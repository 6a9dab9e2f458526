"""Gradient descent and SGD on a polynomial's coefficients, for any loss of its output."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np

from algorithms.core.algorithm import Algorithm
from algorithms.core.arrays import LARGEST, Floats, shuffled
from algorithms.core.data import Data
from algorithms.core.errors import InputError
from algorithms.core.init import Init
from algorithms.core.learner import M, Rows
from algorithms.core.parameters import SEED, Choice, Real, declare
from algorithms.core.scaling import scaling_advice
from algorithms.core.state import State
from algorithms.core.wording import show
from algorithms.numerics.polynomial import HUGE, Polynomial, features
from algorithms.textbook.descent import gradient_descent, mean_gradient

EVERY_ROW = slice(None)
DESCENTS = {"gd": "Gradient descent", "sgd": "SGD, a point at a time"}
PATIENCE = {"gd": 100, "sgd": 10}  # passes over the points without a new lowest loss
FINEST = 1e-12  # a finer tolerance is lost in rounding

RATE = Real(
    "Learning rate",
    symbol="η",
    above=0,
    most=1e6,
    slider=(0.001, 10),
    log=True,
    when={"solver": tuple(DESCENTS)},
    help="Each step is this multiple of the mean gradient, so it means the same at any number "
    "of points.",
)


def rows_of(touched: Rows) -> slice:
    """Those that a step learns from: the point that it touched, or else all."""
    return slice(touched[0], touched[0] + 1) if touched else EVERY_ROW


@dataclass(frozen=True, eq=False, kw_only=True)
class DescentState(State):
    weights: Polynomial
    best: Floats  # the coefficients with the lowest mean loss at the end of a pass
    lowest: float  # that loss
    since_best: int = 0  # passes
    updates: int = 0
    found: Floats | None = None  # what a step of the exact or Newton solver worked out


@dataclass(frozen=True, kw_only=True)
class Descent(Algorithm[DescentState, M]):
    """Minimises E = Σ loss(y_n) + (ridge / 2) ‖w‖², and reports the mean loss E / N."""

    solver: str
    degree: int
    penalty: float
    rate: float
    order: str = declare(
        "random",
        Choice(
            "Next point",
            options={"random": "Shuffled each epoch", "cyclic": "In order, cycling"},
            when={"solver": ("sgd",)},
            help="The order in which SGD takes the points. Exercises usually go through them in "
            "order.",
        ),
    )
    tol: float
    seed: int = declare(0, SEED)

    @property
    @abstractmethod
    def ridge(self) -> float:
        """The penalty's gradient is this multiple of w."""

    @abstractmethod
    def losses(self, data: Data, y: Floats) -> Floats:
        """Each point's loss, given its output."""

    @abstractmethod
    def slopes(self, data: Data, y: Floats, rows: slice = EVERY_ROW) -> Floats:
        """∂loss/∂y at `rows`, whose outputs are `y`."""

    @abstractmethod
    def settled(self, data: Data, state: DescentState, y: Floats, gain: float) -> DescentState:
        """Ends the run if it has arrived. The last pass beat the lowest loss by `gain`."""

    def parameters_with_units(self) -> tuple[str, ...]:
        return ("rate", "penalty") if self.solver in DESCENTS else ()

    def rate_advice(self, data: Data) -> str:
        return f"Try a lower rate, such as {show(min(self.rate / 10, 0.1))}."

    def penalty_term(self, coefficients: Floats) -> float:
        return 0.5 * self.ridge * float(np.sum(coefficients[1:] ** 2)) if self.ridge else 0.0

    def mean_loss(self, data: Data, y: Floats, coefficients: Floats) -> float:
        return (float(self.losses(data, y).sum()) + self.penalty_term(coefficients)) / data.N

    def gradient(self, data: Data, coefficients: Floats, rows: slice = EVERY_ROW) -> Floats:
        """The mean gradient over `rows`. Each point carries an Nth of the penalty."""
        x = features(data, self.degree)[rows]
        g: Floats = mean_gradient(x, self.slopes(data, x @ coefficients, rows))
        g[1:] += self.ridge / data.N * coefficients[1:]
        return g

    def choosable(self, data: Data, state: DescentState) -> int:
        return int(self.solver == "sgd")

    def limit_message(self, data: Data, state: DescentState) -> str:
        advice = scaling_advice(data.X) if self.solver in DESCENTS else ""
        return super().limit_message(data, state) + advice

    def earlier_weights(self, init: Init, name: str, shape: tuple[int, ...]) -> Polynomial | None:
        """The polynomial of the step to go on from, if its inputs and outputs suit these."""
        if not isinstance(init.state, DescentState) or name not in init.fields:
            return None
        old = init.state.weights
        if (len(old.origin), *old.coefficients.shape[1:]) != shape:
            return None
        if old.degree > self.degree:
            raise InputError(
                f"A polynomial of degree {old.degree} cannot carry on at degree {self.degree}. "
                "Start afresh."
            )
        return old.raised_to(self.degree)

    def started(self, data: Data, weights: Polynomial, init: Init | None) -> DescentState:
        if not self._in_range(data, weights.coefficients) and (
            self.solver in DESCENTS or self.ridge or np.abs(weights(data.X)).max() >= HUGE
        ):
            raise InputError(
                "The starting weights give outputs too large to hold. Use smaller ones, or start "
                "afresh."
            )
        loss = self.mean_loss(data, weights(data.X), weights.coefficients)
        state = DescentState(weights=weights, best=weights.coefficients, lowest=loss)
        old = None if init is None else init.state
        if not isinstance(old, DescentState) or old.best.shape != state.best.shape:
            return state
        if old.status == "running" and self._in_range(data, old.best):
            y = features(data, self.degree) @ old.best
            if self.mean_loss(data, y, old.best) == old.lowest:  # so the problem is unchanged
                state = state.replace(best=old.best, lowest=old.lowest, since_best=old.since_best)
        return state.replace(updates=old.updates)

    def descend(self, data: Data, state: DescentState, choice: Rows | None) -> DescentState:
        touched: Rows = ()
        if self.solver == "sgd":
            touched = choice or (self._next_point(data, state.updates),)
        old = state.weights.coefficients
        with np.errstate(over="ignore", invalid="ignore"):
            new = old + gradient_descent(self.gradient(data, old, rows_of(touched)), self.rate)
        if not self._in_range(data, new):
            return self._diverged(
                data, state.then("overflow", touched), "the next step would overflow"
            )
        weights = Polynomial.plain(new, data.p, self.degree)
        state = state.then("update", touched, weights=weights, updates=state.updates + 1)
        if touched and state.updates % data.N:
            return state
        return self._after_pass(data, state)

    def _next_point(self, data: Data, updates: int) -> int:
        epoch, place = divmod(updates, data.N)
        return place if self.order == "cyclic" else int(shuffled(self.seed, epoch, data.N)[place])

    def _in_range(self, data: Data, coefficients: Floats) -> bool:
        x = features(data, self.degree)
        reach = data.cached(("reach", self.degree), lambda: np.maximum(x.max(0), -x.min(0)))
        sizes = np.abs(coefficients)
        return bool(sizes.max() <= LARGEST and (reach @ sizes).max() < HUGE)

    def _after_pass(self, data: Data, state: DescentState) -> DescentState:
        coefficients = state.weights.coefficients
        y = features(data, self.degree) @ coefficients
        loss = self.mean_loss(data, y, coefficients)
        gain, noise = state.lowest - loss, 1e-9 * state.lowest
        if gain > 0:
            state = state.replace(best=coefficients, lowest=loss)
        if gain > noise:
            state = state.replace(since_best=0)
        elif gain < -noise or self.solver == "sgd":  # descent may creep on below the noise
            state = state.replace(since_best=state.since_best + 1)
        state = self.settled(data, state, y, gain)
        if state.status != "running" or gain > noise:
            return state

        untrained = self.mean_loss(data, np.zeros_like(y), np.zeros(1))
        if loss > 1e6 * max(untrained, state.lowest):
            return self._diverged(data, state, f"the mean loss has grown to {show(loss)}")
        if state.since_best < PATIENCE[self.solver]:
            return state
        if self.solver == "gd" or loss > 2 * untrained:
            return self._diverged(data, state, "the steps overshoot, and the loss no longer falls")
        return state.ended(
            "limit",
            f"The loss has not fallen for {PATIENCE['sgd']} epochs. At a fixed rate SGD hovers "
            f"round the minimum. Lower the rate to get closer.{scaling_advice(data.X)}",
        )

    def _diverged(self, data: Data, state: DescentState, sign: str) -> DescentState:
        return state.ended(
            "diverged",
            f"The learning rate {show(self.rate)} is too high: {sign}. "
            f"{self.rate_advice(data)}{scaling_advice(data.X)}",
        )
