import os
import subprocess
import sys
from dataclasses import replace

import pytest
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QFileDialog, QMessageBox

from mlgui.app.filing import importer
from mlgui.document.saved import SavedScene
from mlgui.scenes.reading import read_scene
from mlgui.scenes.writing import write_scene
from tests.support.filing import Answer, answer, back_to_window, settings_in, showing, type_path
from tests.support.runs import same
from tests.support.scenes import eventful_scene, small_scene, with_states
from tests.support.user import Key, Modifier, scene_of

CTRL = Modifier.ControlModifier
NAME = "R&D.mlgui" if os.name == "nt" else "R&D [*].mlgui"  # & and [*] mean something to Qt


@pytest.fixture(autouse=True)
def own_folders(tmp_path):
    """Qt's file dialog remembers things in the user's settings."""
    for kind in (QSettings.Format.NativeFormat, QSettings.Format.IniFormat):
        QSettings.setPath(kind, QSettings.Scope.UserScope, str(tmp_path / "qt"))


def title(user):
    return user.window.windowHandle().title()


def autosaved(folder):
    return sorted((folder / "recovery").glob("*.mlgui"))


def test_save_and_reopen_at_the_same_step_and_view(launch, tmp_path):
    user = launch("svc", settings=settings_in(tmp_path))
    assert title(user) == "mlgui"
    user.key(Key.Key_Right, times=5)
    user.click((0.5, 0.5))
    user.key(Key.Key_Right, times=12)
    user.key(Key.Key_Plus)
    assert (title(user), user.step) == ("Untitled* – mlgui", 18)
    frame, box, path = user.frame, user.canvas.box, tmp_path / NAME
    user.key(Key.Key_S, CTRL)
    type_path(user, showing(user, QFileDialog), path.with_suffix(""))
    assert (title(user), user.banner) == (f"{NAME} – mlgui", f"Saved {NAME}.")
    assert [a.step for a in read_scene(path).scene.experiments[0].saved_steps] == [5, 18]

    user.command("new")
    assert (title(user), len(user.points)) == ("mlgui", 0)
    user.undo()  # brings back the file's name with its points
    assert title(user) == f"{NAME} – mlgui"
    user.command("new")
    recent = user.window.commands.menu("File/Open recent")
    recent.aboutToShow.emit()
    assert recent.actions()[0].text() == NAME.replace("&", "&&")
    recent.actions()[0].trigger()
    user.wait()
    assert user.step == 18 and same(user.frame.state, frame.state)
    assert user.canvas.box == pytest.approx(box)
    user.click((1, 1))
    assert title(user) == f"{NAME}* – mlgui"
    user.undo()
    assert not user.window.isWindowModified()


def test_work_is_not_discarded_without_a_question(launch, tmp_path):
    user, path = launch(scene_of(), settings=settings_in(tmp_path)), tmp_path / "a.mlgui"
    user.click((1, 1))
    user.key(Key.Key_N, CTRL)
    answer(user, Answer.Cancel)
    assert len(user.points) == 1
    user.key(Key.Key_N, CTRL)
    answer(user, Answer.Discard)
    assert len(user.points) == 0

    user.click((2, 1))
    user.window.files.save_to(tmp_path / "gone" / "a.mlgui", user.window.close)
    back_to_window(user)
    assert user.banner.startswith("Not saved. Cannot write") and user.window.isWindowModified()
    assert not user.window.close()
    answer(user, Answer.Save)
    showing(user, QFileDialog).reject()
    assert not user.window.close()
    answer(user, Answer.Save)
    dialog = showing(user, QFileDialog)
    dialog.selectFile(str(path))
    dialog.accept()
    user.qtbot.waitUntil(user.window.isHidden)
    assert len(read_scene(path).scene.experiments[0].setup.points) == 1
    assert not list((tmp_path / "recovery").glob("*"))


def test_opening_refuses_by_name_and_says_when_the_replay_differs(launch, tmp_path, monkeypatch):
    user, path = launch(), tmp_path / "week 3.mlgui"
    before = user.bench.scene
    path.write_text('{"format": "mlgui scene", "version": 99}')
    user.key(Key.Key_O, CTRL)
    type_path(user, showing(user, QFileDialog), path)
    assert "week 3.mlgui was saved by a newer" in user.banner
    assert user.bench.scene is before and title(user) == "mlgui"

    here, there = (small_scene("perceptron", "xor", seed=seed) for seed in (0, 1))
    saved_steps = with_states(there, 9).scene.experiments[0].saved_steps
    write_scene(
        path,
        SavedScene(
            replace(here, experiments=(here.experiments[0].with_saved_steps(saved_steps),)), 9
        ),
    )
    user.window.files.open(path)
    user.wait()
    assert "replay differently" in user.banner and same(user.frame.state, saved_steps[0].after)

    monkeypatch.setattr(importer, "SMALL_SCENE", 0)  # so that it goes the way of a large one
    saved = with_states(eventful_scene(), 12)
    write_scene(
        path,
        replace(saved, view_state=replace(saved.view_state, focus=1, speed=4.0, keep_fitted=True)),
    )
    user.window.files.open(path)
    user.wait()
    assert (len(user.bench.clients), user.bench.focus, user.step) == (2, 1, 12)
    assert user.bench.player.speed == 4 and user.bench.keep_fitted


