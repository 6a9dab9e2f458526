"""What each export makes, where the user wants it, and writing it there."""

import os
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QSettings
from PySide6.QtWidgets import QApplication, QFileDialog

from algorithms.core.errors import InputError
from mlgui.app.export_job import ExportJob
from mlgui.app.figure_dialog import FigureChoices, FigureDialog
from mlgui.app.filing.dialogs import chooser
from mlgui.export.animation import AnimationJob
from mlgui.export.figure import SHARP, Figure
from mlgui.export.latex import as_document, working_latex
from mlgui.export.pictures import STILLS, png
from mlgui.export.script import script
from mlgui.export.solution import KINDS, SolutionJob
from mlgui.export.subjects import CanvasSubject, PanelSubject, Subject
from mlgui.export.tables import libsvm_labels, metrics_csv, points_csv, points_libsvm
from mlgui.export.web_page import page_of, picture_size
from mlgui.export.work import ExportTask, Outcome
from mlgui.files import write_whole
from mlgui.panels.centre import Centre
from mlgui.panels.inside.panel import InsidePanel
from mlgui.panels.progress import ProgressPanel
from mlgui.theme import LIGHT

PICTURES = {".png": "PNG picture", ".svg": "SVG drawing", ".pdf": "PDF drawing"}
FOLDER = "export/folder"
Drawn = Callable[[], AbstractContextManager[Figure]]


