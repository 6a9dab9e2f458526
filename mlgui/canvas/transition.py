"""The picture part of the way from one step to the next."""

from dataclasses import fields, replace
from typing import Any

import numpy as np
from PySide6.QtCore import QEasingCurve, QVariantAnimation

from algorithms.core.marks import Mark, Tint
from mlgui.canvas.plot import MarkPlot
from mlgui.session.player import Player
from mlgui.session.run_client import RunClient

STEP_MS, LONGEST_MS = 240, 420  # for a single step, and at most while playing


class Transition(QVariantAnimation):
    """Puts a side's frames on a plot: smoothly from a step to its neighbour, otherwise at once."""

    def __init__(self, plot: MarkPlot, client: RunClient, player: Player) -> None:
        super().__init__(plot, startValue=0.0, endValue=1.0)
        self._plot, self._client, self._player = plot, client, player
        self.allowed = True
        self._shown = (0, 0)  # the serial and step of the marks
        self._from: tuple[Mark, ...] = ()
        self.setEasingCurve(QEasingCurve.Type.InOutSine)
        self.valueChanged.connect(self._show)
        client.framed.connect(self._on_frame)
        self._on_frame()

    @property
    def running(self) -> bool:
        return self.state() == self.State.Running

    def _on_frame(self) -> None:
        frame, player = self._client.frame, self._player
        if frame is None:
            self.stop()
            self._plot.set_marks(())
            return
        (serial, step), self._shown = self._shown, (frame.progress.serial, frame.step)
        if self._shown == (serial, step) and self.running:
            return
        self.stop()
        neighbour = serial == frame.progress.serial and abs(step - frame.step) == 1
        if neighbour and self.allowed and not player.draft_quality:
            self._from = self._plot.marks
            self.setDuration(
                min(LONGEST_MS, round(750 / player.rate)) if player.playing else STEP_MS
            )
            self.start()
        self._show(0.0 if self.running else 1.0)

    def _show(self, share: float) -> None:
        if self._client.frame is not None:
            marks = self._client.frame.marks
            self._plot.set_marks(marks if share >= 1 else between(self._from, marks, share))


def between(old: tuple[Mark, ...], new: tuple[Mark, ...], share: float) -> tuple[Mark, ...]:
    """Marks with a key move smoothly; the others are simply the new ones."""
    earlier = {_name(mark): mark for mark in old if any(_name(mark)[1:])}
    return tuple(
        _blend(earlier[_name(mark)], mark, share) if _name(mark) in earlier else mark
        for mark in new
    )


def _name(mark: Mark) -> tuple[type[Mark], str, bool]:
    return type(mark), mark.key, isinstance(mark, Tint)


def _blend(old: Mark, new: Mark, share: float) -> Mark:
    if getattr(old, "box", None) != getattr(new, "box", None):
        return new
    changes: dict[str, Any] = {}
    for field in fields(new):
        before, after = getattr(old, field.name), getattr(new, field.name)
        if isinstance(after, np.ndarray) and after.dtype.kind == "f":
            if np.shape(before) != after.shape:
                return new
            changes[field.name] = before + share * (after - before)
    return replace(new, **changes)
