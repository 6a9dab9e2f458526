"""A form built from declared parameters."""

import math
from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QCheckBox, QFormLayout, QSlider, QWidget

from algorithms.core.errors import InputError
from algorithms.core.parameters import Choice, ChoiceOrShares, Flag, Parameter, Real, Whole
from mlgui.panels.widgets import (
    ARROW_KEYS,
    Button,
    Chooser,
    Text,
    TextField,
    column,
    describe,
    keep_keys,
    row,
    tip,
)
from mlgui.theme import look

NOTCHES = 200
NARROWEST, WIDEST, PADDING = 68, 120, 22  # of a field, in pixels
FIGURES = 6  # shown of a value such as 1/3, which is kept in full
OWN_SHARES = "own shares"


class Slider(QSlider):
    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        keep_keys(self, *ARROW_KEYS)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


def check_box(text: str, help: str) -> QCheckBox:
    box = QCheckBox(text)
    box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    describe(box, text, help)
    keep_keys(box, Qt.Key.Key_Space)
    return box


class ValueField(TextField):
    """Enter and Escape both hand Space and the arrows back to the transport."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            while self.isUndoAvailable():
                self.undo()
            self.setModified(False)
        elif self.isModified() or event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
            return
        self.clearFocus()


class Entry(QWidget):
    """One parameter. It shows what it is told to, and reports only valid values."""

    edited = Signal(object)
    held = Signal(bool)

    def __init__(self, name: str, parameter: Parameter) -> None:
        super().__init__()
        self.name, self.parameter = name, parameter
        self.value: Any = None
        self.title = f"{parameter.label} {parameter.symbol}".strip()
        self.complaint = Text(style="warning")
        self.setToolTip(tip(parameter.help))

    def show_value(self, value: Any) -> None:
        if value != self.value:
            self.complaint.say("")
        self.value = value

    def text_field(self) -> TextField:
        field = ValueField()
        describe(field, self.title, self.parameter.help)
        field.editingFinished.connect(lambda: self._typed(field))
        return field

    def _typed(self, field: TextField) -> None:
        if not field.isModified():
            return
        field.setModified(False)
        try:
            value = self.parameter.clean(self.name, field.text())
        except InputError as error:
            kept = self.parameter.text(self.value)
            self.complaint.say(f"{error} It stays {kept}.")
            field.setText(kept)
            field.setCursorPosition(0)
            return
        self.complaint.say("")
        field.setText(self.parameter.text(value))
        field.clearFocus()
        self.edited.emit(value)


class FlagEntry(Entry):
    def __init__(self, name: str, parameter: Parameter) -> None:
        super().__init__(name, parameter)
        self.box = check_box(self.title, parameter.help)
        self.box.clicked.connect(lambda: self.edited.emit(self.box.isChecked()))
        self.setLayout(column(self.box))

    def show_value(self, value: Any) -> None:
        super().show_value(value)
        self.box.setChecked(value)


class ChoiceEntry(Entry):
    def __init__(self, name: str, parameter: Choice) -> None:
        super().__init__(name, parameter)
        self.options = dict(parameter.options)
        if isinstance(parameter, ChoiceOrShares):
            self.options[OWN_SHARES] = "My own numbers"
        self.chooser = Chooser(self.title, self._chosen, parameter.help)
        self.field = self.text_field()
        self.field.setPlaceholderText("one for each class: 0.3, 0.7")
        # The list goes beside its name if there is room for its longest choice.
        self._wanted_width = min(self.chooser.width_for(self.options), round(190 * look.scale))
        self.chooser.setMinimumWidth(self._wanted_width)
        self.setMinimumWidth(NARROWEST)  # or it would push a narrow panel's fields out of sight
        layout = QFormLayout(self)
        layout.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapLongRows)
        layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(3)
        layout.setHorizontalSpacing(0)  # or a list on a line of its own is indented
        label = Text(self.title, wrap=False)
        label.setMinimumWidth(max(label.sizeHint().width(), round(76 * look.scale)) + 6)
        layout.addRow(label, self.chooser)
        layout.addRow(self.field)
        layout.addRow(self.complaint)

    def show_value(self, value: Any) -> None:
        super().show_value(value)
        named = not isinstance(value, tuple)
        self.chooser.offer(self.options, value if named else OWN_SHARES)
        self.field.setVisible(not named)
        self.field.setText("" if named else self.parameter.text(value))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.chooser.setMinimumWidth(min(self._wanted_width, self.width()))

    def _chosen(self, option: str) -> None:
        self.field.setVisible(option == OWN_SHARES)
        if option == OWN_SHARES:
            self.field.setFocus()
        else:
            self.edited.emit(option)


class TypedEntry(Entry):
    """A text field, with a slider and a switch for infinity where they are declared."""

    def __init__(self, name: str, parameter: Parameter) -> None:
        super().__init__(name, parameter)
        self.field = self.text_field()
        self.field.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.field.setFixedWidth(round(NARROWEST * look.scale))
        heading = row(Text(self.title), self.field)
        heading.setStretch(0, 1)
        layout = column(heading, spacing=1)
        self.slider: Slider | None = None
        self.infinite: QCheckBox | None = None
        self._finite = 1.0
        if isinstance(parameter, Real | Whole) and parameter.slider:
            self._warp = math.log if parameter.log else float
            self._unwarp = math.exp if parameter.log else float
            self._low, self._high = map(self._warp, parameter.slider)
            self._ends = parameter.slider
            plain_whole = isinstance(parameter, Whole) and not parameter.log
            self.slider = Slider()
            self.slider.setRange(0, round(self._high - self._low) if plain_whole else NOTCHES)
            self.slider.setSingleStep(1 if plain_whole else 4)
            self.slider.setPageStep(max(1, self.slider.maximum() // 10))
            describe(self.slider, self.title, parameter.help)
            self.slider.valueChanged.connect(self._slid)
            self.slider.sliderPressed.connect(lambda: self.held.emit(True))
            self.slider.sliderReleased.connect(lambda: self.held.emit(False))
            layout.addWidget(self.slider)
        if isinstance(parameter, Real) and parameter.infinite:
            self.infinite = check_box(parameter.infinite, f"Sets {self.title} to infinity.")
            self.infinite.clicked.connect(
                lambda on: self.edited.emit(math.inf if on else self._finite)
            )
            layout.addWidget(self.infinite)
        layout.addWidget(self.complaint)
        self.setLayout(layout)

    def show_value(self, value: Any) -> None:
        super().show_value(value)
        if not self.field.isModified():
            self._write(value)
        if self.infinite is not None:
            self.infinite.setChecked(value == math.inf)
            self._finite = self._finite if value == math.inf else value
        if self.slider is not None and not self.slider.isSliderDown() and self._at() != value:
            within = min(max(value, self._ends[0]), self._ends[1])
            share = (self._warp(within) - self._low) / (self._high - self._low)
            self.slider.blockSignals(True)
            self.slider.setValue(round(share * self.slider.maximum()))
            self.slider.blockSignals(False)

    def _write(self, value: Any) -> None:
        """The field grows to fit, since a number that has lost its start reads as another."""
        rounded = float(f"{value:.{FIGURES}g}") if isinstance(value, float) and value % 1 else value
        text = "∞" if value == math.inf else self.parameter.text(rounded)
        needed = self.field.fontMetrics().horizontalAdvance(text) + PADDING
        self.field.setFixedWidth(
            min(max(needed, round(NARROWEST * look.scale)), round(WIDEST * look.scale))
        )
        self.field.setText(text)

    def _at(self) -> float:
        """The slider's value, rounded to one that is easy to use on paper."""
        assert self.slider is not None
        share = self.slider.value() / self.slider.maximum()
        value = float(f"{self._unwarp(self._low + share * (self._high - self._low)):.2g}")
        value = min(max(value, self._ends[0]), self._ends[1])
        return round(value) if isinstance(self.parameter, Whole) else value

    def _slid(self) -> None:
        self.edited.emit(self._at())


