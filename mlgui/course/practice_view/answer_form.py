"""The boxes for one question's parts, and then their marks."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLineEdit, QRadioButton, QSizePolicy, QWidget

from algorithms.core.errors import InputError
from mlgui.course.practice.attempt import Answer, Attempt
from mlgui.course.practice.question import AlgebraPart, Part, Question
from mlgui.course.practice_view.algebra_field import AlgebraField
from mlgui.course.practice_view.widgets import NumberBoxes, Options
from mlgui.panels.widgets import Chooser, Text, column, row
from mlgui.session.typesetter import Typesetter

Entry = Chooser | Options | NumberBoxes | AlgebraField
LONGEST_LISTED = 36  # characters; longer options would not fit in a drop-down list


class AnswerForm(QWidget):
    def __init__(self, question: Question, typesetter: Typesetter) -> None:
        super().__init__()
        self.parts = parts = question.parts
        self.entries = [_entry(part, typesetter) for part in parts]
        self.ticks = [Text(f"[{part.marks}]", "quiet", wrap=False) for part in parts]
        self.remarks = [Text() for _ in parts]
        grid = self._grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(9)
        grid.setColumnStretch(1, 1)
        for k, (part, entry, tick) in enumerate(zip(parts, self.entries, self.ticks, strict=True)):
            tick.setAccessibleName(f"{part.label}: marks available, {part.marks}")
            if isinstance(entry, AlgebraField | Options):
                heading = row(Text(entry.prompt), tick)
                heading.setStretch(0, 1)
                grid.addLayout(column(heading, entry, self.remarks[k]), 2 * k, 0, 1, 2)
            else:
                grid.addWidget(Text(part.label, wrap=False), 2 * k, 0)
                grid.addLayout(row(entry, tick), 2 * k, 1)
                entry.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
                grid.addWidget(self.remarks[k], 2 * k + 1, 0, 1, 2)

    @property
    def fields(self) -> list[QWidget]:
        """In the order that Tab visits them."""
        return [field for entry in self.entries for field in _fields(entry)]

    @property
    def typed(self) -> list[str]:
        """What each field holds, whether or not it can be read."""
        return [_held(field) for field in self.fields]

    def restore(self, typed: Sequence[str]) -> None:
        for field, text in zip(self.fields, typed, strict=False):
            if isinstance(field, QLineEdit):
                field.setText(text)
            elif isinstance(field, Chooser):
                field.setCurrentIndex(field.findText(text))
            elif isinstance(field, QRadioButton):
                field.setChecked(bool(text))

    def read(self, forgiving: bool) -> list[Answer]:
        """What must be typed again raises InputError, unless `forgiving`: then it is wrong."""
        answers: list[Answer] = []
        for entry in self.entries:
            try:
                answers.append(_read(entry, forgiving))
            except InputError:
                if not forgiving:
                    raise
                answers.append(None)
        return answers

    def show_marks(self, attempt: Attempt) -> None:
        """The answers are given only once the attempt is finished."""
        for k, (part, verdict) in enumerate(zip(self.parts, attempt.verdicts, strict=True)):
            tick = self.ticks[k]
            right, good = verdict.outcome == "right", verdict.outcome in ("right", "follows")
            marks = f"{attempt.earned[k]:g}/{part.marks}"
            tick.say(f"{'✓' if good else '✗'} {marks}", "heading" if good else "warning")
            tick.setAccessibleName(f"{part.label}: {'right' if good else 'wrong'}, {marks}")
            answer = f"Answer: {part.answer_in_full}" * (attempt.finished and not right)
            self.remarks[k].say(
                f"{answer}\n{verdict.words}".strip(), "quiet" if good else "warning"
            )
            if right or attempt.finished:
                self._freeze(self.entries[k])
        marked = zip(self.entries, attempt.verdicts, strict=True)
        if not attempt.finished:
            _fields(next(entry for entry, v in marked if v.outcome != "right"))[0].setFocus()

    def _freeze(self, entry: Entry) -> None:
        """A list gives way to its choice as text, since a disabled one is too pale to read."""
        if not isinstance(entry, Chooser):
            entry.freeze()
        elif not entry.isHidden():
            chosen = QLineEdit(entry.currentText(), readOnly=True)
            chosen.setAccessibleName(entry.accessibleName())
            chosen.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            self._grid.replaceWidget(entry, chosen)
            entry.hide()


def _entry(part: Part | AlgebraPart, typesetter: Typesetter) -> Entry:
    if isinstance(part, AlgebraPart):
        return AlgebraField(part, typesetter)
    if not part.options:
        return NumberBoxes(part.label, part.value.shape)
    if max(map(len, part.options)) > LONGEST_LISTED:
        return Options(part.options)
    chooser = Chooser(part.label, lambda _: None)
    chooser.setPlaceholderText("Choose…")
    chooser.offer(dict(enumerate(part.options)))
    return chooser


def _fields(entry: Entry) -> list[QWidget]:
    if isinstance(entry, NumberBoxes | Options):
        return [*entry.boxes]
    return [entry.box if isinstance(entry, AlgebraField) else entry]


def _held(field: QWidget) -> str:
    if isinstance(field, QRadioButton):
        return field.accessibleName() * field.isChecked()
    assert isinstance(field, QLineEdit | Chooser)
    return field.text() if isinstance(field, QLineEdit) else field.currentText()


def _read(entry: Entry, forgiving: bool) -> Answer:
    if isinstance(entry, AlgebraField):
        text = entry.read()
        if not forgiving and (verdict := entry.part.judge(text)).outcome == "again":
            entry.setFocus()
            raise InputError(f"{entry.part.label} {verdict.words}")
        return text
    if not isinstance(entry, Chooser):
        return entry.read()
    if entry.currentIndex() < 0:
        entry.setFocus()
        raise InputError(f"Choose an answer for {entry.accessibleName()}.")
    return np.array([float(entry.currentIndex())])
