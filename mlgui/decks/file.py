"""The .mldeck format: a zip of deck.json, and each page's scene and picture."""

import json
import zlib
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from typing import Annotated, Any
from weakref import WeakKeyDictionary
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

from msgspec import Meta, Struct
from msgspec.structs import asdict

from algorithms.core.errors import InputError
from mlgui.decks.deck import MOST_PAGES, MOST_STEPS, MOST_TEXT, MOST_TITLE, Deck, Page
from mlgui.decks.picture import decoded, is_jpeg
from mlgui.document.saved import SavedScene
from mlgui.files import MOST_BYTES, load
from mlgui.scenes import SUFFIX as SCENE_SUFFIX
from mlgui.scenes.reading import scene_from_text
from mlgui.scenes.writing import scene_text
from mlgui.schema import Damaged, checked

FORMAT, VERSION, CONTENTS = "mlgui deck", 1, "deck.json"
TOO_LARGE = f"A deck holds {MOST_BYTES // 10**6} MB at most, unpacked. Split it in two."
_texts: WeakKeyDictionary[SavedScene, bytes] = WeakKeyDictionary()  # an autosave repeats most


class StoredPage(Struct):
    scene: str  # the name of a file in the zip
    picture: str = ""  # likewise
    title: Annotated[str, Meta(max_length=MOST_TITLE)] = ""
    text: Annotated[str, Meta(max_length=MOST_TEXT)] = ""
    controls: tuple[str, ...] = ()
    views: tuple[str, ...] = ()
    inside: str = ""
    large: str = ""
    text_alone: bool = False
    steps: Annotated[int, Meta(ge=0, le=MOST_STEPS)] = 0
    plays: bool = True
    hide_future: bool = False


class Header(Struct):
    version: Annotated[int, Meta(ge=1)]


class Contents(Struct):
    pages: Annotated[list[StoredPage], Meta(max_length=MOST_PAGES)]


SHARED = [name for name in StoredPage.__struct_fields__ if name not in ("scene", "picture")]


def deck_bytes(deck: Deck) -> bytes:
    """The same deck always gives the same bytes."""
    files, pages = dict[str, bytes](), []
    for number, page in enumerate(deck, 1):
        stored = StoredPage(f"{number}{SCENE_SUFFIX}", **{n: getattr(page, n) for n in SHARED})
        if page.saved not in _texts:
            _texts[page.saved] = scene_text(page.saved).encode()
        files[stored.scene] = _texts[page.saved]
        if page.picture:
            stored.picture = f"{number}.{'jpg' if is_jpeg(page.picture) else 'png'}"
            files[stored.picture] = page.picture
        pages.append(asdict(stored))
    contents = json.dumps({"format": FORMAT, "version": VERSION, "pages": pages}, indent=1)
    files = {CONTENTS: contents.encode(), **files}
    if sum(map(len, files.values())) > MOST_BYTES:
        raise InputError(TOO_LARGE)
    with ZipFile(packed := BytesIO(), "w") as archive:
        for name, content in files.items():
            entry = ZipInfo(name)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, content, ZIP_DEFLATED)
    return packed.getvalue()


def read_deck(path: Path) -> tuple[Deck, bytes]:
    """With the file's content."""
    try:
        content = load(path)
        return deck_from(content), content
    except Damaged as error:
        problem = f"It is damaged: {error}. It has been left as it is; try another copy of it."
    except InputError as error:
        problem = str(error)
    raise InputError(f"{path.name}: {problem}")


def deck_from(content: bytes) -> Deck:
    try:
        with ZipFile(BytesIO(content)) as archive:
            pages, room = _contents(archive).pages, MOST_BYTES
            for name in filter(None, (n for page in pages for n in (page.scene, page.picture))):
                if name not in archive.namelist():
                    raise Damaged(name[:40], "is missing")
                room -= archive.getinfo(name).file_size
            if room < 0:
                raise InputError(TOO_LARGE)
            return tuple(_page(archive, page, number) for number, page in enumerate(pages, 1))
    except (BadZipFile, EOFError, zlib.error, NotImplementedError, RuntimeError, OSError):
        raise InputError("It is not a deck, or is cut short. Try another copy of it.") from None


def _read(archive: ZipFile, name: str) -> bytes:
    """No more is unpacked than the file owns up to."""
    with archive.open(name) as file:
        return file.read(min(archive.getinfo(name).file_size, MOST_BYTES))


def _contents(archive: ZipFile) -> Contents:
    try:
        root: Any = json.loads(_read(archive, CONTENTS)) if CONTENTS in archive.namelist() else None
    except (ValueError, RecursionError):
        raise Damaged(CONTENTS, "is garbled") from None
    if not isinstance(root, dict) or root.get("format") != FORMAT:
        raise InputError("It is not an mlgui deck. Choose a file that mlgui saved as one.")
    if (version := checked(root, Header).version) > VERSION:
        raise InputError(f"It is in deck format {version}. Update mlgui to open it.")
    return checked(root, Contents)


def _page(archive: ZipFile, stored: StoredPage, number: int) -> Page:
    saved = scene_from_text(_read(archive, stored.scene), f"The scene of page {number}")
    page = Page(saved, **{name: getattr(stored, name) for name in SHARED})
    if not stored.picture:
        return page
    picture = _read(archive, stored.picture)
    try:
        decoded(picture)
    except InputError:
        raise Damaged(f"the picture of page {number}", "cannot be read") from None
    return replace(page, picture=picture)
