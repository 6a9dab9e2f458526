"""Decks: pages of scenes, text and pictures, to build in the window, present and hand out."""

SUFFIX = ".mldeck"


def is_deck(name: str | None) -> bool:
    return name is not None and name.lower().endswith(SUFFIX)
