"""An Inside view or a curve as a figure of any size, drawn away from the window."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace

from PySide6.QtCore import QSize
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QWidget

from algorithms.core.views import Plot, View
from mlgui.export import layers
from mlgui.export.canvas_picture import settle_layouts, unseen_page
from mlgui.export.figure import Figure, title_room
from mlgui.panels.inside.viewer import Viewer
from mlgui.panels.widgets import column
from mlgui.theme import font, look

CAPTION = "caption"


def view_layers(view: View) -> list[str]:
    own = [*layers.layers_of(view.marks), layers.LEGEND] if isinstance(view, Plot) else []
    return [*dict.fromkeys(own), *[CAPTION] * bool(view.caption), layers.TITLE]


@contextmanager
def view_figure(
    view: View,
    title: str,
    size: QSize,
    hidden: Collection[str] = (),
    prepare: Callable[[Viewer], None] = lambda viewer: None,
) -> Iterator[Figure]:
    titled = layers.TITLE not in hidden
    page, viewer = unseen_page(size - title_room() * titled), Viewer()
    page.setLayout(column(viewer, margin=4))
    _dress(viewer)
    if isinstance(view, Plot):
        view = replace(view, marks=layers.without(view.marks, hidden))
    prepare(viewer)
    viewer.show_view(replace(view, caption="") if CAPTION in hidden else view)
    if layers.LEGEND in hidden:
        viewer.legend.hide()
    page.show()
    settle_layouts()
    try:
        figure = Figure.of_parts(page, viewer)
        yield figure.titled(title) if titled else figure
    finally:
        page.close()
        page.deleteLater()


def _dress(widget: QWidget) -> None:
    """Its words would otherwise have the window's colours and size."""
    palette = widget.palette()
    palette.setColor(QPalette.ColorRole.WindowText, QColor(look.theme.text))
    widget.setPalette(palette)
    widget.setFont(font())
    size = round(11 * look.scale)
    widget.setStyleSheet(
        f"QWidget {{ color: {look.theme.text}; font-size: {font().pixelSize()}px; }}"
        f"QLabel {{ color: {look.theme.quiet}; font-size: {size}px; }}"
    )
