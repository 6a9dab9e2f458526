"""A window that nobody sees, for pictures of the window itself."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import Qt

from algorithms.core.errors import InputError
from mlgui.app.launch import settle
from mlgui.app.window import Window
from mlgui.document.scene import Scene
from mlgui.engine.messages import Frame
from mlgui.engine.worker import Inline
from mlgui.qt import application


@contextmanager
def offscreen_window(scene: Scene, size: tuple[int, int], docks: bool = False) -> Iterator[Window]:
    application(offscreen=True)
    window = Window(scene, Inline)
    try:
        window.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        window.centre.set_animated(False)
        window.resize(*size)
        window.layouts.reset()
        for dock in window.docks.values():
            dock.setVisible(docks)
        window.show()
        yield window
    finally:
        window.close()


def seek(window: Window, step: int) -> None:
    """Shows a step, or the last there is. A stretch with too few points is no fault."""
    window.bench.player.seek(step)
    settle(window)
    for client in window.bench.clients:
        if client.frame is not None and client.frame.details:
            raise InputError(client.frame.problem + client.frame.details)


def go_to(window: Window, step: int) -> Frame:
    """The same, but raises InputError if there is no model to show."""
    seek(window, step)
    for client in window.bench.clients:
        if client.frame is not None and client.frame.problem:
            raise InputError(client.frame.problem)
    assert window.bench.frame is not None
    return window.bench.frame
