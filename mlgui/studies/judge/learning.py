"""The Learning curve page: the scores against the number of training points."""

from collections.abc import Hashable, Mapping
from functools import partial

import numpy as np

from algorithms.core.arrays import Ints
from algorithms.core.drawing import band, box_around
from algorithms.core.marks import Box, Dots, Mark, Path, Role
from algorithms.core.views import Plot
from algorithms.core.wording import count
from mlgui.engine.studies.assessment import Result, score_in
from mlgui.engine.studies.fitting import Sample
from mlgui.engine.studies.learning_curve import assess_size, training_sizes
from mlgui.panels.inside.viewer import Viewer
from mlgui.panels.progress import HELD_OUT_ROLE
from mlgui.panels.widgets import Text, column
from mlgui.session.workbench import Workbench
from mlgui.studies.judge.refitting import Jobs, RefittingPage, model_key
from mlgui.studies.judge.table import FigureTable, Row
from mlgui.studies.scores import score_texts
from mlgui.theme import look

CAPTION = (
    "Curves that stay apart want more points or a simpler model. Curves that meet at a poor "
    "score want a richer one."
)
WILD = 6  # times the last error: an earlier one may run off the plot, rather than flatten it


class LearningCurvePage(RefittingPage):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.viewer, self.table = Viewer(), FigureTable("Learning curve")
        self.notes = Text(style="small")
        layout = column(self.top_row(), self.complaint, self.viewer, self.table, self.notes, None)
        layout.setStretch(2, 1000)
        self.setLayout(layout)

    def wanted(self) -> Hashable:
        return model_key(self.bench.setup)

    def jobs(self, sample: Sample, fold: Ints) -> Jobs:
        job = partial(assess_size, self.bench.setup, sample, fold)
        return {(self.wanted(), size): partial(job, size) for size in training_sizes(sample, fold)}

    @property
    def results(self) -> dict[int, Result]:
        """By size."""
        sizes, model = training_sizes(*self.folded) if self.folded else [], self.wanted()
        return {n: result for n in sizes if (result := self.batch.results.get((model, n)))}

    def show_results(self) -> None:
        results = self.results
        self.viewer.setMinimumHeight(round(230 * look.scale))
        self.viewer.show_view(learning_plot({n: r for n, r in results.items() if r.score}))
        rows = [
            Row([f"{n:,}", *(score_texts(result) or ("", "failed"))], result.error or result.note)
            for n, result in results.items()
        ]
        self.table.show_rows(["points", "training", "cross-validated"], rows)
        errors = [f"With {count(n, 'point')}: {r.error}" for n, r in results.items() if r.error]
        notes = [f"With {count(n, 'point')}: {r.note}" for n, r in results.items() if r.note]
        self.notes.say(" ".join(errors[:1] + notes[:1]))


def learning_plot(results: Mapping[int, Result]) -> Plot:
    if (score := score_in(results.values())) is None:
        return Plot((), Box(0, 1, 0, 1), "training points", caption=CAPTION, whole_x=True)
    sizes = np.array(list(results), dtype=float)
    train = np.column_stack([sizes, np.array([r.train for r in results.values()])])
    validation = np.column_stack([sizes, np.array([r.validation for r in results.values()])])
    by_fold = np.array([result.by_fold for result in results.values()])
    low, high = by_fold.min(axis=1), by_fold.max(axis=1)
    marks: tuple[Mark, ...] = (
        band(sizes, low, high, role=HELD_OUT_ROLE, legend="worst to best fold"),
        Path(train, role=Role.ACCENT, width=1.8, legend="training"),
        Path(validation, role=HELD_OUT_ROLE, width=1.8, dash="dashed", legend="cross-validated"),
        Dots(train, size=6, role=Role.ACCENT),
        Dots(validation, "diamond", 8, role=HELD_OUT_ROLE),
    )
    values = np.r_[train[:, 1], low, high]
    if score.units != "share":
        values = values[np.abs(values) <= WILD * np.abs([train[-1, 1], *by_fold[-1]]).max()]
    around = box_around(np.column_stack([values, values]), 0.06)
    if score.units == "share" and np.ptp(values) == 0:
        around = Box(0, 1, -0.04, 1.04)
    box = Box(0, 1.04 * sizes[-1], around.bottom, around.top)
    return Plot(marks, box, "training points", score.label, caption=CAPTION, whole_x=True)
