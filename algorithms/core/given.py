"""A model that is given by its values alone. Any points are only scored, and nothing is trained."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.core.algorithm import Algorithm
from algorithms.core.data import Data, prepare
from algorithms.core.errors import InputError
from algorithms.core.init import Init
from algorithms.core.learner import Learner, Rows
from algorithms.core.model import Model
from algorithms.core.state import State

STAND_INS = 256  # points in each class


@dataclass(frozen=True, kw_only=True)
class GivenModel(Algorithm[State, Model]):
    """A learner builds its model when it starts, and to start it needs points. It gets made-up
    ones, and values that leave those any say in the model are refused.
    """

    learner: Algorithm[Any, Any]

    @property
    def task(self) -> Any:  # type: ignore[override]
        return self.learner.task

    def stand_in(self, data: Data, seed: int = 0) -> tuple[Learner[Any, Any], Data]:
        """The learner that would really run, and its made-up points."""

        def make() -> tuple[Learner[Any, Any], Data]:
            rng, N = np.random.default_rng(seed), STAND_INS * max(len(data.classes), 2)
            X, y = rng.normal(size=(N, data.p)), rng.normal(size=(N, data.target_count))
            labels = np.array(data.classes * STAND_INS, dtype=object) if data.classes else y
            own = prepare(data.task, X, labels, (X, labels), several_targets=True)
            return self.learner.for_data(own), own

        return data.cached(("stand-in", self.learner, seed), make)

    def start(self, data: Data, init: Init | None = None) -> State:
        settable = set(self.learner.starts_from)
        if not settable or settable & {"support", "query", "directions"}:
            raise InputError(
                "This model is made of its points, so it cannot be given without training on "
                "them. Enter the points, and let it train."
            )
        pairs = [self.stand_in(data, seed) for seed in (0, 1)]
        states = [learner.start(own, init) for learner, own in pairs]
        probe = pairs[0][1].X[:8]
        first, second = (
            learner.model(own, s).output(probe)
            for (learner, own), s in zip(pairs, states, strict=True)
        )
        if init is not None and not np.allclose(first, second, rtol=1e-7, atol=1e-9):
            raise InputError(
                "These values do not settle the model, and there is nothing to estimate the rest "
                f"from. Give all of: {', '.join(self.values_to_set(data, states[0]))}."
            )
        state: State = states[0].replace(touched=(), notes=())
        return state.ended("converged", "The model is the one you gave, so nothing is trained.")

    def advance(self, data: Data, state: State, choice: Rows | None = None) -> State:
        raise InputError("A given model has no steps. Restart to train one.")

    def model(self, data: Data, state: State) -> Model:
        learner, own = self.stand_in(data)
        model: Model = learner.model(own, state)
        return model

    def measure(self, data: Data, state: State, model: Model) -> dict[str, float]:
        return model.scores(data) if data.N else {}

    def values_to_set(self, data: Data, state: State) -> dict[str, Any]:
        learner, own = self.stand_in(data)
        values, fields = learner.values_to_set(own, state), self.model(data, state).fields()
        return values | ({"b": fields["b"]} if "b" in fields else {})

    def machines(self, data: Data) -> Sequence[tuple[str, Any]]:
        learner, own = self.stand_in(data)
        return [(name, ()) for name, _ in learner.machines(own)]

    def blank_values(self, data: Data) -> dict[str, Any]:
        """To type over: zeros, but for equal shares and unit covariances."""
        return dict(_blank("", self.values_to_set(data, self.start(data))))


def _blank(name: str, value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _blank(key, part) for key, part in value.items()}
    if isinstance(value, tuple):
        return tuple(_blank("", part) for part in value)
    if name.startswith("covariance"):
        return np.zeros_like(value) + np.eye(value.shape[-1])
    return np.full(len(value), 1 / len(value)) if name in ("priors", "weights") else 0 * value + 0.0
