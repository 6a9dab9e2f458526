"""The part of the Data panel that says which of the table's columns are learnt from."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtWidgets import QWidget

from algorithms.core.wording import count, shortened
from mlgui.document.experiment import Setup
from mlgui.document.points import Points
from mlgui.panels.form import check_box
from mlgui.panels.widgets import Button, CheckList, Chooser, Text, column, row
from mlgui.session.workbench import Workbench

SHOWN_ROWS = 4
LEAST_PIXELS = 16


class ColumnsForm(QWidget):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self.bench = bench
        self.inputs = Chooser("Number of inputs", self._set_inputs, "For a new drawing.")
        self.heading = Text(style="quiet", wrap=False)
        self.every = Button("All", self._tick_all, style="link", help="Tick every column.")
        self.list = CheckList("Columns", "Training starts afresh on those ticked.", SHOWN_ROWS)
        self.target = Chooser("Target", self._set_target, "The column to predict.")
        self.fill = check_box("Fill gaps", "With the training rows' mean, or commonest category.")
        self.gaps = Text(style="small")
        self.pixels = check_box("Columns are pixels", "Show points and weights as pictures.")
        self.draw = Button("Draw one…", style="link", help="Draw, and watch the model read it.")
        parts = (self.list, self.target, self.fill, self.gaps, self.pixels, row(self.draw, None))
        self.setLayout(column(self.inputs, row(self.heading, None, self.every), *parts, spacing=3))
        self._shown: object = None
        self.list.toggled.connect(self._ticked)
        self.fill.clicked.connect(lambda on: self._change("Fill gaps", fill=on))
        self.pixels.clicked.connect(self._set_pixels)

    def show_setup(self, setup: Setup) -> None:
        points = setup.points
        wide, gaps = len(points.columns) > 2, bool(np.isnan(setup.raw).any())
        pixels = points.image is not None or _square(setup) is not None
        self.setVisible(has_choices(setup))
        self.inputs.setVisible(not len(points))
        self.inputs.offer({p: count(p, "input") for p in sorted({1, 2, 3, setup.p} - {0})}, setup.p)
        listed = bool(len(points)) and (wide or len(points.used) < len(points.columns))
        self.heading.say(f"{setup.p:,} of {count(len(_choices(setup)), 'input')} in use" * listed)
        self.every.setVisible(listed and setup.p < len(_choices(setup)))
        self.list.setVisible(listed)
        self.target.setVisible(listed and setup.task == "regress")
        self.fill.setVisible(gaps)
        self.fill.setChecked(points.fill)
        self.gaps.say(gap_note(setup) if gaps else "")
        self.pixels.setVisible(pixels)
        self.pixels.setChecked(points.image is not None)
        self.draw.setVisible(points.image is not None)
        if self._shown != (shown := (setup.column_names, setup.columns, setup.task)):
            self._shown = shown
            self._fill_list(setup)

    def _fill_list(self, setup: Setup) -> None:
        options = {k: shortened(setup.column_names[k], 40) for k in _choices(setup)}
        self.list.offer(options, set(setup.columns))
        names = {k: f"Predict {name}" for k, name in enumerate(setup.column_names)}
        self.target.offer(names, setup.columns[-1])

    def _ticked(self, k: int) -> None:
        setup = self.bench.setup
        self._use(set(setup.columns[: setup.p]) ^ {k})

    def _tick_all(self) -> None:
        self._use(set(_choices(self.bench.setup)))

    def _use(self, inputs: set[int]) -> None:
        self.bench.use_inputs(inputs)
        self._shown = None  # a refusal must put the tick back
        self.show_setup(self.bench.setup)

    def _set_target(self, k: int) -> None:
        """The old target takes the new one's place, if that was the only input."""
        setup = self.bench.setup
        inputs = set(setup.columns[: setup.p]) - {k} or {setup.columns[-1]}
        self.bench.edit_columns(
            lambda points: replace(points.using(inputs | {k}), target=k), "Change the target"
        )

    def _set_inputs(self, p: int) -> None:
        width = p + (self.bench.setup.task == "regress")
        self.bench.edit_columns(
            lambda old: Points.of(np.empty((0, width)), classes=old.classes), "Change the inputs"
        )

    def _set_pixels(self, on: bool) -> None:
        self._change("Columns are pixels", image=_square(self.bench.setup) if on else None)

    def _change(self, label: str, **changes: Any) -> None:
        self.bench.edit_columns(lambda points: replace(points, **changes), label)


def has_choices(setup: Setup) -> bool:
    """Whether the form has anything to offer. For two whole columns it has not."""
    points = setup.points
    left_out = len(points.used) < len(points.columns)
    return len(points.columns) > 2 or left_out or not len(points) or bool(np.isnan(setup.raw).any())


def gap_note(setup: Setup) -> str:
    gaps, skipped = np.isnan(setup.raw), int(np.count_nonzero(~setup.complete))
    if not skipped:
        return f"{count(gaps.sum(), 'gap is', 'gaps are')} filled from the training rows."
    costs = gaps.sum(axis=0) * (np.arange(gaps.shape[1]) >= setup.p * setup.points.fill)
    worst = shortened(setup.names[int(costs.argmax())], 30)
    return f"{count(skipped, 'row is', 'rows are')} skipped. {worst} costs most: {costs.max():,}."


def _choices(setup: Setup) -> list[int]:
    """Every column that could be an input."""
    target = setup.columns[setup.p :]
    return [k for k in range(len(setup.points.columns)) if k not in target]


def _square(setup: Setup) -> tuple[int, int] | None:
    side = math.isqrt(size := len(_choices(setup)))
    return (side, side) if side * side == size >= LEAST_PIXELS else None
