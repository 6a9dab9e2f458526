"""One run on screen: its view, its handles, and all that a tool may ask of it."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal

from algorithms.core.arrays import Floats
from algorithms.core.explanation import Part
from algorithms.core.marks import Dots, Handle, Mark, Role, Segments
from mlgui.canvas import navigation, tools
from mlgui.canvas.painters import paint_marks
from mlgui.canvas.plot_painter import PlotPainter
from mlgui.canvas.points_plot import REACH, PointsPlot
from mlgui.canvas.transition import Transition
from mlgui.document.axes import CanvasView
from mlgui.session.run_client import RunClient
from mlgui.session.workbench import Workbench
from mlgui.theme import look

CURSORS = {"move": Qt.CursorShape.ArrowCursor, "choose": Qt.CursorShape.PointingHandCursor}


class RunPlot(PointsPlot):
    navigated = Signal()  # by the user

    def __init__(self, bench: Workbench, client: RunClient, tool_state: tools.ToolState) -> None:
        super().__init__()
        self.bench, self.client, self.tool_state = bench, client, tool_state
        self.pointer: Floats | None = None
        self.keyed = False  # whether the pointer is the keyboard's
        self._band: Floats | None = None
        self._held_handles: dict[str, Floats] = {}
        self._picked: list[int] = []
        self.transition = Transition(self, client, bench.player)

        self.setAccessibleName("Canvas")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(220, 160)
        self.viewport().setMouseTracking(True)
        self.box_changed.connect(lambda: self.client.want(box=self.box))
        bench.player.moved.connect(self._drop_picks)
        bench.changed.connect(self._on_change)
        bench.selected.connect(self.redraw)
        bench.player.changed.connect(self.redraw)  # at full quality, once it is at rest
        tool_state.changed.connect(self._on_change)
        client.framed.connect(self._name_above)
        self._on_change()

    @property
    def shown(self) -> CanvasView:
        view, setup = self.bench.view, self.client.experiment.setup_at(self.bench.player.step)
        if setup.columns != view.setup.columns:  # this side is on its way out
            return view
        return view.on(setup)

    @property
    def selection(self) -> frozenset[int]:
        return self.bench.selection

    @property
    def draft_quality(self) -> bool:
        return self.bench.player.draft_quality

    # The view.

    def fit(self) -> None:
        self.set_box(*self.fitting_view())
        self.navigated.emit()

    def pan(self, pixels: Floats) -> None:
        self.bench.player.begin_interaction()
        self.set_box(navigation.shifted(self.box, -pixels / self.mapping.scale))
        self.navigated.emit()

    def zoom(self, factor: float, pixel: Floats | None = None) -> None:
        middle = np.reshape(self.box, (2, 2)).mean(axis=1)
        self.bench.player.begin_interaction()
        about = middle if pixel is None else self.mapping.units(pixel)
        self.set_box(navigation.zoomed(self.box, about, factor))
        self.navigated.emit()

    # What the tools ask of it.

    def place(self, pixels: Floats) -> Floats:
        """Where a point put at these pixels goes."""
        xy = self.mapping.units(pixels)
        if self.tool_state.snap:
            spacing = navigation.grid_spacing(self.mapping.scale)
            xy = np.round(xy / spacing) * spacing
        return self.tidy(xy)

    def rows_at(self, pixels: Floats) -> Floats:
        """Whole rows of the table, for new points at these pixels."""
        return self.shown.new_rows(self.place(pixels), self.tool_state.target)

    def tidy(self, xy: Floats, extra_places: int = 0) -> Floats:
        return navigation.rounded(xy, self.mapping.scale, extra_places)

    def handle_at(self, pixel: Floats) -> Handle | None:
        def distance(handle: Handle) -> float:
            return float(np.hypot(*(self.mapping.pixels(handle.xy) - pixel)))

        nearest = min(self.handles() if self.client.current else [], key=distance, default=None)
        return nearest if nearest and distance(nearest) <= REACH * look.scale else None

    def handles(self) -> list[Handle]:
        """Those that are held stay where the hand has them, not where the model would put them."""
        own = {mark.key: mark for mark in self.marks if isinstance(mark, Handle)}
        held = {key: Handle(xy, "", key=key) for key, xy in self._held_handles.items()}
        return list((own | held).values()) if held or self.tool_state.tool == "move" else []

    def hold_handles(self, places: dict[str, Floats]) -> None:
        self._held_handles = places
        self.redraw()

    def show_band(self, corners: Floats | None) -> None:
        self._band = corners
        self.redraw()

    def pick(self, id: int | None) -> None:
        """Collects the points for the next step, and takes it when there are enough."""
        frame = self.client.frame
        self.bench.player.pause()
        if picking := self.tool_state.picking:
            self._pick_centre(id, picking)
        elif frame is None or not frame.choosable:
            ended = frame is not None and frame.status != "running"
            self.bench.said.emit(
                "The run has ended. Step back to choose a point."
                if ended
                else "The next step has no point to choose. The perceptron, SGD on one point at a "
                "time and SMO do.",
                False,
            )
        elif id is not None:
            self._picked = [p for p in self._picked if p != id] + [id] * (id not in self._picked)
            if len(self._picked) == frame.choosable:
                self.bench.choose(tuple(self._picked))
            elif self._picked:
                self.bench.said.emit("Now click the other point of the pair.", False)
        self.redraw()

    def _pick_centre(self, id: int | None, picking: tools.Picking) -> None:
        if id is not None:
            self._picked = [p for p in self._picked if p != id] + [id] * (id not in self._picked)
        if len(picked := tuple(self._picked)) < picking.count:
            self.bench.said.emit(picking.prompt(len(picked)), False)
            return
        self.tool_state.set(tool=picking.tool_before, picking=None)
        picking.done(picked)

    def part_at(self, pixel: Floats) -> Part:
        """The centre there, or else the place itself."""
        for mark in self.marks:
            kind, _, k = mark.key.partition(" ")
            if isinstance(mark, Dots) and kind == "centre" and k.isdigit():
                distance = np.hypot(*(self.mapping.pixels(mark.xy[0]) - pixel))
                if distance <= REACH * look.scale:
                    return Part("centre", (int(k),))
        setup = self.setup
        return Part("place", tuple(self.rows_at(pixel)[0, setup.columns[: setup.p]].tolist()))

    # Painting.

    def draw(self, plot: PlotPainter) -> None:
        super().draw(plot)
        paint_marks(plot, [*self._highlights(), *self.handles()])
        if self._band is not None:
            corners = self._band - [self.mapping.rect.left(), self.mapping.rect.top()]
            plot.painter.setPen(look.theme.colour(Role.ACCENT))
            plot.painter.setBrush(look.theme.colour(Role.ACCENT, 0.1))
            plot.painter.drawRect(QRectF(QPointF(*corners[0]), QPointF(*corners[1])).normalized())

    def draw_grid(self, plot: PlotPainter) -> None:
        if self.tool_state.snap:
            paint_marks(plot, [_grid(plot)])

    def _highlights(self) -> list[Mark]:
        points = self.setup.points
        marks: list[Mark] = []
        if self._picked:
            marks.append(
                Dots(
                    self.shown.xy[points.rows(self._picked)], "ring", 24, role=Role.ACTIVE, width=3
                )
            )
        if self.pointer is not None:
            at = self.mapping.units(self.pointer)[None]
            if self.tool_state.tool in tools.BRUSH:
                across = 2 * tools.BRUSH[self.tool_state.tool] / look.scale
                marks.append(Dots(at, "ring", across, role=Role.GUIDE, width=1))
            if self.keyed:
                marks.append(Dots(at, "plus", 26, role=Role.ACCENT))
        return marks

    def _on_change(self) -> None:
        self._drop_picks()
        self.name_axes(self.client.frame)
        self.viewport().setCursor(CURSORS.get(self.tool_state.tool, Qt.CursorShape.CrossCursor))
        self.redraw()

    def _name_above(self) -> None:
        if self.client.frame is not None and self.client.frame.above is not None:
            self.name_axes(self.client.frame)

    def _drop_picks(self) -> None:
        self._picked = []


def _grid(plot: PlotPainter) -> Segments:
    box, (dx, dy) = plot.box, navigation.grid_spacing(plot.scale)
    xs = np.arange(np.ceil(box.left / dx), box.right / dx) * dx
    ys = np.arange(np.ceil(box.bottom / dy), box.top / dy) * dy
    start = [*((x, box.bottom) for x in xs), *((box.left, y) for y in ys)]
    end = [*((x, box.top) for x in xs), *((box.right, y) for y in ys)]
    lines = Segments(np.reshape(start, (-1, 2)), np.reshape(end, (-1, 2)))
    return replace(lines, role=Role.GUIDE, width=1, opacity=0.18)
