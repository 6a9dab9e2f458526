from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import multivariate_normal
from sklearn.cluster import KMeans
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures

from algorithms import InputError, create
from algorithms.core.marks import Box, Path
from algorithms.core.viewport import Viewport
from algorithms.registry import ALGORITHMS
from mlgui.document.experiment import Setup
from mlgui.document.points import Points
from mlgui.document.presets import find_preset
from mlgui.engine.studies import bootstrap
from mlgui.engine.studies.assessment import Result, assess, leaders
from mlgui.engine.studies.fitting import Sample
from mlgui.engine.studies.grid import read_values, suggested_values, usual_names
from mlgui.engine.studies.resampler import Resampler, ResampleRequest
from mlgui.engine.studies.sweep import assess_cell
from mlgui.engine.studies.validation import SCORES, folds_of, percent
from mlgui.engine.worker import Inline

BOX = Box(-6, 6, -5, 5)


def setup_of(algorithm, preset=None, every=1, **parameters):
    points = find_preset(preset or ALGORITHMS[algorithm].preset).recipe().points()
    kept = Points.of(points.values[::every], points.labels[::every], points.classes)
    return Setup.of(kept, algorithm, **parameters)


def overlay_of(setup, resamples):
    replies = []
    runner = Inline(Resampler, replies.append)
    runner.send(Viewport(BOX))
    runner.send(ResampleRequest(1, setup, resamples, 0))
    return replies[-1]


def refits_of(algorithm, sample, count):
    refits, drawn = [], [bootstrap.resample(sample, 0, k) for k in range(count)]
    for rows in drawn:
        refits.append(bootstrap.refit(algorithm, sample, rows, refits[0] if refits else None))
    return refits, drawn


@pytest.mark.parametrize("folds", [2, 3, 5, 7, 33])
def test_folds_are_even_in_size_and_in_every_class_and_the_same_each_time(folds):
    y = np.random.default_rng(0).permutation(np.repeat(["a", "b", "c"], [20, 9, 4]))
    sample = Sample.of("classify", np.arange(33.0)[:, None], y)
    fold = folds_of(sample, folds)
    for rows in (y == "a", y == "b", y == "c", slice(None)):
        assert np.ptp(np.bincount(fold[rows], minlength=folds)) <= 1
    assert np.array_equal(fold, folds_of(sample, folds))
    assert not np.array_equal(fold, sample.deal(folds, seed=1))


def test_folds_that_cannot_be_made_are_refused():
    X = np.arange(6.0)[:, None]
    with pytest.raises(InputError, match="Use at most 6 folds"):
        folds_of(Sample.of("cluster", X, None), 7)
    with pytest.raises(InputError, match="Class b has only one point"):
        folds_of(Sample.of("classify", X, list("aaaaab")), 3)
    assert len(folds_of(Sample.of("classify", X, list("aaaccb")), 3)) == 6


def test_standardised_clustering_is_scored_in_the_users_units():
    random = np.random.default_rng(1)
    X = (random.normal(size=(40, 2)) + np.repeat([[0, 0], [12, 12]], 20, axis=0)) * [1, 300] + 50
    sample = Sample.of("cluster", X, None)
    fold = folds_of(sample, 4)
    likelihood, sse, on = 0, 0, {"standardize": True}
    for k in range(4):
        seen, unseen = X[fold != k], X[fold == k]
        likelihood += multivariate_normal(seen.mean(0), np.cov(seen.T, ddof=0)).logpdf(unseen).sum()
        sse -= KMeans(2, n_init=3, random_state=0).fit(seen).score(unseen)
    assert assess(create("gaussian-ml", **on), sample, fold).validation == pytest.approx(likelihood)
    assert assess(create("kmeans", k=2, **on), sample, fold).validation == pytest.approx(sse)


def test_the_best_follows_the_scores_direction_and_ignores_failures():
    def results(score):
        scored = {k: Result(score, 0, value) for k, value in {3: 0.5, 1: 0.5, 2: 0.9}.items()}
        return {0: Result(error="no"), **scored}

    assert leaders(results(SCORES[0])) == [2]
    assert leaders(results(SCORES[1])) == [1, 3]


@pytest.mark.parametrize("id", ALGORITHMS)
@pytest.mark.thorough
def test_every_algorithm_can_be_swept_and_resampled(id):
    algorithm = create(id)
    assert usual_names(algorithm)
    for name, parameter in algorithm.parameters().items():
        values = suggested_values(parameter, getattr(algorithm, name))
        assert 2 <= len(values) <= 6 or values == tuple(parameter.options), name
        assert read_values(name, parameter, ", ".join(map(parameter.text, values))) == values

    quick = {"epochs": 20} if "epochs" in algorithm.values() else {}
    setup = replace(setup_of(id, every=2, **quick), standardise=True, held_out=0.2)
    sample = Sample.on_canvas(setup)
    fold = folds_of(sample, 2)
    pictured = assess_cell(setup, sample, fold, Viewport(BOX, 24))
    plain = assess(create(id, **quick, standardize=True), sample, fold)
    assert not pictured.error and pictured.marks
    assert (pictured.train, pictured.validation) == pytest.approx(
        (plain.train, plain.validation), rel=1e-2
    )

    overlay = overlay_of(setup, 4)
    assert "failed" not in overlay.trouble and "(variance)" in overlay.words
    assert len({mark.legend for mark in overlay.marks}) == 2


