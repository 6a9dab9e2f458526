"""What holds of every lab, in every mode and in awkward positions."""

import re
from dataclasses import fields
from itertools import product
from pathlib import Path

import numpy as np
import pytest

from algorithms.core.errors import InputError
from algorithms.core.marks import Ellipse, Handle
from algorithms.core.parameters import Choice, Flag, Real, Whole
from algorithms.core.views import Plot
from mlgui.course.labs import lab as base
from mlgui.course.labs.catalogue import LABS, find_lab
from mlgui.course.labs.vectors import Covariance, Numbers
from mlgui.engine.typeset import typeset
from mlgui.panels.working import formulas
from tests.support.by_hand import check_working
from tests.support.legends import look_alikes

each_lab = pytest.mark.parametrize("lab", LABS.values(), ids=LABS)
COVARIANCES = [[[0, 0], [0, 0]], [[1, 2], [2, 4]], [[0, 0], [0, 3]], [[2, 0], [0, 2]]]


def handles(lab):
    plots = [view for view in (lab.picture(), *lab.views().values()) if isinstance(view, Plot)]
    return {mark.key: mark for plot in plots for mark in plot.marks if isinstance(mark, Handle)}


def modes(lab):
    """Every combination of the choices and flags that are shown."""
    options = {
        name: p.options if isinstance(p, Choice) else (False, True)
        for name, p in lab.parameters().items()
        if isinstance(p, Choice | Flag)
    }
    for chosen in product(*options.values()):
        mode = lab.with_values(dict(zip(options, chosen, strict=True)))
        hidden = [name for name in options if not lab.parameters()[name].applies(mode.values())]
        if all(getattr(mode, name) == getattr(lab, name) for name in hidden):
            yield mode


def awkward(parameter, rng):
    """Small whole numbers make zero vectors and singular, complex and defective matrices."""
    if isinstance(parameter, Covariance):
        root = rng.integers(-30, 31, (2, 2)) / 10
        return [*COVARIANCES, *[(root @ root.T).round(2)] * 3][rng.integers(7)]
    if isinstance(parameter, Numbers):
        count = rng.integers(parameter.fewest or parameter.count, parameter.count + 1)
        pools = [0], [-1, 0, 1], [-2, -1, 0, 1, 2], np.arange(-30, 31) / 10, [-99, 1e-9, 1 / 3, 99]
        pool = pools[rng.choice(5, p=[0.08, 0.27, 0.25, 0.3, 0.1])]
        return rng.choice(pool, count).clip(parameter.least, parameter.most)
    if isinstance(parameter, Real):
        inside = round(rng.uniform(*parameter.slider), 1)
        value = rng.choice([parameter.least, parameter.most, 0, 1, inside, inside, inside])
        return float(np.clip(value, parameter.least, parameter.most))
    if isinstance(parameter, Whole):
        return int(np.clip(rng.choice([0, 1, 2, 3, 7, 40]), parameter.least, parameter.most))
    return str(rng.choice(list(parameter.options) if isinstance(parameter, Choice) else [0, 1]))


def positions(lab, count):
    rng = np.random.default_rng(0)
    yield from modes(lab)
    for _ in range(count):
        yield lab.with_values({name: awkward(p, rng) for name, p in lab.parameters().items()})


def arrays(thing):
    for field in fields(thing):
        value = getattr(thing, field.name)
        if field.name == "marks":
            for mark in value:
                yield from arrays(mark)
        elif field.name in ("box", "levels", "radii") or isinstance(value, np.ndarray):
            yield np.asarray(value)


def test_the_seven_labs():
    ids = "projection linear-map gradient bayes gaussian likelihood feature-space"
    assert list(LABS) == ids.split()
    with pytest.raises(InputError, match="Did you mean 'bayes'"):
        find_lab("baye")


@each_lab
def test_the_working_adds_up_and_nothing_shown_is_nan(lab):
    for position in positions(lab, 40):
        account = position.account()
        for line in account.working:
            check_working(line)
        words = [account.text, *account.figures.values(), *formulas(account.working, True)]
        assert not re.search(r"\bnan\b|\binf\b", " ".join(words)), position
        assert "undefined" not in account.text, position
        assert position.readings().keys() == lab.readings().keys()
        for view in (position.picture(), *position.views().values()):
            assert all(np.isfinite(array).all() for array in arrays(view)), position
            if isinstance(view, Plot):
                assert view.box.left < view.box.right and view.box.bottom < view.box.top, position
                assert not look_alikes(view.marks), position


