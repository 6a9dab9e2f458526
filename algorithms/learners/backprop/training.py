"""Networks trained by backpropagation, cut into epochs, batches or single layers."""

import math
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from algorithms.core.algorithm import Algorithm
from algorithms.core.arrays import Bools, Floats, Ints, random_stream, shuffled
from algorithms.core.data import Data
from algorithms.core.errors import InputError
from algorithms.core.init import Init
from algorithms.core.learner import Rows
from algorithms.core.model import Classifier
from algorithms.core.parameters import MAX_STEPS, declare
from algorithms.core.progress import report_progress
from algorithms.core.state import Status
from algorithms.learners.backprop import endings, optimisers
from algorithms.learners.backprop.inputs import check_same_inputs, inputs_of
from algorithms.learners.backprop.losses import examples, loss_for, output_count
from algorithms.learners.backprop.models import (
    NetworkClassifier,
    NetworkModel,
    NetworkRegressor,
    ProbabilisticNetwork,
)
from algorithms.learners.backprop.objective import FullPass, Objective
from algorithms.learners.backprop.optimisers import MOST_NEWTON_WEIGHTS, Update
from algorithms.learners.backprop.parameters import STOCHASTIC, NetworkSettings
from algorithms.learners.backprop.state import (
    BestEpoch,
    NetworkState,
    given_weights,
    random_weights,
)
from algorithms.numerics.network import ACTIVATIONS, WeightLayout

REPORT_EVERY = 16  # batches
RUNAWAY = 1e6  # a loss this many times its first value has diverged
ROUNDING = 1e-6  # near a minimum, a slope this small changes the loss by less than its rounding
Ending = tuple[Status, str] | None


