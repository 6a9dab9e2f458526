"""A tree of boxes, from the top down. One far wider than the panel starts folded."""

from itertools import count

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFontMetricsF,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
)
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from algorithms.core.arrays import Floats
from algorithms.core.marks import Role
from algorithms.core.views import TreeDiagram
from mlgui.panels.inside.tree_layout import depths, folded, laid_out, way_down_to
from mlgui.panels.widgets import tip
from mlgui.theme import font, look

LINE, BAR, GAP, PAD, WIDEST = 12, 4, 4, 4, 130  # pixels
LEAST_DROP, MOST_DROP = 16, 40  # from a box to those below it
MOST_SCROLLED = 1.5  # panel widths; past this, the top boxes are too far apart to be seen together


class TreeView(QScrollArea):
    def __init__(self) -> None:
        super().__init__()
        self.picture = _Picture()
        self.setWidget(self.picture)
        self.setWidgetResizable(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleName("Tree")
        self.setProperty("takes_keys", True)  # so Tab stops here even when nothing scrolls
        self.picture.clicked.connect(self._toggle)
        self._whole, self._nodes = self.picture.tree, [0]
        self._by_hand: dict[int, bool] = {}  # whether each box that the user has clicked is open

    def show_tree(self, tree: TreeDiagram) -> None:
        if (tree.parents, tree.lines) != (self._whole.parents, self._whole.lines):
            self._by_hand = {}
        self._whole = tree
        self.setAccessibleDescription(" ".join(tree.details[:31]))
        self._fold()
        if not self._by_hand:
            self._reveal(tree.lit or 0)

    def copy_for_figure(self, shown: "TreeView") -> None:
        """With the same boxes opened by hand; and shrunk to fit, since a figure cannot scroll."""
        self._whole, self._by_hand, self.picture.shrinks = shown._whole, shown._by_hand, True

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fold()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
            return
        all_open = len(self._nodes) == len(self._whole.parents)
        self._by_hand = {} if all_open else dict.fromkeys(self._whole.parents, True)
        self._fold()
        self._reveal(0)

    def _fold(self) -> None:
        """Keeps the depths that fit, the way to the lit box, and whatever the user has opened."""
        tree, room = self._whole, self.width()  # the viewport's would change with the scroll bars
        own, wanted = depths(tree), way_down_to(tree, tree.lit)

        def width_down_to(depth: int) -> float:
            return _measured(folded(tree, lambda n: own[n] < depth)[0])[2]

        deepest = max(own)
        if _measured(tree)[2] > MOST_SCROLLED * room:
            deepest = next(d for d in count(1) if width_down_to(d + 1) > room)
        shown, self._nodes = folded(
            tree, lambda n: self._by_hand.get(n, own[n] < deepest or n in wanted)
        )
        inner = set(tree.parents)
        self.picture.show_tree(shown, [n in inner for n in self._nodes])
        self.picture.resize(self.picture.minimumSize().expandedTo(self.viewport().size()))

    def _toggle(self, box: int) -> None:
        node = self._nodes[box]
        self._by_hand[node] = box not in self.picture.tree.parents
        self._fold()
        self._reveal(node)

    def _reveal(self, node: int) -> None:
        at = self.picture.boxes()[self._nodes.index(node)].center().toPoint()
        self.ensureVisible(at.x(), at.y(), round(110 * look.scale), round(75 * look.scale))


def _measured(tree: TreeDiagram) -> tuple[list[float], Floats, float]:
    """The boxes' widths and middles, and the width of the whole."""
    advance = QFontMetricsF(font(10, bold=True)).horizontalAdvance
    widths = [
        min(max(map(advance, (*lines, branch))) + 2 * PAD, WIDEST * look.scale)
        for lines, branch in zip(tree.lines, tree.branches, strict=True)
    ]
    middles, half = np.array(laid_out(tree.parents, widths, GAP)), np.array(widths) / 2
    middles += GAP - (middles - half).min()
    return widths, middles, float((middles + half).max() + GAP)


class _Picture(QWidget):
    clicked = Signal(int)  # a box that has others below it, shown or not

    def __init__(self) -> None:
        super().__init__()
        self.setMouseTracking(True)
        self.shrinks = False
        self.show_tree(TreeDiagram((-1,), ("",), (("", ""),), ("",), np.zeros((1, 0)), ()), [False])
        look.changed.connect(self._measure)

    def show_tree(self, tree: TreeDiagram, inner: list[bool]) -> None:
        self.tree, self._inner = tree, inner
        self._measure()

    def _measure(self) -> None:
        self._widths, self._middles, width = _measured(self.tree)
        self._depths = depths(self.tree)
        deepest = max(self._depths)
        height = (deepest + 1) * self._height + deepest * LEAST_DROP * look.scale + 2 * GAP
        self._least = QSize(round(width), round(height))
        self.setMinimumSize(QSize(0, 0) if self.shrinks else self._least)
        self.update()

    @property
    def _height(self) -> float:
        return (2 * LINE + BAR + 2) * look.scale

    @property
    def _zoom(self) -> float:
        shares = self.width() / self._least.width(), self.height() / self._least.height()
        return max(min(1.0, *shares), 0.01) if self.shrinks else 1.0

    def boxes(self) -> list[QRectF]:
        """Spread out a little, if there is room."""
        least, room, deepest = self._least, self.size() / self._zoom, max(self._depths)
        stretch = min(max(room.width() / least.width(), 1), 1.6)
        left = max(room.width() - stretch * least.width(), 0) / 2
        spare = max(room.height() - least.height(), 0) / max(deepest, 1)
        pitch = self._height + min(LEAST_DROP * look.scale + spare, MOST_DROP * look.scale)
        return [
            QRectF(left + stretch * x - width / 2, GAP + depth * pitch, width, self._height)
            for x, width, depth in zip(self._middles, self._widths, self._depths, strict=True)
        ]

    def _box_at(self, at: QPointF) -> int | None:
        return next((n for n, box in enumerate(self.boxes()) if box.contains(at)), None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        n = self._box_at(event.position())
        inner = n is not None and self._inner[n]
        offer = f" Click to {'fold' if n in self.tree.parents else 'open'} it." * inner
        self.setToolTip(tip("" if n is None else self.tree.details[n] + offer))
        self.setCursor(Qt.CursorShape.PointingHandCursor if inner else Qt.CursorShape.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        n = self._box_at(event.position())
        if event.button() == Qt.MouseButton.LeftButton and n is not None and self._inner[n]:
            self.clicked.emit(n)

    def paintEvent(self, event: QPaintEvent) -> None:
        boxes, tree, theme = self.boxes(), self.tree, look.theme
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), QColor(theme.paper))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(self._zoom, self._zoom)
            ends = [
                (
                    QPointF(boxes[parent].center().x(), boxes[parent].bottom()),
                    QPointF(box.center().x(), box.top()),
                )
                for box, parent in zip(boxes[1:], tree.parents[1:], strict=True)
            ]
            painter.setPen(theme.colour(Role.GUIDE, 0.7))
            for start, end in ends:
                painter.drawLine(start, end)
            for n, box in enumerate(boxes):
                self._paint_box(painter, n, box)

    def _paint_box(self, painter: QPainter, n: int, box: QRectF) -> None:
        tree, theme, line = self.tree, look.theme, LINE * look.scale
        painter.fillRect(box, QColor(theme.paper))
        left, bar = box.left(), BAR * look.scale
        for share, role in zip(tree.shares[n].tolist(), tree.roles, strict=True):
            part = QRectF(left, box.bottom() - bar, share * box.width(), bar)
            painter.fillRect(part, theme.colour(role))
            if not self._inner[n] and n not in tree.cut_off:
                painter.fillRect(box, theme.colour(role, 0.18 * share))
            left = part.right()
        lit = n == tree.lit
        painter.setPen(QPen(theme.colour(Role.ACTIVE if lit else Role.GUIDE), 2 if lit else 1))
        painter.drawRect(box)
        first, second = tree.lines[n]
        texts = (tree.branches[n], -line - 1), (first, 1), (second, line + 1)
        for k, (text, down) in enumerate(texts):
            painter.setFont(font(10, bold=k == 1))
            metrics = QFontMetricsF(painter.font())
            text = metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, box.width() - 2)
            place = QRectF(0, box.top() + down, metrics.horizontalAdvance(text) + 2, line)
            place.moveLeft(box.center().x() - place.width() / 2)
            if k == 0 and text:
                painter.fillRect(place.adjusted(0, 2, 0, -1), QColor(theme.paper))
            painter.setPen(theme.colour(Role.MODEL if k == 1 else Role.GUIDE))
            painter.drawText(place, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text)
