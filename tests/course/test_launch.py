"""The course costs a launch only its menu rows."""

import subprocess
import sys

from mlgui.course.lab_listings import LISTINGS
from mlgui.course.labs import LABS


def test_the_window_imports_only_what_the_menus_need():
    code = "import sys, mlgui.app.window; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {name.removeprefix("mlgui.course.") for name in modules if "mlgui.course." in name} == {
        "lab_listings",
        *("lab_view", "lab_view.host"),
        *("panel", "panel.feature"),
        *("practice", "practice.feature"),
    }


def test_the_menu_lists_every_lab():
    assert list(LISTINGS) == list(LABS)
