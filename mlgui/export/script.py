"""A Python script that repeats a run, interventions and all, with `algorithms` alone."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np

from algorithms.core.errors import InputError
from algorithms.programs.learner import targets
from algorithms.programs.program import Program
from algorithms.registry import find
from mlgui import __version__
from mlgui.document.experiment import Experiment, Intervention, Setup
from mlgui.engine.prepared import PreparedRun
from mlgui.engine.trace import Trace
from mlgui.export.source import bracketed, listing, literal, remark
from mlgui.export.work import ExportTask


@dataclass
class Call:
    """One call of `steps`. An edit begins another; a choice of points does not."""

    heading: str
    prepared: PreparedRun
    afresh: bool
    init: Mapping[str, Any] | None  # set by hand
    choices: dict[int, tuple[int, ...]] = field(default_factory=dict)
    until: int | None = None  # the step at which the next call takes over

    @property
    def setup(self) -> Setup:
        return self.prepared.setup


def script(experiment: Experiment) -> ExportTask:
    if isinstance(program := experiment.setup.algorithm, Program):
        return "\n".join(_own_script(program, PreparedRun.of(experiment.setup))) + "\n"
    trace = Trace(experiment)
    last = max((change.at + 1 for change in experiment.interventions), default=0)
    while trace.head < last and not trace.complete:
        yield f"Replaying step {trace.head:,}", trace.head / last
        trace.extend(last, seconds=0.1)
    return "\n".join(_script(_calls(trace))) + "\n"


def _own_script(program: Program, prepared: PreparedRun) -> list[str]:
    """The user's file, and a call of its `train` on the training points."""
    data, values = prepared.data, prepared.setup.parameters
    inputs = {"X": data.X} | ({} if data.task == "cluster" else {"t": targets(data)})
    arguments = [*inputs, *(f"{name}={literal(values[name])}" for name in program.outline.defaults)]
    return [
        program.source.text,
        "",
        *remark(f"The run, exported from mlgui {__version__}."),
        *remark("The points are standardised." * prepared.setup.standardise),
        "import itertools, random, numpy",
        "",
        "random.seed(0)",
        "numpy.random.seed(0)",
        *(line for name, v in inputs.items() for line in listing(f"{name} = numpy.array(", v, ")")),
        *bracketed("steps = train(", arguments, ")"),
        "steps = [steps] if isinstance(steps, dict) else steps",
        f"for step in itertools.islice(steps, {prepared.algorithm.max_steps}):",
        "    pass",
        "print(step)",
    ]


def _calls(trace: Trace) -> list[Call]:
    """What the window really did, which is not always what was asked of it."""
    experiment = trace.experiment
    beginning = Intervention(-1, experiment.setup, "", experiment.init)
    calls: list[Call] = []
    for change in (beginning, *experiment.interventions):
        if calls and (before := trace.at(change.at)[2]) is not None:
            calls[-1].until = before.index
        segment, _, step = trace.at(change.at + 1)
        if step is None or segment.prepared is None:
            continue
        if segment.prepared.kept is not None:
            raise InputError(
                "The model is given, so there is no run to repeat. Restart to train it."
            )
        if segment.chosen_from is None:
            heading = (
                f"Step {segment.start:,}: {change.label}. {segment.note}" if segment.start else ""
            )
            init = None if segment.note else change.init
            calls.append(Call(heading, segment.prepared, segment.origin == segment.start, init))
        elif change.choice is not None and not segment.refusal:
            calls[-1].choices[step.index] = segment.prepared.rows(change.choice)
    if not calls:
        raise InputError(segment.problem)
    calls[-1].until = None
    return calls


def _script(calls: list[Call]) -> list[str]:
    setup = calls[0].setup
    # Rows will do for names until one of them comes to mean another point.
    ids = any(
        _shifted(old.prepared, new.prepared) for old, new in pairwise(calls) if not new.afresh
    )
    edited = any(call.setup.points is not setup.points for call in calls)
    lines = [
        f'"""{find(setup.algorithm).title}: a run exported from mlgui {__version__}."""',
        "",
        "import numpy as np",
        "",
        "import algorithms",
        "",
        *remark(f"The columns are {', '.join(setup.names)}."),
        *remark("Gaps have been filled from the training rows." * setup.points.fill),
        *_points(setup, ids, edited),
    ]
    for old, call in zip([None, *calls], calls, strict=False):
        lines += ["", *remark(call.heading)]
        if old is not None:
            lines += _edits(old.setup, call.setup, ids)
        if old is None or call.afresh or call.setup.points is not old.setup.points:
            lines += _preparation(call)
        lines += _training(call, old, ids)
    return [*lines, "", *_report(calls[-1].setup)]


