"""The window on one column, on three, and on many."""

import runpy
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from algorithms.core.views import Gallery, Surface
from algorithms.registry import first_for
from mlgui.document.axes import CanvasView
from mlgui.document.experiment import END, Experiment, Setup
from mlgui.document.points import Points
from mlgui.document.presets import PRESETS
from mlgui.document.saved import SavedScene
from mlgui.document.scene import Scene
from mlgui.export.script import script
from mlgui.export.work import finish
from mlgui.panels.full_working import FullWorkingDialog
from mlgui.scenes.reading import scene_from_text
from mlgui.scenes.writing import scene_text
from mlgui.theme import DARK
from tests.support.tiers import thorough
from tests.support.user import Key

# Strokes on the pad, as a hand would make them.
DIGITS = {
    "0": [[(100 + 45 * np.sin(a), 100 - 75 * np.cos(a)) for a in np.linspace(0, 6.4, 14)]],
    "1": [[(100, 30), (102, 170)]],
    "2": [[(60, 60), (95, 30), (130, 55), (120, 100), (60, 165), (145, 168)]],
    "3": [[(60, 45), (110, 30), (130, 60), (95, 95), (140, 125), (120, 165), (60, 160)]],
    "4": [[(95, 30), (50, 120), (150, 120)], [(125, 60), (118, 175)]],
    "6": [[(120, 30), (75, 80), (62, 140), (100, 170), (140, 140), (115, 105), (68, 125)]],
    "7": [[(55, 35), (145, 35), (85, 170)], [(75, 105), (145, 105)]],
}


def scene(values, labels=0, algorithm="perceptron", init=None, **parameters):
    points = Points.of(np.array(values, dtype=float), labels)
    return Scene((Experiment(Setup.of(points, algorithm, **parameters), init),))


def type_rows(user, rows):
    user.key(Key.Key_T)
    for text in (cell for row in rows for cell in row.split()):
        QTest.keyClicks(QApplication.focusWidget(), text)
        user.key(Key.Key_Tab)
    user.key(Key.Key_Escape)
    user.command("restart")


def test_em_on_a_number_line(launch):
    start = {"weights": [0.5, 0.5], "means": [[0], [5]], "covariances": [[[1]], [[4]]]}
    user = launch(scene([[0], [1], [2], [6], [7], [9]], 0, "gmm", start, k=2))
    assert user.frame.metrics["log_likelihood"] == pytest.approx(-15.9613, abs=5e-5)
    user.key(Key.Key_Right)
    assert user.frame.state.q[:, 0] == pytest.approx([0.9785, 0.8996, 0.4547, 0, 0, 0], abs=5e-5)
    user.key(Key.Key_Right)
    model = user.frame.model
    assert model.means.ravel() == pytest.approx([0.7754, 6.3239], abs=5e-5)
    assert model.covariances.ravel() == pytest.approx([0.5639, 5.8965], abs=5e-5)
    assert user.frame.metrics["log_likelihood"] == pytest.approx(-13.7974, abs=5e-5)

    x, height = next(mark for mark in user.frame.marks if mark.legend == "p(x)").xy.T
    bells = np.exp(-((x - model.means) ** 2) / 2 / model.covariances[:, 0])
    density = model.weights @ (bells / np.sqrt(2 * np.pi * model.covariances[:, 0]))
    assert height * user.canvas.axes["left"].unit == pytest.approx(density)
    user.pick(user.window.centre.axes_bar.up, "Posterior")
    assert "posterior" in user.window.centre.pane.legend.entries and user.step == 2
    user.click((4, 0.7))
    assert user.points.values[-1] == pytest.approx([4], abs=0.05)


def test_a_perceptron_on_three_typed_inputs(launch):
    user = launch(scene(np.empty((0, 2)), order="cyclic"))
    user.pick(user.window.data.columns.inputs, "3 inputs")
    type_rows(user, ["1 1 -1 A", "2 2 -2 A", "1 2 1 B", "2 1 2 B"])
    touched = []
    while user.frame.status == "running":
        user.key(Key.Key_Right)
        touched += user.frame.touched
    assert (touched, user.frame.model.w.tolist(), user.frame.model.b) == ([0, 2], [0, 1, 2], 0)
    solid = user.frame.view
    assert isinstance(solid, Surface) and user.frame.inside == "3-D view"
    assert solid.patches[0][0] @ [0, 1, 2] == pytest.approx(0, abs=1e-12)


