"""The grouped chooser, the tree diagram, and dragging in an Inside plot."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget

from algorithms.core.marks import Handle
from algorithms.core.presenter import Drag
from algorithms.core.views import TreeDiagram
from algorithms.registry import ALGORITHMS, create, families, presenter_for
from mlgui.document.comparisons import COMPARISONS
from mlgui.document.saved import SavedScene
from mlgui.document.scene import Scene
from mlgui.export.subjects import PanelSubject
from mlgui.panels.inside.tree import TreeView
from mlgui.panels.inside.tree_layout import laid_out
from mlgui.scenes.reading import scene_from_text
from mlgui.scenes.writing import scene_text
from tests.support.runs import context, preset_data, same
from tests.support.scenes import traced
from tests.support.user import Key

LEFT = Qt.MouseButton.LeftButton


def drag_inside(user, *places):
    plot = user.window.inside.viewer.plot
    pixels = [plot.pixel_of(np.array(place)).toPoint() for place in places]
    QTest.mousePress(plot.viewport(), LEFT, pos=pixels[0])
    for pixel in pixels[1:]:
        QTest.mouseMove(plot.viewport(), pixel)
        user.wait()
    QTest.mouseRelease(plot.viewport(), LEFT, pos=pixels[-1])
    user.wait()


def test_the_chooser_has_every_algorithm_under_a_heading_that_the_keys_skip(launch, quick_type):
    listed = [ids for task in ("classify", "regress", "cluster") for ids in families(task).values()]
    assert sorted(id for ids in listed for id in ids) == sorted(ALGORITHMS)
    user = launch("logistic")
    chooser = user.window.algorithm.chooser
    assert [chooser.itemText(k) for k in (0, 1, 3)] == [
        "Linear models",
        "Perceptron",
        "Gaussian models",
    ]
    QTest.keyClick(chooser, Key.Key_Down)
    assert user.bench.setup.algorithm == "gaussian-bayes"


def test_dragging_the_dendrograms_cut_sets_k_and_is_one_undo(launch, quick_type):
    user = launch("hierarchical")
    user.key(Key.Key_End)
    heights = user.frame.model.heights
    drag_inside(user, (50, heights[-2:].mean()), (50, heights[-4:-2].mean()))
    assert (user.frame.status, user.frame.metrics["clusters"]) == ("converged", 4)
    user.bench.undo()
    user.wait()
    assert user.frame.metrics["clusters"] == 3


def test_id3_is_drawn_with_its_names_and_a_click_on_a_bar_chooses_the_root(launch, quick_type):
    user = launch(Scene.of_preset("weather", "tree"))
    user.key(Key.Key_End)
    tree = user.window.inside.viewer.tree.picture.tree
    assert tree.lines[:2] == (("outlook", "5 | 9"), ("yes", "0 | 4"))
    assert tree.branches[1:4] == ("overcast", "rain", "sunny")
    user.key(Key.Key_Home)
    user.pick(user.window.inside.chooser, "Gain by column")
    drag_inside(user, (2, 0.1))
    assert user.frame.explanation.title == "Split on temperature"
    assert "gains 0.0292" in user.frame.explanation.text and "0.247" in user.frame.explanation.text


def test_a_box_whose_branches_are_not_drawn_is_not_tinted_like_a_leaf(qtbot):
    lines, shares = (("x", ""),) * 3, np.ones((3, 1))
    tree = TreeDiagram(
        (-1, 0, 0), ("",) * 3, lines, ("",) * 3, shares, (0,), cut_off=frozenset({2})
    )
    qtbot.addWidget(view := TreeView())
    view.resize(300, 200)
    view.show_tree(tree)
    picture = view.picture.grab().toImage()
    corners = (box.topLeft().toPoint() + QPoint(2, 20) for box in view.picture.boxes())
    root, leaf, cut_off = map(picture.pixelColor, corners)
    assert root == cut_off != leaf


def test_a_wide_tree_starts_folded_and_opens_by_click_or_key(launch, quick_type):
    user = launch(Scene.of_preset("digits", "tree", max_depth=5))
    user.key(Key.Key_End)
    user.pick(user.window.inside.chooser, "Tree")
    view, whole = user.window.inside.viewer.tree, user.frame.view
    picture = view.picture
    top = len(picture.tree.parents)
    assert 3 <= top < len(whole.parents) and picture.width() <= view.width()
    assert picture.tree.lines[0] == whole.lines[0]

    closed = next(n for n, lines in enumerate(picture.tree.lines) if lines[1].endswith("▸"))
    QTest.mouseClick(picture, LEFT, pos=picture.boxes()[closed].center().toPoint())
    below = [n for n, parent in enumerate(whole.parents) if parent == closed]
    assert picture.tree.details[top:] == tuple(whole.details[n] for n in below)
    QTest.mouseClick(picture, LEFT, pos=picture.boxes()[closed].center().toPoint())
    assert len(picture.tree.parents) == top

    user.window.activateWindow()
    user.window.inside.chooser.setFocus()
    for _ in range(6):  # past the heading's buttons
        if not view.hasFocus():
            user.key(Key.Key_Tab)
    assert view.hasFocus()
    user.key(Key.Key_Return)
    assert picture.tree.lines == whole.lines and picture.width() > 2 * view.width()

    subject = PanelSubject(user.window.inside)
    with subject.figure(subject.as_on_screen()) as figure:
        copy = figure.parts[0][1].tree
        assert copy.picture.tree.lines == whole.lines
        assert copy.picture.size() == copy.viewport().size()
    user.key(Key.Key_Return)
    assert len(picture.tree.parents) == top


def test_a_narrow_window_keeps_the_parameters_in_sight(launch, quick_type):
    user = launch("forest")
    user.window.resize(1000, 650)
    user.wait()
    panel = user.window.algorithm
    for entry in filter(QWidget.isVisible, panel.form.entries.values()):
        control = getattr(entry, "chooser", None) or entry.field
        assert control.visibleRegion().isEmpty() or (
            control.visibleRegion().boundingRect().width() == control.width()
        )


def test_no_two_boxes_of_a_tree_overlap_and_parents_are_above_their_children():
    rng, parents, depths = np.random.default_rng(0), [-1], [0]
    for node in range(40):
        children = rng.choice([0, 2, 3]) if node > 3 else 2
        parents += [node] * children
        depths += [depths[node] + 1] * children
    widths, parents = rng.uniform(20, 90, len(parents)), np.array(parents)
    x = np.array(laid_out(tuple(parents), widths.tolist(), 4))
    gaps = (x - widths / 2)[1:] - (x + widths / 2)[:-1]
    assert (gaps[np.diff(depths) == 0] > 3.99).all()
    assert all(x[parents == n].min() < x[n] < x[parents == n].max() for n in set(parents[1:]))


@pytest.mark.parametrize("id", ["knn", "tree", "adaboost", "pca"])
def test_a_dragged_model_is_saved_and_opens_the_same(id):
    scene = Scene.of_preset(ALGORITHMS[id].preset, id)
    ctx = context(
        list(create(id).steps(*preset_data(ALGORITHMS[id].task, ALGORITHMS[id].preset))), 3
    )[1]
    presenter = presenter_for(ctx.algorithm)
    handle = next(mark for mark in presenter.marks(ctx) if isinstance(mark, Handle))
    init = presenter.drag(
        Drag(ctx.algorithm, ctx.model, {handle.key: handle.xy + 0.5}, handle.key, ctx.view)
    )
    scene, step = scene.intervened(3, lambda setup: setup, "Drag the model", init=init)
    opened = scene_from_text(scene_text(SavedScene(scene, step)), "dragged.mlgui").scene
    (segment, _, before), (_, _, after) = (
        traced(each.experiments[0], step).at(step) for each in (scene, opened)
    )
    assert (
        not segment.refusal and same(before.model, after.model) and not same(after.model, ctx.model)
    )


def test_pca_and_fisher_can_be_saved_side_by_side():
    scene = next(each for each in COMPARISONS if each.id == "pca-fisher").scene()
    opened = scene_from_text(scene_text(SavedScene(scene, 0)), "both.mlgui").scene
    assert [run.setup.algorithm for run in opened.experiments] == ["pca", "fisher"]
