"""A deck is built by mouse, presented by a clicker, meddled with, and left as it was."""

import pytest
from PIL import Image
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox

from algorithms.programs.program import Program
from algorithms.programs.source import Source
from mlgui.cli.main import main
from mlgui.decks.deck import Page
from mlgui.decks.file import deck_bytes, read_deck
from mlgui.document.saved import SavedScene
from mlgui.document.scene import Scene
from mlgui.locate import resource
from tests.support.filing import Answer, answer, settings_in, showing, type_path
from tests.support.user import LEFT, Key, Modifier

pytestmark = pytest.mark.usefixtures("quick_type")


def click(user, widget, at=None):
    assert widget.isVisible()
    QTest.mouseClick(widget, LEFT, pos=at or widget.rect().center())
    user.wait()


def open_tab(user, editor, number):
    click(user, editor.tabs.tabBar(), editor.tabs.tabBar().tabRect(number).center())


def choose_page(user, editor, number):
    pages = editor.pages
    click(user, pages.viewport(), pages.visualItemRect(pages.item(number)).center())


def slide(user, slider):
    y = slider.height() // 2
    x = 7 + (slider.width() - 14) * slider.value() // slider.maximum()
    user.drag_pixels(slider, [QPoint(x, y), QPoint(x - 60, y)])


def visible(window):
    return [name for name, dock in window.docks.items() if dock.isVisible()]


def build(user, tmp_path):
    window = user.window
    user.command("add page")
    editor = window.decks.editor
    text, shows = editor.text, editor.shows
    user.type(text.title, "Welcome")
    click(user, text.text.viewport())
    QTest.keyClicks(text.text, "- a *list* with $x$")
    Image.new("RGB", (40, 30), "red").save(tmp_path / "red.png")
    user.press(text.choose)
    type_path(user, window.deck_files.dialog, tmp_path / "red.png")
    open_tab(user, editor, 1)
    user.press(shows.flags["text_alone"])

    user.click((-3, -1))  # a point of the lecturer's own, and a step
    user.press(window.centre.transport.forward)
    click(user, editor.add)
    user.press(shows.flags["hide_future"])
    user.press(shows.views["Progress"])

    user.pick(window.algorithm.chooser, "Logistic regression")
    click(user, editor.add)
    user.press(shows.views["Inside"])
    user.pick(shows.inside, "Sigmoid")
    user.pick(shows.large, "Inside")
    user.press(shows.flags["plays"])

    user.command("compare")
    user.pick(window.algorithm.chooser, "Support vector machine")
    user.press(window.centre.transport.keep_fitted)
    click(user, editor.add)

    user.command("compare")
    click(user, editor.add)
    user.tick(shows.controls, 1)
    user.press(editor.up)
    user.press(editor.save)
    type_path(user, window.deck_files.dialog, tmp_path / "lecture")
    return tmp_path / "lecture.mldeck"


def test_five_pages_are_built_presented_meddled_with_and_unchanged(launch, tmp_path):
    user = launch("perceptron", settings=settings_in(tmp_path))
    window, bench, decks = user.window, user.bench, user.window.decks
    path = build(user, tmp_path)
    deck, content = read_deck(path)
    assert [len(page.saved.scene.experiments) for page in deck] == [1, 1, 1, 1, 2]
    assert (deck[0].title, deck[0].text) == ("Welcome", "- a *list* with $x$")
    assert (deck[1].saved.step, len(deck[1].setup.points)) == (1, 41)
    assert deck[3].controls == ("C", "gamma", "kernel")
    own, presenter = bench.scene, window.presenter

    def meddle():
        size = len(user.points)
        user.click(user.points.values.mean(axis=0) + 0.4)
        assert len(user.points) == size + 1 and decks.stage.changed

    def next_page():
        number = decks.document.number
        for _ in range(8):
            user.key(Key.Key_PageDown, wait=False)
            if bench.player.playing:
                user.key(Key.Key_PageDown, wait=False)
            user.wait()
            if decks.document.number > number:
                return
        pytest.fail("the clicker never left the page")

    choose_page(user, decks.editor, 0)
    user.key(Key.Key_F5)
    assert decks.page_panel.picture.image.pixelColor(5, 5).name() == "#ff0000"
    assert decks.page_panel.isVisible() and not user.canvas.isVisible()
    user.key(Key.Key_Delete, Modifier.ControlModifier)  # clears the points behind the title
    user.key(Key.Key_D)
    user.drag_pixels(presenter.pen, [QPoint(50, 50), QPoint(90, 70)])
    assert decks.stage.changed and len(presenter.pen.strokes) == 1
    user.key(Key.Key_D)

    user.key(Key.Key_PageDown)
    assert not presenter.pen.strokes and visible(window) == ["This step", "Progress"]
    assert window.centre.transport.counter.text() == "step 1 of ?"
    user.key(Key.Key_PageDown, times=2)
    user.key(Key.Key_PageUp)
    assert user.step == 2
    slide(user, presenter.controls.entries["rate"].slider)
    assert bench.setup.parameters["rate"] < 1
    meddle()

    next_page()
    assert window.centre.isAncestorOf(window.inside) and user.frame.inside == "Sigmoid"
    assert not bench.player.future_hidden
    meddle()
    next_page()
    assert bench.player.at_end and set(presenter.controls.entries) == set(deck[3].controls)
    meddle()
    next_page()
    assert presenter.counter.text() == "5 / 5" and len(window.centre.panes) == 2
    meddle()
    user.key(Key.Key_PageDown)
    assert user.banner == "This is the last page."

    for number in (3, 2, 1, 0):
        user.key(Key.Key_PageUp)
        assert (decks.document.number, user.step) == (number, deck[number].saved.step)
        assert (user.points.values == deck[number].setup.points.values).all()
        assert bench.setup.parameters == deck[number].setup.parameters
    user.key(Key.Key_Escape)
    assert not decks.document.modified and path.read_bytes() == content
    user.key(Key.Key_S, Modifier.ControlModifier)
    user.qtbot.waitUntil(lambda: user.banner == "Saved lecture.mldeck.")
    assert path.read_bytes() == content
    user.command("leave deck")
    assert bench.scene is own and len(visible(window)) == len(window.docks)


