"""What a lesson's conditions may ask about the step, or the lab, on screen."""

from dataclasses import fields
from typing import Any

import numpy as np

from algorithms.core.model import INTERNAL
from mlgui.course.labs import Lab
from mlgui.document.experiment import Experiment
from mlgui.document.points import Points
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
        "xy": setup.points.xy,
        "standardise": setup.standardise,
        **{f"set.{name}": value for name, value in setup.parameters.items()},
        **frame.metrics,
    }
    if (model := frame.model) is None:
        return facts
    inputs = 1 if setup.task == "regress" else 2

    def output(*place: float) -> Any:
        """At a place, or else at every point."""
        xy = np.array([(*place, 0.0)[:2]]) if place else setup.points.xy
        y = model.output(frame.scaling.apply(xy)[:, :inputs])
        if setup.task == "regress":
            y = frame.scaling.undo(np.column_stack([y, y]))[:, 1]
        return y[0] if place else y

    facts["y"] = output
    if probabilities := getattr(model, "probabilities", None):
        facts["p"] = lambda *place: probabilities(frame.scaling.apply(np.array([place])))[0, -1]
    for field in fields(model):
        if field.metadata != INTERNAL:
            facts[f"model.{field.name}"] = getattr(model, field.name)
    for name, value in model.fields().items():
        facts[f"model.{name}"] = value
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
    moved = (before.xy[old] != after.xy[new]).any(axis=1)
    relabelled = before.labels[old] != after.labels[new]
    return len(before) + len(after) - 2 * len(kept) + int((moved | relabelled).sum())
