"""The commands. Only the window and `render` import Qt."""
