from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QSettings
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QSlider,
)

from algorithms.linear.perceptron_presenter import PerceptronPresenter
from mlgui import reference
from mlgui.app.launch import settle
from mlgui.theme import DARK, LIGHT, look
from tests.support.user import Key

ROOT = Path(__file__).parents[2]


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
    pairs += [("text", "accent_wash"), ("text", "active_wash"), ("warning", "warning_wash")]
    for pair in pairs:
        dark, light = sorted(luminance(getattr(theme, name)) for name in pair)
        assert (light + 0.05) / (dark + 0.05) >= 4.5, pair


def test_the_theme_reaches_the_plots_and_is_remembered(launch, tmp_path):
    settings = QSettings(str(tmp_path / "mlgui.ini"), QSettings.Format.IniFormat)
    user = launch("perceptron", settings=settings)
    user.command("theme dark")
    user.command("reduce motion")
    assert user.canvas.grab().toImage().pixelColor(100, 5).name() == DARK.paper
    user.window.close()
    look.apply(LIGHT)
    launch("perceptron", settings=settings)
    assert look.theme is DARK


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


def test_every_control_has_an_accessible_name_and_no_two_commands_share_a_key(launch):
    window = launch("svc").window
    for kind in (QAbstractButton, QComboBox, QLineEdit, QSlider):
        for widget in window.findChildren(kind):
            assert widget.accessibleName() or not widget.isVisible(), widget
    keys = [
        key.toString() for action in window.commands.actions.values() for key in action.shortcuts()
    ]
    assert len(keys) == len(set(keys))


def test_f1_explains_the_current_algorithm(launch):
    user = launch("svc")
    user.key(Key.Key_F1)
    assert "Pair rule" in user.window.help.page.toPlainText()
    user.command("shortcuts")
    assert "Presenter mode" in user.window.help.page.toPlainText()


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
