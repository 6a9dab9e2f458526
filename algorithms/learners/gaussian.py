"""The maximum-likelihood Gaussian, with the points arriving one at a time."""

from dataclasses import dataclass

import numpy as np

from algorithms.core.algorithm import Algorithm
from algorithms.core.arrays import Floats
from algorithms.core.data import Data
from algorithms.core.init import Init
from algorithms.core.learner import Rows
from algorithms.core.model import Clusterer
from algorithms.core.parameters import Flag, declare
from algorithms.core.rounding import snap_to_zero, snapped_squares
from algorithms.core.state import State
from algorithms.core.wording import count, show
from algorithms.learners import covariance as cov
from algorithms.numerics.gaussian import (
    floored,
    floors,
    log_joint,
    mahalanobis,
)
from algorithms.textbook import gaussian


@dataclass(frozen=True, eq=False, kw_only=True)
class GaussianModel(Clusterer):
    mean: Floats  # p
    covariance: Floats  # p × p

    def output(self, X: Floats) -> Floats:
        """ln N(x | m, C), as the score of the only cluster: N × 1."""
        return log_joint(X, np.ones(1), self.mean[None], self.covariance[None])

    def scores(self, data: Data) -> dict[str, float]:
        return _likelihoods(float(self.output(data.X).sum()), data.N)


def _likelihoods(total: float, N: int) -> dict[str, float]:
    return {"log_likelihood": total, "mean_log_likelihood": total / N}


@dataclass(frozen=True, eq=False, kw_only=True)
class GaussianState(State):
    seen: int  # the first so many rows have arrived; none, while a guess is on show
    origin: Floats  # p: the mean is kept as a shift from here, to lose no digits far from zero
    shift: Floats  # p
    scatter: Floats  # p × p: S = Σ (x − m)(x − m)ᵀ
    guess: Floats | None = None  # p × p: the user's own covariance


def likelihood_terms(
    data: Data, state: GaussianState, model: GaussianModel
) -> tuple[int, float, float]:
    """N, ln det 2πC and Σ d², over the points that have arrived. A guess is scored on them all."""
    log_det = data.p * float(np.log(2 * np.pi)) + gaussian.log_determinant(model.covariance)
    if state.seen == 0:
        squares = mahalanobis(data.X, model.mean[None], model.covariance[None]).sum()
        return data.N, log_det, float(squares)
    # Σ d² = tr C⁻¹S, which needs no pass over the points.
    return state.seen, log_det, float(np.trace(np.linalg.solve(model.covariance, state.scatter)))


@dataclass(frozen=True, kw_only=True)
class GaussianML(Algorithm[GaussianState, GaussianModel]):
    id = "gaussian-ml"
    title = "One Gaussian (maximum likelihood)"
    summary = "Takes the points one at a time, and keeps the Gaussian that makes them likeliest."
    task = "cluster"
    preset = "overlapping"
    starts_from = ("mean", "covariance")

    unbiased: bool = declare(
        False,
        Flag(
            "Unbiased (divide by N − 1)",
            help="Dividing the scatter by N gives the likeliest covariance, which is too small on "
            "average. Dividing by N − 1 corrects that.",
        ),
    )
    floor: float = declare(0.0, cov.FLOOR)

    def start(self, data: Data, init: Init | None = None) -> GaussianState:
        cov.check_size(data, 1)
        if init is None:
            return self._checked(data, _after(data, 1).replace(touched=(0,)))
        old = init.state
        if not isinstance(old, GaussianState) or len(old.shift) != data.p:
            return self._guessed(data, init)
        if old.guess is not None:
            return old.replace(index=0, status="running", message="")
        state = _after(data, max(1, int((init.moved(np.arange(old.seen), data) >= 0).sum())))
        size = np.sqrt(np.diag(state.scatter))
        if (
            state.seen == old.seen
            and (state.origin == old.origin).all()
            and (np.abs(state.shift - old.shift) <= 1e-13 * size).all()
            and (np.abs(state.scatter - old.scatter) <= 1e-13 * np.outer(size, size)).all()
        ):  # the same points as before, so keep the very same rounding
            state = state.replace(shift=old.shift, scatter=old.scatter)
        return self._checked(data, state)

    def advance(
        self, data: Data, state: GaussianState, choice: Rows | None = None
    ) -> GaussianState:
        if state.seen == 0:
            return self._checked(
                data, _after(data, 1).replace(index=state.index).then("point", (0,))
            )
        row, n = state.seen, state.seen + 1
        shift, scatter = gaussian.add_point(
            state.shift, state.scatter, data.X[row] - state.origin, n
        )
        state = state.then("point", (row,), seen=n, shift=shift, scatter=snapped_squares(scatter))
        return self._checked(data, state)

    def model(self, data: Data, state: GaussianState) -> GaussianModel:
        covariance = self._covariance(data, state)[0] if state.guess is None else state.guess
        mean = snap_to_zero(state.origin + state.shift, np.abs(state.origin))
        return GaussianModel(p=data.p, mean=mean, covariance=covariance)

    def measure(self, data: Data, state: GaussianState, model: GaussianModel) -> dict[str, float]:
        n, log_det, squares = likelihood_terms(data, state, model)
        return _likelihoods(-(n * log_det + squares) / 2, n)

    def divisor(self, n: int) -> int:
        return max(n - 1, 1) if self.unbiased else n

    def _covariance(self, data: Data, state: GaussianState) -> tuple[Floats, bool]:
        covariance = state.scatter / self.divisor(state.seen)
        raised, flat = floored(covariance[None], floors(data, self.floor))
        return raised[0], bool(flat[0])

    def _checked(self, data: Data, state: GaussianState) -> GaussianState:
        if state.seen < data.N:
            return state
        if self._covariance(data, state)[1]:
            note = (
                "In some direction the points have less spread than the covariance floor "
                f"({show(floors(data, self.floor).min())}), which stands in for it. "
                "Add more points, or change the floor."
            )
            state = state.replace(notes=(note,))
        return state.ended(
            "converged", f"The estimates use all the data: {count(data.N, 'point')}."
        )

    def _guessed(self, data: Data, init: Init) -> GaussianState:
        """The user's own Gaussian, with the estimate for whatever was left out."""
        cov.check_names(init, self.starts_from)
        best = self.model(data, _after(data, data.N))
        mean = init.array("mean", (data.p,)) if "mean" in init.fields else best.mean
        guess = best.covariance
        if "covariance" in init.fields:
            guess = cov.given_covariances(init, "covariance", guess.shape)
        raised, notes = cov.conformed(guess[None], np.ones(1), "full", floors(data, self.floor))
        return GaussianState(
            seen=0,
            origin=mean,
            shift=np.zeros(data.p),
            scatter=np.zeros_like(guess),
            guess=raised[0],
            notes=notes,
        )


def _after(data: Data, n: int) -> GaussianState:
    """The estimates from the first n points, all at once."""
    shift, covariance = gaussian.estimate(data.X[:n] - data.X[0])
    return GaussianState(seen=n, origin=data.X[0], shift=shift, scatter=n * covariance)
