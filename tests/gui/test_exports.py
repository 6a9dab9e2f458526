import re
import shutil
import subprocess
from functools import partial
from io import BytesIO
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint
from PySide6.QtGui import QColor, QContextMenuEvent, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QMessageBox

from algorithms.core.marks import Role
from mlgui.document.experiment import Experiment, Setup
from mlgui.document.points import Points
from mlgui.document.scene import Scene
from mlgui.engine.worker import Worker
from mlgui.export.animation import MOST_STEPS, steps_shown
from mlgui.export.figure import Figure
from mlgui.export.pictures import png, svg
from mlgui.theme import DARK, LIGHT, look
from tests.support.filing import Answer, showing
from tests.support.user import LEFT, Key

SVG = "{http://www.w3.org/2000/svg}"


def name_file(user, path):
    field = user.window.exports.exporting.dialog.findChild(QLineEdit, "fileNameEdit")
    field.setText(str(path))
    QTest.keyClick(field, Key.Key_Return)


def ask_for(user, what):
    user.command(f"export {what}")
    if (designer := user.window.exports.exporting.designer) is not None:
        user.press(designer.save)


def export(user, what, path):
    ask_for(user, what)
    name_file(user, path)
    user.qtbot.waitUntil(lambda: not user.window.exports.exporting.job.running, timeout=120_000)
    return path


def texts(path):
    return [node.text.strip() for node in ElementTree.parse(path).iter(SVG + "text")]


def test_the_canvas_in_every_format(launch, tmp_path):
    names = ("<b>A</b> & \x01", "B")
    points = Points.of([[0, 0], [1, 0], [2, 2], [3, 2]], [0, 0, 1, 1], names, ("<i>x</i>", "y"))
    user = launch(Scene((Experiment(Setup.of(points, "svc")),)))
    user.key(Key.Key_End)

    picture = Image.open(export(user, "canvas", tmp_path / "a.png")).convert("RGB")
    assert user.banner == "Exported a.png."
    assert picture.width == 2 * user.window.centre.pane.width()
    at = 2 * user.pixel([0, 0])
    assert picture.getpixel((at.x(), at.y())) == look.theme.colour(0).getRgb()[:3]

    drawing = export(user, "canvas", tmp_path / "a.svg")
    assert {"<i>x</i>", "<b>A</b> & \ufffd (t = −1)", "boundary"} <= set(texts(drawing))
    assert drawing.read_text("utf-8").count("<image") == 1  # the shading, and nothing else
    pdf = export(user, "canvas", tmp_path / "a.pdf").read_bytes()
    assert len(re.findall(rb"/ColorSpace /DeviceRGB", pdf)) == 1
    assert b"/Font" in pdf
    assert b"DCTDecode" not in pdf

    user.command("copy canvas")
    assert QApplication.clipboard().image().width() == picture.width

    export(user, "canvas", tmp_path / "a.jpg")
    assert "End it in .png, .svg or .pdf" in user.banner
    user.bench.toggle_comparing()
    user.bench.set_algorithm("perceptron")
    user.bench.set_focus(0)
    user.wait()
    both = texts(export(user, "canvas", tmp_path / "both.svg"))
    assert "Perceptron" in both
    assert both.count("B (t = +1)") == 1
    assert sorted(p.name for p in tmp_path.iterdir()) == ["a.pdf", "a.png", "a.svg", "both.svg"]


def test_a_figure_has_its_own_size_type_theme_and_layers(launch, quick_type, tmp_path):
    user = launch(Scene.of_preset("separable", "logistic"))
    user.key(Key.Key_End)
    box, exporting = user.canvas.box, user.window.exports.exporting
    user.command("export canvas")
    dialog = exporting.designer
    user.pick(dialog.sizes, "Half a slide")
    user.pick(dialog.themes, "Dark")
    names = [dialog.layers.item(k).text() for k in range(dialog.layers.count())]
    for layer in ("boundary", "scores"):
        user.tick(dialog.layers, names.index(layer))
    preview = dialog.preview.image
    assert preview.size().toTuple() == (640, 640) and look.theme is LIGHT
    assert preview.pixelColor(1, 1).name() == DARK.paper
    # The shading reaches the top of this taller picture, and is orange there, not brown.
    hue, saturation, value, _ = preview.pixelColor(600, 50).getHsvF()
    assert 20 < 360 * hue < 40 and saturation > 0.7 and value > 0.75
    user.press(dialog.save)
    name_file(user, tmp_path / "a.svg")
    user.wait()
    written = texts(tmp_path / "a.svg")
    assert "boundary" not in written and any(text.startswith("0 of 40 wrong") for text in written)
    sizes = {
        node.get("font-size") for node in ElementTree.parse(tmp_path / "a.svg").iter(SVG + "text")
    }
    assert max(map(float, sizes)) == round(12 * 19 / 13)
    assert exporting.designer is None and user.frame.request.box == box

    assert "boundary" not in texts(export(user, "canvas", tmp_path / "b.svg"))  # as last time
    for what, title in (("inside", "Weight space"), ("progress", "step")):
        assert title in texts(export(user, what, tmp_path / f"{what}.svg"))


