"""Gathers the licences of everything that the frozen app contains."""

import json
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

NAME = "THIRD-PARTY-NOTICES.txt"
HERE = Path(__file__).resolve().parent
RESOURCES = HERE.parent / "resources"
LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
# Their wheels hold no licence file, so licences/README.txt speaks for them.
DESCRIBED_BY_HAND = {"pyside6_essentials", "shiboken6", "latex2mathml"}

Section = tuple[str, str]  # a heading and its text


def gather(files: Iterable[str]) -> str:
    """The notices for a bundle made of these files."""
    paths = {Path(file).resolve() for file in files}
    sections = [*_ours(), _python(), *_packages(paths), *_system_libraries(paths)]
    rule = "=" * 79
    return "".join(f"{rule}\n{title}\n{rule}\n\n{text.strip()}\n\n" for title, text in sections)


def _read(path: Path) -> str:
    return path.read_text("utf-8", errors="replace")


def _ours() -> Iterator[Section]:
    overview = _read(HERE / "licences" / "README.txt")
    qt = metadata.version("PySide6-Essentials")
    if f"Qt {'.'.join(qt.split('.')[:2])} " not in _read(HERE / "licences" / "Qt.txt")[:80]:
        sys.exit(f"packaging/licences/Qt.txt is not for Qt {qt}. Bring it up to date.")
    yield "What mlgui is made of", overview.format(qt=qt)
    for path in sorted((HERE / "licences").glob("*.txt")):
        if path.stem != "README":
            yield path.stem, _read(path)
    yield "Inter, and the SIL Open Font License", _read(RESOURCES / "fonts" / "LICENSE.txt")
    yield "Data sets", _read(RESOURCES / "data" / "README.md")


def _python() -> Section:
    title = f"Python {platform.python_version()}"
    for folder in (sysconfig.get_path("stdlib"), sys.base_prefix):
        if (path := Path(folder, "LICENSE.txt")).is_file():
            return title, _read(path)
    sys.exit(f"{title} has no LICENSE.txt to put in the bundle. Freeze with another Python.")


def _packages(bundled: set[Path]) -> Iterator[Section]:
    for package in sorted(metadata.distributions(), key=lambda package: package.name.lower()):
        paths = [Path(str(file.locate())).resolve() for file in package.files or ()]
        if bundled.isdisjoint(paths) or package.name.lower() in DESCRIBED_BY_HAND:
            continue
        licences = [p for p in paths if LICENCE_FILE.search(p.name) and ".py" not in p.suffix]
        if not licences:
            sys.exit(
                f"{package.name} is in the bundle but has no licence file. Leave it out, or "
                "describe it in packaging/licences/README.txt and add it to DESCRIBED_BY_HAND."
            )
        texts = dict.fromkeys(map(_read, licences))
        yield f"{package.name} {package.version}", "\n\n".join(texts)
        if crates := sorted(set(_rust_crates(paths))):
            terms = "Where there is a choice, MIT is taken. Each licence is a section of this file."
            yield f"Rust crates in {package.name}", "\n".join([terms, "", *crates])


def _rust_crates(files: list[Path]) -> Iterator[str]:
    """From the bill of materials that a wheel may carry."""
    for bill in (path for path in files if path.parent.name == "sboms" and path.suffix == ".json"):
        for part in json.loads(_read(bill)).get("components", ()):
            if part.get("purl", "").startswith("pkg:cargo/") and part.get("scope") != "excluded":
                terms = ", ".join(licence["expression"] for licence in part["licenses"])
                authors = f", by {part['author']}" if part.get("author") else ""
                yield f"{part['name']} {part['version']}{authors}: {terms}"


def _system_libraries(bundled: set[Path]) -> Iterator[Section]:
    """On Linux, PyInstaller copies in libraries of the system that it runs on."""
    libraries = sorted(
        path for path in bundled if re.match(r"(/usr)?/lib(64)?/(?!python)", path.as_posix())
    )
    if not libraries:
        return
    system = platform.freedesktop_os_release()["PRETTY_NAME"]
    names = "\n".join(path.name for path in libraries)
    yield (
        f"Libraries of {system}",
        f"These are unchanged, and {system} offers their source.\n\n{names}",
    )
    if not shutil.which("dpkg-query"):
        print(f"Add the licences of the system's libraries to {NAME} before you share this build.")
        return
    patterns = [f"*/{path.parent.name}/{path.name}" for path in libraries]
    owners = subprocess.run(["dpkg-query", "-S", *patterns], capture_output=True, text=True).stdout
    texts: dict[str, list[str]] = {}
    for package in sorted({line.partition(":")[0] for line in owners.splitlines()}):
        if (path := Path("/usr/share/doc", package, "copyright")).is_file():
            texts.setdefault(_read(path), []).append(package)
    yield from ((", ".join(packages), text) for text, packages in texts.items())
    for name in sorted(set(re.findall(r"/usr/share/common-licenses/([\w.-]*\w)", "".join(texts)))):
        if (path := Path("/usr/share/common-licenses", name)).is_file():
            yield str(path), _read(path)
