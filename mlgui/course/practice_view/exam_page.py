"""The Questions page: an exam-style question, its marks and its worked answer."""

import re
from functools import partial
from itertools import groupby

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QFontMetrics, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QMenu, QWidget

from algorithms.core.errors import InputError
from algorithms.core.explanation import Working, rule
from mlgui.course.practice import exam
from mlgui.course.practice.answers import listed
from mlgui.course.practice.question import Question
from mlgui.course.practice_view.answer_form import AnswerForm
from mlgui.course.practice_view.pictures import Illustration
from mlgui.course.practice_view.printer import Printer
from mlgui.course.practice_view.widgets import ENTER, PracticePage, discard
from mlgui.course.progress import CourseProgress
from mlgui.panels.widgets import Button, Chooser, Text, column, describe, row, scrolling
from mlgui.panels.working import WorkingView, formulas
from mlgui.session.typesetter import Typesetter
from mlgui.session.workbench import Workbench
from mlgui.theme import font, look

MIXED = ""  # the choice of every topic
SIZES = 3, 6, len(exam.KINDS), 2 * len(exam.KINDS)  # of a worksheet


class ExamPage(PracticePage):
    question: Question

    def __init__(self, bench: Workbench, typesetter: Typesetter, progress: CourseProgress) -> None:
        super().__init__(self._act)
        self._progress, self._typesetter = progress, typesetter
        self.queue = exam.QuestionQueue(progress)

        self.topics = Chooser("Topic", self.choose, "The topics, with your weakest first.")
        self.number = QLineEdit()
        look.changed.connect(self._fit_number)
        self._fit_number()
        describe(self.number, "Question number", "The same number always gives the same question.")
        self.number.editingFinished.connect(self._renumber)
        self.number.installEventFilter(self)
        self.heading, self.text, self.given = Text(style="title"), Text(), Text()
        self.illustration, self.matrices = Illustration(), WorkingView(typesetter)
        self.form: AnswerForm | None = None
        self.verdict = Text(style="note")
        self.solution: list[QWidget] = []
        self.give_up = Button(
            "Show the answer",
            lambda: self._mark(True),
            style="link",
            help="It counts as wrong unless all that you have typed is right.",
        )
        self.skip = Button("Skip", self.next_question, style="link")
        self.printer = Printer(bench, typesetter, self)
        self.sizes = QMenu(self)
        for size in SIZES:
            self.sizes.addAction(f"{size} questions…", partial(self._print, size))
        about = "Export questions like these, and their worked answers, as a PDF."
        self.export = Button("Worksheet…", self.export_worksheet, style="link", help=about)

        self._form_slot, self._solution_slot = column(), column(spacing=8)
        asked = (
            self.heading,
            self.text,
            self.matrices,
            self.illustration,
            self.given,
            self._form_slot,
        )
        self._area = scrolling(
            column(*asked, self._solution_slot, None, spacing=7, margin=9), "The question"
        )
        bar = self._area.verticalScrollBar()
        bar.rangeChanged.connect(self._show_marks)
        bar.actionTriggered.connect(self._let_scroll)
        self._following = False  # whether to keep the marks at the top as the answer is laid out
        top = row(self.topics, Text("No.", "quiet", wrap=False), self.number)
        top.setStretch(0, 1)
        top.setContentsMargins(9, 9, 9, 4)
        buttons = row(self.main, self.give_up, self.skip, None, self.export, spacing=4)
        foot = column(self.verdict, buttons, margin=9)
        self.setLayout(column(top, self._area, foot, spacing=0))

    def choose(self, topic: str) -> None:
        self.queue.wanted, self.queue.topic = topic, MIXED
        self.next_question()

    def next_question(self) -> None:
        self._pose(*self.queue.following())

    def export_worksheet(self) -> None:
        """Asks how many questions, and then for the file."""
        self.sizes.popup(self.export.mapToGlobal(self.export.rect().bottomLeft()))
        self.sizes.setActiveAction(self.sizes.actions()[0])

    def _print(self, size: int) -> None:
        topics = [self.queue.wanted] if self.queue.wanted else exam.weakest_first(self._progress)
        self.printer.ask(exam.question_set(topics, self.queue.seed + 1, size))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Enter in the number asks for that question, and must not also check it."""
        pressed = event.type() == QEvent.Type.KeyPress
        if pressed and isinstance(event, QKeyEvent) and event.key() in ENTER:
            self._renumber()
            return True
        return False

    def _pose(self, topic: str, seed: int) -> None:
        self._following = False
        self.question = question = self.queue.ask(topic, seed)
        self.number.setText(str(seed))
        self.heading.say(exam.KINDS[topic].title)
        self.text.say(question.wording)
        self.given.say(listed(question.given))
        # Without a result it is set in the ordinary colour.
        self.matrices.show_working([rule(line.name, line.result) for line in question.matrices])
        self.matrices.setVisible(bool(question.matrices))
        self.verdict.say("")
        for old in filter(None, (self.form, *self.solution)):
            discard(old)
        self.form, self.solution = AnswerForm(question.parts), []
        self._form_slot.addWidget(self.form)
        self.form.show()
        self._typesetter.want(self, formulas(question.working, True))  # ready for when it is marked
        self._refresh()
        self.form.fields[0].setFocus()
        self._area.verticalScrollBar().setValue(0)

    def _act(self) -> None:
        self.next_question() if self.queue.marked else self._mark(False)

    def _mark(self, giving_up: bool) -> None:
        assert self.form is not None
        try:
            marks = self.form.mark(forgiving=giving_up)
        except InputError as error:
            self.verdict.say(str(error), "alert")
            return
        self.verdict.say(self.queue.mark(marks), "note" if all(marks) else "alert")
        self._show_solution()
        self._refresh()
        self.main.setFocus()
        self._following = True
        QTimer.singleShot(0, self, self._show_marks)

    def _show_marks(self) -> None:
        if self._following and self.form is not None:
            self._area.verticalScrollBar().setValue(self.form.y() - 6)

    def _let_scroll(self) -> None:
        self._following = False

    def _show_solution(self) -> None:
        self.solution = [Text("Worked answer", "heading")]
        for words, lines in groupby(
            self.question.worked_answer, key=lambda line: isinstance(line, str)
        ):
            if words:
                self.solution.append(Text(" ".join(map(str, lines)), "quiet"))
            else:
                self.solution.append(view := WorkingView(self._typesetter))
                view.show_working([line for line in lines if isinstance(line, Working)])
        for widget in self.solution:
            self._solution_slot.addWidget(widget)

    def _refresh(self) -> None:
        options = {MIXED: "Every topic, weakest first"}
        for topic in exam.weakest_first(self._progress):
            record = self._progress.record(topic)
            tried = record.right + record.wrong
            state_line = f"{record.right} of {tried}" if tried else "new"
            options[topic] = f"{exam.KINDS[topic].title} · {state_line}"
        self.topics.offer(options, self.queue.wanted)
        self.illustration.show_question(self.question, self.queue.marked)
        self.main.setText("Next question" if self.queue.marked else "Check")
        for button in (self.give_up, self.skip):
            button.setVisible(not self.queue.marked)

    def _fit_number(self) -> None:
        self.number.setFixedWidth(QFontMetrics(font()).horizontalAdvance(f"{exam.LAST_SEED}00"))

    def _renumber(self) -> None:
        text = self.number.text().strip()
        if not re.fullmatch("[1-9][0-9]{0,5}", text):
            self.number.setText(str(self.queue.seed))
            self.verdict.say(f"A question's number is from 1 to {exam.LAST_SEED}.", "alert")
        elif int(text) != self.queue.seed:
            self._pose(self.queue.topic, int(text))
