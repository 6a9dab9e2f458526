"""The canvas: the user's points, the model's marks, and the mouse."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QWheelEvent

from algorithms.core.arrays import Floats
from algorithms.core.marks import Dots, Handle, Mark, Role, Segments, Tint
from mlgui.canvas import navigation, tools
from mlgui.canvas.glide import Glide
from mlgui.canvas.keys import Keys
from mlgui.canvas.painters import is_crowd, over_points, paint_marks
from mlgui.canvas.plot import MarkPlot
from mlgui.canvas.point_layer import PointLayer, point_size
from mlgui.canvas.sheet import Sheet
from mlgui.document.experiment import Setup
from mlgui.session.lane import Lane
from mlgui.session.workbench import Workbench
from mlgui.theme import look

REACH = 9  # pixels within which the pointer is on a point or a handle
CURSORS = {"move": Qt.CursorShape.ArrowCursor, "choose": Qt.CursorShape.PointingHandCursor}


class Canvas(MarkPlot):
    hovered = Signal(object)  # a place in the user's units, or None
    navigated = Signal()  # by the user

    def __init__(self, bench: Workbench, lane: Lane, pen: tools.Pen) -> None:
        super().__init__()
        self.bench, self.lane, self.pen = bench, lane, pen
        self.overlay: tuple[Mark, ...] = ()  # drawn above the model, by whatever is not the run
        self.keys = Keys(self)
        self._layer = PointLayer()
        self._gesture: tools.Gesture | None = None
        self._button = Qt.MouseButton.NoButton
        self.pointer: Floats | None = None
        self.keyed = False  # whether the pointer is the keyboard's
        self._band: Floats | None = None
        self._held_handles: dict[str, Floats] = {}
        self._picked: list[int] = []
        self.glide = Glide(self, lane, bench.player)

        self.setAccessibleName("Canvas")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(220, 160)
        self.viewport().setMouseTracking(True)
        self.box_changed.connect(lambda: self.lane.want(box=self.box))
        bench.player.moved.connect(self._drop_picks)
        bench.changed.connect(self._on_change)
        bench.selected.connect(self.redraw)
        bench.player.changed.connect(self.redraw)  # with its polish, once the hurry is over
        pen.changed.connect(self._on_change)
        self._on_change()

    @property
    def setup(self) -> Setup:
        return self.lane.experiment.setup_at(self.bench.player.step)

    @property
    def in_use(self) -> bool:
        """Whether a button is held down on it."""
        return self._gesture is not None

    @property
    def hurried(self) -> bool:
        return self.bench.player.hurried

    # The view.

    def fit(self) -> None:
        box = navigation.fitting(self.setup.points.xy)
        self.set_box(box, self.setup.task != "regress" and navigation.suits_one_scale(box))
        self.navigated.emit()

    def pan(self, pixels: Floats) -> None:
        self.bench.player.stir()
        self.set_box(navigation.shifted(self.box, -pixels / self.mapping.scale))
        self.navigated.emit()

    def zoom(self, factor: float, pixel: Floats | None = None) -> None:
        middle = np.reshape(self.box, (2, 2)).mean(axis=1)
        self.bench.player.stir()
        about = middle if pixel is None else self.mapping.units(pixel)
        self.set_box(navigation.zoomed(self.box, about, factor))
        self.navigated.emit()

    # What the tools ask of it.

    def place(self, pixels: Floats) -> Floats:
        """Where a point put at these pixels goes."""
        xy = self.mapping.units(pixels)
        if self.pen.snap:
            spacing = navigation.grid_spacing(self.mapping.scale)
            xy = np.round(xy / spacing) * spacing
        return self.tidy(xy)

    def tidy(self, xy: Floats, extra_places: int = 0) -> Floats:
        return navigation.rounded(xy, self.mapping.scale, extra_places)

    def point_at(self, pixel: Floats) -> int | None:
        points = self.setup.points
        distances = np.hypot(*(self.mapping.pixels(points.xy) - pixel).T)
        near = len(points) and distances.min() <= REACH * look.scale
        return int(points.ids[distances.argmin()]) if near else None

    def handle_at(self, pixel: Floats) -> Handle | None:
        def distance(handle: Handle) -> float:
            return float(np.hypot(*(self.mapping.pixels(handle.xy) - pixel)))

        nearest = min(self.handles() if self.lane.current else [], key=distance, default=None)
        return nearest if nearest and distance(nearest) <= REACH * look.scale else None

    def handles(self) -> list[Handle]:
        """During a drag they stay where the hand has them, not where the model would put them."""
        if self._held_handles:
            return [Handle(xy, "", key=key) for key, xy in self._held_handles.items()]
        return [mark for mark in self.marks if isinstance(mark, Handle) and self.pen.tool == "move"]

    def hold_handles(self, places: dict[str, Floats]) -> None:
        self._held_handles = places
        self.redraw()

    def show_band(self, corners: Floats | None) -> None:
        self._band = corners
        self.redraw()

    def pick(self, id: int | None) -> None:
        """Collects the points for the next step, and takes it when there are enough."""
        frame = self.lane.frame
        self.bench.player.pause()
        if frame is None or not frame.choosable:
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

    # Painting.

    def draw(self, sheet: Sheet) -> None:
        marks = [mark for mark in (*self.marks, *self.overlay) if not isinstance(mark, Handle)]
        count = len(self.setup.points)
        paint_marks(sheet, (mark for mark in marks if not over_points(mark, count)))
        if self.pen.snap:
            paint_marks(sheet, [_grid(sheet)])
        self._layer.paint(sheet, self.setup, next((m for m in marks if isinstance(m, Tint)), None))
        above = (mark for mark in marks if over_points(mark, count))
        paint_marks(sheet, sorted(above, key=lambda mark: not is_crowd(mark)))
        paint_marks(sheet, [*self._highlights(), *self.handles()])
        if self._band is not None:
            corners = self._band - [self.mapping.rect.left(), self.mapping.rect.top()]
            sheet.painter.setPen(look.theme.colour(Role.ACCENT))
            sheet.painter.setBrush(look.theme.colour(Role.ACCENT, 0.1))
            sheet.painter.drawRect(QRectF(QPointF(*corners[0]), QPointF(*corners[1])).normalized())

    def _highlights(self) -> list[Mark]:
        points = self.setup.points
        size = point_size(len(points)) / look.scale + 8
        marks: list[Mark] = []
        if self.bench.selection:
            rows = points.rows(list(self.bench.selection))
            labels = (str(rows[0] + 1),) if len(rows) == 1 else ()
            marks.append(Dots(points.xy[rows], "ring", size, labels, role=Role.ACCENT, width=2.5))
        if self._picked:
            marks.append(
                Dots(points.xy[points.rows(self._picked)], "ring", 24, role=Role.ACTIVE, width=3)
            )
        if self.pointer is not None:
            at = self.mapping.units(self.pointer)[None]
            if self.pen.tool in tools.BRUSH:
                across = 2 * tools.BRUSH[self.pen.tool] / look.scale
                marks.append(Dots(at, "ring", across, role=Role.GUIDE, width=1))
            if self.keyed:
                marks.append(Dots(at, "plus", 26, role=Role.ACCENT))
        return marks

    def _on_change(self) -> None:
        self._drop_picks()
        self.set_labels(*self.setup.axis_names)
        self.viewport().setCursor(CURSORS.get(self.pen.tool, Qt.CursorShape.CrossCursor))
        self.redraw()

    def _drop_picks(self) -> None:
        self._picked = []

    # The mouse and the keyboard.

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._gesture is not None or not self.mapping.rect.contains(event.position()):
            return
        self.setFocus()
        self._button = button = event.button()
        right, middle = button == Qt.MouseButton.RightButton, button == Qt.MouseButton.MiddleButton
        self.press(tools.Press(_pixel(event), right, bool(event.modifiers()), middle))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.point_to(_pixel(event), keyed=False)
        if self._button != Qt.MouseButton.NoButton:
            self.drag(_pixel(event))
        else:
            handle = self.handle_at(_pixel(event))
            self.setToolTip(handle.hint if handle else "")

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == self._button:
            self._button = Qt.MouseButton.NoButton
            self.release(_pixel(event))

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self._gesture is None:
            self.zoom(0.85 ** (event.angleDelta().y() / 120), _pixel(event))
            self.point_to(_pixel(event), keyed=False)

    def leaveEvent(self, event: QEvent) -> None:
        self.point_to(None, keyed=False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.setAccepted(self.keys.handle(event))

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        event.setAccepted(self.keys.handle(event))

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.keys.focus_in(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.keys.focus_out()

    def press(self, press: tools.Press) -> None:
        self.bench.set_focus(self.lane.number)
        if press.panning:
            self._gesture = tools.Pan(self, press)
        else:
            self.bench.begin_gesture()
            self._gesture = tools.begin(self, press)

    def drag(self, pixel: Floats) -> None:
        if self._gesture is not None:
            self._gesture.drag(pixel)

    def release(self, pixel: Floats) -> None:
        gesture, self._gesture = self._gesture, None
        if gesture is not None:
            self.bench.end_gesture()
            gesture.release(pixel)

    def point_to(self, pixel: Floats | None, keyed: bool) -> None:
        inside = pixel is not None and self.mapping.visible(pixel[None], 0)[0]
        visible = keyed or self.keyed or self.pen.tool in tools.BRUSH
        self.pointer, self.keyed = pixel if inside else None, keyed
        self.hovered.emit(None if self.pointer is None else self.place(self.pointer))
        if visible:
            self.redraw()


def _pixel(event: QMouseEvent | QWheelEvent) -> Floats:
    return np.array([event.position().x(), event.position().y()])


def _grid(sheet: Sheet) -> Segments:
    box, (dx, dy) = sheet.box, navigation.grid_spacing(sheet.scale)
    xs = np.arange(np.ceil(box.left / dx), box.right / dx) * dx
    ys = np.arange(np.ceil(box.bottom / dy), box.top / dy) * dy
    start = [*((x, box.bottom) for x in xs), *((box.left, y) for y in ys)]
    end = [*((x, box.top) for x in xs), *((box.right, y) for y in ys)]
    lines = Segments(np.reshape(start, (-1, 2)), np.reshape(end, (-1, 2)))
    return replace(lines, role=Role.GUIDE, width=1, opacity=0.18)
