"""Material Design icons, drawn as outlines so that they are sharp at any size.

The font is qtawesome's. Importing qtawesome itself would take a tenth of the launch.
"""

import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QIconEngine, QPainter, QPainterPath, QPixmap, QRawFont

EM = 24  # the icons are designed on a square of this many units


def _font_file(ending: str) -> Path:
    package = find_spec("qtawesome")
    assert package is not None and package.submodule_search_locations
    folder = Path(package.submodule_search_locations[0], "fonts")
    return next(folder.glob(f"materialdesignicons6-*.{ending}"))


@cache
def _font() -> tuple[QRawFont, dict[str, str]]:
    return QRawFont(str(_font_file("ttf")), EM), json.loads(_font_file("json").read_bytes())


@cache
def _outline(name: str) -> QPainterPath:
    font, codes = _font()
    (glyph,) = font.glyphIndexesForString(chr(int(codes[name], 16)))
    return font.pathForGlyph(glyph).translated(0, font.ascent())


class Glyph(QIconEngine):
    def __init__(self, name: str, colour: QColor, disabled: QColor) -> None:
        super().__init__()
        self._name, self._colour, self._disabled = name, colour, disabled

    def clone(self) -> "Glyph":
        return Glyph(self._name, self._colour, self._disabled)

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        side = 0.9 * min(rect.width(), rect.height())  # to match the weight of the type
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(rect.toRectF().center())
        painter.scale(side / EM, side / EM)
        painter.translate(-EM / 2, -EM / 2)
        colour = self._disabled if mode == QIcon.Mode.Disabled else self._colour
        painter.fillPath(_outline(self._name), colour)
        painter.restore()

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        picture = QPixmap(size)
        picture.fill(Qt.GlobalColor.transparent)
        with QPainter(picture) as painter:
            self.paint(painter, picture.rect(), mode, state)
        return picture
