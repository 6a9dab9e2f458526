"""What training minimises, with its first and second derivatives.

J = Σ J_n + (λ/2)‖W‖² + λ₁‖W‖₁ is a sum over the points. Steps are taken on its mean, L = J/N, so
that a rate means the same at any N. Biases are not penalised. The L1 term has a corner at zero, so
it is left out of the derivatives and has a step of its own.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from algorithms.core.arrays import Bools, Floats
from algorithms.learners.backprop.losses import Loss
from algorithms.numerics.hessian import summed_hessian
from algorithms.numerics.network import BLOCK, Network, WeightLayout, as_vector, blocks
from algorithms.textbook import backprop, dropout
from algorithms.textbook.backprop import Activation

HESSIAN_BLOCK = 400_000  # numbers held at once for each derivative of the layers' values


@dataclass(frozen=True, eq=False)
class Objective:
    X: Floats  # N × p
    T: Floats  # N × outputs
    layout: WeightLayout
    activation: Activation
    loss: Loss
    penalty: float  # λ
    learns_biases: bool = True  # or else their derivatives count as 0
    l1: float = 0.0  # λ₁
    dropout: float = 0.0  # p, for passes that are told which units are kept

    @property
    def N(self) -> int:
        return len(self.X)

    def network(self, w: Floats) -> Network:
        return self.layout.network(w, self.activation)

    def squared_norm(self, w: Floats) -> float:
        """‖W‖²."""
        return float((self.layout.penalised * w) @ w)

    def absolute_norm(self, w: Floats) -> float:
        """‖W‖₁."""
        return float(self.layout.penalised @ np.abs(w))

    def value(self, w: Floats) -> float:
        """L."""
        return FullPass(self, w).loss

    def penalties(self, w: Floats) -> float:
        return self.penalty / 2 * self.squared_norm(w) + self.l1 * self.absolute_norm(w)

    def masks(self, kept: Bools) -> list[Floats]:
        """For each hidden layer. `kept` has a row for each point, and a column for each unit."""
        return np.split(
            dropout.mask(kept, self.dropout), np.cumsum(self.layout.sizes[1:-2], dtype=int), axis=1
        )

    def passes(
        self, w: Floats, X: Floats, T: Floats, kept: Bools | None = None
    ) -> tuple[list[Floats], list[Floats]]:
        """The values z going forward and the errors δ coming back, for some points."""
        weights, biases, activation = self.layout.network(w, self.activation)
        if kept is not None:
            masks = self.masks(kept)
            z, h = dropout.forward(X, weights, biases, activation, masks)
            return z, dropout.backward(h, self.loss.errors(z[-1], T), weights, activation, masks)
        z = backprop.forward(X, weights, biases, activation)
        return z, backprop.backward(z, self.loss.errors(z[-1], T), weights, activation)

    def gradient(self, w: Floats, X: Floats, T: Floats, kept: Bools | None = None) -> Floats:
        """∂L/∂w as a batch of points estimates it. With every point it is exact."""
        g = self._summed_gradient(w, X, T, kept)
        g /= float(len(X))
        if self.penalty:
            g += self.penalty / self.N * self.layout.penalised * w
        return g if self.learns_biases else g * self.layout.penalised

    def steepest_slope(self, w: Floats) -> float:
        """At a weight of zero, the L1 term cancels as much of the slope as it can."""
        g, pull = self.gradient(w, self.X, self.T), self.l1 / self.N * self.layout.penalised
        return float(
            np.where(w == 0, np.abs(g) - pull, np.abs(g + pull * np.sign(w))).max(initial=0)
        )

    def is_flat(self, w: Floats, y: Floats, tol: float) -> bool:
        """The output biases' slopes need no backward pass, and usually settle the question."""
        errors = self.loss.errors(np.asfortranarray(y), self.T)  # a softmax is quicker by columns
        bias_slopes = np.ones(self.N) @ errors / self.N * self.learns_biases
        return bool(np.abs(bias_slopes).max() <= tol) and self.steepest_slope(w) <= tol

    def _summed_gradient(self, w: Floats, X: Floats, T: Floats, kept: Bools | None) -> Floats:
        if len(X) > BLOCK:
            parts = (
                self._summed_gradient(w, X[rows], T[rows], None if kept is None else kept[rows])
                for rows in blocks(len(X))
            )
            return sum(parts, np.zeros_like(w))
        return as_vector(*backprop.gradients(*self.passes(w, X, T, kept)))

    def hessian(self, w: Floats) -> Floats:
        """∂²L/∂w²: W × W, and exact, with the terms that Gauss–Newton leaves out."""
        size = max(1, HESSIAN_BLOCK // (len(w) * sum(self.layout.sizes)))
        H = np.diag(self.penalty * self.layout.penalised)
        for rows in blocks(self.N, size):
            z, deltas = self.passes(w, self.X[rows], self.T[rows])
            curvature = self.loss.curvature(z[-1], self.T[rows])
            H += summed_hessian(self.network(w), self.layout, z, deltas, curvature)
        if not self.learns_biases:
            H *= np.outer(self.layout.penalised, self.layout.penalised)
        return (H + H.T) / (2 * self.N)


@dataclass(frozen=True, eq=False)
class FullPass:
    """Every point through the network with these weights, worked out as far as it is asked for."""

    L: Objective
    w: Floats

    @cached_property
    def y(self) -> Floats:
        """The output layer's sums: N × outputs."""
        return self.L.network(self.w).output(self.L.X)

    @cached_property
    def each(self) -> Floats:
        """J_n for every point."""
        return self.L.loss.each(self.y, self.L.T)

    @cached_property
    def loss(self) -> float:
        return float(self.each.sum() + self.L.penalties(self.w)) / self.L.N

    def exceeds(self, limit: float) -> bool:
        """Whether L is above the limit. No loss grows faster than y², which usually settles it."""
        most = self.y.shape[1] * np.square(np.abs(self.y).max() + np.abs(self.L.T).max() + 1)
        return not most + self.L.penalties(self.w) / self.L.N <= limit and self.loss > limit