def _shifted(old: PreparedRun, new: PreparedRun) -> bool:
    shared = min(old.data.N, new.data.N)
    return not np.array_equal(old.data.ids[:shared], new.data.ids[:shared])


def _arrays(setup: Setup, ids: bool) -> dict[str, Any]:
    """Of the rows that take part."""
    arrays = {"X": setup.X, "y": setup.y, "ids": setup.points.ids if ids else None}
    return {name: values[setup.complete] for name, values in arrays.items() if values is not None}


def _points(setup: Setup, ids: bool, edited: bool) -> list[str]:
    lines = []
    for name, values in _arrays(setup, ids).items():
        if name == "ids":
            lines += remark("A point keeps its id when others are erased.")
        if name == "ids" and values[-1] == len(values) - 1:
            lines.append("ids = np.arange(len(X))")
        else:
            roomy = edited and values.dtype == object  # or a longer name would be cut short
            lines += listing(f"{name} = np.array(", values, ", dtype=object" * roomy + ")")
    return lines


def _edits(old: Setup, new: Setup, ids: bool) -> list[str]:
    old_ids, new_ids = (setup.points.ids[setup.complete] for setup in (old, new))
    kept = np.isin(old_ids, new_ids)
    count = int(kept.sum())
    if not count or not np.array_equal(old_ids[kept], new_ids[:count]):
        return _points(new, ids, edited=True)
    lines = [] if kept.all() else listing("erased = ", np.flatnonzero(~kept))
    before = _arrays(old, ids)
    for name, values in _arrays(new, ids).items():
        if not kept.all():
            lines.append(f"{name} = np.delete({name}, erased, axis=0)")
        differs = (before[name][kept] != values[:count]).reshape(count, -1).any(axis=1)
        if differs.any():
            lines += listing("rows = ", np.flatnonzero(differs))
            lines += listing(f"{name}[rows] = ", values[:count][differs])
        if len(values) > count:
            lines += listing(f"{name} = np.append({name}, ", values[count:], ", axis=0)")
    return lines


def _preparation(call: Call) -> list[str]:
    held = np.flatnonzero(call.setup.held[call.setup.complete])
    return listing("held_out = np.isin(np.arange(len(X)), ", held, ")") if len(held) else []


def _training(call: Call, old: Call | None, ids: bool) -> list[str]:
    setup, lines = call.setup, []
    known, values = {} if old is None else old.setup.learner().values(), setup.learner().values()
    changes = [f"{k}={literal(v)}" for k, v in values.items() if known.get(k, ...) != v]
    if changes or old is None:
        lines += bracketed("parameters.update(" if old else "parameters = dict(", changes, ")")
        lines.append(f"algorithm = algorithms.create({setup.algorithm!r}, **parameters)")
    inputs = ["X"] if setup.task == "cluster" else ["X", "y"]
    training = "" if call.prepared.data.validation is None else "[~held_out]"
    arguments = [name + training for name in inputs]
    if training:
        held = ", ".join(f"{name}[held_out]" for name in inputs)
        arguments.append(f"validation=({held})" if len(inputs) > 1 else f"validation={held}")
    if ids:
        arguments.append(f"ids=ids{training}")
    if call.init is not None:
        lines += bracketed("start = {", (f"{k!r}: {literal(v)}" for k, v in call.init.items()), "}")
        if setup.standardise and not call.afresh:
            lines.append('start["scaling"] = step.model.scaling  # the run keeps its units')
        arguments.append("init=start")
    elif not call.afresh:
        arguments.append("init=step")
    if call.choices:
        pairs = (f"{step}: {literal(rows)}" for step, rows in call.choices.items())
        lines += bracketed("choices = {", pairs, "}  # step: the rows chosen by hand")
        arguments.append("choices=choices")
    lines += bracketed("for step in algorithm.steps(", arguments, "):")
    if call.until is None:
        return [*lines, "    pass  # look at step.phase, step.metrics or step.model here"]
    return [*lines, f"    if step.index == {call.until}:", "        break"]


def _report(setup: Setup) -> list[str]:
    units = "  # its numbers are in standardised units, and its predictions in yours"
    return [
        "model = step.model" + units * setup.standardise,
        "predictions = model.predict(X)",
        "print(step.status)",
        "print(step.metrics)",
        "print(model)",
    ]
