"""Shows the machine whose turn it is, and the whole committee once they have all finished."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from algorithms.core.algorithm import Step
from algorithms.core.arrays import Floats
from algorithms.core.drawing import leads, regions
from algorithms.core.explanation import Explanation
from algorithms.core.marks import Contour, Handle, Hatch, Ink, Mark, Role
from algorithms.core.presenter import Insides, Moment, Presenter, Quiz
from algorithms.core.views import Column, Curve, View, reinked
from algorithms.multiclass.committee import (
    REST,
    Committee,
    CommitteeModel,
    CommitteeState,
    Contest,
)

Now = Moment[Committee, CommitteeState, CommitteeModel]


class CommitteePresenter(Presenter[Committee, CommitteeState, CommitteeModel]):
    def __init__(self, machine: Presenter[Any, Any, Any]) -> None:
        self.machine = machine

    def pseudocode(self, algorithm: Committee) -> tuple[str, ...]:
        return self.machine.pseudocode(algorithm.machine)

    def curves(self, algorithm: Committee) -> tuple[Curve, ...]:
        return tuple(
            replace(curve, label=f"{curve.label}, all machines")
            if curve.metric in algorithm.machine.summed
            else curve
            for curve in self.machine.curves(algorithm.machine)
            if curve.metric in (*algorithm.machine.summed, "errors", "accuracy")
        )

    def explain(self, m: Now) -> Explanation:
        own = self.machine.explain(_machine_moment(m))
        turn = f"Machine {m.after.current + 1} of {len(m.after.machines)}, {_contest(m).name}."
        return replace(own, text=f"{turn} {own.text}")

    def marks(self, m: Now) -> Iterator[Mark]:
        y = m.model.grids(m.view.xs, m.view.ys)
        finished = m.after.status != "running"
        if finished:
            # Votes jump where a machine changes its mind, and a contour of a jump is a staircase.
            # Heights that fall to 0 at each machine's boundary put the edges exactly there.
            near = np.abs(y).min(axis=-1) + 1e-300
            for mark in regions(m.view, m.model.combine(y), _typical_lead(m)):
                if isinstance(mark, Contour) and m.model.multiclass == "ovo":
                    yield replace(mark, values=np.sign(mark.values) * _heights(mark.values, near))
                else:
                    yield mark
            ambiguous = np.where(m.model.ambiguous(y), near, -near)
            if ambiguous.max() > 0:
                yield Hatch(m.view.box, ambiguous, ink=Role.GUIDE, legend="ambiguous")
        for k, contest in enumerate(m.algorithm.contests(m.data)):
            if finished or k < m.after.current:
                ink = contest.sides[1]
                yield Contour(m.view.box, y[..., k], ink=ink, dash="dash-dot", legend="one machine")
        if finished:
            for k in range(len(m.after.machines)):
                own = _machine_moment(m, k)
                own = own if k == _concerned(m) else replace(own, selected=None)
                yield from self.machine.point_marks(own)
        else:
            for mark in self.machine.marks(_machine_moment(m)):
                if not isinstance(mark, Handle):
                    key = mark.key and f"{mark.key} of machine {m.after.current}"
                    yield replace(reinked(mark, _inks(m)), key=key)

    def insides(self, m: Now) -> Insides:
        def made(title: str) -> View:
            view = reinked(own[title](), _inks(m))
            return replace(view, caption=f"{_contest(m).name}. {view.caption}")

        own = self.machine.insides(_machine_moment(m))
        return {title: partial(made, title) for title in own} | super().insides(m)

    def columns(self, m: Now) -> Iterator[Column]:
        for column in self.machine.columns(_machine_moment(m)):
            if column.title != "called":  # the committee has the last word on that
                yield replace(column, help=f"{column.help} ({_contest(m).name})")
        yield from super().columns(m)

    def summary(self, m: Now) -> str:
        return f"machine {m.after.current + 1} of {len(m.after.machines)}"

    def describe(self, m: Now, row: int) -> str:
        m = replace(m, selected=row)
        k = _concerned(m)
        own, name = _machine_moment(m, k), m.algorithm.contests(m.data)[k].name
        if own.selected is None:
            return f"Point {m.number(row)} takes no part in {name}."
        sentence = self.machine.describe(own, own.selected)
        return sentence and f"{name}: {sentence}"

    def track(self, step: Step[CommitteeState, CommitteeModel]) -> Floats | None:
        assert isinstance(step.algorithm, Committee)
        k = step.state.current
        data = step.algorithm.contests(step.data)[k].data
        own = self.machine.track(Step(step.algorithm.machine, data, step.state.machines[k]))
        return None if own is None else np.r_[k, own]

    def quiz(self, m: Now) -> Quiz:
        own = self.machine.quiz(_machine_moment(m))
        return replace(own, pick=own.pick and f"This machine learns {_contest(m).name}. {own.pick}")

    def objection(self, chosen: Now, own: Now) -> str:
        return self.machine.objection(_machine_moment(chosen), _machine_moment(own))


def _contest(m: Now) -> Contest:
    return m.algorithm.contests(m.data)[m.after.current]


def _inks(m: Now) -> dict[int, Ink]:
    negative, positive = _contest(m).sides
    return {0: Role.GUIDE if negative == REST else negative, 1: positive}


def _heights(lead: Floats, near: Floats) -> Floats:
    """A lead of under a third of a vote is a tie, which the machines' sureness breaks smoothly."""
    return np.where(np.abs(lead) < 1 / 3, np.minimum(np.abs(lead), near), near)


def _typical_lead(m: Now) -> float:
    lead = leads(m.model.output(m.data.X[:: max(1, m.data.N // 200)])).max(axis=1)
    return float(np.median(lead)) or 1.0


def _concerned(m: Now) -> int:
    """The machine to ask about the selected point: at the end, the last that it took part in."""
    if m.after.status == "running" or m.selected is None:
        return m.after.current
    contests = m.algorithm.contests(m.data)
    return max(k for k, contest in enumerate(contests) if m.selected in contest.rows)


def _machine_moment(m: Now, k: int | None = None) -> Moment[Any, Any, Any]:
    k = m.after.current if k is None else k
    contest = m.algorithm.contests(m.data)[k]
    found = np.flatnonzero(contest.rows == m.selected)
    return Moment(
        m.algorithm.machine,
        contest.data,
        None if m.before is None else m.before.machines[k],
        m.after.machines[k],
        m.view,
        lambda: m.trail[m.trail[:, 0] == k, 1:] if m.trail.size else m.trail,
        int(found[0]) if len(found) else None,
    )
