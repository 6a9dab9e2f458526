"""The one widget that shows any lab: its controls, its pictures and its numbers."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QApplication, QFrame, QLineEdit, QSplitter, QWidget

from algorithms.core.arrays import Floats
from algorithms.core.parameters import Choice
from algorithms.core.views import Plot, Surface
from mlgui.course.lab_view.account import LabExplanationPanel
from mlgui.course.lab_view.clock import Clock
from mlgui.course.lab_view.entries import lab_entry
from mlgui.course.lab_view.history import LabHistory
from mlgui.course.lab_view.plot import HandlePlot
from mlgui.course.labs.catalogue import LABS
from mlgui.course.labs.lab import Lab
from mlgui.panels.form import Form
from mlgui.panels.inside.viewer import Viewer
from mlgui.panels.widgets import Button, Chooser, Text, column, row, scrolling
from mlgui.session.typesetter import Typesetter
from mlgui.theme import look

ACROSS, DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
CONTROLS, NUMBERS = 232, 350  # pixels wide


def card(*items: QWidget, margin: int = 6) -> QFrame:
    frame = QFrame()
    frame.setObjectName("card")
    frame.setLayout(column(*items, spacing=2, margin=margin))
    return frame


def heading(*items: QWidget) -> QWidget:
    made = QWidget()
    made.setLayout(row(*items, None, margin=2))
    return made


def splitter(orientation: Qt.Orientation, *parts: QWidget) -> QSplitter:
    made = QSplitter(orientation, childrenCollapsible=False, handleWidth=6)
    for part in parts:
        made.addWidget(part)
    return made


class LabView(QWidget):
    edited = Signal(object)  # the lab as it now is
    chosen = Signal(str)  # another lab
    left = Signal()

    def __init__(self, typesetter: Typesetter, parent: QWidget) -> None:
        super().__init__(parent)
        self.lab = self._start = next(iter(LABS.values()))
        self._grabbed: Lab | None = None  # as it was when a handle or a slider was pressed
        self._drags = 0
        self._histories: dict[str, LabHistory] = {}
        self._share = 0.5  # of the room, for the first picture
        self._titles: dict[str, str] = {}  # the second view wanted in each lab
        self._drawn: object = None
        self._arranged: object = None
        self._forms: dict[str, Form] = {}
        # Pointer events can come faster than they can be drawn; only the latest is.
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._draw)

        self.plots = HandlePlot(), HandlePlot()
        self.main, self.second = (Viewer(plot) for plot in self.plots)
        for plot, name in zip(self.plots, ("Lab", "Second view"), strict=True):
            plot.setAccessibleName(name)
            plot.held.connect(self._hold)
            plot.dragged.connect(self._drag)
            plot.nudged.connect(lambda key, stride, plot=plot: self._nudge(plot, key, stride))
        self.clock = Clock()
        self.clock.moved.connect(lambda count: self._set(self.lab.clock, count))
        self.controls = self._controls()
        self.main_title = Text(style="heading", wrap=False)
        self._main_heading = heading(self.main_title)
        self._upper = card(self._main_heading, self.main, self.clock)
        self._lower = self._second_card()
        self.pictures = splitter(DOWN, self._upper, self._lower)
        self.pictures.installEventFilter(self)
        self.account = LabExplanationPanel(typesetter)
        self.columns = splitter(ACROSS, self.controls, self.pictures, self.account)
        self.columns.setStretchFactor(1, 1)
        self.setLayout(column(self.columns))
        self.setFocusProxy(self.plots[0])
        self.escape = QShortcut(QKeySequence("Esc"), self, self._escape)
        QShortcut(QKeySequence("Space"), self, self.clock.toggle)
        QShortcut(QKeySequence("PgDown"), self, lambda: self.clock.step(1))
        QShortcut(QKeySequence("PgUp"), self, lambda: self.clock.step(-1))

    @property
    def form(self) -> Form:
        return self._forms[self.lab.id]

    @property
    def history(self) -> LabHistory:
        return self._histories.setdefault(self.lab.id, LabHistory())

    def open(self, lab: Lab, start: Lab, resumed: bool) -> None:
        self._stop()
        if not resumed:
            self._histories.pop(lab.id, None)
        self.lab, self._start, self._drawn = lab, start, None
        if lab.id not in self._forms:
            form = self._forms[lab.id] = Form(lab.parameters(), lab_entry)
            form.edited.connect(self._set)
            form.held.connect(self._hold)
            self._form_place.addWidget(form)
        for id, form in self._forms.items():
            form.setVisible(id == lab.id)
        self.chooser.offer({id: each.title for id, each in LABS.items()}, lab.id)
        self.summary.say(lab.summary)
        self.plots[0].chosen = self.plots[1].chosen = ""
        self._draw()

    def edit(self, lab: Lab, gesture: object = None) -> None:
        if lab != self.lab:
            self.history.record(self.lab, self._drags if self._grabbed else gesture)
            self._become(lab)

    def undo(self) -> None:
        self._stop()
        self._become(self.history.undo(self.lab))

    def redo(self) -> None:
        self._stop()
        self._become(self.history.redo(self.lab))

    def choose_view(self, title: str) -> None:
        self._titles[self.lab.id] = title
        self._draw()

    def hideEvent(self, event: QHideEvent) -> None:
        self._stop()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The pictures keep over half the width, even beside a lesson in a small window."""
        sides = NUMBERS if self.controls.isHidden() else NUMBERS + CONTROLS
        room = min(look.scale, self.width() / (2.2 * sides))
        middle = self.width() - room * sides - 12
        self.columns.setSizes([round(width) for width in (room * CONTROLS, middle, room * NUMBERS)])

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:  # of the pictures
            self._arrange()
        return False

    def _become(self, lab: Lab) -> None:
        self.lab = lab
        if self._grabbed:
            self._soon.start()
        else:
            self._draw()
        self.edited.emit(lab)

    def _escape(self) -> None:
        """In a field it drops what was typed, and no more."""
        if isinstance(field := QApplication.focusWidget(), QLineEdit):
            while field.isModified() and field.isUndoAvailable():
                field.undo()
            field.setModified(False)
            self.setFocus()
        else:
            self.left.emit()

    def _arrange(self) -> None:
        beside = bool(self.lab.heading) and self.pictures.width() > 0.85 * self.height()
        wanted = beside, self._share
        self._main_heading.setFixedHeight(self.view_chooser.sizeHint().height() + 4)
        self._second_heading.setFixedHeight(self._main_heading.height())  # so that the axes align
        if wanted != self._arranged:
            self._arranged, first = wanted, round(10_000 * wanted[1])
            self.pictures.setOrientation(ACROSS if beside else DOWN)
            self.pictures.setSizes([first, 10_000 - first])

    def _controls(self) -> QFrame:
        self.back = Button(
            "‹ Workbench", self.left.emit, style="link", help="Back to your own points (Esc)"
        )
        self.chooser = Chooser("Lab", self.chosen.emit, "Another lab.")
        self.summary = Text(style="quiet")
        self.reset = Button(
            "Reset", lambda: self.edit(self._start), style="link", help="As the lab began."
        )
        self._form_place = column()
        parts = row(self.back, None), self.chooser, self.summary, self._form_place
        controls = card(
            scrolling(column(*parts, row(self.reset, None), None, spacing=8, margin=9)), margin=0
        )
        controls.setMinimumWidth(190)
        return controls

    def _second_card(self) -> QFrame:
        self.view_chooser = Chooser("Second view", self.choose_view, "What else to look at.")
        self.view_chooser.setSizeAdjustPolicy(Chooser.SizeAdjustPolicy.AdjustToContents)
        self.view_title = Text(style="heading", wrap=False)
        self._second_heading = heading(self.view_title, self.view_chooser)
        frame = card(self._second_heading, self.second)
        self.second.setSizePolicy(self.plots[1].sizePolicy())
        return frame

    def _stop(self) -> None:
        self.clock.pause()
        for plot in self.plots:
            plot.let_go()

    def _set(self, name: str, value: object) -> None:
        self.edit(self.lab.with_values({name: value}), "clock" if name == self.lab.clock else None)

    def _hold(self, pressed: bool) -> None:
        self._grabbed = self.lab if pressed else None
        if pressed:
            self._drags += 1
            self.clock.pause()
        else:
            self._draw()

    def _drag(self, key: str, xy: Floats) -> None:
        """Always from the lab as it was grabbed, so that roundings do not pile up."""
        self.edit((self._grabbed or self.lab).dragged(key, xy))

    def _nudge(self, plot: HandlePlot, key: str, stride: Floats) -> None:
        if handle := plot.handles.get(key):
            self.edit(self.lab.nudged(handle, stride), ("nudge", key))

    def _draw(self) -> None:
        lab, values, views = self.lab, self.lab.values(), self.lab.views()
        wanted = self._titles.get(lab.id, "")
        title = wanted if wanted in views else next(iter(views), "")
        choices = [values[name] for name, p in lab.parameters().items() if isinstance(p, Choice)]
        afresh, self._drawn = self._drawn != (choices, title), (choices, title)
        self.form.show_values(values)
        self.clock.follow(lab)
        self.main.show_view(lab.picture(), afresh)
        if views or not self._grabbed:  # the picture must not change size under the hand
            self._lower.setVisible(bool(views))
        # A picture in 3-D is as wide as it is high, so it needs more of the height.
        most = 0.58 if isinstance(views.get(title), Surface) else 1
        self._share = 0.5 if lab.heading else min(lab.picture_share, most)
        self._arrange()
        self.main_title.say(lab.heading)
        self._main_heading.setVisible(bool(lab.heading))
        self.view_title.say(title if len(views) == 1 else "")
        self.view_chooser.setVisible(len(views) > 1)
        self.view_chooser.offer({name: name for name in views}, title)
        self.second.show_view(views.get(title), afresh)
        if not isinstance(views.get(title), Plot):
            self.plots[1].set_marks(())
        moving = self._grabbed is not None or self.clock.playing
        self.account.show_account(lab.title, lab.account(), moving, afresh)
