from PySide6.QtCore import QMimeData, Qt, QUrl
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QMessageBox

from mlgui.engine.worker import Worker
from tests.support.filing import Answer, answer, back_to_window, drop, showing
from tests.support.user import Key, Modifier

PEOPLE = (
    "Survey\n<b>height (cm);pay;age;group\n"
    "150;52,000;31;<i>a\n160;48,000;45;b\n170;;52;b\n165;58,000;28;<i>a\n180;50,500;39;b\n"
)


def dialog_of(user):
    importer = user.window.files.importer
    user.qtbot.waitUntil(lambda: bool(importer.dialog and not importer.dialog.reading), timeout=6e4)
    return importer.dialog


def test_a_dropped_file_is_previewed_asked_about_and_opened(launch, tmp_path):
    user, mime = launch("kmeans"), QMimeData()
    user.click((0, 0))
    mime.setUrls([QUrl("https://example.org/a.csv")])
    assert drop(user.canvas.viewport(), mime) is None
    (tmp_path / "people.csv").write_text(PEOPLE)
    mime.setUrls([QUrl.fromLocalFile(tmp_path / "people.csv")])
    assert drop(user.canvas.viewport(), mime) == Qt.DropAction.CopyAction
    dialog = dialog_of(user)
    assert "may mean 52 or 52000" in dialog.problem.text() and not dialog.take.isEnabled()
    QTest.keyClick(dialog.focusWidget(), Key.Key_Space)  # the first answer
    user.wait()
    assert dialog.focusWidget() is dialog.take
    assert {"<i>a: 2 points", "b: 2 points"} <= {t.text() for t in dialog.key.findChildren(QLabel)}
    assert dialog.summary.text() == "4 points with 3 inputs in 2 classes; 1 row skipped"
    assert dialog.form.advice.isVisible() and dialog.form.components.isVisible()
    user.tick(dialog.form.inputs, 2)
    user.press(dialog.form.standardise)
    user.press(dialog.take)
    answer(user, Answer.Discard)

    setup = user.bench.setup
    assert (setup.task, setup.standardise) == ("classify", True)
    assert (setup.names, user.points.classes) == (("<b>height (cm)", "pay"), ("<i>a", "b"))
    rows = setup.X[setup.complete].tolist()
    assert rows == [[150, 52000], [160, 48000], [165, 58000], [180, 50500]]
    box = user.canvas.box
    assert 40_000 < box.bottom < 48_000 and 180 < box.right < 200
    assert "1 row skipped" in user.banner
    assert user.window.windowHandle().title() == "people.csv – mlgui"
    assert user.window.files.document.path is None  # Save must never write over the data


def test_pasted_cells_are_one_edit_that_keeps_a_suitable_algorithm(launch, tmp_path):
    user, clipboard = launch("svr"), QApplication.clipboard()
    before = user.bench.scene
    clipboard.setText(" ")
    user.key(Key.Key_V, Modifier.ControlModifier)
    assert "no table to paste" in user.banner
    clipboard.setText("1\t2\t3\t4\r\n10,5\t20\t30\t45\r\n")
    user.key(Key.Key_V, Modifier.ControlModifier)
    dialog = dialog_of(user)
    user.pick(dialog.form.choosers["transposed"], "In rows")
    QTest.keyClick(dialog.focusWidget(), Key.Key_Return)
    back_to_window(user)
    clipboard.clear()
    assert showing(user, QMessageBox) is None and user.window.isWindowModified()
    assert user.bench.setup.algorithm == "svr"
    assert user.points.values.tolist() == [[1, 10.5], [2, 20], [3, 30], [4, 45]]
    user.undo()
    assert user.bench.scene is before
    user.window.files.open(tmp_path / "gone.csv")
    user.wait()
    assert user.banner.startswith("gone.csv: There is no such file")
    assert user.window.files.importer.dialog is None


def test_reading_is_in_another_process_which_may_die_or_be_cancelled(launch, tmp_path):
    user, path = launch(), tmp_path / "a.csv"
    path.write_text("1,2\n3,4\n")
    user.bench.runner, before = Worker, user.bench.scene
    user.window.files.open(path)
    link = user.window.files.importer.link
    dialog = dialog_of(user)
    link.runner.process.kill()
    user.qtbot.waitUntil(lambda: "ended by the system" in dialog.problem.text(), timeout=60_000)
    user.press(dialog.form.standardise)
    assert dialog_of(user).summary.text() == "2 points"
    process = link.runner.process
    dialog.reject()
    assert not process.is_alive() and user.bench.scene is before
