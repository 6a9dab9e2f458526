"""Several matrices under their titles, each shaded on a scale of its own."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QWidget

from algorithms.core.views import Matrices
from mlgui.panels.inside.matrix import MatrixView
from mlgui.panels.widgets import ElidedLabel, column, row


class MatricesView(QWidget):
    """Side by side, or one above the other where that leaves them more room."""

    def __init__(self) -> None:
        super().__init__()
        self.views: list[MatrixView] = []
        self.titles: list[ElidedLabel] = []
        self._pages: list[QWidget] = []
        self._row = row(spacing=2)
        self.setLayout(self._row)

    def show_matrices(self, matrices: Matrices) -> None:
        while len(self.views) < len(matrices.parts):
            self._add()
        for k, page in enumerate(self._pages):
            page.setVisible(k < len(matrices.parts))
        for k, (title, matrix) in enumerate(matrices.parts.items()):
            self.titles[k].say(title)
            self.views[k].setAccessibleName(title)
            self.views[k].show_matrix(matrix)

    def resizeEvent(self, event: QResizeEvent) -> None:
        ways, tall = QBoxLayout.Direction, self.height() > 0.8 * self.width()
        self._row.setDirection(ways.TopToBottom if tall else ways.LeftToRight)

    def _add(self) -> None:
        page, title, view = QWidget(), ElidedLabel(Qt.AlignmentFlag.AlignHCenter), MatrixView()
        layout = column(title, view, spacing=0)
        layout.setStretch(1, 1)
        page.setLayout(layout)
        self._row.addWidget(page, 1)
        self._pages.append(page)
        self.titles.append(title)
        self.views.append(view)
