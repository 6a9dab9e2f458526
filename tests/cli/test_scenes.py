import json
from argparse import ArgumentParser

import pytest
from PIL import Image, ImageChops

from mlgui.cli import window
from mlgui.cli.scenes import described
from mlgui.document.experiment import END
from mlgui.scenes.writing import write_scene
from tests.support.scenes import eventful_scene, small_scene, traced, with_states


@pytest.mark.parametrize(
    "words",
    [
        "svc --preset penguins --standardize --set C=10",
        "svr --preset faithful --standardize",
        "gmm --preset faithful --set k=2",
        'perceptron --preset separable --init {"w":[1,0],"b":2}',
    ],
)
def test_a_saved_run_runs_again_to_the_same_report(mlgui, words):
    first = mlgui("run", *words.split(), "--save", "a.mlgui", "--json").json
    again = mlgui("run", "a.mlgui", "--json").json
    assert again | {"notes": 0} == first | {"notes": 0}
    assert not any("replay" in note for note in again["notes"])


def test_a_comparison_reports_both_runs_with_their_interventions(mlgui, tmp_path):
    scene = eventful_scene()
    write_scene(tmp_path / "a.mlgui", with_states(scene, 3))
    report = mlgui("run", "a.mlgui", "--json").json
    trace = traced(scene.experiments[0], END)
    assert (report["steps"], report["params"]["C"]) == (trace.head, "inf")
    assert report["model"]["b"] == trace.at(END)[2].model.fields()["b"]
    assert len(report["predictions"]) + len(report["test"]["predictions"]) == 16
    assert report["comparison"]["algorithm"] == "perceptron"
    assert "Perceptron" in mlgui("run", "a.mlgui").out


def test_what_a_scene_cannot_do_is_refused(mlgui, tmp_path):
    (tmp_path / "wide.csv").write_text("1,2,3,a\n4,5,7,b\n")
    (tmp_path / "bad.mlgui").write_text("{")
    assert "holds the data" in mlgui("run", "svc", "wide.csv", "--save", "wide.csv").refusal
    assert "Cannot write" in mlgui("run", "svc", "--preset", "xor", "--save", "no/a.mlgui").refusal
    assert "Leave out --set" in mlgui("run", "bad.mlgui", "--set", "C=1").refusal
    assert "is a scene" in mlgui("run", "svc", "bad.mlgui").refusal
    assert "gone.mlgui: There is no such file" in mlgui("run", "gone.mlgui").refusal
    for command in (["run"], ["render", "-o", "a.png"]):
        assert "bad.mlgui is damaged" in mlgui(*command, "bad.mlgui").refusal


def test_a_scene_is_drawn_at_its_own_step(mlgui, tmp_path, qapp):
    write_scene(tmp_path / "a.mlgui", with_states(small_scene("svc", "moons"), 3))
    for name, step in (("own", ()), ("3", ("--step", 3)), ("4", ("--step", 4))):
        assert mlgui("render", "a.mlgui", "-o", f"{name}.png", "--size=700x500", *step).code == 0
    own, third, fourth = (Image.open(tmp_path / f"{n}.png").convert("RGB") for n in ("own", 3, 4))
    assert ImageChops.difference(own, third).getbbox() is None
    assert ImageChops.difference(own, fourth).getbbox() is not None


@pytest.mark.parametrize(
    ("text", "flags", "task", "axes", "size"),
    [
        ("a,b,c,kind\n1,2,,x\n3,4,5,y\n,1,1,y\n", ["--columns=a,b"], "classify", ("a", "b"), 2),
        ("a,b\n1.5,2.5\n3,4.5\n", [], "cluster", ("a", "b"), 2),
        ("a,b\n1.5,2.5\n3,4.5\n", ["--target", "a"], "regress", ("b", "a"), 2),
        ("x,t\n1.5,2.5\n3,4.5\n", [], "regress", ("x", "t"), 2),
        ("x,t\n1.5,2.5\n3,4.5\n", ["--no-label"], "cluster", ("x", "t"), 2),
    ],
)
def test_a_file_opens_in_the_mode_that_suits_it(tmp_path, text, flags, task, axes, size):
    (tmp_path / "a.csv").write_text(text)
    parser = ArgumentParser()
    window.add_arguments(parser)
    saved = described(parser.parse_args([str(tmp_path / "a.csv"), *flags]), None)
    setup = saved.scene.experiments[0].setup
    assert (setup.task, setup.names, setup.complete.sum()) == (task, axes, size)
    assert ("Skipped 1 row" in " ".join(saved.notes)) == (task == "classify")


def test_an_algorithm_from_a_later_release_is_not_called_damage(mlgui, tmp_path):
    assert mlgui("run", "perceptron", "--preset", "moons", "--save", "a.mlgui").code == 0
    path = tmp_path / "a.mlgui"
    scene = json.loads(path.read_text())
    scene["runs"][0]["setup"]["algorithm"] = "forest"
    for writer, words in (("99.0.0", "newer mlgui, 99.0.0"), ("0.0.1", "damaged"), (7, "damaged")):
        path.write_text(json.dumps(scene | {"saved_by": writer}))
        assert words in mlgui("run", "a.mlgui").refusal


def test_the_scene_is_not_written_over_the_trace(mlgui, tmp_path):
    words = "run", "perceptron", "--preset", "moons", "--trace", "out", "--save", "./out"
    assert "its own file" in mlgui(*words).refusal
    assert not list(tmp_path.iterdir())
