"""Principal components, one at a time: power iteration, then deflation."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from algorithms.core.algorithm import Algorithm
from algorithms.core.arrays import Floats, as_points, random_stream
from algorithms.core.data import Data
from algorithms.core.errors import InputError
from algorithms.core.init import Init
from algorithms.core.learner import Rows
from algorithms.core.model import RUNNERS_UP, Clusterer, Columns
from algorithms.core.parameters import Whole, declare, tolerance
from algorithms.core.rounding import snap_to_zero, snapped_squares
from algorithms.core.state import State
from algorithms.core.wording import count, show, subscript
from algorithms.textbook import pca
from algorithms.textbook.ties import first_smallest

MOST_COLUMNS = 2000
PLAIN_STEPS, MOST_STEPS = 20, 80  # for a direction; each after the plain ones squares the matrix
MOST_POLISHED = 20  # columns
NEGLIGIBLE = 1e-8  # a part of a unit vector that no figure would show
ROUNDING = 1e-15  # of the total variance


@dataclass(frozen=True, eq=False, kw_only=True)
class Components(Clusterer):
    """It has no clusters to tell apart, so `predict` gives 0 everywhere."""

    mean: Floats  # p
    directions: Floats  # k × p
    variances: Floats  # k

    def transform(self, X: ArrayLike) -> Floats:
        """Each point's coordinates along the directions: N × k."""
        return pca.coordinates(self.inputs(X), self.mean, self.directions)

    def inverse_transform(self, Z: ArrayLike) -> Floats:
        """The points with these coordinates, in the user's units."""
        X = pca.rebuilt(as_points(Z, len(self.directions), "Z"), self.mean, self.directions)
        return X if self.scaling is None else self.scaling.undo(X)

    def answers(self, X: ArrayLike) -> Floats:
        return self.transform(X)

    def answer_columns(self, X: ArrayLike) -> Columns:
        return [(f"z{k}", z) for k, z in enumerate(self.transform(X).T, 1)]

    def answer_in_words(self, x: Floats) -> tuple[str, str]:
        z = enumerate(self.transform(x)[0, :RUNNERS_UP], 1)
        return "Its coordinates", "\n".join(f"z{subscript(k)} = {show(own)}" for k, own in z)

    def rebuilt(self, X: Floats, k: int | None = None) -> Floats:
        """From the first k directions, in the model's own units."""
        U = self.directions[:k]
        return pca.rebuilt(pca.coordinates(X, self.mean, U), self.mean, U)

    def output(self, X: Floats) -> Floats:
        """Minus the squared distance from each point to the same point rebuilt: N × 1."""
        centred = X - self.mean
        misses = centred - centred @ self.directions.T @ self.directions
        squares = np.sum(misses**2, axis=1, keepdims=True)
        return -snap_to_zero(squares, 1e-10 * np.sum(centred**2, axis=1, keepdims=True)) + 0.0

    def scores(self, data: Data) -> dict[str, float]:
        return {"reconstruction_error": float(-self.output(data.X).mean()) + 0.0}


@dataclass(frozen=True, eq=False, kw_only=True)
class PCAState(State):
    directions: Floats  # those that have been found, then the one that is turning
    found: int = 0
    turns: int = 0  # of the one that is turning
    covariance_known: bool = False


def at_right_angles(u: Floats, U: Floats) -> Floats:
    """What is left of u, or of each of its rows, once its parts along the rows of U are gone."""
    return u - u @ U.T @ U


def _unit(u: Floats, U: Floats) -> Floats:
    u = at_right_angles(at_right_angles(u, U), U)  # twice, for what rounding leaves of them
    return snap_to_zero(u / np.linalg.norm(u), 1.0)


