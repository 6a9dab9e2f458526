import json
from dataclasses import fields, replace
from io import BytesIO
from zipfile import ZipFile

import pytest
from PIL import Image

from algorithms.core.errors import InputError
from mlgui.cli.main import main
from mlgui.decks import file
from mlgui.decks.deck import Page
from mlgui.decks.file import deck_bytes, deck_from, read_deck
from mlgui.decks.picture import decoded, picture_from
from mlgui.document.saved import SavedScene
from mlgui.document.scene import Scene
from mlgui.locate import resource

SCENE = SavedScene(Scene.of_preset("separable", "perceptron"), 2)


def picture(colour="red", mode="RGB"):
    Image.new(mode, (8, 6), colour).save(content := BytesIO(), "PNG")
    return content.getvalue()


def altered(change):
    with ZipFile(BytesIO(deck_bytes((Page(SCENE, picture=picture()),)))) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    files["deck.json"] = json.loads(files["deck.json"])
    change(files)
    with ZipFile(packed := BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, json.dumps(content) if isinstance(content, dict) else content)
    return packed.getvalue()


def test_every_field_of_a_page_comes_back():
    page = Page(SCENE, "Größe", "a\n\n$x$", picture(), ("rate",), ("Inside",), "Weight space")
    page = replace(page, large="Inside", text_alone=True, steps=7, plays=False, hide_future=True)
    assert all(getattr(page, field.name) != field.default for field in fields(Page))
    (back,) = deck_from(content := deck_bytes((page,)))
    assert replace(back, saved=SCENE) == page and back.saved.step == 2
    assert deck_bytes((back,)) == content


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"a,b\n1,2\n", "not a deck, or is cut short"),
        (deck_bytes((Page(SCENE),))[:-30], "not a deck, or is cut short"),
        (altered(lambda files: files.pop("deck.json")), "not an mlgui deck"),
        (altered(lambda files: files["deck.json"].update(version=2)), "Update mlgui"),
        (altered(lambda files: files["deck.json"]["pages"][0].update(steps="3")), "steps must be"),
        (altered(lambda files: files.pop("1.mlgui")), "1.mlgui is missing"),
        (altered(lambda files: files.update({"1.mlgui": b"{"})), "scene of page 1 is damaged"),
        (altered(lambda files: files.update({"1.png": b"<svg/>"})), "picture of page 1"),
    ],
    ids=range(8),
)
def test_a_bad_deck_is_refused_by_name(tmp_path, content, reason):
    (tmp_path / "a.mldeck").write_bytes(content)
    with pytest.raises(InputError, match=f"^a.mldeck: .*{reason}"):
        read_deck(tmp_path / "a.mldeck")


def test_a_deck_too_large_to_open_is_not_written(monkeypatch):
    content = deck_bytes(deck := (Page(SCENE),) * 5)
    monkeypatch.setattr(file, "MOST_BYTES", 4000)
    for act in (lambda: deck_from(content), lambda: deck_bytes(deck)):
        with pytest.raises(InputError, match="Split it in two"):
            act()


def test_a_photograph_is_upright_small_and_without_its_notes(tmp_path):
    notes = Image.Exif()
    notes[0x0112], notes[0x010F] = 6, "a camera"  # on its side; the maker
    Image.new("RGB", (2400, 60)).save(tmp_path / "a.jpg", exif=notes)
    content = picture_from(tmp_path / "a.jpg")
    assert decoded(content).size == (48, 1920) and b"a camera" not in content
    assert decoded(picture((0, 0, 0, 0), "RGBA")).getpixel((0, 0)) == (255, 255, 255)


def test_the_example_has_five_pages_whose_controls_exist():
    deck = read_deck(resource("example.mldeck"))[0]
    assert len(deck) == 5 and not any(page.saved.notes for page in deck)
    # They would not match another computer's replay, and the page would open with a caveat.
    assert not any(run.saved_steps for page in deck for run in page.saved.scene.experiments)
    assert all(set(page.controls) <= set(page.setup.parameters) for page in deck)


def test_the_web_page_has_a_player_and_keeps_text_as_text(qapp, tmp_path, capsys):
    text = "- <script>go()</script> $x^2$\n\n![a](https://example.org/a.png)\n```\n<b>\n```"
    first = Page(SCENE, "<i>One</i>", text, picture(), text_alone=True)
    path, out = tmp_path / "talk.mldeck", tmp_path / "talk.html"
    path.write_bytes(deck_bytes((first, Page(SCENE, "Two", views=("Inside",)))))
    assert main(["render", str(path), "-o", str(out)]) == 0
    html = out.read_text("utf-8")
    assert html.count('<section class="player"') == 1 and html.count("<img ") == 2
    assert html.count('src="') == html.count('src="data:image/png') and "<msup>" in html
    for escaped in ("&lt;script&gt;go()", "1. &lt;i&gt;One", "<pre>&lt;b&gt;</pre>"):
        assert escaped in html
    assert main(["render", str(path), "-o", str(tmp_path / "talk.png")]) == 2
    assert "End the name in .html" in capsys.readouterr().err
