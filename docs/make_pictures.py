"""Remakes the pictures in docs/pictures. Run it as `python dev.py pictures [NAME...]`."""

import shlex
import subprocess
import sys
from pathlib import Path

from PIL import Image

from mlgui.app.launch import settle
from mlgui.app.offscreen import offscreen_window
from mlgui.document.experiment import Experiment, Setup
from mlgui.document.points import Points
from mlgui.document.presets import find_preset
from mlgui.document.scene import Scene
from mlgui.export.figure import Figure
from mlgui.export.palette import paletted
from mlgui.export.pictures import png

FOLDER = Path(__file__).resolve().parent / "pictures"
MAIN = FOLDER.parents[1] / "main.py"
SMALL, INSIDE = "--size 800x520", "--size 560x520 --inside"
MOONS = "svc --preset moons --set C=5 --set gamma=0.3"

# Each picture, and the arguments of `mlgui render` that draw it.
PICTURES = {
    "window.png": f"{MOONS} --step 18 --window",
    "training.gif": f"gmm --preset stretched {SMALL}",
    "perceptron.png": "perceptron --step 3 --size 800x620",
    "logistic.png": "logistic --preset circles --set degree=2 --size 800x620",
    "polynomial.png": f"linear-regression --preset sine --set degree=5 {SMALL}",
    "rbf.png": f"rbf-network {SMALL}",
    "network.png": "mlp --step 100 --size 800x620",
    "network-inside.png": f"mlp --step 100 {INSIDE} Network",
    "kmeans.png": f"kmeans --set seeding=random --step 3 {SMALL}",
    "gmm.png": f"gmm --preset stretched {SMALL}",
    "bayes.png": f"gaussian-bayes --preset iris --set covariance=full {SMALL}",
    "fisher.png": f"fisher {SMALL}",
    "svm-smo.png": f"{MOONS} --step 6 --window",
    "svm-ovr.png": f"svc --preset blobs --set kernel=linear --set multiclass=ovr {SMALL}",
    "svm-tube.png": f"svr --preset sine {SMALL}",
    "rvm.png": f"rvm-regression --preset sinc {SMALL}",
    "digits.png": "svc --preset digits --held-out 25 --window --size 1280x800",
    "lab-gradient.png": "--lab gradient --step 8 --window --size 1280x800",
    "lesson.png": "--lesson dual --page 2 --step 1 --window --size 1280x720",
}


def draw_preview(path: Path) -> None:
    with offscreen_window(Scene.of_preset("moons", "svc"), (1440, 900)) as window:
        window.files.importer.preview(find_preset("penguins").path)
        settle(window)
        assert window.files.importer.dialog is not None
        path.write_bytes(png(Figure.of(window.files.importer.dialog)))


def draw_exercise(path: Path) -> None:
    points = Points.of([[3, 1], [5, 3], [0, 2], [1, -1]], [1, 1, 0, 0])
    scene = Scene((Experiment(Setup.of(points, "svc", kernel="linear", C="inf")),))
    with offscreen_window(scene, (1280, 800), docks=True) as window:
        window.commands["to end"].trigger()
        settle(window)
        path.write_bytes(png(Figure.of(window)))


DIALOGS = {
    "preview.png": draw_preview,
    "exercise.png": draw_exercise,
}  # which `mlgui render` cannot open
NAMES = [*PICTURES, *DIALOGS]


def make(name: str) -> None:
    path = FOLDER / name
    render = [sys.executable, str(MAIN), "render", "-o", str(path)]
    if name in DIALOGS:
        DIALOGS[name](path)
    elif subprocess.call([*render, *shlex.split(PICTURES[name])]):
        sys.exit(f"Could not draw {name}.")
    if path.suffix == ".png":
        with Image.open(path) as picture:
            fewer_colours = paletted([picture])[0]
        fewer_colours.save(path, optimize=True)
    print(f"{name}: {path.stat().st_size / 1000:.0f} kB", flush=True)


if __name__ == "__main__":
    for stranger in sorted(set(sys.argv[1:]) - set(NAMES)):
        sys.exit(f"There is no picture {stranger}. Choose from: {', '.join(NAMES)}.")
    for wanted in sys.argv[1:] or NAMES:
        make(wanted)
