"""What a lesson's conditions may ask about the step, or the lab, on screen."""

from dataclasses import fields
from typing import Any

import numpy as np

from algorithms.core.arrays import Floats
from algorithms.core.model import INTERNAL
from mlgui.course.labs.lab import Lab
from mlgui.document.experiment import Experiment
from mlgui.document.points import Points
from mlgui.engine.judgement import readings
from mlgui.engine.messages import Frame


def facts_of(frame: Frame, experiment: Experiment, given: Points) -> dict[str, Any]:
    """`given` holds the points that the page began with."""
    setup, done = experiment.setup_at(frame.step), experiment.until(frame.step).interventions
    facts: dict[str, Any] = {
        "status": "refused" if frame.problem else frame.status,
        "phase": frame.phase,
        "step": frame.step,
        "points": len(setup.points),
        "changed": points_changed(given, setup.points),
        "chosen": sum(change.choice is not None for change in done),
        "xy": setup.table,
        "inputs": setup.p,
        "standardise": setup.standardise,
        **{f"set.{name}": value for name, value in setup.parameters.items()},
        **frame.metrics,
    }
    facts |= readings(frame.judgement)
    if (model := frame.model) is None:
        return facts
    own = model.for_user(frame.model_scaling, ())

    def inputs(place: tuple[float, ...]) -> Floats:
        """A place, or else every point."""
        return (
            np.array([(*place, *[0.0] * setup.p)[: setup.p]]) if place else setup.X[setup.complete]
        )

    facts["y"] = lambda *place: own.decision(inputs(place))[0 if place else ...]
    if probabilities := getattr(own, "probabilities", None):
        facts["p"] = lambda *place: probabilities(inputs(place))[0, -1]
    stored = {f.name: getattr(model, f.name) for f in fields(model) if f.metadata != INTERNAL}
    facts |= {f"model.{name}": value for name, value in (stored | model.fields()).items()}
    if setup.task == "classify":
        w = facts.get("model.w")
        length = 0.0 if w is None else float(np.linalg.norm(w))
        facts["margin"] = 1 / length if length else None
    return facts


def facts_of_lab(lab: Lab) -> dict[str, Any]:
    return lab.readings() | {f"set.{name}": value for name, value in lab.values().items()}


def points_changed(before: Points, after: Points) -> int:
    """How many were added, erased, moved or relabelled."""
    kept, old, new = np.intersect1d(before.ids, after.ids, return_indices=True)
    if len(before.columns) != len(after.columns):
        return max(len(before), len(after))
    moved = (before.values[old] != after.values[new]).any(axis=1)
    relabelled = before.labels[old] != after.labels[new]
    return len(before) + len(after) - 2 * len(kept) + int((moved | relabelled).sum())