def test_what_is_kept_is_saved_and_never_lost(launch, tmp_path):
    path = tmp_path / "mine.mldeck"
    path.write_bytes(resource("example.mldeck").read_bytes())
    user = launch("fisher", settings=settings_in(tmp_path))
    window, decks, own = user.window, user.window.decks, user.bench.scene
    window.files.open(path)
    user.press(decks.bar.next)
    user.click((-3, -1))
    user.press(decks.bar.keep)
    user.press(decks.bar.next)
    user.press(decks.bar.back)
    assert len(user.points) == 41 and decks.document.modified

    user.press(decks.bar.edit)
    user.press(decks.editor.remove)
    assert len(decks.document.deck) == 4 and len(user.points) == 100
    user.press(decks.editor.undo)
    decks.editor.pages.model().moveRow(
        decks.editor.pages.rootIndex(), 1, decks.editor.pages.rootIndex(), 4
    )
    user.wait()
    assert decks.editor.pages.currentItem().text() == "4. One mistake at a time"
    assert len(user.points) == 41

    window.deck_files.keep_unsaved()
    assert not window.close()
    user.qtbot.waitUntil(lambda: showing(user, QMessageBox) is not None)
    answer(user, Answer.Cancel)
    (draft,) = (tmp_path / "recovery" / "decks").glob("*.mldeck")
    draft.with_name("crashed.mldeck").write_bytes(draft.read_bytes())
    path.write_bytes(b"somebody else's")
    user.command("save deck")
    user.qtbot.waitUntil(lambda: showing(user, QMessageBox) is not None)
    answer(user, Answer.Cancel)
    assert path.read_bytes() == b"somebody else's"
    user.command("lab bayes")
    assert decks.mode == "away" and user.bench.scene is own

    later = launch("fisher", settings=settings_in(tmp_path))
    assert "Recover an unsaved deck" in later.banner
    later.command("recover deck")
    recovered = later.window.decks.document
    assert recovered.modified and len(recovered.deck[3].setup.points) == 41
    assert not later.window.commands["recover deck"].isVisible()  # the other draft is still in use


def test_code_in_a_deck_runs_only_when_asked(launch, tmp_path, capsys):
    ran = tmp_path / "ran"
    code = f"task = 'classify'\ndef train(X, t):\n    open({str(ran)!r}, 'w').close()\n"
    code += "    yield {'w': X[0], 'b': 0.0}\n"
    scene = Scene.of_preset("separable", Program(Source("mine.py", code)))
    path = tmp_path / "code.mldeck"
    path.write_bytes(deck_bytes((Page(SavedScene(scene, 1)),) * 2))
    assert main(["render", str(path), "-o", str(tmp_path / "a.html")]) == 2
    assert "--trust-code" in capsys.readouterr().err
    user = launch("fisher")
    user.window.files.open(path)
    user.key(Key.Key_End)
    assert not ran.exists() and user.window.my_code.panel.editor.text == code
    user.window.my_code.panel.run()
    user.key(Key.Key_End)
    assert ran.exists() and not user.window.decks.stage.changed
    user.key(Key.Key_PageDown)
    assert user.window.decks.document.number == 1 and user.bench.scene.programs[0].allowed
