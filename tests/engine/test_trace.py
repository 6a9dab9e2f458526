from dataclasses import replace

import numpy as np
import pytest

import algorithms
from algorithms.core.marks import Box, Contour
from algorithms.core.scaling import Scaling
from algorithms.registry import ALGORITHMS, presenter_for
from mlgui.document.experiment import END
from mlgui.document.scene import Scene
from mlgui.engine import metric_log as record
from mlgui.engine.checkpoints import Checkpoints, size_of
from mlgui.engine.frames import make_frame
from mlgui.engine.messages import COARSE, FrameRequest, RunMessage, RunProgress
from mlgui.engine.trace import Trace
from mlgui.engine.trainer import Trainer
from mlgui.engine.units import standardised_note
from tests.support.runs import preset_data, same
from tests.support.user import scene_of


def traced(scene, step=END, **options):
    trace = Trace(scene.experiments[0], **options)
    trace.extend(step)
    return trace


def frame_at(trace, step, **request):
    return make_frame(trace, FrameRequest(step, resolution=16, **request), RunProgress(0, 0))


def with_points(edit):
    return lambda setup: replace(setup, points=edit(setup.points))


def test_any_step_is_replayed_exactly_from_a_few_checkpoints():
    checkpoints = Checkpoints(budget=20_000)
    trace = traced(Scene.of_preset("overlapping", "perceptron"), checkpoints=checkpoints)
    steps = list(algorithms.Perceptron().steps(*preset_data("classify", "overlapping")))
    assert trace.head == len(steps) - 1
    assert size_of(steps[0].state) * trace.head > 10 * 20_000
    assert checkpoints.stride >= 16
    for index in np.random.default_rng(0).integers(1, len(steps), 40):
        _, before, step = trace.at(index)
        assert same([before, step.state], [steps[index - 1].state, steps[index].state])


@pytest.mark.parametrize("id", ALGORITHMS)
def test_going_back_shows_exactly_what_was_shown_before(id):
    trace = traced(Scene.of_preset(ALGORITHMS[id].preset, id, max_steps=60), step=2)
    shown, step = frame_at(trace, 2, inside="", columns=True), trace.head
    trace.extend()
    assert same(frame_at(trace, step, inside="", columns=True).marks, shown.marks)
    assert same(frame_at(trace, step, inside="").view, shown.view)
    assert same(frame_at(trace, step).explanation, shown.explanation)


@pytest.mark.parametrize("id", ALGORITHMS)
def test_a_steered_run_replays_exactly(id):
    scene = Scene.of_preset(ALGORITHMS[id].preset, id, max_steps=30)
    live = traced(scene)
    for at, edit in ((2, lambda p: p.erased([0, 5])), (5, lambda p: p.added([0.5, 0.5], 0))):
        old = scene.experiments[0]
        scene, _ = scene.intervened(at, with_points(edit), "edit")
        live.follow(scene.experiments[0], scene.experiments[0].shared_steps(old))
        live.extend()
    fresh = traced(scene)
    assert fresh.head == live.head
    assert same(fresh.record.series(), live.record.series())
    for step in range(live.head + 1):
        assert same(live.at(step)[2].state, fresh.at(step)[2].state)


def test_an_edit_carries_on_from_the_model_and_a_misfit_restarts_and_says_so():
    scene = Scene.of_preset("xor", "mlp", epochs=10)
    kept, _ = scene.intervened(4, with_points(lambda p: p.added([0, 0], 1)), "add")
    trace = traced(kept)
    assert same(trace.at(5)[2].model, trace.at(4)[2].model)
    assert not frame_at(trace, 5).restart_note

    wider = scene.experiments[0].setup.parameters | {"hidden": (3,)}
    trace = traced(scene.intervened(4, lambda s: replace(s, parameters=wider), "layers")[0])
    assert "starts afresh" in frame_at(trace, 5).restart_note
    assert trace.at(5)[2].model.weights[0].shape == (2, 3)


def test_a_run_survives_losing_a_class_and_getting_it_back():
    scene = Scene.of_preset("overlapping", "perceptron")
    points = scene.experiments[0].setup.points
    one_class = with_points(lambda p: p.erased(p.ids[p.labels == 1]))
    scene, step = scene.intervened(3, one_class, "erase")
    assert "second class" in frame_at(traced(scene), step).problem
    scene, step = scene.intervened(step, with_points(lambda _: points), "restore")
    trace = traced(scene)
    assert same(trace.at(step)[2].model, trace.at(3)[2].model)


