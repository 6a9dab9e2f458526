"""The Questions page: an exam-style question, its marks and its worked answer."""

import re

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QFontMetrics, QKeyEvent
from PySide6.QtWidgets import QLineEdit

from algorithms.core.errors import InputError
from mlgui.course.practice import exam
from mlgui.course.practice.catalogue import kinds_of
from mlgui.course.practice_view.printer import Printer
from mlgui.course.practice_view.question_view import QuestionView
from mlgui.course.practice_view.widgets import ENTER, PracticePage, Scroller, discard
from mlgui.course.progress import CourseProgress
from mlgui.course.topics import TOPICS
from mlgui.panels.widgets import Button, Chooser, Text, column, describe, row, scrolling
from mlgui.panels.working import formulas
from mlgui.session.typesetter import Typesetter
from mlgui.session.workbench import Workbench
from mlgui.theme import font, look


class ExamPage(PracticePage):
    def __init__(self, bench: Workbench, typesetter: Typesetter, progress: CourseProgress) -> None:
        super().__init__(self._act)
        self._progress, self._typesetter = progress, typesetter
        self.queue = exam.QuestionQueue(progress)

        self.topics = Chooser("Topic", self.choose, "The topics, with your weakest first.")
        self.kinds = Chooser("Kind of question", self._choose_kind, "Choose one to keep to it.")
        self.number = QLineEdit()
        look.changed.connect(self._fit_number)
        self._fit_number()
        describe(self.number, "Question number", "The same number always gives the same question.")
        self.number.editingFinished.connect(self._renumber)
        self.number.installEventFilter(self)
        self.view: QuestionView | None = None
        self.verdict = Text(style="note")
        about = "What you have typed so far is marked."
        self.give_up = Button("Show the answer", lambda: self._mark(True), style="link", help=about)
        self.skip = Button("Skip", self.next_question, style="link")
        self.printer = Printer(bench, typesetter, progress, self)
        about = "Export questions as a PDF, and their worked answers as another."
        self.export = Button("Worksheet…", self.export_worksheet, style="link", help=about)

        self._body = column(None, margin=9)
        area = scrolling(self._body, "The question")
        self._scroller = Scroller(area)
        which = row(self.kinds, Text("No.", "quiet", wrap=False), self.number)
        which.setStretch(0, 1)
        top = column(self.topics, which, spacing=4)
        top.setContentsMargins(9, 9, 9, 0)
        buttons = row(self.main, self.give_up, self.skip, None, self.export, spacing=4)
        foot = column(self.verdict, buttons, margin=9)
        self.setLayout(column(top, area, foot, spacing=0))

    def choose(self, topic: str) -> None:
        self.queue.wanted, self.queue.topic, self.queue.only = topic, exam.MIXED, ""
        self.next_question()

    def next_question(self) -> None:
        self._pose(*self.queue.following())

    def export_worksheet(self) -> None:
        wanted = self.queue.wanted
        self.printer.ask([wanted] if wanted in TOPICS else TOPICS, self.queue.seed + 1)

    def _choose_kind(self, kind: str) -> None:
        self.queue.wanted, self.queue.only = self.queue.topic, kind
        self.next_question() if kind != self.queue.kind else self._refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Enter in the number asks for that question, and must not also check it."""
        pressed = event.type() == QEvent.Type.KeyPress
        if pressed and isinstance(event, QKeyEvent) and event.key() in ENTER:
            self._renumber()
            return True
        return False

    def _pose(self, kind: str, seed: int) -> None:
        if self.view is not None:
            discard(self.view)
        self.view = view = QuestionView(self.queue.ask(kind, seed), self._typesetter)
        self.number.setText(str(seed))
        self.verdict.say("")
        self._body.insertWidget(0, view)
        view.show()
        self._typesetter.want(self, formulas(view.attempt.question.working, True))  # for later
        self._refresh()
        view.form.fields[0].setFocus()
        self._scroller.to_top()

    def _act(self) -> None:
        if self.view is None or self.view.attempt.finished:
            self.next_question()
        else:
            self._mark(giving_up=False)

    def _mark(self, giving_up: bool) -> None:
        assert self.view is not None
        attempt = self.view.attempt
        try:
            attempt.submit(self.view.form.read(forgiving=giving_up), last=giving_up)
        except InputError as error:
            self.verdict.say(str(error), "alert")
            return
        self.verdict.say(self.queue.mark(attempt), "note" if attempt.right else "alert")
        self.view.show_marks()
        self._refresh()
        if attempt.finished:
            self.main.setFocus()
        self._scroller.keep_in_sight(self.view.form)

    def _refresh(self) -> None:
        assert self.view is not None
        queue, due, attempt = self.queue, self._progress.due(), self.view.attempt
        options = {exam.MIXED: "Every topic, weakest first"}
        if due or queue.wanted == exam.REVIEW:
            options[exam.REVIEW] = f"Due for review · {len(due) or 'all done'}"
        for topic in exam.weakest_first(self._progress):
            record = self._progress.record(topic)
            tried = record.right + record.wrong
            state_line = f"{record.right} of {tried}" if tried else "new"
            options[topic] = f"{TOPICS[topic].title} · {state_line}{' · due' * (topic in due)}"
        self.topics.offer(options, queue.wanted)
        self.kinds.offer({kind.id: kind.title for kind in kinds_of(queue.topic)}, queue.kind)
        self.main.setText(
            "Next question" if attempt.finished else "Check" + " again" * attempt.tries
        )
        self.give_up.setVisible(not attempt.finished)
        self.skip.setVisible(not attempt.tries)

    def _fit_number(self) -> None:
        self.number.setFixedWidth(QFontMetrics(font()).horizontalAdvance(f"{exam.LAST_SEED}00"))

    def _renumber(self) -> None:
        text = self.number.text().strip()
        if not re.fullmatch("[1-9][0-9]{0,5}", text):
            self.number.setText(str(self.queue.seed))
            self.verdict.say(f"A question's number is from 1 to {exam.LAST_SEED}.", "alert")
        elif int(text) != self.queue.seed:
            self._pose(self.queue.kind, int(text))
