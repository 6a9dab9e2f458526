"""The plot, the drawing tools, and a painter for each kind of mark."""

from mlgui.canvas.loading import load_pyqtgraph

load_pyqtgraph()
