"""The window's run, drawn again out of sight for an animation."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

from PySide6.QtCore import QSize, Qt

from algorithms.core.marks import Box
from mlgui.document.experiment import END
from mlgui.document.scene import Scene
from mlgui.export.figure import Figure
from mlgui.export.work import Work
from mlgui.theme import Theme, look

if TYPE_CHECKING:
    from mlgui.app.window import Window

LARGEST = QSize(1280, 800)  # of all the canvases together


@dataclass(frozen=True)
class Film:
    """Everything that another process needs, to draw what the user sees."""

    scene: Scene
    pane: tuple[int, int]  # its size
    box: Box
    square: bool
    selection: frozenset[int]
    theme: Theme
    scale: float

    @classmethod
    def of(cls, window: "Window") -> Self:
        centre, bench = window.centre, window.bench
        size, room = centre.pane.size(), QSize(LARGEST)
        room.setWidth(room.width() // len(centre.panes))
        size = size.scaled(size.boundedTo(room), Qt.AspectRatioMode.KeepAspectRatio)
        view = centre.canvas.box, centre.canvas.square
        pane = size.width(), size.height()
        return cls(bench.scene, pane, *view, bench.selection, look.theme, look.scale)

    def make(self) -> Work:
        from mlgui.app.launch import settle
        from mlgui.export.animation import animation, captioned
        from mlgui.export.studio import go_to, studio

        yield "Training", None
        with studio(self.scene, (400, 400)) as window:
            look.apply(self.theme, self.scale)
            for pane in window.centre.panes:
                pane.setFixedSize(*self.pane)
            window.bench.select(self.selection)
            settle(window)
            window.centre.canvas.set_box(self.box, self.square)
            window.centre.canvas.navigated.emit()
            go_to(window, END)
            return (
                yield from animation(
                    window,
                    lambda: captioned(Figure.of_canvases(window.centre), window),
                    window.bench.player.step,
                )
            )
