import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QLineEdit,
    QScrollArea,
    QSlider,
    QWidget,
)

from mlgui.app.focus import FocusRing, stops
from mlgui.course.labs.catalogue import LABS
from tests.support.user import LEFT, Key, Modifier, scene_of

SHIFT, CONTROL = Modifier.ShiftModifier, Modifier.ControlModifier
CONTROLS = QAbstractButton, QComboBox, QLineEdit, QSlider
FOUR = [[-2, -1], [-1, 1], [1, -1], [2, 1]], [0, 0, 1, 1]


def drag(user, *arrows):
    """Holds Ctrl down throughout, which QTest's shorter forms would not."""
    window = user.window.windowHandle()
    QTest.keyPress(window, Key.Key_Control)
    for arrow in arrows:
        event = QKeyEvent(QEvent.Type.KeyPress, arrow, CONTROL)
        QApplication.sendEvent(QApplication.focusWidget(), event)
    QTest.keyRelease(window, Key.Key_Control)
    user.wait()


def test_points_are_placed_moved_selected_and_erased_without_a_mouse(launch):
    user = launch(scene_of())
    user.key(Key.Key_G)
    user.key(Key.Key_Return)
    assert len(user.points) == 0  # it has only shown the cursor
    user.key(Key.Key_Return)
    user.key(Key.Key_Right, SHIFT, times=2)
    user.key(Key.Key_Return)
    user.key(Key.Key_Up, SHIFT)
    user.key(Key.Key_Return, SHIFT)
    assert user.points.values.tolist() == [[0, 0], [2, 0], [2, 1]]
    assert user.points.labels.tolist() == [0, 0, 1]

    drag(user, Key.Key_Right, Key.Key_Up)
    assert user.points.values[2].tolist() == [3, 2]
    assert len(user.bench.history.past) == 4

    user.key(Key.Key_M)
    user.key(Key.Key_N)  # round from the rightmost to the leftmost
    user.key(Key.Key_Return)
    user.key(Key.Key_N)
    user.key(Key.Key_Return, CONTROL)
    assert user.bench.selection == {0, 1}
    drag(user, Key.Key_Down)
    assert user.points.values.tolist() == [[0, -1], [2, -1], [3, 2]]

    user.key(Key.Key_Up, SHIFT)
    drag(user, *[Key.Key_Up] * 3, *[Key.Key_Right] * 2)  # a box, from the background
    user.key(Key.Key_Delete)
    assert user.points.ids.tolist() == [0, 1]


def test_the_model_is_dragged_without_a_mouse(launch):
    user = launch(scene_of(*FOUR, "kmeans", k=2))
    user.key(Key.Key_End)
    user.key(Key.Key_H)
    assert "Move tool" in user.banner
    before = np.sort(user.frame.model.centres[:, 0])
    user.key(Key.Key_M)
    user.key(Key.Key_H)
    drag(user, Key.Key_Left, Key.Key_Left)
    moved = (np.sort(user.frame.model.centres[:, 0]) - before) * user.canvas.mapping.scale[0]
    assert sorted(moved) == pytest.approx([-24, 0], abs=2)


def test_tab_goes_through_the_window_in_reading_order_with_a_ring(launch, quick_type):
    user = launch("perceptron")
    window = user.window
    user.pick(window.algorithm.chooser, "Logistic regression")  # its form is made last of all
    user.key(Key.Key_F6, SHIFT, times=3)
    visited = []
    while not visited or QApplication.focusWidget() is not visited[0]:
        visited.append(QApplication.focusWidget())
        assert len(visited) < 80
        user.key(Key.Key_Tab, wait=False)
        (ring,) = (ring for ring in window.findChildren(FocusRing) if ring.isVisible())
        focus = QApplication.focusWidget()
        place = focus.rect().translated(focus.mapTo(ring.parentWidget(), QPoint()))
        assert ring.geometry().contains(place, proper=True), focus.accessibleName()

    names = "Algorithm", "Data", "Progress", "Points", "This step", "Inside"
    parts = [window.toolbar, *(window.docks[name] for name in names)]
    parts.insert(3, window.centre)
    homes = [next(k for k, part in enumerate(parts) if part.isAncestorOf(w)) for w in visited]
    assert homes == sorted(homes) and set(homes) >= set(range(8)) - {6}
    tops = [w.mapTo(window, w.rect().center()).y() for w in visited if parts[1].isAncestorOf(w)]
    assert tops == sorted(tops)
    for widget in window.findChildren(QWidget):
        if isinstance(widget, CONTROLS) and widget.isVisible() and widget.isEnabled():
            assert widget in visited or not widget.focusPolicy(), widget.accessibleName()
    assert all(widget.accessibleName() for widget in visited)
    QTest.mouseClick(window.windowHandle(), LEFT, pos=window.status.geometry().center())
    assert not any(ring.isVisible() for ring in window.findChildren(FocusRing))


def test_f6_reaches_every_panel_and_the_keys_are_never_left_adrift(launch):
    user = launch("svc")
    window = user.window
    window.resize(1280, 600)
    window.resizeDocks([window.docks["This step"]], [110], Qt.Orientation.Vertical)
    user.key(Key.Key_Right)
    user.key(Key.Key_F6, times=3)
    assert sum(ring.isVisible() for ring in window.findChildren(FocusRing)) == 1
    assert window.step.symbols.hasFocus()
    user.key(Key.Key_Tab)
    assert window.step.code.hasFocus()
    user.key(Key.Key_Tab)
    page = window.step.findChild(QScrollArea)
    assert page.verticalScrollBar().maximum() > 0
    assert page.hasFocus()
    user.key(Key.Key_Down)
    assert page.verticalScrollBar().value() > 0

    entry = window.algorithm.form.entries["C"]
    user.type(entry.field, "2")
    user.key(Key.Key_Tab)
    assert entry.slider.hasFocus()
    user.type(entry.field, "3")
    user.key(Key.Key_N)
    assert user.canvas.hasFocus() and user.canvas.keyed


def test_the_table_is_sorted_and_a_matrix_read_without_a_mouse(launch):
    user = launch(scene_of(*FOUR))
    window = user.window
    window.points.table.setFocus(Qt.FocusReason.TabFocusReason)
    user.key(Key.Key_Right, times=2)
    user.key(Key.Key_Down, Modifier.AltModifier)
    assert window.points.model.order.tolist() == [1, 3, 0, 2]
    user.key(Key.Key_Up, Modifier.AltModifier)
    assert window.points.model.order.tolist() == [0, 2, 1, 3]

    user.pick(window.inside.chooser, "Confusion matrix")
    window.activateWindow()
    window.inside.chooser.setFocus()
    user.key(Key.Key_Tab)
    matrix = window.inside.viewer.matrices.views[0]
    assert matrix.hasFocus()
    user.key(Key.Key_Down, times=3)
    assert matrix.accessibleDescription() == "row B, column A: 2"
    user.key(Key.Key_Right)
    assert matrix.accessibleDescription() == "row B, column B: 0"
    assert user.step == 0


def test_every_picture_of_a_lab_is_offered_for_saving_without_a_mouse(launch, quick_type):
    user = launch()
    labs = user.window.labs
    for id in LABS:
        labs.open(id)
        for title in labs.lab.views():
            labs.view.choose_view(title)
            assert any(stops(labs.view.second)), (id, title)
    next(stops(labs.view.second)).setFocus()
    user.key(Key.Key_F10, SHIFT)
    menu = QApplication.activePopupWidget()
    assert menu.parent() is labs.view.second
    assert [action.text() for action in menu.actions()] == ["Save picture…", "Copy picture"]
    menu.close()
