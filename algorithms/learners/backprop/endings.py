"""Why a network's run ended, in words that say what to do about it."""

import math
from collections.abc import Iterator

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.data import Data
from algorithms.core.model import winners
from algorithms.core.scaling import badly_scaled, scaling_advice
from algorithms.core.wording import count, show
from algorithms.learners.backprop.losses import LOGISTIC, SOFTMAX
from algorithms.learners.backprop.objective import Objective
from algorithms.learners.backprop.parameters import NetworkSettings
from algorithms.learners.backprop.state import BestEpoch, NetworkState
from algorithms.numerics.network import BLOCK

OVERFITTED = 2  # a held-out loss this many times the training loss


def advice(data: Data) -> str:
    if data.task == "regress" and badly_scaled(data.t[:, None]) and not badly_scaled(data.X):
        return " The targets are far from unit size, so standardising them should help."
    return scaling_advice(data.X)


def diverged(data: Data, rate: float) -> str:
    return (
        f"Training diverged: steps at the learning rate {show(rate)} overshoot, and the weights "
        "grow without bound. The last finite weights are kept. Try a lower rate, such as "
        f"{show(min(rate / 10, 0.1))}.{advice(data)}"
    )


def flat(data: Data, loss: float, slope: float) -> str:
    return (
        f"The mean loss has levelled out at {show(loss)}: its steepest slope is {show(slope)}."
        f"{advice(data)}"
    )


def stuck(data: Data, loss: float, slope: float) -> str:
    return (
        f"No step of this optimiser lowers the mean loss from {show(loss)}, although a slope of "
        f"{show(slope)} remains, as happens at a ReLU's corner. Try another optimiser or "
        f"activation.{advice(data)}"
    )


def out_of_epochs(data: Data, state: NetworkState, loss: float, held_out: float) -> str:
    """`held_out` is the held-out loss, or infinite if there is none."""
    if loss > 2 * state.first_loss:
        remedy = (
            f"That is above the {show(state.first_loss)} it began with, so try a lower learning "
            "rate."
        )
    elif held_out == math.inf:
        remedy = "More epochs may lower it; hold some points out to see if that helps on new ones."
    elif held_out > OVERFITTED * loss and state.best is None:
        remedy = (
            f"The held-out loss is {show(held_out)}, so it may be overfitting. Try early stopping, "
            "weight decay or fewer units."
        )
    else:  # early stopping gets here only while the held-out loss is the lowest yet
        name = "held-out" if state.best is None else "validation"
        remedy = f"The {name} loss is {show(held_out)}. If it is still falling, add more epochs."
    return (
        f"Finished {count(state.epoch - state.first_epoch, 'epoch')} with a mean loss of "
        f"{show(loss)}. {remedy}{advice(data)}"
    )


def returned(state: NetworkState, best: BestEpoch) -> str:
    when = f"after epoch {best.epoch}" if best.epoch else "at the start"
    return (
        f"The validation loss was lowest {when} ({show(best.loss)}) and did not improve in the "
        f"{count(state.epoch - best.epoch, 'epoch')} since, so the network has gone back to "
        "those weights."
    )


def too_steep(data: Data) -> str:
    return (
        "Training diverged: the loss is too steep here for a step to be worked out. The last "
        f"finite weights are kept. Start from smaller weights or inputs.{advice(data)}"
    )


def unused(settings: NetworkSettings) -> Iterator[str]:
    if settings.l1 != settings.l1_in_use:
        yield "The L1 penalty was not used. It needs gradient descent, momentum or Adam."
    if settings.dropout != settings.dropout_in_use:
        yield "Dropout was not used. It needs hidden units, and gradient descent, momentum or Adam."


def notes(data: Data, L: Objective, w: Floats, y: Floats) -> Iterator[str]:
    """What the final weights, with their outputs `y`, hide."""
    network = L.network(w)
    if L.l1 and not all(W.any() for W in network.weights):
        yield (
            "The L1 penalty has set a whole layer's weights to zero, so y is the same everywhere. "
            "Lower it, and start afresh."
        )
    some = slice(None, None, 1 + L.N // BLOCK)
    for layer, z in enumerate(network.forward(L.X[some])[1:-1], start=1):
        if np.mean(L.activation.slope(z) > 1e-4) < 0.01:
            yield (
                f"The units of hidden layer {layer} are saturated or switched off at nearly every "
                "point, so almost no error passes back through them. Standardise the points or "
                "lower the learning rate, and start afresh."
            )
            break
    lowest = {"sigmoid": 0, "tanh": -1}.get(L.loss.output)
    if lowest is not None and (L.T.min() < lowest or L.T.max() > 1):
        yield (
            f"A {L.loss.output} output lies between {show(lowest)} and 1, so it cannot reach some "
            "of these targets. Use linear output units."
        )
    unbounded = L.loss in (LOGISTIC, SOFTMAX) and not (L.penalty or L.l1)
    if unbounded and (winners(y[:, 0] if y.shape[1] == 1 else y) == data.labels).all():
        yield (
            "The classes are separable by this network, so cross-entropy has no minimum: the "
            "weights would grow for ever. Add weight decay to give it one."
        )
