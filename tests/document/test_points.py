from dataclasses import replace

import numpy as np
import pytest

from algorithms import InputError
from algorithms.numerics.separability import separable
from mlgui.document.points import MOST_POINTS, Points
from mlgui.document.presets import PRESETS, Recipe

SQUARE = Points.of([[0, 0], [1, 0], [0, 1], [1, 1]], [0, 1, 1, 0])


def test_ids_survive_erasing_and_are_never_reused():
    points = SQUARE.erased([1, 3]).added([5, 5], 1)
    assert points.ids.tolist() == [0, 2, 4]
    assert points.moved([2], [7, 8]).values.tolist() == [[0, 0], [7, 8], [5, 5]]
    assert SQUARE.values.tolist() == [[0, 0], [1, 0], [0, 1], [1, 1]]


def test_an_edit_that_changes_nothing_is_no_edit():
    assert SQUARE.erased([9]) is SQUARE.relabelled([0], 0) is SQUARE.moved([0], [0, 0]) is SQUARE


@pytest.mark.parametrize("fraction", [0.1, 0.25, 0.5])
def test_held_out_points_are_about_the_share_asked_for_and_stay_held_out(fraction):
    points = Points.of(np.zeros((200, 2)))
    held = points.ids[points.held_out(fraction)]
    assert abs(len(held) - 200 * fraction) <= 2
    fewer = points.erased(range(50))
    assert fewer.ids[fewer.held_out(fraction)].tolist() == held[held >= 50].tolist()


def test_limits_are_named():
    points = SQUARE
    for _ in range(14):
        points = points.with_new_class()
    assert points.classes[-1] == "P"
    with pytest.raises(InputError, match="16 classes"):
        points.with_new_class()
    with pytest.raises(InputError, match="100,000"):
        SQUARE.added(np.zeros((MOST_POINTS, 2)), 0)
    with pytest.raises(InputError, match="already a class called B"):
        SQUARE.with_class_named(0, "B")


def test_removing_a_class_keeps_the_others_points_in_their_classes():
    points = Points.of([[0, 0], [1, 1], [2, 2]], [0, 1, 2]).without_class(1)
    assert [points.classes[k] for k in points.labels] == ["A", "C"]


@pytest.mark.parametrize("id", [id for id, preset in PRESETS.items() if not preset.credit])
def test_presets_follow_their_seed_size_and_noise(id):
    points = Recipe(id, 50, 0.3, seed=1).points()
    assert len(points) == 50
    assert np.array_equal(points.values, Recipe(id, 50, 0.3, seed=1).points().values)
    assert not np.array_equal(points.values, Recipe(id, 50, 0.3, seed=2).points().values)
    assert not np.array_equal(points.values, Recipe(id, 50, 0.6, seed=1).points().values)


def test_the_separable_preset_is_separable_at_any_noise():
    points = Recipe("separable", 500, 1.0).points()
    assert separable(points.values, 2.0 * points.labels - 1)


def test_one_odd_picture_does_not_wash_out_the_others():
    values = [[0, 16], [0, 15], [1, 16], [-900, 900], [0, 16]]
    assert replace(Points.of(values, 0), image=(1, 2)).pixel_range == (0, 16)
