"""Scenes for tests, and the runs that they give."""

import json
from dataclasses import replace

from mlgui.document.experiment import Experiment, Setup
from mlgui.document.points import Feature
from mlgui.document.presets import Recipe, find_preset
from mlgui.document.saved import SavedScene
from mlgui.document.scene import Scene
from mlgui.engine.trace import Trace
from mlgui.scenes.reading import scene_from_text
from mlgui.scenes.text import checksum
from mlgui.scenes.writing import scene_text


def small_scene(algorithm, preset, size=16, **parameters):
    recipe = Recipe(preset, size, find_preset(preset).noise)
    return Scene((Experiment(Setup.of(recipe.points(), algorithm, **parameters)),), recipe)


def traced(experiment, step):
    trace = Trace(experiment)
    trace.extend(step)
    return trace


def state_at(experiment, step):
    return traced(experiment, step).at(step)[2].state


def with_states(scene, step, **rest):
    """As the window would save it at this step."""
    last = max([step, *(c.at + 1 for e in scene.experiments for c in e.interventions)])
    experiments = tuple(
        e.with_saved_steps(traced(e, last).saved_steps(step)) for e in scene.experiments
    )
    return SavedScene(replace(scene, experiments=experiments), step, **rest)


def reopened(saved):
    return scene_from_text(scene_text(saved), "test.mlgui")


def resealed(content):
    """The text of a changed scene, with the checksum that it would have been saved with."""
    return json.dumps(content | {"checksum": checksum(content["points"] + content["runs"])})


def eventful_scene():
    """Two runs, with every kind of intervention."""
    one = small_scene("svc", "moons", C=5)
    first = one.experiments[0].setup
    points = replace(
        first.points, classes=("<b>ü & é", "猫"), columns=(Feature("height (cm)"), Feature())
    )
    first = replace(first, points=points, held_out=0.2, standardise=True, automatic=False)
    rival = replace(Setup.of(points, "perceptron"), held_out=0.2, standardise=True, automatic=False)
    scene = Scene((Experiment(first), Experiment(rival, {"w": [1.0, -2.0], "b": 0.5})))
    edited = points.erased([3]).moved([5], [[0.25, -1.5]]).relabelled([6], 0).added([[2, 2]], 1)
    scene, _ = scene.intervened(2, lambda s: s, "Choose the next step", 0, choice=(0, 2))
    scene, _ = scene.intervened(5, lambda s: replace(s, points=edited), "Add point")
    hard = first.parameters | {"C": float("inf")}
    scene, _ = scene.intervened(8, lambda s: replace(s, parameters=hard), "Change C", 0)
    scene, _ = scene.intervened(10, lambda s: s, "Set by hand", 1, init={"w": (0, 1), "b": 0})
    return scene