def test_least_squares_on_a_column_added_by_hand(launch):
    user = launch(scene(np.empty((0, 2)), 0, "linear-regression"))
    user.press(user.window.points.widen)
    type_rows(user, ["1 2 3", "2 1 6", "3 3 6", "4 2 9", "5 1 13"])
    user.key(Key.Key_End)
    assert user.frame.model.coefficients == pytest.approx([46 / 15, 98 / 45, -11 / 9])
    lines = {line.name: line.value for line in user.frame.explanation.working}
    assert lines[r"\tilde{X}^\top \tilde{X}"].tolist() == [[55, 26, 15], [26, 19, 9], [15, 9, 5]]
    assert lines[r"\tilde{X}^\top t"].tolist() == [134, 61, 37]
    tops, feet = user.frame.view.sticks[..., 2].T
    assert (tops - feet).sum() == pytest.approx(0, abs=1e-9) and tops.tolist() == [3, 6, 6, 9, 13]
    user.type(user.window.centre.axes_bar.target, "7.5")
    user.click((2.5, 2.5))
    assert user.points.values[-1] == pytest.approx([2.5, 2.5, 7.5], abs=0.03)


def test_the_axes_change_the_picture_and_not_the_run(launch, quick_type):
    user = launch(Scene.of_preset("wine", "kmeans"))
    bar, before = user.window.centre.axes_bar, user.points.values
    user.key(Key.Key_Right, times=5)
    run, centres = user.bench.scene, user.frame.model.centres
    user.pick(bar.across, "Principal component 1")
    assert (user.bench.scene, user.step, bar.up.currentText()) == (run, 5, "Principal component 2")
    theirs = PCA(2).fit(before)
    signs = np.sign(np.sum(theirs.transform(before) * user.bench.view.xy, axis=0))
    drawn = [mark.xy[0] for mark in user.frame.marks if mark.key.startswith("centre")]
    assert np.array(drawn) * signs == pytest.approx(theirs.transform(centres))

    xy = user.bench.view.xy
    n = int(xy[:, 0].argmax())
    user.drag(xy[n], xy[n] - [60, 0], xy[n] - [120, 5])
    move = user.points.values[n] - before[n]
    assert move.any() and move == pytest.approx(move @ theirs.components_.T @ theirs.components_)

    user.bench.set_axes((1, 12))
    user.wait()
    user.press(bar.matrix)
    assert (1, 12) in bar.dialog.plots
    user.pick(bar.dialog.pages[1], bar.dialog.pages[1].itemText(0))
    user.press(bar.dialog.plots[1, 4])
    assert user.bench.view.names == ("malic acid", "magnesium")
    user.bench.select([7])
    user.wait()
    assert "shading: slice through point 8" in user.window.centre.pane.legend.entries
    assert user.frame.request.plane.lift(user.bench.view.xy[7]) == pytest.approx(before[7])
    saved = SavedScene(user.bench.scene, user.step, user.window.view.state())
    assert scene_from_text(scene_text(saved), "a").view_state.axes == (1, 4)


def test_fishers_axes_are_fitted_to_the_training_rows():
    setup = replace(Setup.of(PRESETS["wine"].recipe().points(), "fisher"), held_out=0.3)
    theirs = LinearDiscriminantAnalysis().fit(setup.X[setup.training], setup.y[setup.training])
    ours = CanvasView.of(setup, ("fisher1", "fisher2")).xy
    alike = np.corrcoef(ours.T, theirs.transform(setup.X).T)[[0, 1], [2, 3]]
    assert np.abs(alike) == pytest.approx(1, abs=1e-8)


@pytest.mark.parametrize("preset", PRESETS.values(), ids=list(PRESETS))
def test_no_preset_opens_on_a_constant_column(preset):
    setup = Setup(preset.recipe().points(), first_for(preset.tasks[0]), {})
    assert np.ptp(CanvasView.of(setup, preset.axes).xy, axis=0).all()


def test_ticking_a_column_trains_on_it(launch, quick_type, tmp_path):
    user = launch(Scene.of_preset("iris", "svc"))
    user.tick(user.window.data.columns.list, 0)
    user.tick(user.window.data.columns.list, 1)
    user.key(Key.Key_End)
    assert (user.frame.model.p, user.bench.setup.parameters["gamma"]) == (4, 0.25)
    wrong = user.frame.model.predict(user.points.values) != user.bench.setup.y
    crosses = next(mark for mark in user.frame.marks if mark.legend.startswith("wrong"))
    assert wrong.any() and crosses.xy.tolist() == user.bench.view.xy[wrong].tolist()
    user.undo()
    assert (user.frame.model.p, user.bench.setup.parameters["gamma"]) == (3, pytest.approx(1 / 3))
    for row in (0, 2, 3):
        user.tick(user.window.data.columns.list, row)
    assert user.bench.setup.p == 1 and "needs a column" in user.banner


def test_gaps_are_skipped_or_filled_without_the_held_out_points(launch, quick_type, tmp_path):
    values = np.random.default_rng(0).normal(size=(30, 3)).round(2)
    values[[1, 4, 8], 0] = values[2, 1] = np.nan
    user = launch(scene(values, 0, "linear-regression").holding_out(0.3))
    columns = user.window.data.columns
    assert columns.gaps.text() == "4 rows are skipped. x₁ costs most: 3."
    user.press(columns.fill)
    user.key(Key.Key_End)
    setup = user.bench.setup
    assert setup.X[[1, 4, 8], 0] == pytest.approx(np.nanmean(values[setup.training, 0]))
    (tmp_path / "run.py").write_text(finish(script(user.bench.client.experiment)), "utf-8")
    model = runpy.run_path(tmp_path / "run.py")["model"]
    assert model.coefficients == pytest.approx(user.frame.model.coefficients)
    again = scene_from_text(scene_text(SavedScene(user.bench.scene)), "a").scene
    assert np.array_equal(again.experiments[0].setup_at(END).table, setup.table)


