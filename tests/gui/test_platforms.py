"""Other systems' conventions. Keys and gestures are sent as those systems send them."""

import sys

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import (
    QAction,
    QFileOpenEvent,
    QKeyEvent,
    QNativeGestureEvent,
    QPointingDevice,
    QWheelEvent,
)
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QWidget

from mlgui import keyboard
from mlgui.app import launch as launching
from mlgui.app import window as windows
from mlgui.cli import window as command
from mlgui.cli.main import main
from mlgui.document.saved import SavedScene
from mlgui.engine.worker import Inline
from mlgui.keyboard import latin_key, native_keys
from mlgui.scenes.writing import write_scene
from tests.support.user import LEFT, Key, Modifier, scene_of

NONE, SHIFT, CONTROL = Modifier.NoModifier, Modifier.ShiftModifier, Modifier.ControlModifier
THREE = [[-2, -1], [-1, 1], [2, 1]], [0, 1, 1]


def key_event(letter, code, modifiers=NONE, kind=QEvent.Type.KeyPress):
    return QKeyEvent(kind, ord(letter.upper()), modifiers, code, code, 0, letter)


@pytest.mark.parametrize(
    ("letter", "codes", "meant"),
    [  # the codes are from X11, Windows and macOS
        ("ь", (58, 0x4D, 46), "M"),  # Russian
        ("т", (57, 0x4E, 45), "N"),
        ("ъ", (35, 27, 30), "]"),
        ("π", (33, 0x50, 35), "P"),  # Greek
        ("&", (10, 0x31, 18), "1"),  # French
        ("ç", (18, 0x39, 25), "9"),
        ("a", (24, 0x41, 12), "A"),  # in the place of Q, but Latin
        ("[", (14, 0x35, 23), "["),  # AltGr+5
        ("-", (20, 0xBD, 27), "-"),
    ],
)
def test_a_key_that_is_not_latin_goes_by_its_place(monkeypatch, letter, codes, meant):
    for system, code in zip(("linux", "win32", "darwin"), codes, strict=True):
        monkeypatch.setattr(keyboard, "SYSTEM", system)
        assert chr(latin_key(key_event(letter, code))) == meant


def test_shortcuts_work_on_russian_and_french_keyboards(launch, quick_type, monkeypatch):
    monkeypatch.setattr(keyboard, "SYSTEM", "linux")
    user = launch(scene_of(*THREE))
    window, tools = user.window, user.window.tool_state

    def press(letter, code, modifiers=NONE):
        for kind in (QEvent.Type.ShortcutOverride, QEvent.Type.KeyPress, QEvent.Type.KeyRelease):
            event = key_event(letter, code, modifiers, kind)
            event.setAccepted(kind != QEvent.Type.ShortcutOverride)
            QApplication.sendEvent(QApplication.focusWidget(), event)
        user.wait()

    press("é", 11)
    press("ь", 58)
    press("п", 42)
    assert (tools.tool, tools.snap, tools.label) == ("move", True, 1)
    press("т", 57)
    assert user.canvas.keyed
    window.algorithm.chooser.setFocus()
    press("&", 10)
    assert tools.label == 0

    field = window.algorithm.form.entries["rate"].field
    QTest.mouseClick(field, LEFT)
    field.clear()
    press("у", 26)
    press("é", 11)
    assert (field.text(), tools.tool, tools.label) == ("уé", "point", 0)
    user.key(Key.Key_Escape)

    window.docks["Algorithm"].toggle_floating()
    window.docks["Algorithm"].activateWindow()
    window.algorithm.chooser.setFocus()
    user.qtbot.waitUntil(window.algorithm.chooser.hasFocus)
    press("у", 26)
    press('"', 12, CONTROL)
    assert (tools.tool, user.bench.setup.task) == ("erase", "cluster")


def test_a_mac_is_told_of_its_own_keys_and_tab_reaches_its_buttons(
    qapp, launch, quick_type, monkeypatch
):
    monkeypatch.setattr(keyboard, "SYSTEM", "darwin")
    said = native_keys("Ctrl+Shift+Z, Ctrl++, Alt+Up, or Ctrl+arrows until Ctrl is let go")
    assert said == "⇧⌘Z, ⌘+, ⌥+Up, or ⌘+arrows until ⌘ is let go"
    qapp.styleHints().setTabFocusBehavior(Qt.TabFocusBehavior.TabFocusTextControls)
    user = launch(scene_of(*THREE))
    window = user.window
    user.key(Key.Key_Tab)
    assert isinstance(QApplication.focusWidget(), QAbstractButton)
    user.key(Key.Key_Tab, SHIFT)
    assert "⌘+arrows drag" in user.banner

    for id in ("course", "shortcuts"):
        window.commands[id].trigger()
    texts = [window.help.dialog.page.toPlainText()]
    texts += [part.toolTip() for kind in (QWidget, QAction) for part in window.findChildren(kind)]
    texts += [
        part.text() for kind in (QLabel, QAbstractButton) for part in window.findChildren(kind)
    ]
    assert "⌘Z" in texts[0]
    assert [text for text in texts if "Ctrl" in text] == []


