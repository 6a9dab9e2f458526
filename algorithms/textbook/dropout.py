"""Dropout: in training, each hidden unit is switched off with chance p, afresh for every point.

    forward    z_j = m_j h(s_j)        backward    δ_j = m_j h′(s_j) Σ_k w_jk δ_k

The mask m is 0 for a unit that is off, and 1/(1 − p) for the others. Its mean is 1, so the trained
network predicts with every unit on and no rescaling.

Arrays are shaped as in backpropagation, and each hidden layer has a mask shaped like its values.
"""

from numpy import ndarray

from algorithms.textbook.backprop import Activation, Layers


def mask(kept: ndarray, p: float) -> ndarray:
    """m, from whether each unit is kept."""
    return kept / (1 - p)


def forward(
    X: ndarray, weights: Layers, biases: Layers, activation: Activation, masks: Layers
) -> tuple[list[ndarray], list[ndarray]]:
    """The values z of every layer, and each hidden layer's h(s) before its mask."""
    z, h = [X], []
    for W, b, m in zip(weights[:-1], biases[:-1], masks, strict=True):
        h.append(activation.h(z[-1] @ W + b))
        z.append(m * h[-1])
    y = z[-1] @ weights[-1] + biases[-1]
    return [*z, y], h


def backward(
    h: Layers, delta: ndarray, weights: Layers, activation: Activation, masks: Layers
) -> list[ndarray]:
    """δ for every layer after the inputs. None passes back through a unit that is off."""
    deltas = [delta]
    for layer in reversed(range(len(masks))):
        delta = masks[layer] * activation.slope(h[layer]) * (delta @ weights[layer + 1].T)
        deltas.insert(0, delta)
    return deltas
