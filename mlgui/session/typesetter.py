"""Has formulas typeset in a process of its own, and keeps the results."""

from collections import OrderedDict
from collections.abc import Iterable
from dataclasses import dataclass

from PySide6.QtCore import QByteArray, QObject, QRectF, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtSvg import QSvgRenderer

from mlgui.engine.typeset import Typeset, TypesetService
from mlgui.engine.worker import Runner
from mlgui.session.link import ServiceLink

MOST_KEPT = 1500


@dataclass
class Formula:
    """A typeset formula that can be painted in any colour. Without `shape` it could not be set."""

    latex: str
    shape: Typeset | None
    _colour: str = ""
    _renderer: QSvgRenderer | None = None

    def paint(
        self, painter: QPainter, x: float, baseline: float, scale: float, colour: QColor
    ) -> None:
        if self.shape is None:
            painter.setPen(colour)
            painter.drawText(round(x), round(baseline), self.latex)
            return
        if self._renderer is None or colour.name() != self._colour:
            self._colour = colour.name()
            svg = self.shape.svg.replace('"black"', f'"{self._colour}"')
            self._renderer = QSvgRenderer(QByteArray(svg.encode()))
        top = baseline - scale * self.shape.ascent
        self._renderer.render(
            painter, QRectF(x, top, scale * self.width, scale * self.shape.height)
        )

    @property
    def width(self) -> float:
        return self.shape.width if self.shape else 7.0 * len(self.latex)

    @property
    def ascent(self) -> float:
        return self.shape.ascent if self.shape else 12.0

    @property
    def descent(self) -> float:
        return self.shape.height - self.shape.ascent if self.shape else 4.0


class Typesetter(QObject):
    ready = Signal()

    def __init__(self, runner: type[Runner], parent: QObject) -> None:
        super().__init__(parent)
        self.link = ServiceLink(TypesetService, runner, self)
        self.link.replied.connect(self._keep)
        self.link.lost.connect(lambda: self._keep((self._asked, None)))
        self._kept: OrderedDict[str, Formula] = OrderedDict()
        self._wanted: dict[int, list[str]] = {}
        self._asked: str = ""

    @property
    def idle(self) -> bool:
        return not self._asked

    def get(self, latex: str) -> Formula | None:
        if latex in self._kept:
            self._kept.move_to_end(latex)
        return self._kept.get(latex)

    def want(self, owner: object, formulas: Iterable[str]) -> None:
        """Replaces what `owner` wanted before, so formulas of steps gone by are never set."""
        self._wanted[id(owner)] = list(formulas)
        self._ask()

    def _keep(self, reply: tuple[str, Typeset | None]) -> None:
        self._kept[reply[0]], self._asked = Formula(*reply), ""
        if len(self._kept) > MOST_KEPT:
            self._kept.popitem(last=False)
        self._ask()
        self.ready.emit()

    def _ask(self) -> None:
        for queue in self._wanted.values():
            while queue and not self._asked:
                latex = queue.pop(0)
                if latex and latex not in self._kept:
                    self._asked = latex
                    self.link.send(latex)
