"""The pages that judge the classifier on screen, at the step on screen."""

from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QWidget

from algorithms.core.errors import InputError
from algorithms.core.marks import Role
from algorithms.core.parameters import Real
from algorithms.core.wording import shortened
from mlgui.document.judging import EACH_CLASS, Judging
from mlgui.engine.judgement import Judgement
from mlgui.panels.inside.matrices import MatricesView
from mlgui.panels.inside.viewer import Viewer
from mlgui.panels.widgets import Button, Chooser, Text, TextField, column, describe, keep_room, row
from mlgui.session.workbench import Workbench
from mlgui.studies.judge.figures import for_each_class, for_one_class
from mlgui.studies.judge.plots import PICTURES, Subject
from mlgui.studies.judge.table import FigureTable
from mlgui.studies.judge.threshold_plot import ThresholdPlot
from mlgui.theme import look

HELP = "A point is called the positive class when its score is at least this."
ON_SCORE = Real("Threshold", least=-1e300, most=1e300, help=HELP)
ON_PROBABILITY = Real("Threshold", least=0, most=1, help=HELP)


class ClassifierPage(QWidget):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self.bench = bench
        self.judgement: Judgement | None = None
        self.positive = Chooser("Positive class", self._look_for, "The class being looked for.")
        self.score = Text(" ", wrap=False)
        self.threshold = TextField()
        describe(self.threshold, ON_SCORE.label, HELP)
        self.reset = Button(
            "Reset", lambda: self._move(None), style="link", help="Back to the model's own rule."
        )
        keep_room(self.reset)
        self.plot = ThresholdPlot(bench.player)
        self.viewer, self.matrices = Viewer(self.plot), MatricesView()
        self.table, self.note = FigureTable("Figures"), Text(style="small")
        self.empty, self.body = Text(style="quiet"), QWidget()
        controls = row(
            Text("Call it", wrap=False), self.positive, self.score, self.threshold, self.reset
        )
        controls.setStretch(1, 1)
        self._column = column(
            controls, self.viewer, self.matrices, self.table, self.note, None, spacing=4
        )
        self.body.setLayout(self._column)
        layout = column(self.empty, self.body, None)
        layout.setStretch(1, 1000)
        self.setLayout(layout)
        self.threshold.editingFinished.connect(self._typed)
        self.plot.dragged.connect(self._dragged)
        self.plot.stepped.connect(self._step)

    def refresh(self, judging: Judging) -> None:
        frame = self.bench.frame
        self.judgement = judged = frame.judgement if frame else None
        self.body.setVisible(judged is not None)
        if judged is None:
            hidden = (
                "Hidden while you predict the next step." * self.bench.client.request.hide_next_step
            )
            self.empty.say((frame and frame.problem) or hidden)
            return
        self.empty.say("")
        self._show_controls(judged, judging)
        each = judging.view == EACH_CLASS
        self.viewer.setVisible(not each)
        self._column.setStretchFactor(self.viewer, 1000)
        self.viewer.setMinimumHeight(round(230 * look.scale))
        if not each:
            picture = PICTURES[judging.view](self._subject(judged))
            self.plot.follow(picture)
            self.viewer.show_view(picture.plot)
        K = len(judged.classes) if each else 2
        stacked = len(judged.parts) if K > 5 else 1
        self.matrices.setFixedHeight(round(stacked * (62 + (18 if K > 5 else 24) * K) * look.scale))
        self.matrices.show_matrices(judged.matrices(every_class=each))
        self.table.show_rows(
            *(for_each_class(judged) if each else for_one_class(judged, judging.view))
        )
        self.note.say(_caution(judged))

    def _show_controls(self, judged: Judgement, judging: Judging) -> None:
        names = judged.classes[: judged.known]
        self.positive.offer({name: shortened(name, 40) for name in names}, judged.positive)
        self.score.say(f"if {judged.score_name} ≥")
        self.threshold.setFixedWidth(round(70 * look.scale))
        own = "largest" if judged.known > 2 else "0.5" if judged.rule.probabilistic else "0"
        self.threshold.setPlaceholderText(own)
        if not self.threshold.isModified():
            moved = judging.threshold
            self.threshold.setText("" if moved is None else str(moved).removesuffix(".0"))
            self.threshold.setCursorPosition(0)
        self.reset.setVisible(judging.threshold is not None)

    def _subject(self, judged: Judgement) -> Subject:
        def role(name: str) -> int | Role:
            classes = self.bench.points.classes
            return classes.index(name) if name in classes else Role.GUIDE

        others = [client.frame for client in self.bench.clients if client is not self.bench.client]
        rival = next((frame.judgement for frame in others if frame), None)
        return Subject(judged, (role(judged.negative), role(judged.positive)), rival)

    def _change(self, **changes: Any) -> None:
        if self.bench.judging is not None:
            self.bench.set_judging(replace(self.bench.judging, **changes))

    def _look_for(self, name: str) -> None:
        self._change(positive=name, threshold=None)

    def _move(self, threshold: float | None) -> None:
        """It names the class too, since the usual one may change as points are added."""
        if (judged := self.judgement) is None:
            return
        if threshold is not None and judged.rule.probabilistic:
            threshold = min(max(threshold, 0.0), 1.0)
        self.threshold.setModified(False)
        self._change(positive=judged.positive, threshold=threshold)

    def _dragged(self, threshold: float) -> None:
        self.bench.player.begin_interaction()
        self._move(threshold)

    def _step(self, by: int) -> None:
        if self.judgement is None or self.bench.judging is None:
            return
        part, now = self.judgement.parts[0], self.bench.judging.threshold
        ranking = part.ranking
        if now is None:  # as many points as the model's own rule calls positive
            called = (ranking.positives + ranking.negatives).cumsum()
            top = int((called <= part.counts.precision.whole).sum())
        else:
            top = ranking.reaching(now)
        self._move(ranking.threshold_for(min(max(top + by, 0), len(ranking.scores))))

    def _typed(self) -> None:
        if not self.threshold.isModified() or self.judgement is None:
            return
        text = self.threshold.text().strip()
        parameter = ON_PROBABILITY if self.judgement.rule.probabilistic else ON_SCORE
        self.threshold.setModified(False)
        try:
            self._move(parameter.clean("threshold", text) if text else None)
        except InputError:
            wanted = "a probability from 0 to 1" if parameter is ON_PROBABILITY else "a number"
            self.bench.said.emit(f"The threshold must be {wanted}, not {text[:40]!r}.", True)
            self._change()


def _caution(judged: Judgement) -> str:
    if len(judged.parts) == 1:
        return (
            "The model was fitted to these points, so they flatter it. Hold some out, under Data."
        )
    held = judged.parts[1]
    if not held.counts.recall.whole:
        return f"No held-out point is {judged.positive}. Hold out more, or use Cross-validation."
    if held.name == "validation":
        return "Early stopping watched the validation points, so they flatter the model a little."
    if judged.rule.threshold is not None:
        return (
            "Choose the threshold by the training points, or the held-out ones no longer test it."
        )
    return ""
