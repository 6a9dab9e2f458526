"""Builds dist/mlgui/ and an archive of it. Run it as `python dev.py freeze`.

A name given as an argument is a subfolder of build/ and dist/, to keep two systems' builds apart.
"""

import filecmp
import platform
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import notices
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
WORK, DIST = Path(ROOT, "build", *sys.argv[1:]), Path(ROOT, "dist", *sys.argv[1:])
ICON = ROOT / "resources" / "icon.svg"
MOST_MEGABYTES = 250


def draw_icon() -> None:
    """PyInstaller makes the Windows and macOS icons from a bitmap."""
    reader = QImageReader(str(ICON))
    reader.setScaledSize(QSize(1024, 1024))
    if not reader.read().save(str(WORK / "icon.png")):
        sys.exit(f"Could not draw {ICON}: {reader.errorString()}.")


def strip_symbols(folder: Path) -> None:
    """They are for debuggers. Qt's libraries are left as they came, as the notices say."""
    for library in sorted(folder.rglob("*.so*")):
        if library.is_symlink() or not {"PySide6", "shiboken6"}.isdisjoint(library.parts):
            continue
        lean = library.with_name(f"{library.name}.lean")
        # strip misaligns some wheels' libraries, so each must still load.
        commands = ["strip", "--strip-unneeded", "-o", str(lean), str(library)], ["ldd", str(lean)]
        results = (subprocess.run(command, capture_output=True) for command in commands)
        sound = all(done.returncode == 0 and not done.stderr for done in results)
        if sound and lean.stat().st_size < library.stat().st_size:
            lean.replace(library)
        lean.unlink(missing_ok=True)


def link_twins(folder: Path) -> None:
    """numpy and scipy each bring the same Fortran libraries."""
    for copy in folder.glob("_internal/scipy.libs/*"):
        original = Path("..", "numpy.libs", copy.name)
        if (twin := copy.parent / original).is_file() and filecmp.cmp(copy, twin, shallow=False):
            copy.unlink()
            copy.symlink_to(original)


def megabytes(folder: Path) -> float:
    files = (path for path in folder.rglob("*") if path.is_file() and not path.is_symlink())
    return sum(path.stat().st_size for path in files) / 1e6


def pack(folder: Path) -> Path:
    version = runpy.run_path(str(ROOT / "mlgui" / "__init__.py"))["__version__"]
    system = {"win32": "windows", "darwin": "macos"}.get(sys.platform, sys.platform)
    name = DIST / f"mlgui-{version}-{system}-{platform.machine().lower()}"
    kind = "zip" if system == "windows" else "gztar"  # tar keeps links and permissions
    return Path(shutil.make_archive(str(name), kind, DIST, folder.name))


def main() -> None:
    WORK.mkdir(parents=True, exist_ok=True)
    for old in (*DIST.glob("mlgui-*-*-*.tar.gz"), *DIST.glob("mlgui-*-*-*.zip")):
        old.unlink()
    draw_icon()
    options = ["--noconfirm", "--clean", "--log-level=WARN"]
    options += [f"--workpath={WORK}", f"--distpath={DIST}"]
    print("Freezing. This takes a minute or two ...", flush=True)
    if subprocess.call([sys.executable, "-m", "PyInstaller", *options, HERE / "mlgui.spec"]):
        sys.exit("PyInstaller could not build the app. Its messages are above.")

    folder = DIST / "mlgui"
    shutil.copy(ROOT / "LICENSE", folder)
    shutil.copy(WORK / notices.NAME, folder)
    if sys.platform == "linux":
        link_twins(folder)
        strip_symbols(folder)
    if (size := megabytes(folder)) >= MOST_MEGABYTES:
        sys.exit(
            f"{folder} is {size:.0f} MB, and must be under {MOST_MEGABYTES}. "
            "Add what is not needed to UNUSED in packaging/mlgui.spec."
        )
    archive = pack(DIST / "mlgui.app" if sys.platform == "darwin" else folder)
    print(f"{folder}: {size:.0f} MB\n{archive}: {archive.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
