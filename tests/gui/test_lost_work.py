"""Nothing replaces the user's points, or writes over a file, without a way back."""

import pytest
from PySide6.QtCore import QSettings
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QMessageBox

from mlgui.document.experiment import END
from mlgui.document.saved import SavedScene
from mlgui.document.scene import Scene
from mlgui.engine.worker import Worker
from mlgui.export.work import Exporter
from mlgui.scenes.reading import read_scene
from mlgui.scenes.writing import write_scene
from mlgui.session.link import ServiceLink
from tests.support.filing import Answer, answer, back_to_window, settings_in, showing, type_path
from tests.support.user import Key, Modifier, scene_of

CTRL = Modifier.ControlModifier
DRAWING = [[1, 1], [2, -1], [-1, 2]]


@pytest.fixture(autouse=True)
def own_folders(tmp_path):
    for kind in (QSettings.Format.NativeFormat, QSettings.Format.IniFormat):
        QSettings.setPath(kind, QSettings.Scope.UserScope, str(tmp_path / "qt"))


@pytest.fixture
def start(launch, tmp_path):
    """Opens a window, on a scene file if given one."""

    def start(path=None, scene="perceptron"):
        user = launch(scene, settings=settings_in(tmp_path))
        if path is not None:
            user.window.files.open(path)
            user.wait()
        return user

    return start


@pytest.fixture
def prepared(tmp_path):
    path = tmp_path / "week 1.mlgui"
    write_scene(path, SavedScene(scene_of(DRAWING, [0, 1, 0])))
    return path


def size_of(path):
    return len(read_scene(path).scene.experiments[0].setup_at(END).points)


def paste(user):
    QGuiApplication.clipboard().setText("x,y,class\n0,0,a\n5,5,b\n")
    user.key(Key.Key_V, CTRL)
    user.press(user.window.files.importer.dialog.take)


def erase_all(user):
    user.key(Key.Key_A, CTRL)
    user.key(Key.Key_Delete)


REPLACEMENTS = {
    "preset": lambda user: user.pick(user.window.data.chooser, "Two moons"),
    "try it on": lambda user: user.press(user.window.algorithm.suggestion),
    "paste": paste,
    "clear": lambda user: user.command("clear"),
    "erase all": erase_all,
}


def recover_replaced(user):
    menu = user.window.commands.menu("File/Recover replaced work")
    menu.aboutToShow.emit()
    menu.actions()[0].trigger()
    user.wait()
    return menu.actions()[0].text()


@pytest.mark.parametrize("how", REPLACEMENTS)
def test_a_replaced_drawing_outlives_the_window(start, how):
    user = start()
    user.key(Key.Key_N, CTRL)
    for xy in DRAWING:
        user.click(xy)
    drawn = user.points.values.tolist()
    REPLACEMENTS[how](user)
    back_to_window(user)
    assert user.points.values.tolist() != drawn
    user.window.files.leave()

    later = start()
    later.window.files.find_unsaved(restore=True)
    assert later.bench.scene.recipe is not None  # it waits, and does not take the first screen
    assert recover_replaced(later).startswith("3 points, replaced ")
    assert later.points.values.tolist() == drawn
    assert later.window.windowHandle().title() == "Untitled* – mlgui"


def test_points_drawn_later_in_a_run_and_steering_are_kept_too(start):
    user = start()
    user.key(Key.Key_Right)
    user.click((0, 0))
    size = len(user.points)
    user.key(Key.Key_Home)
    user.set("rate", "2")
    back_to_window(user)
    assert (len(user.points), size_of(user.window.files.replaced.paths[0])) == (size - 1, size)

    user.pick(user.window.data.chooser, "Two moons")
    user.bench.set_model({"w": [3, 4]})
    user.press(user.window.data.redraw)
    back_to_window(user)
    kept = read_scene(user.window.files.replaced.paths[0]).scene.experiments[0]
    assert kept.init == {"w": [3, 4]}


def test_untouched_presets_and_discarded_work_are_not_kept(start):
    user = start()
    user.pick(user.window.data.chooser, "Two moons")
    user.press(user.window.data.redraw)
    user.click((0, 0))
    user.key(Key.Key_N, CTRL)
    answer(user, Answer.Discard)
    assert user.window.files.replaced.paths == []


def test_quit_asks_when_replaced_work_could_not_be_kept(start, tmp_path):
    (tmp_path / "recovery").write_text("in the way")
    user = start()
    user.click((0, 0))
    REPLACEMENTS["preset"](user)
    back_to_window(user)
    assert not user.window.close()
    assert "could not be kept" in showing(user, QMessageBox).text()


