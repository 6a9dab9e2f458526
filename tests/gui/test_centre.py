import numpy as np
import pytest
from PySide6.QtCore import QPoint

from algorithms.core.marks import Dots
from mlgui.canvas.legend import MOST_ROWS
from tests.support.user import Key, scene_of


def entries(count):
    at = np.zeros((1, 2))
    return tuple(Dots(at, "ring", 5, legend=f"a mark with a long name, {k}") for k in range(count))


def covered(user):
    banner = user.window.centre.pane.banner
    corner = user.canvas.mapTo(banner.parentWidget(), QPoint())
    assert banner.isVisible() and banner.parentWidget().rect().contains(banner.geometry())
    shown = filter(user.canvas.mapping.rect.contains, map(user.pixel, user.points.values))
    return sum(banner.geometry().contains(corner + pixel) for pixel in shown)


def test_a_message_finds_a_place_where_it_hides_no_point(launch, quick_type):
    lattice = np.reshape(np.meshgrid(np.linspace(-4, 4, 9), np.linspace(-3, 3, 25)), (2, -1)).T
    user = launch(scene_of(lattice, (lattice[:, 0] > 0).astype(int)))
    user.window.resize(1280, 700)
    user.bench.said.emit("A message of two lines, as many of them are. " * 3, False)
    user.wait()
    assert covered(user) == 0
    user.key(Key.Key_Plus, times=3)  # now there are points everywhere
    assert covered(user) == 0


def test_a_run_that_reaches_its_limit_leaves_the_picture_clear(launch, quick_type):
    user = launch(scene_of([[0, 0], [1, 1], [0, 1], [1, 0]], [0, 0, 1, 1], max_steps=3))
    user.key(Key.Key_End)
    assert (user.frame.status, user.banner) == ("limit", "")
    assert user.frame.message in user.window.step.ending.text()


def test_both_sides_show_the_same_range_over_one_legend(launch, quick_type):
    user = launch("perceptron")
    user.command("compare")
    (left, right), legend = user.window.centre.panes, user.window.centre.legend
    for count in (6, 30):
        right.show_overlay(entries(count))
        user.wait()
        assert legend.rows_needed >= 2 and legend.isVisible()
        assert not left.legend.isVisible() and not right.legend.isVisible()
        assert list(legend.entries) == list(left.legend.entries | right.legend.entries)
        assert left.canvas.box == pytest.approx(right.canvas.box, abs=0.02)
        assert left.canvas.height() == right.canvas.height()
    *shown, rest = legend.shown()
    assert legend.rows_needed == MOST_ROWS
    assert rest == f"and {len(legend.entries) - len(shown)} more"


def test_the_legend_follows_the_classes_and_waits_for_a_drag_to_end(launch, quick_type, qtbot):
    user = launch(scene_of([[0, 0], [1, 1], [2, 0]], [0, 1, 2]))
    pane, heights = user.window.centre.pane, []
    user.bench.edit_points(lambda points: points.erased([0]), "Erase")
    user.command("remove class")  # which moves the other two to the first colours
    assert [mark.role for mark in pane.legend.entries.values()][:2] == [0, 1]

    def crowd():
        heights.append(pane.canvas.height())
        pane.show_overlay(entries(12))

    user.drag((1, 1), (1.2, 0.8), (1.4, 0.6), between=crowd)
    assert heights[0] == heights[1]
    qtbot.waitUntil(lambda: pane.canvas.height() < heights[0])
