"""`mlgui run` with scenes: running one to its end, and saving a run as one."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from algorithms.core.errors import InputError
from algorithms.core.learner import Learner
from algorithms.core.step import Step
from algorithms.core.wording import count
from mlgui.cli.output import ProgressLine
from mlgui.document.experiment import END, Experiment, Setup
from mlgui.document.saved import SavedScene
from mlgui.document.scene import Scene
from mlgui.engine.replay_guard import difference
from mlgui.engine.trace import Trace
from mlgui.scenes.writing import write_scene
from mlgui.tables.dataset import Dataset


@dataclass(frozen=True)
class FinishedRun:
    """A scene's run at its last step, in the terms of a run on a data file."""

    last: Step[Any, Any]
    training: Dataset
    held_out: Dataset | None
    validated: bool  # whether the held-out points steered the run


def ending(trace: Trace, notes: tuple[str, ...]) -> FinishedRun:
    experiment = trace.experiment
    segment, _, last = trace.at(trace.head)
    if last is None or segment.prepared is None:
        raise InputError(f"The scene cannot be trained. {segment.problem}")
    setup = segment.prepared.setup
    held = setup.held
    notes = (*notes, *trace.guard.caveats, *filter(None, [segment.note or segment.refusal]))
    if experiment.interventions:
        notes += (f"The run includes {count(len(experiment.interventions), 'intervention')}.",)
    if held.any():
        notes += (f"The test points are the {held.sum():,} that the scene holds out.",)
    everything = _dataset(setup).noting(*notes)
    return FinishedRun(
        segment.prepared.training.step(last.state.replace(index=trace.head)),
        everything.rows(np.flatnonzero(setup.training)),
        everything.rows(np.flatnonzero(held)) if held.any() else None,
        experiment.validated(END),
    )


def experiment_of(algorithm: Learner[Any, Any], training: Dataset, init: Any) -> Experiment:
    setup = Setup.of(training.points(), algorithm.id, **algorithm.values())
    return Experiment(setup, init)


def save(path: Path, experiment: Experiment, last: Step[Any, Any], tested: bool) -> list[str]:
    """Saves the run at its last step. Gives any notes for the report."""
    trace = finished(experiment)
    saved_steps = trace.saved_steps(trace.head)
    write_scene(path, SavedScene(Scene((experiment.with_saved_steps(saved_steps),)), trace.head))
    final = trace.at(trace.head)[2]
    if tested and (final is None or difference(final.state, last.state) > 0):
        return ["A scene does not hold the validation points, so the saved run ends differently."]
    return []


def finished(experiment: Experiment) -> Trace:
    with ProgressLine() as progress, np.errstate(all="ignore"):
        trace = Trace(experiment)
        while not trace.complete:
            trace.extend(seconds=ProgressLine.EVERY)
            if progress.due:
                progress.show(f"step {trace.head:,} of the scene")
    return trace


def _dataset(setup: Setup) -> Dataset:
    names = setup.names[: setup.p]
    if setup.task == "regress":
        return Dataset(columns=names, X=setup.X, targets=setup.y)
    labels = tuple(setup.points.classes[k] for k in setup.points.labels)
    return Dataset(columns=names, X=setup.X, labels=labels)
