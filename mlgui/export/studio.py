"""A window that nobody sees, for drawing a run in."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import Qt

from algorithms.core.errors import InputError
from mlgui.app.launch import application, settle
from mlgui.app.window import Window
from mlgui.document.scene import Scene
from mlgui.engine.messages import Frame
from mlgui.engine.worker import Inline


@contextmanager
def studio(scene: Scene, size: tuple[int, int], docks: bool = False) -> Iterator[Window]:
    application(offscreen=True)
    window = Window(scene, Inline)
    try:
        window.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        window.centre.set_gliding(False)
        window.resize(*size)
        window.arrange_docks()
        for dock in window.docks.values():
            dock.setVisible(docks)
        window.show()
        yield window
    finally:
        window.close()


def go_to(window: Window, step: int) -> Frame:
    """Shows a step, or the last there is. Raises InputError if there is no model to show."""
    window.bench.player.seek(step)
    settle(window)
    for lane in window.bench.lanes:
        if lane.frame is not None and lane.frame.problem:
            raise InputError(lane.frame.problem + lane.frame.details)
    assert window.bench.frame is not None
    return window.bench.frame
