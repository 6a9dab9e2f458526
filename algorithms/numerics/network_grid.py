"""A network's output over a grid, for a picture. Single precision makes it far quicker."""

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.numerics.network import Network

SINGLE = float(np.finfo(np.float32).eps)
INVISIBLE = 1e-3  # of the range of y in the picture, even if every rounding fell the same way
MOST_VALUES = 8_000_000  # of one layer, which are held at once


def quick_grid(network: Network, xs: Floats, ys: Floats) -> Floats | None:
    """y: len(ys) × len(xs) × outputs, or nothing where the rounding might show.

    That is judged for an h whose value and slope are at most 1, as tanh's and the sigmoid's are.
    """
    if max(map(len, network.biases)) * len(xs) * len(ys) > MOST_VALUES:
        return None
    with np.errstate(over="ignore", invalid="ignore"):
        # The first layer's sums split into a part for each axis.
        (w_x, w_y), middle = network.weights[0][:, :, None], xs[len(xs) // 2]
        across = (w_x * (xs - middle)).astype(np.float32)
        up = (w_x * middle + w_y * ys + network.biases[0][:, None]).astype(np.float32)
        a = (across[:, None, :] + up[:, :, None]).reshape(len(up), -1)  # units × places
        error = SINGLE * float(abs(across).max() + abs(up).max())

        for W, b in zip(network.weights[1:], network.biases[1:], strict=True):
            a = W.T.astype(np.float32).dot(network.activation.h(a))
            a += b[:, None].astype(np.float32)
            error = (error + 2 * SINGLE) * abs(W).sum(axis=0).max() + SINGLE * abs(b).max()
        if not error <= INVISIBLE * float(np.ptp(a, axis=1).min()) < np.inf:
            return None
    y: Floats = a.T.reshape(len(ys), len(xs), -1).astype(float)
    return y
