"""The panel itself, which shows the contents or else the lesson or derivation being taken."""

from PySide6.QtWidgets import QStackedWidget

from mlgui.course.lesson_view.contents import Contents
from mlgui.course.lesson_view.derivation_view import DerivationView
from mlgui.course.lesson_view.page_view import PageView
from mlgui.course.lesson_view.runner import LessonRunner
from mlgui.panels.dock import Panel
from mlgui.panels.widgets import Text, column
from mlgui.session.typesetter import Typesetter


class CoursePanel(Panel):
    title = "Course"

    def __init__(self, runner: LessonRunner, typesetter: Typesetter) -> None:
        super().__init__(runner.bench)
        self.runner = runner
        self.setMinimumWidth(250)
        self.complaint = Text(style="alert")  # about a lesson file, kept while it is being mended
        self.contents, self.page = Contents(runner), PageView(runner, typesetter)
        self.derivation = DerivationView(runner, typesetter)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.contents)
        self._stack.addWidget(self.page)
        self._stack.addWidget(self.derivation)
        self.setLayout(column(self.complaint, self._stack, spacing=0))
        runner.turned.connect(self._on_turn)

    def refresh(self) -> None:
        shown = self.derivation if self.derivation.active else self.page
        self._stack.setCurrentWidget(self.contents if self.runner.lesson is None else shown)

    def _on_turn(self) -> None:
        self.complaint.say("")
        self.refresh()
        if self.runner.lesson is None and self.isVisible():
            self.contents.lead()
