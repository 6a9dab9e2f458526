"""Why a finished model may be of no use on new points."""

from typing import NamedTuple

import numpy as np

from algorithms.core.data import Data
from algorithms.core.model import Classifier, Model
from algorithms.core.scaling import scaling_advice


class Flaw(NamedTuple):
    title: str
    text: str


def one_class(data: Data, model: Model) -> Flaw | None:
    if not isinstance(model, Classifier):
        return None
    # One point of each class rules most runs out, and is far cheaper than all of them.
    for X in (data.X[np.unique(data.labels, return_index=True)[1]], data.X):
        called = model.winners(model.snapped_output(X))
        if (called != called[0]).any():
            return None
    return Flaw(
        "Predicts one class",
        f"The model predicts one class, {data.classes[called[0]]}, for every training point."
        f"{scaling_advice(data.X) or ' Try other parameters or another model.'}",
    )
