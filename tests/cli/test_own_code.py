"""A student's file on the command line."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from mlgui.document.exercises import exercises
from tests.support.programs import TEN_LINES, after_two_steps

SOLUTION = exercises()["perceptron"].solution


def test_the_exercise_from_starter_to_pass(mlgui):
    assert len(mlgui("list", "--json").json["exercises"]) >= 10
    assert mlgui("exercise", "perceptron", "-o", "mine.py").code == 0
    assert "may hold your work" in mlgui("exercise", "perceptron", "-o", "mine.py").refusal
    starter = mlgui("check", "mine.py")
    assert starter.code == 1 and "[1, -1, 1, -1, -1, 1]" in starter.out
    Path("mine.py").write_text(
        SOLUTION.replace("b + rate * t[n]", "b"), "utf-8-sig", newline="\r\n"
    )
    result = mlgui("check", "mine.py", "--exercise", "perceptron", "--json")
    report = json.loads(result.out)
    assert (result.code, report["passed"]) == (1, False)
    wanted = {"case": "six points", "step": 1, "field": "b", "expected": 1, "got": 0}
    assert report["difference"].items() >= wanted.items() and "bias" in report["difference"]["hint"]
    Path("mine.py").write_text(mlgui("exercise", "perceptron", "--solution").out, "utf-8")
    assert mlgui("check", "mine.py", "--json").json["passed"]
    ours = mlgui("run", "mine.py", "--preset", "separable", "--set", "rate=0.5", "--json").json
    built_in = ["perceptron", "--preset", "separable", "--set", "rate=0.5", "--set", "order=cyclic"]
    theirs = mlgui("run", *built_in, "--json").json
    assert (ours["algorithm"], ours["steps"]) == ("mine.py", theirs["steps"])
    assert ours["model"]["w"] == pytest.approx(theirs["model"]["w"])


def test_a_folder_is_marked_whatever_is_in_it(mlgui, tmp_path):
    (tmp_path / "in" / "d").mkdir(parents=True)
    files = {
        "a.py": SOLUTION.encode(),
        "b.py": b"def (",
        "c.py": b"#\n#\n#\xe9",
        "d/e.py": TEN_LINES.encode(),
    }
    for name, content in files.items():
        (tmp_path / "in" / name).write_bytes(content)
    result = mlgui("check", "in", "--exercise", "perceptron", "--json")
    hints = [
        (each["difference"] or {}).get("hint", "") for each in json.loads(result.out)["results"]
    ]
    assert result.code == 1 and not hints[0]
    assert "SyntaxError" in hints[1] and "UTF-8" in hints[2] and "from the first point" in hints[3]


def test_a_sweep_scores_it_as_it_does_the_built_in(mlgui):
    Path("mine.py").write_text(SOLUTION, "utf-8")
    words = "--preset", "separable", "--grid", "rate=0.5,2", "--json"
    theirs = mlgui("sweep", "perceptron", "--set", "order=cyclic", *words).json
    assert mlgui("sweep", "mine.py", *words).json["results"] == theirs["results"]


def test_a_mistake_keeps_the_steps_before_it_and_printing_stays_out_of_the_json(mlgui):
    Path("mine.py").write_text(after_two_steps("print('here'); 1 / 0"))
    report = mlgui("run", "mine.py", "--preset", "separable", "--json").json
    assert (report["status"], report["steps"], report["printed"]) == ("failed", 2, "here\n")
    assert report["message"].startswith("mine.py, line 7: ZeroDivisionError")
    Path("mine.py").write_text("def train(X, t):\n    yield nothing")
    assert "line 2: NameError" in mlgui("run", "mine.py", "--preset", "separable").refusal
    assert "no such file" in mlgui("run", "other.py", "--preset", "separable").refusal


def test_a_scene_runs_its_code_only_when_trusted(mlgui):
    Path("mine.py").write_text(f"{TEN_LINES}\nopen({str(Path('ran').absolute())!r}, 'w')", "utf-8")
    first = mlgui("run", "mine.py", "--preset", "separable", "--save", "s.mlgui", "--json").json
    Path("mine.py").unlink()
    Path("ran").unlink()
    for words in (["run", "s.mlgui"], ["render", "s.mlgui", "-o", "a.png"]):
        assert "--trust-code" in mlgui(*words).refusal
    assert not Path("ran").exists()
    assert mlgui("run", "s.mlgui", "--trust-code", "--json").json["model"] == first["model"]
    assert Path("ran").exists()


def test_the_exported_script_repeats_the_run(tmp_path):
    from mlgui.document.scene import Scene
    from mlgui.engine.trace import Trace
    from mlgui.export.script import script
    from mlgui.export.work import finish
    from tests.support.programs import program

    experiment = Scene.of_preset("separable", program(TEN_LINES), rate=0.5).experiments[0]
    (tmp_path / "run.py").write_text(
        finish(script(experiment)) + "print(step['w'].tolist())", "utf-8"
    )
    done = subprocess.run([sys.executable, tmp_path / "run.py"], capture_output=True, check=True)
    trace = Trace(experiment)
    trace.extend()
    assert json.loads(done.stdout.splitlines()[-1]) == trace.at(trace.head)[2].model.w.tolist()
