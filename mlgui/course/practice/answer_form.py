"""The boxes for one question's parts, and then their marks."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from algorithms.core.arrays import Floats
from algorithms.core.errors import InputError
from mlgui.course.practice.question import Part
from mlgui.course.practice.widgets import NumberBoxes
from mlgui.panels.widgets import Chooser, Text


class AnswerForm(QWidget):
    def __init__(self, parts: Sequence[Part]) -> None:
        super().__init__()
        self.parts = parts
        self.entries = [_entry(part) for part in parts]
        self.ticks = [Text(wrap=False) for _ in parts]
        self.remarks = [Text() for _ in parts]
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(4)
        grid.setColumnStretch(1, 1)
        for k, part in enumerate(parts):
            grid.addWidget(Text(part.label, wrap=False), 2 * k, 0)
            grid.addWidget(self.entries[k], 2 * k, 1)
            grid.addWidget(self.ticks[k], 2 * k, 2)
            grid.addWidget(self.remarks[k], 2 * k + 1, 1, 1, 2)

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
            why = "" if typed is None else part.diagnosis(typed)
            remark.say("" if right else f"Answer: {part.answer_text}\n{why}".strip(), "warning")
        for field in self.fields:
            field.setReadOnly(True) if isinstance(field, QLineEdit) else field.setEnabled(False)
        return marks


def _entry(part: Part) -> Chooser | NumberBoxes:
    if not part.options:
        return NumberBoxes(part.label, part.value.shape)
    chooser = Chooser(part.label, lambda _: None)
    chooser.offer(dict(enumerate(part.options)))
    return chooser


def _read(entry: Chooser | NumberBoxes) -> Floats:
    if isinstance(entry, NumberBoxes):
        return entry.read()
    if entry.currentIndex() < 0:
        entry.setFocus()
        raise InputError(f"Choose an answer for {entry.accessibleName()}.")
    return np.array([float(entry.currentIndex())])
