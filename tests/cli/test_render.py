import re

import pytest
from PIL import Image

from mlgui.document.saved import SavedScene
from mlgui.document.scene import Scene
from mlgui.scenes.writing import write_scene

SMALL = ("--size", "640x420")


def test_the_ending_picks_the_format(qapp, mlgui, tmp_path):
    for name, start in (("a.PNG", b"\x89PNG"), ("a.svg", b"<?xml"), ("a.pdf", b"%PDF")):
        assert mlgui("render", "perceptron", "--select", 17, "-o", name, *SMALL).code == 0
        assert (tmp_path / name).read_bytes().startswith(start)
    assert mlgui("render", "perceptron", "--select", 18, "-o", "b.png", *SMALL).code == 0
    assert (tmp_path / "b.png").read_bytes() != (tmp_path / "a.PNG").read_bytes()
    assert mlgui("render", "perceptron", "--step", 2, "-o", "a.gif", *SMALL).code == 0
    with Image.open(tmp_path / "a.gif") as gif:
        assert gif.n_frames >= 3


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (("-o", "a.jpg"), "End it in"),
        (("-o", "old.png", "--select", 0), "no point 0"),
        (("-o", "old.png", "--step", -1), "counts from 0"),
        (("-o", "old.png", "--inside", "Nothing"), "Inside view"),
        (("-o", "a.gif", "--size", "4000x4000"), "too large"),
        (("-o", "missing/a.png"), "folder that exists"),
    ],
)
def test_a_refusal_leaves_the_folder_as_it_was(qapp, mlgui, tmp_path, words, reason):
    (tmp_path / "old.png").write_text("old")
    assert reason in mlgui("render", "perceptron", *SMALL, *words).refusal
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("subject", [("perceptron",), ("--lesson", "perceptron")])
def test_a_step_past_the_end_draws_the_last_and_says_so(qapp, mlgui, tmp_path, subject):
    past = mlgui("render", *subject, "--step", 10**20, "-o", "past.png", *SMALL)
    assert (past.code, past.out) == (0, "")
    last = re.fullmatch(r"mlgui: This run ends at step (\d+), .*\n", past.err)[1]
    assert mlgui("render", *subject, "--step", last, "-o", "last.png", *SMALL) == (0, "", "")
    assert (tmp_path / "past.png").read_bytes() == (tmp_path / "last.png").read_bytes()


def test_a_gif_of_a_scene_saved_at_its_start_is_the_whole_run(qapp, mlgui, tmp_path):
    write_scene(tmp_path / "a.mlgui", SavedScene(Scene.of_preset("separable", "perceptron")))
    assert mlgui("render", "a.mlgui", "-o", "scene.gif", *SMALL) == (0, "", "")
    assert mlgui("render", "perceptron", "-o", "run.gif", *SMALL).code == 0
    assert (tmp_path / "scene.gif").read_bytes() == (tmp_path / "run.gif").read_bytes()
