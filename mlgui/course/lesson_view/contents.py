"""The course at a glance: what there is to do in each topic, and what has been done."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from algorithms.core.marks import Role
from algorithms.core.wording import count
from mlgui.course.derivations.exercise import levels_of
from mlgui.course.derivations.reading import course_derivations, progress_id
from mlgui.course.lesson_view.runner import LessonRunner
from mlgui.course.lessons.lesson import LabScene, Lesson
from mlgui.course.lessons.reading import course_lessons
from mlgui.course.practice.catalogue import examined_topics
from mlgui.course.practice.exam import REVIEW
from mlgui.course.topics import TOPICS, Topic
from mlgui.document.exercises import exercises
from mlgui.panels.widgets import Button, Text, column, row, scrolling
from mlgui.theme import icon, look

Entries = dict[str, tuple[Button, Text]]  # by id, each with its tally


class Contents(QWidget):
    lab_chosen = Signal(str)
    derivation_chosen = Signal(str)
    exercise_chosen = Signal(str)
    questions_chosen = Signal(str)  # their topic

    def __init__(self, runner: LessonRunner) -> None:
        super().__init__()
        self.runner, self.progress = runner, runner.progress
        self.total = Text(style="quiet")
        self.resume = Button("", self._resume, style="link")
        self.resume.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.lessons: Entries = {}
        self.labs: Entries = {}
        self.exercises: Entries = {}
        self.questions: Entries = {}
        self.derivations: Entries = {}
        self.review = Button("", partial(self.questions_chosen.emit, REVIEW), style="link")
        page = column(
            column(self.total, row(self.resume, None), row(self.review, None)), spacing=0, margin=10
        )
        for part, topics in groupby(TOPICS.values(), lambda topic: topic.part):
            page.addSpacing(14)
            page.addWidget(Text(part, "title"))
            for topic in topics:
                page.addSpacing(7)
                page.addWidget(Text(topic.title, "quiet"))
                for entry in self._entries(topic):
                    page.addWidget(entry)
        page.addStretch(1)
        self.setLayout(column(scrolling(page)))
        self.progress.listeners.append(self._refresh)
        look.changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self.progress.sync()
        self._refresh()

    def lead(self) -> None:
        first, _ = next(iter(self.lessons.values()))
        (self.resume if self.resume.isVisible() else first).setFocus()

    def _entries(self, topic: Topic) -> Iterator[QWidget]:
        lessons = [lesson for lesson in course_lessons().values() if lesson.topic == topic.id]
        for lesson in lessons:
            yield _entry(self.lessons, lesson.id, self._take, lesson.title, lesson.summary)
        # A lab is listed with the first lesson that uses it.
        for scene in (page.scene for lesson in lessons for page in lesson.pages):
            if isinstance(scene, LabScene) and (lab := scene.lab).id not in self.labs:
                words = "Explore the lab", f"{lab.title}. {lab.summary}", lab.title
                yield _entry(self.labs, lab.id, self.lab_chosen.emit, *words)
        for id, derivation in course_derivations().items():
            if derivation.topic == topic.id:
                words = derivation.title, f"Derive it. {derivation.aim}", ""
                yield _entry(self.derivations, id, self.derivation_chosen.emit, *words)
        for id, exercise in exercises().items():
            if exercise.topic == topic.id:
                words = "Code it yourself", exercise.title, exercise.title
                yield _entry(self.exercises, id, self.exercise_chosen.emit, *words)
        if topic.id in examined_topics():
            words = "Exam questions", f"Endless exam-style questions: {topic.title}.", topic.title
            yield _entry(self.questions, topic.id, self.questions_chosen.emit, *words)

    def _take(self, lesson: str) -> None:
        self.runner.start(course_lessons()[lesson])

    def _done(self, lesson: Lesson) -> int:
        titles = self.progress.pages_done(lesson.id)
        return sum(page.title in titles for page in lesson.pages)

    def _unfinished(self) -> list[Lesson]:
        return [each for each in course_lessons().values() if self._done(each) < len(each.pages)]

    def _upcoming(self) -> Lesson:
        """One that was begun, or else the first still to do."""
        unfinished = self._unfinished()
        return next((lesson for lesson in unfinished if self._done(lesson)), unfinished[0])

    def _resume(self) -> None:
        self.runner.start(self._upcoming())

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        lessons, unfinished = course_lessons(), self._unfinished()
        self.total.say(
            f"{len(lessons) - len(unfinished)} of {len(lessons)} lessons done. "
            "Your own drawing waits safely while you take one."
        )
        self.resume.setVisible(bool(unfinished))
        if unfinished:
            self.resume.setText(f"Next: {self._upcoming().title}")
            self.resume.setAccessibleName(self.resume.text())
        for id, (button, tally) in self.lessons.items():
            done, pages = self._done(lessons[id]), len(lessons[id].pages)
            symbol = {0: "circle-outline", pages: "check-circle"}.get(done, "circle-half-full")
            button.setIcon(icon(symbol, Role.ACCENT if done else Role.GUIDE))
            button.setAccessibleName(f"{lessons[id].title}, {done} of {pages} pages done")
            tally.say(f"{done} of {pages}" if done else count(pages, "page"))
        for id, (button, tally) in self.exercises.items():
            passed = self.progress.passed(id)
            button.setIcon(icon("code-tags", Role.ACCENT if passed else Role.GUIDE))
            tally.say("passed" * passed)
        for id, (button, tally) in self.labs.items():
            visited = self.progress.visited(id)
            button.setIcon(icon("flask-outline", Role.ACCENT if visited else Role.GUIDE))
            tally.say("visited" * visited)
        due = self.progress.due()
        self.review.setVisible(bool(due))
        self.review.setText(f"Review: {count(len(due), 'topic')} due")
        self.review.setAccessibleName(self.review.text())
        for id, (button, tally) in self.derivations.items():
            derivation = course_derivations()[id]
            levels = levels_of(derivation.has_slips)
            done = len(self.progress.pages_done(progress_id(id)) & set(levels))
            button.setIcon(icon("function-variant", Role.ACCENT if done else Role.GUIDE))
            button.setAccessibleName(f"Derive it: {derivation.title}, {done} of {len(levels)} done")
            tally.say(f"{done} of {len(levels)}" if done else "derive")
        for id, (button, tally) in self.questions.items():
            record = self.progress.record(id)
            tried = record.right + record.wrong
            button.setIcon(icon("help-circle-outline", Role.ACCENT if tried else Role.GUIDE))
            tally.say(f"{record.right} of {tried} right" if tried else "")


def _entry(
    entries: Entries, id: str, choose: Callable[[str], object], title: str, help: str, of: str = ""
) -> QWidget:
    """`of` tells apart those with the same title, for a screen reader."""
    button, tally = Button(title, partial(choose, id), help=help), Text("", "small", wrap=False)
    entries[id], entry = (button, tally), QWidget()
    button.setAccessibleName(f"{title}: {of}" if of else title)
    button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    button.setMinimumWidth(60)
    entry.setLayout(row(button, None, tally))
    return entry
