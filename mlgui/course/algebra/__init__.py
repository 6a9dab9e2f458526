"""Typed mathematics: read into a tree, typeset, and evaluated with numpy. None is run as code."""
