"""The Mock page: setting a paper, sitting it against the clock, and its report."""

import math
import random
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QBoxLayout, QPushButton, QWidget

from algorithms.core.wording import count
from mlgui.course.lessons.reading import course_lessons
from mlgui.course.practice.catalogue import all_kinds
from mlgui.course.practice.exam import LAST_SEED
from mlgui.course.practice.mock import LENGTHS, Paper
from mlgui.course.practice_view.question_view import QuestionView
from mlgui.course.practice_view.topic_list import TopicList
from mlgui.course.practice_view.widgets import discard
from mlgui.course.progress import CourseProgress
from mlgui.course.progress_schema import KeptPaper, KeptQuestion
from mlgui.course.topics import TOPICS
from mlgui.panels.widgets import Button, Chooser, Text, column, literal, row, scrolling
from mlgui.session.typesetter import Typesetter

ABOUT = (
    "Calculations, derivations and reasons, against the clock. Nothing is marked until you hand "
    "it in, and a slip that you carry through correctly costs only its own marks. If you quit, "
    "the clock stops and the paper waits for you here."
)
KEEP_MS = 10_000  # the most work that a crash can lose
REPORT = -1  # in place of a question's number


class MockPage(QWidget):
    lesson_chosen = Signal(str)
    topic_chosen = Signal(str)
    timed_out = Signal()

    def __init__(self, typesetter: Typesetter, progress: CourseProgress) -> None:
        super().__init__()
        self._typesetter, self._progress = typesetter, progress
        self.paper: Paper | None = None
        self.views: list[QuestionView] = []
        self.report: Report | None = None
        self.number = 0
        self._warned = False  # of blank answers

        self.topics, self.length = TopicList(progress), Chooser("Length", lambda _: None)
        self.length.offer({minutes: f"{minutes} minutes" for minutes in LENGTHS}, 30)
        self.length.setMinimumContentsLength(10)
        self._setting = QWidget()
        length = row(Text("Length", "heading", wrap=False), self.length, None)
        self._setting.setLayout(
            column(Text("A mock paper", "title"), Text(ABOUT), length, self.topics, spacing=9)
        )

        self.questions = Chooser("Question", self.turn)
        self.clock = Text(style="heading", wrap=False)
        self.back = Button("‹ Back", lambda: self.turn(self.number - 1))
        self.next = Button("Next ›", lambda: self.turn(self.number + 1))
        self.main, self.note = QPushButton(), Text(style="alert")
        self.main.clicked.connect(self._act)
        self._body = column(self._setting, None, margin=9)
        self._area = scrolling(self._body, "The paper")
        top = row(self.questions, self.clock, spacing=10)
        top.setStretch(0, 1)
        top.setContentsMargins(9, 9, 9, 0)
        foot = column(self.note, row(self.back, self.next, None, self.main), margin=9)
        self.setLayout(column(top, self._area, foot, spacing=0))
        self._ticker = QTimer(self, interval=500)
        self._ticker.timeout.connect(self._tick)
        self._keeper = QTimer(self, interval=KEEP_MS)
        self._keeper.timeout.connect(self.keep)
        self.topics.changed.connect(self._refresh)
        self._refresh()

    def start(self, paper: Paper, typed: Sequence[Sequence[str]] = (), number: int = 0) -> None:
        self.paper, self._warned = paper, False
        self.views = [QuestionView(attempt, self._typesetter) for attempt in paper.attempts]
        for view in self.views:
            self._body.insertWidget(0, view)
        for view, own in zip(self.views, typed, strict=False):
            view.form.restore(own)
        self._ticker.start()
        self._keeper.start()
        self.turn(number)
        self._tick()

    def keep(self) -> None:
        """Stores the paper in hand, if there is one."""
        if self.paper and not self.paper.handed_in:
            questions = [
                KeptQuestion(kind=kind, number=number, typed=view.form.typed)
                for (kind, number), view in zip(self.paper.questions, self.views, strict=True)
            ]
            left = math.ceil(self.paper.seconds_left)
            self._progress.keep_paper(
                KeptPaper(questions=questions, seconds_left=left, open_at=self.number)
            )

    def take_up(self) -> None:
        """Goes on with the paper that was left when mlgui was last closed, if one was."""
        if self.paper or not (kept := self._progress.paper):
            return
        if known := [each for each in kept["questions"] if each["kind"] in all_kinds()]:
            paper = Paper([(each["kind"], each["number"]) for each in known], kept["seconds_left"])
            number = min(kept["open_at"], len(known) - 1)
            self.start(paper, [each["typed"] for each in known], number)

    def turn(self, number: int) -> None:
        self.number, self._warned = number, False
        self._refresh()
        self._area.verticalScrollBar().setValue(0)
        if self.paper and not self.paper.handed_in:
            self.views[number].form.fields[0].setFocus()
            QTimer.singleShot(0, self, partial(self._area.verticalScrollBar().setValue, 0))
        elif number != REPORT:  # only now, since a worked answer is slow to typeset
            self.views[number].show_marks()

    def _act(self) -> None:
        if self.paper is None:
            minutes = LENGTHS[self.length.currentIndex()]
            self.start(Paper.on(self.topics.chosen, minutes, random.randint(1, LAST_SEED)))
        elif self.paper.handed_in:
            for old in filter(None, (*self.views, self.report)):
                discard(old)
            self.paper, self.views, self.report = None, [], None
            self._refresh()
        elif (blank := self._unanswered()) and not self._warned:
            self._warned = True
            self._refresh()
            self.note.say(f"Something is blank, or cannot be read, in question {', '.join(blank)}.")
        else:
            self._hand_in(self.paper)

    def _unanswered(self) -> list[str]:
        answers = enumerate((view.form.read(forgiving=True) for view in self.views), 1)
        return [str(number) for number, own in answers if any(part is None for part in own)]

    def _hand_in(self, paper: Paper) -> None:
        self._ticker.stop()
        self._keeper.stop()
        paper.hand_in([view.form.read(forgiving=True) for view in self.views], self._progress)
        self.report = Report(paper, self)
        self._body.insertWidget(0, self.report)
        self.turn(REPORT)
        self.questions.setFocus()

    def _tick(self) -> None:
        assert self.paper is not None
        minutes, seconds = divmod(math.ceil(self.paper.seconds_left), 60)
        self.clock.say(f"{minutes}:{seconds:02} left", "heading" if minutes >= 5 else "warning")
        if not self.paper.seconds_left:
            self._hand_in(self.paper)
            self.note.say("The time is up, so the paper has been handed in.")
            self.timed_out.emit()

    def _refresh(self) -> None:
        paper = self.paper
        self.note.say("" if paper or self.topics.chosen else "Tick at least one topic.")
        self._setting.setVisible(paper is None)
        self.clock.setVisible(paper is not None and not paper.handed_in)
        for widget in (self.questions, self.back, self.next):
            widget.setVisible(paper is not None)
        self.main.setEnabled(bool(paper or self.topics.chosen))
        if paper is None:
            self.main.setText("Start")
            return
        self.main.setText(
            "Another paper" if paper.handed_in else "Hand in" + " anyway" * self._warned
        )
        titles = {REPORT: "Report"} if paper.handed_in else {}
        for k, (kind, attempt) in enumerate(zip(paper.kinds, paper.attempts, strict=True)):
            marks = attempt.score if paper.handed_in else count(attempt.question.marks, "mark")
            titles[k] = f"{k + 1} of {len(self.views)} · {marks} · {kind.title}"
        self.questions.offer(titles, self.number)
        self.back.setEnabled(self.number - 1 in titles)
        self.next.setEnabled(self.number + 1 in titles)
        for k, view in enumerate(self.views):
            view.setVisible(k == self.number)
        if self.report:
            self.report.setVisible(self.number == REPORT)


