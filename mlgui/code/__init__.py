"""A student's own code: its files, its editor, checking it, and notebooks."""
