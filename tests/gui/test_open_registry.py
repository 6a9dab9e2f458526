"""A learner that joins at run time, with no presenter."""

from dataclasses import dataclass

import numpy as np
import pytest

from algorithms import InputError, Perceptron, registry
from algorithms.core.algorithm import Algorithm
from algorithms.core.marks import Contour, Path
from algorithms.core.model import Classifier
from algorithms.core.state import State
from mlgui.document.saved import SavedScene
from mlgui.scenes.reading import scene_from_text
from mlgui.scenes.writing import scene_text
from tests.support.user import Key


@dataclass(frozen=True, eq=False, kw_only=True)
class Line(Classifier):
    w: np.ndarray

    def output(self, X):
        return X @ self.w


@dataclass(frozen=True, eq=False, kw_only=True)
class Sum(State):
    w: np.ndarray


@dataclass(frozen=True, kw_only=True)
class Hebb(Algorithm):
    id, title, summary = "hebb", "Hebb's rule", "Adds t x for each point in turn."
    task, preset = "classify", "overlapping"

    def start(self, data, init=None):
        return Sum(w=np.zeros(data.p))

    def advance(self, data, state, choice=None):
        n = state.index
        state = state.then("add", (n,), w=state.w + data.t[n] * data.X[n])
        return state.ended("converged", "Done.") if n == data.N - 1 else state

    def model(self, data, state):
        return Line(p=data.p, classes=data.classes, w=state.w)


@pytest.fixture
def hebb():
    registry.register(Hebb)
    yield
    del registry.ALGORITHMS["hebb"]


def test_it_is_drawn_scored_plotted_and_saved(hebb, launch):
    user = launch("hebb")
    user.key(Key.Key_End)
    X, t = user.points.values, 2 * user.points.labels - 1
    errors = np.count_nonzero(np.sign(X @ (t @ X)) != t)
    assert f"{errors} of 100 wrong" in user.window.status.state_line.text()
    assert any(isinstance(mark, Contour) for mark in user.canvas.marks)
    curves = [mark.xy for mark in user.window.progress.plot.marks if isinstance(mark, Path)]
    assert max(curves, key=len)[-1].tolist() == [100, errors]
    user.command("code")
    assert "data.t[n] * data.X[n]" in user.window.code.panel.page.toPlainText()
    again = scene_from_text(scene_text(SavedScene(user.bench.scene, 100)), "hebb.mlgui")
    assert again.scene.experiments[0].setup.algorithm == "hebb"


def test_a_built_in_id_cannot_be_taken():
    with pytest.raises(InputError, match="built-in"):
        registry.register(Perceptron)
