"""The Practice panel: its pages, and the switch between them."""

from PySide6.QtWidgets import QStackedLayout, QWidget

from mlgui.course.practice_view.exam_page import ExamPage
from mlgui.course.practice_view.mock_page import MockPage
from mlgui.course.practice_view.predictor import Predictor
from mlgui.course.practice_view.step_page import StepPage
from mlgui.course.progress import CourseProgress
from mlgui.panels.centre import Centre
from mlgui.panels.dock import Panel
from mlgui.panels.widgets import Button, row
from mlgui.session.typesetter import Typesetter

TIME_UP = "The mock paper's time is up. Its report is under Learn ▸ Mock paper."


class PracticePanel(Panel):
    title = "Practice"

    def __init__(self, centre: Centre, typesetter: Typesetter, progress: CourseProgress) -> None:
        super().__init__(centre.bench)
        self.predictor = Predictor(centre)
        self.step = StepPage(self.predictor, typesetter)
        self.exam = ExamPage(centre.bench, typesetter, progress)
        self.to_step = Button("Next step", self.predict, help="Predict the run on screen.")
        self.to_exam = Button("Questions", self.examine, help="Answer exam-style questions.")
        self.mock = MockPage(typesetter, progress)
        self.mock.topic_chosen.connect(self.examine)
        centre.bench.closing.connect(self.mock.keep)
        self.mock.timed_out.connect(self._time_up)
        self.to_mock = Button("Mock", self.sit, help="Sit a mock paper against the clock.")
        self._pages = QStackedLayout(self)
        self._buttons = {self.step: self.to_step, self.exam: self.to_exam, self.mock: self.to_mock}
        for page, button in self._buttons.items():
            self._pages.addWidget(page)
            button.setCheckable(True)
        self.heading_extra = QWidget()
        self.heading_extra.setLayout(row(self.to_step, self.to_exam, self.to_mock, None, spacing=2))

    def predict(self) -> None:
        self._pages.setCurrentWidget(self.step)
        self.refresh()
        self.predictor.begin()
        self.step.lead()

    def examine(self, topic: str | None = None) -> None:
        """Without a topic, goes back to the question in hand."""
        self.predictor.end()
        self._pages.setCurrentWidget(self.exam)
        self.refresh()
        if topic is not None or self.exam.view is None:
            self.exam.choose(topic or "")

    def sit(self) -> None:
        self.predictor.end()
        self._pages.setCurrentWidget(self.mock)
        self.mock.take_up()
        self.refresh()

    def resume(self) -> None:
        if self._pages.currentWidget() is not self.mock:
            self.predict() if self._pages.currentWidget() is self.step else self.examine()

    def refresh(self) -> None:
        for page, button in self._buttons.items():
            button.setChecked(self._pages.currentWidget() is page)

    def _time_up(self) -> None:
        if not self.mock.isVisible():
            self.bench.said.emit(TIME_UP, False)
