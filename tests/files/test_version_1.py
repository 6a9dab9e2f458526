"""Scenes that were handed out must open for ever, so the files in version_1/ never change.

`as_released.json` holds what the release that wrote them showed on opening each. If these tests
fail, mend the code, not the files.
"""

import json
from dataclasses import fields, make_dataclass
from pathlib import Path

import pytest

from algorithms.core.arrays import Floats, Ints
from algorithms.core.marks import Box
from algorithms.core.state import State
from algorithms.registry import ALGORITHMS
from algorithms.stored_states import FORMS, KINDS, Form
from mlgui.document.experiment import END
from mlgui.document.saved import ViewState
from mlgui.engine.replay_guard import usable
from mlgui.scenes import states
from mlgui.scenes.reading import read_scene, scene_from_text
from mlgui.scenes.writing import scene_text
from tests.support.runs import same
from tests.support.scenes import traced

FOLDER = Path(__file__).with_name("version_1")
FILES = sorted(FOLDER.glob("*.mlgui"))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_opens_with_states_that_the_algorithm_can_use(path):
    saved = read_scene(path)
    assert saved.notes == ()
    for experiment in saved.scene.experiments:
        trace = traced(experiment, saved.step)
        assert experiment.saved_steps
        for anchor in experiment.saved_steps:
            assert usable(anchor, trace.at(anchor.step)[0].prepared)


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_opens_as_the_release_showed_it_and_again_once_saved_anew(path):
    expected = json.loads((FOLDER / "as_released.json").read_text("utf-8"))[path.stem]
    old = read_scene(path)
    text = scene_text(old)
    assert json.loads(text)["version"] == 2
    assert "State" not in text
    for saved in (old, scene_from_text(text, path.name)):
        assert saved.step == expected["step"]
        for experiment, run in zip(saved.scene.experiments, expected["runs"], strict=True):
            step = traced(experiment, saved.step).at(saved.step)[2]
            assert (step.phase, step.status) == (run["phase"], run["status"])
            assert [[c.at, c.label] for c in experiment.interventions] == run["interventions"]
            decision = step.model.decision(step.data.X[:3]).ravel()
            assert decision == pytest.approx(run["decision"], rel=1e-8, abs=1e-12)


@pytest.mark.parametrize("name", ["gmm", "gmm-edited", "kmeans", "mlp", "logistic", "rvm"])
def test_the_converted_states_are_those_that_a_replay_gives(name):
    saved = read_scene(FOLDER / f"{name}.mlgui")
    assert traced(saved.scene.experiments[0], saved.step).guard.caveats == []


def test_every_algorithm_and_every_kind_of_state_has_a_file():
    experiments = [e for path in FILES for e in read_scene(path).scene.experiments]
    assert {experiment.setup.algorithm for experiment in experiments} == set(ALGORITHMS)
    stored = {type(anchor.after) for experiment in experiments for anchor in experiment.saved_steps}
    assert stored == {kind for kind in FORMS if issubclass(kind, State)}


def test_every_field_is_stored_under_a_key_of_a_kind_of_its_own():
    assert len(KINDS) == len(FORMS)
    for kind, form in FORMS.items():
        assert sorted(form.parts.values()) == sorted(field.name for field in fields(kind))


def test_renaming_a_class_and_its_fields_changes_no_file(monkeypatch):
    state = read_scene(FOLDER / "kmeans.mlgui").scene.experiments[0].saved_steps[-1].after
    stored = states.encoded(state)
    own = [("means", Floats), ("owners", Ints | None), ("next_phase", str)]
    renamed = make_dataclass("Lloyd", own, bases=(State,), frozen=True, eq=False, kw_only=True)
    names = {"centres": "means", "clusters": "owners", "due": "next_phase"}
    monkeypatch.setitem(FORMS, renamed, Form("kmeans", FORMS[type(state)].parts | names))
    monkeypatch.setitem(KINDS, "kmeans", renamed)
    back = states.decoded(stored, State)
    assert type(back) is renamed and same(back.means, state.centres)
    assert states.encoded(back) == stored


def test_means_what_it_meant():
    saved = read_scene(FOLDER / "comparison.mlgui")
    svm, perceptron = saved.scene.experiments
    assert saved.view_state == ViewState(Box(-3, 5, -2, 2.5), False, 1, "Weight space", 4, False)
    assert (saved.step, perceptron.init) == (13, {"w": [1, -2], "b": 0.5})
    assert [(c.at, c.choice) for c in svm.interventions] == [(2, (0, 2)), (5, None), (8, None)]
    last = svm.setup_at(END)
    assert (last.parameters["C"], last.held_out, last.standardise) == (float("inf"), 0.2, True)
    assert (last.points.classes, last.points.names) == (("<b>ü & é", "猫"), ("height (cm)", ""))
    assert last.points.ids.tolist() == [0, 1, 2, *range(4, 17)]
    assert last.points.values[[0, 4, -1]].tolist() == [[-0.73, 1.8], [0.25, -1.5], [2, 2]]
    assert last.points.ids[last.points.held_out(0.2)].tolist() == [4, 9, 12]

    (run,) = read_scene(FOLDER / "perceptron.mlgui").scene.experiments
    fields = traced(run, 3).at(3)[2].model.fields()
    assert [*fields["w"], fields["b"]] == pytest.approx([1.56, 0.61, -1])
