"""The window standardises where the defaults need it, openly, and fits nothing to test points."""

import numpy as np
import pytest
from PySide6.QtGui import QGuiApplication
from sklearn.decomposition import PCA

from algorithms import create
from mlgui.document.saved import SavedScene
from mlgui.document.scene import Scene
from mlgui.engine.studies.fitting import Sample
from mlgui.scenes.reading import scene_from_text
from mlgui.scenes.writing import scene_text
from tests.support.runs import preset_data
from tests.support.user import Key, Modifier, scene_of


def ticked(user):
    assert user.window.data.standardise.isChecked() == user.bench.setup.standardise
    return user.bench.setup.standardise


def test_penguins_tick_standardise_step_zero_says_why_and_one_click_undoes_it(launch):
    user = launch("mlp")
    assert not ticked(user)
    user.pick(user.window.data.chooser, "Palmer penguins")
    assert ticked(user)
    assert "far from unit size" in user.window.step.ending.text().replace("\xa0", " ")
    user.key(Key.Key_End)
    assert user.frame.metrics["errors"] < 15
    *_, library = create("mlp").steps(*preset_data("classify", "penguins"))
    assert user.frame.metrics == pytest.approx(library.metrics)

    user.press(user.window.data.standardise)
    assert not ticked(user) and user.step == 0 and not user.window.step.ending.text()
    user.click((45, 17))
    user.pick(user.window.algorithm.chooser, "Support vector machine")
    assert not ticked(user)


def test_it_follows_the_points_and_the_algorithm_but_never_a_slider(launch):
    user = launch(Scene.of_preset("penguins", "perceptron"))
    assert not ticked(user)
    user.pick(user.window.algorithm.chooser, "Support vector machine")
    for name in ("gamma", "C"):
        slider = user.window.algorithm.form.entries[name].slider
        slider.setFocus()
        user.key(Key.Key_Right, times=3)
        assert ticked(user)
    assert user.bench.setup.parameters["gamma"] != 0.5
    user.click((45, 17))
    assert ticked(user)
    user.key(Key.Key_PageDown, times=3)
    user.pick(user.window.algorithm.form.entries["kernel"].chooser, "Linear")
    assert not ticked(user) and user.step == 0
    user.undo()
    assert ticked(user)
    user.pick(user.window.data.chooser, "Two moons")
    assert not ticked(user)


def test_a_slider_does_not_turn_it_on_either(launch):
    user = launch(Scene.of_preset("penguins", "svc", gamma=0.1))
    user.set("gamma", "0.5")
    assert not ticked(user)


def test_typed_points_are_standardised_and_drawn_ones_are_not(launch):
    user = launch(scene_of(algorithm="svc"))
    for k, xy in enumerate([(1, 1), (1.2, 1.1), (-3, 1), (3.5, -2.5)]):
        user.key(Key.Key_1 if k % 2 else Key.Key_2)
        user.click(xy)
        assert not ticked(user)
    user.bench.edit_points(lambda points: points.added([[25, 30000]], 0), "Type a point")
    user.wait()
    assert ticked(user)


@pytest.mark.parametrize("standardize", ["auto", True, False])
@pytest.mark.parametrize("id", ["svc", "perceptron"])
def test_a_saved_scene_opens_as_it_was(id, standardize):
    scene = Scene.of_preset("penguins", id, standardize=standardize)
    back = scene_from_text(scene_text(SavedScene(scene)), "a").scene.reconsidered()
    assert back.experiments[0].setup.standardise == scene.experiments[0].setup.standardise


def test_a_useless_model_is_not_called_converged(launch):
    user = launch(scene_of([[25, 3e4], [30, 4e4], [45, 9e4], [50, 8e4]], [0, 0, 1, 1], "svc"))
    user.press(user.window.data.standardise)
    user.key(Key.Key_End)
    assert user.window.status.state_line.text().startswith("Only memorised its points")
    assert user.window.step.ending.text().startswith("The model can only memorise")


def test_points_that_early_stopping_watched_are_called_validation(launch):
    user = launch(Scene.of_preset("moons", "mlp", epochs=5))
    user.bench.set_held_out(0.3)
    user.wait()
    assert "held out: " in user.window.status.state_line.text()
    user.bench.set_parameter("early_stopping", True)
    user.key(Key.Key_Right, times=2)
    user.bench.set_parameter("early_stopping", False)  # too late: they have had their say
    user.wait()
    words = user.window.status.state_line.text()
    assert "validation: " in words and "held out" not in words


def test_components_are_fitted_without_the_held_out_points_or_the_fold(launch):
    X = np.random.default_rng(0).normal(size=(30, 6)).round(3)
    rows = (",".join([*map(str, x), "ab"[n % 2]]) for n, x in enumerate(X))
    QGuiApplication.clipboard().setText("\n".join(rows))
    user = launch("logistic")
    user.key(Key.Key_V, Modifier.ControlModifier)
    dialog = user.window.files.importer.dialog
    user.press(dialog.form.components)
    user.press(dialog.take)
    reopened = scene_from_text(scene_text(SavedScene(user.bench.scene)), "a").scene.holding_out(0.3)
    user.type(user.window.data.split.entries["held_out"].field, "30")

    held = user.bench.setup.held
    oracle = np.abs(PCA(2).fit(X[~held]).transform(X))
    assert np.abs(user.points.values) == pytest.approx(oracle)
    assert np.abs(reopened.experiments[0].setup.points.values) == pytest.approx(oracle)
    fold = np.arange(np.count_nonzero(~held)) < 5
    _, scored = Sample.on_canvas(user.bench.setup).split(fold)
    oracle = PCA(2).fit(X[~held][~fold]).transform(X[~held][fold])
    assert np.abs(scored.X) == pytest.approx(np.abs(oracle))
