"""The logistic loss and its derivatives: one output for two classes, or softmax over K."""

import numpy as np

from algorithms.core.arrays import Bools, Floats, Ints
from algorithms.core.sigmoid import sigmoid


def softplus(a: Floats) -> Floats:
    """ln(1 + exp(a)), without overflow."""
    value: Floats = np.maximum(a, 0) + np.log1p(np.exp(-np.abs(a)))
    return value


def probabilities(y: Floats) -> Floats:
    """N × K."""
    if y.ndim == 1:
        return np.column_stack([sigmoid(-y), sigmoid(y)])
    odds = np.exp(y - y.max(axis=1, keepdims=True))
    shares: Floats = odds / odds.sum(axis=1, keepdims=True)
    return shares


def losses(y: Floats, labels: Ints) -> Floats:
    """−ln of the probability given to each point's own class."""
    if y.ndim == 1:
        return softplus((1 - 2 * labels) * y)
    behind = -margins(y, labels)
    most = behind.max(axis=1)
    return softplus(most + np.log(np.exp(behind - most[:, None]).sum(axis=1)))


def slopes(y: Floats, labels: Ints) -> Floats:
    """∂loss/∂y: the probabilities, less 1 for the point's own class."""
    if y.ndim == 1:
        t = 2.0 * labels - 1
        return -t * sigmoid(-t * y)
    own = _own(y, labels)
    others = np.where(own, 0, probabilities(y))
    return np.where(own, -others.sum(axis=1, keepdims=True), others)  # exact when p is near 1


def margins(y: Floats, labels: Ints) -> Floats:
    """How far each point's own class is ahead of each rival: N × (K − 1)."""
    if y.ndim == 1:
        return ((2.0 * labels - 1) * y)[:, None]
    own = _own(y, labels)
    return y[own][:, None] - y[~own].reshape(len(y), y.shape[1] - 1)


def hessian(x: Floats, y: Floats) -> Floats:
    """Of the summed loss, for outputs y = x W. With K classes: K × K blocks, each M × M."""
    if y.ndim == 1:
        return x.T @ (x * (sigmoid(y) * sigmoid(-y))[:, None])
    p, M, K = probabilities(y), x.shape[1], y.shape[1]
    H = np.zeros((K, M, K, M))
    for j in range(K):
        for k in range(j):
            block = x.T @ (x * (p[:, j] * p[:, k])[:, None])
            H[j, :, k], H[k, :, j] = -block, -block
            H[j, :, j] += block
            H[k, :, k] += block
    return H.reshape(K * M, K * M)


def _own(y: Floats, labels: Ints) -> Bools:
    own: Bools = np.arange(y.shape[1]) == labels[:, None]
    return own