def entry_for(name: str, parameter: Parameter) -> Entry:
    if isinstance(parameter, Choice):
        return ChoiceEntry(name, parameter)
    return (
        FlagEntry(name, parameter) if isinstance(parameter, Flag) else TypedEntry(name, parameter)
    )


class Form(QWidget):
    edited = Signal(str, object)
    held = Signal(bool)  # a slider is pressed or let go

    def __init__(
        self,
        parameters: Mapping[str, Parameter],
        make: Callable[[str, Parameter], Entry] = entry_for,
    ) -> None:
        super().__init__()
        self.entries = {name: make(name, parameter) for name, parameter in parameters.items()}
        self.more = Button("▸ More", self._arrange, style="link", help="The rarer parameters.")
        self.more.setAccessibleName("More parameters")
        self.more.setCheckable(True)
        self._values: Mapping[str, Any] = {}
        rare = [entry for entry in self.entries.values() if entry.parameter.rare]
        common = [entry for entry in self.entries.values() if entry not in rare]
        self.setLayout(column(*common, row(self.more, None), *rare, spacing=7))
        self.more.setVisible(bool(rare))
        for name, entry in self.entries.items():
            entry.edited.connect(lambda value, name=name: self.edited.emit(name, value))
            entry.held.connect(self.held)

    def show_values(self, values: Mapping[str, Any]) -> None:
        if values != self._values:
            self._values = values
            for name, entry in self.entries.items():
                entry.show_value(values[name])
            self._arrange()

    def _arrange(self) -> None:
        unfolded = self.more.isChecked()
        self.more.setText("▾ Fewer" if unfolded else "▸ More")
        for entry in self.entries.values():
            parameter = entry.parameter
            entry.setVisible(parameter.applies(self._values) and (unfolded or not parameter.rare))
