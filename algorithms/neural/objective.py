"""What training minimises, with its first and second derivatives.

J = Σ J_n + (λ/2)‖W‖² is a sum over the points. Steps are taken on its mean, L = J/N, so that a
rate means the same at any N. Biases are not penalised.
"""

from dataclasses import dataclass

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.neural.losses import Loss
from algorithms.neural.network import BLOCK, Activation, Layout, Network, blocks

HESSIAN_BLOCK = 400_000  # numbers held at once for each derivative of the layers' values
ONES = np.ones(BLOCK)  # a product with these sums a small batch faster than `sum` does


@dataclass(frozen=True, eq=False)
class Objective:
    X: Floats  # N × p
    T: Floats  # N × outputs
    layout: Layout
    activation: Activation
    loss: Loss
    penalty: float  # λ

    @property
    def N(self) -> int:
        return len(self.X)

    def network(self, w: Floats) -> Network:
        return self.layout.network(w, self.activation)

    def each(self, w: Floats) -> Floats:
        """J_n for every point."""
        return self.loss.each(self.network(w).output(self.X), self.T)

    def squared_norm(self, w: Floats) -> float:
        """‖W‖²."""
        return float((self.layout.penalised * w) @ w)

    def value(self, w: Floats, y: Floats | None = None) -> float:
        """L. The outputs `y` save a pass through the network, where they are known."""
        each = self.each(w) if y is None else self.loss.each(y, self.T)
        return float(each.sum() + self.penalty / 2 * self.squared_norm(w)) / self.N

    def passes(self, w: Floats, X: Floats, T: Floats) -> tuple[list[Floats], list[Floats]]:
        """The values z going forward and the errors δ coming back, for some points."""
        network = self.network(w)
        z = network.forward(X)
        return z, network.backward(z, self.loss.errors(z[-1], T))

    def gradient(self, w: Floats, X: Floats, T: Floats) -> Floats:
        """∂L/∂w as a batch of points estimates it. With every point it is exact."""
        g = self._summed_gradient(w, X, T) / len(X)
        if self.penalty:
            g += self.penalty / self.N * self.layout.penalised * w
        return g

    def steepest_slope(self, w: Floats) -> float:
        return float(np.abs(self.gradient(w, self.X, self.T)).max())

    def is_flat(self, w: Floats, y: Floats, tol: float) -> bool:
        """The output biases' slopes need no backward pass, and usually settle the question."""
        bias_slopes = self.loss.errors(y, self.T).mean(axis=0)
        return bool(np.abs(bias_slopes).max() <= tol) and self.steepest_slope(w) <= tol

    def _summed_gradient(self, w: Floats, X: Floats, T: Floats) -> Floats:
        """Backpropagation: ∂J_n/∂w_ij = z_i δ_j. A bias is a weight from a unit fixed at 1."""
        if len(X) > BLOCK:
            parts = (self._summed_gradient(w, X[rows], T[rows]) for rows in blocks(len(X)))
            return sum(parts, np.zeros_like(w))
        ones, layers = ONES[: len(X)], []
        for z, delta in zip(*self.passes(w, X, T), strict=False):
            layers += [z.T.dot(delta).ravel(), ones.dot(delta)]
        return np.concatenate(layers)

    def hessian(self, w: Floats) -> Floats:
        """∂²L/∂w²: W × W, and exact, with the terms that Gauss–Newton leaves out."""
        size = max(1, HESSIAN_BLOCK // (len(w) * sum(self.layout.sizes)))
        H = np.diag(self.penalty * self.layout.penalised)
        for rows in blocks(self.N, size):
            H += self._summed_hessian(w, self.X[rows], self.T[rows])
        return (H + H.T) / (2 * self.N)

    def _summed_hessian(self, w: Floats, X: Floats, T: Floats) -> Floats:
        """Differentiates each line of backpropagation by every weight at once.

        This is Pearlmutter's method. A name with a leading d has shape points × units × W.
        """
        weights, spans = self.network(w).weights, self.layout.spans
        z, deltas = self.passes(w, X, T)
        N, W = len(X), len(w)
        slope, bend = self.activation.slope, self.activation.bend
        # Where each w_ij and each b_j is in the vector.
        index = [np.arange(W)[span].reshape(shape) for span, shape, _ in spans]
        bias_index = [np.arange(W)[span] for _, _, span in spans]

        da, dz = [], [np.zeros((N, X.shape[1], W))]
        for layer, matrix in enumerate(weights):  # a_j = Σ w_ij z_i + b_j
            units = np.arange(matrix.shape[1])
            da.append(matrix.T @ dz[layer])
            da[layer][:, units, index[layer]] += z[layer][:, :, None]
            da[layer][:, units, bias_index[layer]] += 1
            if layer + 1 < len(weights):
                dz.append(slope(z[layer + 1])[:, :, None] * da[layer])

        H = np.empty((W, W))
        d_delta = self.loss.curvature(z[-1]) @ da[-1]
        for layer in reversed(range(len(weights))):  # g_ij = Σ z_i δ_j
            matrix, delta = weights[layer], deltas[layer]
            H[index[layer]] = np.tensordot(z[layer], d_delta, (0, 0))
            H[bias_index[layer]] = d_delta.sum(axis=0)
            if layer:  # δ_i = h′(a_i) e_i, where e_i = Σ w_ij δ_j
                H[index[layer].T] += np.tensordot(delta, dz[layer], (0, 0))
                de = matrix @ d_delta
                de[:, np.arange(len(matrix))[:, None], index[layer]] += delta[:, None, :]
                bent = bend(z[layer]) * (delta @ matrix.T)
                d_delta = slope(z[layer])[:, :, None] * de + bent[:, :, None] * da[layer - 1]
        return H