def test_two_fingers_pan_and_a_pinch_or_a_wheel_zooms(launch, quick_type):
    user = launch(scene_of(*THREE))
    canvas, at = user.canvas, QPointF(300, 200)
    held = canvas.mapping.units(np.array([300.0, 200.0]))

    def effect(event):
        """How far the place first under the pointer moves, and the change of scale."""
        before, scale = canvas.mapping.pixels(held), canvas.mapping.scale[0]
        QApplication.sendEvent(canvas.viewport(), event)
        moved = canvas.mapping.pixels(held) - before
        return pytest.approx([*moved, canvas.mapping.scale[0] / scale], abs=1e-6)

    def scroll(angle, pixels=(0, 0), held_down=NONE, phase=Qt.ScrollPhase.NoScrollPhase):
        deltas = QPoint(*pixels), QPoint(*angle)
        return QWheelEvent(at, at, *deltas, Qt.MouseButton.NoButton, held_down, phase, False)

    def gesture(kind, value=0.0):
        pad = QPointingDevice.primaryPointingDevice()
        return QNativeGestureEvent(kind, pad, 2, at, at, at, value, QPointF())

    fingers, first = Qt.ScrollPhase.ScrollUpdate, canvas.box
    assert effect(gesture(Qt.NativeGestureType.ZoomNativeGesture, 0.25)) == [0, 0, 1.25]
    assert effect(scroll((0, -120))) == [0, 0, 0.85]
    assert effect(scroll((0, -120), (0, -60), CONTROL, fingers)) == [0, 0, 0.85]
    assert effect(scroll((14, -40), (7, -20), phase=fingers)) == [7, -20, 1]
    assert effect(scroll((-60, 0))) == [-30, 0, 1]
    effect(gesture(Qt.NativeGestureType.SmartZoomNativeGesture))
    assert canvas.box == pytest.approx(first)


def test_a_scene_that_macos_sends_is_opened(qapp, launch, quick_type, tmp_path):
    write_scene(path := tmp_path / "week 3.mlgui", SavedScene(scene_of(*THREE)))
    user = launch(scene_of())
    QApplication.sendEvent(qapp, QFileOpenEvent(str(path)))
    user.wait()
    assert (user.window.files.document.path, user.points.values.tolist()) == (path, THREE[0])


@pytest.mark.skipif(sys.platform != "linux", reason="would change the user's own registry")
def test_the_menu_associates_scenes_and_undoes_it(launch, quick_type, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    user = launch(scene_of())
    for wanted in (True, False):
        user.command("associate")
        assert user.window.commands["associate"].isChecked() == wanted
        assert (tmp_path / "applications/mlgui.desktop").exists() == wanted


@pytest.fixture
def start(qapp, quick_type, tmp_path, monkeypatch):
    """Runs the command in this process, and gives its window in place of waiting on it."""
    opened, make = [], windows.Window
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(command, "start_early", lambda service: None)
    monkeypatch.setattr(launching, "run_until_closed", lambda _, window: opened.append(window) or 0)
    with monkeypatch.context() as patch:
        patch.setattr(windows, "Window", lambda scene, settings: make(scene, Inline))
        yield lambda *words: main(list(words)) or opened[-1]
    for window in opened:
        window.files.leave()


def test_a_file_that_raises_a_question_opens_the_preview(start, qtbot, tmp_path):
    (tmp_path / "sizes.csv").write_text("a;b\n1,234;2,500\n3,100;4,750\n5,200;6,125\n")
    window = start("sizes.csv", "--algorithm", "kmeans", "--set", "k=2", "--header", "yes")
    dialog = window.files.importer.dialog
    qtbot.waitUntil(lambda: not dialog.reading)
    assert (dialog.preview.question, dialog.choices.layout.header) == ("decimal", True)
    QTest.mouseClick(dialog.answers[1], LEFT)
    qtbot.waitUntil(dialog.take.isEnabled)
    QTest.mouseClick(dialog.take, LEFT)
    assert window.bench.points.values[0].tolist() == [1.234, 2.5]
    assert (window.bench.setup.learner().k, window.files.document.name) == (2, "sizes.csv")


def test_a_refusal_is_shown_in_the_window_only_where_no_terminal_would(start, tmp_path, capsys):
    (tmp_path / "cut.mlgui").write_text('{"format": "mlgui')
    (tmp_path / "plain.csv").write_text("a,b\n1,2\n3,4\n")
    assert start("plain.csv", "--label", "c") == 2
    assert start("cut.mlgui") == 2
    said = capsys.readouterr().err.splitlines()[-1].removeprefix("mlgui: ")
    assert start("--from-desktop", "cut.mlgui").centre.pane.banner.text() == said
