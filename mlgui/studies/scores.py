"""A fit's scores, and the colour behind them, in a sweep or a table."""

from PySide6.QtGui import QColor

from algorithms.core.marks import Role
from mlgui.engine.studies.assessment import Result
from mlgui.engine.studies.validation import score_text
from mlgui.theme import look

DEEPEST = 0.5  # the opacity behind the best score, over which text can still be read


def score_texts(result: Result | None) -> tuple[str, str] | None:
    """In training, and cross-validated. None for a fit that failed or is still to come."""
    if result is None or result.score is None or result.train is None or result.validation is None:
        return None
    return score_text(result.score, result.train), score_text(result.score, result.validation)


def score_colour(standing: float) -> QColor:
    """`standing` runs from 0 for the worst score to 1 for the best."""
    return look.theme.colour(Role.ACCENT, DEEPEST * standing)
