"""One against the rest and one against one, for any two-class learner."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, Self
from weakref import WeakKeyDictionary

import numpy as np

from algorithms.core.algorithm import Algorithm
from algorithms.core.arrays import Bools, Floats, Ints, as_numbers
from algorithms.core.data import Data
from algorithms.core.errors import InputError
from algorithms.core.init import Init
from algorithms.core.learner import Rows
from algorithms.core.model import Classifier
from algorithms.core.parameters import Choice
from algorithms.core.progress import part_of_step
from algorithms.core.scaling import Scaling
from algorithms.core.state import State, Status
from algorithms.core.step import Step
from algorithms.textbook import multiclass
from algorithms.textbook.multiclass import REST

MOST_MACHINES = 500
MOST_NAMED = 6  # in a message
KEPT = 3  # of each machine's states: as a rule its first, its last and one between
WORST_FIRST: tuple[Status, ...] = ("infeasible", "diverged", "limit")
_sides = lru_cache(8)(multiclass.sides)

MULTICLASS = Choice(
    "More classes",
    options={"ovo": "One against one", "ovr": "One against the rest"},
    rare=True,
    help="With K > 2 classes: K(K − 1)/2 machines that vote, or K machines of which the "
    "largest output wins.",
)


@dataclass(frozen=True, eq=False, kw_only=True)
class CommitteeModel(Classifier):
    """Two-class models that together choose among more classes."""

    many_parts = True

    multiclass: str
    machines: tuple[Classifier, ...]

    def output(self, X: Floats) -> Floats:
        return self.combine(np.stack([machine.output(X) for machine in self.machines], axis=-1))

    def snapped_output(self, X: Floats) -> Floats:
        y = self.combine(np.stack([own.snapped_output(X) for own in self.machines], axis=-1))
        return self.with_ties(X, y)

    def term_sizes(self, X: Floats) -> Floats:
        sizes: Floats = np.max([own.term_sizes(X) for own in self.machines], axis=0)
        return sizes

    def output_on(self, data: Data) -> Floats:
        """A step moves one machine, so the others' outputs are kept."""

        known: WeakKeyDictionary[Classifier, Floats] = data.cached("outputs of", WeakKeyDictionary)

        def combined() -> Floats:
            known.update({own: own.output_on(data) for own in self.machines if own not in known})
            y = self.combine(np.array([known[own] for own in self.machines]).T)
            return self.with_ties(data.X, y)

        return data.latest(("committee's output", self.multiclass), self.machines, combined)

    def for_user(self, scaling: Scaling | None, columns: tuple[Hashable, ...]) -> Self:
        machines = tuple(machine.for_user(scaling, columns) for machine in self.machines)
        return replace(super().for_user(scaling, columns), machines=machines)

    def grid(self, xs: Floats, ys: Floats) -> Floats:
        return self.combine(np.stack([machine.grid(xs, ys) for machine in self.machines], axis=-1))

    def combine(self, y: Floats) -> Floats:
        """Class scores from the machines' outputs. Ties in votes go to the surer class."""
        if self.multiclass == "ovr":
            return y
        scores: Floats = self.votes(y) + multiclass.tie_break(y, self._sides())
        return scores

    def votes(self, y: Floats) -> Floats:
        return multiclass.votes(y, self._sides())

    def ambiguous(self, y: Floats) -> Bools:
        """Where the machines' yes-or-no answers alone do not name one class."""
        votes = self.votes(y)
        top = 1 if self.multiclass == "ovr" else votes.max(axis=-1, keepdims=True)
        undecided: Bools = (votes == top).sum(axis=-1) != 1
        return undecided

    def _sides(self) -> Floats:
        return _sides(self.multiclass, len(self.classes))


@dataclass(frozen=True, eq=False, kw_only=True)
class CommitteeState(State):
    """Where each machine has got to."""

    machines: tuple[State, ...]
    members: tuple[Ints, ...]  # the ids of each machine's points
    current: int = 0  # the machine that this step moved


@dataclass(frozen=True, eq=False)
class BinaryProblem:
    """One machine's two-class problem."""

    sides: tuple[int, int]
    rows: Ints  # where its points are in the whole data
    data: Data

    @property
    def name(self) -> str:
        rival = "the rest" if self.sides[0] == REST else self.data.classes[0]
        return f"{self.data.classes[1]} against {rival}"


@dataclass(frozen=True, eq=False)
class Member:
    """One machine as it stands."""

    step: Step[Any, Any]
    rows: Ints  # where its points are in the whole data

    @cached_property
    def model(self) -> Any:
        """A machine counts its `support` among its own points, and the user among all of them."""
        own = self.step.model
        return replace(own, support=self.rows[own.support]) if hasattr(own, "support") else own


