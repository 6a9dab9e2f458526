"""The lines of an algorithm, with the one that this step carried out lit."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from algorithms.core.marks import Role
from mlgui.theme import font, look

LINE = 21  # pixels


class Pseudocode(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.lines: tuple[str, ...] = ()
        self.active = 0
        self.folded = False  # only the active line shows

    def show_lines(self, lines: tuple[str, ...], active: int) -> None:
        if (lines, active) != (self.lines, self.active):
            self.lines, self.active = lines, active
            self.setAccessibleName(f"Line {active + 1}: {lines[active]}" if lines else "")
            self._changed()

    def fold(self, folded: bool) -> None:
        if folded != self.folded:
            self.folded = folded
            self._changed()

    def sizeHint(self) -> QSize:
        return QSize(100, round(LINE * look.scale) * len(self._shown()))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        height, shown = round(LINE * look.scale), self._shown()
        measure = QFontMetrics(font(12, bold=True)).horizontalAdvance
        widest = max(map(measure, shown.values()), default=1)
        size = min(12, max(9, int(12 * (self.width() - 12) / widest)))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for row, (k, text) in enumerate(shown.items()):
                place, active = QRectF(0, row * height, self.width(), height), k == self.active
                if active:
                    painter.setPen(Qt.PenStyle.NoPen)
                    painter.setBrush(QColor(look.theme.active_wash))
                    painter.drawRoundedRect(place, 5, 5)
                painter.setFont(font(size, bold=active))
                painter.setPen(look.theme.colour(Role.MODEL if active else Role.GUIDE))
                painter.drawText(place.adjusted(7, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, text)

    def _numbered(self) -> dict[int, str]:
        return {k: f"{k + 1}  {line}" for k, line in enumerate(self.lines)}

    def _shown(self) -> dict[int, str]:
        if self.folded and self.lines:
            k = self.active
            return {k: f"{k + 1} of {len(self.lines)}:  {self.lines[k]}"}
        return self._numbered()

    def _changed(self) -> None:
        self.setToolTip("\n".join(self._numbered().values()) if self.folded else "")
        self.updateGeometry()
        self.update()
