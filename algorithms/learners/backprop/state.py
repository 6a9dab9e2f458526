"""Where a network's training has got to, and how it starts from earlier values."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from algorithms.core.arrays import Floats, Frozen
from algorithms.core.errors import InputError
from algorithms.core.init import Init, shaped
from algorithms.core.state import State
from algorithms.core.wording import count
from algorithms.learners.backprop.optimisers import Update
from algorithms.numerics.network import WeightLayout, as_vector


@dataclass(frozen=True, eq=False)
class BestEpoch(Frozen):
    """The epoch with the lowest held-out loss so far."""

    w: Floats
    loss: float
    epoch: int
    step: int  # negative before this run's start: −1 is the step that it went on from


@dataclass(frozen=True, eq=False, kw_only=True)
class NetworkState(State):
    w: Floats  # every weight and bias, as `WeightLayout` orders them
    optimizer: str  # whose updates these are
    last: Update
    previous: Update  # the one before `last`
    first_loss: float
    epoch: int = 0  # epochs finished
    first_epoch: int = 0  # where the budget of epochs is counted from
    position: int = 0  # points used in this epoch
    stage: int = 0  # steps taken on the way forward and back with this batch
    signal: Floats | None = None  # the z or δ that the last of them found for the first point
    chosen: int | None = None  # the row that the user put in this batch's place
    best: BestEpoch | None = None
    returning: bool = False  # training is over, and the next step goes back to `best`


def given_weights(init: Init, layout: WeightLayout) -> Floats:
    """The starting `weights` and `biases` as one vector. Biases left out are zero."""
    shapes = [shape for _, shape, _ in layout.spans]
    zeros = [np.zeros(after) for _, after in shapes]
    return as_vector(
        _layers(init.fields.get("weights"), "weights", [*shapes]),
        _layers(init.fields.get("biases", zeros), "biases", [b.shape for b in zeros]),
    )


def _layers(given: object, name: str, shapes: list[tuple[int, ...]]) -> list[Floats]:
    if isinstance(given, np.ndarray) and given.ndim:
        given = list(given)
    if not isinstance(given, list | tuple) or len(given) != len(shapes):
        sizes = ", ".join(" × ".join(map(str, shape)) for shape in shapes)
        raise InputError(
            f"The starting {name} do not fit this network, which has "
            f"{count(len(shapes), 'layer')} of them ({sizes}). Give a list with one entry for "
            "each layer, or start afresh."
        )
    return [
        shaped(values, shape, f"The starting {name} of layer {layer}")
        for layer, (values, shape) in enumerate(zip(given, shapes, strict=True), start=1)
    ]


def random_weights(layout: WeightLayout, activation: str, rng: np.random.Generator) -> Floats:
    """Sized so that values neither die out nor swell from layer to layer (Glorot's rule)."""
    gain = {"tanh": 1.0, "sigmoid": 4.0, "relu": np.sqrt(2), "linear": 1.0}[activation]
    weights, biases = [], []
    for layer, (before, after) in enumerate(pairwise(layout.sizes), start=2):
        hidden = layer < len(layout.sizes)
        reach = np.sqrt(6 / (before + after)) * (gain if hidden else 1)
        weights.append(rng.uniform(-reach, reach, (before, after)))
        # With no bias, every unit's line would start through the origin.
        biases.append(rng.uniform(-0.5, 0.5, after) if hidden else np.zeros(after))
    return as_vector(weights, biases)
