"""Puts the main window together, with its menus, files and help."""
