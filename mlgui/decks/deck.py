"""A deck and its pages. Both are immutable, so undo is a list of earlier decks."""

from dataclasses import dataclass

from mlgui.document.experiment import Setup
from mlgui.document.saved import SavedScene

MOST_PAGES, MOST_STEPS, MOST_TEXT, MOST_TITLE = 200, 999, 20_000, 120


@dataclass(frozen=True)
class Page:
    """A scene, with what is said and shown beside it."""

    saved: SavedScene
    title: str = ""
    text: str = ""  # Markdown
    picture: bytes = b""  # PNG or JPEG
    controls: tuple[str, ...] = ()  # the parameters under the canvas
    views: tuple[str, ...] = ()  # the panels beside it
    inside: str = ""  # the title of the Inside view; "" for the first
    large: str = ""  # the panel that swaps places with the canvas
    text_alone: bool = False  # the scene is not shown
    steps: int = 3  # that a clicker takes one at a time
    plays: bool = True  # whether its next click plays the rest of the run
    hide_future: bool = False

    @property
    def setup(self) -> Setup:
        saved = self.saved
        return saved.scene.experiments[saved.view_state.focus].setup_at(saved.step)


Deck = tuple[Page, ...]


def numbered_titles(deck: Deck) -> list[str]:
    return [f"{k}. {page.title or 'Untitled'}" for k, page in enumerate(deck, 1)]
