"""The solver that the five machines share. Each of them only poses its problem and reads it."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, TypeVar

import numpy as np

from algorithms.core.arrays import Floats, Ints, freeze, random_stream
from algorithms.core.data import Data
from algorithms.core.exact import MOST_POINTS
from algorithms.core.init import Init
from algorithms.core.learner import Rows
from algorithms.core.parameters import MAX_STEPS, declare
from algorithms.core.scaling import scaling_advice
from algorithms.core.wording import count, show
from algorithms.learners.kernels import KernelMachine
from algorithms.learners.smo import pairs, stalls, working_sets
from algorithms.learners.smo.models import SupportVectors
from algorithms.learners.smo.parameters import SolverSettings
from algorithms.learners.smo.state import DualState
from algorithms.learners.smo.warm_start import carried_over, repaired
from algorithms.numerics import kkt
from algorithms.numerics.conjugate_gradients import Subproblem
from algorithms.numerics.dual import Dual, KKTStatus
from algorithms.numerics.kernels import Expansion
from algorithms.numerics.pair_loop import take_pairs
from algorithms.numerics.pair_step import plan_step, take_step
from algorithms.numerics.shrinking import shrink

V = TypeVar("V", bound=SupportVectors)

MOST_SETBACKS = 5
TRUSTED = 1e-5  # rounding up to this share of the problem's scale may stand in for a tighter `tol`
ROUGH = 0.01  # whoever sets a wider `tol` wants to see an unfinished machine
NOT_UNIQUE = "The multipliers are not unique: others give the same y(x), so yours may differ."


@dataclass(frozen=True, kw_only=True)
class SupportVectorMachine(SolverSettings, KernelMachine[DualState, V]):
    starts_from = ("support", "a")
    summed = ("dual", "primal", "support_vectors")
    easier: ClassVar[str] = "lower C"  # what makes this machine's problem better conditioned

    max_steps: int = declare(1_000_000, MAX_STEPS)

    # What each machine writes.

    @abstractmethod
    def dual_problem(self, data: Data) -> Dual:
        """The machine's dual. Raises InputError if it has no feasible point."""

    @abstractmethod
    def unit(self, problem: Dual, state: DualState) -> float:
        """The size of E against which `tol` is measured."""

    def lost_in_rounding(self, data: Data, state: DualState) -> DualState:
        """Ends a run whose KKT conditions the arithmetic can neither meet nor check."""
        remedy = scaling_advice(data.X) or f" Try a {self.easier}, or another kernel."
        return state.ended(
            "limit",
            "Stopped unfinished: the sums of kernel values are so large beside their differences "
            f"that rounding hides the KKT conditions.{remedy}",
        )

    def hopeless(self, problem: Dual, state: DualState) -> bool:
        """Whether the run is heading for an optimum too fine for rounding to resolve."""
        return 0 < max(self.tol, TRUSTED) * self.unit(problem, state) < problem.noise(state.a) / 10

    def remarks(self, data: Data, state: DualState) -> tuple[str, ...]:
        """What the user should know about a converged result."""
        return ()

    # The same for all five.

    def problem(self, data: Data) -> Dual:
        # Only the latest two are kept, since each has a cache and a slider makes hundreds.
        posed: list[tuple[object, Dual]] = data.cached("duals", list)
        for owner, problem in posed:
            if owner is self:
                return problem
        problem = next(
            (known for owner, known in posed if owner == self), None
        ) or self.dual_problem(data)
        posed[:] = [(self, problem), *posed[:1]]
        return problem

    def start(self, data: Data, init: Init | None = None) -> DualState:
        problem = self.problem(data)
        given = np.zeros(problem.M) if init is None else carried_over(problem, data, init)
        a = repaired(problem, given)
        errors = problem.errors(a)
        freeze((a, errors))  # so that their violating pairs are found only once
        state = DualState(a=a, errors=errors, earlier_violation=problem.violation(a, errors))

        old = None if init is None else init.state
        if isinstance(old, DualState) and old.status == "running":
            drift = 1000 * problem.noise(a)
            if np.array_equal(old.a, a) and np.allclose(old.errors, errors, rtol=0, atol=drift):
                state = old.replace(index=0, phase="start", touched=(), working=())
                if not self._lean(problem, state) or self._settled(problem, state):
                    state = state.replace(shrunk=None)
        if init is not None and old is None and not np.array_equal(a, given):
            note = (
                "The starting multipliers were infeasible, so they were clipped to their box and "
                "adjusted to meet the equality constraint."
            )
            state = state.replace(notes=(note,))
        return self._checked(data, problem, state)

    def advance(self, data: Data, state: DualState, choice: Rows | None = None) -> DualState:
        problem = self.problem(data)
        if choice is None and (a := self._exact_finish(problem, state)) is not None:
            free = tuple(np.flatnonzero(problem.free(a)).tolist())
            rows = tuple(sorted({v % problem.N for v in free}))
            state = state.then("solve", rows, a=a, errors=problem.errors(a), working=free)
            return self._checked(data, problem, state)
        if choice is None and (self.solver != "smo" or state.stalled):
            return self._checked(data, problem, self._solve_set(problem, state))

        if choice is None:
            (i, j), state = self.pair(problem, state)
        else:
            i, j = pairs.chosen(problem, data, state, choice)
        step = plan_step(problem, state.a, state.errors, i, j)
        a, errors = take_step(problem, state.a, state.errors, step)
        return self._after_pair(data, state.replace(a=a, errors=errors), i, j, choice)

    def advance_many(self, data: Data, state: DualState, most: int) -> DualState:
        problem = self.problem(data)
        if not self._lean(problem, state):
            return self.advance(data, state)
        routine, tolerance = stalls.routine(problem, state), self.tol * self.unit(problem, state)
        most = min(most, routine - state.effort % routine)
        kept = state.shrunk.kept if state.shrunk else None
        a, errors, taken, last = take_pairs(problem, state.a, state.errors, most, tolerance, kept)
        if not taken:
            return self.advance(data, state)
        index, effort = state.index + taken, state.effort + taken
        after = state.replace(a=a, errors=errors, index=index - 1, effort=effort - 1)
        if state.shrunk is None or effort % routine == 0 or self._settled(problem, after):
            return self._after_pair(data, after, *last)
        # It stopped with some still set aside, and only single steps keep their errors up to date.
        for _ in range(taken):
            state = self.advance(data, state)
        return state

    def pair(self, problem: Dual, state: DualState) -> tuple[tuple[int, int], DualState]:
        """The pair that the rule picks, and the state with any sweep moved on."""
        if self.selection == "second-order":
            return pairs.second_order(problem, state), state
        if self.selection == "most-violating":
            return pairs.most_violating(problem, state), state
        tolerance, chance = self.tolerance(problem, state), random_stream(self.seed, state.effort)
        if self.selection == "platt":
            return pairs.platt(problem, state, tolerance, chance)
        return pairs.at_random(problem, state, tolerance, chance), state

    def tolerance(self, problem: Dual, state: DualState) -> float:
        """The largest violation that counts as none."""
        return max(self.tol * self.unit(problem, state), problem.noise(state.a))

    def values_to_set(self, data: Data, state: DualState) -> dict[str, Any]:
        """One for every point, since any of them may become a support vector."""
        weights = self.problem(data).weights(state.a)
        return {"a": weights if self.task == "regress" else np.abs(weights)}

    def choosable(self, data: Data, state: DualState) -> int:
        return 2 if self.solver == "smo" else 0

    def measure(self, data: Data, state: DualState, model: V) -> dict[str, float]:
        problem, a, errors = self.problem(data), state.a, state.errors
        dual = problem.snapped(problem.objective(a, errors), a, float(a.sum()))
        metrics = {
            "dual": dual,
            "primal": dual + problem.gap(a, errors),
            "violation": problem.violation(a, errors),
            "support_vectors": len(model.support),
        }
        if hasattr(self, "nu"):
            clearance = problem.kkt_status(a, errors).clearance
            slack = np.count_nonzero(clearance < -self.tolerance(problem, state))
            metrics["slack_fraction"] = min(int(slack) / data.N, 1.0)
            metrics["support_fraction"] = len(model.support) / data.N
        return self.scores(data, self.outputs(data, state, model), model) | metrics

    @abstractmethod
    def scores(self, data: Data, y: Floats, model: V) -> dict[str, float]:
        """`model.scores`, for outputs that are already known."""

    def outputs(self, data: Data, state: DualState, model: V) -> Floats:
        """y at the training points, read from the errors instead of summed again."""
        problem = self.problem(data)
        return (state.errors + problem.targets)[: data.N] + model.expansion.constant

    def limit_message(self, data: Data, state: DualState) -> str:
        return super().limit_message(data, state) + scaling_advice(data.X)

    def kkt_status(self, data: Data, state: DualState) -> KKTStatus:
        return self.problem(data).kkt_status(state.a, state.errors)

    def model_fields(
        self, data: Data, state: DualState, constant: float, scale: float = 1.0
    ) -> dict[str, Any]:
        """What every machine's model holds, for y(x) = scale · f(x) + constant."""
        problem = self.problem(data)
        kernel_cache, weights = problem.kernel_cache, problem.weights(state.a)
        support = (weights != 0.0).nonzero()[0]
        weights, vectors = weights[support], kernel_cache.X.T.take(support, axis=1).T
        constant = problem.snapped(constant, state.a, scale)
        y = Expansion(kernel_cache.kernel, vectors, scale * weights, constant, kernel_cache.origin)
        a = weights if self.task == "regress" else np.abs(weights)
        return {"p": data.p, "support": support, "a": a, "b": y.b, "w": y.w, "expansion": y}

    def _after_pair(
        self, data: Data, state: DualState, i: int, j: int, choice: Rows | None = None
    ) -> DualState:
        """Counts the step that has just moved this pair, and sees whether it ends the run."""
        problem = self.problem(data)
        m, n = i % problem.N, j % problem.N
        rows = choice or ((m, n) if m != n else (m,))
        state = state.then("pair", rows, working=(i, j), effort=state.effort + 1)
        if state.effort % stalls.routine(problem, state) and not self._settled(problem, state):
            return state
        if state.shrunk is not None:
            state = state.replace(errors=state.shrunk.errors_at(problem, state.a), shrunk=None)
        if state.effort % (longest := stalls.longest_routine(problem)) == 0:
            state = stalls.reviewed(problem, state, longest)
        state = self._checked(data, problem, state)
        if state.status != "running" or not self._lean(problem, state):
            return state
        return state.replace(shrunk=shrink(problem, state.a, state.errors))

    def _lean(self, problem: Dual, state: DualState) -> bool:
        """Whether the next steps are the usual pairs, for which there are quicker ways."""
        usual = self.solver == "smo" and self.selection == "second-order" and not state.stalled
        return usual and not hasattr(self, "nu") and problem.N > MOST_POINTS

    def _settled(self, problem: Dual, state: DualState) -> bool:
        """Whether KKT holds among the multipliers from which pairs are being chosen."""
        a, errors = state.a, state.errors
        if not self._lean(problem, state):
            return problem.violation(a, errors) <= self.tolerance(problem, state)
        worst = state.shrunk.worst(problem, a, errors) if state.shrunk else problem.worst(a, errors)
        return worst.violation <= self.tol * self.unit(problem, state)

    def _exact_finish(self, problem: Dual, state: DualState) -> Floats | None:
        """The optimum, once a small problem is within the tolerance of it but not yet there."""
        if problem.N > MOST_POINTS or self.tol > ROUGH or state.phase == "solve":
            return None
        near = problem.violation(state.a, state.errors) <= self.tolerance(problem, state)
        if not near or kkt.holds(problem, state.a, state.errors):
            return None
        return kkt.optimum(problem, state.a, state.errors)

    def _solve_set(self, problem: Dual, state: DualState) -> DualState:
        working: Ints
        if state.stalled:
            phase, working = "leap", working_sets.active_set(problem, state.a, state.errors)
        elif self.solver == "chunking":
            phase = "chunk"
            working = working_sets.chunk(problem, state.a, state.errors, self.working_set)
        else:
            phase = "set"
            working = working_sets.decomposition(problem, state.a, state.errors, self.working_set)

        # Well inside the tolerance, so that only multipliers outside the set are left violating.
        unit = self.unit(problem, state)
        size = max(unit, problem.violation(state.a, state.errors))
        a = state.a.copy()
        a[working] = Subproblem(problem, a, state.errors, working).solve(
            min(self.tol, 1e-5) * size / 10
        )
        errors = problem.errors_after(state.errors, a - state.a)

        change = problem.signs * (a - state.a)
        gain = -float(change @ (state.errors + errors)) / 2
        fruitful = gain > problem.noise(a) * float(np.abs(change).sum()) / 8
        if phase != "set" and self.hopeless(problem, state.replace(a=a, errors=errors)):
            fruitful = False  # whatever it gained, the result could never be checked
        state = state.then(
            phase,
            tuple(sorted(set((working % problem.N).tolist()))),
            a=a,
            errors=errors,
            working=tuple(working.tolist()),
            effort=state.effort + len(working),
            stalled=state.stalled and stalls.fits_an_active_set(problem, a[working]),
            setbacks=0 if fruitful else state.setbacks + 1,
        )
        return stalls.reviewed(problem, state, len(working)) if phase == "set" else state

    def _checked(self, data: Data, problem: Dual, state: DualState) -> DualState:
        """Ends the run if KKT holds, judged on errors that are worked out afresh."""
        violation = problem.violation(state.a, state.errors)
        stuck = state.setbacks >= MOST_SETBACKS
        if violation > self.tolerance(problem, state) and not stuck:
            return state

        state = state.replace(errors=problem.errors(state.a))
        violation, noise = problem.violation(state.a, state.errors), problem.noise(state.a)
        if violation > self.tolerance(problem, state) and not stuck:
            return state
        problem.forget()
        if max(violation, noise) >= max(self.tol, TRUSTED) * self.unit(problem, state):
            return self.lost_in_rounding(data, state)
        if self._exact_finish(problem, state) is not None:
            return state
        vectors = count(int(np.count_nonzero(problem.weights(state.a))), "support vector")
        within, notes = " to within the tolerance", self.remarks(data, state)
        if violation > self.tol * self.unit(problem, state):
            within = f" to within {show(violation)}, as closely as rounding allows"
        elif problem.N <= MOST_POINTS and kkt.holds(problem, state.a, state.errors):
            within = ""
            notes += () if kkt.is_unique(problem, state.a, state.errors) else (NOT_UNIQUE,)
        return state.replace(notes=state.notes + notes).ended(
            "converged", f"The KKT conditions hold{within}, with {vectors}."
        )
