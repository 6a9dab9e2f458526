"""The dialog that shows how a table was understood, and lets the user say otherwise."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFrame, QPushButton, QWidget

from algorithms.core.data import Task
from algorithms.core.errors import InputError
from mlgui.app.filing.preview_form import OPTIONS, PreviewForm
from mlgui.app.filing.preview_views import ClassKey, FirstRows, PreviewPlot
from mlgui.panels.widgets import Text, column, row, scrolling
from mlgui.tables.preview import Choices, Preview, PreviewRequest


class PreviewDialog(QDialog):
    taken = Signal(object)  # the Preview, once the dialog has closed
    refused = Signal(str)  # why, if no choice here could make the source readable

    def __init__(
        self,
        source: Path | str,
        task: Task,
        send: Callable[[PreviewRequest], object],
        parent: QWidget,
        choices: Choices | None = None,
    ) -> None:
        super().__init__(parent)
        self._send, self._task, self._source = send, task, source
        self._sent_source = False
        self._asked: Choices | None = None
        self.choices = self._first = choices or Choices()
        self.preview: Preview | None = None

        self.form, self.cells, self.sketch = PreviewForm(), FirstRows(), PreviewPlot()
        self.summary, self.notes = Text("Reading…", "heading"), Text(style="quiet")
        self.key, self.problem = ClassKey(), Text(style="alert")
        self.answers = [QPushButton(autoDefault=False) for _ in range(2)]
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.take = buttons.addButton("Open", QDialogButtonBox.ButtonRole.AcceptRole)
        # Or Enter would cancel, once the focus had left an Open that was briefly disabled.
        buttons.button(QDialogButtonBox.StandardButton.Cancel).setAutoDefault(False)
        account = scrolling(column(self.summary, self.key, self.notes, None, margin=4))
        below = row(self.sketch, account, spacing=10)
        below.setStretch(0, 1)
        below.setStretch(1, 1)
        asking = row(self.problem, *self.answers)
        asking.setStretch(0, 1)
        shown = column(asking, self.cells, below, margin=8, spacing=14)
        shown.setStretch(1, 4)
        shown.setStretch(2, 5)
        card = QFrame()
        card.setObjectName("card")
        card.setLayout(shown)
        body = row(self.form, card, spacing=12)
        body.setStretch(1, 1)
        self.setLayout(column(body, buttons, margin=12, spacing=10))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(f"Open {source.name}" if isinstance(source, Path) else "Paste data")
        self.resize(980, 600)
        self.take.setDefault(True)

        for k, answer in enumerate(self.answers):
            answer.hide()
            answer.clicked.connect(partial(self._answer, k))
        buttons.accepted.connect(self._accept)
        buttons.rejected.connect(self.reject)
        self.form.laid_out.connect(self._change_layout)
        self.form.chosen.connect(self._choose)
        self._ask()

    @property
    def reading(self) -> bool:
        return self._asked is not None

    def receive(self, reply: Preview | InputError) -> None:
        """One reading is asked for at a time, so a burst of changes costs only the newest."""
        asked, self._asked = self._asked, None
        if isinstance(reply, InputError):  # the reader has gone, and its copy of the table too
            self._sent_source = False
            reply = Preview(self.choices, problem=str(reply))
        elif asked != self.choices:
            self._ask()
            return
        if self.preview is None and not (reply.columns or reply.options):
            self.reject()
            self.refused.emit(reply.problem)
            return
        self.preview = reply
        self.form.show_preview(reply, self.choices.layout)
        for view in (self.cells, self.sketch, self.key):
            view.show_preview(reply)
        self.summary.say(reply.summary)
        self.notes.say("\n".join(reply.notes))
        self.problem.say(reply.problem, "note" if reply.question else "alert")
        answers = list(OPTIONS[reply.question][1].values()) if reply.question else ["", ""]
        answered = self.focusWidget() in self.answers
        for button, text in zip(self.answers, answers, strict=True):
            button.setText(text)
            button.setAccessibleDescription(reply.problem)
            button.setVisible(bool(text))
        self.take.setText(
            f"Open a sample of {len(reply.points or ()):,}" if reply.sampled else "Open"
        )
        self.take.setEnabled(reply.points is not None)
        if reply.question:
            self.answers[0].setFocus()
        elif answered or asked == self._first:
            self.take.setFocus()

    def _ask(self) -> None:
        self.take.setEnabled(False)
        self.summary.say("Reading…")
        if self._asked is None:
            self._asked = self.choices
            self._send(
                PreviewRequest(
                    None if self._sent_source else self._source, self.choices, self._task
                )
            )
            self._sent_source = True

    def _answer(self, k: int) -> None:
        if self.preview is not None and (option := self.preview.question):
            self._change_layout(option, list(OPTIONS[option][1])[k])

    def _change_layout(self, option: str, value: Any) -> None:
        layout = replace(self.choices.layout, **{option: value})
        same_columns = option in ("decimal", "dates", "encoding", "na")
        kept = self.choices if same_columns else self.choices.without_columns()
        self.choices = replace(kept, layout=layout)
        self._ask()

    def _choose(self, name: str, value: Any) -> None:
        if name == "task":
            self.choices = replace(self.choices.without_columns(), task=value)
        elif name == "answer" and self.preview is not None:
            task = self.choices.task or self.preview.choices.task
            self.choices = replace(self.choices, task=task).with_answer(value)
        elif name == "toggled":
            self.choices = replace(self.choices, toggled=self.choices.toggled ^ {value})
        else:
            self.choices = replace(self.choices, **{name: value})
        self._ask()

    def _accept(self) -> None:
        self.accept()
        self.taken.emit(self.preview)
