from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline

from algorithms.core.marks import Box
from algorithms.core.metrics import SCORES
from algorithms.registry import ALGORITHMS
from mlgui.course.lessons.reading import course_lessons
from mlgui.document.experiment import END, Experiment, Setup
from mlgui.document.judging import Judging
from mlgui.document.points import Points
from mlgui.document.presets import Recipe
from mlgui.engine.evaluation import Counts, Ranking, balanced_accuracy, confusion_matrix
from mlgui.engine.frames import make_frame
from mlgui.engine.messages import FrameRequest, RunProgress
from mlgui.engine.studies.assessment import Result, leaders, standings, verdict
from mlgui.engine.studies.comparison import assess_setup
from mlgui.engine.studies.fitting import Sample
from mlgui.engine.studies.learning_curve import assess_size, first_rows, training_sizes
from mlgui.engine.studies.validation import folds_of
from mlgui.engine.trace import Trace


@pytest.mark.parametrize("places", [0, 1, 8])
def test_curves_agree_with_scikit_learn_whatever_the_ties(places):
    random = np.random.default_rng(places)
    t = random.random(300) < 0.15
    p = np.round(1 / (1 + np.exp(1 - 2 * t - random.normal(size=300))), places)
    ranking = Ranking.of(p, t)
    fpr, tpr, _ = metrics.roc_curve(t, p, drop_intermediate=False)
    assert ranking.roc() == pytest.approx(np.column_stack([fpr, tpr]))
    assert ranking.area() == pytest.approx(metrics.roc_auc_score(t, p))
    precision, recall, _ = metrics.precision_recall_curve(t, p)
    assert ranking.precision_recall() == pytest.approx(np.column_stack([recall, precision])[-2::-1])
    assert ranking.average_precision() == pytest.approx(metrics.average_precision_score(t, p))
    assert ranking.brier_score() == pytest.approx(metrics.brier_score_loss(t, p))
    found, claimed = calibration_curve(t, p, n_bins=10, strategy="uniform")
    assert ranking.calibration(10)[0] == pytest.approx(np.column_stack([claimed, found]))


@pytest.mark.parametrize(
    "scores", [[0.0], [3.0, 3.0], [1, np.nextafter(1, 0), 1e-300, 0], [1e300, -1e300, 0.31, 0.3]]
)
def test_every_place_on_a_curve_has_a_threshold(scores):
    ranking = Ranking.of(np.array(scores, float), np.arange(len(scores)) == 0)
    places = range(len(ranking.scores) + 1)
    assert [ranking.reaching(ranking.threshold_for(top)) for top in places] == list(places)


def test_figures_of_each_class_and_those_that_are_undefined():
    true, called = np.random.default_rng(0).integers(0, 4, (2, 80))
    called[called == 3] = 0
    matrix = confusion_matrix(true, called, 4)
    theirs = metrics.precision_recall_fscore_support(
        true, called, average=None, zero_division=np.nan
    )[:3]
    ours = [
        [r.value for r in (c.precision, c.recall, c.f1)]
        for c in (Counts.of(matrix, k) for k in range(4))
    ]
    assert ours == pytest.approx(np.transpose(theirs), nan_ok=True)
    assert balanced_accuracy(matrix) == pytest.approx(metrics.balanced_accuracy_score(true, called))
    assert np.isnan(Ranking.of(np.arange(3.0), np.zeros(3, bool)).area())


def judged(setup):
    trace = Trace(Experiment(setup))
    trace.extend(END)

    def frame(**judging):
        request = FrameRequest(END, Box(-9, 9, -9, 9), resolution=24, judging=Judging(**judging))
        return make_frame(trace, request, RunProgress(0, 0))

    return frame


