from html import escape

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QSettings, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from algorithms.core.marks import Path
from algorithms.core.parameters import Choice, Flag
from algorithms.core.views import Curve
from algorithms.registry import ALGORITHMS, find
from mlgui.document.scene import Scene
from mlgui.panels.progress import _suits_logarithms
from tests.support.user import LEFT, Key, scene_of


def test_an_exam_question_can_be_typed_into_the_table(launch):
    user = launch(scene_of())
    user.press(user.window.points.add)
    for cell in ["1", "2", "B", "2", "0", "b", "-1", "-1/2", "A", "0", "-20,5", "A"]:
        QTest.keyClicks(QApplication.focusWidget(), cell)
        user.key(Key.Key_Tab)
    user.key(Key.Key_Escape)
    assert user.points.values.tolist() == [[1, 2], [2, 0], [-1, -0.5], [0, -20.5]]
    assert user.points.labels.tolist() == [1, 1, 0, 0]
    assert user.canvas.box.bottom < -20.5

    table, model = user.window.points.table, user.window.points.model
    QTest.mouseClick(table.viewport(), LEFT, pos=table.visualRect(model.index(1, 1)).center())
    assert user.bench.selection == {1}
    for letter in "two":
        QTest.keyClicks(QApplication.focusWidget(), letter)
    user.key(Key.Key_Return)
    assert "“two” is not a number" in user.banner
    assert user.points.values[1].tolist() == [2, 0]


def test_every_control_reaches_the_model(launch):
    user = launch(scene_of())  # with no points, nothing has to train
    for id, algorithm in ALGORITHMS.items():
        user.bench.set_algorithm(id)
        form = user.window.algorithm.form
        for name, parameter in algorithm.parameters().items():
            if name == "standardize":  # which the Data panel has
                continue
            entry, before = form.entries[name], user.bench.setup.parameters[name]
            assert escape(parameter.help) in entry.toolTip()
            if isinstance(parameter, Flag):
                entry.box.click()
            elif isinstance(parameter, Choice) and len(parameter.options) == 1:
                assert entry.isHidden()
                continue
            elif isinstance(parameter, Choice):
                QTest.keyClick(
                    entry.chooser, Key.Key_Up if entry.chooser.currentIndex() else Key.Key_Down
                )
            else:
                entry.field.selectAll()
                QTest.keyClicks(entry.field, "0.125" if isinstance(before, float) else "7")
                QTest.keyClick(entry.field, Key.Key_Return)
            assert user.bench.setup.parameters[name] != before, (id, name)


def test_a_bad_value_is_explained_in_place_and_rare_parameters_are_folded(launch):
    user = launch("perceptron")
    entries = user.window.algorithm.form.entries
    assert not entries["seed"].isVisible()
    user.set("rate", "-1")
    assert "must be a number above 0" in entries["rate"].complaint.text()
    assert user.bench.setup.parameters["rate"] == 1
    assert QApplication.activeModalWidget() is None
    user.set("rate", "0.001")
    assert (entries["rate"].field.text(), entries["rate"].complaint.text()) == ("0.001", "")
    user.set("seed", "3")
    assert user.bench.setup.parameters["seed"] == 3


def test_divergence_is_a_message_and_the_points_stay(launch):
    user = launch(
        scene_of([[-1, -2], [1, 2]], algorithm="linear-regression", solver="gd", degree=1)
    )
    user.set("rate", "30")
    user.key(Key.Key_End)
    assert user.frame.status == "diverged"
    assert "rate" in user.banner
    assert len(user.points) == 2


def test_modes_and_presets(launch):
    user = launch("perceptron")
    user.command("regress")
    assert user.bench.scene.recipe.preset == find(user.bench.setup.algorithm).preset
    user.pick(user.window.data.chooser, "Sinc")
    user.type(user.window.data.recipe.entries["size"].field, "25")
    assert len(user.points) == 25
    user.click((0, 1))
    user.command("cluster")  # now the points are the user's own, and stay
    assert (user.bench.setup.task, len(user.points)) == ("cluster", 26)


def test_real_data_stay_in_another_mode_that_they_suit(launch, quick_type):
    user = launch(Scene.of_preset("iris", "logistic"))
    user.command("cluster")
    assert (user.bench.setup.task, user.bench.scene.recipe.preset) == ("cluster", "iris")


