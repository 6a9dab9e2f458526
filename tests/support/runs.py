"""Small helpers for running algorithms and their presenters in tests."""

from dataclasses import fields, is_dataclass

import numpy as np

from algorithms.core.drawing import box_around
from algorithms.core.presenter import StepContext
from algorithms.core.viewport import Viewport
from algorithms.registry import first_for, presenter_for
from mlgui.document.axes import CanvasView
from mlgui.document.experiment import Setup
from mlgui.document.points import Points
from mlgui.document.presets import PRESETS, Recipe


def preset_data(task, preset, size=None):
    """(X, y) from a preset, as `steps` takes them for this task."""
    recipe = PRESETS[preset].recipe()
    points = Recipe(preset, size or recipe.size, recipe.noise).points()
    setup = Setup(points, first_for(task), {})
    return setup.X, np.array(setup.y.tolist()) if task != "cluster" else None


def context(steps, index, selected=None, resolution=24, axes=()):
    """The presenter for a list of steps, and its moment at one of them."""
    step = steps[index]
    index, data = step.index, step.data
    presenter = presenter_for(step.algorithm)
    xy = np.column_stack([data.X, data.t]) if data.task == "regress" else data.X
    tracks = [presenter.track(earlier) for earlier in steps[max(0, index - 20) : index + 1]]
    trail = np.empty((0, 0)) if tracks[-1] is None else np.array(tracks)
    before = steps[index - 1].state if index else None
    if xy.shape[1] == 2:
        view = Viewport(box_around(xy), resolution)
    else:
        setup = Setup(Points.of(xy, data.labels), first_for(data.task), {})
        shown = CanvasView.of(setup, axes)
        view = Viewport(box_around(shown.xy), resolution, plane=shown.plane)
    return presenter, StepContext(
        step.algorithm, data, before, step.state, view, lambda: trail, selected
    )


def leaves(value):
    """Everything inside nested dataclasses, dicts and tuples."""
    if is_dataclass(value):
        value = [getattr(value, field.name) for field in fields(value)]
    elif isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, tuple | list):
        for item in value:
            yield from leaves(item)
    else:
        yield value


def numbers_in(value):
    found = [np.ravel(leaf) for leaf in leaves(value) if isinstance(leaf, np.ndarray | float | int)]
    return np.concatenate([np.empty(0), *found]).astype(float)


def same(first, second):
    a, b = list(leaves(first)), list(leaves(second))
    return len(a) == len(b) and all(np.array_equal(x, y) for x, y in zip(a, b, strict=True))


def last(steps):
    for step in steps:
        final = step
    return final
