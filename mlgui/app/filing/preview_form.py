"""The preview's controls: how the file is laid out, and which columns are learnt from."""

from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFormLayout, QLabel, QWidget

from mlgui.app.menus import MODES
from mlgui.panels.form import check_box
from mlgui.panels.widgets import CheckList, Chooser, Text
from mlgui.tables.layout import DATE_ORDERS, SEPARATORS, TableLayout
from mlgui.tables.preview import NO_COLUMN, Preview

ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western",
    "mac-roman": "Western, Mac",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp932": "Japanese",
    "gb18030": "Chinese",
    "big5hkscs": "Chinese, traditional",
    "cp949": "Korean",
}
# By the field of Layout that each sets.
OPTIONS: dict[str, tuple[str, dict[Any, str]]] = {
    "sheet": ("Sheet", {}),
    "separator": ("Separator", {mark: name.title() for name, mark in SEPARATORS.items()}),
    "decimal": ("Decimal mark", {".": "Point", ",": "Comma"}),
    "dates": ("Dates", dict(zip(DATE_ORDERS, ("Day first", "Month first"), strict=True))),
    "header": ("Header", {True: "A header", False: "No header"}),
    "transposed": ("Variables", {False: "In columns", True: "In rows"}),
    "na": ("Missing values", {("?",): "Only empty cells and ?"}),
    "encoding": ("Encoding", ENCODINGS),
}
HELP = {
    "task": "Whether to learn classes, a number, or clusters from these points.",
    "answer": "The column that gives each point's class, or the number to predict.",
    "sheet": "Which of the file's tables to read.",
    "separator": "What stands between one cell and the next.",
    "decimal": "Whether one and a half is written 1.5 or 1,5.",
    "dates": "Whether 01/02/2024 is in February or in January.",
    "header": "Whether the table starts with a row of names.",
    "transposed": "In columns: each row is a point. In rows: each column is a point.",
    "na": "Whether a word such as NA means that there is no value, or is a class.",
    "encoding": "Try another if letters in the names look wrong.",
}


class PreviewForm(QWidget):
    laid_out = Signal(str, object)  # a field of Layout, and its value
    chosen = Signal(str, object)  # a field of Choices, and its value

    def __init__(self) -> None:
        super().__init__()
        self.setFixedWidth(280)
        self._rows = rows = QFormLayout(self)
        rows.setContentsMargins(0, 2, 0, 0)
        rows.setFieldGrowthPolicy(rows.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.choosers: dict[str, Chooser] = {}
        rows.addRow(Text("To learn from", "heading"))
        for name, title in (("task", "Mode"), ("answer", "Label")):
            self._add(name, title, partial(self.chosen.emit, name))
        self.inputs = CheckList(
            "Inputs", "The columns to learn from. Data can change them later.", 6
        )
        self.inputs.toggled.connect(partial(self.chosen.emit, "toggled"))
        self.fill = check_box("Fill gaps", "With the training rows' mean, or commonest category.")
        self.fill.clicked.connect(lambda on: self.chosen.emit("fill", on))
        self.components = check_box(
            "First two principal components",
            "Learn only from the two directions in which the inputs vary most.",
        )
        self.standardise = check_box(
            "Standardise",
            "Train on each column minus its mean, divided by its deviation. Principal components "
            "are then found from the standardised columns.",
        )
        self.advice = Text(style="warning")
        self.heading = Text("In the table", "heading")
        self.heading.setContentsMargins(0, 10, 0, 0)
        for widget in (
            self.inputs,
            self.fill,
            self.components,
            self.standardise,
            self.advice,
            self.heading,
        ):
            rows.addRow(widget)
        for name, (title, _) in OPTIONS.items():
            self._add(name, title, partial(self.laid_out.emit, name))
            rows.setRowVisible(self.choosers[name], False)
        for widget in (self.fill, self.components, self.heading):
            widget.hide()
        self.components.clicked.connect(lambda on: self.chosen.emit("components", on))
        self.standardise.clicked.connect(lambda on: self.chosen.emit("standardise", on))
        self.setEnabled(False)

    def show_preview(self, preview: Preview, given: TableLayout) -> None:
        self.setEnabled(True)
        self._show_columns(preview)
        for name, (_, options) in OPTIONS.items():
            if name == "sheet":
                options = {sheet: sheet[:60] for sheet in preview.sheets}
            chosen, found = getattr(given, name), getattr(preview.choices.layout, name)
            known = chosen is None and found is not None and name != preview.question
            automatic = f"{options.get(found, found)} (automatic)" if known else "Automatic"
            self.choosers[name].offer({None: automatic} | options, chosen)
            self._rows.setRowVisible(self.choosers[name], name in preview.options)
        self.heading.setVisible(bool(preview.options))

    def _show_columns(self, preview: Preview) -> None:
        choices, choosers = preview.choices, self.choosers
        every = {column.position: column.title[:60] for column in preview.columns}
        numeric = {c.position: every[c.position] for c in preview.columns if c.numeric}
        none, regress = {NO_COLUMN: "None"}, choices.task == "regress"
        choosers["task"].offer({task: task.title() for task in MODES}, choices.task)
        choosers["answer"].offer(numeric if regress else none | every, choices.answer)
        label = self._rows.labelForField(choosers["answer"])
        assert isinstance(label, QLabel)
        label.setText("Target" if regress else "Label")
        for name in ("task", "answer"):
            choosers[name].setEnabled(bool(every))
        usable = (c.position for c in preview.columns if c.usable and c.position != choices.answer)
        self.inputs.offer({k: every[k] for k in usable}, preview.inputs)
        self.fill.setVisible(preview.gaps or choices.fill)
        self.fill.setChecked(choices.fill)
        self.components.setVisible(preview.features > 2 or choices.components)
        self.components.setChecked(choices.components)
        self.standardise.setChecked(choices.standardise)
        advice = "These columns are far from unit size. Standardising should help."
        self.advice.say(advice * (preview.badly_scaled and not choices.standardise))

    def _add(self, name: str, title: str, act: Any) -> None:
        chooser = self.choosers[name] = Chooser(title, act, HELP[name])
        chooser.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._rows.addRow(title, chooser)
