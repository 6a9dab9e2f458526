"""Linear regression: minimise ½ Σ (y_n − t_n)² + (λ/2) ‖w‖², exactly or by descent."""

from dataclasses import dataclass, field, replace

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.data import Data
from algorithms.core.init import Init
from algorithms.core.learner import Rows
from algorithms.core.model import INTERNAL, Regressor, regression_scores
from algorithms.core.parameters import RIDGE, Choice, Whole, declare, tolerance
from algorithms.core.wording import show
from algorithms.learners.descent import DESCENTS, EVERY_ROW, FINEST, RATE, Descent, DescentState
from algorithms.numerics.basis import basis
from algorithms.numerics.polynomial import Polynomial, features
from algorithms.textbook import least_squares


@dataclass(frozen=True, eq=False, kw_only=True)
class RegressionModel(Regressor):
    coefficients: Floats  # the constant, then rising powers or columns
    polynomial: Polynomial = field(repr=False, metadata=INTERNAL)

    def output(self, X: Floats) -> Floats:
        return self.polynomial(X)


def deviations(values: Floats) -> Floats:
    """Each value less its column's mean, with no digits lost far from zero."""
    shifted = values - values[0]
    centred: Floats = shifted - shifted.mean(axis=0)
    return centred


@dataclass(frozen=True, kw_only=True)
class LinearRegression(Descent[RegressionModel]):
    id = "linear-regression"
    title = "Linear regression"
    summary = "Fits the line or polynomial with the least sum of squared residuals."
    task = "regress"
    preset = "line"
    starts_from = ("coefficients",)
    target_units_matter = False

    solver: str = declare(
        "exact",
        Choice(
            "Solver",
            options={"exact": "Exact", **DESCENTS},
            help="Solve for the minimum directly, or walk down to it using all the points or one "
            "point at each step.",
        ),
    )
    degree: int = declare(
        1,
        Whole(
            "Degree",
            most=20,
            slider=(0, 12),
            help="The highest power of the inputs. 1 is a straight line. Too low a degree "
            "underfits, and too high a one follows the noise.",
        ),
    )
    penalty: float = declare(0.0, RIDGE)
    rate: float = declare(0.1, RATE)
    tol: float = declare(
        1e-6,
        tolerance(
            "Stop when the fit is within this fraction of the targets' standard deviation "
            "of the best one.",
            when={"solver": ("gd", "sgd")},
        ),
    )

    @property
    def ridge(self) -> float:
        return self.penalty

    def losses(self, data: Data, y: Floats) -> Floats:
        return least_squares.losses(y, data.t)

    def slopes(self, data: Data, y: Floats, rows: slice = EVERY_ROW) -> Floats:
        return least_squares.slopes(y, data.t[rows])

    def start(self, data: Data, init: Init | None = None) -> DescentState:
        M = features(data, self.degree).shape[1]
        weights = None if init is None else self.earlier_weights(init, "coefficients", (data.p,))
        if weights is None:
            given = np.zeros(M) if init is None else init.array("coefficients", (M,))
            weights = Polynomial.plain(given, data.p, self.degree)
        notes = basis(data, self.degree, self.penalty).notes()
        return self.started(data, weights, init).replace(notes=notes)

    def advance(self, data: Data, state: DescentState, choice: Rows | None = None) -> DescentState:
        if self.solver != "exact":
            return self.descend(data, state, choice)
        x = features(data, self.degree)
        if state.phase == "start":
            level = np.r_[least_squares.mean(data.t), np.zeros(x.shape[1] - 1)]
            state = state.then("means", weights=Polynomial.plain(level, data.p, self.degree))
            if self.degree == 0:
                return state.ended("converged", "The best constant is the mean of the targets.")
            return state
        if state.phase == "means":
            s = least_squares.sums_of_products(x[:, 1:] - x[0, 1:], data.t - data.t[0])
            return state.then("sums", found=s)
        return state.then("solve", weights=self.solution(data)).ended(
            "converged", "Solved exactly: no other coefficients give a lower loss."
        )

    def solution(self, data: Data) -> Polynomial:
        """The minimum, solved in a basis in which the normal equations lose no digits."""

        def solve() -> Polynomial:
            own = basis(data, self.degree, self.penalty)
            Phi, W = own.values[:, 1:], np.sqrt(self.penalty) * own.members.coefficients[1:, 1:]
            S = least_squares.sums_of_products(Phi, Phi)
            s = least_squares.sums_of_products(Phi, data.t - data.t[0])
            best = own.combined(np.r_[0, least_squares.solve(S, s, W.T @ W)])
            level = np.r_[data.t.mean(), np.zeros(len(best.centred) - 1)]
            return replace(
                best, coefficients=best.coefficients + level, centred=best.centred + level
            )

        return data.cached(("least squares", self.degree, self.penalty), solve)

    def model(self, data: Data, state: DescentState) -> RegressionModel:
        weights = state.weights
        return RegressionModel(p=data.p, coefficients=weights.coefficients, polynomial=weights)

    def measure(self, data: Data, state: DescentState, model: RegressionModel) -> dict[str, float]:
        y = model.output(data.X)
        return regression_scores(y, data) | {"loss": self.mean_loss(data, y, model.coefficients)}

    def measure_held_out(
        self, held_out: Data, state: DescentState, model: RegressionModel
    ) -> dict[str, float]:
        scores = model.scores(held_out)
        return scores | {"loss": 0.5 * scores["rmse"] ** 2}

    def settled(self, data: Data, state: DescentState, y: Floats, gain: float) -> DescentState:
        # In a narrow valley the gradient is small far from the minimum, so measure the distance.
        best = self.solution(data)
        fitted, size = data.cached(
            ("fitted", self.degree, self.penalty),
            lambda: (best(data.X), float(deviations(data.t).std() or abs(data.t[0]) or 1)),
        )
        away = np.sum((y - fitted) ** 2)
        away += 2 * self.penalty_term(state.weights.coefficients - best.coefficients)
        if np.sqrt(away / data.N) <= max(self.tol, FINEST) * size:
            return state.ended("converged", "The fit is within the tolerance of the best one.")
        return state

    def rate_advice(self, data: Data) -> str:
        x = features(data, self.degree)
        if self.solver == "gd":
            hessian = (x.T @ x + self.penalty * np.diag(np.arange(x.shape[1]) > 0)) / data.N
            curvature = np.linalg.eigvalsh(hessian)[-1]
        else:
            curvature = np.sum(x**2, axis=1).max() + self.penalty / data.N
        return f"Lower the rate below {show(2 / curvature)}, or use the exact solver."
