"""The labs in a real window."""

import numpy as np
import pytest
from PySide6.QtCore import QSettings, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDockWidget

from algorithms.core.errors import InputError
from mlgui.course.labs.catalogue import LABS
from mlgui.panels.widgets import ElidedLabel
from tests.support.naming import unnamed
from tests.support.user import LEFT, Key, Modifier, scene_of

pytestmark = pytest.mark.usefixtures("quick_type")


def pixel(plot, xy):
    return plot.pixel_of(np.array(xy, dtype=float)).toPoint()


def layout(window):
    docks = {name: dock.isVisible() and dock.geometry() for name, dock in window.docks.items()}
    return docks, window.centre.geometry(), window.size()


def enabled(window):
    return {id for id, action in window.commands.actions.items() if action.isEnabled()}


def test_the_workbench_comes_back_as_it_was(launch):
    user = launch()
    window = user.window
    window.docks["Progress"].hide()
    window.resizeDocks([window.docks["Algorithm"]], [300], Qt.Orientation.Horizontal)
    user.key(Key.Key_Right, times=2)
    commands = enabled(window)
    before = layout(window), user.bench.scene, user.step
    user.command("lab bayes")
    assert window.labs.view.isVisible() and not window.centre.isVisible()
    assert not any(dock.isVisible() for dock in window.docks.values())
    assert "quit" in enabled(window)
    assert not enabled(window) & {"play", "undo", "clear", "regress", "fit", "reset layout"}
    assert window.course.progress.visited("bayes")
    for key in (Key.Key_Right, Key.Key_Space, Key.Key_End):
        user.key(key)
    user.key(Key.Key_Delete, Modifier.ControlModifier)
    user.pick(window.labs.view.chooser, LABS["gradient"].title)
    assert window.labs.lab.id == "gradient"
    user.key(Key.Key_Escape)
    assert window.labs.lab is None
    window.commands.menu("File/Export").aboutToShow.emit()  # when its entries are looked over
    assert enabled(window) == commands
    assert (layout(window), user.bench.scene, user.step) == before
    user.key(Key.Key_Right)
    assert user.step == 3


def test_presenting_a_lab(launch):
    user = launch()
    window = user.window
    user.command("lab bayes")
    user.key(Key.Key_F5)
    assert window.labs.view.isVisible() and not window.toolbar.isVisible()
    assert not window.centre.isVisible()
    user.key(Key.Key_Escape)
    assert window.labs.view.isVisible() and window.toolbar.isVisible()
    user.key(Key.Key_F5)
    user.press(window.labs.view.back)
    assert [name for name, dock in window.docks.items() if dock.isVisible()] == ["This step"]
    user.key(Key.Key_Escape)
    assert all(dock.isVisible() for dock in window.docks.values())


def test_closing_the_window_in_a_lab_remembers_the_workbench(launch, tmp_path):
    settings = QSettings(str(tmp_path / "s.ini"), QSettings.Format.IniFormat)
    user = launch(settings=settings)
    user.window.resize(1440, 900)
    user.window.docks["Inside"].hide()
    user.window.resizeDocks([user.window.docks["Data"]], [300], Qt.Orientation.Horizontal)
    user.wait()
    before = user.window.saveState()
    user.command("lab projection")
    user.window.close()
    assert settings.value("window/docks") == before


def test_new_points_and_messages_are_not_lost_behind_a_lab(launch):
    user = launch()
    user.command("lab bayes")
    user.bench.said.emit("Cannot read that file.", True)
    assert "Cannot read that file." in [
        w.text() for w in user.window.findChildren(ElidedLabel) if w.isVisible()
    ]
    user.bench.open(scene_of([[0, 0], [1, 1]], [0, 1]), "Open")
    assert user.window.labs.lab is None and user.canvas.isVisible()


def test_only_the_course_stays_beside_a_lab(launch):
    user = launch()
    window = user.window
    window.docks["Inside"].hide()
    user.wait()
    width = window.docks["Data"].width()
    user.command("course")
    user.command("lab bayes")
    assert window.course.dock.isVisible()
    user.command("course")
    assert not any(dock.isVisible() for dock in window.findChildren(QDockWidget))
    user.press(window.labs.view.back)
    assert [name for name, dock in window.docks.items() if not dock.isVisible()] == ["Inside"]
    assert not window.course.dock.isVisible()
    assert window.docks["Data"].width() == width


