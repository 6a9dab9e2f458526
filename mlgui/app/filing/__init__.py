"""The File menu: scenes saved, opened and recovered, and data brought in."""
