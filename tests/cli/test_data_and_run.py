import io
import json
import re
import sys
from argparse import ArgumentParser
from pathlib import Path

import numpy as np
import pytest

import algorithms
from algorithms.registry import first_for
from mlgui.cli import options, reading
from mlgui.cli.output import ProgressLine
from mlgui.cli.scenes import described
from mlgui.document.presets import PRESETS

X, Y = [[0, 0], [0, 2], [4, 0], [4, 2]], ["A", "A", "B", "B"]


@pytest.fixture(autouse=True)
def files(tmp_path):
    (tmp_path / "train.csv").write_text("x,y,kind\n0,0,A\n0,2,A\n4,0,B\n4,2,B\n")
    (tmp_path / "test.csv").write_text("kind;y;x\nA;1;-1\nA;1;9\n")
    (tmp_path / "line.csv").write_text("x,t\n10,25\n20,45\n30,65\n40,85\n")


def test_data(mlgui):
    found = mlgui("data", "train.csv", "--json").json
    notes = ["The label is 'kind', the only text column."]
    assert found == {"columns": ["x", "y"], "X": X, "y": Y, "skipped": 0, "notes": notes}
    assert "A (2), B (2)" in mlgui("data", "train.csv").out
    assert mlgui("data", "line.csv", "--target", "t", "--json").json["y"] == [25, 45, 65, 85]
    assert mlgui("data", "train.csv", "--no-label", "--json").json["y"] is None
    assert mlgui("data", "train.csv", "--standardize", "--json").json["X"][0] == [-1, -1]
    assert len(mlgui("data", "train.csv", "--sample", 3, "--json").json["X"]) == 3


def test_standard_input(mlgui, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"1 2\n3 4\n")))
    assert mlgui("data", "-", "--json").json["X"] == [[1, 2], [3, 4]]


@pytest.mark.parametrize(
    "text", ["1,250;7\n2,500;8", "01/02/2024,7\n01/03/2024,8", "x,y\n1,5,2,5\n3,5,4,6"]
)
def test_each_question_names_flags_that_answer_it(mlgui, text):
    Path("f").write_text(text)
    remedy = re.search(r"\((--\w+) ([\w-]+)", mlgui("data", "f").refusal)
    assert len(mlgui("data", "f", *remedy.groups(), "--json").json["X"]) == 2


def test_run_gives_what_the_library_gives(mlgui):
    found = mlgui("run", "perceptron", "--set", "order=cyclic", "train.csv", "--json").json
    *_, last = algorithms.Perceptron(order="cyclic").steps(X, Y)
    assert (found["status"], found["steps"], found["metrics"]) == (
        "converged",
        last.index,
        last.metrics,
    )
    assert found["model"] == {"classes": ["A", "B"], "w": last.model.w.tolist(), "b": last.model.b}
    assert (found["predictions"], found["params"]["order"]) == (Y, "cyclic")


def test_a_hard_margin_and_a_test_file(mlgui):
    words = (
        "run",
        "svc",
        "train.csv",
        "--set",
        "C=inf",
        "--set",
        "kernel=linear",
        "--test",
        "test.csv",
    )
    found = mlgui(*words, "--json").json
    assert found["params"]["C"] == "inf"
    assert [*found["model"]["w"], found["model"]["b"]] == pytest.approx([0.5, 0, -1])
    assert (found["test"]["predictions"], found["test"]["metrics"]["errors"]) == (["A", "B"], 1)
    assert "Test points" in mlgui(*words).out


def test_a_model_can_be_given_back_as_init(mlgui):
    model = mlgui("run", "perceptron", "train.csv", "--json").json["model"]
    again = mlgui("run", "perceptron", "train.csv", "--init", json.dumps(model), "--json").json
    assert (again["steps"], again["model"]) == (0, model)


def test_trace(mlgui):
    found = mlgui("run", "perceptron", "train.csv", "--trace", "t.jsonl", "--json").json
    lines = [json.loads(line) for line in Path("t.jsonl").read_text().splitlines()]
    assert [line["index"] for line in lines] == list(range(found["steps"] + 1))
    assert (lines[-1]["model"], lines[-1]["metrics"]) == (found["model"], found["metrics"])


def test_standardised_regression_answers_in_the_users_units(mlgui):
    words = ("run", "svr", "line.csv", "--set", "kernel=linear", "--set", "epsilon=0.3")
    found = mlgui(*words, "--standardize", "--test", "line.csv", "--json").json
    assert found["scaling"] == {
        "means": [25],
        "deviations": [pytest.approx(125**0.5)],
        "target_mean": 55,
        "target_deviation": pytest.approx(500**0.5),
    }
    errors = np.array(found["predictions"]) - [25, 45, 65, 85]
    assert errors[0] == pytest.approx(0.3 * 500**0.5, rel=1e-3)  # on the edge of the tube
    rmse = pytest.approx(np.sqrt(np.mean(errors**2)))
    assert found["metrics"]["rmse"] == rmse == found["test"]["metrics"]["rmse"]


def test_clustering_scores_a_test_file(mlgui):
    words = ("run", "kmeans", "train.csv", "--set", "k=2", "--init", '{"centres": [[0,1],[4,1]]}')
    assert mlgui(*words, "--test", "test.csv", "--json").json["test"]["predictions"] == [0, 1]


def test_a_run_that_ends_badly_still_exits_well(mlgui):
    assert (
        mlgui("run", "perceptron", "--preset", "xor", "--set", "max_steps=5", "--json").json[
            "status"
        ]
        == "limit"
    )


@pytest.mark.parametrize("preset", PRESETS.values(), ids=PRESETS)
def test_a_preset_is_the_same_on_the_canvas_and_in_a_command(preset):
    parser = ArgumentParser()
    options.add_data_arguments(parser)
    options.add_set_argument(parser)
    args = parser.parse_args(["--preset", preset.id])
    for task in preset.tasks:
        setup = described(args, first_for(task)).scene.experiments[0].setup
        shown, used = setup.points, reading.plan(args, task).dataset().points()
        assert setup.table.tolist() == used.values.tolist()
        assert shown.labels.tolist() == used.labels.tolist()


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("perceptorn train.csv", "Did you mean 'perceptron'"),
        ("perceptron", "either a data file or --preset"),
        ("perceptron nowhere.csv", "nowhere.csv: There is no such file"),
        ("perceptron .", "folder"),
        ("perceptron --preset sine", "no classes"),
        ("perceptron train.csv --set rate", "NAME=VALUE"),
        ("perceptron train.csv --set rate=-1", "above 0"),
        ("perceptron train.csv --init [1]", "JSON object"),
        ("perceptron train.csv --label x --no-label", "only one"),
        ("perceptron train.csv --separator ab", "--separator takes"),
        ("perceptron train.csv --sample 0", "--sample"),
        ("perceptron train.csv --test line.csv", "line.csv: The training file's column 'y'"),
        ("perceptron train.csv --trace train.csv", "holds the data"),
        ("perceptron train.csv --trace no/such/folder", "Cannot write"),
    ],
)
def test_refusals(mlgui, words, said):
    assert said in mlgui("run", *words.split(), "--json").refusal
    assert Path("train.csv").read_text().startswith("x,y,kind")


def test_progress_shows_only_on_a_terminal(mlgui, monkeypatch):
    monkeypatch.setattr(ProgressLine, "EVERY", 0)
    assert mlgui("run", "perceptron", "train.csv").err == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    shown = mlgui("run", "perceptron", "train.csv").err
    assert "\rstep 1  errors" in shown
    assert shown.endswith(" \r")
