"""The panel itself, which shows the contents or else the lesson being taken."""

from PySide6.QtWidgets import QStackedWidget

from mlgui.course.panel.contents import Contents
from mlgui.course.panel.page_view import PageView
from mlgui.course.panel.tutor import Tutor
from mlgui.panels.dock import Panel
from mlgui.panels.widgets import Text, column


class CoursePanel(Panel):
    title = "Course"

    def __init__(self, tutor: Tutor) -> None:
        super().__init__(tutor.bench)
        self.tutor = tutor
        self.setMinimumWidth(250)
        self.complaint = Text(style="alert")  # about a lesson file, kept while it is being mended
        self.contents, self.page = Contents(tutor), PageView(tutor)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.contents)
        self._stack.addWidget(self.page)
        self.setLayout(column(self.complaint, self._stack, spacing=0))
        tutor.turned.connect(self._on_turn)

    def refresh(self) -> None:
        self._stack.setCurrentWidget(self.contents if self.tutor.lesson is None else self.page)

    def _on_turn(self) -> None:
        self.complaint.say("")
        self.refresh()
        if self.tutor.lesson is None and self.isVisible():
            self.contents.lead()
