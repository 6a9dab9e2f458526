"""The checks that `mlgui self-test` makes on a window."""

import multiprocessing
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from time import monotonic, sleep
from zipfile import ZipFile

import numpy as np
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtGui import QFontInfo, QImage, QImageReader, QPainter
from PySide6.QtWidgets import (
    QApplication,
    QHeaderView,
    QMenu,
    QMenuBar,
    QStatusBar,
    QTableView,
    QWidget,
)

from algorithms.exercises.checking import check
from algorithms.registry import ALGORITHMS, first_for
from mlgui.app.export_job import ExportJob
from mlgui.app.launch import settle
from mlgui.app.window import Window
from mlgui.cli.output import Failure
from mlgui.cli.scenes import suggested
from mlgui.course.derivations.reading import course_derivations
from mlgui.course.labs.catalogue import LABS
from mlgui.course.lessons.reading import course_lessons
from mlgui.document.exercises import find_exercise
from mlgui.document.experiment import END, Experiment, Setup
from mlgui.document.points import Points
from mlgui.document.presets import PRESETS
from mlgui.engine.messages import Frame
from mlgui.export.animation import AnimationJob
from mlgui.export.figure import Figure
from mlgui.export.pictures import STILLS
from mlgui.export.player import mathml
from mlgui.export.solution import SolutionJob, written
from mlgui.export.web_page import web_page
from mlgui.export.work import Outcome, finish
from mlgui.files import write_whole
from mlgui.panels.working import formulas
from mlgui.tables.reading import read_table
from mlgui.tables.selection import Selection, plan_for
from mlgui.theme import font, icon, look

PATIENCE = 90  # seconds for the window to come to rest, on a slow and busy machine
FORMULA = r"\sigma(a) = \frac{1}{1 + e^{-a}}"
HEADER = "length", "width", "kind"
ROWS = (0.5, 1, "érable"), (1, 0.25, "érable"), (3, 4.5, "chêne"), (4, 3.5, "chêne")


def expect(true: object, otherwise: str) -> None:
    if not true:
        raise Failure(otherwise)


