import re
from dataclasses import replace

import numpy as np
import pytest

from algorithms.core.drawing import box_around
from algorithms.core.viewport import Viewport
from algorithms.registry import ALGORITHMS
from mlgui.course.practice.next_step import Compute, Pick, Place, QuestionMaker
from mlgui.document.experiment import Setup
from mlgui.document.points import Points
from mlgui.document.presets import find_preset
from mlgui.engine.prepared import PreparedRun
from tests.support.by_hand import by_hand

SQUARE = [[0, 0], [2, 0], [0, 2], [3, 3], [4, 1]], [0, 0, 0, 1, 1]


def examiners(setup, steps=1, init=None):
    stage, box = PreparedRun.of(setup), box_around(setup.points.values)
    scale = np.array([700 / (box.right - box.left), -450 / (box.top - box.bottom)])
    state = stage.algorithm.first(stage.data, init)
    while state.status == "running" and state.index < steps:
        yield QuestionMaker(stage, state, Viewport(box), scale)
        state = stage.algorithm.next(stage.data, state)


def on_preset(id, preset=None, **parameters):
    points = find_preset(preset or ALGORITHMS[id].preset).recipe().points()
    return Setup.of(points, id, **parameters)


def values_of(ask):
    """What is given, as it is displayed."""
    (line,) = ask.givens()
    return dict(piece.removesuffix(r",\;\;").rsplit(" = ", 1) for piece in line.numbers)


def substituted(ask):
    """The formula with the given values written into it; None if it has a sum or a word left."""
    values = values_of(ask)
    known = r"\\(?:frac|exp|tanh|sqrt|ln|max|left|right|cdot)"
    formula = re.sub(r"\^\\top|\\(left|right)", "", ask.line.formula.split(" = ")[-1])
    order = list(values)
    names = "|".join(re.escape(n.replace(r"^\top", "")) for n in sorted(order, key=len)[::-1])
    plain = [name.replace(r"^\top", "") for name in order]
    formula = re.sub(
        rf"({known})|({names})", lambda m: m[1] or f"(#{plain.index(m[2])})", formula
    ).replace(r"\,", " ")
    formula = formula.replace(r"\pi", "(3.14159)")
    if re.search(r"[a-zA-Z|]", re.sub(known, "", formula)) or r"\delta^\top" in ask.line.formula:
        return None
    formula = re.sub(r"([)}\d])\s*(?=\(|\\(?!cdot))", r"\1 \\cdot ", formula)
    formula = formula.replace("(", r"\left(").replace(")", r"\right)")
    return re.sub(r"#(\d+)", lambda m: values[order[int(m[1])]], formula)


@pytest.mark.parametrize(
    ("id", "options"),
    [
        *((id, {}) for id in ALGORITHMS),
        ("mlp", {"detail": "layer"}),
        ("svc", {"solver": "chunking"}),
        ("svc", {"preset": "blobs", "selection": "most-violating"}),
        ("perceptron", {"preset": "blobs", "order": "cyclic"}),
        ("logistic", {"solver": "sgd"}),
        ("logistic", {"preset": "blobs"}),
        ("linear-regression", {"solver": "gd", "penalty": 1}),
        ("linear-regression", {"degree": 2}),
        ("gaussian-bayes", {"covariance": "shared"}),
        *(("mlp", {"optimizer": name, "batch": 1000}) for name in ("adam", "quickprop", "newton")),
    ],
)
def test_every_step_of_every_algorithm_has_a_question_that_its_numbers_answer(id, options):
    asked = list(examiners(on_preset(id, **options), 9))
    checked = 0
    for examiner in asked:
        hidden = examiner.hidden_step()
        assert hidden.asks, hidden.explanation.title
        for ask in hidden.asks:
            if isinstance(ask, Compute):
                worked = by_hand(" ".join(ask.line.numbers))
                assert np.ravel(worked) == pytest.approx(ask.value.ravel(), rel=0.01, abs=1e-9)
                assert ask.posed(True).result == "?" and ask.posed(True).numbers
                if not ask.line.given:  # which only a sum over many terms may be
                    assert r"\sum" in ask.line.formula and ask.posed(False).numbers
                    continue
                assert not ask.posed(False).numbers
                if formula := substituted(ask):
                    worked, checked = np.ravel(by_hand(formula)), checked + 1
                    assert worked == pytest.approx(ask.value.ravel(), rel=0.01, abs=1e-9), formula
            elif isinstance(ask, Pick):
                assert examiner.objection(ask.ids) == ""
    assert checked


