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
    assert " ".join(found) == "algorithms presets labs lessons derivations questions exercises"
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


def test_a_closed_pipe_ends_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "main.py", "list"]
    done = subprocess.run(command, cwd=ROOT, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_redirected_output_is_utf_8_whatever_the_system_prefers():
    legacy = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0", "PYTHONIOENCODING": ""}
    command = [sys.executable, "main.py", "list"]
    listed = subprocess.check_output(command, cwd=ROOT, env=os.environ | legacy)
    assert "ν" in listed.decode("utf-8")


START = '{"w": [1, -2], "b": 0.5}'
PERCEPTRON = "run", "perceptron", "--preset", "separable", "--json"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_starting_values_may_be_in_a_file(mlgui, encoding):
    Path("my start.json").write_text(START + "\r\n", encoding)
    from_file = mlgui(*PERCEPTRON, "--init", "my start.json").json
    assert from_file == mlgui(*PERCEPTRON, "--init", START).json != mlgui(*PERCEPTRON).json


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["'{w:", "[1,", "0],", "b:", "0}'"], "Put the JSON in a file"),  # as cmd passes it on
        (["{w: [1, 0], b: 0}"], "Put it in a file"),  # and Windows PowerShell
        (["absent.json"], "absent.json: There is no such file"),
        (["bad.json"], "bad.json does not hold one. It goes wrong at line 2, column 1"),
        (["good.json", "--trace", "good.json"], "Write to another file"),
    ],
)
def test_starting_values_that_cannot_be_read_say_what_to_do(mlgui, words, said):
    Path("bad.json").write_text('{"w": [1, 0],\nb: 0}')
    Path("good.json").write_text(START)
    assert said in mlgui(*PERCEPTRON, "--init", *words).refusal
    assert Path("good.json").read_text() == START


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


FIRST_SCREEN = """
import sys
import mlgui.cli.window
from mlgui.cli.scenes import suggested
from mlgui.app.launch import Window, settle
from mlgui.qt import application

app, window = application(offscreen=True), Window(suggested())
window.show()
assert settle(window, 60) and window.bench.frame.explanation
print(*sys.modules, flush=True)
window.close()
"""


def test_the_first_screen_loads_nothing_that_it_does_not_show():
    command = [sys.executable, "-c", FIRST_SCREEN]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True)
    loaded = set(done.stdout.split())
    assert {"mlgui.app.filing.files", "algorithms.learners.perceptron"} <= loaded
    later = """
        mlgui.tables.reading mlgui.scenes.writing mlgui.engine.trainer mlgui.engine.studies
        mlgui.studies.sweep mlgui.course.practice mlgui.course.labs.lab mlgui.app.exporting
        mlgui.decks.editor algorithms.programs.learner algorithms.learners.em
        algorithms.core.presenter PIL msgspec scipy
    """
    assert not loaded & set(later.split())


def test_another_qt_beside_ours_is_left_alone(tmp_path):
    """pyqtgraph and qtawesome prefer PyQt, which Anaconda has, unless PySide6 is loaded first."""
    for name in ("PyQt5", "PyQt6"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('the other Qt was loaded')")
    render = "main.py", "render", "perceptron", "-o", str(tmp_path / "step.png")
    for words in (render, ("-c", FIRST_SCREEN)):
        done = subprocess.run(
            [sys.executable, *words],
            cwd=ROOT,
            capture_output=True,
            text=True,
            env=os.environ | {"PYTHONPATH": str(tmp_path)},
        )
        assert done.returncode == 0, done.stderr
