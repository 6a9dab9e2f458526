"""Each algorithm as a scikit-learn estimator. scikit-learn reads an estimator's parameters from
its class, so a class is made for each algorithm."""

import inspect
from collections import deque
from contextlib import suppress
from functools import cache
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import (
    BaseEstimator,
    ClassifierMixin,
    ClusterMixin,
    RegressorMixin,
    TransformerMixin,
)
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from algorithms.core.algorithm import Algorithm
from algorithms.core.arrays import Floats, random_stream
from algorithms.core.data import prepare
from algorithms.core.errors import InputError
from algorithms.core.metrics import SCORES
from algorithms.core.parameters import AUTO, Choice
from algorithms.registry import ALGORITHMS, find

TWO_GROUPS = np.arange(16)[:, None] % 2 + random_stream(0).normal(0, 0.01, (16, 2))


def _model_has(name: str) -> Any:
    return available_if(lambda self: hasattr(getattr(self, "model_", self._example), name))


class Estimator(BaseEstimator):
    _algorithm: ClassVar[type[Algorithm[Any, Any]]]
    _defaults: ClassVar[dict[str, Any]]
    _example: ClassVar[Any]  # a model, which shows what a fitted one will be able to do
    _sparse: ClassVar[str | bool] = "csr"  # any sparse X becomes this, and is then filled in

    def _fit(self, X: Any, y: Any) -> None:
        given = {
            name: value
            for name, value in self.get_params().items()
            if value is not None or self._defaults[name] is not None
        }
        self.model_ = self._algorithm(**given).fit(X, y)

    def _points(self, X: Any) -> Any:
        check_is_fitted(self)
        return validate_data(self, X, reset=False, accept_sparse=self._sparse, dtype=float)

    def predict(self, X: Any) -> Any:
        points = self._points(X)
        return self.model_.predict(points)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = bool(self._sparse)
        return tags


class Probabilities(Estimator):
    @_model_has("probabilities")
    def predict_proba(self, X: Any) -> Any:
        points = self._points(X)
        return self.model_.probabilities(points)


class Classifier(ClassifierMixin, Probabilities):
    def fit(self, X: Any, y: Any) -> Self:
        """The model's classes are positions in `classes_`, which is in scikit-learn's order."""
        X, y = validate_data(self, X, y, accept_sparse=self._sparse, dtype=float)
        check_classification_targets(y)
        self.classes_, positions = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise InputError(f"y has one class, {y[0]}, and a classifier needs two. Add another.")
        self._fit(X, positions)
        return self

    def predict(self, X: Any) -> Any:
        positions = super().predict(X)
        return self.classes_[positions]

    def decision_function(self, X: Any) -> Any:
        points = self._points(X)
        y = self.model_.decision(points)
        return y[:, 1] - y[:, 0] if y.shape[1:] == (2,) else y


class Regressor(RegressorMixin, Estimator):
    def fit(self, X: Any, y: Any) -> Self:
        self._fit(
            *validate_data(
                self,
                X,
                y,
                accept_sparse=self._sparse,
                dtype=float,
                y_numeric=True,
                ensure_min_samples=2,
            )
        )
        return self


class Unsupervised(Probabilities):
    _sparse = False  # as for scikit-learn's own mixtures

    def fit(self, X: Any, y: Any = None) -> Self:
        X = validate_data(self, X, accept_sparse=self._sparse, dtype=float, ensure_min_samples=2)
        self._fit(X, None)
        if isinstance(self, ClusterMixin):
            self.labels_ = self.model_.predict(X)
        return self

    def fit_predict(self, X: Any, y: Any = None) -> Any:
        return self.fit(X).predict(X)

    def score(self, X: Any, y: Any = None) -> float:
        """The score that `mlgui sweep` ranks by, negated if lower is better."""
        points = prepare("cluster", self._points(X)).X
        offered = self.model_.scores(prepare("cluster", self.model_.inputs(points)))
        for score in SCORES:
            if score.name in offered:
                value = score.pooled(score.total(self.model_, points, None), len(points))
                return value if score.better == "higher" else -value
        raise InputError(f"{self._algorithm.id} has no score of its own. Pass scoring=.")


class Clusterer(ClusterMixin, Unsupervised):
    pass


class Transformer(TransformerMixin, Unsupervised):
    def transform(self, X: Any) -> Any:
        points = self._points(X)
        return self.model_.transform(points)


class Density(Unsupervised):
    """One Gaussian, or an outline round the points: a model of them all, with no clusters."""

    def decision_function(self, X: Any) -> Floats:
        points = self._points(X)
        y: Floats = self.model_.decision(points)
        return y.reshape(len(y))


@cache
def estimator_class(id: str) -> type[Estimator]:
    algorithm = find(id)
    defaults = algorithm().values()
    # Giving one of these turns automatic standardising off, so None stands for not giving it.
    defaults |= {name: None for name in _with_units(algorithm) if defaults[name] != AUTO}

    def __init__(self: Estimator, **parameters: Any) -> None:
        self.__dict__.update(defaults | parameters)

    keyword, itself = inspect.Parameter.KEYWORD_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD
    __init__.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
        [
            inspect.Parameter("self", itself),
            *(inspect.Parameter(name, keyword, default=value) for name, value in defaults.items()),
        ]
    )
    example = _example(algorithm)
    base = {"classify": Classifier, "regress": Regressor}.get(algorithm.task) or _kind(example)
    parts = {"_algorithm": algorithm, "_defaults": defaults, "_example": example}
    about = {"__init__": __init__, "__doc__": algorithm.summary, "__module__": __name__}
    return type(f"{algorithm.__name__}Estimator", (base,), parts | about)


def _kind(example: Any) -> type[Estimator]:
    if hasattr(example, "transform"):
        return Transformer
    return Clusterer if {0, 1} <= set(example.predict(TWO_GROUPS)) else Density


def _with_units(algorithm: type[Algorithm[Any, Any]]) -> set[str]:
    """Under any choice of kernel, solver and the like."""
    names = set(algorithm().parameters_with_units())
    for name, parameter in algorithm.parameters().items():
        for option in parameter.options if isinstance(parameter, Choice) else ():
            with suppress(InputError):
                names.update(algorithm(**{name: option}).parameters_with_units())
    return names


def _example(algorithm: type[Algorithm[Any, Any]]) -> Any:
    X, y = TWO_GROUPS, np.arange(16) % 2
    steps = algorithm(max_steps=40).steps(X, None if algorithm.task == "cluster" else y)
    return deque(steps, maxlen=1).pop().model


def __getattr__(name: str) -> type[Estimator]:
    """Lets pickle find a class in a process that has not made it yet."""
    for id, algorithm in ALGORITHMS.items():
        if name == f"{algorithm.__name__}Estimator":
            return estimator_class(id)
    raise AttributeError(name)