@dataclass(frozen=True, kw_only=True)
class Committee(Algorithm[CommitteeState, CommitteeModel]):
    """Trains copies of `machine` one after another."""

    task = "classify"

    machine: Algorithm[Any, Any]
    scheme: str  # "ovr" or "ovo"

    @classmethod
    def if_needed(
        cls, machine: Algorithm[Any, Any], data: Data, scheme: str
    ) -> Algorithm[Any, Any]:
        if len(data.classes) == 2:
            return machine
        return cls(machine=machine, scheme=scheme, max_steps=machine.max_steps)

    def binary_problems(self, data: Data) -> list[BinaryProblem]:
        def make() -> list[BinaryProblem]:
            K = len(data.classes)
            if (K if self.scheme == "ovr" else K * (K - 1) // 2) > MOST_MACHINES:
                raise InputError(
                    f"{K} classes would need more than {MOST_MACHINES} machines. Check that the "
                    "labels are classes rather than measurements, or merge some."
                )
            return [_problem(data, sides) for sides in multiclass.class_pairs(self.scheme, K)]

        return data.cached(("binary problems", self.scheme), make)

    def start(self, data: Data, init: Init | None = None) -> CommitteeState:
        problems = self.binary_problems(data)
        machines = []
        for k, problem in enumerate(problems):
            own = None if init is None else _share_of(init, k, problems, self.scheme)
            try:
                with part_of_step(f"machine {k + 1} of {len(problems)}"):
                    machines.append(self.machine.start(problem.data, own))
            except InputError as error:
                raise InputError(f"{problem.name}: {error}") from None
        members = tuple(problem.data.ids for problem in problems)
        state = CommitteeState(machines=tuple(machines), members=members)
        return self._settled(data, state.replace(current=self._turn(state)))

    def advance(
        self, data: Data, state: CommitteeState, choice: Rows | None = None
    ) -> CommitteeState:
        k = self._turn(state)
        problem = self.binary_problems(data)[k]
        if choice is not None:
            if not np.isin(choice, problem.rows).all():
                raise InputError(
                    f"This machine learns {problem.name}. Choose points from those two classes."
                )
            choice = tuple(np.searchsorted(problem.rows, choice).tolist())
        return self._with(
            data, state, k, self.machine.advance(problem.data, state.machines[k], choice)
        )

    def advance_many(self, data: Data, state: CommitteeState, most: int) -> CommitteeState:
        k = self._turn(state)
        own = self.binary_problems(data)[k].data
        return self._with(data, state, k, self.machine.advance_many(own, state.machines[k], most))

    def model(self, data: Data, state: CommitteeState) -> CommitteeModel:
        machines = tuple(member.model for member in self._members(data, state))
        return CommitteeModel(
            p=data.p, classes=data.classes, multiclass=self.scheme, machines=machines
        )

    def measure(self, data: Data, state: CommitteeState, model: CommitteeModel) -> dict[str, float]:
        each = [member.step.metrics for member in self._members(data, state)]
        sums = {name: sum(metrics[name] for metrics in each) for name in self.machine.summed}
        return model.scores(data) | sums

    def choosable(self, data: Data, state: CommitteeState) -> int:
        k = self._turn(state)
        return self.machine.choosable(self.binary_problems(data)[k].data, state.machines[k])

    def values_to_set(self, data: Data, state: CommitteeState) -> dict[str, Any]:
        parts = zip(self.binary_problems(data), state.machines, strict=True)
        return {"machines": tuple(self.machine.values_to_set(c.data, own) for c, own in parts)}

    def machines(self, data: Data) -> Sequence[tuple[str, Any]]:
        return [(problem.name, problem.rows) for problem in self.binary_problems(data)]

    def memorises(self, data: Data) -> str:
        return self.machine.memorises(data)

    def limit_message(self, data: Data, state: CommitteeState) -> str:
        verdicts = [
            own.message
            or "It was not reached. " * (own.index == 0) + self.machine.limit_message(c.data, own)
            for c, own in zip(self.binary_problems(data), state.machines, strict=True)
        ]
        limit = f"The machines share the limit of {self.max_steps:,} steps."
        return f"{limit} {_by_machine(self.binary_problems(data), verdicts)}"

    def _members(self, data: Data, state: CommitteeState) -> list[Member]:
        """A step moves one machine, so what is known of each is kept from the last few calls."""
        kept: dict[int, list[Member]] = data.cached(("members", self.scheme), dict)
        for k, problem in enumerate(self.binary_problems(data)):
            own, recent = state.machines[k], kept.setdefault(k, [])
            same = (m for m in recent if m.step.state is own and m.step.algorithm is self.machine)
            member = next(same, None) or Member(Step(self.machine, problem.data, own), problem.rows)
            recent[:] = [member, *(other for other in recent if other is not member)][:KEPT]
        return [recent[0] for recent in kept.values()]

    def _with(self, data: Data, state: CommitteeState, k: int, moved: State) -> CommitteeState:
        """The state once machine `k` has moved."""
        state = state.replace(
            index=state.index + moved.index - state.machines[k].index,
            phase=moved.phase,
            touched=tuple(self.binary_problems(data)[k].rows[list(moved.touched)].tolist()),
            machines=(*state.machines[:k], moved, *state.machines[k + 1 :]),
            current=k,
        )
        return self._settled(data, state)

    def _turn(self, state: CommitteeState) -> int:
        return next((k for k, own in enumerate(state.machines) if own.status == "running"), 0)

    def _settled(self, data: Data, state: CommitteeState) -> CommitteeState:
        """Ends the run once every machine has ended, as badly as the worst of them."""
        if any(own.status == "running" for own in reversed(state.machines)):
            return state
        parts = list(zip(self.binary_problems(data), state.machines, strict=True))
        noted = [(problem, note) for problem, own in parts for note in own.notes]
        state = state.replace(notes=tuple(_each_once(noted)))
        for status in WORST_FIRST:
            if any(own.status == status for own in state.machines):
                failures = [own.message * (own.status != "converged") for own in state.machines]
                return state.ended(status, _by_machine(self.binary_problems(data), failures))
        return state.ended("converged", f"All {len(parts)} machines have converged.")


def _each_once(messages: Iterable[tuple[BinaryProblem, str]]) -> Iterator[str]:
    """Each message, after the names of the machines that gave it."""
    names: dict[str, list[str]] = {}
    for problem, message in messages:
        if message:
            names.setdefault(message, []).append(problem.name)
    for message, own in names.items():
        more = len(own) - MOST_NAMED
        yield ", ".join(own[:MOST_NAMED]) + f" and {more} more" * (more > 0) + f": {message}"


def _by_machine(problems: list[BinaryProblem], messages: list[str]) -> str:
    said = list(_each_once(zip(problems, messages, strict=True)))
    unlisted = " The other machines are not listed." * (len(said) > MOST_NAMED)
    return " ".join(said[:MOST_NAMED]) + unlisted


def _problem(data: Data, sides: tuple[int, int]) -> BinaryProblem:
    negative, positive = sides
    rows = np.flatnonzero(
        (data.labels == positive) | (data.labels == negative) | (negative == REST)
    )
    labels = (data.labels[rows] == positive).astype(np.intp)
    name = data.classes[positive]
    own = replace(
        data,
        X=data.X[rows],
        t=2.0 * labels - 1,
        labels=labels,
        classes=(f"not {name}" if negative == REST else data.classes[negative], name),
        ids=data.ids[rows],
        numbers=data.numbers[rows],
        validation=None,
    )
    return BinaryProblem(sides, rows, own)


def _own_fields(fields: Mapping[str, Any], rows: Ints) -> Mapping[str, Any]:
    """Undoes `Member.model`. A row that is not this machine's is put beyond its last."""
    if fields.get("support") is None:
        return fields
    support = as_numbers(fields["support"], "The starting support")
    beyond = np.where(support < 0, support, len(rows) + support)
    own = np.where(np.isin(support, rows), np.searchsorted(rows, support), beyond)
    return {**fields, "support": own}


def _share_of(init: Init, k: int, problems: list[BinaryProblem], scheme: str) -> Init:
    """The part of a committee's starting values that belongs to machine `k`."""
    machines, count = init.fields.get("machines"), len(problems)
    if (
        not isinstance(machines, Sequence)
        or len(machines) != count
        or not isinstance(machines[k], Mapping)
        or init.fields.get("multiclass", scheme) != scheme
    ):
        raise InputError(
            f"These classes are learnt by {count} machines ({scheme}). Give starting values for "
            'each of them, as {"machines": [...]}, or start afresh.'
        )
    if isinstance(init.state, CommitteeState) and init.ids is not None:
        ids = init.state.members[k]
        fields = _own_fields(machines[k], np.searchsorted(init.ids, ids))
        return Init(fields, init.state.machines[k], ids)
    return Init(_own_fields(machines[k], problems[k].rows))
