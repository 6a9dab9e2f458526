"""Logistic regression: minimise Σ ln(1 + exp(−t_n y_n)) + λ‖w‖², or softmax for more classes."""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.arrays import Floats
from algorithms.core.data import Data
from algorithms.core.errors import InputError
from algorithms.core.init import Init
from algorithms.core.learner import Rows
from algorithms.core.model import INTERNAL, Classifier, classification_scores
from algorithms.core.parameters import Choice, Real, Whole, declare, tolerance
from algorithms.core.rounding import snapped_products, snapped_weights
from algorithms.core.scaling import mostly_tiny, scaling_advice, telling_but_tiny, too_small
from algorithms.learners.descent import DESCENTS, EVERY_ROW, FINEST, RATE, Descent, DescentState
from algorithms.numerics.basis import basis
from algorithms.numerics.polynomial import Polynomial, features, monomials
from algorithms.textbook import descent, logistic

MOST_WEIGHTS, MOST_CLASSES = 2000, 100  # for Newton's method
MOST_NEWTON_STEPS = 300
ROUNDING = 1e-13  # the relative error of a loss
GROWTH = (
    "so with no penalty the weights grow for ever and there is no best answer. Set the penalty λ "
    "above 0."
)
SEPARABLE = f"The classes are separable, {GROWTH}"
PARTLY_SEPARABLE = f"Some of the points are perfectly separable from another class, {GROWTH}"
BARELY_HELD = (
    "The classes are separable, and the penalty is too small to stop the weights growing before "
    "the loss vanishes. Raise the penalty λ."
)


@dataclass(frozen=True, eq=False, kw_only=True)
class LogisticModel(Classifier):
    w: Floats  # one for each term but the constant; with K > 2 classes, K rows of them
    b: float | Floats
    polynomial: Polynomial = field(repr=False, metadata=INTERNAL)

    def output(self, X: Floats) -> Floats:
        return self.polynomial(X)

    def term_sizes(self, X: Floats) -> Floats:
        own = self.polynomial
        sizes = np.abs(monomials(X, own.degree)) @ np.abs(own.coefficients)
        return np.asarray(sizes.reshape(len(X), -1).max(axis=1))

    def probabilities(self, X: ArrayLike) -> Floats:
        """N × K, in the order of `classes`."""
        return logistic.probabilities(self.decision(X))