def test_a_network_of_another_shape_starts_afresh_and_says_why(launch, quick_type):
    user = launch(Scene.of_preset("moons", "mlp", epochs=3))
    user.key(Key.Key_Right)
    user.bench.set_parameter("hidden", (7, 8))
    user.wait()
    assert user.banner.endswith("starts afresh. The network now has other inputs or units.")


def test_a_curve_that_starts_from_a_rounded_zero_is_not_taken_for_a_diverging_one():
    def logarithmic(*values):
        return _suits_logarithms([Path(np.column_stack([range(4), values]))], Curve("dual", "D"))

    assert logarithmic(1, 50, 1e4, 1e9) and not logarithmic(2e-16, 0.5, 3, 4)


def test_a_slider_drag_is_one_undo(launch):
    user = launch("svc")
    slider = user.window.algorithm.form.entries["C"].slider
    x = round(7 + (slider.width() - 14) * slider.value() / slider.maximum())
    user.drag_pixels(slider, [QPoint(x + dx, slider.height() // 2) for dx in (0, 15, 30, 45)])
    assert user.bench.setup.parameters["C"] > 1
    user.undo()
    assert user.bench.setup.parameters["C"] == 1
    assert not user.bench.history.past


@pytest.mark.parametrize("damaged", [False, True])
def test_docks_close_float_come_back_and_are_remembered(launch, tmp_path, damaged):
    settings = QSettings(str(tmp_path / "mlgui.ini"), QSettings.Format.IniFormat)
    first = launch("perceptron", settings=settings)
    first.command("dock Inside")
    first.command("dock Points")
    first.command("dock Points")
    first.window.docks["Data"].setFloating(True)
    first.window.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, first.window.docks["Progress"])
    first.window.close()
    if damaged:
        settings.setValue("window/docks", "nonsense")
        settings.setValue("window/geometry", 7)

    window = launch("perceptron", settings=settings).window
    assert window.docks["Points"].isVisible()
    assert window.docks["Inside"].isVisible() == damaged
    assert window.docks["Data"].isFloating() != damaged
    if not damaged:  # which is what keeps it in front
        assert window.docks["Data"].windowHandle().transientParent() is window.windowHandle()
    moved = window.dockWidgetArea(window.docks["Progress"]) == Qt.DockWidgetArea.LeftDockWidgetArea
    assert moved != damaged


def test_tools_keep_their_words_for_as_long_as_there_is_room(launch):
    user = launch(scene_of())
    toolbar = user.window.toolbar
    choose = toolbar.widgetForAction(user.window.commands["choose"])
    for width in (1440, 1280, 1100, 1440):
        user.window.resize(width, 720)
        for _ in range(2):
            user.wait()
            assert all(toolbar.widgetForAction(a).isVisible() for a in toolbar.actions())
            if len(user.points.classes) == 2:
                assert choose.toolButtonStyle() == Qt.ToolButtonStyle.ToolButtonTextBesideIcon
            user.bench.edit_points(lambda points: points.with_new_class(), "Add class")


def test_a_floated_panel_leaves_the_transport_in_sight(launch):
    user = launch(scene_of())
    dock, play = user.window.docks["Points"], user.window.centre.transport.play
    user.window.docks["Progress"].close()
    assert not dock.buttons[0].isVisible()
    user.wait()
    QTest.mouseMove(user.window.windowHandle(), dock.geometry().center())
    user.press(dock.buttons[0])
    assert dock.isFloating()
    assert not dock.geometry().contains(play.mapToGlobal(play.rect().center()))

    user.command("dock Points")
    user.click((0, 0))
    assert not user.bench.client.request.columns
    user.command("dock Points")  # and the window must survive being destroyed with it afloat
    assert user.bench.client.request.columns


def test_the_window_ends_cleanly_with_every_panel_afloat(launch):
    user = launch("perceptron")
    for dock in user.window.docks.values():
        dock.setFloating(True)
    user.wait()
    assert user.frame.view is not None
    user.window.docks["Inside"].close()
    user.bench.player.forward()
    user.wait()
    assert user.frame.view is None
    user.window.docks["Inside"].show()
    user.wait()
    assert user.frame.view is not None
