"""Shows the machine whose turn it is, and the whole committee once they have all finished."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.drawing import leads, regions
from algorithms.core.explanation import Explanation
from algorithms.core.marks import ColourRole, Contour, Handle, Hatch, Mark, Role
from algorithms.core.presenter import Code, InsideViews, Presenter, Quiz, StepContext
from algorithms.core.step import Step
from algorithms.core.views import Column, Curve, Pictures, View, remap_classes
from algorithms.learners.multiclass import BinaryProblem, Committee, CommitteeModel, CommitteeState
from algorithms.presenters.solutions.committee import CommitteeSolution, machine_context
from algorithms.textbook import multiclass
from algorithms.textbook.multiclass import REST

Context = StepContext[Committee, CommitteeState, CommitteeModel]

MOST_MACHINES = 6


class CommitteePresenter(Presenter[Committee, CommitteeState, CommitteeModel]):
    def __init__(self, machine: Presenter[Any, Any, Any]) -> None:
        self.machine, self.any_columns = machine, machine.any_columns
        self.solution, self.step_legends = CommitteeSolution(machine.solution), machine.step_legends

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

    def explain(self, ctx: Context) -> Explanation:
        own = self.machine.explain(machine_context(ctx))
        turn = (
            f"Machine {ctx.after.current + 1} of {len(ctx.after.machines)}, {_problem(ctx).name}."
        )
        return replace(own, text=f"{turn} {own.text}")

    def code(self, ctx: Context) -> Code:
        voting = ctx.after.status != "running" and ctx.algorithm.scheme == "ovo"
        return *self.machine.code(machine_context(ctx)), *([multiclass.votes] if voting else [])

    def marks(self, ctx: Context) -> Iterator[Mark]:
        finished = ctx.after.status != "running"
        # The lines and rings of many machines would bury a slice.
        crowded = ctx.view.plane is not None and len(ctx.after.machines) > MOST_MACHINES
        wanted = len(ctx.after.machines) if finished else 0 if crowded else ctx.after.current
        grids = [ctx.view.grid(machine) for machine in ctx.model.machines[:wanted]]
        y = np.stack(grids, axis=-1) if grids else np.empty(0)
        if finished:
            # Votes jump where a machine changes its mind, and a contour of a jump is a staircase.
            # Heights that fall to 0 at each machine's boundary put the edges exactly there.
            near = np.abs(y).min(axis=-1) + 1e-300
            for mark in regions(ctx.view, ctx.model.combine(y), _typical_lead(ctx)):
                if isinstance(mark, Contour) and ctx.model.multiclass == "ovo":
                    yield replace(mark, values=np.sign(mark.values) * _heights(mark.values, near))
                else:
                    yield mark
            ambiguous = np.where(ctx.model.ambiguous(y), near, -near)
            if ambiguous.max() > 0:
                yield Hatch(ctx.view.box, ambiguous, role=Role.GUIDE, legend="ambiguous")
        for k, problem in enumerate([] if crowded else _problems(ctx)[:wanted]):
            role = problem.sides[1]
            yield Contour(ctx.view.box, y[..., k], role=role, dash="dash-dot", legend="one machine")
        if finished:
            for k in range(0 if crowded else wanted):
                own = machine_context(ctx, k)
                own = own if k == _concerned(ctx) else replace(own, selected=None)
                yield from self.machine.point_marks(own)
        else:
            for mark in self.machine.marks(machine_context(ctx)):
                if not isinstance(mark, Handle):
                    key = mark.key and f"{mark.key} of machine {ctx.after.current}"
                    yield replace(remap_classes(mark, _roles(ctx)), key=key)

    def insides(self, ctx: Context) -> InsideViews:
        def made(title: str) -> View:
            view = remap_classes(own[title](), _roles(ctx))
            return replace(view, caption=f"{_problem(ctx).name}. {view.caption}")

        own = self.machine.insides(machine_context(ctx))
        return {title: partial(made, title) for title in own} | super().insides(ctx)

    def pictures(self, ctx: Context) -> Iterator[Pictures]:
        """The weights of every machine so far, and the rest of the present one's."""
        weights, names = [], []
        for k, problem in enumerate(_problems(ctx)[: ctx.after.current + 1]):
            for row in self.machine.pictures(machine_context(ctx, k)):
                if row.signed:
                    weights.append(row.values[0])
                    names.append(
                        "|".join(str(ctx.data.classes[c]) for c in problem.sides if c != REST)
                    )
                elif k == _concerned(ctx):
                    yield replace(row, title=f"{row.title}, {problem.name}")
        if weights:
            yield Pictures("Weights of each machine", np.array(weights), tuple(names), signed=True)

    def columns(self, ctx: Context) -> Iterator[Column]:
        for column in self.machine.columns(machine_context(ctx)):
            if column.title != "called":  # the committee has the last word on that
                yield replace(column, help=f"{column.help} ({_problem(ctx).name})")
        yield from super().columns(ctx)

    def summary(self, ctx: Context) -> str:
        return f"machine {ctx.after.current + 1} of {len(ctx.after.machines)}"

    def describe(self, ctx: Context, row: int) -> str:
        ctx = replace(ctx, selected=row)
        k = _concerned(ctx)
        own, name = machine_context(ctx, k), _problems(ctx)[k].name
        if own.selected is None:
            return f"Point {ctx.name(row)} takes no part in {name}."
        sentence = self.machine.describe(own, own.selected)
        return sentence and f"{name}: {sentence}"

    def track(self, step: Step[CommitteeState, CommitteeModel]) -> Floats | None:
        assert isinstance(step.algorithm, Committee)
        k = step.state.current
        data = step.algorithm.binary_problems(step.data)[k].data
        own = self.machine.track(Step(step.algorithm.machine, data, step.state.machines[k]))
        return None if own is None else np.r_[k, own]

    def quiz(self, ctx: Context) -> Quiz:
        own = self.machine.quiz(machine_context(ctx))
        return replace(
            own, pick=own.pick and f"This machine learns {_problem(ctx).name}. {own.pick}"
        )

    def objection(self, chosen: Context, own: Context) -> str:
        return self.machine.objection(machine_context(chosen), machine_context(own))


def _problems(ctx: Context) -> list[BinaryProblem]:
    return ctx.algorithm.binary_problems(ctx.data)


def _problem(ctx: Context) -> BinaryProblem:
    return _problems(ctx)[ctx.after.current]


def _roles(ctx: Context) -> dict[int, ColourRole]:
    negative, positive = _problem(ctx).sides
    return {0: Role.GUIDE if negative == REST else negative, 1: positive}


def _heights(lead: Floats, near: Floats) -> Floats:
    """A lead of under a third of a vote is a tie, which the machines' sureness breaks smoothly."""
    return np.where(np.abs(lead) < 1 / 3, np.minimum(np.abs(lead), near), near)


def _typical_lead(ctx: Context) -> float:
    lead = leads(ctx.outputs[:: max(1, ctx.data.N // 200)]).max(axis=1)
    return float(np.median(lead)) or 1.0


def _concerned(ctx: Context) -> int:
    """The machine to ask about the selected point: at the end, the last that it took part in."""
    if ctx.after.status == "running" or ctx.selected is None:
        return ctx.after.current
    return max(k for k, problem in enumerate(_problems(ctx)) if ctx.selected in problem.rows)
