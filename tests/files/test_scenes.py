import copy
import json
import zlib
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from algorithms import InputError
from algorithms.core.arrays import Bools, Floats
from algorithms.core.marks import Box
from algorithms.registry import ALGORITHMS
from mlgui.document.experiment import END, Experiment, Setup
from mlgui.document.points import Points
from mlgui.document.saved import SavedScene, ViewState
from mlgui.document.scene import Scene
from mlgui.engine.messages import FrameRequest, RunMessage
from mlgui.engine.trainer import Trainer
from mlgui.scenes import edits, is_scene, states, writing
from mlgui.scenes.reading import read_scene, scene_from_text
from mlgui.scenes.writing import scene_text
from tests.algorithms.test_contract import variants
from tests.support.runs import same
from tests.support.scenes import (
    eventful_scene,
    reopened,
    resealed,
    small_scene,
    state_at,
    traced,
    with_states,
)

OUTLOOK = ViewState(Box(-3.0, 5.0, -2.0, 2.5), False, 1, "Weight space", float("inf"), True)


@pytest.fixture(scope="module")
def saved():
    return with_states(eventful_scene(), 13, view_state=OUTLOOK)


@pytest.fixture(scope="module")
def text(saved):
    return scene_text(saved)


def test_everything_comes_back(saved, text):
    back = scene_from_text(text, "a.mlgui")
    assert (back.step, back.view_state, back.notes) == (13, OUTLOOK, ())
    for old, new in zip(saved.scene.experiments, back.scene.experiments, strict=True):
        assert same((old.setup, old.init), (new.setup, new.init))
        assert same(old.interventions, new.interventions)
        assert same(old.saved_steps, new.saved_steps)
        assert same(state_at(old, 30), state_at(new, 30))
    assert [anchor.step for anchor in back.scene.experiments[0].saved_steps] == [2, 5, 8, 13]
    assert scene_text(back) == text


def test_the_text_is_strict_json_and_an_edit_stores_only_what_changed(text):
    content = json.loads(text, parse_constant=pytest.fail)
    assert content["runs"][0]["interventions"][-1]["setup"]["parameters"]["C"] == "inf"
    assert (content["points"][1]["erased"], content["points"][1]["ids"][-1]) == ([3], 16)
    assert len(content["points"][1]["values"]) <= 2 * 3


@pytest.mark.parametrize("id", ALGORITHMS)
def test_every_kind_of_state_comes_back_exactly(id):
    for parameters in variants(ALGORITHMS[id]):
        scene = small_scene(id, ALGORITHMS[id].preset, **parameters)
        experiment = Experiment(replace(scene.experiments[0].setup, held_out=0.2))
        trace = traced(experiment, 7)
        saved_steps = {a.step: a for step in (0, 1, 3, 7) for a in trace.saved_steps(step)}
        experiment = experiment.with_saved_steps(tuple(saved_steps.values()))
        back = reopened(SavedScene(Scene((experiment,))))
        assert back.notes == (), parameters
        assert back.scene.experiments[0].setup.parameters == experiment.setup.parameters
        assert saved_steps and same(back.scene.experiments[0].saved_steps, experiment.saved_steps)
        assert not traced(back.scene.experiments[0], 7).guard.adopted


def test_a_future_state_may_hold_flags_pairs_and_infinities():
    wanted = tuple[Bools, tuple[int, float | None], Floats]
    value = np.array([[True, False]]), (3, float("-inf")), np.empty((0, 2))
    stored = json.loads(json.dumps(states.encoded(value), allow_nan=False))
    back = states.decoded(stored, wanted)
    assert same(back, value) and back[0].dtype == bool
    with pytest.raises(InputError, match="must hold 2 values"):
        states.decoded(stored, tuple[Bools, int])


numbers = st.floats(-1e100, 1e100)
some_ids = st.lists(st.integers(0, 12), max_size=4)
changes = st.one_of(
    st.tuples(st.just("added"), st.tuples(numbers, numbers), st.integers(0, 1)),
    st.tuples(st.just("erased"), some_ids),
    st.tuples(st.just("relabelled"), some_ids, st.integers(0, 1)),
    st.tuples(st.just("moved"), some_ids, st.tuples(numbers, numbers)),
    st.tuples(st.just("with_new_class"), st.text(min_size=1).map(lambda name: f"<{name}>")),
    st.tuples(st.just("without_class"), st.integers(0, 2)),
)


@given(st.lists(changes, max_size=10), st.tuples(st.text(), st.text()))
def test_any_history_of_points_comes_back(history, axes):
    points = Points.of([[0, 1], [2, 3], [4, 5]], [0, 1, 1], names=axes)
    scene = Scene((Experiment(Setup.of(points, "perceptron")),))
    for k, (name, *arguments) in enumerate(history):
        try:
            points = getattr(points, name)(*arguments)
        except InputError:
            continue
        scene, _ = scene.intervened(2 * k + 2, lambda s, p=points: replace(s, points=p), name)
    assert same(reopened(SavedScene(scene)).scene, scene)


def places(value, path=()):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(min(len(value), 2)):
            yield (*path, key)
            yield from places(value[key], (*path, key))


