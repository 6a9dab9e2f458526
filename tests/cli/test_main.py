import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from algorithms.registry import ALGORITHMS
from mlgui import __version__
from mlgui.cli import listing
from mlgui.cli.main import main
from mlgui.cli.output import as_json, printable

ROOT = Path(__file__).parents[2]


def test_version_needs_neither_numpy_nor_qt():
    code = "import sys; from mlgui.cli.main import main; main(['--version']); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    version, modules = done.stdout.splitlines()
    assert version == f"mlgui {__version__}"
    assert not {"numpy", "PySide6"} & set(modules.split())


def test_list_names_every_algorithm_with_its_defaults(mlgui):
    found = mlgui("list", "--json").json
    assert list(found) == ["algorithms", "presets", "labs", "lessons"]
    by_id = {entry["id"]: entry for entry in found["algorithms"]}
    assert list(by_id) == list(ALGORITHMS)
    assert by_id["perceptron"]["task"] == "classify"
    assert by_id["perceptron"]["params"]["order"] == "random"
    assert {"id": "xor", "title": "XOR"} in found["presets"]
    assert "order=random" in mlgui("list").out


@pytest.mark.parametrize(
    ("words", "said"),
    [(["lst"], "mlgui list"), (["list", "--jsn"], "--jsn"), (["run"], "mlgui run --help")],
)
def test_mistakes_get_one_line(mlgui, words, said):
    assert said in mlgui(*words).refusal


def test_ctrl_c_ends_quietly(mlgui, monkeypatch):
    def interrupt(args):
        raise KeyboardInterrupt

    monkeypatch.setattr(listing, "run", interrupt)
    assert mlgui("list") == (130, "", "mlgui: Interrupted.\n")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows reports a closed pipe differently")
def test_a_closed_pipe_ends_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "main.py", "list"]
    done = subprocess.run(command, cwd=ROOT, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_a_windowed_build_has_no_streams(monkeypatch):
    monkeypatch.setattr(sys, "stdout", None)
    monkeypatch.setattr(sys, "stderr", None)
    assert (main(["list"]), main(["run", "nothing"])) == (0, 2)
    sys.stdout.close()
    sys.stderr.close()


def test_json_is_strict():
    value = {"C": np.inf, "w": np.array([[1.5, -np.inf]]), "n": np.int64(3), "t": (np.True_,)}
    assert json.loads(as_json(value)) == {"C": "inf", "w": [[1.5, "-inf"]], "n": 3, "t": [True]}


def test_control_characters_do_not_reach_the_terminal():
    assert printable("é\x1b[2J\n") == "é\\x1b[2J\\n"


def test_the_window_starts_without_the_readers_the_studies_or_practice():
    code = "import sys, mlgui.cli.window, mlgui.app.launch, mlgui.app.window; print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    loaded = set(done.stdout.split())
    assert "mlgui.app.filing.files" in loaded
    later = "tables.reading", "engine.studies", "studies.sweep", "course.practice"
    assert not loaded & {f"mlgui.{name}" for name in later}
