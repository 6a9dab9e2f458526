"""Exports a worksheet while the window carries on: its formulas take a while to typeset."""

from collections.abc import Collection, Sequence
from itertools import count
from pathlib import Path
from random import Random

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QSpinBox, QWidget

from algorithms.core.errors import InputError
from mlgui.course.practice import exam
from mlgui.course.practice.catalogue import all_kinds, question
from mlgui.course.practice_view.topic_list import TopicList
from mlgui.course.practice_view.worksheet import WorksheetItem, worksheet
from mlgui.course.progress import CourseProgress
from mlgui.course.topics import TOPICS
from mlgui.files import write_whole
from mlgui.panels.widgets import Text, column, describe, row
from mlgui.panels.working import formulas
from mlgui.session.typesetter import Formula, Typesetter
from mlgui.session.workbench import Workbench

QuestionSet = Sequence[tuple[str, int]]  # kinds and seeds
MOST_QUESTIONS = 40


class WorksheetDialog(QDialog):
    def __init__(self, progress: CourseProgress, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export a worksheet")
        self.topics = TopicList(progress)
        self.count = QSpinBox(minimum=1, maximum=MOST_QUESTIONS, value=6)
        describe(self.count, "Number of questions")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.go = buttons.addButton("Export…", QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.topics.changed.connect(lambda: self.go.setEnabled(bool(self.topics.chosen)))
        about = Text("The worked answers go in a second file, beside the questions.", "quiet")
        size = row(Text("Questions", "heading", wrap=False), self.count, None)
        self.setLayout(column(self.topics, size, about, buttons, spacing=9, margin=12))


class Printer(QObject):
    def __init__(
        self, bench: Workbench, typesetter: Typesetter, progress: CourseProgress, parent: QWidget
    ) -> None:
        super().__init__(parent)
        self._bench, self._typesetter, self._parent = bench, typesetter, parent
        self._progress = progress
        self.choices: WorksheetDialog | None = None
        self.dialog: QFileDialog | None = None
        self._seed = 1
        self._asked: QuestionSet = ()
        self._path = Path()
        self._waiting: list[tuple[str, int]] = []
        self._entries: list[WorksheetItem] = []
        self._typeset: dict[str, Formula] = {}
        self._clock = QTimer(self, interval=20)
        self._clock.timeout.connect(self._go_on)
        bench.closing.connect(self._clock.stop)

    @property
    def busy(self) -> bool:
        return self._clock.isActive()

    def ask(self, topics: Collection[str], seed: int) -> None:
        """For the topics and the number of questions, and then for the file."""
        if self.busy:
            self._say(f"{self._path.name} is still being made. Export again when it is done.")
            return
        self._seed = seed
        if self.choices is None:
            self.choices = WorksheetDialog(self._progress, self._parent.window())
            self.choices.accepted.connect(self._ask_for_file)
        self.choices.topics.choose(topics)
        self.choices.open()

    def _ask_for_file(self) -> None:
        assert self.choices is not None
        chosen, size = self.choices.topics.chosen, self.choices.count.value()
        topics = sorted(Random(self._seed).sample(chosen, min(size, len(chosen))), key=chosen.index)
        self._asked = exam.question_set(topics, self._seed, size)
        if self.dialog is None:
            self.dialog = QFileDialog(
                self._parent.window(), "Export a worksheet", "", "PDF (*.pdf)"
            )
            self.dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
            self.dialog.setDefaultSuffix("pdf")
            self.dialog.selectFile("worksheet.pdf")
            self.dialog.fileSelected.connect(lambda name: self.export(self._asked, Path(name)))
        self.dialog.open()

    def export(self, questions: QuestionSet, path: Path) -> None:
        self._path, self._waiting, self._entries = path, list(questions), []
        self._clock.start()

    def _go_on(self) -> None:
        """One question at a time, each once the formulas of the one before are ready."""
        typesetter = self._typesetter
        for latex in formulas(self._entries[-1].question.working, True) if self._entries else ():
            if (formula := typesetter.get(latex)) is None:
                return
            self._typeset[latex] = formula
        if not self._waiting:
            self._finish()
            return
        id, seed = self._waiting.pop(0)
        topic, kind = TOPICS[all_kinds()[id].topic].title, all_kinds()[id].title
        title = kind if topic in kind else f"{topic} · {kind}"
        self._entries.append(WorksheetItem(title, seed, question(id, seed)))
        typesetter.want(self, formulas(self._entries[-1].question.working, True))
        done = len(self._entries)
        self._say(f"Making {self._path.name}: question {done} of {done + len(self._waiting)}…")

    def _finish(self) -> None:
        self._clock.stop()
        typeset, self._typeset = self._typeset, {}
        answers = _answers_beside(self._path)
        try:
            write_whole(self._path, worksheet(self._entries, typeset, answers=False))
            write_whole(answers, worksheet(self._entries, typeset, answers=True))
        except InputError as error:
            self._say(str(error), warning=True)
        else:
            self._say(f"The worksheet is saved as {self._path}, and its answers as {answers.name}.")

    def _say(self, text: str, warning: bool = False) -> None:
        self._bench.said.emit(text, warning)


def _answers_beside(path: Path) -> Path:
    """The user agreed to replace only `path`, so no other file is replaced unless with it."""
    names = (path.with_stem(f"{path.stem}-answers{f'-{k}' * (k > 1)}") for k in count(1))
    return next(name for name in names if path.exists() or not name.exists())
