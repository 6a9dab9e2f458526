import ast
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import algorithms
from algorithms.registry import ALGORITHMS, find
from mlgui.document.experiment import END, Experiment, Setup
from mlgui.document.points import Points
from mlgui.document.scene import Scene
from mlgui.engine.trace import Trace
from mlgui.export.script import script
from mlgui.export.work import finish


def scene_of(id, held_out=0.0, standardise=False, **parameters):
    scene = Scene.of_preset(find(id).preset, id, **{"max_steps": 25, **parameters})
    return scene.restarted(lambda s: replace(s, held_out=held_out, standardise=standardise))


def edited(scene, step, edit, label="Edit"):
    return scene.intervened(step, lambda s: replace(s, points=edit(s.points)), label)[0]


def reproduced(scene):
    """Runs the script, and checks that it ends with exactly the window's model."""
    experiment = scene.experiments[0]
    text, names = finish(script(experiment)), {}
    exec(text, names)
    trace = Trace(experiment)
    trace.extend()
    segment, _, own = trace.at(END)
    step = segment.prepared.training.step(own.state)
    np.testing.assert_equal(names["model"].fields(), step.model.fields())
    assert names["step"].metrics == step.metrics
    assert (names["step"].index, names["step"].status) == (step.index, step.status)
    if experiment.setup.task == "regress":
        z = segment.prepared.scaling.apply(segment.prepared.setup.points.values)
        z[:, 1] = own.model.predict(z[:, :1])
        np.testing.assert_allclose(names["predictions"], segment.prepared.scaling.undo(z)[:, 1])
    return text


@pytest.mark.parametrize("id", list(ALGORITHMS))
def test_every_algorithm_is_reproduced_through_edits(id):
    scene = scene_of(id, held_out=0.25, standardise=True)
    scene = edited(scene, 4, lambda p: p.erased([0, 3, 7]).added([[0.5, 0.25]], 1))
    scene = edited(scene, 8, lambda p: p.moved([2], [[1, -1]]).relabelled([5, 6], 1))
    scene, _ = scene.intervened(
        12, lambda s: replace(s, parameters={**s.parameters, "max_steps": 9}), "Change"
    )
    assert "ids=" in reproduced(scene)


def test_a_plain_run_is_short_and_runs_by_itself(tmp_path):
    text = reproduced(scene_of("svc", C=np.inf, max_steps=10_000))
    assert "ids" not in text
    code = [line for line in text.splitlines() if line and not line.startswith(" ")]
    assert len(code) < 20
    used = {
        node.attr
        for node in ast.walk(ast.parse(text))
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "algorithms"
    }
    assert used == {"create"}
    (tmp_path / "run.py").write_text(text, "utf-8")
    root = Path(algorithms.__file__).parents[1]
    with (tmp_path / "run.py").open() as source:
        ran = subprocess.run([sys.executable], stdin=source, cwd=root, capture_output=True)
    assert (ran.stdout.split()[0], ran.stderr) == (b"converged", b"")


def test_choices_are_given_as_training_rows_and_refused_ones_are_dropped():
    scene = scene_of("perceptron", held_out=0.3, order="cyclic")
    scene = scene.restarted(lambda s: replace(s, points=s.points.erased([0, 1])))
    scene = scene.restarted(lambda s: s, init={"w": np.array([1.0, -2.0]), "b": 0.5})
    step = Trace(scene.experiments[0]).at(0)[2]
    row = int(np.flatnonzero(step.model.decision(step.data.X) * step.data.t < 0)[-1])
    points = scene.experiments[0].setup.points
    held = int(points.ids[points.held_out(0.3)][0])
    for at, id in ((0, int(step.data.ids[row])), (1, held)):
        scene, _ = scene.intervened(at, lambda s: s, "Choose", choice=(id,))
    assert f"choices = {{1: ({row},)}}" in reproduced(scene)


def test_values_set_by_hand_and_a_model_that_cannot_carry_on():
    scene = scene_of("mlp", standardise=True, hidden=(2,))
    start = {"weights": (np.ones((2, 2)), np.eye(2)[:, :1]), "biases": (np.zeros(2), np.ones(1))}
    scene, _ = scene.intervened(3, lambda s: s, "Set by hand", init=start)
    assert "init=start" in reproduced(scene)
    scene = edited(scene, 6, lambda p: p.added([[9, 9]], 0))
    scene, _ = scene.intervened(
        9, lambda s: replace(s, parameters={**s.parameters, "hidden": (3,)}), "Change"
    )
    assert "afresh" in reproduced(scene)


def test_stretches_with_nothing_to_train_are_passed_over():
    scene = Scene((Experiment(Setup.of(Points.of([[0, 1]], 0), "perceptron")),))
    with pytest.raises(algorithms.InputError, match="second class"):
        finish(script(scene.experiments[0]))
    scene = edited(scene, 1, lambda p: p.added([[2, 2], [3, 1]], 1))
    scene = edited(scene, 3, lambda p: p.erased([0]))
    reproduced(edited(scene, 5, lambda p: p.added([[-1, 4]], 0)))


def test_text_stays_text():
    nasty = '\'"""\\\nraise SystemExit\r1/0\x00\u2028#'
    points = Points.of([[0, 1], [2, 2]], [0, 1], ("A", nasty), names=(nasty, "coding: rot13"))
    scene = Scene((Experiment(Setup.of(points, "perceptron")),))
    text = reproduced(edited(scene, 1, lambda p: p.added([[3, 3]], 1), label=nasty))
    assert not any(isinstance(node, ast.Raise) for node in ast.walk(ast.parse(text.encode())))


@pytest.mark.parametrize("ids", [[0, 1], [0, 1, 1], [2, 1, 0], [-1, 0, 1], [0, 0.5, 1], "abc"])
def test_ids_are_checked(ids):
    with pytest.raises(algorithms.InputError, match="ids must"):
        algorithms.create("kmeans", k=1).steps(np.eye(3), ids=ids)
