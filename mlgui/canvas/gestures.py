"""What a press, a drag and a release do on the canvas, tool by tool."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QTimer

from algorithms.core.arrays import Floats, Ints
from algorithms.core.marks import Handle
from algorithms.registry import presenter_for
from mlgui.canvas.run_plot import RunPlot
from mlgui.canvas.tools import BRUSH

SLIP = 8  # pixels that the mouse must move to turn a click into a drag


class Press(NamedTuple):
    pixel: Floats
    other: bool = False  # the right button
    adding: bool = False  # Shift or Ctrl
    panning: bool = False  # the middle button
    slip: float = SLIP


class Gesture:
    """One press of a button, from down to up."""

    def __init__(self, canvas: RunPlot, press: Press) -> None:
        self.canvas, self.bench, self.press = canvas, canvas.bench, press

    def drag(self, pixel: Floats) -> None:
        pass

    def release(self, pixel: Floats) -> None:
        pass

    @property
    def label(self) -> int:
        if self.bench.setup.task != "classify":
            return 0
        return (self.canvas.tool_state.label + self.press.other) % len(self.bench.points.classes)


class Pan(Gesture):
    def drag(self, pixel: Floats) -> None:
        self.canvas.pan(pixel - self.press.pixel)
        self.press = Press(pixel)


class ClickOrDrag(Gesture):
    """Waits to see which it is."""

    def __init__(
        self, canvas: RunPlot, press: Press, click: Callable[[Gesture], None], drag: Gesture
    ) -> None:
        super().__init__(canvas, press)
        self._click, self._drag, self._dragging = click, drag, False

    def drag(self, pixel: Floats) -> None:
        self._dragging |= bool(np.hypot(*(pixel - self.press.pixel)) >= self.press.slip)
        if self._dragging:
            self._drag.drag(pixel)

    def release(self, pixel: Floats) -> None:
        self._drag.release(pixel) if self._dragging else self._click(self)


class MovePoints(Gesture):
    def __init__(self, canvas: RunPlot, press: Press, id: int) -> None:
        super().__init__(canvas, press)
        points = self.bench.points
        rows = points.rows(list(self.bench.selection) if id in self.bench.selection else [id])
        self._shown = shown = canvas.shown
        self._rows = rows = rows[shown.setup.complete[rows]]
        self._ids, self._from = points.ids[rows], shown.xy[rows]
        self._held = shown.xy[points.rows([id])[0]]

    def drag(self, pixel: Floats) -> None:
        to = self.canvas.place(self.canvas.mapping.pixels(self._held) + pixel - self.press.pixel)
        # Rounding takes off only the dust of the subtraction, so 1.2 + 0.1 stays 1.3.
        places = self.canvas.tidy(self._from + (to - self._held), extra_places=8)
        label = "Move point" if len(self._ids) == 1 else "Move points"
        moved = self._shown.moved_rows(self._rows, places)
        self.bench.edit_points(lambda points: points.moved(self._ids, moved), label)


class Band(Gesture):
    def drag(self, pixel: Floats) -> None:
        self.canvas.show_band(np.array([self.press.pixel, pixel]))

    def release(self, pixel: Floats) -> None:
        self.canvas.show_band(None)
        low, high = np.sort([self.press.pixel, pixel], axis=0)
        pixels = self.canvas.mapping.pixels(self.canvas.shown.xy)
        inside = self.bench.points.ids[((pixels >= low) & (pixels <= high)).all(axis=1)]
        self.bench.select([*inside, *(self.bench.selection if self.press.adding else ())])


class Grab(Gesture):
    """Drags the model by one of its handles."""

    def __init__(self, canvas: RunPlot, press: Press, handle: Handle) -> None:
        super().__init__(canvas, press)
        assert canvas.client.frame is not None
        self._frame, self._handle = canvas.client.frame, handle
        handles = [mark for mark in self._frame.marks if isinstance(mark, Handle)]
        self._places = {mark.key: mark.xy for mark in handles}
        self._held = {handle.key, *(mark.key for mark in handles if mark.pivot)}

    def drag(self, pixel: Floats) -> None:
        frame, key = self._frame, self._handle.key
        assert frame.algorithm is not None
        start = self.canvas.mapping.pixels(self._handle.xy)
        places = self._places | {key: self.canvas.place(start + pixel - self.press.pixel)}
        self.canvas.hold_handles({name: places[name] for name in self._held})
        from algorithms.core.presenter import Drag

        view, presenter = frame.viewport, presenter_for(frame.algorithm)
        if view.plane is None:
            places = {name: frame.scaling.apply(xy) for name, xy in places.items()}
        init = presenter.drag(Drag(frame.algorithm, frame.model, places, key, view))
        self.bench.set_model(init, "Drag the model")

    def release(self, pixel: Floats) -> None:
        self.canvas.hold_handles({})


class Spray(Gesture):
    def __init__(self, canvas: RunPlot, press: Press) -> None:
        super().__init__(canvas, press)
        self._pixel = press.pixel
        self._timer = QTimer(canvas, interval=45)
        self._timer.timeout.connect(self._puff)
        self._timer.start()
        self._puff()

    def drag(self, pixel: Floats) -> None:
        moved = np.hypot(*(pixel - self.press.pixel))
        self._pixel = pixel
        if moved > BRUSH["spray"] / 2:
            self.press = Press(pixel, self.press.other)
            self._puff()

    def release(self, pixel: Floats) -> None:
        self._timer.stop()
        self._timer.deleteLater()

    def _puff(self) -> None:
        scatter = np.random.default_rng().normal(scale=BRUSH["spray"] / 2, size=(2, 2))
        places = self.canvas.rows_at(self._pixel + scatter)
        if self.canvas.tool_state.snap:  # points piled on one crossing would pass for a single one
            taken = (self.bench.points.values == places[:, None]).all(axis=2).any(axis=1)
            places = np.unique(places[~taken], axis=0)
        if len(places):
            self.bench.edit_points(lambda points: points.added(places, self.label), "Spray")


class Brush(Gesture):
    """Erases or relabels every point that the brush passes over, however fast it moves."""

    def __init__(self, canvas: RunPlot, press: Press) -> None:
        super().__init__(canvas, press)
        self._last, self._tool = press.pixel, canvas.tool_state.tool
        self.drag(press.pixel)

    def drag(self, pixel: Floats) -> None:
        ids = self._under(self._last, pixel)
        self._last = pixel
        if self._tool == "erase":
            self.bench.edit_points(lambda points: points.erased(ids), "Erase")
        else:
            self.bench.edit_points(lambda points: points.relabelled(ids, self.label), "Relabel")

    def _under(self, start: Floats, end: Floats) -> Ints:
        offsets, along = self.canvas.mapping.pixels(self.canvas.shown.xy) - start, end - start
        share = np.clip(offsets @ along / max(float(along @ along), 1e-9), 0, 1)
        distances = np.hypot(*(offsets - share[:, None] * along).T)
        under: Ints = self.bench.points.ids[distances <= BRUSH[self._tool]]
        return under


def begin(canvas: RunPlot, press: Press) -> Gesture:
    """The gesture that a press starts with the tool in hand."""
    bench, tool, id = canvas.bench, canvas.tool_state.tool, canvas.point_at(press.pixel)
    if tool == "spray":
        return Spray(canvas, press)
    if tool == "relabel" and bench.setup.task != "classify":
        bench.said.emit(
            "Points have classes only in Classify. Choose that, or another tool.", False
        )
        return Gesture(canvas, press)
    if tool in ("erase", "relabel"):
        return Brush(canvas, press)
    if tool == "choose" and (answer := canvas.tool_state.answer):
        return ClickOrDrag(canvas, press, lambda _: answer(canvas, press.pixel), Pan(canvas, press))
    if tool == "choose":
        return ClickOrDrag(canvas, press, lambda _: canvas.pick(id), Pan(canvas, press))

    def place(gesture: Gesture) -> None:
        row = canvas.rows_at(press.pixel)
        bench.edit_points(lambda points: points.added(row, gesture.label), "Add point")

    def select(_: Gesture) -> None:
        part, dismissing = canvas.part_at(press.pixel), id is None and bool(bench.selection)
        # A centre that lies on a point is reached first, and the point by a second click.
        on_point = id is not None and (part.kind == "place" or part == bench.part or press.adding)
        clicked = frozenset([id] if on_point and id is not None else ())
        bench.select(bench.selection ^ clicked if press.adding else clicked)
        if not (on_point or press.adding) and (part.kind == "centre" or not dismissing):
            bench.show_part(part)

    if tool == "move" and (handle := canvas.handle_at(press.pixel)):
        return ClickOrDrag(canvas, press._replace(slip=2), select, Grab(canvas, press, handle))
    background = Band(canvas, press) if tool == "move" else Pan(canvas, press)
    drag = background if id is None else MovePoints(canvas, press, id)
    return ClickOrDrag(canvas, press, select if tool == "move" else place, drag)
