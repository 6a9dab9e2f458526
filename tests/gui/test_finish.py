from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QSettings, QSize, Qt
from PySide6.QtGui import QColor, QImage
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QPlainTextEdit,
    QSlider,
    QWidget,
)

from algorithms.presenters.perceptron import PerceptronPresenter
from mlgui import reference
from mlgui.app.launch import settle
from mlgui.export.figure import Figure
from mlgui.theme import DARK, LIGHT, look
from tests.support.user import Key, Modifier, scene_of

ROOT = Path(__file__).parents[2]
CONTROLS = QAbstractButton, QAbstractItemView, QComboBox, QLineEdit, QSlider


def pixels(picture):
    image = picture if isinstance(picture, QImage) else picture.toImage()
    image = image.convertToFormat(QImage.Format.Format_RGBA8888)
    return np.array(image.constBits(), dtype=int).reshape(image.height(), image.width(), 4)


def luminance(name):
    channels = np.array(QColor(name).getRgbF()[:3])
    linear = np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)
    return linear @ [0.2126, 0.7152, 0.0722]


@pytest.mark.parametrize("theme", [LIGHT, DARK])
def test_text_contrast_meets_wcag_aa(theme):
    pairs = [
        (t, b)
        for t in ("text", "quiet", "accent", "active", "warning")
        for b in ("paper", "window")
    ]
    pairs += [(t, b) for t in ("text", "quiet") for b in ("accent_wash", "active_wash")]
    pairs += [("warning", "warning_wash"), ("accent", "accent_wash"), ("text", "faint")]
    for pair in pairs:
        dark, light = sorted(luminance(getattr(theme, name)) for name in pair)
        assert (light + 0.05) / (dark + 0.05) >= 4.5, pair
    role, ground = np.array(theme.disabled.getRgbF()), np.array(QColor(theme.window).getRgbF())
    seen = QColor.fromRgbF(*(ground + role[3] * (role - ground))[:3])
    dark, light = sorted(map(luminance, (seen, theme.window)))
    assert (light + 0.05) / (dark + 0.05) >= 3


def test_the_theme_follows_the_desktop_while_the_window_is_open(launch, tmp_path, monkeypatch):
    """The offscreen platform has no desktop, so its answer is stood in for."""
    hints = QApplication.styleHints()

    def desktop_turns(scheme):
        monkeypatch.setattr(hints, "colorScheme", lambda: scheme, raising=False)
        hints.colorSchemeChanged.emit(scheme)
        user.wait()

    def assert_shown_in(theme):
        window = user.window
        for plot in (user.canvas, window.progress.plot, window.inside.viewer.plot):
            assert plot.grab().toImage().pixelColor(1, 1).name() == theme.paper
        formulas = pixels(window.step.working.grab())[..., :3].reshape(-1, 3)
        assert np.abs(formulas - QColor(theme.text).getRgb()[:3]).max(axis=1).min() < 16

    settings = QSettings(str(tmp_path / "mlgui.ini"), QSettings.Format.IniFormat)
    user = launch("perceptron", settings=settings)
    desktop_turns(Qt.ColorScheme.Dark)
    assert_shown_in(DARK)
    desktop_turns(Qt.ColorScheme.Light)
    assert_shown_in(LIGHT)
    user.command("theme light")
    desktop_turns(Qt.ColorScheme.Dark)
    assert look.theme is LIGHT


def test_points_and_icons_are_sharp_on_a_fine_screen(launch, quick_type):
    def blurred(values):
        """How many pixels along a line are neither the paper's nor the ink's."""
        shares = (values - values.min()) / np.ptp(values)
        return int(((shares > 0.1) & (shares < 0.9)).sum())

    user = launch(scene_of([[0, 0]]))
    x, y = (4 * user.pixel((0, 0))).toTuple()
    assert blurred(pixels(Figure.of(user.canvas).image(4))[y, x - 40 : x + 40, 0]) <= 2
    plus = user.window.classes.plus.icon().pixmap(QSize(18, 18), 4.0)
    assert plus.width() == 72
    assert blurred(pixels(plus)[22, :, 3]) <= 2


