"""Drives the window with real mouse and key events."""

import numpy as np
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from algorithms.registry import find
from mlgui.app.launch import settle
from mlgui.app.window import Window
from mlgui.document.experiment import Experiment, Setup
from mlgui.document.points import Points
from mlgui.document.scene import Scene
from mlgui.engine.worker import Inline

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
Key, Modifier = Qt.Key, Qt.KeyboardModifier


def scene_of(xy=(), labels=0, algorithm="perceptron", **parameters):
    points = Points.of(np.reshape(xy, (-1, 2)), labels)
    return Scene((Experiment(Setup.of(points, algorithm, **parameters)),))


class User:
    def __init__(self, qtbot, scene="perceptron", runner=Inline, settings=None):
        """`scene` may be an algorithm's id, for its suggested preset."""
        if isinstance(scene, str):
            scene = Scene.of_preset(find(scene).preset, scene)
        self.qtbot = qtbot
        self.window = Window(scene, runner, settings)
        self.window.centre.set_animated(False)
        if self.window.isMaximized():  # the offscreen platform's screen is too small to hold it
            self.window.setWindowState(Qt.WindowState.WindowNoState)
            self.window.resize(1440, 900)
        self.window.show()
        self.window.activateWindow()
        qtbot.waitUntil(self.window.isActiveWindow)
        self.bench = self.window.bench
        self.wait()

    @property
    def canvas(self):
        return self.window.centre.canvas

    @property
    def frame(self):
        return self.bench.frame

    @property
    def points(self):
        return self.bench.points

    @property
    def step(self):
        return self.bench.player.step

    @property
    def banner(self):
        return self.window.centre.pane.banner.text()

    def wait(self):
        assert settle(self.window, 60), "the window never came to rest"
        assert not self.frame.details, self.frame.details

    def leave(self):
        self.window.files.leave()
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def key(self, key, modifier=Modifier.NoModifier, times=1, wait=True):
        focus = QApplication.focusWindow()
        if focus is None or not focus.isVisible():  # offscreen, a closed popup keeps the focus
            self.window.windowHandle().requestActivate()
            self.qtbot.waitUntil(lambda: QApplication.focusWindow() is self.window.windowHandle())
        for _ in range(times):
            QTest.keyClick(QApplication.focusWidget() or self.window, key, modifier)
        if wait:
            self.wait()

    def undo(self):
        self.key(Key.Key_Z, Modifier.ControlModifier)

    def press(self, widget):
        """Clicks a button or a check box."""
        assert widget.isVisible()
        QTest.mouseClick(widget, LEFT, pos=QPoint(8, widget.height() // 2))
        self.wait()

    def command(self, id):
        """Clicks the command's toolbar button if it has one, or else its menu entry."""
        action = self.window.commands[id]
        button = self.window.toolbar.widgetForAction(action)
        if button is not None:
            self.press(button)
            return
        menu = self.window.commands.menu(self.window.commands.rows[id].menu)
        menu.popup(self.window.mapToGlobal(QPoint(40, 40)))
        QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
        self.wait()

    def pick(self, chooser, text):
        """Chooses from a drop-down list."""
        chooser.showPopup()
        view = chooser.view()
        view.setCurrentIndex(chooser.model().index(chooser.findText(text), 0))
        assert view.currentIndex().isValid(), text
        QTest.keyClick(view, Key.Key_Return)
        self.wait()

    def tick(self, boxes, row):
        """Clicks a box in a list of them."""
        boxes.scrollToItem(boxes.item(row))
        place = boxes.visualItemRect(boxes.item(row))
        QTest.mouseClick(boxes.viewport(), LEFT, pos=QPoint(8, place.center().y()))
        self.wait()

    def type(self, field, text):
        QTest.mouseClick(field, LEFT)
        field.selectAll()
        QTest.keyClicks(field, text)
        QTest.keyClick(field, Key.Key_Return)
        self.wait()

    def set(self, name, text):
        """Types a parameter into the Algorithm panel."""
        form = self.window.algorithm.form
        if not form.entries[name].isVisible():
            self.press(form.more)
        self.type(form.entries[name].field, text)

    def pixel(self, xy):
        return self.canvas.pixel_of(xy).toPoint()

    def click(self, xy, button=LEFT, modifier=Modifier.NoModifier, wait=True):
        QTest.mouseClick(self.canvas.viewport(), button, modifier, self.pixel(xy))
        if wait:
            self.wait()

    def drag(self, *places, button=LEFT, between=None):
        """Presses at the first place on the canvas, and lets go at the last."""
        self.drag_pixels(self.canvas.viewport(), list(map(self.pixel, places)), button, between)

    def drag_pixels(self, widget, pixels, button=LEFT, between=None):
        QTest.mousePress(widget, button, pos=pixels[0])
        for pixel in pixels[1:]:
            QTest.mouseMove(widget, pixel)
            if between is not None:
                self.wait()
                between()
        QTest.mouseRelease(widget, button, pos=pixels[-1])
        self.wait()
