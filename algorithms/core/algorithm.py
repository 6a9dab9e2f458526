"""A learner with `steps` and `fit`, which are written once for all of them."""

import warnings
from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, NoReturn

from numpy.typing import ArrayLike

from algorithms.core.arguments import as_choices, as_ids
from algorithms.core.arrays import by_name, column_names
from algorithms.core.data import Data, prepare
from algorithms.core.errors import InputError, TrainingWarning
from algorithms.core.init import Init
from algorithms.core.learner import Learner, M, Rows, S
from algorithms.core.model import Model
from algorithms.core.parameters import (
    AUTO,
)
from algorithms.core.step import Start, Step, Training, as_init


@dataclass(frozen=True, kw_only=True)
class Algorithm(Learner[S, M]):
    """The base class of every algorithm. `Learner` has the methods that each one writes."""

    def __sklearn_tags__(self, *_: Any) -> NoReturn:
        """Each of scikit-learn's tools begins by asking for this, or for one of those below."""
        raise TypeError(
            f"{type(self).__name__} is not a scikit-learn estimator. Use "
            f"algorithms.estimator({self.id!r}, ...) in its place."
        )

    __sklearn_clone__ = score = __sklearn_tags__
    _skl_callbacks = property(__sklearn_tags__)

    def training(self, data: Data, init: Init | None = None) -> Training:
        """Settles every "auto". A run that carries on keeps the scaling that it began with."""
        scaling = None if init is None else init.scaling
        if scaling is not None and self.standardize is False:
            raise InputError(
                "The starting model is in standardised units, and standardising is off. Turn it "
                "on, or start afresh."
            )
        reason = self.why_standardize(data) if self.standardize == AUTO and init is None else ""
        if scaling is None and (reason or self.standardize is True):
            scaling = self.scaling_of(data)
        if scaling is not None:
            data = data.scaled(scaling)
        algorithm = replace(self.resolved(data.p), standardize=scaling is not None)
        return Training(algorithm, algorithm.for_data(data), data, scaling, reason)

    def steps(
        self,
        X: ArrayLike,
        y: ArrayLike | None = None,
        *,
        init: Start = None,
        choices: Mapping[int, int | Rows] | None = None,
        validation: Any = None,
        ids: ArrayLike | None = None,
    ) -> Iterator[Step[S, M]]:
        """Every step of a run, lazily, from step 0. Bad input is refused at once.

        `ids` names the rows, so that a later run from one of these steps can tell which points
        have gone. Without it, a point is known by its row.
        """
        training, states = self.begin(X, y, init, choices, validation, ids)
        return map(training.step, states)

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike | None = None,
        *,
        init: Start = None,
        choices: Mapping[int, int | Rows] | None = None,
        validation: Any = None,
        ids: ArrayLike | None = None,
    ) -> M:
        """The last step's model. Warns if the run did not end well."""
        training, states = self.begin(X, y, init, choices, validation, ids, every_step=False)
        last: Step[S, M] = training.step(deque(states, maxlen=1).pop())
        if last.status not in ("converged", "stopped_early") or last.flaw:
            warnings.warn(last.message, TrainingWarning, stacklevel=2)
        return last.model

    def begin(
        self,
        X: ArrayLike,
        y: Any = None,
        init: Start = None,
        choices: Any = None,
        validation: Any = None,
        ids: Any = None,
        every_step: bool = True,
    ) -> tuple[Training, Iterator[Any]]:
        """What `steps` and `fit` share: the training, and its states."""
        model = init.model if isinstance(init, Step) else init
        if isinstance(model, Model):
            X = by_name(X, model.columns)
            if self.standardize is True and model.scaling is None:
                raise InputError(
                    "The starting model is in the data's own units, and standardising is on. "
                    "Turn it off, or start afresh."
                )
        data = prepare(self.task, X, y, validation, several_targets=self.several_targets)
        start = as_init(init)
        if ids is not None:
            data = replace(data, ids=as_ids(ids, data.N))
        training = replace(self.training(data, start), columns=column_names(X))
        learner, data = training.learner, training.data
        return training, learner.run(
            data, learner.first(data, start), as_choices(choices), every_step
        )