def test_any_mistake_will_do_for_a_random_perceptron_but_only_the_next_for_a_cyclic_one():
    def objections(order):
        _, second = examiners(Setup.of(Points.of(*SQUARE), "perceptron", order=order), 2)
        return [second.objection((id,)) for id in range(5)]

    # Point 1 leaves w = 0 and b = −1, so points 4 and 5 are the mistakes.
    cyclic = objections("cyclic")
    assert "already on its own side" in cyclic[0] and "Choose" not in cyclic[0]
    assert cyclic[3] == ""
    assert cyclic[4] == "Point 5 is a mistake, but point 4 comes first."
    (first,) = examiners(Setup.of(Points.of(*SQUARE), "perceptron", order="random"))
    assert [first.objection((id,)) for id in range(5)] == [""] * 5


def test_the_most_violating_pair_is_wanted_but_ties_are_accepted():
    setup = Setup.of(Points.of(*SQUARE), "svc", kernel="linear", selection="most-violating")
    first, second = examiners(setup, 2)
    assert [first.objection((a, b)) for a in (0, 1, 2) for b in (3, 4)] == [""] * 6
    assert "equal errors" in first.objection((0, 1))
    # Points 1 and 4 leave w = (1/3, 1/3), so E − b is 1, 5/3, 5/3, 1 and 2/3.
    assert second.objection((1, 4)) == second.objection((2, 4)) == ""
    assert "its gap in E is 0.667 and the widest 1." in second.objection((1, 3))


def test_the_givens_of_a_clipped_pair_are_enough_to_find_its_room():
    asks = [ask for each in examiners(on_preset("svc"), 12) for ask in each.hidden_step().asks]
    clipped = [ask for ask in asks if isinstance(ask, Compute) and "room" in ask.line.formula]
    assert clipped
    for ask in clipped:
        g = {name: by_hand(value) for name, value in values_of(ask).items()}
        pair = (g["a_i"], g["t_i"]), (g["a_j"], -g["t_j"])
        rooms = [g[r"\text{upper bound}"] - a if way > 0 else a for a, way in pair]
        assert min(g[r"\delta^*"], *rooms) == pytest.approx(ask.value, rel=0.01)


@pytest.mark.parametrize("standardise", [False, True])
def test_a_centre_is_asked_for_in_the_users_units_but_never_when_it_is_drawn_at_random(standardise):
    xy = np.array([[100, 10], [104, 10], [102, 16], [130, 30], [131, 30]])
    setup = replace(Setup.of(Points.of(xy, 0), "kmeans", k=2), standardise=standardise)
    seed, assign, update = (examiner.hidden_step() for examiner in examiners(setup, 3))
    assert all(isinstance(ask, Compute) for ask in (*seed.asks, *assign.asks)) and seed.rings
    place = update.asks[0]
    assert isinstance(place, Place) and place.xy == pytest.approx([102, 12])
    assert place.judged(np.array([102.2, 12.2]))[1]
    assert not any(place.judged(point)[1] for point in xy)


def test_a_line_is_asked_before_any_line_that_shows_its_result():
    (examiner,) = examiners(on_preset("gmm"))
    assert [ask.line.name[0] for ask in examiner.hidden_step().asks] == ["d", "u", "q"]


def test_a_mean_that_has_yet_to_appear_is_named_by_its_class():
    _, means = examiners(Setup.of(Points.of(*SQUARE), "gaussian-bayes"), 2)
    place = means.hidden_step().asks[0]
    assert place.name == "m₁ (class A)" and place.xy == pytest.approx([2 / 3, 2 / 3])


def test_the_runs_own_pair_is_right_even_when_its_gain_is_lost_in_rounding():
    setup = replace(on_preset("one-class", kernel="linear"), standardise=True, held_out=0.2)
    for examiner in examiners(setup, 25):
        assert examiner.objection(examiner.hidden_step().asks[0].ids) == ""
