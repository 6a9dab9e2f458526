import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from algorithms.core.marks import Box, Tint
from mlgui.canvas.plot_painter import PlotPainter
from mlgui.canvas.point_layer import PointLayer
from mlgui.canvas.symbols import CLASS_SHAPES, Symbol, stamp_each
from mlgui.document.axes import CanvasView
from mlgui.document.experiment import END, Experiment, Setup
from mlgui.document.points import Points
from mlgui.document.presets import Recipe
from mlgui.document.scene import Scene
from mlgui.panels.points_model import PointsModel
from mlgui.theme import DARK, LIGHT
from tests.support.user import LEFT, RIGHT, Key, Modifier, scene_of

FOUR = [[-2, -1], [-1, 1], [1, -1], [2, 1]], [0, 0, 1, 1]


def test_clicks_place_points_and_each_is_one_undo(launch):
    user = launch(scene_of())
    assert "no points" in user.banner
    user.click((-1, 1))
    assert "second class" in user.banner
    user.click((2, -1), RIGHT)
    slip = [user.pixel((0, 2)) + QPoint(dx, dx) for dx in (0, 2, 4)]
    user.drag_pixels(user.canvas.viewport(), slip)
    assert user.points.values == pytest.approx(np.array([[-1, 1], [2, -1], [0, 2]]), abs=0.02)
    assert np.array_equal(user.points.values, user.points.values.round(2))
    assert user.points.labels.tolist() == [0, 1, 0]
    assert user.banner == ""
    user.undo()
    assert len(user.points) == 2
    user.command("redo")
    assert len(user.points) == 3


def test_spray_erase_relabel_and_clear(launch):
    user = launch(scene_of(*FOUR))
    user.command("spray")
    user.drag((0, 0), (0.3, 0), (0.6, 0), (0.9, 0))
    assert len(user.points) >= 10
    user.undo()
    assert len(user.points) == 4
    user.command("snap")
    user.drag((0, 0), (0.3, 0), (0.6, 0), (0.9, 0))
    assert 4 < len(user.points) == len(np.unique(user.points.values, axis=0))
    user.undo()

    user.command("relabel")
    user.key(Key.Key_2)
    user.drag((-2.2, -1), (-1.8, -1))
    assert user.points.labels.tolist() == [1, 0, 1, 1]
    user.command("erase")
    user.drag((-1.5, 1), (2.3, 1))  # one quick sweep, over two points
    assert user.points.ids.tolist() == [0, 2]
    user.command("clear")
    assert len(user.points) == 0
    user.undo()
    user.undo()
    assert len(user.points) == 4


def test_a_selection_moves_together_and_shows_in_the_table(launch):
    user = launch(scene_of(*FOUR))
    user.key(Key.Key_M)
    user.drag((0.5, -1.2), (1.5, 0), (2.3, 1.2))
    assert user.bench.selection == {2, 3}
    rows = user.window.points.table.selectionModel().selectedRows()
    assert sorted(index.row() for index in rows) == [2, 3]
    user.drag((1, -1), (0.8, -1), (0.5, -0.5))
    assert user.points.values[2:] == pytest.approx(np.array([[0.5, -0.5], [1.5, 1.5]]), abs=0.02)
    assert len(user.bench.history.past) == 1
    user.key(Key.Key_Delete)
    assert user.points.ids.tolist() == [0, 1]


@pytest.mark.parametrize(
    ("id", "dragged", "other", "share"),
    [("gmm", "mean of 0", "axis 0 of 0", 1), ("perceptron", "line from", "line to", 0)],
)
def test_other_handles_follow_a_drag_unless_they_are_its_pivot(
    launch, quick_type, id, dragged, other, share
):
    user, seen = launch(id), []
    user.key(Key.Key_End)
    user.key(Key.Key_M)

    def look():
        user.wait()
        seen.append({handle.key: handle.xy for handle in user.canvas.handles()})

    look()
    start = seen[0][dragged]
    user.drag(start, start + 0.2, start + 0.5, between=look)
    moved = seen[-1][other] - seen[0][other]
    assert moved == pytest.approx([0.5 * share] * 2, abs=0.03)