def test_the_theme_reaches_the_plots_and_is_remembered(launch, tmp_path):
    settings = QSettings(str(tmp_path / "mlgui.ini"), QSettings.Format.IniFormat)
    user = launch("perceptron", settings=settings)
    user.command("theme dark")
    user.window.centre.set_animated(True)
    user.command("reduce motion")
    user.key(Key.Key_Right, wait=False)
    user.qtbot.waitUntil(lambda: user.step == 1)
    assert not user.canvas.transition.running
    assert user.canvas.grab().toImage().pixelColor(100, 5).name() == DARK.paper
    user.window.close()
    look.apply(LIGHT)
    window = launch("perceptron", settings=settings).window
    assert look.theme is DARK
    assert not window.isAnimated()


def test_presenter_mode_is_driven_by_a_clicker_and_puts_everything_back(launch):
    user = launch("svc")
    user.command("dock Data")
    user.key(Key.Key_F5)
    assert user.window.isFullScreen()
    assert look.scale > 1
    assert [name for name, dock in user.window.docks.items() if dock.isVisible()] == ["This step"]
    user.key(Key.Key_PageDown, times=3)
    user.key(Key.Key_PageUp)
    assert user.step == 2
    user.key(Key.Key_Escape)
    assert look.scale == 1
    assert [name for name, dock in user.window.docks.items() if not dock.isVisible()] == ["Data"]


def test_every_mode_fits_a_small_screen_and_names_its_controls(launch, quick_type):
    user = launch(scene_of([[-2, -1], [-1, 1], [1, -1], [2, 1]] * 3, [0, 0, 1, 1] * 3))
    window, small = user.window, QSize(1280, 690)
    window.resize(small)
    window.layouts.reset()
    for id in ("forward", "compare", "bias and variance", "sweep", "shortcuts", "set values"):
        window.commands[id].trigger()
        user.wait()
        assert window.size() == small
        assert min(user.canvas.mapping.rect.size().toTuple()) > 140
    shown = [widget for widget in window.findChildren(QWidget) if widget.isVisible()]
    assert sum(widget.isWindow() for widget in shown) == 3
    for widget in shown:
        assert widget.size() == widget.size().boundedTo(small) or not widget.isWindow()
        if isinstance(widget, CONTROLS) and not isinstance(widget, QHeaderView):
            corner = widget.inherits("QTableCornerButton")
            worded = isinstance(widget, QAbstractButton) and widget.text()
            assert widget.accessibleName() or worded or corner, widget


def test_the_help_explains_the_algorithm_and_lists_every_key_once(launch, quick_type):
    user = launch("svc")
    user.key(Key.Key_F1)
    page = user.window.help.dialog.page
    assert "Pair rule" in page.toPlainText()
    user.key(Key.Key_Escape)
    user.key(Key.Key_Slash, Modifier.ControlModifier)
    lines, commands = page.toPlainText().splitlines(), user.window.commands
    keys = {id: [key.toString() for key in commands[id].shortcuts()] for id in commands.rows}
    for id, own in keys.items():
        row = commands.rows[id]
        if row.group == "tool":
            assert f"{row.text} ({own[0]})" in lines
        elif own and row.group != "class":
            said = [after for line, after in pairwise(lines) if line == " or ".join(own)]
            assert any(words.endswith(row.text.rstrip("…")) for words in said), id
    every = [key for own in keys.values() for key in own]
    assert len(every) == len(set(every))
    assert not {"N", "H", "Shift+N", "Shift+H", "Return"} & set(every)  # which are the cursor's


def test_a_fault_is_shown_and_logged_and_the_work_stays(launch, tmp_path, monkeypatch):
    settings = QSettings(str(tmp_path / "mlgui.ini"), QSettings.Format.IniFormat)
    user = launch("perceptron", settings=settings)
    with monkeypatch.context() as patch:
        patch.setattr(PerceptronPresenter, "explain", lambda *_: 1 / 0)
        user.key(Key.Key_Right, wait=False)
        assert settle(user.window, 30)
    assert "Your points are safe" in user.banner
    assert "ZeroDivisionError" in user.window.faults.dialog.findChild(QPlainTextEdit).toPlainText()
    assert "ZeroDivisionError" in (tmp_path / "errors.log").read_text()
    user.window.faults.dialog.close()
    user.command("to end")
    assert (user.frame.status, len(user.points)) == ("converged", 40)
    assert QApplication.activeModalWidget() is None


def test_the_parameter_reference_is_up_to_date():
    assert (ROOT / "docs/parameters.md").read_text("utf-8") == reference.page(), (
        "python dev.py reference"
    )
