"""This step, Inside, Progress and Points stay readable on a small screen and in a wild run."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import qGray

from algorithms.core.arithmetic import num, total
from algorithms.core.explanation import Working, work
from algorithms.core.marks import Box, Field, Role
from algorithms.core.views import Graph, Matrix, Plot, Surface
from mlgui.canvas.plot import TickAxis
from mlgui.document.points import Points
from mlgui.document.scene import Scene
from mlgui.engine.typeset import typeset
from mlgui.panels.inside.matrix import MatrixView
from mlgui.panels.inside.viewer import Viewer
from mlgui.panels.widgets import Chooser
from mlgui.panels.working import arrange, pieces
from mlgui.session.typesetter import Formula
from mlgui.theme import DARK, LIGHT, look
from tests.support.by_hand import check_working
from tests.support.user import Key, scene_of


def scene(id, preset, parameters=None, **settings):
    return Scene.of_preset(preset, id).restarted(
        lambda setup: replace(setup, parameters=setup.parameters | (parameters or {}), **settings)
    )


def resized(user, width, height):
    user.window.resize(width, height)
    user.window.layouts.reset()
    user.wait()
    return user


def wholly_in_view(widget):
    return widget.isVisible() and widget.visibleRegion().boundingRect() == widget.rect()


def test_a_long_step_fits_a_small_screen_and_spreads_out_again_on_a_large_one(launch):
    sgd = scene("logistic", "overlapping", {"solver": "sgd", "max_steps": 5}, standardise=True)
    user = resized(launch(sgd), 1280, 720)
    step, inside = user.window.step, user.window.inside.viewer.plot
    assert not step.pseudocode.folded
    user.key(Key.Key_Right, times=3)
    assert step.working.complete
    assert step.pseudocode.folded
    assert step.area.verticalScrollBar().maximum() == 0
    assert all(line in step.pseudocode.toolTip() for line in user.frame.pseudocode)
    user.key(Key.Key_End)
    assert all(map(wholly_in_view, (step.ending, step.result, step.last_step)))

    resized(user, 1280, 1400)
    assert not step.pseudocode.folded
    assert step.area.verticalScrollBar().maximum() == 0
    ground, shown = np.array(inside.marks[0].box), np.array(inside.box)
    assert shown[3] - shown[2] > 1.3 * (shown[1] - shown[0])
    assert ((ground - shown) * [-1, 1, -1, 1] > -1e-9).all()

    resized(user, 1280, 720).bench.open(scene("logistic", "overlapping"), "Open")
    user.key(Key.Key_End)
    assert user.frame.status == "converged"
    assert all(map(wholly_in_view, (step.ending, step.result, step.last_step, step.sentence)))


def test_progress_is_not_flattened_by_a_few_wild_steps(launch):
    user = launch(scene("gaussian-ml", "overlapping", held_out=0.25))
    progress = user.window.progress
    assert progress.chooser.currentText() == "mean log-likelihood"
    user.pick(progress.chooser, "log-likelihood (sum)")
    assert user.frame.metrics["validation_log_likelihood"] < -1e6
    assert -1000 < progress.plot.box.bottom < -200

    user.bench.open(scene("linear-regression", "line", {"solver": "gd", "rate": 5.0}), "Open")
    user.key(Key.Key_End)
    assert user.frame.status == "diverged"
    assert progress.plot.axes["left"].logarithmic
    assert user.window.step.ending.property("look") == "alert"


def test_the_table_shows_its_order_and_this_steps_point_without_colour(launch):
    user = launch("perceptron")
    user.key(Key.Key_Right)
    table, model = user.window.points.table, user.window.points.model
    fonts = [model.data(model.index(row, 0), Qt.ItemDataRole.FontRole) for row in (0, 1)]
    assert fonts[0].weight() > table.font().weight()
    assert fonts[1] is None
    table.sortByColumn(1, Qt.SortOrder.DescendingOrder)
    assert model.headerData(1, Qt.Orientation.Horizontal) == "x₁ ↓"
    assert 0 <= table.viewport().width() - table.horizontalHeader().length() < 16


def test_a_row_of_working_breaks_between_terms_rather_than_inside_a_product(qapp):
    line = Working("g", "f", ("11111", "+ 2", r"\cdot 33333"))
    parts = [(p, [Formula(part, None) for part in p.parts]) for p in pieces(line, True)]
    for width in range(140, 240, 5):
        rows = {item.formula.latex: item.baseline for item in arrange([parts], width)[0]}
        assert rows["2"] == rows["33333"]


def test_a_long_bracket_wraps_instead_of_shrinking(qapp):
    terms = np.linspace(-1, 2, 8) / 7
    line = work("s", "f", 2 * total(num(t) * t for t in terms), 2 * terms @ terms)
    check_working(line)
    parts = [(p, [Formula(part, typeset(part)) for part in p.parts]) for p in pieces(line, True)]
    assert {item.scale for item in arrange([parts], 280)[0]} == {1}


@pytest.mark.parametrize("span", [(-760, -470), (5.6, 75), (-5.9, -1.5), (0.31, 0.69)])
def test_a_short_axis_still_has_two_numbers(qapp, span):
    ((_, ticks),) = TickAxis("left").tickValues(*span, 70)
    assert 2 <= len(ticks) <= 5


def test_a_small_matrix_keeps_its_numbers_when_one_is_tiny(qtbot):
    qtbot.addWidget(view := MatrixView())
    view.resize(300, 240)
    view.show_matrix(Matrix(np.where(np.eye(6), 0.9876, -1.234e-7)))
    assert view.cells()[1][0][:2] == ["0.988", "0.000"]


def test_a_surface_hides_what_is_behind_it_and_a_bare_matrix_has_a_key(qtbot):
    look.apply(look.theme, look.scale)
    qtbot.addWidget(viewer := Viewer())
    viewer.resize(320, 260)
    viewer.show()
    # A sheet folded back over itself: class 0 below, class 1 above.
    mesh = np.array([[[x, y, z] for x in (0, 1)] for y, z in ((0, 0), (1, 0), (1, 1), (0, 1))])
    shares = np.eye(2)[[[0, 0], [0, 0], [1, 1], [1, 1]]]
    viewer.show_view(Surface(mesh.astype(float), shares, (0, 1), ("x", "y", "z")))
    viewer.surface.turn(0, 500)  # to look from above
    picture = viewer.surface.grab().toImage()
    middle = picture.pixelColor(picture.rect().center())
    assert middle.hue() == pytest.approx(look.theme.colour(1).hue(), abs=6)

    viewer.show_view(Matrix(np.eye(40)))
    picture, accent = viewer.matrix.grab().toImage(), look.theme.colour(Role.ACCENT).hue()
    row = [picture.pixelColor(x, picture.height() // 2 - 20) for x in range(picture.width())]
    blue = np.array([abs(c.hue() - accent) < 6 and c.saturation() > 90 for c in row])
    assert np.count_nonzero(np.diff(blue.astype(int)) == 1) == 2  # the diagonal, and the key


def greys(widget, x, ys):
    picture = widget.grab().toImage()
    return np.array([qGray(picture.pixel(round(x), round(y))) for y in ys])


@pytest.mark.parametrize("theme", [DARK, LIGHT], ids=["dark", "light"])
def test_signs_show_in_black_and_white(qtbot, theme):
    look.apply(theme)
    qtbot.addWidget(viewer := Viewer())
    viewer.resize(320, 260)
    viewer.show()
    viewer.show_view(Matrix(np.repeat([1.0, 0, -1], 40)[:, None] * np.ones(120)))
    grid = viewer.matrix.cells()[0]
    thirds = grid.top() + grid.height() * np.array([1, 3, 5]) / 6
    steps = np.diff(greys(viewer.matrix, grid.center().x(), thirds))
    assert abs(steps).min() > 35 and steps.prod() > 0

    maps = np.ones((1, 20, 20))
    viewer.show_view(Graph((np.ones((1, 1)),), (maps, -maps), ((), ()), (0, 1)))
    positive, negative = (
        greys(viewer.graph, x, y + np.arange(-8, 8)) for ((x, y),) in viewer.graph.layout_units()[0]
    )
    assert np.ptp(positive) == 0
    assert np.ptp(negative) > 50


def test_nothing_orange_fades_to_brown_in_the_dark(qtbot):
    look.apply(DARK)
    qtbot.addWidget(viewer := Viewer())
    viewer.resize(320, 260)
    viewer.show()
    x, y = np.meshgrid(*[np.linspace(0, 1, 12)] * 2)
    shares = x[..., None]
    for view in (
        Plot((Field(Box(0, 1, 0, 1), shares, (1,)),), Box(0, 1, 0, 1)),
        Surface(np.dstack([x, y, x * y]), shares, (1,), ("", "", "")),
    ):
        viewer.show_view(view, rough=True)  # a smooth outline blends with the ground
        picture = viewer.grab().toImage()
        colours = [picture.pixelColor(i, j) for i in range(0, 320, 5) for j in range(0, 260, 13)]
        warm = [c.value() for c in colours if 15 <= c.hue() <= 50 and c.saturation() > 60]
        assert warm and min(warm) > 130


@pytest.mark.thorough
def test_long_names_and_many_classes_fit_a_small_screen(launch, quick_type):
    user = resized(launch(scene_of()), 1280, 720)
    window, xy, labels = user.window, np.arange(32.0).reshape(16, 2) % 7, np.arange(16)
    user.bench.use_points(
        Points.of(xy, labels % 4, ("Adelie", "Gentoo", "setosa", "WWWWWW")), "Use"
    )
    user.wait()
    assert all(chip.isVisible() for chip in window.classes.chips)
    assert window.toolbar.widgetForAction(window.toolbar.actions()[-1]).isVisible()

    long = "a heading that somebody typed into a spreadsheet without a thought "
    names = tuple(f"{long}{k}{long}" for k in range(16))
    user.bench.use_points(Points.of(xy, labels, names, (long + "across", long + "up")), "Use")
    user.wait()
    assert sum(text.startswith("a heading") for text in window.centre.pane.legend.entries) == 16
    label = user.canvas.axes["left"].label
    assert label.toPlainText().strip().endswith("up")
    assert label.boundingRect().width() < user.canvas.view.height() + 10
    across = user.canvas.axes["bottom"]
    middles = [item.sceneBoundingRect().center().x() for item in (across.label, user.canvas.view)]
    assert middles[0] == pytest.approx(middles[1], abs=3)

    window.appearance.set_theme("dark")
    user.wait()
    assert window.points.table.font().pixelSize() == 12
    window.appearance.set_theme("light")


def test_a_list_is_as_wide_as_its_longest_choice(qtbot):
    qtbot.addWidget(chooser := Chooser("Lab", print))
    chooser.offer({1: "short", 2: (long := "Linear maps and eigenvectors, and more besides")}, 1)
    chooser.setFixedWidth(90)
    chooser.show()
    chooser.showPopup()
    assert chooser.view().viewport().width() > chooser.fontMetrics().horizontalAdvance(long) + 20
    chooser.hidePopup()


def test_two_canvases_over_the_spread_borrow_room_in_a_low_window(launch, quick_type):
    user = resized(launch("linear-regression"), 1280, 720)
    user.command("bias and variance")
    assert user.window.points.isVisible()
    user.command("compare")
    assert user.canvas.view.height() > 280
    user.command("compare")
    assert user.window.points.isVisible() and user.window.progress.isVisible()


def test_an_exact_fit_has_no_error_in_the_status_bar(launch, quick_type):
    x = 0.7 * np.arange(-2.0, 3)
    user = launch(scene_of(np.column_stack([x, 1.3 * x]), 0, "linear-regression"))
    user.key(Key.Key_End)
    assert "RMSE 0 " in user.window.status.state_line.text()