@each_lab
def test_numbers_too_long_to_show_would_add_up_too(lab, monkeypatch):
    """Otherwise a wrong formula could hide by never agreeing with its result."""
    monkeypatch.setattr(base, "MOST_FIGURES", 99)
    for mode in modes(lab):
        for line in mode.account().working:
            check_working(line)


@each_lab
def test_every_formula_typesets(lab):
    lines = [line for position in positions(lab, 12) for line in position.account().working]
    shapes = {re.sub(r"-?[\d.]+", "0", latex): latex for latex in formulas(lines, False)}
    for latex in shapes.values():
        assert typeset(latex).width > 0, latex


@each_lab
def test_handles_go_where_they_are_dragged(lab):
    shown = {tuple(handles(mode)): mode for mode in reversed(list(modes(lab)))}
    for mode in shown.values():
        for key, handle in handles(mode).items():
            shift = np.array([0.5, 0.2 if key == "prior_1" else 0.5])
            moved = mode.dragged(key, handle.xy + shift)
            assert moved != mode, key
            if key != "boundary":  # which is drawn on a fixed ray
                miss = handles(moved)[key].xy - handle.xy - shift
                assert np.abs(miss).min() < 0.06, key
            for far in ((-1e3, 1e3), (0, 0), (1e3, -1e3)):
                assert mode.dragged(key, far).account().text
            nudges = [mode.nudged(handle, np.array(way)) for way in ((0.02, 0), (0, 0.02))]
            assert any(nudge != mode for nudge in nudges), key


@each_lab
def test_values_survive_being_typed(lab):
    assert lab.with_values(lab.values()) == lab
    typed = {name: lab.parameters()[name].text(value) for name, value in lab.values().items()}
    assert lab.with_values(typed) == lab


@pytest.mark.parametrize(
    "A", [[[1, 0.5], [-3, 4]], "1,1/2;-3,4", "[[1, .5], [−3, 4]]", "1 .5 -3 4"]
)
def test_ways_to_write_a_matrix(A):
    assert LABS["linear-map"].with_values({"A": A}).A == ((1, 0.5), (-3, 4))


@pytest.mark.parametrize(
    ("id", "values", "message"),
    [
        ("projection", {"y": 1}, "Choose from: x, u, slip"),
        ("projection", {"x": [1, 2, 3]}, "2 numbers from -20 to 20"),
        ("projection", {"x": [1, True]}, "2 numbers"),
        ("projection", {"x": [1, float("nan")]}, "2 numbers"),
        ("projection", {"x": {"a": 1}}, "2 numbers"),
        ("projection", {"x": "1, 1e9"}, "2 numbers"),
        ("linear-map", {"A": [[1, 2, 3], [4]]}, "two rows of two"),
        ("likelihood", {"points": "0,5 1,5"}, "points for decimals"),
        ("likelihood", {"points": []}, "1 to 12 numbers"),
        ("gaussian", {"C": [[1, 2], [2, 1]]}, "C₁₂² ≤ C₁₁C₂₂"),
        ("gaussian", {"C": [[1, 0], [0.5, 1]]}, "symmetric"),
    ],
)
def test_refusals(id, values, message):
    with pytest.raises(InputError, match=message):
        LABS[id].with_values(values)


@each_lab
def test_the_manual_names_every_value_and_reading(lab):
    manual = (Path(__file__).parents[3] / "docs" / "labs.md").read_text(encoding="utf-8")
    section = manual.split(f"## {lab.id}\n")[1].split("\n## ")[0]
    names = (re.sub("^(momentum|quickprop|newton)_", "descent_", name) for name in lab.readings())
    assert not [name for name in (*lab.values(), *names) if f"`{name}`" not in section]


@pytest.mark.parametrize("topic", ["distance", "image"])
@pytest.mark.parametrize("C", [[[5, 2], [2, 2]], [[1, 0], [0, 9]]])
def test_the_gaussians_outer_ellipse_is_in_view(topic, C):
    lab = LABS["gaussian"].with_values({"topic": topic, "C": C})
    for plot in (view for view in (lab.picture(), *lab.views().values()) if isinstance(view, Plot)):
        ellipse = next(mark for mark in plot.marks if isinstance(mark, Ellipse))
        reach = max(ellipse.radii) * np.linalg.norm(ellipse.axes, axis=1)
        low, high = np.reshape(plot.box, (2, 2)).T
        assert (low < ellipse.centre - reach).all() and (ellipse.centre + reach < high).all()
