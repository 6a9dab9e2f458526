"""Tells the desktop to open scenes and decks with this copy of mlgui, for this user alone.

On macOS, mlgui.app declares the types itself: see packaging/mlgui.spec.
"""

import os
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from algorithms.core.errors import InputError
from mlgui.files import write_whole
from mlgui.locate import resource

FROM_DESKTOP = "--from-desktop"
ENDINGS = {"scene": "mlgui", "deck": "mldeck"}
MIME_TYPES = {kind: f"application/x-mlgui-{kind}" for kind in ENDINGS}
CLASSES = r"Software\Classes"  # in the user's part of the registry

MIME_PACKAGE = """\
<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="{mime_type}">
    <comment>mlgui {kind}</comment>
    <icon name="mlgui"/>
    <glob pattern="*.{ending}"/>
  </mime-type>
</mime-info>
"""
DESKTOP_ENTRY = """\
[Desktop Entry]
Type=Application
Name=mlgui
GenericName=Machine learning workbench
Comment=Click points, then watch, rewind and steer every training step
Exec={command} %f
Icon=mlgui
Terminal=false
MimeType={mime_types};
Categories=Education;ArtificialIntelligence;
Keywords=perceptron;neural network;SVM;clustering;regression;
StartupWMClass=mlgui
"""


def window_command() -> list[str]:
    """What opens this copy's window from any folder, with no console."""
    program, frozen = Path(sys.executable), getattr(sys, "frozen", False)
    if sys.platform == "win32":
        program = program.with_name("mlgui-window.exe" if frozen else "pythonw.exe")
    if frozen:
        return [str(program), FROM_DESKTOP]
    checkout = Path(__file__).resolve().parent.parent
    if (checkout / "dev.py").is_file():
        return [str(program), str(checkout / "main.py"), FROM_DESKTOP]
    # Without -P, a numpy.py that lay beside the scene would be run.
    return [str(program), "-P", "-m", "mlgui.cli.main", FROM_DESKTOP]


def associate(wanted: bool) -> str:
    """Makes or removes the association, and says what is now so."""
    if sys.platform == "darwin":
        raise InputError("macOS needs no such step. Move mlgui.app to Applications.")
    try:
        _add() if wanted else _remove()
    except (OSError, subprocess.SubprocessError) as error:
        raise InputError(
            f"The desktop's file types could not be changed ({error}). File ▸ Open still works."
        ) from None
    if wanted:
        return "Double-clicking a scene or a deck now opens it in this copy of mlgui."
    return "Double-clicking a scene or a deck no longer opens mlgui."


if sys.platform == "win32":
    import ctypes
    import winreg

    USER = winreg.HKEY_CURRENT_USER

    def is_associated() -> bool:
        """With this copy, where it is now."""
        with suppress(OSError):
            found = {key: winreg.QueryValue(USER, rf"{CLASSES}\{key}") for key in _entries()}
            return found == _entries()
        return False

    def _entries() -> dict[str, str]:
        program, *arguments = window_command()
        command = f'"{program}" {subprocess.list2cmdline(arguments)} "%1"'
        entries = {}
        for kind, ending in ENDINGS.items():
            entries |= {
                f".{ending}": f"mlgui.{kind}",
                f"mlgui.{kind}": f"mlgui {kind}",
                rf"mlgui.{kind}\DefaultIcon": f"{program},0",
                rf"mlgui.{kind}\shell\open\command": command,
            }
        return entries

    def _add() -> None:
        for key, value in _entries().items():
            winreg.SetValue(USER, rf"{CLASSES}\{key}", winreg.REG_SZ, value)
        _tell_desktop()

    def _remove() -> None:
        """A key can be deleted only once it has none beneath it."""
        between = (rf"mlgui.{kind}\{key}" for kind in ENDINGS for key in ("shell", r"shell\open"))
        for key in sorted({*_entries(), *between}, reverse=True):
            with suppress(FileNotFoundError):
                winreg.DeleteKey(USER, rf"{CLASSES}\{key}")
        _tell_desktop()

    def _tell_desktop() -> None:
        associations_changed = 0x08000000
        ctypes.windll.shell32.SHChangeNotify(associations_changed, 0, None, None)

else:

    def is_associated() -> bool:
        """With this copy, where it is now."""
        with suppress(OSError):
            return all(path.read_bytes() == content for path, content in _entries().items())
        return False

    def _data_home() -> Path:
        return Path(os.getenv("XDG_DATA_HOME") or Path.home() / ".local" / "share")

    def _entries() -> dict[Path, bytes]:
        home, command = _data_home(), " ".join(map(_quoted, window_command()))
        entry = DESKTOP_ENTRY.format(command=command, mime_types=";".join(MIME_TYPES.values()))
        entries = {
            home / "applications/mlgui.desktop": os.fsencode(entry),
            home / "icons/hicolor/scalable/apps/mlgui.svg": resource("icon.svg").read_bytes(),
        }
        for kind, ending in ENDINGS.items():
            package = MIME_PACKAGE.format(kind=kind, ending=ending, mime_type=MIME_TYPES[kind])
            entries[home / f"mime/packages/mlgui-{kind}.xml"] = package.encode()
        return entries

    def _quoted(word: str) -> str:
        """A desktop entry's command is unescaped twice: as a value, then as an argument."""
        if re.fullmatch(r"[\w./-]+", word):
            return word
        escaped = re.sub(r'["`$\\]', r"\\\g<0>", word)
        return '"' + escaped.replace("\\", "\\\\").replace("%", "%%").replace("\n", r"\n") + '"'

    def _add() -> None:
        for path, content in _entries().items():
            path.parent.mkdir(parents=True, exist_ok=True)
            write_whole(path, content)
        _tell_desktop()

    def _remove() -> None:
        if present := [path for path in _entries() if path.exists()]:
            for path in present:
                path.unlink()
            _tell_desktop()

    def _tell_desktop() -> None:
        environment = dict(os.environ)
        if getattr(sys, "frozen", False):  # or the system's programs would load our libraries
            environment["LD_LIBRARY_PATH"] = os.getenv("LD_LIBRARY_PATH_ORIG", "")
        indexes = {"update-mime-database": "mime", "update-desktop-database": "applications"}
        for program, folder in indexes.items():
            if shutil.which(program):
                command = [program, str(_data_home() / folder)]
                subprocess.run(command, env=environment, capture_output=True, timeout=30)