def test_a_lesson_or_a_silent_trainer_does_not_stand_in_the_way(launch, tmp_path, monkeypatch):
    user, path = launch(settings=settings_in(tmp_path)), tmp_path / "a.mlgui"
    user.click((0, 0))
    user.key(Key.Key_Right, times=2)
    mine = user.points
    user.bench.stash_and_show(small_scene("kmeans", "blobs"))
    user.window.files.save_to(path)
    back_to_window(user)
    (experiment,) = read_scene(path).scene.experiments
    assert same(experiment.setup.points, mine) and experiment.saved_steps[0].step == 2
    user.window.files.open(path)
    user.wait()
    assert (user.bench.stashed, user.step) == (False, 2)

    user.click((1, 0))
    monkeypatch.setattr(user.bench.runs.link, "send", lambda message: None)
    user.window.files.writer._deadline.setInterval(0)
    user.window.files.save()
    user.qtbot.waitUntil(lambda: not user.window.isWindowModified())
    assert len(read_scene(path).scene.experiments[0].setup_at(3).points) == len(mine) + 1


DRAW_FOR_EVER = """
import sys
from pathlib import Path
from PySide6.QtCore import QTimer
from mlgui.qt import application
from mlgui.app.window import Window
from mlgui.engine.worker import Inline
from mlgui.scenes.reading import read_scene
from tests.support.filing import settings_in

path, app = Path(sys.argv[1]), application(offscreen=True)
saved = read_scene(path)
window = Window(saved.scene, Inline, settings_in(path.parent))
window.files.opened(saved, path, as_scene=True)
window.bench.begin_gesture()
pen = QTimer(interval=100)
pen.timeout.connect(lambda: window.bench.edit_points(lambda p: p.added([[len(p), 0]], 0), "Spray"))
pen.start()
app.exec()
"""


def test_a_drawing_outlives_a_kill_but_is_not_taken_from_a_live_window(
    launch, tmp_path, pytestconfig
):
    path = tmp_path / "mine.mlgui"
    write_scene(path, SavedScene(scene_of()))
    command = [sys.executable, "-c", DRAW_FOR_EVER, path]
    with subprocess.Popen(command, cwd=pytestconfig.rootpath) as other:
        try:
            user = launch(settings=settings_in(tmp_path))
            user.qtbot.waitUntil(lambda: any(tmp_path.glob("recovery/*.origin")), timeout=120_000)
            user.window.files.find_unsaved(restore=True)
            assert title(user) == "mlgui"
            (slot,) = autosaved(tmp_path)
            drawn = len(read_scene(slot).scene.experiments[0].setup.points)
        finally:
            other.kill()
        # Until it is waited for, a killed process still seems to be running.
        user.qtbot.waitUntil(lambda: bool(user.window.files.recovery.orphans()), timeout=60_000)
    user.window.files.find_unsaved(restore=False)
    assert "Recover unsaved work" in user.banner
    user.command("recover")
    assert len(user.points) >= drawn > 0
    assert title(user) == "mine.mlgui* – mlgui"
    assert not user.window.commands["recover"].isEnabled()
    user.qtbot.waitUntil(lambda: not slot.exists(), timeout=60_000)
    assert len(autosaved(tmp_path)) == 1  # now under this window's own name
    user.key(Key.Key_S, CTRL)
    user.qtbot.waitUntil(lambda: not autosaved(tmp_path), timeout=60_000)
    assert same(read_scene(path).scene.experiments[0].setup.points, user.points)


def test_autosave_says_for_as_long_as_it_cannot_write_and_sets_damage_aside(launch, tmp_path):
    folder = tmp_path / "recovery"
    folder.mkdir()
    (folder / "old.mlgui").write_text("{")
    user = launch(settings=settings_in(tmp_path))
    user.window.files.find_unsaved(restore=True)
    assert "could not be recovered, as it is damaged" in user.banner
    assert os.listdir(folder) == ["old.unread"]  # noqa: PTH208

    folder.rename(tmp_path / "moved")
    folder.write_text("in the way, which stops even an administrator")
    notice = user.window.centre.notice
    user.click((1, 0))
    user.window.files.recovery.write()
    back_to_window(user)
    user.click((2, 0))
    assert notice.isVisible() and notice.text().startswith("Autosave is not working")
    assert showing(user, QMessageBox) is None
    folder.unlink()
    user.qtbot.waitUntil(notice.isHidden, timeout=60_000)
    assert autosaved(tmp_path)
