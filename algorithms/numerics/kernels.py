"""Kernels, and functions that are weighted sums of them."""

from dataclasses import dataclass
from math import comb

import numpy as np

from algorithms.core.arrays import Floats, Frozen
from algorithms.core.errors import InputError
from algorithms.core.plane import Plane
from algorithms.textbook import kernels

BLOCK = 200_000  # kernel values worked out at a time
WIDE = 8  # columns, from which a product is worth its set-up
NEAR = 200  # the largest γ‖x‖² at which that product keeps its digits
RANGE = 1e80  # values within this factor of 1 can be squared and summed without overflow


@dataclass(frozen=True)
class Kernel:
    """xᵀx′, (γ xᵀx′ + c)^d or exp(−γ‖x − x′‖²)."""

    name: str
    gamma: float = 1.0
    degree: int = 1
    coef0: float = 0.0

    def matrix(self, X: Floats, Z: Floats) -> Floats:
        """k(x, z) for every pair: len(X) × len(Z)."""
        if self.name == "poly":
            with np.errstate(over="ignore"):
                values = kernels.polynomial(X, Z, self.gamma, self.coef0, self.degree)
            return np.clip(values, -(RANGE**2), RANGE**2)  # far beyond any accepted point
        return kernels.gaussian(X, Z, self.gamma) if self.name == "rbf" else kernels.linear(X, Z)

    def quick_matrix(self, X: Floats, Z: Floats) -> Floats:
        """With many columns, the Gaussian's −γ‖x − z‖² = 2γ xᵀz − γ‖x‖² − γ‖z‖² as one product.

        That cancels badly for points that are many kernel widths out, which take the plain way.
        """
        if not len(Z):
            return np.empty((len(X), 0))
        if self.name != "rbf" or X.shape[1] < WIDE:
            return self.matrix(X, Z)
        middle, root = Z.mean(axis=0), np.sqrt(self.gamma)
        U, V = (X - middle) * root, (Z - middle) * root
        u, v = np.einsum("np,np->n", U, U), np.einsum("np,np->n", V, V)
        exponents = U @ (2 * V.T)
        exponents -= u[:, None]
        exponents -= v
        values: Floats = np.exp(np.minimum(exponents, 0, out=exponents), out=exponents)
        if (far := ~(u < NEAR)).any():
            values[far] = self.matrix(X[far], Z)
        if (far := ~(v < NEAR)).any():
            values[:, far] = self.matrix(X, Z[far])
        return values

    def diagonal(self, X: Floats) -> Floats:
        """k(x, x) for every point. Refuses points whose kernel values a double cannot hold."""
        if self.name == "rbf":
            return np.ones(len(X))
        # These kernels see only xᵀx, which is also the product of that number with 1.
        values = self.matrix(np.einsum("np,np->n", X, X)[:, None], np.ones((1, 1)))[:, 0]
        if values.max() > RANGE or (values.max() < 1 / RANGE and X.any()):
            raise InputError(
                f"These inputs make the kernel's values too "
                f"{'large' if values.max() > 1 else 'small'} to compute with. Standardise them."
            )
        return values


