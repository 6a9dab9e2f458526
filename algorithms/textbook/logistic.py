"""Logistic regression: read a weighted sum y as log odds, and make the labels likely.

    two classes:  p(t = +1) = σ(y)      E = Σ ln(1 + exp(−t_n y_n))
    K classes:    p_k = softmax(y)_k    E = −Σ ln p_n,own

With two classes y holds N outputs, and with more it is N × K. `labels` holds each point's class,
counting from 0, so that t = 2 × label − 1.
"""

import numpy as np
from numpy import ndarray


@np.errstate(over="ignore")  # 1/∞ is the right answer
def sigmoid(a: ndarray) -> ndarray:
    """σ(a) = 1 / (1 + exp(−a))."""
    return 1 / (1 + np.exp(-a))


def softmax(y: ndarray) -> ndarray:
    """exp(y_k) / Σ exp(y_j) along each row. Taking off the row's largest y changes nothing."""
    odds = np.exp(y - y.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def softplus(a: ndarray) -> ndarray:
    """ln(1 + exp(a))."""
    return np.logaddexp(0, a)


def probabilities(y: ndarray) -> ndarray:
    """Of each class: N × K."""
    return np.column_stack([sigmoid(-y), sigmoid(y)]) if y.ndim == 1 else softmax(y)


def margins(y: ndarray, labels: ndarray) -> ndarray:
    """How far each point's own class is ahead of each rival: N × (K − 1). With two, t y."""
    if y.ndim == 1:
        return ((2 * labels - 1) * y)[:, None]
    own = np.arange(y.shape[1]) == labels[:, None]
    return y[own][:, None] - y[~own].reshape(len(y), y.shape[1] - 1)


def losses(y: ndarray, labels: ndarray) -> ndarray:
    """−ln p for each point's own class, which is ln(1 + Σ exp(−margin))."""
    return softplus(np.logaddexp.reduce(-margins(y, labels), axis=1))


def slopes(y: ndarray, labels: ndarray) -> ndarray:
    """∂E/∂y: −t σ(−t y), or with more classes each p_k, less 1 for the point's own."""
    if y.ndim == 1:
        t = 2 * labels - 1
        return -t * sigmoid(-t * y)
    own = np.arange(y.shape[1]) == labels[:, None]
    others = np.where(own, 0, softmax(y))
    return np.where(own, -others.sum(axis=1, keepdims=True), others)


def hessian(Phi: ndarray, y: ndarray) -> ndarray:
    """∂²E/∂w² for y = Phi w: Σ p (1 − p) φφᵀ. With K classes, K × K blocks of M × M."""
    if y.ndim == 1:
        return Phi.T @ (Phi * (sigmoid(y) * sigmoid(-y))[:, None])
    p, M, K = softmax(y), Phi.shape[1], y.shape[1]
    H = np.zeros((K, M, K, M))
    for j in range(K):
        for k in range(j):
            block = Phi.T @ (Phi * (p[:, j] * p[:, k])[:, None])
            H[j, :, k] = H[k, :, j] = -block
            H[j, :, j] += block
            H[k, :, k] += block
    return H.reshape(K * M, K * M)
