import multiprocessing
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import QTimer

from mlgui.cli import self_test_checks as trial
from mlgui.cli.output import Failure
from mlgui.cli.self_test import CheckLog

ROOT = Path(__file__).parents[2]


@pytest.mark.thorough
def test_a_damaged_copy_fails_each_check_that_it_should_and_no_other(tmp_path):
    """The whole of a sound copy's self-test is run by `python dev.py verify`."""
    copy, home = tmp_path / "copy", tmp_path / "home"
    for folder in ("algorithms", "mlgui", "resources"):
        shutil.copytree(ROOT / folder, copy / folder)
    shutil.copy(ROOT / "main.py", copy)
    home.mkdir()

    (copy / "resources/icon.svg").unlink()
    (copy / "resources/data/penguins.csv").unlink()
    shutil.rmtree(copy / "resources/lessons")
    (copy / "ziamath.py").write_text("raise ImportError")
    (copy / "python_calamine.py").write_text("def __getattr__(name): return Exception")
    with (copy / "mlgui/cli/self_test_checks.py").open("a") as file:
        file.write("\nALGORITHMS, LABS = ['kmeans'], ['no-such-lab']")
    with (copy / "algorithms/learners/kmeans.py").open("a") as file:
        file.write("\nKMeans.advance = lambda *_, **__: 1 / 0")

    with (copy / "mlgui/export/figure.py").open("a") as file:
        file.write(
            "\nFigure.paint = lambda _, painter: painter.fillRect(0, 0, 9999, 9999, 'white')"
        )

    environment = {k: v for k, v in os.environ.items() if not k.startswith(("XDG", "QT_QPA"))}
    if sys.platform == "linux":
        environment |= {"DISPLAY": "", "WAYLAND_DISPLAY": ""}
    done = subprocess.run(
        [sys.executable, copy / "main.py", "self-test"],
        env=environment | {"HOME": str(home), "XDG_CACHE_HOME": str(tmp_path / "cache")},
        capture_output=True,
        text=True,
    )
    lines = done.stdout.splitlines()
    assert done.returncode == 1
    assert [line[8:] for line in lines if line.startswith("FAILED")] == [
        "load the font and the icon",
        "typeset a formula",
        "train kmeans",
        "load every preset",
        "read a spreadsheet",
        "export a picture",
        "export an animation",
        "write a solution",
        "open every lab",
        "load a lesson",
    ]
    assert "canvas.png does not show the first class" in done.stdout
    assert "ZeroDivisionError" in done.stdout
    assert "ok      read text in an old encoding" in lines
    assert "ok      close, leaving no process behind" in lines
    assert sys.platform != "linux" or "ok      open the window (offscreen)" in lines
    assert list(home.iterdir()) == []


def test_a_module_that_cannot_be_imported_fails_at_once(mlgui, monkeypatch):
    monkeypatch.setitem(sys.modules, "mlgui.tables.formats.spreadsheet", None)
    result = mlgui("self-test")
    assert result.code == 1
    assert "FAILED  import every module" in result.out
    assert "1 of 1 checks failed" in result.out


def test_an_exception_in_a_slot_fails_the_check(qapp, capsys):
    def check():
        QTimer.singleShot(0, lambda: {}["lost"])
        qapp.processEvents()

    assert not CheckLog().check("a slot", check)
    assert "KeyError: 'lost'" in capsys.readouterr().out


def test_a_window_that_never_rests_ends_the_test(qapp, mlgui, monkeypatch):
    monkeypatch.setattr(trial, "PATIENCE", 0)
    result = mlgui("self-test")
    assert result.code == 1
    assert "FAILED  open the window" in result.out
    assert "still busy" in result.out
    assert "train" not in result.out
    assert not multiprocessing.active_children()


def test_a_process_left_behind_is_a_failure(tmp_path, monkeypatch):
    monkeypatch.setattr(multiprocessing, "active_children", lambda: ["a worker"])
    with pytest.raises(Failure, match="still running"):
        trial.SelfTest(tmp_path).close()
