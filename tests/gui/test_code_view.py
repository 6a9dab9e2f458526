"""The Code view, and how it shares the window with the other layouts."""

import inspect

from algorithms.textbook import kmeans, perceptron
from tests.support.user import Key, Modifier


def shown(window):
    return {name for name, dock in window.docks.items() if dock.isVisible()}


def test_it_shows_the_function_that_each_step_ran(launch):
    user = launch("kmeans")
    user.press(user.window.step.code)
    page, seen = user.window.code.panel.page, {}
    while len(seen) < 3:
        user.key(Key.Key_Right)
        seen[user.frame.phase] = page.toPlainText()
    assert inspect.getsource(kmeans.assign).strip() in seen["assign"]
    assert inspect.getsource(kmeans.cluster_means).strip() in seen["update"]
    assert "def assign" not in seen["update"] and "textbook/kmeans.py" in seen["update"]


def test_the_whole_file_is_coloured_and_follows_the_algorithm(launch):
    user = launch("svc")
    panel = user.window.code.panel
    user.key(Key.Key_U, Modifier.ControlModifier)
    user.pick(user.window.algorithm.chooser, "Perceptron")
    user.key(Key.Key_Right)
    user.press(panel.whole)
    assert inspect.getsource(perceptron).strip() in panel.page.toPlainText()
    colours = {
        panel.page.document().find(word).charFormat().foreground().color().name()
        for word in ("def", "np.", '"""')
    }
    assert len(colours) == 3


def test_layouts_can_be_given_back_in_any_order(launch):
    user = launch()
    window = user.window
    usual, width = shown(window), window.docks["This step"].width()
    user.command("code")
    assert shown(window) == usual - {"Inside"}
    user.command("course")
    user.command("code")
    user.command("course")
    assert shown(window) == usual
    assert abs(window.docks["This step"].width() - width) <= 2

    user.command("code")
    user.command("course")
    user.key(Key.Key_F5)
    user.key(Key.Key_U, Modifier.ControlModifier)
    user.key(Key.Key_F5)
    assert not window.code.dock.isVisible() and window.course.dock.isVisible()
    user.command("course")
    assert shown(window) == usual
