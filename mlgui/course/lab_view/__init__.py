"""Shows any lab in the main window."""
