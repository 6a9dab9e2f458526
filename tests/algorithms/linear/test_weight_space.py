import numpy as np
import pytest

import algorithms
from algorithms.core.marks import Contour, Path
from tests.support.runs import context, preset_data


def placed(model, x, y):
    """The model with its two plotted weights replaced."""
    fields = model.fields()
    if "coefficients" in fields:
        return {"coefficients": [y, x, *model.coefficients[2:]]}
    w = model.w.copy()
    np.atleast_2d(w)[0, :2] = x, y
    return fields | {"w": w}


@pytest.mark.parametrize(
    ("id", "preset", "metric", "parameters"),
    [
        ("linear-regression", "line", "loss", {"solver": "gd", "penalty": 4}),
        ("linear-regression", "sine", "loss", {"solver": "sgd", "degree": 2, "rate": 0.01}),
        ("logistic", "overlapping", "loss", {"solver": "gd", "degree": 2}),
        ("logistic", "blobs", "loss", {}),
        ("perceptron", "overlapping", "criterion", {}),
    ],
)
def test_the_contours_are_the_objectives_and_the_path_is_the_runs(id, preset, metric, parameters):
    learner = algorithms.create(id, max_steps=4, **parameters)
    data = preset_data(learner.task, preset)
    steps = list(learner.steps(*data))
    presenter, m = context(steps, -1)
    marks = presenter.insides(m)["Weight space"]().marks

    contour = next(mark for mark in marks if isinstance(mark, Contour))
    box, size = contour.box, len(contour.values)
    xs, ys = np.linspace(box.left, box.right, size), np.linspace(box.bottom, box.top, size)
    cells = np.random.default_rng(0).integers(size, size=(8, 2))
    starts = [next(learner.steps(*data, init=placed(m.model, xs[j], ys[i]))) for i, j in cells]
    objective = [start.metrics[metric] for start in starts]
    # Contours are the same for any rising straight-line function of the objective.
    assert np.corrcoef(objective, contour.values[*cells.T])[0, 1] == pytest.approx(1, abs=1e-12)

    path = next(mark for mark in marks if isinstance(mark, Path)).xy
    name = learner.starts_from[0]
    for step, place in zip(steps[:-1], path[:4], strict=True):
        assert np.array_equal(placed(step.model, *place)[name], step.model.fields()[name])
