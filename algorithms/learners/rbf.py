"""The RBF network g(x) = Σ w_j φ(‖x − m_j‖ / σ) + b: k-means for the m_j, then least squares."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from algorithms.core.algorithm import Algorithm
from algorithms.core.arrays import Floats
from algorithms.core.data import Data
from algorithms.core.errors import InputError
from algorithms.core.init import Init
from algorithms.core.learner import Rows
from algorithms.core.model import INTERNAL, Regressor
from algorithms.core.parameters import AUTO, RIDGE, SEED, Choice, Real, Whole, declare
from algorithms.core.state import State
from algorithms.core.wording import count, show
from algorithms.learners.kmeans import KMeans, KMeansState, squared_errors
from algorithms.learners.seeding import given_centres
from algorithms.textbook import rbf

FARTHEST = 1e40  # in widths; anything farther is held here, short of overflow
FILLS = 10  # the design matrix fills in at most this many steps


@dataclass(frozen=True, eq=False, kw_only=True)
class RBFModel(Regressor):
    centres: Floats  # M × p
    w: Floats  # M
    b: float
    sigma: float = field(metadata=INTERNAL)
    basis: str = field(metadata=INTERNAL)

    def design(self, X: Floats) -> Floats:
        """Φ: N × M."""
        phi = rbf.BASES[self.basis]
        return rbf.design(X, self.centres, self.sigma, lambda a2: phi(np.minimum(a2, FARTHEST**2)))

    def output(self, X: Floats) -> Floats:
        return self.design(X) @ self.w + self.b


@dataclass(frozen=True, eq=False, kw_only=True)
class RBFState(State):
    centres: Floats  # fewer than M rows until the seeding is over
    w: Floats
    b: float = 0.0
    clustering: KMeansState | None = None  # None when the centres were placed by hand
    filled: int = 0  # rows of Φ worked out so far
    row: Floats | None = None  # the last of them

    @property
    def placing(self) -> bool:
        return self.clustering is not None and self.clustering.status == "running"


@dataclass(frozen=True, kw_only=True)
class RBFNetwork(Algorithm[RBFState, RBFModel]):
    id = "rbf-network"
    title = "RBF network"
    summary = "Places bumps on the inputs with k-means, then weights them by least squares."
    task = "regress"
    preset = "sine"
    starts_from = ("centres", "w", "b")
    target_units_matter = False

    centres: int = declare(
        6,
        Whole(
            "Centres",
            symbol="M",
            least=1,
            most=500,
            slider=(1, 30),
            help="How many basis functions. With one on every point, the network can pass "
            "through them all.",
        ),
    )
    sigma: float = declare(
        AUTO,
        Real(
            "Width",
            symbol="σ",
            least=1e-12,
            slider=(0.05, 10),
            log=True,
            auto=lambda columns: columns**0.5 if columns > 2 else 1.0,
            help="Distances are divided by this before φ is applied. Narrow bumps follow the "
            "noise, and wide ones give a smooth curve. auto is √p for p columns, and 1 for one or "
            "two.",
        ),
    )
    basis: str = declare(
        "gaussian",
        Choice(
            "Basis",
            options={
                "gaussian": "Gaussian, exp(−α²)",
                "inverse-multiquadric": "Inverse multiquadric, 1/√(1 + α²)",
                "multiquadric": "Multiquadric, √(1 + α²)",
                "thin-plate": "Thin plate, α² ln α",
            },
            help="The function φ of α = ‖x − m‖/σ. The first two are bumps, and the others grow "
            "with distance.",
        ),
    )
    penalty: float = declare(0.0, RIDGE)
    tol: float = declare(0.0, KMeans.parameters()["tol"])
    seed: int = declare(0, SEED)

    def parameters_with_units(self) -> tuple[str, ...]:
        return "sigma", "penalty"

    @property
    def origin_matters(self) -> bool:
        return False

    def kmeans(self, data: Data) -> tuple[KMeans, Data]:
        """The learner of the first phase, and the inputs as it sees them."""
        return data.cached(
            ("k-means", self.centres, self.tol, self.seed),
            lambda: (
                KMeans(k=self.centres, tol=self.tol, seed=self.seed),
                replace(data, task="cluster", validation=None),
            ),
        )

    def start(self, data: Data, init: Init | None = None) -> RBFState:
        if init is None:
            return self._placed(RBFState(centres=data.X[:0], w=np.zeros(0)), self._seeded(data))
        old = init.state
        if not isinstance(old, RBFState):
            centres = given_centres(init, "centres", self.centres, data.p)
            w = init.array("w", (self.centres,), default=np.zeros(self.centres))
            return RBFState(centres=centres, w=w, b=float(init.array("b", (), default=0.0)))

        if len(old.centres) > self.centres or old.centres.shape[1] != data.p:
            raise InputError(
                f"The earlier network has {count(len(old.centres), 'centre')} in "
                f"{count(old.centres.shape[1], 'input')}, which do not fit this one. Start afresh."
            )
        state = RBFState(centres=old.centres, w=old.w, b=old.b)
        if old.clustering is not None or len(old.centres) < self.centres:
            earlier = old.clustering or KMeansState(centres=old.centres)
            resumed = self._seeded(data, Init({"centres": old.centres}, earlier))
            state = self._placed(state, resumed)
        if old.status == "running" and not state.placing and 0 < old.filled <= data.N:
            return self._filled(data, state, old.filled)
        return state

    def advance(self, data: Data, state: RBFState, choice: Rows | None = None) -> RBFState:
        if state.clustering is not None and state.placing:
            kmeans, inputs = self.kmeans(data)
            moved = kmeans.advance(inputs, state.clustering, choice)
            return self._placed(state.then(moved.phase), moved)
        if state.filled < data.N:
            filled = min(data.N, state.filled + -(-data.N // FILLS))
            return self._filled(
                data, state.then("design", tuple(range(state.filled, filled))), filled
            )
        design = self.model(data, state).design(data.X)
        # Weaker directions would need weights so large that their sum is all rounding.
        least = 1e-11 * max(float(np.linalg.norm(design)), 1e-20)
        w, b, rank = rbf.ridge(design, data.t, self.penalty, least)
        state = state.then("solve", w=w, b=b, notes=self._notes(design, rank))
        return state.ended(
            "converged", "Solved exactly: these are the best weights for these centres."
        )

    def model(self, data: Data, state: RBFState) -> RBFModel:
        return RBFModel(
            p=data.p,
            centres=state.centres,
            w=state.w,
            b=state.b,
            sigma=self.sigma,
            basis=self.basis,
        )

    def measure(self, data: Data, state: RBFState, model: RBFModel) -> dict[str, float]:
        scores = model.scores(data)
        penalty = 0.5 * self.penalty * float(state.w @ state.w) if self.penalty else 0.0
        clustering = state.clustering or KMeansState(centres=state.centres)
        sse = float(squared_errors(data, clustering).sum())
        return scores | {"loss": 0.5 * scores["rmse"] ** 2 + penalty / data.N, "sse": sse}

    def measure_held_out(
        self, held_out: Data, state: RBFState, model: RBFModel
    ) -> dict[str, float]:
        scores = model.scores(held_out)
        return scores | {"loss": 0.5 * scores["rmse"] ** 2}

    def values_to_set(self, data: Data, state: RBFState) -> dict[str, Any]:
        while len(state.centres) < self.centres:
            state = self.advance(data, state)
        return super().values_to_set(data, state)

    def choosable(self, data: Data, state: RBFState) -> int:
        return int(len(state.centres) < self.centres)

    def _seeded(self, data: Data, init: Init | None = None) -> KMeansState:
        distinct = len(np.unique(data.X, axis=0))
        if distinct < self.centres:
            raise InputError(
                f"The points have only {count(distinct, 'distinct input')}, too few for "
                f"{self.centres} centres. Lower the number of centres to {distinct}, or add points."
            )
        kmeans, inputs = self.kmeans(data)
        return kmeans.start(inputs, init)

    def _placed(self, state: RBFState, clustering: KMeansState) -> RBFState:
        """A new centre starts with no weight."""
        w = np.r_[state.w, np.zeros(len(clustering.centres) - len(state.w))]
        return state.replace(
            centres=clustering.centres, w=w, clustering=clustering, touched=clustering.touched
        )

    def _filled(self, data: Data, state: RBFState, rows: int) -> RBFState:
        return state.replace(filled=rows, row=self.model(data, state).design(data.X[[rows - 1]])[0])

    def _notes(self, design: Floats, rank: int) -> tuple[str, ...]:
        N, M = design.shape
        notes = []
        if rank < M and not self.penalty:
            cause = "the basis functions are too alike, or too far from the points"
            if M >= N:
                cause = f"with the constant there are {M + 1} unknowns and {count(N, 'point')}"
            notes.append(
                f"The points decide only {rank} of the {M} weights, because {cause}. The smallest "
                "weights that fit best are given. Use fewer centres, another width or a penalty."
            )
        if self.basis == "gaussian" and np.mean(design.max(axis=1) < 0.01) > 0.5:
            notes.append(
                f"At width σ = {show(self.sigma)} the bumps miss most of the points, which are "
                "given only the constant b. Raise σ, or standardise the inputs."
            )
        return tuple(notes)
