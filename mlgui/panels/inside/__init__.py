"""A widget for each kind of Inside view."""