@pytest.mark.parametrize(
    "how",
    [
        *(REPLACEMENTS[name] for name in ("preset", "try it on", "paste")),
        lambda user: user.press(user.window.data.redraw),
        lambda user: user.command("regress"),
        lambda user: user.command(next(id for id in user.window.commands.rows if "compare " in id)),
    ],
    ids=["preset", "try it on", "paste", "dice", "mode", "comparison"],
)
def test_other_points_never_inherit_the_file(start, tmp_path, how):
    path = tmp_path / "mine.mlgui"
    write_scene(path, SavedScene(Scene.of_preset("outliers", "perceptron")))
    user, content = start(path), path.read_bytes()
    how(user)
    back_to_window(user)
    user.key(Key.Key_S, CTRL)
    showing(user, QFileDialog).reject()
    back_to_window(user)
    assert path.read_bytes() == content
    user.undo()
    assert user.window.windowHandle().title() == "mine.mlgui – mlgui"


def test_a_file_saved_by_another_window_is_not_overwritten_unasked(start, prepared):
    first, second = start(prepared), start(prepared)
    for user, clicks in ((first, 1), (second, 2)):
        back_to_window(user)
        for k in range(clicks):
            user.click((0, k / 2))
        user.key(Key.Key_S, CTRL)
        user.qtbot.waitUntil(lambda user=user: not user.window.files.writer.busy)
    assert "has been changed by another window" in showing(second, QMessageBox).text()
    answer(second, Answer.Cancel)
    assert size_of(prepared) == 4 and second.window.isWindowModified()

    second.key(Key.Key_S, CTRL)
    second.qtbot.waitUntil(lambda: showing(second, QMessageBox) is not None)
    answer(second, Answer.Discard)  # Overwrite
    assert size_of(prepared) == 5 and not second.window.isWindowModified()

    back_to_window(first)
    first.key(Key.Key_S, CTRL)
    first.qtbot.waitUntil(lambda: showing(first, QMessageBox) is not None)
    answer(first, Answer.Save)  # Save as
    assert showing(first, QFileDialog) is not None and size_of(prepared) == 5


def test_saving_twice_in_a_row_is_no_conflict(start, prepared):
    user = start(prepared)
    user.click((0, 0))
    user.key(Key.Key_S, CTRL, times=3)
    back_to_window(user)
    assert showing(user, QMessageBox) is None and size_of(prepared) == 4


def test_recovered_work_knows_that_its_file_has_changed_since(start, prepared):
    user = start(prepared)
    user.click((0, 0))
    user.window.files.keep_unsaved()
    write_scene(prepared, SavedScene(scene_of()))
    later = start()
    later.window.files.find_unsaved(restore=True)
    later.key(Key.Key_S, CTRL)
    later.qtbot.waitUntil(lambda: showing(later, QMessageBox) is not None)
    assert size_of(prepared) == 0


@pytest.mark.parametrize("when", ["presenting", "after presenting", "with earlier changes"])
def test_meddling_while_presenting_does_not_change_the_file(start, prepared, tmp_path, when):
    other, content = tmp_path / "week 2.mlgui", prepared.read_bytes()
    write_scene(other, SavedScene(scene_of([[0, 0]])))
    user = start(prepared)
    if when == "with earlier changes":
        user.click((0, 1))
    user.key(Key.Key_F5)
    user.click((0, 0))
    if when == "after presenting":
        user.key(Key.Key_Escape)
    user.key(Key.Key_O, CTRL)
    type_path(user, showing(user, QFileDialog), other)
    question = showing(user, QMessageBox)
    if question is not None:
        QTest.keyClick(question, Key.Key_Return)
    back_to_window(user)
    assert prepared.read_bytes() == content
    if when == "presenting":
        assert (question, len(user.points)) == (None, 1)
        assert size_of(user.window.files.replaced.paths[0]) == 4
    else:
        assert len(user.points) > 3


def test_save_while_presenting_is_asking(start, prepared):
    user = start(prepared)
    user.key(Key.Key_F5)
    user.click((0, 0))
    user.key(Key.Key_S, CTRL)
    back_to_window(user)
    assert size_of(prepared) == 4


def test_quitting_during_an_export_asks_first(start):
    user = start()
    job = user.window.exports.exporting.job
    job.link = ServiceLink(Exporter, Worker, job)
    job.link.start()
    try:
        user.key(Key.Key_Q, CTRL)
        assert "export" in showing(user, QMessageBox).text()
        answer(user, Answer.Cancel)
        assert user.window.isVisible() and job.running
        assert not user.window.close()
        showing(user, QMessageBox).button(Answer.Discard).click()
        user.qtbot.waitUntil(user.window.isHidden)
    finally:
        job.link.close()
