"""Each way that things go wrong, tried on the real app with its real processes."""

import os
import shutil
import subprocess
import sys

import pytest
from PySide6.QtCore import QByteArray, QSettings

from tests.support.filing import settings_in
from tests.support.live import AS_ANYONE, KILL, KILLED, ROOT, WINDOWS, Live

FAULT = "window.faults.dialog and window.faults.dialog.details.toPlainText()"
EXPORT = "window.exports.exporting"


@pytest.fixture
def home(tmp_path):
    (tmp_path / "home").mkdir()
    return tmp_path / "home"


@pytest.fixture
def start(home):
    started = []

    def start(*words, **options):
        started.append(Live(home, *words, **options))
        return started[-1]

    yield start
    for app in started:
        app.end()


@pytest.mark.thorough
def test_errors_and_killed_workers_are_survived_and_closing_ends_all_work(start, home):
    app = start("--algorithm", "mlp", "--set", "epochs=5000")
    app.until("window.settled")
    app.ask("draw()")
    size = app.ask("len(bench.points)")

    app.ask("1 / 0")
    assert "ZeroDivisionError" in app.until(FAULT)
    app.ask("bench.runs.link.send('not a message that the trainer knows')")
    app.until(f"os.path.join('mlgui', 'engine', 'trainer.py') in ({FAULT})")
    log = (home / ".config/mlgui/errors.log").read_text("utf-8")
    assert "ZeroDivisionError" in log
    assert "trainer.py" in log
    app.ask("window.faults.dialog.close()")

    app.until("window.settled")
    for worker in app.ask("workers()"):
        os.kill(worker, KILL)
    app.ask("bench.player.seek(3)")
    app.until("window.settled and bench.frame.step == 3")
    assert app.ask("len(bench.points), bench.frame.problem") == (size, "")

    app.ask("window.commands['sweep'].trigger()")
    app.ask("window.commands['export metrics'].trigger()")
    app.ask(f"{EXPORT}.dialog.selectFile({str(home / 'never.csv')!r}), {EXPORT}.dialog.accept()")
    app.ask("bench.player.play()")
    app.until("window.studies.sweep.sweep.running")
    assert app.ask(f"bench.player.playing and {EXPORT}.job.running")
    assert len(app.ask("workers()")) >= 3
    app.tell("window.files.leave()")
    assert app.ending() == 0
    assert [path.name for path in home.iterdir()] == [".config"]
    assert not list(home.glob(".config/mlgui/recovery/*"))


@pytest.mark.thorough
def test_two_copies_share_settings_and_keep_their_work_through_ctrl_c_and_a_kill(start, home):
    first, second = start(), start()
    sizes = []
    for k, app in enumerate((first, second)):
        app.ask("draw()")
        app.ask(f"window.files.save_to(Path({str(home)!r}, '{k}.mlgui'))")
        app.until("'Saved' in banner()")
        app.ask(f"int('fault {k}')")
        app.until(FAULT)
    recent = first.ask("[path.name for path in window.files.recent.paths]")
    assert recent == ["1.mlgui", "0.mlgui"]
    log = (home / ".config/mlgui/errors.log").read_text("utf-8")
    assert "fault 0" in log
    assert "fault 1" in log

    sizes.append(first.ask("draw(), len(bench.points)")[1])
    written = "window.files.recovery._written"  # on a slow machine, it may be of the first drawing
    first.until(f"{written} and {written}[0].scene is bench.scene and not window.files.writer.busy")
    assert second.ask("len(window.files.recovery.orphans())") == 0
    first.process.kill()  # the window alone
    assert first.ending() == KILLED

    # The last edit is too new to have been autosaved, and the sweep's worker is still loading.
    second.ask("window.commands['sweep'].trigger()")
    second.until("window.studies.sweep.sweep.running")
    sizes.append(second.ask("draw(), draw(), bench.player.play(), len(bench.points)")[-1])
    # A window left on show can crash Python as it ends.
    second.ask("bool(__import__('atexit').register(lambda: window.isVisible() and os._exit(9)))")
    second.press_ctrl_c()
    assert second.ending() == 130

    third, facts = start(), "window.files.document.name, len(bench.points)"
    assert third.ask(facts) == ("1.mlgui", sizes[1])
    third.ask("window.files.save()")
    third.until("not window.files.modified")
    third.ask("window.commands['recover'].trigger()")
    assert third.ask(facts) == ("0.mlgui", sizes[0])


def test_ctrl_c_while_qt_is_loading():
    code = (
        "import signal, sys\n"
        "sys.addaudithook(lambda event, about: event == 'import' and 'shibokensupport' in about[0]"
        " and signal.raise_signal(signal.SIGINT))\n"
        "from mlgui.cli.main import main; main([])"
    )
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, timeout=60)
    assert (done.returncode, done.stderr.splitlines()) == (130, [b"mlgui: Interrupted."])


@pytest.mark.thorough
def test_a_read_only_home_costs_only_what_would_have_been_remembered(start, home):
    root = not WINDOWS and os.geteuid() == 0
    if root and not shutil.which(AS_ANYONE[0]):
        pytest.skip("root may write anywhere")
    # Windows ignores a folder's mode, so there read-only files stand in the way.
    in_the_way = [home / ".config", home / "a.mlgui"] if WINDOWS else []
    for path in in_the_way:
        path.touch()
    for path in in_the_way or [home]:
        path.chmod(0o555)
    app = start(prefix=AS_ANYONE if root else ())
    app.ask("draw(), window.appearance.set_theme('dark')")
    app.until("'Autosave is not working' in window.centre.notice.text()")
    app.ask(f"window.files.save_to(Path({str(home / 'a.mlgui')!r}))")
    app.until(f"{'read-only' if WINDOWS else 'Permission denied'!r} in banner()")
    app.ask(f"window.files.save_to(Path({str(home.parent / 'a.mlgui')!r}))")
    app.until("'Saved' in banner()")
    assert not app.ask(FAULT)
    app.tell("window.close()")
    assert app.ending() == 0
    assert sorted(home.iterdir()) == in_the_way


KEYS = "window/geometry", "window/docks", "view/theme", "files/recent", "export/folder"


@pytest.mark.parametrize("damage", ["noise", "cut short", "wrong types"])
def test_damaged_settings_do_no_harm(launch, tmp_path, damage):
    settings, path = settings_in(tmp_path), tmp_path / "mlgui.ini"
    if damage == "noise":
        path.write_bytes(b"[window\n\0\xff=\n[files]\nrecent=a\\0b, @Rect(1\n" + bytes(range(256)))
    elif damage == "cut short":
        launch(settings=settings).window.close()
        for key in KEYS[:2]:
            settings.setValue(key, QByteArray(settings.value(key).data()[:40]))
    else:
        for key in KEYS:
            settings.setValue(key, [3, QByteArray(b"\xff"), "a\0b"])
    settings.sync()
    user = launch(settings=QSettings(str(path), QSettings.Format.IniFormat))
    assert all(dock.isVisible() for dock in user.window.docks.values())
    assert user.window.files.recent.paths == []
    user.window.appearance.set_theme("light")
    user.window.close()
    assert settings_in(tmp_path).value("view/theme") == "light"
    assert "theme=light" in path.read_text("utf-8", "replace")