@dataclass(frozen=True, kw_only=True)
class LogisticRegression(Descent[LogisticModel]):
    id = "logistic"
    title = "Logistic regression"
    summary = "Turns a weighted sum into a probability, and makes the labels as likely as it can."
    task = "classify"
    preset = "overlapping"
    starts_from = ("w", "b")

    solver: str = declare(
        "newton",
        Choice(
            "Solver",
            options={"newton": "Newton", **DESCENTS},
            help="Newton's method uses the curvature and needs few steps. The others follow the "
            "gradient of all the points, or of one point at each step.",
        ),
    )
    degree: int = declare(
        1,
        Whole(
            "Degree",
            least=1,
            most=20,
            slider=(1, 8),
            help="The highest degree of the products of inputs that are weighted. 1 gives a "
            "straight boundary, and 2 a conic.",
        ),
    )
    penalty: float = declare(
        0.5,
        Real(
            "Penalty",
            symbol="λ",
            least=0,
            slider=(1e-4, 100),
            log=True,
            help="Adds λ‖w‖² to the summed loss, which keeps the weights finite and the "
            "probabilities modest. The constant b is not penalised.",
        ),
    )
    rate: float = declare(0.5, RATE)
    tol: float = declare(
        1e-4, tolerance("Stop when a Newton step changes no point's output y by more than this.")
    )

    @property
    def ridge(self) -> float:
        return 2 * self.penalty

    def parameters_with_units(self) -> tuple[str, ...]:
        return super().parameters_with_units() or ("penalty",)

    def unit_mismatch(self, data: Data) -> str:
        if self.solver != "newton":
            return super().unit_mismatch(data)
        # Newton's steps are the same in any units, and large columns only weaken the penalty.
        if too_small(data.X) or mostly_tiny(data.X):
            return "the columns are tiny"
        return "a column that tells the classes apart is tiny" * telling_but_tiny(
            data.X, data.labels
        )

    def losses(self, data: Data, y: Floats) -> Floats:
        return logistic.losses(y, data.labels)

    def slopes(self, data: Data, y: Floats, rows: slice = EVERY_ROW) -> Floats:
        return logistic.slopes(y, data.labels[rows])

    def start(self, data: Data, init: Init | None = None) -> DescentState:
        M, K = features(data, self.degree).shape[1], len(data.classes)
        if K > MOST_CLASSES or M * (K - 1) > MOST_WEIGHTS:
            raise InputError(
                f"{K} classes with {M} weights each are too many: the limits are {MOST_CLASSES} "
                f"classes and {MOST_WEIGHTS:,} weights. Check that the labels are classes rather "
                "than measurements, or use fewer terms."
            )
        outputs = () if K == 2 else (K,)
        weights = None if init is None else self.earlier_weights(init, "w", (data.p, *outputs))
        if weights is None:
            given = np.zeros((M, *outputs))
            if init is not None:
                given[1:] = init.array("w", (*outputs, M - 1)).T
                given[0] = init.array("b", outputs, default=np.zeros(outputs))
            weights = Polynomial.plain(given, data.p, self.degree)
        notes = basis(data, self.degree, self.penalty).notes()
        return self.started(data, weights, init).replace(notes=notes)

    def advance(self, data: Data, state: DescentState, choice: Rows | None = None) -> DescentState:
        if self.solver != "newton":
            return self.descend(data, state, choice)
        own, weights = basis(data, self.degree, self.penalty), state.weights
        y = own.outputs(weights, data.X)
        loss = self.mean_loss(data, y, weights.coefficients)
        if loss > 2 * np.log(len(data.classes)):
            return self._shrink(data, state, y)

        weights = _balanced(weights.about(own.members.origin, own.members.scale))
        v, promised = self._newton_step(data, y, weights.coefficients)
        step, dy = own.combined(v), own.values @ v
        for share in 0.5 ** np.arange(80):
            coefficients = weights.coefficients + share * step.coefficients
            if self.mean_loss(data, y + share * dy, coefficients) <= loss * (1 + ROUNDING):
                break
        reach = np.abs(features(data, self.degree)).max(axis=0)
        coefficients = snapped_weights(coefficients, reach, np.abs(y + share * dy).max())
        weights = replace(
            weights, coefficients=coefficients, centred=weights.centred + share * step.centred
        )
        state = state.then("newton", weights=weights, found=np.array([share]))
        if not self.penalty and self._separated(data, y + share * dy):
            return self._growing(state, loss)
        return self._judged(data, state, dy, promised, loss)

    def _judged(
        self, data: Data, state: DescentState, dy: Floats, promised: float, loss: float
    ) -> DescentState:
        """Ends the run if a Newton step that would change the outputs by `dy` shows cause."""
        if not self.penalty:
            # A direction that helps some points and harms none can be followed for ever.
            gains = logistic.margins(dy, data.labels)
            if promised < 1e-9 and gains.max() > 0.5 and gains.min() > -1e-5 * gains.max():
                return state.ended("limit", PARTLY_SEPARABLE)
        if self._arrived(dy, promised, loss):
            return state.ended("converged", "The loss is at its minimum: the weights have settled.")
        stalled = state.index >= MOST_NEWTON_STEPS
        if loss < 1e-12 or (stalled and loss * data.N < 0.5):  # one error alone costs ln 2
            return state.ended("limit", BARELY_HELD + scaling_advice(data.X))
        if stalled:
            return state.ended(
                "limit",
                "Rounding keeps Newton's method from settling. Raise the penalty or the tolerance, "
                f"or lower the degree.{scaling_advice(data.X)}",
            )
        return state

    def model(self, data: Data, state: DescentState) -> LogisticModel:
        weights = state.weights
        b, w = weights.coefficients[0], weights.coefficients[1:].T
        return LogisticModel(
            p=data.p, classes=data.classes, w=w, b=b if b.ndim else float(b), polynomial=weights
        )

    def measure(self, data: Data, state: DescentState, model: LogisticModel) -> dict[str, float]:
        y = model.output_on(data)
        loss = self.mean_loss(data, y, state.weights.coefficients)
        return classification_scores(y, data) | {"loss": loss}

    def measure_held_out(
        self, held_out: Data, state: DescentState, model: LogisticModel
    ) -> dict[str, float]:
        y, known = model.output_on(held_out), held_out.labels >= 0
        scores = classification_scores(y, held_out)
        if known.any():
            scores["loss"] = float(logistic.losses(y[known], held_out.labels[known]).mean())
        return scores

    def settled(self, data: Data, state: DescentState, y: Floats, gain: float) -> DescentState:
        if not self.penalty and self._separated(data, y):
            return self._growing(state, state.lowest)
        # A small gradient proves little, so ask Newton; but only once the loss has all but stopped.
        if abs(gain) <= self.tol**2 + ROUNDING:
            v, promised = self._newton_step(data, y, state.weights.coefficients)
            dy = basis(data, self.degree, self.penalty).values @ v
            if self._arrived(dy, promised, state.lowest):
                return state.ended("converged", "The outputs are within the tolerance of the best.")
        if state.since_best == 1 and self.solver == "sgd" and (cause := self._unbounded(data)):
            return state.replace(notes=tuple(dict.fromkeys([*state.notes, cause])))
        return state

    def limit_message(self, data: Data, state: DescentState) -> str:
        return self._unbounded(data) or super().limit_message(data, state)

    def _newton_step(self, data: Data, y: Floats, coefficients: Floats) -> tuple[Floats, float]:
        """−H⁻¹g in the orthonormal basis, and the fall in mean loss that it promises."""
        own = basis(data, self.degree, self.penalty)
        g = snapped_products(own.values, self.slopes(data, y))
        H = logistic.hessian(own.values, y)
        K, R = (1 if y.ndim == 1 else y.shape[1]), len(g)
        if self.penalty:
            W = own.members.coefficients[1:]
            g += self.ridge * W.T @ coefficients[1:]
            H += np.kron(np.eye(K), self.ridge * W.T @ W)
        if K > 1:  # Adding the same to every class changes no probability, so forbid it.
            g -= g.mean(axis=1, keepdims=True)
            H += np.kron(np.ones((K, K)), np.eye(R)) * H.diagonal().mean()
        damping = max(1e-14 * H.diagonal().max(), 1e-200)  # so that H always has an inverse
        v = descent.newton(g.T.ravel(), H, damping).reshape(g.T.shape).T
        return v, -0.5 * float(np.sum(g * v)) / data.N

    def _arrived(self, dy: Floats, promised: float, loss: float) -> bool:
        return bool(np.abs(dy).max() <= max(self.tol, FINEST) or promised <= 1e-22 * loss)

    def _shrink(self, data: Data, state: DescentState, y: Floats) -> DescentState:
        """Where the sigmoid is flat there is no curvature to use, so first come back from there."""
        coefficients, share = state.weights.coefficients, 0.5
        guessing = np.log(len(data.classes))  # the mean loss of zero weights
        while self.mean_loss(data, share * y, share * coefficients) > 1.5 * guessing:
            share /= 2
        return state.then("shrink", weights=state.weights.times(share), found=np.array([share]))

    def _separated(self, data: Data, y: Floats) -> bool:
        return bool(logistic.margins(y, data.labels).min() > 1e-9 * np.abs(y).max())

    def _growing(self, state: DescentState, loss: float) -> DescentState:
        """Lets the growth be seen for a while, and then stops it."""
        if loss < 1e-3 or state.index >= 1000:
            return state.ended("limit", SEPARABLE)
        return state

    def _unbounded(self, data: Data) -> str:
        """Why there is no minimum, or nothing if there is one."""

        def by_newton() -> str:
            newton = replace(self, solver="newton", tol=1e-4)
            state = newton.start(data)
            while state.status == "running":
                state = newton.advance(data, state)
            return state.message if state.message.endswith(GROWTH) else ""

        return "" if self.penalty else data.cached(("unbounded", self.degree), by_newton)


def _balanced(weights: Polynomial) -> Polynomial:
    """Softmax weights that sum to zero over the classes: the same model at the least penalty."""
    if weights.coefficients.ndim == 1:
        return weights
    return replace(
        weights,
        coefficients=weights.coefficients - weights.coefficients.mean(axis=1, keepdims=True),
        centred=weights.centred - weights.centred.mean(axis=1, keepdims=True),
    )
