"""The way in for scikit-learn, which is optional and so is imported only when it is asked for."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

from algorithms.registry import create


def estimator(id: str, /, **parameters: Any) -> Any:
    """The algorithm as a scikit-learn estimator, whose `model_` is the fitted model."""
    create(id, **parameters)  # so that a misspelt name is refused here, with the nearest real one
    if find_spec("sklearn") is None:
        raise ImportError("algorithms.estimator needs scikit-learn. Run: pip install scikit-learn")
    return import_module("algorithms.estimators").estimator_class(id)(**parameters)
