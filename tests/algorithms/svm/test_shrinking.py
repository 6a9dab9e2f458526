"""Setting multipliers aside changes neither the numbers that are shown nor the optimum."""

from itertools import pairwise

import numpy as np
import pytest
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC, SVR

import algorithms
from algorithms.core.state import State
from mlgui.scenes import states
from tests.support.runs import context, last, preset_data, same

X, y = preset_data("classify", "overlapping", 600)
SETTINGS = {"C": 30, "gamma": 0.5}


@pytest.fixture(scope="module")
def steps():
    return list(algorithms.SVC(**SETTINGS).steps(X, y))


@pytest.fixture(scope="module")
def shrunk(steps):
    """A step in the middle of a stretch with multipliers set aside."""
    return steps[next(step.index for step in steps if step.state.shrunk) + 20]


def test_every_error_is_right_at_every_step(steps):
    K, t = rbf_kernel(X, gamma=0.5), steps[0].data.t
    a, errors = (np.array([getattr(s.state, name) for s in steps]) for name in ("a", "errors"))
    assert sum(step.state.shrunk is not None for step in steps) > len(steps) / 2
    np.testing.assert_allclose(errors, (a * t) @ K - t, rtol=0, atol=1e-10)


def test_only_what_violates_nothing_is_set_aside_and_the_rule_chooses_among_the_rest(steps):
    K, t = rbf_kernel(X, gamma=0.5), steps[0].data.t
    for before, after in pairwise(step.state for step in steps):
        if before.shrunk is None:
            continue
        a, E, (i, j) = before.a, before.errors, after.working
        up, down = np.where(t > 0, a < 30, a > 0), np.where(t > 0, a > 0, a < 30)
        kept = np.isin(np.arange(len(X)), before.shrunk.kept)
        if before.shrunk.a is a:
            assert E[up & ~kept].min() > E[down].max()
            assert E[down & ~kept].max() < E[up].min()
        gains = np.maximum(E - E[i], 0) ** 2 / np.maximum(2 - 2 * K[i], 1e-12)
        assert kept[i] and kept[j] and E[i] == E[up & kept].min()
        assert gains[j] == pytest.approx(gains[down & kept].max())


def test_the_optimum_is_libsvms():
    ours = algorithms.SVC(tol=1e-8, **SETTINGS).fit(X, y)
    theirs = SVC(tol=1e-8, **SETTINGS).fit(X, y)
    np.testing.assert_allclose(ours.decision(X), theirs.decision_function(X), atol=2e-3)
    x, t = preset_data("regress", "sine", 300)
    fits = (kind(epsilon=0.1, tol=1e-8, **SETTINGS).fit(x, t) for kind in (algorithms.SVR, SVR))
    np.testing.assert_allclose(*(fit.predict(x) for fit in fits), atol=2e-3)


def test_a_run_goes_on_from_such_a_step_as_it_would_have(steps, shrunk):
    end = last(algorithms.SVC(**SETTINGS).steps(X, y, init=shrunk))
    assert np.array_equal(end.state.a, steps[-1].state.a)


@pytest.mark.parametrize("change", [{"C": 35}, {"solver": "chunking"}, {"tol": 0.002}], ids=str)
def test_other_settings_reach_their_own_optimum_from_such_a_step(shrunk, change):
    machine = algorithms.SVC(**SETTINGS | change)
    runs = (machine.begin(X, y, init, every_step=False) for init in (shrunk, None))
    ends = [training.step(last(states)) for training, states in runs]
    assert ends[0].status == "converged"
    assert ends[0].metrics["dual"] == pytest.approx(ends[1].metrics["dual"], rel=1e-5)


def test_a_user_may_still_choose_one_that_is_set_aside(steps):
    """Some do come to violate KKT while they are out of sight."""
    t = steps[0].data.t
    for step in (step for step in steps if step.state.shrunk):
        a, E = step.state.a, step.state.errors
        aside = np.setdiff1d(np.flatnonzero((a == 0) & (t > 0)), step.state.shrunk.kept)
        free = np.flatnonzero((a > 0) & (a < 30))
        i, j = int(aside[E[aside].argmin()]), int(free[E[free].argmax()])
        if E[i] < E[j]:
            break
    run = list(algorithms.SVC(**SETTINGS).steps(X, y, init=step, choices={1: (i, j)}))
    assert run[1].state.a[i] > 0 and run[-1].status == "converged"
    assert run[-1].metrics["dual"] == pytest.approx(steps[-1].metrics["dual"], rel=1e-5)


def test_the_step_says_how_many_are_set_aside(steps, shrunk):
    presenter, ctx = context(steps, shrunk.index)
    text = presenter.explain(ctx).text
    aside = len(X) - len(shrunk.state.shrunk.kept)
    assert text.startswith(f"Shrinking has set aside {aside} multipliers. Of the rest, point ")


def test_a_scene_holds_such_a_step(shrunk):
    assert same(states.decoded(states.encoded(shrunk.state), State), shrunk.state)
