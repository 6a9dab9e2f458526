"""The colour behind a score, in a sweep or a table."""

from PySide6.QtGui import QColor

from algorithms.core.marks import Role
from mlgui.theme import look

DEEPEST = 0.5  # the opacity behind the best score, over which text can still be read


def score_colour(standing: float) -> QColor:
    """`standing` runs from 0 for the worst score to 1 for the best."""
    return look.theme.colour(Role.ACCENT, DEEPEST * standing)
