"""What a clicker's two buttons do on a page. Each says False if it is time to turn the page."""

from mlgui.decks.deck import Page
from mlgui.document.experiment import END
from mlgui.session.workbench import Workbench


def forward(page: Page, bench: Workbench) -> bool:
    """Single steps; then the rest plays; and a click while it plays goes to the end."""
    player = bench.player
    ended = player.target == END and not player.playing
    if _is_still(page, bench) or ended or (player.complete and player.position >= player.head):
        return False
    if player.playing:
        player.seek(END)
    elif player.position < page.saved.step + page.steps:
        player.forward()
    elif page.plays:
        player.play()
    else:
        return False
    return True


def back(page: Page, bench: Workbench) -> bool:
    player, first = bench.player, page.saved.step
    if _is_still(page, bench) or player.position <= first:
        return False
    player.seek(min(player.position - 1, first + page.steps))
    return True


def _is_still(page: Page, bench: Workbench) -> bool:
    return page.text_alone or bench.keep_fitted
