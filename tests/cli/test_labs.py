import pytest
from PIL import Image

from mlgui.course.labs.catalogue import LABS

pytestmark = pytest.mark.usefixtures("quick_type")


def test_list_shows_the_labs(mlgui):
    assert [lab["id"] for lab in mlgui("list", "--json").json["labs"]] == list(LABS)
    assert "feature-space" in mlgui("list").out


@pytest.mark.parametrize("id", LABS)
@pytest.mark.thorough
def test_render_draws_each_lab(mlgui, qapp, id):
    assert mlgui("render", "--lab", id, "-o", "lab.png", "--size", "900x600").code == 0
    with Image.open("lab.png") as picture:
        assert len(picture.getcolors(1 << 20)) > 300


def test_render_takes_values_and_the_whole_window(mlgui, qapp):
    def drawn(*words):
        assert mlgui("render", "--lab", "projection", "--window", "-o", "a.png", *words).code == 0
        with Image.open("a.png") as picture:
            assert picture.size == (1440, 900)
            return picture.tobytes()

    assert drawn() != drawn("--set", "x=0,0")


def test_a_lab_with_steps_is_animated(mlgui, qapp):
    words = "--lab", "feature-space", "--step", 2, "--size", "900x600"
    assert mlgui("render", *words, "-o", "a.gif").code == 0
    with Image.open("a.gif") as picture:
        assert picture.n_frames == 3


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--lab gausian", "Did you mean 'gaussian'"),
        ("--lab bayes --set prior=0.5", "Did you mean 'prior_1'"),
        ("--lab bayes --set sigma_1=0", "at least 0.2"),
        ("--lab bayes --step 0", "has no steps"),
        ("--lab bayes -o a.gif", "has no steps"),
        ("--lab bayes --inside Posterior", "Prior and posterior"),
        ("--lab bayes svc", "no algorithm and no data"),
        ("--lab bayes --sheet 2", "no algorithm and no data"),
        ("", "Say what to draw"),
    ],
)
def test_refusals(mlgui, tmp_path, words, message):
    assert message in mlgui("render", "-o", "a.png", *words.split()).refusal
    assert not list(tmp_path.iterdir())
