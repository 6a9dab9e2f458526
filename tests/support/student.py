"""A student with an exercise sheet, who starts from an empty canvas and reads the screen."""

from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from algorithms.core.explanation import Working
from algorithms.core.plain_text import plain
from algorithms.core.tables import Table
from algorithms.registry import find
from mlgui.panels.form import ChoiceEntry, FlagEntry
from tests.support.filing import back_to_window
from tests.support.user import LEFT, Key, Modifier, scene_of


def text_of(block):
    if isinstance(block, Table):
        return "\n".join([block.title, *map(" | ".join, (block.headings, *block.rows))])
    return plain(block.latex()) if isinstance(block, Working) else block


class Student:
    def __init__(self, launch):
        self.user = launch(scene_of())
        self.window, self.bench = self.user.window, self.user.bench

    def paste(self, text):
        QApplication.clipboard().setText(text)
        self.user.key(Key.Key_V, Modifier.ControlModifier)
        QApplication.clipboard().clear()
        importer = self.window.files.importer
        self.user.qtbot.waitUntil(lambda: not importer.dialog.reading)
        assert importer.dialog.take.isEnabled(), importer.dialog.problem.text()
        QTest.mouseClick(importer.dialog.take, LEFT)
        back_to_window(self.user)

    def choose(self, id):
        self.user.command(find(id).task)
        self.user.pick(self.window.algorithm.chooser, find(id).title)

    def set(self, **values):
        for name, value in values.items():
            form = self.window.algorithm.form
            entry = form.entries[name]
            if not entry.isVisible():
                self.user.press(form.more)
            if isinstance(entry, ChoiceEntry):
                self.user.pick(entry.chooser, entry.options[value])
            elif isinstance(entry, FlagEntry):
                self.user.press(entry.box)
            else:
                self.user.press(entry.infinite) if value == "inf" else self.user.set(name, value)

    def open_values(self):
        self.user.press(self.window.algorithm.set_values)
        dialog = self.window.by_hand.dialog
        self.user.qtbot.waitUntil(dialog.isActiveWindow)
        return dialog

    def give(self, numbers, dialog=None):
        """Types them one after another, with Tab between."""
        dialog = dialog or self.open_values()
        dialog.activateWindow()
        self.user.qtbot.waitUntil(dialog.isActiveWindow)
        first = dialog.tables[0]
        at = first.visualItemRect(first.item(0, 0)).center()
        QTest.mouseClick(first.viewport(), LEFT, pos=at)
        for number in numbers.split():
            for key in number:
                QTest.keyClick(QApplication.focusWidget(), key)
            QTest.keyClick(QApplication.focusWidget(), Key.Key_Tab)
            QApplication.processEvents()
        QTest.keyClick(QApplication.focusWidget(), Key.Key_Return)
        back_to_window(self.user)
        assert not dialog.isVisible(), dialog.complaint.text()

    def step(self, times=1):
        for _ in range(times):
            self.user.command("forward")

    def finish(self):
        self.user.command("to end")
        assert self.window.step.heading.text() == "Result"
        return "\n".join([self.window.step.ending.text(), self.window.step.result.text()])

    @property
    def line(self):
        return self.window.centre.model_line.equation.text()

    def model(self):
        panel = self.window.model.panel
        if not panel.isVisible():
            self.user.press(self.window.centre.model_line.model)
        return f"{panel.equation.text()}\n{panel.numbers.toPlainText()}"

    def predict(self, place):
        self.model()
        self.user.type(self.window.model.panel.place, place)
        return self.window.model.panel.prediction.text()

    def solution(self):
        reader = self.window.solution.reader
        self.user.press(self.window.centre.model_line.solution)
        self.user.qtbot.waitUntil(lambda: reader.complete, timeout=120_000)
        assert reader.isVisible() and "The answer" in reader.page.toPlainText()
        parts = [part for title, blocks in reader.document.sections for part in (title, *blocks)]
        self.user.press(reader.back)
        return "\n".join(map(text_of, parts))

    def click_network(self, layer, unit, to=None):
        """A unit, or the edge from it to a unit of the next layer."""
        graph = self.window.inside.viewer.graph
        centres, side = graph.layout_units()
        at, half = centres[layer][unit], [side / 2, 0]
        if to is not None:
            start, end = at + half, centres[layer + 1][to] - half
            at = 0.8 * start + 0.2 * end
        QTest.mouseClick(graph, LEFT, pos=QPointF(*at).toPoint())
        self.user.wait()
        return self.window.step.part.text()
