"""The lasso by coordinate descent, finished by solving for the weights that are not 0."""

from dataclasses import dataclass

import numpy as np

from algorithms.core.algorithm import Algorithm
from algorithms.core.arrays import Floats
from algorithms.core.data import Data
from algorithms.core.errors import InputError
from algorithms.core.init import Init
from algorithms.core.learner import Rows
from algorithms.core.model import regression_scores
from algorithms.core.parameters import Real, Whole, declare, tolerance
from algorithms.core.rounding import snap_to_zero
from algorithms.core.state import State
from algorithms.learners.least_squares import RegressionModel, deviations
from algorithms.numerics.lasso import Sums
from algorithms.numerics.polynomial import Polynomial, features
from algorithms.textbook import lasso
from algorithms.textbook.least_squares import sums_of_products
from algorithms.textbook.ties import CLOSE

MOST_TERMS = 3000
PLAIN_PASSES = 4  # after these, each pass is followed by a solve


@dataclass(frozen=True, eq=False, kw_only=True)
class LassoState(State):
    coefficients: Floats  # b, then w
    summed: bool = False  # whether S and s have been found
    weight: int = -1  # the one that moved last, from 0
    passes: int = 0  # finished ones


@dataclass(frozen=True, kw_only=True)
class Lasso(Algorithm[LassoState, RegressionModel]):
    id = "lasso"
    title = "Lasso"
    summary = "Least squares with a penalty on Σ|w|, which sets the least useful weights to 0."
    task = "regress"
    preset = "line"
    starts_from = ("coefficients",)

    penalty: float = declare(
        1.0,
        Real(
            "Lasso penalty",
            symbol="λ",
            least=0,
            most=1e200,
            slider=(0.001, 1000),
            log=True,
            help="Adds λ Σ|w| to half the sum of squared residuals. The constant is not "
            "penalised. scikit-learn's alpha is λ/N.",
        ),
    )
    degree: int = declare(
        1,
        Whole(
            "Degree",
            least=1,
            most=12,
            slider=(1, 10),
            help="The highest power of the inputs. The lasso chooses among the terms.",
        ),
    )
    tol: float = declare(
        1e-10,
        tolerance(
            "Stop when no weight's next move would change the fit by more than this "
            "fraction of the targets' standard deviation."
        ),
    )

    def parameters_with_units(self) -> tuple[str, ...]:
        return ("penalty",)

    @property
    def origin_matters(self) -> bool:
        return self.degree > 1

    def sums(self, data: Data) -> Sums:
        def make() -> Sums:
            Phi = features(data, self.degree)[:, 1:]
            if Phi.shape[1] > MOST_TERMS:
                raise InputError(
                    f"There are {data.p:,} columns, and the lasso takes at most {MOST_TERMS:,}. "
                    "Use fewer."
                )
            centred, t = deviations(Phi), deviations(data.t)
            sizes, spread = np.linalg.norm(centred, axis=0), float(np.linalg.norm(t))
            S = snap_to_zero(sums_of_products(centred, centred), np.outer(sizes, sizes))
            s = snap_to_zero(sums_of_products(centred, t), sizes * spread)
            means = snap_to_zero(Phi.mean(axis=0), np.abs(Phi).max(axis=0))
            mean = float(snap_to_zero(data.t.mean(), np.abs(data.t).max()))
            return Sums(S, s, means, mean, spread)

        return data.cached(("lasso sums", self.degree), make)

    def start(self, data: Data, init: Init | None = None) -> LassoState:
        sums = self.sums(data)
        if init is None:
            return LassoState(coefficients=np.zeros(len(sums.s) + 1))
        old, M = init.state, len(sums.s) + 1
        if not isinstance(old, LassoState) or len(old.coefficients) <= data.p:
            return LassoState(coefficients=init.array("coefficients", (M,)))
        given = np.append(old.coefficients, np.zeros(M))[:M]  # the degree may have changed
        if old.status != "converged":
            return LassoState(coefficients=given)
        best = sums.minimum(given[1:], self.penalty, self.tol)
        return self._settled(
            data, LassoState(coefficients=self._with_constant(data, best), summed=True)
        )

    def advance(self, data: Data, state: LassoState, choice: Rows | None = None) -> LassoState:
        sums, w = self.sums(data), state.coefficients[1:].copy()
        if not state.summed:
            return state.then("sums", coefficients=self._with_constant(data, w), summed=True)
        # The first pass tries every weight, and later ones skip those that would not move.
        moving = sums.movers(w, self.penalty, self.tol)
        waiting = np.flatnonzero(moving | (state.passes == 0))
        waiting, passes = waiting[waiting > state.weight], state.passes
        if not len(waiting):
            waiting, passes = np.flatnonzero(moving), passes + 1
            if passes >= PLAIN_PASSES and w.any():
                best = self._with_constant(data, sums.with_signs(w, self.penalty))
                state = state.then("solve", coefficients=best, weight=-1, passes=passes)
                return self._settled(data, state)
        j = int(waiting[0])
        w[j] = lasso.best_weight(sums.S, sums.s, w, j, self.penalty)
        if abs(w[j]) * sums.S[j, j] <= CLOSE * 1e-3 * self.penalty:  # ρ = λ on paper
            w[j] = 0
        moved = self._with_constant(data, w)
        state = state.then("coordinate", coefficients=moved, weight=j, passes=passes)
        return self._settled(data, state)

    def model(self, data: Data, state: LassoState) -> RegressionModel:
        polynomial = Polynomial.plain(state.coefficients, data.p, self.degree)
        return RegressionModel(p=data.p, coefficients=state.coefficients, polynomial=polynomial)

    def outputs(self, data: Data, state: LassoState, model: RegressionModel) -> Floats:
        return features(data, self.degree) @ state.coefficients

    def measure(self, data: Data, state: LassoState, model: RegressionModel) -> dict[str, float]:
        y, w = self.outputs(data, state, model), state.coefficients[1:]
        loss = lasso.objective(y, data.t, w, self.penalty) / data.N
        return regression_scores(y, data) | {"loss": loss, "nonzero": int(np.count_nonzero(w))}

    def _with_constant(self, data: Data, w: Floats) -> Floats:
        sums = self.sums(data)
        b = snap_to_zero(sums.mean - w @ sums.means, abs(sums.mean))
        return np.append(b, w) + 0.0

    def _settled(self, data: Data, state: LassoState) -> LassoState:
        sums, w = self.sums(data), state.coefficients[1:]
        if sums.movers(w, self.penalty, self.tol).any():
            return state
        if not w.any() and sums.s.any():
            return state.ended(
                "converged",
                "The penalty outweighs every term, so every weight is 0 and the fit is the mean. "
                "Lower λ to let some in.",
            )
        return state.ended("converged", "No weight can lower E by moving, so this is the minimum.")