def test_the_numbers_follow_a_drag(launch):
    user = launch()
    labs, seen, told = user.window.labs, [], []
    labs.open("projection", {"x": [1, 3], "u": [4, 0]})
    labs.changed.connect(lambda: told.append(labs.lab and labs.lab.readings().get("angle")))
    user.wait()
    plot, account = labs.view.plots[0], labs.view.account

    def look():
        seen.append((account.figures["Scalar product xᵀu"], account.working.shown[0][0].result))

    places = [pixel(plot, xy) for xy in ((1, 3), (2, 2), (0, 2), (-1, 0))]
    user.drag_pixels(plot.viewport(), places, between=look)
    assert seen == [("8", "8"), ("0", "0"), ("−4", "-4")]
    assert told == [45, 90, 180]
    assert labs.view.form.entries["x"].fields[0].text() == "-1"

    labs.set({"x": [3, 1]})  # until it is typeset, the old working is there but paled
    assert account.figures["Scalar product xᵀu"] == "12" and account.working.behind
    user.wait()
    assert account.working.shown[0][0].result == "12" and not account.working.behind

    user.key(Key.Key_Escape)
    user.command("lab projection")
    assert labs.lab.x == (3, 1)
    user.press(labs.view.reset)
    assert labs.lab == LABS["projection"]


def test_each_gesture_in_a_lab_is_one_undo_and_the_drawing_keeps_its_own(launch):
    user = launch()
    user.click((0, 0))
    labs, scene, commands = user.window.labs, user.bench.scene, user.window.commands
    user.command("lab projection")
    assert commands["undo"].text() == "Undo" and not commands["undo"].isEnabled()
    plot, field = labs.view.plots[0], labs.view.form.entries["u"].fields[0]
    user.drag_pixels(plot.viewport(), [pixel(plot, xy) for xy in ((1, 3), (2, 2), (0, 2))])
    user.key(Key.Key_Up, times=3)
    user.type(field, "5")
    QTest.keyClicks(field, "55")
    user.key(Key.Key_Escape)  # which drops the typing, and stays in the lab
    user.press(labs.view.reset)
    seen = []
    while commands["undo"].isEnabled():
        user.undo()
        seen.append((labs.lab.x, labs.lab.u[0]))
    assert seen == [((0, 2.3), 5), ((0, 2.3), 4), ((0, 2), 4), ((1, 3), 4)]
    user.key(Key.Key_Escape)
    assert user.bench.scene is scene and commands["undo"].text().startswith("Undo: ")
    user.command("lab projection")
    user.command("redo")
    assert labs.lab.x == (0, 2)
    labs.open("projection")  # as a lesson's page does
    assert not commands["undo"].isEnabled() and not commands["redo"].isEnabled()


def test_handles_by_keyboard_and_in_the_second_view(launch):
    user = launch()
    labs = user.window.labs
    user.command("lab likelihood")
    main, second = labs.view.plots
    user.key(Key.Key_Tab)
    user.key(Key.Key_Right, times=2)
    assert labs.lab.m == -0.8
    user.key(Key.Key_Right, Modifier.ShiftModifier)
    assert labs.lab.m == -0.3
    user.key(Key.Key_Tab, times=2)
    user.key(Key.Key_Left)
    assert labs.lab.points[0] == -1.1
    user.key(Key.Key_Tab, times=6)
    assert QApplication.focusWidget() is second
    user.key(Key.Key_Up)
    assert labs.lab.variance == 3.1
    user.drag_pixels(second.viewport(), [pixel(second, (-0.3, 3.1)), pixel(second, (1, 1.5))])
    assert (labs.lab.m, labs.lab.variance) == (1, 1.5)
    assert main.handles["m"].xy[0] == 1


def test_typing_and_refusals(launch):
    user = launch()
    labs = user.window.labs
    user.command("lab gaussian")
    entry = labs.view.form.entries["C"]
    user.type(entry.fields[1], "-1/2")
    assert labs.lab.C == ((5, -0.5), (-0.5, 2))
    user.type(entry.fields[2], "9")
    assert "C₁₂² ≤ C₁₁C₂₂" in entry.complaint.text()
    assert (entry.fields[2].text(), labs.lab.C[1][0]) == ("-0.5", -0.5)
    with pytest.raises(InputError):
        labs.open("bayes", {"prior_1": 2})
    assert labs.lab.id == "gaussian"


def test_stepping_and_playing(launch, qtbot):
    user = launch()
    labs = user.window.labs
    labs.open("gradient", {"steps": 96})
    user.press(labs.view.clock.forward)
    user.key(Key.Key_PageDown)
    assert labs.lab.steps == 98
    user.key(Key.Key_Space, wait=False)
    qtbot.waitUntil(lambda: labs.lab.steps == 100, timeout=30_000)
    assert not labs.view.clock.playing


def test_every_handle_of_every_lab_can_be_grabbed_in_a_small_window(launch):
    user = launch()
    user.window.resize(1280, 720)
    labs = user.window.labs
    for id, lab in LABS.items():
        labs.open(id)
        user.wait()
        for plot in labs.view.plots:
            for key, handle in plot.handles.items():
                QTest.mouseClick(plot.viewport(), LEFT, pos=pixel(plot, handle.xy))
                assert (plot.chosen, labs.lab) == (key, lab)
        assert unnamed(labs.view) == []
        for title in lab.views():
            labs.view.choose_view(title)
            labs.view.grab()
        assert (user.window.width(), user.window.height()) == (1280, 720)
