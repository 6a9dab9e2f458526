"""The perceptron: pick a mistake, and move the weights towards putting it right."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from algorithms.core.algorithm import Algorithm
from algorithms.core.arrays import Floats, Ints, random_stream
from algorithms.core.data import Data
from algorithms.core.errors import InputError
from algorithms.core.init import Init
from algorithms.core.learner import Rows
from algorithms.core.model import INTERNAL, Classifier, classification_scores
from algorithms.core.parameters import SEED, Choice, Flag, Real, Whole, declare, tolerance
from algorithms.core.rounding import snap_to_zero
from algorithms.core.scaling import scaling_advice
from algorithms.core.state import State
from algorithms.core.wording import count, show
from algorithms.learners.multiclass import Committee
from algorithms.numerics.separability import separable
from algorithms.textbook import perceptron


def outputs(X: Floats, w: Floats, b: float) -> Floats:
    """A point that is on the line on paper gets exactly 0, whichever way the rounding fell."""
    return snap_to_zero(perceptron.outputs(X, w, b), perceptron.outputs(abs(X), abs(w), abs(b)))


@dataclass(frozen=True, eq=False, kw_only=True)
class LinearClassifier(Classifier):
    """y(x) = wᵀx + b, whose sign gives the class."""

    w: Floats  # p
    b: float
    tie: str = field(default="mistake", repr=False, metadata=INTERNAL)

    def output(self, X: Floats) -> Floats:
        return outputs(X, self.w, self.b)

    def winners(self, y: Floats) -> Ints:
        return (y >= 0 if self.tie == "positive" else y > 0).astype(np.intp)

    def scores(self, data: Data) -> dict[str, float]:
        return classification_scores(self.winners(self.output(data.X)).astype(float), data)


@dataclass(frozen=True, eq=False, kw_only=True)
class PerceptronState(State):
    weights: Floats  # w̃ = (w, b)
    best: Floats  # the pocket: the weights with the fewest mistakes so far
    fewest: int
    since_best: int = 0
    updates: int = 0
    cursor: int = 0  # where a cyclic search for the next mistake begins


def margins(data: Data, weights: Floats) -> Floats:
    """t y(x) for every point."""
    return data.t * outputs(data.X, weights[:-1], weights[-1])


@dataclass(frozen=True, kw_only=True)
class Perceptron(Algorithm[PerceptronState, LinearClassifier]):
    id = "perceptron"
    title = "Perceptron"
    summary = "Nudges a straight boundary towards one misclassified point at a time."
    task = "classify"
    preset = "separable"
    starts_from = ("w", "b")
    summed = ("mistakes", "criterion")

    rate: float = declare(
        1.0,
        Real(
            "Learning rate",
            symbol="η",
            above=0,
            most=1e6,
            slider=(0.01, 10),
            log=True,
            help="How far each update moves the weights. From a start at zero it only scales "
            "them: the boundaries are the same.",
        ),
    )
    order: str = declare(
        "random",
        Choice(
            "Next mistake",
            options={"random": "At random", "cyclic": "In order, cycling", "batch": "All at once"},
            help="Which misclassified point is used next. Exercises usually go through them in "
            "order. The batch rule adds up the updates of them all.",
        ),
    )
    pocket: bool = declare(
        False,
        Flag(
            "Pocket",
            help="Keep the weights with the fewest mistakes so far and give those as the model. "
            "Useful when no line separates the classes.",
        ),
    )
    tie: str = declare(
        "mistake",
        Choice(
            "y = 0 counts as",
            options={"mistake": "A mistake", "positive": "Class +1", "negative": "Class −1"},
            rare=True,
            help="What a point exactly on the boundary is taken for. Books differ.",
        ),
    )
    bias: bool = declare(
        True,
        Flag("Bias", rare=True, help="Without one, b stays 0 and the boundary meets the origin."),
    )
    patience: int = declare(
        300,
        Whole(
            "Patience",
            least=1,
            rare=True,
            help="If no line separates the classes, give up after this many updates without a "
            "new fewest mistakes.",
        ),
    )
    tol: float = declare(
        0.0, tolerance("Stop when at most this fraction of the points are mistakes.")
    )
    seed: int = declare(0, SEED)

    def for_data(self, data: Data) -> Algorithm[Any, Any]:
        return Committee.if_needed(self, data, "ovr")

    def mistakes(self, data: Data, weights: Floats) -> Ints:
        y = outputs(data.X, weights[:-1], weights[-1])
        if self.tie == "mistake":
            return perceptron.mistakes(y, data.t)
        return perceptron.mistakes_with_ties(y, data.t, 1 if self.tie == "positive" else -1)

    def start(self, data: Data, init: Init | None = None) -> PerceptronState:
        weights = np.zeros(data.p + 1)
        if init is not None:
            weights = np.append(init.array("w", (data.p,)), init.array("b", (), default=0.0))
        if weights[-1] and not self.bias:
            raise InputError("With Bias off, b is 0. Give b = 0, or turn Bias on.")
        fewest = len(self.mistakes(data, weights))
        state = PerceptronState(weights=weights, best=weights, fewest=fewest)
        if init is not None and isinstance(init.state, PerceptronState):
            state = self._resumed(data, init.state, init)
        return self._checked(data, state, len(self.mistakes(data, state.weights)))

    def advance(
        self, data: Data, state: PerceptronState, choice: Rows | None = None
    ) -> PerceptronState:
        old = state.weights
        if self.order == "batch":
            rows = self.mistakes(data, old).tolist()
            w, b = perceptron.batch_update(old[:-1], old[-1], data.X[rows], data.t[rows], self.rate)
            size = abs(old) + self.rate * abs(data.augmented[rows]).sum(axis=0)
        else:
            (n,) = rows = [self._pick(data, state, choice)]
            w, b = perceptron.update(old[:-1], old[-1], data.X[n], data.t[n], self.rate)
            size = abs(old)
        weights = snap_to_zero(np.append(w, b * self.bias), size)

        wrong = len(self.mistakes(data, weights))
        improved = wrong < state.fewest
        state = state.then(
            "update",
            tuple(rows),
            weights=weights,
            best=weights if improved else state.best,
            fewest=min(wrong, state.fewest),
            since_best=0 if improved else state.since_best + 1,
            updates=state.updates + 1,
            cursor=rows[-1] + 1,
        )
        return self._checked(data, state, wrong)

    def model(self, data: Data, state: PerceptronState) -> LinearClassifier:
        weights = state.best if self.pocket else state.weights
        return LinearClassifier(
            p=data.p, classes=data.classes, w=weights[:-1], b=float(weights[-1]), tie=self.tie
        )

    def measure(
        self, data: Data, state: PerceptronState, model: LinearClassifier
    ) -> dict[str, float]:
        y = outputs(data.X, state.weights[:-1], state.weights[-1])
        return model.scores(data) | {
            "mistakes": len(self.mistakes(data, state.weights)),
            "criterion": perceptron.criterion(y, data.t),
        }

    def choosable(self, data: Data, state: PerceptronState) -> int:
        return int(self.order != "batch")

    def limit_message(self, data: Data, state: PerceptronState) -> str:
        if not self._separable(data):
            return self._inseparable(state)
        tried = f", but {count(state.index, 'update')} did not find it" if state.index else ""
        return (
            f"A line does separate the classes{tried}. Raise the step limit (max_steps)."
            + scaling_advice(data.X)
        )

    def _pick(self, data: Data, state: PerceptronState, choice: Rows | None) -> int:
        wrong = self.mistakes(data, state.weights)
        if choice is not None:
            n = choice[0]
            if n not in wrong:
                raise InputError(
                    f"Point {data.name(n)} is already on its own side (t·y = "
                    f"{show(margins(data, state.weights)[n])}), so it would change nothing. "
                    "Choose a misclassified point."
                )
            return n
        if self.order == "cyclic":
            return perceptron.next_in_order(wrong, state.cursor)
        return int(wrong[random_stream(self.seed, state.updates).integers(len(wrong))])

    def _resumed(self, data: Data, old: PerceptronState, init: Init) -> PerceptronState:
        """Goes on from an earlier step. The points may have changed, so the pocket is recounted."""
        best = min(old.best, old.weights, key=lambda weights: len(self.mistakes(data, weights)))
        fewest = len(self.mistakes(data, best))
        last = int(init.moved(np.array([old.cursor - 1]), data)[0]) if old.cursor else -1
        unchanged = old.status == "running" and fewest == old.fewest
        return PerceptronState(
            weights=old.weights,
            best=best,
            fewest=fewest,
            since_best=old.since_best if unchanged else 0,
            updates=old.updates,
            cursor=last + 1 if last >= 0 else old.cursor,
        )

    def _checked(self, data: Data, state: PerceptronState, wrong: int) -> PerceptronState:
        if wrong == 0:
            tied = not margins(data, state.weights).all()
            on_it = ", or on the line, where y = 0 counts as its class" * tied
            return state.ended("converged", f"Every point is on its own side of the line{on_it}.")
        if wrong <= self.tol * data.N:
            return state.ended(
                "converged", f"{count(wrong, 'mistake')} left, within the tolerance."
            )
        if state.since_best >= self.patience and not self._separable(data):
            return state.ended("limit", self._inseparable(state))
        return state

    def _inseparable(self, state: PerceptronState) -> str:
        best = f"the best line seen ({count(state.fewest, 'mistake')})"
        remedy = (
            f"The pocket holds {best}."
            if self.pocket
            else f"Turn on Pocket to keep {best}, or try an algorithm that allows mistakes."
        )
        if not self.bias:
            return (
                "No line through the origin separates these classes, so the updates would never "
                "stop. Turn Bias on."
            )
        return (
            "No line separates these classes: they are not linearly separable, so the updates "
            f"would never stop. {remedy}"
        )

    def _separable(self, data: Data) -> bool:
        def decide() -> bool:
            if self.bias:
                return separable(data.X, data.t)
            # A line that also parts each point from its mirror image can pass through the origin.
            return separable(np.vstack([data.X, -data.X]), np.r_[data.t, -data.t])

        return data.cached(("separable", self.bias), decide)
