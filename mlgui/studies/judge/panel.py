"""The Judge panel, which shows one page at a time."""

from dataclasses import replace

from PySide6.QtWidgets import QSizePolicy

from mlgui.document.judging import (
    BY_REFITTING,
    CROSS_VALIDATION,
    LEARNING_CURVE,
    TITLES,
    Judging,
)
from mlgui.panels.dock import Panel
from mlgui.panels.widgets import Chooser, column, scrolling
from mlgui.session.workbench import Workbench
from mlgui.studies.judge.classifier import ClassifierPage
from mlgui.studies.judge.comparison import ComparisonPage
from mlgui.studies.judge.learning import LearningCurvePage
from mlgui.theme import look


class JudgePanel(Panel):
    title = "Judge"
    throttle_interval = 60

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.chooser = self.heading_extra = Chooser(
            "Way of judging", self._choose, "What to look at."
        )
        self.classifier = ClassifierPage(bench)
        self.comparison, self.learning = ComparisonPage(bench), LearningCurvePage(bench)
        self.area = scrolling(column(self.classifier, self.comparison, self.learning, margin=7))
        self.setLayout(column(self.area))
        for page in (self.classifier, self.comparison, self.learning):
            # A plot takes the room that is left, rather than make the page scroll.
            page.viewer.stack.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        for signal in (bench.runs.framed, bench.changed, look.changed):
            signal.connect(self.stale)

    def refresh(self) -> None:
        judging = self.bench.judging
        titles = TITLES if self.bench.setup.task == "classify" else BY_REFITTING
        view = judging and (judging.view if judging.view in titles else titles[0])
        self.chooser.offer({title: title for title in titles}, view)
        self.classifier.setVisible(view not in BY_REFITTING)
        self.comparison.put_on_show(view == CROSS_VALIDATION)
        self.learning.put_on_show(view == LEARNING_CURVE)
        if judging is not None and view not in BY_REFITTING:
            self.classifier.refresh(judging)

    def _choose(self, title: str) -> None:
        self.bench.set_judging(replace(self.bench.judging or Judging(), view=title))
