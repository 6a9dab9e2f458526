"""Machine learning one textbook step at a time.

    for step in algorithms.create("perceptron", order="cyclic").steps(X, y):
        print(step.index, step.touched, step.model.w)

The names in `__all__` are public. The modules beneath this package are internal.
"""

from algorithms.core.algorithm import Step
from algorithms.core.errors import InputError, TrainingWarning
from algorithms.linear.perceptron import Perceptron
from algorithms.registry import create

__all__ = [
    "InputError",
    "Perceptron",
    "Step",
    "TrainingWarning",
    "create",
]
