"""How the model on screen is being judged. It is part of the view, and changes no training."""

from dataclasses import dataclass, replace
from typing import Self

ROC, PRECISION_RECALL, SCORES = "ROC curve", "Precision–recall curve", "Scores by class"
CALIBRATION, EACH_CLASS = "Calibration", "Each class"
LEARNING_CURVE, CROSS_VALIDATION = "Learning curve", "Cross-validation"
OF_A_CLASSIFIER = ROC, PRECISION_RECALL, SCORES, CALIBRATION, EACH_CLASS
BY_REFITTING = CROSS_VALIDATION, LEARNING_CURVE
TITLES = *OF_A_CLASSIFIER, *BY_REFITTING


@dataclass(frozen=True)
class Judging:
    """What the user has chosen in the Judge panel."""

    view: str = ROC  # one of `TITLES`
    positive: str = ""  # the class being looked for; "" for the usual one
    threshold: float | None = None  # on its score; None for the model's own rule

    def for_side(self, in_focus: bool) -> Self | None:
        """What a frame needs of it. Another model's scores are on a scale of their own."""
        if self.view in BY_REFITTING:
            return None
        return replace(self, view=ROC, threshold=self.threshold if in_focus else None)
