"""A tree of boxes, from the top down. A large one scrolls."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from algorithms.core.marks import Role
from algorithms.core.views import TreeDiagram
from mlgui.panels.widgets import tip
from mlgui.theme import font, look

LINE, BAR, GAP, PAD, WIDEST = 12, 4, 4, 4, 130  # pixels
LEAST_DROP, MOST_DROP = 16, 40  # from a box to those below it


def laid_out(parents: tuple[int, ...], widths: list[float], gap: float) -> list[float]:
    """The middle of each box, with each subtree as close to its neighbour as their edges allow."""
    children: list[list[int]] = [[] for _ in parents]
    for node, parent in enumerate(parents[1:], 1):
        children[parent].append(node)
    offsets = [0.0] * len(parents)  # from the parent
    edges: dict[int, list[tuple[float, float]]] = {}  # of each subtree, depth by depth
    for node in reversed(range(len(parents))):
        below: list[tuple[float, float]] = []
        for child in children[node]:
            own = edges.pop(child)
            shift = max((a[1] - b[0] + gap for a, b in zip(below, own, strict=False)), default=0.0)
            own = [(left + shift, right + shift) for left, right in own]
            shared = [(a[0], b[1]) for a, b in zip(below, own, strict=False)]
            below, offsets[child] = shared + max(below, own, key=len)[len(shared) :], shift
        middle = offsets[children[node][-1]] / 2 if children[node] else 0.0
        for child in children[node]:
            offsets[child] -= middle
        half = widths[node] / 2
        edges[node] = [(-half, half), *((left - middle, right - middle) for left, right in below)]
    for node, parent in enumerate(parents[1:], 1):
        offsets[node] += offsets[parent]
    return offsets


class TreeView(QScrollArea):
    def __init__(self) -> None:
        super().__init__()
        self.picture = _Picture()
        self.setWidget(self.picture)
        self.setWidgetResizable(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleName("Tree")

    def show_tree(self, tree: TreeDiagram) -> None:
        self.picture.show_tree(tree)
        self.picture.resize(self.picture.minimumSize().expandedTo(self.viewport().size()))
        self.setAccessibleDescription(" ".join(tree.details[:31]))
        at = self.picture.boxes()[tree.lit or 0].center().toPoint()
        self.ensureVisible(at.x(), at.y(), round(70 * look.scale), round(75 * look.scale))


class _Picture(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setMouseTracking(True)
        self.show_tree(TreeDiagram((-1,), ("",), (("", ""),), ("",), np.zeros((1, 0)), ()))
        look.changed.connect(self._measure)

    def show_tree(self, tree: TreeDiagram) -> None:
        self.tree = tree
        self._measure()

    def _measure(self) -> None:
        tree, advance = self.tree, QFontMetricsF(font(10, bold=True)).horizontalAdvance
        self._widths = [
            min(max(map(advance, (*lines, branch))) + 2 * PAD, WIDEST * look.scale)
            for lines, branch in zip(tree.lines, tree.branches, strict=True)
        ]
        self._depths = [0]
        for parent in tree.parents[1:]:
            self._depths.append(self._depths[parent] + 1)
        middles, half = (
            np.array(laid_out(tree.parents, self._widths, GAP)),
            np.array(self._widths) / 2,
        )
        self._middles = middles - (middles - half).min() + GAP
        deepest = max(self._depths)
        height = (deepest + 1) * self._height + deepest * LEAST_DROP * look.scale + 2 * GAP
        self.setMinimumSize(round((self._middles + half).max() + GAP), round(height))
        self.update()

    @property
    def _height(self) -> float:
        return (2 * LINE + BAR + 2) * look.scale

    def boxes(self) -> list[QRectF]:
        """Spread out a little, if there is room."""
        least, deepest = self.minimumSize(), max(self._depths)
        stretch = min(max(self.width() / least.width(), 1), 1.6)
        left = max(self.width() - stretch * least.width(), 0) / 2
        spare = max(self.height() - least.height(), 0) / max(deepest, 1)
        pitch = self._height + min(LEAST_DROP * look.scale + spare, MOST_DROP * look.scale)
        return [
            QRectF(left + stretch * x - width / 2, GAP + depth * pitch, width, self._height)
            for x, width, depth in zip(self._middles, self._widths, self._depths, strict=True)
        ]

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        under = (n for n, box in enumerate(self.boxes()) if box.contains(event.position()))
        self.setToolTip(tip(next((self.tree.details[n] for n in under), "")))

    def paintEvent(self, event: QPaintEvent) -> None:
        boxes, tree, theme = self.boxes(), self.tree, look.theme
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), QColor(theme.paper))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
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
            if n not in tree.parents:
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