def test_snap_pan_zoom_and_fit(launch):
    user = launch(scene_of())
    user.command("snap")
    user.click((1.2, -1.9))
    user.click((-2.8, 2.1))
    assert user.points.values.tolist() == [[1, -2], [-3, 2]]

    left = user.canvas.box.left
    user.drag((0, 0), (0.5, 0), (1, 0))
    assert user.canvas.box.left == pytest.approx(left - 1, abs=0.03)
    assert len(user.points) == 2

    at, width = QPointF(user.pixel((1, -2))), np.ptp(user.canvas.box[:2])
    wheel = QWheelEvent(
        at,
        at,
        QPoint(),
        QPoint(0, 240),
        Qt.MouseButton.NoButton,
        Modifier.NoModifier,
        Qt.ScrollPhase.NoScrollPhase,
        False,
    )
    QApplication.sendEvent(user.canvas.viewport(), wheel)
    user.wait()
    assert np.ptp(user.canvas.box[:2]) == pytest.approx(0.85**2 * width)
    assert (user.canvas.pixel_of((1, -2)) - at).manhattanLength() < 2
    user.key(Key.Key_F)
    assert np.mean(user.canvas.box[:2]) == pytest.approx(-1)
    assert user.frame.request.box == user.canvas.box


def test_sixteen_classes_differ_in_shape_and_colour(launch):
    assert len(set(CLASS_SHAPES)) == len(set(LIGHT.classes)) == len(set(DARK.classes)) == 16
    user = launch(scene_of())
    for _ in range(15):
        QTest.mouseClick(user.window.classes.plus, LEFT)
    assert len(user.points.classes) == 16
    assert "16 classes" in user.banner
    user.click((0, 0))
    assert user.points.labels.tolist() == [15]


def test_a_class_name_is_only_ever_text(launch):
    user = launch(scene_of(*FOUR))
    user.key(Key.Key_F2)
    dialog = QApplication.activeModalWidget()
    dialog.setTextValue("<b>R&D")
    QTest.keyClick(dialog, Key.Key_Return)
    user.window.activateWindow()
    user.wait()
    user.command("forward")
    assert user.points.classes == ("<b>R&D", "B")
    assert user.window.classes.chips[0].text() == "<b>R&&D"
    assert user.window.step.sentence.textFormat() == Qt.TextFormat.PlainText


def test_held_out_points_are_hollow_and_scored_apart(launch):
    user = launch("perceptron")
    user.type(user.window.data.split.entries["held_out"].field, "25")
    held = user.points.held_out(0.25)
    assert f"held out: {int(user.frame.metrics['validation_errors'])} of {held.sum()} wrong" in (
        user.window.status.state_line.text()
    )
    picture = user.canvas.viewport().grab().toImage()
    lightness = np.array(
        [picture.pixelColor(user.pixel(xy)).lightness() for xy in user.points.values]
    )
    assert np.median(lightness[held]) > 240 > 150 > np.median(lightness[~held])


def test_hovering_reads_out_the_model(launch):
    user = launch(
        scene_of([[10, 25], [20, 45], [30, 65], [40, 85]], algorithm="linear-regression", degree=1)
    )
    user.press(user.window.data.standardise)
    user.key(Key.Key_End)
    user.key(Key.Key_G)
    QTest.mouseMove(user.canvas.viewport(), user.pixel((20, 70)))
    assert user.window.status.pointer.text() == "(20, 70): y(x) = 45"
    assert "standardised" in user.window.step.units.text()


def test_classes_that_cannot_be_seen_cannot_be_painted_over(launch):
    user = launch(scene_of([[0, 0], [1, 1], [2, 0]], [0, 1, 1], "kmeans"))
    user.command("relabel")
    user.click((1, 1))
    assert user.points.labels.tolist() == [0, 1, 1]
    assert "only in Classify" in user.banner
    user.command("select all")
    assert not user.window.commands["relabel selection"].isEnabled()


def test_the_readout_follows_the_wheel(launch):
    user = launch(scene_of())
    at = user.canvas.pixel_of((1.2345, 1))
    QTest.mouseMove(user.canvas.viewport(), at.toPoint())
    coarse = user.window.status.pointer.text()
    turn = QPoint(0, 120 * 40)
    buttons, phase = Qt.MouseButton.NoButton, Qt.ScrollPhase.NoScrollPhase
    wheel = QWheelEvent(at, at, QPoint(), turn, buttons, Modifier.NoModifier, phase, False)
    QApplication.sendEvent(user.canvas.viewport(), wheel)
    assert coarse.startswith(("(1.23,", "(1.24,"))
    assert user.window.status.pointer.text().startswith("(1.234")


