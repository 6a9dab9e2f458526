"""The boxes for one question's parts, and then their marks."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLineEdit, QSizePolicy, QWidget

from algorithms.core.arrays import Floats
from algorithms.core.errors import InputError
from mlgui.course.practice.question import Part
from mlgui.course.practice_view.widgets import NumberBoxes
from mlgui.panels.widgets import Chooser, Text, row


class AnswerForm(QWidget):
    def __init__(self, parts: Sequence[Part]) -> None:
        super().__init__()
        self.parts = parts
        self.entries = [_entry(part) for part in parts]
        self.ticks = [Text(wrap=False) for _ in parts]
        self.remarks = [Text() for _ in parts]
        grid = self._grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(4)
        grid.setColumnStretch(1, 1)
        for k, part in enumerate(parts):
            grid.addWidget(Text(part.label, wrap=False), 2 * k, 0)
            grid.addLayout(row(self.entries[k], self.ticks[k]), 2 * k, 1)
            self.entries[k].setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
            grid.addWidget(self.remarks[k], 2 * k + 1, 1)

    @property
    def fields(self) -> list[QWidget]:
        """In the order that Tab visits them."""
        return [
            field
            for entry in self.entries
            for field in (entry.boxes if isinstance(entry, NumberBoxes) else (entry,))
        ]

    def mark(self, forgiving: bool) -> list[bool]:
        """An entry that cannot be read raises InputError, unless `forgiving`: then it is wrong."""
        answers: list[Floats | None] = []
        for entry in self.entries:
            try:
                answers.append(_read(entry))
            except InputError:
                if not forgiving:
                    raise
                answers.append(None)
        marks = []
        for part, typed, tick, remark in zip(
            self.parts, answers, self.ticks, self.remarks, strict=True
        ):
            marks.append(right := typed is not None and part.accepts(typed))
            tick.say("✓" if right else "✗", "heading" if right else "warning")
            tick.setAccessibleName(f"{part.label}: {'right' if right else 'wrong'}")
            why = "" if typed is None else part.diagnosis(typed)
            remark.say("" if right else f"Answer: {part.answer_in_full}\n{why}".strip(), "warning")
        self._freeze()
        return marks

    def _freeze(self) -> None:
        """A list gives way to its choice as text, since a disabled one is too pale to read."""
        for field in self.fields:
            if isinstance(field, QLineEdit):
                field.setReadOnly(True)
            elif isinstance(field, Chooser):
                chosen = QLineEdit(field.currentText(), readOnly=True)
                chosen.setAccessibleName(field.accessibleName())
                chosen.setFocusPolicy(Qt.FocusPolicy.NoFocus)
                self._grid.replaceWidget(field, chosen)
                field.hide()


def _entry(part: Part) -> Chooser | NumberBoxes:
    if not part.options:
        return NumberBoxes(part.label, part.value.shape)
    chooser = Chooser(part.label, lambda _: None)
    chooser.setPlaceholderText("Choose…")
    chooser.offer(dict(enumerate(part.options)))
    return chooser


def _read(entry: Chooser | NumberBoxes) -> Floats:
    if isinstance(entry, NumberBoxes):
        return entry.read()
    if entry.currentIndex() < 0:
        entry.setFocus()
        raise InputError(f"Choose an answer for {entry.accessibleName()}.")
    return np.array([float(entry.currentIndex())])