class ExportActions(QObject):
    """Whatever belongs to one run is taken from the side that the panels show."""

    def __init__(
        self,
        centre: Centre,
        job: ExportJob,
        settings: QSettings | None,
        usual_folder: Callable[[], Path],
    ) -> None:
        super().__init__(centre)
        self.centre, self.bench = centre, centre.bench
        self._settings, self._usual_folder = settings, usual_folder
        self.dialog: QFileDialog | None = None
        self.designer: FigureDialog | None = None
        self._designs: dict[str, FigureChoices] = {}  # so that a set of figures comes out alike
        self.job = job
        self.job.ended.connect(self._on_outcome)
        self._target, self._note = Path(), ""
        self._folder = "" if settings is None else str(settings.value(FOLDER, ""))

    def save_picture(
        self, name: str, figure: Drawn, then: Callable[[], object] | None = None
    ) -> None:
        def save(path: Path) -> None:
            draw = (STILLS | {".png": partial(png, scale=SHARP)}).get(path.suffix.lower())
            if draw is None:
                self._warn(f"Cannot write {path.name} as a picture. End it in .png, .svg or .pdf.")
            else:
                with figure() as drawn:
                    content = draw(drawn)
                self._write(path, content)
            if then is not None:
                then()

        self._ask(name, PICTURES, save)

    def copy_picture(self, figure: Drawn) -> None:
        with figure() as drawn:
            image = drawn.image(SHARP)
        QApplication.clipboard().setImage(image)
        self.bench.said.emit("Copied the picture.", False)

    def design(self, name: str, panel: ProgressPanel | InsidePanel | None = None) -> None:
        """Asks for the size, type, theme and layers of a panel's picture, or else the canvas's."""
        subject: Subject = CanvasSubject(self.centre) if panel is None else PanelSubject(panel)
        dialog = self._open_designer(name, subject, animated=False)

        def figure() -> AbstractContextManager[Figure]:
            return subject.figure(dialog.chosen)

        dialog.save.clicked.connect(lambda: self.save_picture(name, figure, dialog.accept))
        dialog.copy.clicked.connect(lambda: self.copy_picture(figure))
        dialog.copy.clicked.connect(dialog.accept)

    def animation(self) -> None:
        subject = CanvasSubject(self.centre, animated=True)
        dialog = self._open_designer("run", subject, animated=True)

        def save() -> None:
            job = subject.job(dialog.chosen)
            dialog.accept()
            self.in_background("run", {".gif": "GIF animation"}, job.make)

        dialog.save.clicked.connect(save)

    def _open_designer(self, name: str, subject: Subject, animated: bool) -> FigureDialog:
        self.bench.player.pause()
        last = self._designs.get(name)
        dialog = self.designer = FigureDialog(
            subject, self.bench, animated, last, self.centre.window()
        )
        dialog.accepted.connect(lambda: self._designs.__setitem__(name, dialog.choices))
        dialog.finished.connect(lambda: setattr(self, "designer", None))
        dialog.open()
        return dialog

    def web_page(self) -> None:
        size = picture_size(len(self.bench.clients))
        job = replace(AnimationJob.of(self.centre), size=size, theme=LIGHT, scale=1.0)
        self.in_background("run", {".html": "Web page"}, partial(job.make, page_of))

    def script(self) -> None:
        work = partial(script, self.bench.client.experiment)
        self.in_background("run", {".py": "Python script"}, work)

    def solution_job(self) -> SolutionJob:
        bench, part = self.bench, self.bench.part
        places = [part.where] if part is not None and part.kind == "place" else []
        return SolutionJob(bench.client.experiment, bench.view.axes.keys, places, bench.fractions)

    def solution(self) -> None:
        def start(path: Path) -> None:
            self._target, self._note = path, ""
            self.job.start(partial(self.solution_job().file, path.suffix.lower()))

        self._ask("solution", KINDS, start)

    def metrics(self) -> None:
        work = partial(metrics_csv, self.bench.client.experiment)
        self.in_background("metrics", {".csv": "CSV table"}, work)

    def points(self) -> None:
        frame = self.bench.frame if self.bench.client.current else None
        model = frame.model.for_user(frame.model_scaling, ()) if frame and frame.model else None
        work = partial(points_csv, self.bench.setup, model)
        note = "There is no model yet, so it has no predictions." * (model is None)
        self.in_background("points", {".csv": "CSV table"}, work, note)

    def libsvm(self) -> None:
        setup = self.bench.setup
        renamed = [f"{k} for {name[:24]}" for name, k in libsvm_labels(setup).items() if k != name]
        note = f"Its labels are {', '.join(renamed)}." if renamed else ""
        work = partial(points_libsvm, setup)
        self.in_background("points", {".libsvm": "LIBSVM text"}, work, note)

    def _latex(self) -> str:
        frame = self.bench.frame
        if frame is None or frame.explanation is None:
            return ""
        return working_latex(frame.explanation, frame.step, frame.units)

    def copy_latex(self) -> None:
        QApplication.clipboard().setText(self._latex())
        self.bench.said.emit("Copied the working. It needs the amsmath package.", False)

    def save_latex(self) -> None:
        document = as_document(self._latex())
        self._ask("working", {".tex": "LaTeX document"}, lambda path: self._write(path, document))

    # Asking where, and writing there.

    def _ask(
        self, name: str, kinds: Mapping[str, str], act: Callable[[Path], None], stem: str = ""
    ) -> None:
        self.bench.player.pause()
        endings = {f"{kind} (*{ending})": ending for ending, kind in kinds.items()}
        known = os.path.isdir(self._folder)  # noqa: PTH112 (never raises)
        folder = Path(self._folder) if known else self._usual_folder()
        parent = self.designer or self.centre.window()
        dialog = self.dialog = chooser(parent, f"Export: {name}", folder, act)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setNameFilters(list(endings))
        dialog.setDefaultSuffix(next(iter(kinds)))
        stem = stem or f"{Path(self.bench.setup.algorithm).stem.replace('-', '_')}_{name}"
        dialog.selectFile(stem + next(iter(kinds)))
        dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(endings[kind]))
        dialog.open()

    def in_background(
        self,
        name: str,
        kinds: Mapping[str, str],
        work: Callable[[], ExportTask],
        note: str = "",
        stem: str = "",
    ) -> None:
        def start(path: Path) -> None:
            self._target, self._note = path, note
            self.job.start(work)

        self._ask(name, kinds, start, stem)

    def _on_outcome(self, outcome: Outcome) -> None:
        if outcome.problem:
            self._warn(f"{self._target.name} was not written. {outcome.problem}")
        else:
            self._write(self._target, outcome.content, self._note)

    def _write(self, path: Path, content: bytes | str, note: str = "") -> None:
        try:
            write_whole(path, content)
        except InputError as error:
            self._warn(str(error))
            return
        self._folder = str(path.parent)
        if self._settings is not None:
            self._settings.setValue(FOLDER, self._folder)
        self.bench.said.emit(f"Exported {path.name}. {note}".strip(), False)

    def _warn(self, text: str) -> None:
        self.bench.said.emit(text, True)