def test_plots_have_a_context_menu(launch, tmp_path):
    user = launch("svc")
    user.key(Key.Key_Right, times=3)
    window = user.window
    stack = window.inside.viewer.stack
    for k, title in enumerate(("", *user.frame.insides)):
        if title:
            user.pick(window.inside.chooser, title)
        widget = stack.currentWidget() if title else window.progress.plot
        widget = widget.viewport() if hasattr(widget, "viewport") else widget
        at = QPoint(60, 30)
        event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, widget.mapToGlobal(at))
        QApplication.sendEvent(widget, event)
        menu = QApplication.activePopupWidget()
        QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(menu.actions()[0]).center())
        name_file(user, tmp_path / f"{k}.svg")
        written = texts(tmp_path / f"{k}.svg")
        assert (title or window.progress.chooser.currentText()) in written
        assert len(written) > 3


def test_text_exports_and_a_failed_write(launch, tmp_path, monkeypatch):
    user = launch("perceptron")
    user.key(Key.Key_Right)
    for what, name, part in (
        ("script", "a.py", "algorithms.create('perceptron'"),
        ("metrics", "b.csv", '"accuracy"'),
        ("points", "c.csv", '"model: prediction"'),
        ("working", "d.tex", user.frame.explanation.working[0].result),
        ("libsvm", "e.libsvm", "\n+1 1:"),
    ):
        assert part in export(user, what, tmp_path / name).read_text("utf-8")
    assert "-1 for A, +1 for B" in user.banner
    user.command("copy working")
    assert QApplication.clipboard().text() in (tmp_path / "d.tex").read_text("utf-8")

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    export(user, "points", tmp_path / "f.csv")
    assert "No space left" in user.banner
    assert len(list(tmp_path.iterdir())) == 5


def test_an_animation_is_made_apart_and_can_be_stopped(launch, tmp_path, monkeypatch):
    user = launch(Scene.of_preset("blobs", "kmeans", max_steps=2))
    job = user.window.exports.exporting.job
    user.window.appearance.set_theme("dark")
    monkeypatch.setattr(job.link, "_kind", Worker)
    with Image.open(export(user, "animation", tmp_path / "run.gif")) as gif:
        assert gif.width == user.window.centre.pane.width()
        first = np.array(gif.convert("RGB"))
        at = user.pixel(user.points.values[user.points.values[:, 1].argmin()])
        paper = QColor(look.theme.paper).getRgb()[:3]
        assert tuple(first[0, 0]) == paper != (255, 255, 255)
        # The same view: under the caption, a point is where it is on the canvas.
        assert tuple(first[at.y() + 26, at.x()]) == look.theme.colour(Role.GUIDE).getRgb()[:3]
        gif.seek(gif.n_frames - 1)
        assert (np.array(gif.convert("RGB")) != first).any(axis=2).mean() > 0.1
    by_menu = partial(user.command, "export cancel")

    def quit_anyway():
        assert not user.window.close()
        showing(user, QMessageBox).button(Answer.Discard).click()
        user.qtbot.waitUntil(user.window.isHidden)

    for stop in (partial(user.press, job.cancel_button), by_menu, quit_anyway):
        ask_for(user, "animation")
        name_file(user, tmp_path / "never.gif")
        user.wait()
        process = job.link.runner.process
        assert job.text.isVisible()
        stop()
        assert not process.is_alive()
    assert "cancelled" in user.banner
    assert [path.name for path in tmp_path.iterdir()] == ["run.gif"]


def test_an_animation_has_the_first_and_last_steps_and_none_twice():
    assert steps_shown(3) == [0, 1, 2, 3]
    for last in (60, 61, 1000, 10**7):
        steps = steps_shown(last)
        assert (steps[0], steps[-1], len(steps)) == (0, last, MOST_STEPS)
        assert steps == sorted(set(steps))


@pytest.mark.skipif(not shutil.which("rsvg-convert"), reason="rsvg-convert is not installed")
def test_an_svg_looks_like_the_png_wherever_its_plots_lie(launch):
    user = launch("logistic")
    user.bench.toggle_comparing()
    user.bench.set_algorithm("fisher")
    user.bench.set_focus(0)
    user.key(Key.Key_End)
    for figure in (Figure.of_canvases(user.window.centre), Figure.of(user.window.inside.viewer)):
        figure = figure.titled("A title")
        drawn = subprocess.run(["rsvg-convert"], input=svg(figure), capture_output=True).stdout
        ours, theirs = (
            np.array(Image.open(BytesIO(content)).convert("L").reduce(8), dtype=float)
            for content in (png(figure), drawn)
        )
        assert np.mean(np.abs(ours - theirs) > 10) < 0.03


def test_a_crowd_of_points_goes_into_a_vector_file_as_one_picture(launch):
    xy = np.random.default_rng(0).normal(size=(4000, 2))
    xy[0] = 5, 0
    user = launch(Scene((Experiment(Setup.of(Points.of(xy, xy[:, 0] > 0), "fisher")),)))
    drawing = svg(Figure.of_canvases(user.window.centre))
    assert drawing.count(b"<path") < 200
    at = user.pixel(xy[0])
    drawn = QImage.fromData(drawing).pixelColor(at)
    assert drawn.getRgb() == pytest.approx(look.theme.colour(1).getRgb(), abs=40)