@pytest.mark.parametrize("preset", ["unbalanced", "blobs"])
@pytest.mark.parametrize("id", [id for id, a in ALGORITHMS.items() if a.task == "classify"])
def test_a_threshold_moves_the_counts_and_the_shading_of_every_classifier(id, preset):
    points = Recipe(preset, 64, 0.6).points()
    own = {"nu": 0.1} if id == "nu-svc" else {}
    setup = replace(Setup.of(points, id, max_steps=40, standardize=True, **own), held_out=0.3)
    frame = judged(setup)
    first = frame(positive="A")
    model = first.model.for_user(first.model_scaling, ())

    def scores(X):
        y = getattr(model, "probabilities", model.decision)(X)
        return y[:, 0] if y.ndim == 2 else -y

    ranking = first.judgement.parts[0].ranking
    threshold = ranking.threshold_for(max(1, len(ranking.scores) // 4))
    moved = frame(positive="A", threshold=threshold)
    parts = zip(
        first.judgement.parts, moved.judgement.parts, (setup.training, setup.held), strict=True
    )
    for before, after, rows in parts:
        X, y = setup.X[rows], setup.y[rows]
        labels = list(model.classes)
        assert (
            before.confusion == metrics.confusion_matrix(y, model.predict(X), labels=labels)
        ).all()
        (tn, fp), (fn, tp) = metrics.confusion_matrix(y == "A", scores(X) >= threshold)
        assert after.counts == (tp, fp, fn, tn)
        assert after.ranking.area() == pytest.approx(metrics.roc_auc_score(y == "A", scores(X)))
    shading = moved.marks[0]
    grid = np.stack(np.meshgrid(*[np.linspace(-9, 9, 24)] * 2), axis=-1).reshape(-1, 2)
    assert ((shading.strengths[..., 0].ravel() > 0) == (scores(grid) >= threshold)).all()
    assert moved.metrics == first.metrics


def test_a_class_that_only_held_out_points_have_is_still_counted():
    points = Recipe("overlapping", 20, 0.3).points()
    labels = points.labels.copy()
    labels[np.flatnonzero(points.held_out(0.3))[0]] = 2
    setup = replace(
        Setup.of(Points.of(points.values, labels, ("A", "B", "C")), "fisher"), held_out=0.3
    )
    frame = judged(setup)()
    held = frame.judgement.parts[1].confusion
    assert held.sum() == setup.held.sum() and held[2].sum() == 1
    assert held.sum() - held.trace() == frame.metrics["validation_errors"]


def test_a_learning_curve_fits_even_its_gaps_on_its_own_few_rows():
    random = np.random.default_rng(1)
    table = random.normal(size=(60, 3)) @ [[1, 0, 1], [0, 1, 2], [0, 0, 0.3]]
    table[::7, 1] = np.nan
    points = replace(Points.of(table), fill=True)
    setup = replace(Setup.of(points, "linear-regression"), held_out=0.2)
    sample, rows = Sample.on_canvas(setup), table[setup.training]
    fold = folds_of(sample, 4)
    sizes = training_sizes(sample, fold)
    train, validation = [], []
    for k in range(4):
        own = rows[first_rows(sample, np.flatnonzero(fold != k), sizes[3], k)]
        model = make_pipeline(SimpleImputer(), LinearRegression()).fit(own[:, :2], own[:, 2])
        for errors, part in ((train, own), (validation, rows[fold == k])):
            errors += list(model.predict(part[:, :2]) - part[:, 2])
    result = assess_size(setup, sample, fold, sizes[3])
    assert len(train) == 4 * sizes[3]
    assert [result.train, result.validation] == pytest.approx(
        [np.sqrt(np.mean(np.square(errors))) for errors in (train, validation)]
    )
    whole = assess_size(setup, sample, fold, sizes[-1])
    assert whole.validation == pytest.approx(assess_setup(setup, sample, fold).validation)


def test_smaller_training_sets_keep_every_class_and_lie_within_larger_ones():
    sample = Sample.of("classify", np.arange(100.0)[:, None], np.arange(100) % 25 == 0)
    few, more = (first_rows(sample, np.arange(10, 100), size, 0) for size in (4, 60))
    assert set(few) < set(more) <= set(range(10, 100))
    assert (sample.y[few].sum(), sample.y[more].sum()) == (1, 2)


def test_ties_share_a_colour_and_a_wild_score_does_not_flatten_the_others():
    results = {k: Result(SCORES[1], 0, v) for k, v in enumerate([1, 1 + 1e-15, 1.1, 1.2, 1e9])}
    assert list(standings(results).values()) == pytest.approx([1, 1, 5 / 6, 2 / 3, 0])
    assert [verdict(k, leaders(results)) for k in range(3)] == ["tied best", "tied best", ""]


def test_the_scores_that_the_cross_validation_lesson_quotes():
    _, degrees, rivals, sharp = (p.scene.setup for p in course_lessons()["cross-validation"].pages)

    def scored(setup, id, **parameters):
        sample = Sample.on_canvas(setup)
        return assess_setup(Setup.of(setup.points, id, **parameters), sample, folds_of(sample, 5))

    errors = [scored(degrees, degrees.algorithm, degree=d).validation for d in range(1, 12)]
    assert np.argmin(errors) + 1 == 6
    logistic, svc, fisher = (
        np.array(scored(rivals, id).by_fold) for id in ("logistic", "svc", "fisher")
    )
    assert (svc - logistic).mean() == pytest.approx(0.07)
    assert sorted(np.sign(svc - logistic)) == [0, 1, 1, 1, 1]
    assert sorted(logistic - fisher) == pytest.approx([0, 0, 0, 0, 0.05])
    good = [scored(sharp, "svc", gamma=g).validation > 0.9 for g in (0.01, 0.12, 3, 5)]
    assert good == [False, True, True, False]


def test_held_out_points_have_their_posteriors():
    setup = replace(
        Setup.of(Recipe("overlapping", 20, 0.3).points(), "gaussian-bayes"), held_out=0.3
    )
    trace = Trace(Experiment(setup))
    while not trace.complete:
        trace.extend(seconds=1)
    frame = make_frame(trace, FrameRequest(trace.head, columns=True), RunProgress(0, 0))
    column = next(column for column in frame.columns if column.title == "P[B | x]")
    assert column.values == pytest.approx(frame.model.probabilities(setup.X)[:, 1])
