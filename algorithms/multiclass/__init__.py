"""More than two classes, from several two-class machines."""