def test_standardised_runs_are_drawn_in_the_users_units():
    xy = np.array([[150, 52000], [160, 48000], [180, 70000], [175, 64000]], dtype=float)
    scene = scene_of(xy, [0, 0, 1, 1]).restarted(lambda s: replace(s, standardise=True))
    trace, box = traced(scene), Box(140, 190, 40000, 80000)
    frame = frame_at(trace, END, box=box)
    boundary = next(m for m in frame.marks if isinstance(m, Contour) and m.key == "boundary")
    assert boundary.box == pytest.approx(box)
    corner = (np.array([[140, 40000]]) - xy.mean(axis=0)) / xy.std(axis=0)
    assert boundary.values[0, 0] == pytest.approx(frame.model.decision(corner)[0])
    assert "standardised units: (x₁ − 166.25) / 11.924" in frame.units


def test_the_rmse_is_in_the_users_units_even_when_standardised():
    xy = [[10, 25], [20, 47], [30, 63], [40, 85]]
    plain = scene_of(xy, algorithm="linear-regression", degree=1)
    scaled = plain.restarted(lambda s: replace(s, standardise=True))
    rmse = [frame_at(traced(scene), END).metrics["rmse"] for scene in (plain, scaled)]
    assert rmse == pytest.approx([1.8**0.5] * 2)


def test_classes_keep_their_colours_when_their_names_sort_otherwise():
    scene = scene_of([[0, 0], [1, 1]], [0, 1])
    scene = scene.restarted(with_points(lambda p: p.with_class_named(0, "Z")))
    assert frame_at(traced(scene), END).marks[0].roles == (1, 0)


@pytest.mark.parametrize("id", ["svc", "kmeans", "perceptron"])
def test_a_drag_gets_its_picture_first_and_the_same_curves_afterwards(id):
    scene, trainer = Scene.of_preset(ALGORITHMS[id].preset, id), Trainer()
    request = FrameRequest(END, resolution=COARSE, inside="", patience=60)
    (frame,) = trainer.answer(RunMessage(0, 1, request, scene.experiments[0]))
    unhurried = traced(scene)
    expected = make_frame(unhurried, request, RunProgress(0, 1))
    assert same([frame.marks, frame.view], [expected.marks, expected.view])
    assert frame.progress.complete and frame.progress.series is None
    news = []
    while trainer.busy():
        news += trainer.work()
    assert same(news[-1].series, unhurried.record.series())


def test_steps_cut_from_a_run_are_never_measured_later():
    scene = Scene.of_preset("overlapping", "perceptron", max_steps=30)
    live, old = Trace(scene.experiments[0]), scene.experiments[0]
    live.extend(measuring=False)
    scene, _ = scene.intervened(5, with_points(lambda points: points.erased([0])), "edit")
    live.follow(scene.experiments[0], scene.experiments[0].shared_steps(old))
    live.extend()
    fresh = traced(scene)
    assert same(live.record.series(), fresh.record.series())
    assert same(live.record.tracks(0, END), fresh.record.tracks(0, END))


def test_metrics_that_there_was_no_time_for_are_filled_in_evenly(monkeypatch):
    scene = Scene.of_preset("overlapping", "perceptron", max_steps=64)
    whole = traced(scene).record.series()
    monkeypatch.setattr(record, "ALLOWANCE", -1e9)
    trace = traced(scene)
    for _ in range(3):
        trace.fill_in()
    assert trace.record.series()["errors"][:, 0].tolist() == [0, 16, 32, 48, 64]
    trainer = Trainer()
    moving = FrameRequest(END, resolution=COARSE, patience=60)
    list(trainer.answer(RunMessage(0, 1, moving, scene.experiments[0])))
    while trainer.busy():
        assert all(len(news.series["errors"]) < 10 for news in trainer.work() if news.series)
    news = [f.progress for f in trainer.answer(RunMessage(0, 1, FrameRequest(END), None))]
    assert trainer.busy()
    while trainer.busy():
        news += trainer.work()
    assert same(news[-1].series, whole)


@pytest.mark.parametrize("id", ALGORITHMS)
def test_a_trail_never_waits_for_the_held_out_points_to_be_scored(id, monkeypatch):
    X, y = preset_data(ALGORITHMS[id].task, ALGORITHMS[id].preset)
    monkeypatch.setattr(ALGORITHMS[id], "measure_held_out", None)
    step = next(ALGORITHMS[id]().steps(X, y, validation=(X, y)))
    track = presenter_for(step.algorithm).track(step)
    assert track is None or np.isfinite(track).all()


def test_a_mean_far_from_the_origin_is_given_as_finely_as_the_deviation():
    scaling = Scaling.of(np.array([[5000000.1, 1.0], [5000000.996, 2.0]]))
    assert "(u − 5000000.548) / 0.448" in standardised_note(scaling, ("u", "v"))
