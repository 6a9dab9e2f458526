"""Attaches practice to the window. Nothing is imported or built until it is first opened."""

from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, Signal

from mlgui.course.progress import CourseProgress
from mlgui.panels.centre import Centre
from mlgui.panels.commands import Command, Commands
from mlgui.panels.dock import Dock
from mlgui.panels.layouts import Layouts, SidePanel
from mlgui.session.typesetter import Typesetter

if TYPE_CHECKING:
    from mlgui.course.practice_view.panel import PracticePanel

WIDTH = 400


class Practice(QObject):
    """The panel takes the place of This step and Inside, and shows the working itself."""

    lesson_chosen = Signal(str)

    def __init__(
        self,
        centre: Centre,
        layouts: Layouts,
        commands: Commands,
        typesetter: Typesetter,
        progress: CourseProgress,
    ) -> None:
        super().__init__(layouts)
        self._centre, self._layouts = centre, layouts
        self._typesetter, self._progress = typesetter, progress
        self.is_open = False
        row = partial(Command, menu="Learn", anywhere=True)
        commands.add(
            [
                row(
                    "practise",
                    text="Practise",
                    act=lambda: self.close() if self._on_screen() else self.open(),
                    keys="Ctrl+K",
                    icon="help-circle-outline",
                    help="Predict the next step, or answer exam-style questions.",
                    checked=self._on_screen,
                    apart=True,
                    featured=True,
                ),
                row("predict", text="Predict the next step", act=lambda: self._shown().predict()),
                row("questions", text="Exam questions", act=lambda: self._shown().examine()),
                row("mock", text="Mock paper", act=lambda: self._shown().sit()),
                row("worksheet", text="Export a worksheet…", act=self._export),
            ],
            order=20,
        )

    @cached_property
    def panel(self) -> "PracticePanel":
        from mlgui.course.practice_view.panel import PracticePanel

        panel = PracticePanel(self._centre, self._typesetter, self._progress)
        panel.mock.lesson_chosen.connect(self.lesson_chosen)
        return panel

    @cached_property
    def dock(self) -> Dock:
        dock = Dock(self.panel, discreet=False)
        dock.closed.connect(self.close)
        return dock

    @cached_property
    def _layout(self) -> SidePanel:
        return SidePanel(Qt.DockWidgetArea.RightDockWidgetArea, self.dock, WIDTH)

    def open(self, topic: str | None = None) -> None:
        """A topic opens its questions or, if it has none, the prediction of the run on screen."""
        from mlgui.course.practice.catalogue import examined_topics
        from mlgui.course.practice.exam import REVIEW

        panel = self._shown()
        if topic is None:
            panel.resume()
        else:
            panel.examine(topic) if topic in (*examined_topics(), REVIEW) else panel.predict()

    def close(self) -> None:
        if self.is_open:
            self.is_open = False
            self.panel.predictor.end()
            self._layouts.release(self._layout)
            self._layouts.focus_centre()

    def _on_screen(self) -> bool:
        return self.is_open and self._layouts.canvas_on_show

    def _shown(self) -> "PracticePanel":
        self._layouts.show_canvas()
        self.is_open = True
        self._layouts.hold(self._layout)
        return self.panel

    def _export(self) -> None:
        self._shown().examine()
        self.panel.exam.export_worksheet()