@dataclass(frozen=True, eq=False)
class Expansion(Frozen):
    """y(x) = Σ weights_s k(x − origin, vectors_s) + constant."""

    kernel: Kernel
    vectors: Floats  # S × p, measured from `origin`
    weights: Floats  # S
    constant: float
    origin: Floats  # p; zero unless a linear kernel's points lie far from it

    @property
    def w(self) -> Floats | None:
        """The weight vector, which only the linear kernel has in the input space."""
        return self.weights @ self.vectors if self.kernel.name == "linear" else None

    @property
    def b(self) -> float:
        w = self.w
        return self.constant - (0.0 if w is None else float(w @ self.origin))

    def __call__(self, X: Floats) -> Floats:
        if (w := self.w) is not None:
            return (X - self.origin) @ w + self.constant
        y = np.empty(len(X))
        size = max(1, BLOCK // max(1, len(self.weights)))
        for first in range(0, len(X), size):
            block = slice(first, first + size)
            y[block] = self.kernel.quick_matrix(X[block], self.vectors) @ self.weights
        return y + self.constant

    def grid(self, xs: Floats, ys: Floats) -> Floats:
        """y on a grid, len(ys) × len(xs). Each kernel splits into a part for each axis."""
        kernel, (across, up) = self.kernel, self.vectors.T
        if (w := self.w) is not None:
            y = w[0] * (xs - self.origin[0]) + w[1] * (ys - self.origin[1])[:, None]
        elif kernel.name == "rbf":
            y = (self._bumps(ys, up) * self.weights) @ self._bumps(xs, across).T
        else:
            # The multinomial theorem gives the coefficient of each y^j x^i.
            d, root = kernel.degree, np.sqrt(kernel.gamma)
            shares = [
                [
                    comb(d, j) * comb(d - j, i) * kernel.coef0 ** max(d - j - i, 0)
                    for i in range(d + 1)
                ]
                for j in range(d + 1)
            ]
            Y, X, V, U = (np.vander(root * v, d + 1, increasing=True) for v in (ys, xs, up, across))
            y = Y @ (np.tril(np.ones(d + 1))[::-1] * ((V.T * self.weights) @ U) * shares) @ X.T
        return np.asarray(y + self.constant)

    def slice(self, plane: Plane, xs: Floats, ys: Floats) -> Floats:
        """As `grid`, on a plane. A Gaussian splits there too, into a part for each axis."""
        u, v = basis = plane.basis[:, : plane.inputs]
        lengths = np.linalg.norm(basis, axis=1)
        if self.kernel.name != "rbf" or abs(u @ v) >= 1e-9 * lengths.prod():
            y = self._skew_slice(plane, xs, ys) if self.kernel.name == "rbf" else None
            return self(plane.grid(xs, ys)).reshape(len(ys), len(xs)) if y is None else y
        offsets, axes = self.vectors - plane.origin[: plane.inputs], basis / lengths[:, None]
        feet = offsets @ axes.T
        away = ((offsets - feet @ axes) ** 2).sum(axis=1)  # squared distances from the plane
        weights = self.weights * np.exp(np.maximum(-self.kernel.gamma * away, -100))
        flat = Expansion(self.kernel, feet, weights, self.constant, np.zeros(2))
        return flat.grid(xs * lengths[0], ys * lengths[1])

    def _skew_slice(self, plane: Plane, xs: Floats, ys: Floats) -> Floats | None:
        """‖xu + yv − d‖² has one term in both x and y, which is the same for every vector d.

        Nothing, if the parts might overflow where the whole would not.
        """
        (u, v), middle = plane.basis[:, : plane.inputs], np.array([xs.mean(), ys.mean()])
        d, gamma = self.vectors - plane.lift(middle)[: plane.inputs], self.kernel.gamma
        x, y, half = xs[:, None] - middle[0], ys[:, None] - middle[1], (d * d).sum(axis=1) / 2
        across = -gamma * (x**2 * (u @ u) - 2 * x * (d @ u) + half)
        up = -gamma * (y**2 * (v @ v) - 2 * y * (d @ v) + half)
        both = -2 * gamma * (u @ v) * y * x.T
        if not max(across.max(initial=0), up.max(initial=0), np.abs(both).max()) < NEAR / 2:
            return None
        sums = (np.exp(up.clip(-300)) * self.weights) @ np.exp(across.clip(-300)).T
        return np.asarray(np.exp(both) * sums + self.constant)

    def _bumps(self, places: Floats, centres: Floats) -> Floats:
        # Stopping at e⁻³⁰⁰ keeps products clear of subnormal numbers, which are very slow.
        return np.exp(np.maximum(-self.kernel.gamma * (places[:, None] - centres) ** 2, -300))
