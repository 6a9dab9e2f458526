"""A network's exact second derivatives, by Pearlmutter's method."""

from collections.abc import Callable

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.numerics.network import Network, WeightLayout
from algorithms.textbook.backprop import ACTIVATIONS, Activation
from algorithms.textbook.logistic import sigmoid, softmax

# h″(a), written in terms of z = h(a).
SECOND_DERIVATIVES: dict[object, Callable[[Floats], Floats]] = {
    ACTIVATIONS["tanh"].slope: lambda z: -2 * z * (1 - z * z),
    ACTIVATIONS["sigmoid"].slope: lambda z: z * (1 - z) * (1 - 2 * z),
    ACTIVATIONS["relu"].slope: np.zeros_like,
    ACTIVATIONS["linear"].slope: np.zeros_like,
}


def squared_curvature(y: Floats, t: Floats) -> Floats:
    return np.tile(np.eye(y.shape[1]), (len(y), 1, 1))


def squashed_curvature(y: Floats, t: Floats, activation: Activation) -> Floats:
    own = activation.slope(y) ** 2 + SECOND_DERIVATIVES[activation.slope](y) * (y - t)
    return own[:, :, None] * np.eye(y.shape[1])


def logistic_curvature(y: Floats, t: Floats) -> Floats:
    return np.asarray(sigmoid(y) * sigmoid(-y))[:, :, None]


def softmax_curvature(y: Floats, t: Floats) -> Floats:
    p = softmax(y)
    return np.asarray(p[:, :, None] * (np.eye(y.shape[1]) - p[:, None, :]))


def summed_hessian(
    network: Network, layout: WeightLayout, z: list[Floats], deltas: list[Floats], curvature: Floats
) -> Floats:
    """Differentiates each line of backpropagation by every weight at once.

    `curvature` is ∂²J_n/∂y². A name with a leading d has shape points × units × W.
    """
    weights, spans, (N, p), W = network.weights, layout.spans, z[0].shape, layout.W
    slope, second = network.activation.slope, SECOND_DERIVATIVES[network.activation.slope]
    # Where each w_ij and each b_j is in the vector.
    index = [np.arange(W)[span].reshape(shape) for span, shape, _ in spans]
    bias_index = [np.arange(W)[span] for _, _, span in spans]

    da, dz = [], [np.zeros((N, p, W))]
    for layer, matrix in enumerate(weights):  # a_j = Σ w_ij z_i + b_j
        units = np.arange(matrix.shape[1])
        da.append(matrix.T @ dz[layer])
        da[layer][:, units, index[layer]] += z[layer][:, :, None]
        da[layer][:, units, bias_index[layer]] += 1
        if layer + 1 < len(weights):
            dz.append(slope(z[layer + 1])[:, :, None] * da[layer])

    H = np.empty((W, W))
    d_delta = curvature @ da[-1]
    for layer in reversed(range(len(weights))):  # g_ij = Σ z_i δ_j
        matrix, delta = weights[layer], deltas[layer]
        H[index[layer]] = np.tensordot(z[layer], d_delta, (0, 0))
        H[bias_index[layer]] = d_delta.sum(axis=0)
        if layer:  # δ_i = h′(a_i) e_i, where e_i = Σ w_ij δ_j
            H[index[layer].T] += np.tensordot(delta, dz[layer], (0, 0))
            de = matrix @ d_delta
            de[:, np.arange(len(matrix))[:, None], index[layer]] += delta[:, None, :]
            curved = second(z[layer]) * (delta @ matrix.T)
            d_delta = slope(z[layer])[:, :, None] * de + curved[:, :, None] * da[layer - 1]
    return H
