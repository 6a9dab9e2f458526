import os
import sys
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
if os.name == "nt":  # where the offscreen platform finds no fonts by itself
    os.environ.setdefault("QT_QPA_FONTDIR", os.path.expandvars(r"%WINDIR%\Fonts"))

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def qapp_cls():
    from mlgui.qt import Application

    return Application


@pytest.fixture(scope="session")
def public_data():
    """The folder of public data sets, which are not part of the repository."""
    folder = os.environ.get("MLGUI_PUBLIC_DATA")
    if not folder:
        pytest.skip("MLGUI_PUBLIC_DATA is not set")
    return Path(folder)


@pytest.fixture
def launch(qtbot):
    """Opens a real window and gives a `User` to drive it. Training is inline unless told."""
    from tests.support.user import User

    users = []

    def launch(*args, **kwargs):
        users.append(User(qtbot, *args, **kwargs))
        return users[-1]

    yield launch
    for user in users:
        user.leave()


@pytest.fixture
def quick_type(monkeypatch):
    """Sets every formula as an x, for tests that show many and read none."""
    from mlgui.engine import typeset

    blank = typeset.typeset("x")
    monkeypatch.setattr(typeset, "typeset", lambda latex: blank)


@pytest.fixture(autouse=True)
def no_window_left():
    """Whatever a test leaves would slow each change of theme, as a style sheet slows a launch."""
    yield
    if module := sys.modules.get("mlgui.app.window"):
        from PySide6.QtCore import QEvent
        from PySide6.QtWidgets import QApplication

        from mlgui.theme import look

        for widget in QApplication.topLevelWidgets():
            if isinstance(widget, module.Window | module.Dock):
                widget.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if look._styled:
            look._styled = False
            QApplication.instance().setStyleSheet("")