class Report(QWidget):
    def __init__(self, paper: Paper, page: MockPage) -> None:
        super().__init__()
        share = paper.earned / paper.marks
        self.total = Text(f"{paper.earned:g} of {paper.marks} marks ({share:.0%})", "title")
        self.links: dict[str, Button] = {}  # by lesson
        weak = any(score.weak for score in paper.scores())
        about = "The weak topics come first, and will be due for review tomorrow. " * weak
        layout = column(
            self.total, Text(f"{about}Next › goes through the worked answers.", "quiet")
        )
        for score in paper.scores():
            name = Text(f"{'✗' if score.weak else '✓'} {TOPICS[score.topic].title}", "heading")
            heading = row(name, Text(f"{score.earned:g} of {score.marks}", "quiet", wrap=False))
            heading.setStretch(0, 1)
            layout.addSpacing(4)
            layout.addLayout(heading)
            if score.weak:
                layout.addLayout(self._remedies(score.topic, page))
        self.setLayout(layout)

    def _remedies(self, topic: str, page: MockPage) -> QBoxLayout:
        lessons = [lesson for lesson in course_lessons().values() if lesson.topic == topic]
        for lesson in lessons:
            choose = partial(page.lesson_chosen.emit, lesson.id)
            self.links[lesson.id] = Button(literal(f"Lesson: {lesson.title}"), choose, style="link")
        more = Button("More questions", partial(page.topic_chosen.emit, topic), style="link")
        links = [*(self.links[lesson.id] for lesson in lessons), more]
        return column(*(row(link, None) for link in links), spacing=0)
