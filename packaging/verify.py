"""Installs mlgui each way a user can, outside the checkout, and runs its self-test there.

Run it as `python dev.py verify [frozen] [wheel] [git]`. `frozen` tries the archive in dist/,
or in the folder that MLGUI_DIST names. For `verify windows`, see wine.py.
"""

import json
import os
import shutil
import subprocess
import sys
import venv
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

ROOT = Path(__file__).resolve().parent.parent
DIST = ROOT / os.getenv("MLGUI_DIST", "dist")
PATIENCE = 900  # seconds for any one command
NOT_SOURCE = shutil.ignore_patterns(".*", "__pycache__", "build", "dist")


def call(*command: str | Path, folder: Path) -> None:
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("PYTHON", "GIT_DIR"))}
    subprocess.run(command, cwd=folder, env=environment, check=True, timeout=PATIENCE)


def pip(folder: Path, verb: str, *arguments: str | Path) -> None:
    """Runs pip in the clean environment in `folder`, which is made if need be."""
    if not (folder / "venv").exists():
        venv.create(folder / "venv", with_pip=True, symlinks=os.name != "nt")
    options = ["--quiet", "--constraint", str(ROOT / "constraints.txt")]
    call(installed(folder, "python"), "-m", "pip", verb, *options, *arguments, folder=folder)


def installed(folder: Path, program: str) -> Path:
    return folder / "venv" / ("Scripts" if os.name == "nt" else "bin") / program


def from_archive(folder: Path) -> Path:
    archives = [*DIST.glob("mlgui-*-*-*.tar.gz"), *DIST.glob("mlgui-*-*-*.zip")]
    if not archives:
        sys.exit(f"There is no archive in {DIST}. Run: python dev.py freeze")
    if archives[0].suffix == ".zip":
        shutil.unpack_archive(archives[0], folder)
    else:
        call("tar", "-xzf", archives[0], folder=folder)
    return folder / ("mlgui.app/Contents/MacOS" if sys.platform == "darwin" else "mlgui") / "mlgui"


def from_wheel(folder: Path) -> Path:
    pip(folder, "wheel", "--no-deps", ROOT)
    pip(folder, "install", "--no-compile", *folder.glob("mlgui-*.whl"))
    return installed(folder, "mlgui")


def from_git(folder: Path) -> Path:
    """From a repository of the files as they are now, committed or not, less those git ignores."""
    repository = shutil.copytree(ROOT, folder / "repository", ignore=NOT_SOURCE)
    shutil.copy(ROOT / ".gitignore", repository)
    settings = ["-c", "user.name=mlgui", "-c", "user.email=", "-c", "commit.gpgsign=false"]
    for words in (["init", "-q", "-b", "main"], ["add", "."], ["commit", "-qnm", "Snapshot"]):
        call("git", *settings, *words, folder=repository)
    pip(folder, "install", "--no-compile", f"git+{repository.as_uri()}")
    return installed(folder, "mlgui")


def windowed(program: Path) -> Path:
    """On Windows, the program beside this one that has no console."""
    if sys.platform != "win32":
        return program
    window = program.with_name("mlgui-window.exe")
    for path, wanted in ((window, 2), (program.with_suffix(".exe"), 3)):  # GUI, console
        content = path.read_bytes()
        header = int.from_bytes(content[0x3C:0x40], "little")
        if content[header + 92] != wanted:
            sys.exit(f"{path.name} is built for subsystem {content[header + 92]}, not {wanted}.")
    return window


def try_out(program: Path, folder: Path) -> None:
    """From an empty folder that is also home, with no Python on the path."""
    home = folder / "empty home"
    home.mkdir()
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("PYTHON", "QT_", "VIRTUAL_ENV", "WAYLAND", "XDG_"))
    }
    # The font and shader caches are the system's doing, not ours.
    environment |= {"PATH": str(home), "HOME": str(home), "XDG_CACHE_HOME": str(folder / "cache")}

    def mlgui(program: Path, *words: str, output: int | IO[str] = sys.stdout) -> bytes:
        return subprocess.run(
            [program, *words],
            cwd=home,
            env=environment,
            stdout=output,
            check=True,
            timeout=PATIENCE,
        ).stdout

    mlgui(windowed(program), "self-test")
    # Only a hard margin calls on scipy.optimize, the part of scipy with most to leave behind.
    hard_margin = "run svc --preset xor --set kernel=linear --set C=inf --json"
    status = json.loads(mlgui(program, *hard_margin.split(), output=subprocess.PIPE))["status"]
    if status != "infeasible":
        sys.exit(f"No line separates XOR, but 'mlgui {hard_margin}' ended as {status}.")
    if sys.platform == "linux" and (left := [str(path) for path in home.rglob("*")]):
        sys.exit(f"The self-test wrote to the home folder: {', '.join(left)}")


WAYS = {"frozen": from_archive, "wheel": from_wheel, "git": from_git}


def verify(way: str) -> None:
    print(f"\n== {way} ==", flush=True)
    with TemporaryDirectory(prefix="mlgui-", ignore_cleanup_errors=True) as name:
        folder = Path(name).resolve()
        try:
            try_out(WAYS[way](folder), folder)
        except (OSError, subprocess.SubprocessError) as error:
            sys.exit(f"The {way} install failed: {error}")


def verify_apart(way: str) -> bool:
    """In a process of its own, so that several can run at once and each report stays whole."""
    command = [sys.executable, __file__, way]
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    sys.stdout.buffer.write(done.stdout)
    sys.stdout.flush()
    return done.returncode == 0


def main(ways: list[str]) -> None:
    if not set(ways) <= WAYS.keys():
        sys.exit(__doc__)
    if len(ways) == 1:
        verify(ways[0])
        return
    print(f"Trying {', '.join(ways)}. This takes a few minutes ...", flush=True)
    with ThreadPoolExecutor() as pool:
        passed = list(pool.map(verify_apart, ways))
    if failed := [way for way, good in zip(ways, passed, strict=True) if not good]:
        sys.exit(f"\nFailed: {', '.join(failed)}.")


if __name__ == "__main__":
    main(sys.argv[1:] or list(WAYS))