@dataclass(frozen=True, kw_only=True)
class PCA(Algorithm[PCAState, Components]):
    id = "pca"
    title = "Principal components (PCA)"
    summary = "Finds the directions in which the points vary most, and rebuilds them from those."
    task = "cluster"
    preset = "parallel"
    starts_from = ("directions",)

    components: int = declare(
        1,
        Whole(
            "Components",
            symbol="k",
            least=1,
            most=MOST_COLUMNS,
            slider=(1, 20),
            help="How many directions to keep.",
        ),
    )
    tol: float = declare(
        1e-10,
        tolerance(
            "A direction is found when the next step would turn it by less than this many radians."
        ),
    )

    def mean(self, data: Data) -> Floats:
        def make() -> Floats:
            mean = data.X[0] + (data.X - data.X[0]).mean(axis=0)
            return snap_to_zero(mean, np.abs(data.X).max(axis=0))

        return data.cached("mean", make)

    def covariance(self, data: Data) -> Floats:
        def make() -> Floats:
            C = pca.covariance(data.X - data.X[0])
            return snapped_squares(C)

        return data.cached("covariance", make)

    def total(self, data: Data) -> float:
        return float(np.trace(self.covariance(data)))

    def eigenvalues(self, data: Data) -> Floats:
        """Largest first. They tell when a start had no part along the direction sought."""
        C = self.covariance(data)
        return data.cached("eigenvalues", lambda: np.linalg.eigvalsh(C)[::-1].astype(float))

    def remaining(self, data: Data, state: PCAState) -> Floats:
        """C, deflated by the directions found."""
        U = state.directions[: state.found]

        def make() -> Floats:
            C = self.covariance(data)
            for u in U:
                C = pca.deflated(C, u)
            # What rounding leaves along them could outgrow a small eigenvalue.
            return at_right_angles(at_right_angles(C, U).T, U)

        return data.recent("deflated", U.tobytes(), make)

    def multiplier(self, data: Data, state: PCAState) -> Floats:
        """What the next step multiplies by: the deflated C or a power of it, rescaled."""
        C = self.remaining(data, state)
        powers: dict[int, Floats] = data.latest("powers", (C,), dict)
        wanted = max(state.turns + 1 - PLAIN_STEPS, 0)
        done = max((n for n in powers if n <= wanted), default=0)
        power = powers[done] if done else C / np.abs(C).max()
        for _ in range(done, wanted):
            power = pca.squared(power)
        powers.clear()
        powers[wanted] = power
        return power

    def start(self, data: Data, init: Init | None = None) -> PCAState:
        self._check(data)
        if init is None:
            return self._with_next(data, PCAState(directions=np.empty((0, data.p))))
        old, given = init.state, self._given(data, init)
        if not isinstance(old, PCAState):
            return PCAState(directions=given, covariance_known=True)
        state = PCAState(directions=given[:1], covariance_known=old.covariance_known)
        wanted = self.components if old.status == "converged" else old.found
        while state.found < wanted and state.status == "running":
            state = self.advance(data, state)
        if state.status == "running" and state.found == old.found:
            U = state.directions[: state.found]
            if np.linalg.norm(at_right_angles(given[-1], U)) > 1e-6:
                state = state.replace(directions=np.vstack([U, _unit(given[-1], U)]))
        return state.replace(index=0, phase="start")

    def advance(self, data: Data, state: PCAState, choice: Rows | None = None) -> PCAState:
        if not state.covariance_known:
            self.covariance(data)
            return state.then("covariance", covariance_known=True)
        U, u = state.directions[: state.found], state.directions[state.found]
        if not self._is_still(data, state):
            turned = _unit(pca.power_step(self.multiplier(data, state), u), U)
            phase = "multiply" if state.turns < PLAIN_STEPS else "square"
            return state.then(phase, directions=np.vstack([U, turned]), turns=state.turns + 1)
        best, variance = self.eigenvalues(data)[state.found], self._variance(data, u)
        if state.turns < MOST_STEPS and variance < best * (1 - 1e-6 - self.tol) - self._dust(data):
            fresh = _unit(random_stream(0, state.found, state.index).normal(size=data.p), U)
            return state.then("restart", directions=np.vstack([U, fresh]), turns=state.turns + 1)
        u = self._polished(data, u, U)
        u = u * np.sign(u[first_smallest(-np.abs(u).round(8))]) + 0.0
        later = state.directions[state.found + 1 :]
        state = state.then("deflate", directions=np.vstack([U, u]), found=state.found + 1, turns=0)
        if state.found < self.components:
            return self._with_next(data, state, later)
        return state.replace(notes=self._notes(data)).ended(
            "converged", "Every direction is an eigenvector of the covariance."
        )

    def model(self, data: Data, state: PCAState) -> Components:
        variances = np.array([self._variance(data, u) for u in state.directions])
        return Components(
            p=data.p, mean=self.mean(data), directions=state.directions, variances=variances
        )

    def measure(self, data: Data, state: PCAState, model: Components) -> dict[str, float]:
        total, kept = self.total(data), float(model.variances.sum())
        lost = float(snap_to_zero(total - kept, 100 * total))
        return {"explained": min(kept / total, 1.0), "reconstruction_error": lost}

    def measure_held_out(
        self, held_out: Data, state: PCAState, model: Components
    ) -> dict[str, float]:
        scores, total = model.scores(held_out), np.sum((held_out.X - model.mean) ** 2) / held_out.N
        return scores | {"explained": float(1 - scores["reconstruction_error"] / (total or 1))}

    def _check(self, data: Data) -> None:
        if data.p > MOST_COLUMNS:
            raise InputError(
                f"There are {data.p:,} columns, and PCA takes at most {MOST_COLUMNS:,}, since it "
                "holds their covariance. Use fewer."
            )
        if self.components > data.p:
            raise InputError(
                f"Points with {count(data.p, 'column')} have only {count(data.p, 'component')}. "
                f"Lower Components to {data.p}, or use more columns."
            )
        if not self.total(data):
            raise InputError(
                "The points do not vary, so no direction is better than another. Add points in "
                "other places."
            )

    def _given(self, data: Data, init: Init) -> Floats:
        shape = np.shape(np.array(init.fields.get("directions", ()), dtype=object))
        shape = (data.p,) if shape == (data.p,) else (max([*shape[:1], 1]), data.p)
        U = np.empty((0, data.p))
        for u in init.array("directions", shape).reshape(-1, data.p)[: self.components]:
            u = u / (np.abs(u).max() or 1)
            if np.linalg.norm(at_right_angles(u, U)) < 1e-9:
                raise InputError(
                    "A starting direction is zero, or adds nothing to those before it. Give "
                    "directions that differ."
                )
            U = np.vstack([U, _unit(u, U)])
        return U

    def _with_next(self, data: Data, state: PCAState, given: Floats | None = None) -> PCAState:
        """The next search starts from the direction given, or along the column that varies most."""
        U = state.directions
        if given is None or not len(given):
            free = 1 - np.sum(U**2, axis=0)
            left = np.diag(self.remaining(data, state)).clip(self._dust(data))
            given = np.eye(1, data.p, first_smallest(-left * (free > 0.1 / data.p)))
        return state.replace(directions=np.vstack([U, _unit(given[0], U), given[1:]]))

    def _polished(self, data: Data, u: Floats, U: Floats) -> Floats:
        """Without what the tolerance leaves of other eigenvectors, where paper has 0."""
        if data.p > MOST_POLISHED:
            return u
        V = np.linalg.eigh(self.covariance(data))[1]
        parts = u @ V
        return _unit(u - V @ (parts * (np.abs(parts) < NEGLIGIBLE)), U)

    def _dust(self, data: Data) -> float:
        return ROUNDING * data.p * self.total(data)

    def _variance(self, data: Data, u: Floats) -> float:
        C = self.covariance(data)
        size = float(np.abs(u) @ np.sqrt(np.diag(C))) ** 2
        return float(snap_to_zero(pca.variance_along(C, u), size))

    def _is_still(self, data: Data, state: PCAState) -> bool:
        u = state.directions[state.found]
        v = self.remaining(data, state) @ u / self.total(data)
        sideways = np.linalg.norm(at_right_angles(v, state.directions[: state.found + 1]))
        return bool(sideways <= self.tol * (u @ v) + ROUNDING or state.turns >= MOST_STEPS)

    def _notes(self, data: Data) -> tuple[str, ...]:
        values = self.eigenvalues(data)[: self.components + 1]
        equal = np.flatnonzero(-np.diff(values) <= 1e-9 * values[:-1] + self._dust(data))
        if not len(equal):
            return ()
        return (
            f"Components {equal[0] + 1} and {equal[0] + 2} have the same variance, so any "
            "directions at right angles in their plane would do as well.",
        )