class SelfTest:
    """The window has no settings, so it reads and writes nothing of the user's."""

    window: Window

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.stuck = False

    def checks(self) -> Iterator[tuple[str, Callable[[], None]]]:
        yield "load the font and the icon", self.load_font_and_icon
        yield "typeset a formula", self.typeset
        yield "show the code", self.show_code
        for id in ALGORITHMS:
            yield f"train {id}", partial(self.train, id)
        yield "load every preset", self.load_presets
        yield "read a spreadsheet", self.read_spreadsheet
        yield "read text in an old encoding", self.read_old_text
        yield "read a MATLAB file", self.read_matlab
        yield "export a picture", self.export_pictures
        yield "export an animation", self.export_animation
        yield "export a web page", self.export_web_page
        yield "write a solution", self.write_solution
        yield "run a student's file", self.run_own_code
        yield "open every lab", self.open_labs
        yield "load a lesson", self.load_lesson

    def open(self) -> None:
        self.window = Window(suggested())
        self.window.centre.set_animated(False)
        self.window.show()
        self._rest()
        expect(multiprocessing.active_children(), "No worker process is running.")

    def close(self) -> None:
        if hasattr(self, "window"):
            self.window.close()
        left = multiprocessing.active_children()
        expect(not left, f"Processes still running: {len(left)}.")

    def load_font_and_icon(self) -> None:
        expect(QFontInfo(font()).family() == font().family(), f"{font().family()} is missing.")
        lacking = {
            type(widget).__name__
            for widget in self.window.findChildren(QWidget)
            if isinstance(widget, QMenuBar | QMenu | QStatusBar | QTableView | QHeaderView)
            and widget.font().family() != font().family()
        }
        expect(not lacking, f"These have the system's font: {', '.join(sorted(lacking))}.")
        expect(not self.window.windowIcon().pixmap(64).isNull(), "The icon is missing.")
        play, pause = (icon(name).pixmap(24).toImage() for name in ("play", "pause"))
        expect(play != pause, "The buttons' symbols are missing.")

    def typeset(self) -> None:
        self.window.typesetter.want(self, [FORMULA])
        self._rest()
        formula = self.window.typesetter.get(FORMULA)
        if formula is None or formula.shape is None:
            raise Failure(f"Could not typeset {FORMULA}")
        blank = QImage(200, 60, QImage.Format.Format_RGB32)
        blank.fill(Qt.GlobalColor.white)
        drawn = blank.copy()
        with QPainter(drawn) as painter:
            formula.paint(painter, 0, 30, 1, look.theme.colour(0))
        expect(drawn != blank, "The formula was drawn as nothing.")

    def train(self, id: str) -> None:
        self.window.bench.open(suggested(id), "Self-test", step=1)
        explanation = self._rest().explanation
        if explanation is None:
            raise Failure("The first step has no explanation.")
        for latex in formulas(explanation.working, numbers=True):
            formula = self.window.typesetter.get(latex)
            expect(formula and formula.shape, f"Could not typeset {latex}")
        for title in self._finish().insides:
            self.window.inside.choose(title)
            self._rest()

    def show_code(self) -> None:
        self.window.commands["code"].trigger()
        self._rest()
        text = self.window.code.panel.page.toPlainText()
        self.window.commands["code"].trigger()
        expect("def " in text, "The textbook's source is missing.")

    def load_presets(self) -> None:
        for preset in PRESETS.values():
            expect(len(preset.recipe().points()), f"The preset {preset.id} has no points.")

    def read_spreadsheet(self) -> None:
        path = self.folder / "leaves.ods"
        _write_spreadsheet(path)
        self._learn_from(path)

    def read_old_text(self) -> None:
        path = self.folder / "leaves.csv"
        path.write_text("\n".join(",".join(map(str, row)) for row in (HEADER, *ROWS)), "cp1252")
        self._learn_from(path)

    def read_matlab(self) -> None:
        from scipy.io import savemat

        path = self.folder / "leaves.mat"
        savemat(path, {"X": [row[:2] for row in ROWS], "y": [row[2] for row in ROWS]})
        self._learn_from(path)

    def export_pictures(self) -> None:
        figure = Figure.of_canvases(self.window.centre)
        for ending, draw in STILLS.items():
            write_whole(self.folder / f"canvas{ending}", draw(figure))
        for name in ("canvas.png", "canvas.svg"):
            self._expect_points_in(QImage(str(self.folder / name)), name)
        pdf = (self.folder / "canvas.pdf").read_bytes()
        expect(pdf.startswith(b"%PDF") and b"%%EOF" in pdf[-9:], "canvas.pdf is not a whole PDF.")

    def export_animation(self) -> None:
        """This is drawn in a process of its own, with a second copy of Qt."""
        job, loop = ExportJob(self.window.bench.runner), QEventLoop()
        outcomes: list[Outcome] = []
        job.ended.connect(outcomes.append)
        job.ended.connect(loop.quit)
        job.setParent(self.window)
        QTimer.singleShot(1000 * PATIENCE, loop, job.cancel)
        job.start(AnimationJob.of(self.window.centre).make)
        loop.exec()
        job.link.close()
        expect(not outcomes[0].problem, outcomes[0].problem)
        write_whole(path := self.folder / "run.gif", outcomes[0].content)
        expect(QImageReader(str(path)).imageCount() > 1, "run.gif does not move.")

    def export_web_page(self) -> None:
        expect("<mfrac>" in mathml(FORMULA), f"Could not write {FORMULA} for a browser.")
        expect("class Player" in web_page("Self-test", []), "The web page has no player.")

    def write_solution(self) -> None:
        points = Points.of([[0, 0], [3, 1]], [0, 1])
        experiment = Experiment(Setup.of(points, first_for("classify")))
        document = finish(SolutionJob(experiment).document())
        for ending, sign in ((".pdf", b"%PDF"), (".html", b"<math"), (".tex", b"tikzpicture")):
            content = finish(written(document, ending))
            own = content.encode() if isinstance(content, str) else content
            expect(sign in own, f"The {ending} file is not one.")

    def run_own_code(self) -> None:
        """The code runs in a process that the worker starts."""
        exercise, path = find_exercise("perceptron"), self.folder / "mine.py"
        write_whole(path, exercise.file(exercise.solution))
        self.window.bench.open(suggested(), "Self-test")
        self.window.files.open(path)
        frame, panel = self._finish(), self.window.my_code.panel
        self.window.commands["my code"].trigger()
        expect(str(self.window.bench.setup.algorithm) == path.name, panel.verdict.text())
        expect(frame.step and not frame.metrics["errors"], f"It did not learn. {frame.message}")
        difference = check(panel.source, exercise.id)
        expect(difference is None, f"Its check failed: {difference}")

    def open_labs(self) -> None:
        try:
            for id in LABS:
                self.window.labs.open(id)
                self._rest()
                expect(self.window.labs.view.isVisible(), f"The lab {id} is not on screen.")
        finally:
            self.window.labs.close()

    def load_lesson(self) -> None:
        """Reads them all, turns the pages of the first, and opens a derivation."""
        lessons, course = course_lessons(), self.window.course
        expect(lessons, "No lessons were found.")
        lesson = next(iter(lessons.values()))
        try:
            for number in range(len(lesson.pages)):
                course.start(lesson, number)
                self._rest()
                expect(course.panel.page.isVisible(), f"{lesson.id} is not on screen.")
                expect(not course.panel.runner.fault, course.panel.runner.fault)
            course.derive_named(next(iter(course_derivations())))
            self._rest()
            expect(course.panel.derivation.isVisible(), "A derivation is not on screen.")
        finally:
            course.close()

    def _expect_points_in(self, picture: QImage, name: str) -> None:
        pixels = picture.convertToFormat(QImage.Format.Format_RGB32)
        expect(not pixels.isNull(), f"{name} cannot be read back.")
        found = look.theme.colour(0).rgb() in np.frombuffer(pixels.constBits(), np.uint32)
        expect(found, f"{name} does not show the first class.")

    def _learn_from(self, path: Path) -> None:
        dataset = plan_for(read_table(path), Selection(), "classify").dataset()
        read = [
            (*x, label) for x, label in zip(dataset.X.tolist(), dataset.labels or (), strict=True)
        ]
        expect(read == list(ROWS), f"{path.name} was read as {read}.")
        self.window.bench.set_task("classify")
        self.window.bench.use_points(dataset.points(), "Self-test")
        self._finish()

    def _finish(self) -> Frame:
        self.window.bench.player.seek(END)
        frame = self._rest()
        ended_well = frame.status in ("converged", "limit", "stopped_early")
        expect(ended_well, f"The run ended as {frame.status}. {frame.message}")
        expect(self.window.centre.canvas.marks, "The model is not on the canvas.")
        return frame

    def _rest(self) -> Frame:
        """Waits for the picture, and paints it."""
        deadline = monotonic() + PATIENCE
        while not self.window.settled and monotonic() < deadline:
            sleep(0.005)  # `settle` alone would spin, on a core that the workers need
            QApplication.processEvents()
        self.stuck = not settle(self.window, deadline - monotonic())
        frame = self.window.bench.frame
        if self.stuck or frame is None:
            raise Failure(f"The window was still busy after {PATIENCE} seconds.")
        expect(not frame.problem, f"{frame.problem}\n{frame.details}")
        self.window.grab()
        return frame


def _write_spreadsheet(path: Path) -> None:
    """The least that counts as an OpenDocument spreadsheet."""

    def tag(name: str, content: str, attributes: str = "") -> str:
        return f"<{name} {attributes}>{content}</{name}>"

    def cell(value: object) -> str:
        kind = "string" if isinstance(value, str) else "float"
        number = "" if isinstance(value, str) else f' office:value="{value}"'
        return tag(
            "table:table-cell", tag("text:p", str(value)), f'office:value-type="{kind}"{number}'
        )

    rows = "".join(tag("table:table-row", "".join(map(cell, row))) for row in (HEADER, *ROWS))
    content = tag("table:table", rows, 'table:name="Leaves"')
    for name in ("spreadsheet", "body", "document-content"):
        content = tag(f"office:{name}", content)
    with ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", tag("manifest:manifest", ""))
        archive.writestr("content.xml", content)