@pytest.mark.parametrize("title", [thorough("Support vector machine"), "Neural network"])
def test_digits_are_learnt_and_a_drawn_one_is_read(launch, quick_type, title):
    user = launch()
    window = user.window
    user.pick(window.algorithm.chooser, title)
    user.pick(window.data.chooser, "Handwritten digits")
    if window.algorithm.settings.isVisible():
        user.press(window.algorithm.settings)
    user.key(Key.Key_End)
    assert user.frame.metrics["validation_accuracy"] > 0.95
    gallery = user.frame.view
    assert isinstance(gallery, Gallery) and len(gallery.rows) == 2
    mistakes = gallery.rows[-1]
    wrong = user.frame.metrics["errors"] + user.frame.metrics["validation_errors"]
    assert len(mistakes.ids) == wrong
    assert 16 * mistakes.values[0] == pytest.approx(user.points.values[mistakes.ids[0]])

    user.press(window.data.columns.draw)
    read = []
    for strokes in DIGITS.values():
        for stroke in strokes:
            user.drag_pixels(window.pad.pad, [QPoint(round(x), round(y)) for x, y in stroke])
        read.append(window.pad.verdict.text()[-1])
        QTest.mouseClick(window.pad.pad, Qt.MouseButton.RightButton)
    assert read == list(DIGITS)


def test_the_pad_plays_on_space_and_adds_to_the_class_it_names(launch, quick_type):
    points = replace(Points.of(np.eye(16)[:4], [0, 1, 0, 1]), image=(4, 4))
    user = launch(Scene((Experiment(Setup.of(points, "perceptron")),)))
    user.press(user.window.data.columns.draw)
    dialog = user.window.pad
    dialog.activateWindow()
    user.qtbot.waitUntil(dialog.isActiveWindow)
    user.drag_pixels(dialog.pad, [QPoint(50, 30), QPoint(60, 170)])
    user.key(Key.Key_Space, wait=False)
    assert user.bench.player.playing and len(dialog.pad.strokes) == 1
    user.bench.player.pause()
    drawn = dialog.values
    user.pick(dialog.label, "Class B")
    user.press(dialog.add)
    assert (user.points.labels[-1], user.points.values[-1].tolist()) == (1, drawn.tolist())


@pytest.mark.parametrize(("gamma", "text"), [(1 / 64, "0.015625"), (1 / 3, "0.333333")])
def test_a_long_value_is_seen_from_its_start(launch, quick_type, gamma, text):
    user = launch(scene(np.eye(2), [0, 1], "svc", gamma=gamma))
    field = user.window.algorithm.form.entries["gamma"].field
    field.grab()  # a field scrolls as it is painted
    assert field.text() == text and field.cursorPositionAt(QPoint(9, 9)) == 0
    assert user.bench.setup.parameters["gamma"] == gamma


def test_an_empty_box_shows_in_the_dark(launch, quick_type):
    user = launch(Scene.of_preset("iris", "perceptron"))
    boxes = user.window.data.columns.list
    user.command("theme dark")
    image = boxes.viewport().grab().toImage()
    user.command("theme light")
    assert boxes.item(0).checkState() == Qt.CheckState.Unchecked
    middle = boxes.visualItemRect(boxes.item(0)).center().y()
    assert DARK.quiet in {image.pixelColor(x, middle).name() for x in range(8)}


def test_a_small_share_of_the_variance_is_not_called_none():
    values = np.vstack([np.diag([100, 2, 1]), -np.diag([100, 2, 1])])
    names = CanvasView.of(Setup.of(Points.of(values), "kmeans"), ("pc1", "pc2")).names
    assert names == ("PC1 (99.95% of variance)", "PC2 (0.04% of variance)")


def test_long_working_opens_in_full(launch):
    values = np.random.default_rng(0).integers(-5, 5, (6, 12))
    user = launch(scene(values, [0, 1] * 3, order="cyclic"))
    user.key(Key.Key_Right)
    user.press(user.window.step.in_full)
    dialog = user.window.findChild(FullWorkingDialog)
    header = dialog.table.horizontalHeader()
    assert dialog.chooser.currentText() == "y₁: w; xₙ; terms of the sum"
    assert header.sectionSize(2) > header.fontMetrics().horizontalAdvance("terms of the sum")
    user.pick(dialog.chooser, dialog.chooser.itemText(dialog.chooser.count() - 1))
    before, x, after = dialog.table.model().values.T
    assert x.tolist() == [*values[0], 1] and after.tolist() == (before - x).tolist()
    dialog.reject()
