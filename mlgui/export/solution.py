"""A run's worked solution with its picture, and the files that it can be written as."""

from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace

from PySide6.QtCore import QSize

from algorithms.core.errors import InputError
from mlgui.document.axes import Axis
from mlgui.document.experiment import Experiment
from mlgui.document.scene import Scene
from mlgui.engine.solution import Document, SolutionWriter
from mlgui.export.pictures import png
from mlgui.export.run_picture import RunPicture
from mlgui.export.solution_html import as_html
from mlgui.export.solution_latex import as_latex
from mlgui.export.solution_pages import as_pdf
from mlgui.export.tikz import tikz
from mlgui.export.work import ExportTask

PICTURE = QSize(640, 440)
KINDS = {".pdf": "PDF document", ".html": "Web page", ".tex": "LaTeX document"}


@dataclass(frozen=True)
class SolutionJob:
    experiment: Experiment
    axes: tuple[Axis, ...] = ()
    places: Sequence[Sequence[float]] = ()
    fractions: bool = True

    def document(self) -> Generator[tuple[str, None], None, Document]:
        with closing(RunPicture(Scene((self.experiment,)), PICTURE, self.axes)) as picture:
            yield from picture.show_end()
            plot = picture.plots[0]
            document = SolutionWriter(plot.trace, self.fractions).document(self.places)
            return replace(document, picture=png(picture.figure(), 2), drawing=tikz(plot))

    def file(self, ending: str) -> ExportTask:
        return (yield from written((yield from self.document()), ending))


def written(document: Document, ending: str) -> ExportTask:
    if ending not in KINDS:
        raise InputError("A solution is a document. End its name in .pdf, .html or .tex.")
    if ending == ".pdf":
        return (yield from as_pdf(document))
    return as_html(document) if ending == ".html" else as_latex(document)