def test_held_out_points_take_no_part_in_a_sweep():
    setup = replace(setup_of("logistic"), held_out=0.3)
    held = setup.points.held_out(0.3)
    assert np.array_equal(Sample.on_canvas(setup).X, setup.points.values[~held])


def test_the_curves_and_the_split_of_the_error_agree_with_scikit_learn():
    setup = replace(setup_of("linear-regression", "sine", degree=3), standardise=True)
    sample = Sample.on_canvas(setup)
    refits, drawn = refits_of(setup.learner(), sample, 12)
    theirs = [
        make_pipeline(PolynomialFeatures(3), LinearRegression()).fit(sample.X[r], sample.y[r])
        for r in drawn
    ]
    parts = []
    for n, t in enumerate(sample.y):
        y = [m.predict(sample.X[[n]])[0] for m, r in zip(theirs, drawn, strict=True) if n not in r]
        if len(y) > 1:
            parts.append([np.var(y), (np.mean(y) - t) ** 2, np.mean((np.array(y) - t) ** 2)])
    spread = bootstrap.bias_variance(sample, refits)
    assert [spread.variance, spread.bias, spread.error] == pytest.approx(np.mean(parts, axis=0))
    assert spread.error == pytest.approx(spread.bias + spread.variance)

    *thin, mean = overlay_of(setup, 12).marks
    curves = np.array([model.predict(mean.xy[:, :1]) for model in theirs])
    assert np.array([path.xy[:, 1] for path in thin]) == pytest.approx(curves)
    assert mean.xy[:, 1] == pytest.approx(curves.mean(axis=0))


def test_votes_are_counted_among_the_fits_that_missed_a_point():
    sample = Sample.of("classify", np.zeros((3, 1)), list("aab"))
    votes = {"aba": [1, 1, 1], "abb": [1, 1, 0], "bbb": [1, 0, 0], "bba": [0, 0, 0]}
    refits = [
        bootstrap.Refit(None, np.array(unseen, bool), np.array(list(calls), dtype=object))
        for calls, unseen in votes.items()
    ]
    # Point 1 gets a, a, b; point 2 gets b, b; point 3 has one judge and is left out.
    spread = bootstrap.bias_variance(sample, refits)
    assert (spread.points, spread.variance, spread.bias, spread.error) == pytest.approx(
        (2, 1 / 6, 1 / 2, 2 / 3)
    )


def test_the_mean_vote_runs_where_the_fits_are_evenly_split():
    setup = replace(setup_of("logistic", "overlapping"), standardise=True)
    refits, _ = refits_of(setup.learner(), Sample.on_canvas(setup), 9)
    *_, vote = overlay_of(setup, 9).marks
    assert isinstance(vote, Path) and vote.legend == "their mean vote"
    along = vote.xy[-1] - vote.xy[0]
    aside = 0.05 * np.array([-along[1], along[0]]) / np.hypot(*along)
    shares = [
        np.mean([r.fitted.model.predict(vote.xy + step) == "B" for r in refits], axis=0)
        for step in (aside, -aside)
    ]
    assert np.all((shares[0] > 0.5) != (shares[1] > 0.5))


def test_clusters_that_differ_only_in_their_numbering_do_not_vary():
    X = np.random.default_rng(0).normal(size=(45, 2)) + np.repeat(np.eye(3, 2) * 80, 15, axis=0)
    sample = Sample.of("cluster", X, None)
    refits = []
    for k in range(8):
        rows = bootstrap.resample(sample, 0, k)
        refits.append(bootstrap.refit(create("kmeans", seed=k), sample, rows, [*refits, None][0]))
    assert len({tuple(r.fitted.model.predict(X)) for r in refits}) > 2
    assert bootstrap.bias_variance(sample, refits).variance == 0
    corners = Viewport(Box(0, 80, 0, 80), resolution=2)
    assert len({r.edges(corners).argmax(axis=-1)[0].tobytes() for r in refits}) == 1


def test_only_a_perfect_score_is_written_as_one():
    texts = [percent(share) for share in (0, 1e-5, 2 / 3, 1 - 1e-5, 1)]
    assert texts == ["0%", "0.001%", "66.7%", "99.999%", "100%"]


def test_a_share_is_rounded_as_on_paper():
    assert [percent(share) for share in (13 / 16, 1 / 16, 23 / 80)] == ["81.3%", "6.3%", "28.8%"]


def test_a_stiff_model_has_bias_and_a_supple_one_has_variance():
    sample = Sample.on_canvas(setup_of("linear-regression", "sine"))
    stiff, supple = (
        bootstrap.bias_variance(
            sample, refits_of(create("linear-regression", degree=d), sample, 20)[0]
        )
        for d in (1, 12)
    )
    assert stiff.bias > 10 * stiff.variance and supple.variance > max(supple.bias, stiff.variance)
