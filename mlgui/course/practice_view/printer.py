"""Exports a worksheet while the window carries on: its formulas take a while to typeset."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QFileDialog, QWidget

from algorithms.core.errors import InputError
from mlgui.course.practice import exam
from mlgui.course.practice_view.worksheet import WorksheetItem, worksheet
from mlgui.files import write_whole
from mlgui.panels.working import formulas
from mlgui.session.typesetter import Formula, Typesetter
from mlgui.session.workbench import Workbench

QuestionSet = Sequence[tuple[str, int]]  # topics and seeds


class Printer(QObject):
    def __init__(self, bench: Workbench, typesetter: Typesetter, parent: QWidget) -> None:
        super().__init__(parent)
        self._bench, self._typesetter, self._parent = bench, typesetter, parent
        self.dialog: QFileDialog | None = None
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

    def ask(self, questions: QuestionSet) -> None:
        if self.busy:
            self._say(f"{self._path.name} is still being made. Export again when it is done.")
            return
        self._asked = questions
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
        topic, seed = self._waiting.pop(0)
        self._entries.append(
            WorksheetItem(exam.KINDS[topic].title, seed, exam.question(topic, seed))
        )
        typesetter.want(self, formulas(self._entries[-1].question.working, True))
        done = len(self._entries)
        self._say(f"Making {self._path.name}: question {done} of {done + len(self._waiting)}…")

    def _finish(self) -> None:
        self._clock.stop()
        typeset, self._typeset = self._typeset, {}
        try:
            write_whole(self._path, worksheet(self._entries, typeset))
        except InputError as error:
            self._say(str(error), warning=True)
        else:
            self._say(f"The worksheet is saved as {self._path}.")

    def _say(self, text: str, warning: bool = False) -> None:
        self._bench.said.emit(text, warning)
