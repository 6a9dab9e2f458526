"""What lies beneath the editor: this step's variables, and the exercise."""

from html import escape

from PySide6.QtWidgets import QTextBrowser, QWidget

from algorithms.programs.model import ProgramModel
from mlgui.code.editor import code_font
from mlgui.document.exercises import exercises
from mlgui.panels.code import coloured
from mlgui.panels.widgets import Button, Chooser, column, describe, row
from mlgui.theme import look

NO_EXERCISE = "Choose an exercise to check this code against, or start one from the Course."


class Page(QTextBrowser):
    def __init__(self, name: str) -> None:
        super().__init__()
        self._html = ""
        self.setFrameShape(self.Shape.NoFrame)
        describe(self, name)
        self.setToolTip("")

    def show_html(self, html: str) -> None:
        if html != self._html:
            self._html, scrolled = html, self.verticalScrollBar().value()
            self.setHtml(html)
            self.verticalScrollBar().setValue(scrolled)


def _fixed() -> str:
    font = code_font()
    return f"font-family: '{font.family()}', monospace; font-size: {font.pixelSize()}px"


def step_html(model: ProgramModel | None) -> str:
    quiet = f"color: {look.theme.quiet}"
    if model is None or not (model.variables or model.printed):
        return f'<p style="{quiet}">At each step, its variables and what it printed show here.</p>'
    cell = "white-space: pre; padding-right: 12px"
    rows = "".join(
        f'<tr><td style="{cell}"><b>{escape(name)}</b></td>'
        f'<td style="{cell}; {quiet}">{escape(shape)}</td><td>{escape(value)}</td></tr>'
        for name, shape, value in model.variables
    )
    printed = (
        f'<p style="{quiet}; margin-bottom: 0">Printed</p>'
        f'<pre style="{_fixed()}; margin-top: 0">{escape(model.printed.rstrip())}</pre>'
    )
    return f'<table style="{_fixed()}">{rows}</table>' + printed * bool(model.printed)


class ExercisePage(QWidget):
    """Hints are given one at a time, and the solution only when it is asked for."""

    def __init__(self) -> None:
        super().__init__()
        self.id, self._hints = "", 0
        self.chooser = Chooser("Exercise", self.choose, "What Check compares the code with.")
        self.hint = Button("Give a hint", self._another_hint, style="link")
        self.solution = Button("Solution", self._reveal, style="link")
        self.solution.setCheckable(True)
        self.page = Page("The exercise")
        top = row(self.chooser, self.hint, self.solution, spacing=10)
        top.setStretch(0, 1)
        self.setLayout(column(top, self.page, spacing=2))
        look.changed.connect(self._show)
        self._show()

    def choose(self, id: str) -> None:
        if id != self.id:
            self.id, self._hints = id, 0
            self.solution.setChecked(False)
            self._show()

    def _another_hint(self) -> None:
        self._hints += 1
        self._reveal()

    def _reveal(self) -> None:
        self._show()
        bar = self.page.verticalScrollBar()
        self.page.scrollToAnchor("solution") if self.solution.isChecked() else bar.setValue(
            bar.maximum()
        )

    def _show(self) -> None:
        titles = {id: exercise.title for id, exercise in exercises().items()}
        self.chooser.offer({"": "No exercise"} | titles, self.id)
        exercise = exercises().get(self.id)
        self.solution.setVisible(exercise is not None)
        self.hint.setVisible(exercise is not None and self._hints < len(exercise.hints))
        if exercise is None:
            self.page.show_html(NO_EXERCISE)
            return
        style = "white-space: pre-wrap; margin: 3px 0"
        parts = [
            f'<p style="{style}">{escape(part)}</p>'
            for part in exercise.statement.rstrip().split("\n\n")
        ]
        for number, hint in enumerate(exercise.hints[: self._hints], 1):
            parts.append(f'<p style="{style}"><b>Hint {number}.</b> {escape(hint)}</p>')
        if self.solution.isChecked():
            parts.append('<p><a name="solution"></a><b>A solution</b></p>')
            parts.append(f'<pre style="{_fixed()}">{coloured(exercise.solution)}</pre>')
        self.page.show_html("".join(parts))
