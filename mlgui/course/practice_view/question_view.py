"""One question, with its boxes and later its worked answer. Practice and mock papers share it."""

from dataclasses import replace
from itertools import groupby

from PySide6.QtWidgets import QWidget

from algorithms.core.explanation import Working
from mlgui.course.answers import listed
from mlgui.course.practice.attempt import Attempt
from mlgui.course.practice_view.answer_form import AnswerForm
from mlgui.course.practice_view.pictures import Illustration
from mlgui.panels.widgets import Text, column
from mlgui.panels.working import WorkingView
from mlgui.session.typesetter import Typesetter


class QuestionView(QWidget):
    def __init__(self, attempt: Attempt, typesetter: Typesetter) -> None:
        super().__init__()
        self.attempt, self._typesetter, question = attempt, typesetter, attempt.question
        self.text, self.matrices = Text(question.wording), WorkingView(typesetter)
        self.illustration, self.form = Illustration(question), AnswerForm(question, typesetter)
        self.precision = Text(question.precision, "small")
        self.solution: list[QWidget] = []
        self._page = column(
            *(self.text, self.matrices, self.illustration, Text(listed(question.given))),
            *(self.precision, self.form),
            spacing=7,
        )
        self.setLayout(self._page)
        # As a result, a given would be set in the colour of an answer.
        self.matrices.show_working(
            [replace(m, formula=m.formula or m.result, result="") for m in question.matrices]
        )
        self.matrices.setVisible(bool(question.matrices))
        self.illustration.setVisible(bool(question.figure or question.cells))

    def show_marks(self) -> None:
        self.form.show_marks(self.attempt)
        if self.attempt.finished and not self.solution:
            self.illustration.show_solution()
            self._show_solution()

    def _show_solution(self) -> None:
        self.solution = [Text("Worked answer", "heading")]
        worked = self.attempt.question.worked_answer
        for words, lines in groupby(worked, key=lambda line: isinstance(line, str)):
            if words:
                self.solution.append(Text(" ".join(map(str, lines)), "quiet"))
            else:
                self.solution.append(view := WorkingView(self._typesetter))
                view.show_working([line for line in lines if isinstance(line, Working)])
        for widget in self.solution:
            self._page.addWidget(widget)
