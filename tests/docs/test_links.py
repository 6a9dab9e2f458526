import re
from pathlib import Path
from urllib.parse import unquote

import pytest

from docs.make_pictures import FOLDER, NAMES

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
LINK = re.compile(r"\]\(([^)\s]+)[^)]*\)|^\[[^\]]+\]: *(\S+)|(?:src|href)=\"([^\"]+)\"", re.M)


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.S | re.M)


def saved_steps(page):
    headings = re.findall(r"^#+ +(.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings}


def broken_links(page):
    broken = []
    for found in LINK.finditer(re.sub(r"`[^`]*`", "", prose(page))):
        link = found[found.lastindex]
        if not re.match(r"[a-z]+:", link):
            name, _, anchor = unquote(link).partition("#")
            target = page.parent / name if name else page
            lost = anchor and target.suffix == ".md"
            if not target.exists() or (lost and anchor not in saved_steps(target)):
                broken.append(link)
    return broken


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_and_picture_exists(page):
    assert broken_links(page) == []


def test_a_broken_link_is_noticed(tmp_path):
    page = tmp_path / "a.md"
    page.write_text('# A `b`\n[1](#a-b) [2](a.md#c) ![3](d.png) <img src="e.gif"> `[4](f)`')
    assert broken_links(page) == ["a.md#c", "d.png", "e.gif"]


def test_every_picture_can_be_remade_and_is_small():
    sizes = {path.name: path.stat().st_size for path in FOLDER.glob("[!.]*")}
    assert sizes.keys() == set(NAMES)
    assert max(sizes.values()) < 1_500_000