WRONG = [None, True, -1, 0, 1, 7, 2**70, 10**400, 1.5, 1e300, "", "nan", "os.system", [], [1], {}]


@settings(max_examples=80)
@given(st.data())
def test_any_damage_gives_a_refusal_or_a_scene_that_runs(text, data):
    content = json.loads(text)
    *way, key = data.draw(st.sampled_from(list(places(content))))
    owner = content
    for step in way:
        owner = owner[step]
    wrong = data.draw(st.sampled_from([*WRONG, "gone"]))
    if wrong == "gone":
        del owner[key]
    else:
        owner[key] = copy.deepcopy(wrong)
    try:
        back = scene_from_text(resealed(content) if way else json.dumps(content), "a.mlgui")
    except InputError as error:
        assert str(error).startswith("a.mlgui ")
        return
    for experiment in back.scene.experiments:
        request = FrameRequest(min(back.step, 20), resolution=8, patience=60)
        (frame,) = Trainer().answer(RunMessage(0, 1, request, experiment))
        assert not frame.details, frame.details


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "is empty"),
        (b'{"format": "mlgui scene", "vers', "cut short"),
        (b"\x80\x04\x95pickle", "not JSON"),
        (b"[" * 100_000, "nested too deeply"),
        (b'{"format":"mlgui scene","version":1,"a":' + b"[" * 40 + b"]" * 40 + b"}", "32 deep"),
        (b'[{"x": 1}]', "not an mlgui scene"),
        (b'{"format": "mlgui scene", "version": 3, "anything": 1}', "newer mlgui.*Update"),
        (b'{"format": "mlgui scene", "version": 1}', "points is missing"),
    ],
    ids=range(8),
)
def test_a_bad_file_is_refused_by_name_and_left_alone(tmp_path, content, words):
    path = tmp_path / "week 3.mlgui"
    path.write_bytes(content)
    with pytest.raises(InputError, match=f"^week 3.mlgui .*{words}"):
        read_scene(path)
    assert path.read_bytes() == content


@pytest.mark.parametrize(
    "change",
    [{"kind": "subprocess.Popen"}, {"kind": "State"}, {"renamed": 1}, {"a": None}],
    ids=str,
)
def test_the_points_and_settings_open_when_a_state_cannot(saved, text, change):
    content = json.loads(text)
    content["runs"][0]["states"][0]["after"] |= change
    back = scene_from_text(resealed(content), "a.mlgui")
    first, second = back.scene.experiments
    assert "runs[0].states[0].after" in back.notes[0]
    assert not first.saved_steps and second.saved_steps
    assert same(state_at(first, 13), state_at(saved.scene.experiments[0], 13))


def test_states_are_not_trusted_after_the_file_is_edited_but_layout_is_free(text):
    content = json.loads(text)
    assert scene_from_text(json.dumps(content, indent=4, ensure_ascii=False), "a").notes == ()
    content["runs"][0]["setup"]["parameters"]["C"] = 0.1
    back = scene_from_text(json.dumps(content), "a")
    assert "has been changed" in back.notes[0]
    assert back.scene.experiments[0].setup.parameters["C"] == 0.1
    assert not back.scene.experiments[0].saved_steps


def test_a_scene_is_never_written_too_large_to_open(saved, text, monkeypatch):
    monkeypatch.setattr(writing, "MOST_BYTES", len(text) - 1)
    assert not reopened(saved).scene.experiments[0].saved_steps
    for module in (edits, writing):
        monkeypatch.setattr(module, "MOST_NUMBERS_IN_ALL", 20)
    with pytest.raises(InputError, match="Restart without interventions"):
        scene_text(saved)
    with pytest.raises(InputError, match="add up to more than 20"):
        scene_from_text(text, "a")


def test_a_scene_is_known_by_its_content(tmp_path, text):
    (tmp_path / "download.txt").write_text(text)
    (tmp_path / "data.json").write_text('[{"format": 1}]')
    assert [is_scene(tmp_path / n) for n in ("download.txt", "data.json", "gone")] == [1, 0, 0]


def test_a_preset_stays_a_preset_and_no_points_are_a_scene_too():
    scene = small_scene("kmeans", "blobs")
    assert reopened(SavedScene(scene)).scene.recipe == scene.recipe
    empty = Scene((Experiment(Setup.of(Points(), "gmm")),))
    points = reopened(with_states(empty, 0)).scene.experiments[0].setup_at(END).points
    assert (points.values.shape, points.labels.dtype) == ((0, 2), np.intp)


def test_the_manuals_example_opens_and_its_checksum_rule_is_true(text, pytestconfig):
    manual = (pytestconfig.rootpath / "docs" / "scenes.md").read_text(encoding="utf-8")
    least = scene_from_text(manual.split("```json")[1].split("```")[0], "least.mlgui")
    assert (least.notes, state_at(least.scene.experiments[0], least.step).phase) == ((), "update")
    content = json.loads(text)
    written = json.dumps(content["points"] + content["runs"]).replace(" ", "")
    assert content["checksum"] == f"{zlib.crc32(written.encode()):08x}"