def crowd(count):
    xy = np.random.default_rng(0).uniform(-2, 2, (count, 2))
    return xy, (xy[:, 0] > 0).astype(int)


def test_a_crowd_of_points_does_not_bury_the_boundary(launch):
    user = launch(scene_of(*crowd(20_000), "fisher"))
    user.bench.player.seek(END)
    user.wait()
    picture = user.canvas.viewport().grab().toImage()
    for y in (-1.8, -1.5, 1.6):
        across = [picture.pixelColor(user.pixel((0, y)) + QPoint(dx, 0)) for dx in range(-6, 7)]
        assert min(colour.lightness() for colour in across) < 60


def test_the_picture_painted_alone_is_the_one_painted_with_its_axes(launch):
    user = launch("svc")
    user.key(Key.Key_Right, times=3)
    viewport, part = user.canvas.viewport(), QRect(100, 30, 500, 350)
    pictures = viewport.grab(part).toImage(), viewport.grab().toImage().copy(part)
    alone, whole = (np.array(picture.constBits()).astype(int) for picture in pictures)
    assert np.ptp(alone) > 200 and np.abs(alone - whole).max() <= 1  # the shading's rounding


def test_selecting_every_point_does_not_question_every_row_of_the_table(launch, monkeypatch):
    asked, flags = [], PointsModel.flags
    monkeypatch.setattr(PointsModel, "flags", lambda *given: asked.append(1) or flags(*given))
    user = launch(scene_of(*crowd(5000), max_steps=5))
    user.command("select all")
    user.window.grab()
    assert len(user.bench.selection) == 5000 and 0 < len(asked) < 2500


def test_a_crowd_that_was_recoloured_in_drafts_is_drawn_afresh_at_rest(launch, quick_type):
    setup = Setup.of(Recipe("overlapping", 600, 0.3).points(), "gmm", k=3, max_steps=30)
    user = launch(Scene((Experiment(setup),)))
    user.key(Key.Key_End)
    at_once = user.canvas.grab().toImage()
    user.key(Key.Key_Home)
    user.bench.player.set_speed(60)
    user.key(Key.Key_Space)
    assert user.step == 30
    assert user.canvas.grab().toImage() == at_once


def test_a_draft_gives_each_point_its_present_colour(qapp):
    grid = np.stack(np.meshgrid(*[np.arange(10.0, 500, 20)] * 2), axis=-1).reshape(-1, 2)
    shown, chance = CanvasView.of(Setup.of(Points.of(grid), "gmm")), np.random.default_rng(0)
    shares = chance.dirichlet([20, 1, 1], len(grid))

    def middles(layer):
        image = QImage(500, 500, QImage.Format.Format_RGB32)
        with QPainter(image) as painter:
            plot = PlotPainter(Box(0, 500, 0, 500), QRectF(0, 0, 500, 500), painter, True)
            layer.paint(plot, shown, Tint(shown.setup.points.ids, shares.copy(), (0, 1, 2)))
        return [image.pixel(x, 500 - y) for x, y in grid.astype(int).tolist()]

    first = middles(kept := PointLayer())
    for _ in range(3):
        shares[chance.integers(len(grid), size=100)] = chance.dirichlet([8, 1, 1], 100)
        assert middles(kept) == middles(PointLayer()) != first


def test_in_a_crowd_no_class_is_drawn_over_the_other(qapp):
    rng = np.random.default_rng(0)
    xy, which = rng.uniform(10, 90, (4000, 2)), rng.integers(2, size=4000)
    kinds = [Symbol("disc", 6, 0xFFFF0000, 0, 0.8), Symbol("triangle", 6, 0xFF0000FF, 0, 0.8)]
    image = QImage(100, 100, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    with QPainter(image) as painter:
        stamp_each(painter, xy, kinds, which)
    blue, _, red, _ = np.frombuffer(image.constBits(), np.uint8).reshape(-1, 4).sum(axis=0)
    assert 0.4 < red / (red + blue) < 0.7
