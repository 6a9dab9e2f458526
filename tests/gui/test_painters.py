import numpy as np
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter
from scipy.ndimage import binary_dilation

from algorithms.core.marks import Box, Dots, Field, Path, Segments
from mlgui.canvas.painters import paint_marks
from mlgui.canvas.plot_painter import PlotPainter
from mlgui.theme import look

pytestmark = pytest.mark.usefixtures("qapp")


def inked(*marks, draft_quality=False):
    """Which of 200 × 200 pixels are not paper, as [y, x], with one unit to a pixel."""
    image = QImage(200, 200, QImage.Format.Format_RGB32)
    image.fill(QColor(look.theme.paper))
    blank = np.array(image.constBits()).astype(int)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        paint_marks(
            PlotPainter(Box(0, 200, 0, 200), QRectF(0, 0, 200, 200), painter, draft_quality), marks
        )
    change = np.abs(np.array(image.constBits()) - blank).reshape(200, 200, 4).max(axis=2)
    return change[::-1] > 60


@pytest.mark.parametrize(("back", "on"), [(0, 1e200), (1e5, 1e5), (1e12, 1e12), (1e200, 0)])
def test_a_line_of_any_length_keeps_its_slope_and_its_dashes(back, on):
    middle, along = np.array([[100.0, 100.0]]), np.array([2.0, 1.0])
    y, x = np.nonzero(inked(Segments(middle - back * along, middle + on * along, dash="dashed")))
    assert np.abs(y - 50 - x / 2).max() < 2.5
    assert 0.4 < len(set(x)) / (np.ptp(x) + 1) < 0.85 and np.ptp(x) > 85


def test_a_long_line_that_passes_by_draws_nothing():
    assert not inked(Segments(np.array([[-1e9, 5e8]]), np.array([[2e9, 1e7]]))).any()


def test_a_hurried_curve_is_the_same_curve():
    x = np.linspace(0, 200, 100)
    curve = Path(np.column_stack([x, 100 + 60 * np.sin(x / 20)]), width=2)
    fine, quick = inked(curve), inked(curve, draft_quality=True)
    assert np.count_nonzero(fine ^ quick) < 0.1 * np.count_nonzero(fine)


@pytest.mark.parametrize(
    "places",
    [
        [(20, 100), (60, 100), (180, 100), (120, 100)],  # out and back along one line
        [(20, 20), (20, 20), (100, 20), (180, 20), (180, 20), (180, 180)],  # a corner, and repeats
        [(100 + 80 * np.cos(a), 100 + 80 * np.sin(a)) for a in np.linspace(0, 6.28, 250)],
    ],
)
def test_a_hurried_curve_cuts_no_corner(places):
    curve = Path(np.array(places, float), width=2)
    fine, quick = inked(curve), inked(curve, draft_quality=True)
    assert not (fine & ~binary_dilation(quick, np.ones((3, 3)))).any()
    assert not (quick & ~binary_dilation(fine, np.ones((3, 3)))).any()


@pytest.mark.parametrize("beneath", [(), (Dots(np.array([[150.0, 50.0]]), size=30),)])
def test_hurried_shading_is_in_the_same_place_and_hides_nothing(beneath):
    strengths = np.zeros((40, 40, 1))
    strengths[25:, :15] = 1
    marks = *beneath, Field(Box(-20, 220, 10, 200), strengths, (0,))
    fine, quick = inked(*marks), inked(*marks, draft_quality=True)
    assert fine[180, 20] and np.count_nonzero(fine ^ quick) < 0.04 * np.count_nonzero(fine)


def test_a_label_does_not_cover_the_other_point_of_a_pair():
    pair = np.array([[80.0, 80.0], [108.0, 98.0]])
    labelled = inked(Dots(pair, "ring", 28, ("i = 45", "j = 69")))
    assert labelled.sum() > inked(Dots(pair, "ring", 28)).sum() + 100
    assert not labelled[92:104, 102:114].any()
