"""Polynomials that are orthonormal over the training points, in which fitting loses no digits."""

from dataclasses import dataclass

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.data import Data
from algorithms.core.wording import count
from algorithms.numerics.polynomial import HUGE, Polynomial, beyond_range, monomials, substitution


@dataclass(frozen=True, eq=False)
class Basis:
    """R polynomials, the first constant, with ΨᵀΨ + λWᵀW = I.

    Ψ holds their values and W their penalised coefficients, so the normal equations are as well
    conditioned as they can be. R < M where the points leave some coefficients undecided.
    """

    values: Floats  # Ψ: N × R
    members: Polynomial  # with R outputs
    centred_terms: Floats  # N × M

    def outputs(self, weights: Polynomial, X: Floats) -> Floats:
        """`weights` at the training points `X`, without a new feature map where this one suits."""
        own = self.members
        if np.array_equal([weights.origin, weights.scale], [own.origin, own.scale]):
            return self.centred_terms @ weights.centred
        return weights(X)

    def combined(self, v: Floats) -> Polynomial:
        own = self.members
        return Polynomial(own.degree, own.coefficients @ v, own.centred @ v, own.origin, own.scale)

    def notes(self) -> tuple[str, ...]:
        M, R = self.members.coefficients.shape
        if R == M:
            return ()
        cause = "an input is constant, or there are too few distinct points, or inputs repeat"
        if len(self.values) < M:
            cause = f"there {'is' if R == 1 else 'are'} only {count(len(self.values), 'point')}"
        return (
            f"The points decide only {R} of the {M} coefficients, because {cause}. Many answers "
            "fit equally well, and this is one of them. Add points or a penalty, or use fewer "
            "terms.",
        )


def basis(data: Data, degree: int, penalty: float) -> Basis:
    return data.cached(("basis", degree, penalty), lambda: _orthonormal(data.X, degree, penalty))


def _orthonormal(X: Floats, degree: int, penalty: float) -> Basis:
    from scipy.linalg import qr

    X = np.asfortranarray(X)  # everything below works down the columns
    origin = X[0] + (X - X[0]).mean(axis=0)
    spread = np.maximum(X.max(axis=0) - origin, origin - X.min(axis=0))
    scale = np.where(spread > 0, spread, 1.0)
    with np.errstate(over="ignore"):
        in_x = substitution(-origin / scale, 1 / scale, degree)
    if not (np.abs(in_x) <= HUGE).all():
        raise beyond_range(degree)
    values = centred_terms = monomials((X - origin) / scale, degree)
    in_z = np.eye(len(in_x))
    if penalty and degree > 1:
        in_x, in_z = _with_separate_penalties(origin, scale, degree)
        values = values @ in_z

    # The constant is not penalised, so it is taken out by centring the other columns.
    N, M = values.shape
    means = values[:, 1:].mean(axis=0)
    columns = values[:, 1:] - means
    if penalty:
        columns = np.vstack([np.diag(np.sqrt(penalty) * _lengths(in_x[1:, 1:])), columns])
    sizes = np.maximum(_lengths(columns), np.sqrt(N) * np.abs(means))
    sizes[sizes == 0] = 1
    columns /= sizes
    Q, R = qr(columns, mode="economic", overwrite_a=True, check_finite=False)
    U, s, Vt = np.linalg.svd(R, full_matrices=False)
    kept = s > np.finfo(float).eps * max(N, M, 100)
    if kept.sum() == M - 1:
        inverse = np.linalg.inv(R)
    else:
        Q, inverse = Q @ U[:, kept], Vt[kept].T / s[kept]

    mix = np.zeros((M, 1 + kept.sum()))
    mix[1:, 1:] = inverse / sizes[:, None]
    mix[0] = np.r_[1 / np.sqrt(N), -means @ mix[1:, 1:]]
    members = Polynomial(degree, in_x @ mix, in_z @ mix, origin, scale)
    return Basis(np.column_stack([np.full(N, mix[0, 0]), Q[-N:]]), members, centred_terms)


def _with_separate_penalties(origin: Floats, scale: Floats, degree: int) -> tuple[Floats, Floats]:
    """Polynomials whose coefficients in x are orthonormal, and whose terms in z are triangular.

    The entries span many powers of ten. QR keeps the small ones if it takes the largest rows
    and columns first.
    """
    from scipy.linalg import qr

    to_z = substitution(origin, scale, degree)
    table = to_z[1:, 1:].T
    rows = np.argsort(-np.abs(table).max(axis=1), kind="stable")
    Q, R, columns = qr(table[rows], pivoting=True)
    in_x, in_z = np.eye(len(to_z)), np.eye(len(to_z))
    in_x[1 + rows, 1:], in_z[1 + columns, 1:] = Q, R.T
    in_x[0, 1:] = -to_z[0, 1:] @ in_x[1:, 1:]
    return in_x, in_z


def _lengths(columns: Floats) -> Floats:
    lengths: Floats = np.sqrt(np.einsum("nm,nm->m", columns, columns))
    return lengths