@dataclass(frozen=True, kw_only=True)
class Backpropagation(NetworkSettings, Algorithm[NetworkState, NetworkModel]):
    starts_from = ("weights", "biases")

    # Out of the way, so that `epochs` ends a run however finely it is cut.
    max_steps: int = declare(1_000_000_000, MAX_STEPS)

    def parameters_with_units(self) -> tuple[str, ...]:
        """The random starting weights have units too, whatever the optimiser."""
        return ("damping" if self.optimizer == "newton" else "rate"), "penalty", "l1"

    @property
    def watches_validation(self) -> bool:
        return self.early_stopping

    def objective(self, data: Data) -> Objective:
        loss = loss_for(self.loss, self.output, data)
        inputs, key = inputs_of(data, self.extra_inputs), (loss.output, self.extra_inputs)
        X, T = data.cached(("network examples", key), lambda: examples(data, inputs, loss.output))
        sizes = (X.shape[1], *self.hidden, output_count(data))
        layout = data.cached(("network layout", sizes), lambda: WeightLayout(sizes))
        activation = ACTIVATIONS[self.activation]
        settings = self.penalty, self.bias is True, self.l1_in_use, self.dropout_in_use
        return Objective(X, T, layout, activation, loss, *settings)

    def held_out_loss(self, held_out: Data | None, w: Floats) -> float:
        """The mean J_n, without the penalty; infinite if there is nothing to measure it on."""
        if held_out is None or (held_out.labels < 0).all():
            return math.inf
        with np.errstate(all="ignore"):
            loss = float(self.full_pass(held_out, w).each.mean())
        return loss if math.isfinite(loss) else math.inf

    def full_pass(self, data: Data, w: Floats) -> FullPass:
        """An epoch's end, its metrics and two steps' working all need it, so a few are kept."""
        kept: list[FullPass] = data.latest("passes", (self,), list)
        own = next((known for known in kept if known.w is w), None)
        if own is None:
            kept[:] = [own := FullPass(self.objective(data), w), *kept[:2]]
        return own

    def _outputs(self, data: Data, w: Floats) -> Floats:
        """The sums at every point, even one of a class that training never saw."""
        own = self.full_pass(data, w)
        return (
            own.y
            if own.L.N == data.N
            else own.L.network(w).output(inputs_of(data, self.extra_inputs))
        )

    def batch_size(self, data: Data) -> int:
        return min(self.batch, data.N) if self.optimizer in STOCHASTIC else data.N

    def rows_left(self, data: Data, state: NetworkState) -> Ints:
        """The rows that this epoch has still to use, in the order in which it will."""
        if self.order == "cyclic" or self.batch_size(data) == data.N:
            return np.arange(state.position, data.N)
        return shuffled(self.seed, state.epoch, data.N)[state.position :]

    def kept_units(self, epoch: int, position: int, points: int) -> Bools | None:
        """Dropout's draw for the batch that begins there: points × hidden units."""
        if not self.dropout_in_use:
            return None
        chance = random_stream(self.seed, epoch, position)
        return chance.random((points, sum(self.hidden)), np.float32) >= self.dropout

    def start(self, data: Data, init: Init | None = None) -> NetworkState:
        L = self.objective(data)
        if self.optimizer == "newton" and L.layout.W > MOST_NEWTON_WEIGHTS:
            raise InputError(
                f"This network has {L.layout.W:,} weights, so its Hessian would hold "
                f"{L.layout.W**2:,} numbers. Newton's method is limited to {MOST_NEWTON_WEIGHTS} "
                "weights. Use smaller hidden layers, or another optimiser."
            )
        if init is None:
            w = random_weights(L.layout, self.activation, random_stream(self.seed))
        else:
            w = self._starting_weights(init, L.layout)
        if self.bias is False:
            if init is not None and init.state is None and (w != w * L.layout.penalised).any():
                raise InputError("This network has no biases. Leave them out, or turn Biases on.")
            w = w * L.layout.penalised + 0.0
        if np.linalg.norm(w) > _safe_norm(L):
            raise InputError(
                "With weights and inputs this large the network's output could overflow. "
                "Standardise the points, or start from smaller weights."
            )
        rest = optimisers.at_rest(len(w))
        state = NetworkState(
            w=w,
            optimizer=self.optimizer,
            last=rest,
            previous=rest,
            first_loss=self.full_pass(data, w).loss,
        )
        if init is not None and isinstance(init.state, NetworkState):
            state = self._resumed(data, state, init.state, init)
        if not self.early_stopping:
            return state.replace(best=None, returning=False)
        if self.held_out_loss(data.validation, w) == math.inf:
            raise InputError(
                "Early stopping watches the loss on held-out points, and there are none that it "
                "can use. Hold some points out (in Python, pass validation=(Xv, yv)), or turn "
                "early stopping off."
            )
        return state if state.best else self._remember_best(data, state)

    def advance(self, data: Data, state: NetworkState, choice: Rows | None = None) -> NetworkState:
        if state.returning and state.best:
            back = state.then("return", w=state.best.w, returning=False)
            return back.ended("stopped_early", endings.returned(state, state.best))

        L, size = self.objective(data), self.batch_size(data)
        chosen = state.chosen if choice is None else choice[0]
        whole_epoch = self.detail == "epoch" and chosen is None
        rows = self.rows_left(data, state)[: None if whole_epoch else size]
        position = state.position + len(rows)
        if chosen is not None:
            rows = np.array([chosen])
        touched = () if whole_epoch else tuple(rows.tolist())

        if self.detail == "layer" and state.stage < 2 * len(L.layout.spans):
            kept = self.kept_units(state.epoch, state.position, 1)
            return _one_layer(L, state, touched, kept).replace(chosen=chosen)
        phase = "epoch" if whole_epoch else "update" if self.detail == "layer" else "batch"
        state = state.then(phase, touched, stage=0, signal=None, chosen=None)
        with np.errstate(all="ignore"):  # overflow is caught, and reported as divergence
            state = self._learn(data, L, state, rows).replace(position=position)
            if state.status == "running" and position == data.N:
                state = self._end_epoch(data, L, state)
                if len(rows) >= REPORT_EVERY * size:  # its scores and panels take a while longer
                    report_progress("100% done", state.replace)
        return state

    def _starting_weights(self, init: Init, layout: WeightLayout) -> Floats:
        try:
            check_same_inputs(init, self.extra_inputs)
            return given_weights(init, layout)
        except InputError as error:
            if init.state is None:
                raise
            # Nobody typed these weights, so their shapes are not the first thing to say.
            raise InputError(f"The network now has other inputs or units. {error}") from None

    def _learn(self, data: Data, L: Objective, state: NetworkState, rows: Ints) -> NetworkState:
        """One update for each batch of `rows`. This is the whole of training."""
        X, T, size = L.X.take(rows, axis=0), L.T.take(rows, axis=0), self.batch_size(data)
        w, last, previous = state.w, state.last, state.previous
        bound = data.cached(("network bound", L.layout), lambda: _runaway_norm(L) ** 2)
        for first in range(0, len(rows), size):
            batch = slice(first, first + size)
            kept = (
                self.kept_units(state.epoch, state.position + first, len(X[batch]))
                if L.dropout
                else None
            )
            g = L.gradient(w, X[batch], T[batch], kept)
            update = self._update(g, last, L, w)
            if L.l1:
                update = optimisers.with_l1(update, self.rate, L, w)
            moved = w + update.change
            if not (moved.dot(moved) <= bound and g.dot(g) < math.inf):
                rate_to_blame = self.optimizer in STOCHASTIC
                why = (
                    endings.diverged(data, self.rate) if rate_to_blame else endings.too_steep(data)
                )
                state = state.ended("diverged", why)
                break
            w, last, previous = moved, update, last
            if first // size % REPORT_EVERY == REPORT_EVERY - 1:
                report_progress(f"{first / len(rows):.0%} done", partial(state.replace, w=w))
        return state.replace(w=w, last=last, previous=previous)

    def _update(self, g: Floats, last: Update, L: Objective, w: Floats) -> Update:
        match self.optimizer:
            case "sgd":
                return optimisers.gradient_descent(g, self.rate)
            case "momentum":
                return optimisers.momentum(g, last, self.rate, self.momentum)
            case "adam":
                return optimisers.adam(g, last, self.rate)
            case "quickprop":
                return optimisers.quickprop(g, last, self.rate, L, w)
        return optimisers.newton(g, last, self.damping, L, w)

    def _end_epoch(self, data: Data, L: Objective, state: NetworkState) -> NetworkState:
        state = state.replace(epoch=state.epoch + 1, position=0)
        ending = self._ending(data, L, state)
        if self.early_stopping:
            state = self._remember_best(data, state)
            if self._should_return(state, ending):
                return state.replace(returning=True)
        if ending is None:
            return state
        notes = endings.notes(data, L, state.w, self._outputs(data, state.w))
        return state.ended(*ending).replace(notes=(*endings.unused(self), *notes))

    def _should_return(self, state: NetworkState, ending: Ending) -> bool:
        waited = state.epoch - state.best.epoch if state.best else 0
        return waited >= self.patience if ending is None else waited > 0 and ending[0] != "diverged"

    def _ending(self, data: Data, L: Objective, state: NetworkState) -> Ending:
        own = self.full_pass(data, state.w)
        if own.exceeds(RUNAWAY * max(state.first_loss, 1)):
            return "diverged", endings.diverged(data, self.rate)
        stuck = self.optimizer not in STOCHASTIC and not state.last.change.any()
        if L.is_flat(state.w, own.y, max(self.tol, ROUNDING) if stuck else self.tol):
            return "converged", endings.flat(data, own.loss, L.steepest_slope(state.w))
        if stuck:
            return "limit", endings.stuck(data, own.loss, L.steepest_slope(state.w))
        if state.epoch - state.first_epoch >= self.epochs:
            held_out = self.held_out_loss(data.validation, state.w)
            return "limit", endings.out_of_epochs(data, state, own.loss, held_out)
        return None

    def _remember_best(self, data: Data, state: NetworkState) -> NetworkState:
        loss = self.held_out_loss(data.validation, state.w)
        if state.best and state.best.loss <= loss:
            return state
        return state.replace(best=BestEpoch(state.w, loss, state.epoch, state.index))

    def _resumed(
        self, data: Data, new: NetworkState, old: NetworkState, init: Init
    ) -> NetworkState:
        """Keeps what still holds of an earlier step: momentum, its place in the epoch, its best."""
        if old.status == "diverged":
            raise InputError(
                "That run had diverged, so its weights are no place to carry on from. Start "
                "afresh, or go on from an earlier step."
            )
        if len(old.w) != len(new.w):
            return new
        state = new.replace(epoch=old.epoch, first_epoch=old.epoch)
        moving_biases = (
            old.last.change != old.last.change * self.objective(data).layout.penalised
        ).any()
        same_rule = old.optimizer == self.optimizer and (self.bias is True or not moving_biases)
        if same_rule and old.phase != "return":
            state = state.replace(last=old.last, previous=old.previous)
        if old.position < data.N and self.batch_size(data) < data.N:
            state = state.replace(position=old.position)
        if self.detail == "layer" and old.chosen is None:
            state = state.replace(stage=old.stage)
        elif old.chosen is not None and self.optimizer in STOCHASTIC:
            row = int(init.moved(np.array([old.chosen]), data)[0])
            if row >= 0:
                state = state.replace(chosen=row, stage=old.stage if self.detail == "layer" else 0)
        if old.status != "running":
            return state
        state = state.replace(
            first_epoch=old.first_epoch, first_loss=max(old.first_loss, new.first_loss)
        )
        if old.best and (loss := self.held_out_loss(data.validation, old.best.w)) < math.inf:
            best = replace(old.best, loss=loss, step=old.best.step - old.index - 1)
            state = state.replace(best=best)
            if old.returning and self.held_out_loss(data.validation, state.w) >= loss:
                ending = self._ending(data, self.objective(data), state)
                state = state.replace(returning=self._should_return(state, ending))
        return state

    def model(self, data: Data, state: NetworkState) -> NetworkModel:
        L = self.objective(data)
        network, output = L.network(state.w), L.loss.output
        fields: dict[str, Any] = {
            "p": data.p,
            "weights": tuple(network.weights),
            "biases": tuple(network.biases),
            "activation": self.activation,
            "output_activation": None if output == "linear" else output,
            "extra_inputs": self.extra_inputs or None,
        }
        if data.task == "regress":
            return NetworkRegressor(**fields)
        kind = NetworkClassifier if self.loss == "squared" else ProbabilisticNetwork
        return kind(classes=data.classes, **fields)

    def measure(self, data: Data, state: NetworkState, model: NetworkModel) -> dict[str, float]:
        metrics = model.scores_from(self._outputs(data, state.w), data)
        metrics["loss"] = self.full_pass(data, state.w).loss
        return metrics | {"best_step": state.best.step} if state.best else metrics

    def outputs(self, data: Data, state: NetworkState, model: NetworkModel) -> Floats:
        y = model.from_sums(self._outputs(data, state.w))
        return model.with_ties(data.X, y) if isinstance(model, Classifier) else y

    def measure_held_out(
        self, held_out: Data, state: NetworkState, model: NetworkModel
    ) -> dict[str, float]:
        loss = self.held_out_loss(held_out, state.w)
        scores = model.scores_from(self._outputs(held_out, state.w), held_out)
        return scores | ({"loss": loss} if loss < math.inf else {})

    def values_to_set(self, data: Data, state: NetworkState) -> dict[str, Any]:
        values = super().values_to_set(data, state)
        return values if self.bias else {"weights": values["weights"]}

    def limit_message(self, data: Data, state: NetworkState) -> str:
        message = super().limit_message(data, state)
        if state.best and state.best.epoch < state.epoch:
            message += f" It has not gone back to its best epoch so far, {state.best.epoch}."
        return message

    def choosable(self, data: Data, state: NetworkState) -> int:
        return int(self.optimizer in STOCHASTIC and state.stage == 0 and not state.returning)


def _one_layer(L: Objective, state: NetworkState, rows: Rows, kept: Bools | None) -> NetworkState:
    """Follows the batch's first point one layer on. The weights wait until its errors are back."""
    depth, first = len(L.layout.spans), [rows[0]]
    z, deltas = L.passes(state.w, L.X[first], L.T[first], kept)
    phase = "forward" if state.stage < depth else "error" if state.stage == depth else "backward"
    signal = [*z[1:-1], ACTIVATIONS[L.loss.output].h(z[-1]), *reversed(deltas)][state.stage][0]
    return state.then(phase, rows, stage=state.stage + 1, signal=signal)


def _safe_norm(L: Objective) -> float:
    """The ‖w‖ below which no loss can overflow: each layer stretches by about ‖w‖ at most."""
    return float((1e140 / max(1.0, np.abs(L.X).max())) ** (1 / len(L.layout.spans)))


def _runaway_norm(L: Objective) -> float:
    return min(1e10 * max(1.0, float(np.abs(L.T).max())), _safe_norm(L))
