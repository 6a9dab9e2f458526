"""The plot, the drawing tools, and a painter for each kind of mark."""
