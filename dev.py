"""Set up and run mlgui from a checkout. Needs only Python 3.11 or later.

python dev.py run [ARGS]     open the window, or run any mlgui command
python dev.py test [ARGS]    run the tests; ARGS go to pytest, and -m thorough runs the rest
python dev.py check          ruff, mypy and import-linter
python dev.py bench [ROWS]   measure speed and memory beside their baselines
python dev.py reference      remake docs/parameters.md from the declarations
python dev.py pictures       remake the manual's pictures, or only those named
python dev.py freeze         build dist/mlgui/, which needs no Python, and an archive of it
python dev.py verify [WAY]   install as a user would (frozen, wheel, git), and run self-test
python dev.py verify windows [STEP]   try the Windows build under Wine (self-test, tests, freeze)
"""

from __future__ import annotations  # so that an old Python gets as far as the version check

import ctypes
import hashlib
import os
import platform
import re
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
# Windows allows a path 259 characters, and PySide6 needs 176 of them beneath the checkout.
LONGEST_ROOT = 75


def venv_folder(root: Path, windows: bool) -> Path:
    if windows and len(str(root)) > LONGEST_ROOT:
        return Path.home() / ".venvs" / f"mlgui-{hashlib.sha256(bytes(root)).hexdigest()[:8]}"
    return root / ".venv"


VENV = venv_folder(ROOT, os.name == "nt")
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(BIN / "python")

# What Qt loads from the system on Linux: library -> its package for apt-get, dnf and pacman.
QT_LIBRARIES = {
    "libEGL.so.1": ("libegl1", "libglvnd-egl", "libglvnd"),
    "libGL.so.1": ("libgl1", "libglvnd-glx", "libglvnd"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2", "glib2"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs", "dbus"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig", "fontconfig"),
    "libX11-xcb.so.1": ("libx11-xcb1", "libX11-xcb", "libx11"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon", "libxkbcommon"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11", "libxkbcommon-x11"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm", "xcb-util-wm"),
    "libxcb-image.so.0": ("libxcb-image0", "xcb-util-image", "xcb-util-image"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms", "xcb-util-keysyms"),
    "libxcb-render-util.so.0": (
        "libxcb-render-util0",
        "xcb-util-renderutil",
        "xcb-util-renderutil",
    ),
    "libxcb-util.so.1": ("libxcb-util1", "xcb-util", "xcb-util"),
    **{
        f"libxcb-{part}.so.{version}": (f"libxcb-{part}{version}", "libxcb", "libxcb")
        for part, version in [
            *[("randr", 0), ("render", 0), ("shape", 0), ("shm", 0)],
            *[("sync", 1), ("xfixes", 0), ("xkb", 1)],
        ]
    },
}
# Programs that some commands need on Linux, and their packages.
PROGRAMS = {
    "xvfb-run": ("xvfb xauth", "xorg-x11-server-Xvfb", "xorg-server-xvfb"),
    "objdump": ("binutils", "binutils", "binutils"),
    "git": ("git", "git", "git"),
    "chromium": ("chromium", "chromium", "chromium"),
    "wine": ("wine wine64 fonts-dejavu-core", "wine dejavu-sans-fonts", "wine ttf-dejavu"),
}
BROWSERS = ("chromium", "chromium-browser", "google-chrome")
VIRTUAL_SCREEN = ("xvfb-run", "--auto-servernum", "--server-args=-screen 0 1440x900x24")
INSTALLERS = ("apt-get install -y", "dnf install -y", "pacman -S --needed --noconfirm")
NEWEST_PINNED = (3, 14)  # the pinned packages have no builds for a later Python
# In order: with no network, pip also says that it found no versions.
PIP_FAILURES = (
    ("No space left|Errno 28|quota exceeded", "The disk is full. Free about 2 GB, then try again."),
    ("Long Path|too long", "The folder's path is too long. Move it nearer the top of the disk."),
    (
        "Permission denied|Access is denied",
        f"It may not write in {VENV}. Delete that first.",
    ),
    (
        "Retrying|Connection|ProxyError|SSLError|[Tt]imed out",
        "It could not reach the package index. Check the network, then try again.",
    ),
    (
        "No matching distribution|no matching distributions|ResolutionImpossible",
        f"The package named above has no suitable build for Python {platform.python_version()} on "
        f"{platform.system()} {platform.machine()}. Use a 64-bit Python from 3.11 to 3.15.",
    ),
)


def call(*command: str, **environment: str) -> int:
    return subprocess.call(command, cwd=ROOT, env=os.environ | environment)


def set_up(*command: str, **environment: str) -> bool:
    """Reports on standard error, since a script may be reading `run ... --json`."""
    return not subprocess.call(command, cwd=ROOT, env=os.environ | environment, stdout=sys.stderr)


def loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def install_system_packages(missing: list[tuple[str, str, str]]) -> bool:
    """Installs them if that needs no password; otherwise prints the command."""
    if not missing:
        return True
    for column, installer in enumerate(INSTALLERS):
        if not shutil.which(installer.split()[0]):
            continue
        packages = sorted({name for row in missing for name in row[column].split()})
        command = [*installer.split(), *packages]
        sudo = [] if os.geteuid() == 0 else ["sudo", "-n"]
        if not sudo or (shutil.which("sudo") and set_up(*sudo, "true")):
            if command[0] == "apt-get":
                set_up(*sudo, "apt-get", "update", "-qq")
            if set_up(*sudo, *command, DEBIAN_FRONTEND="noninteractive"):
                return True
        by_hand = shlex.join(sudo[:1] + command)
        print(f"Some system packages are missing. Run:\n\n    {by_hand}\n", file=sys.stderr)
        return False
    names = " ".join(row[0] for row in missing)
    print(f"Install your system's equivalents of these Debian packages: {names}", file=sys.stderr)
    return False


def make_venv(extra: str | None) -> None:
    """Creates VENV, or brings it up to date when the pinned versions have changed."""
    import tomllib

    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    wanted = project["dependencies"] + (project["optional-dependencies"][extra] if extra else [])
    pins = (ROOT / "constraints.txt").read_text("utf-8")
    fingerprint = hashlib.sha256(f"{wanted}{pins}".encode()).hexdigest()
    stamp = VENV / f"installed-{extra or 'run'}"
    if stamp.exists() and stamp.read_text() == fingerprint:
        return
    # One that another Python made is no use, least of all if that Python is why it failed.
    usable = shutil.which("pip", path=BIN) and venv_version() == sys.version_info[:2]
    if not usable and not set_up(sys.executable, "-m", "venv", "--clear", str(VENV)):
        sys.exit(f"Could not create {VENV}. On Debian or Ubuntu: sudo apt-get install python3-venv")
    pinned = sys.version_info[:2] <= NEWEST_PINNED
    kind = "pinned" if pinned else "newest suitable"
    print(f"Installing the {kind} packages into {VENV} ...", file=sys.stderr, flush=True)
    options = ["--only-binary", ":all:", *["-c", "constraints.txt"] * pinned]
    command = [PYTHON, "-m", "pip", "install", "--quiet", *options, *wanted]
    pip = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, errors="replace")
    if pip.returncode:
        sys.exit(f"{pip.stdout}{pip.stderr}\n{why_pip_failed(pip.stdout + pip.stderr)}")
    stamp.write_text(fingerprint)


def venv_version() -> tuple[int, ...]:
    config = VENV / "pyvenv.cfg"
    found = config.exists() and re.search(
        r"^version.*?(\d+)\.(\d+)", config.read_text("utf-8"), re.M
    )
    return tuple(map(int, found.groups())) if found else ()


def why_pip_failed(output: str) -> str:
    for sign, cause in PIP_FAILURES:
        if re.search(sign, output):
            return f"pip could not install the packages. {cause}"
    return "pip could not install the packages, for the reason that it gives above."


def prepare(extra: str | None = None, programs: tuple[str, ...] = ()) -> None:
    if sys.platform == "linux":
        missing = [packages for library, packages in QT_LIBRARIES.items() if not loads(library)]
        missing += [PROGRAMS[program] for program in programs if not shutil.which(program)]
        if not install_system_packages(missing):
            sys.exit(1)
    make_venv(extra)


def run(arguments: list[str]) -> int:
    prepare()
    command = [PYTHON, str(ROOT / "main.py"), *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)
    # Ctrl+C is for mlgui, which would otherwise be killed before it had kept the user's work.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call(command)


def test(arguments: list[str]) -> int:
    prepare("dev")
    if sys.platform == "linux" and not shutil.which("Xvfb"):
        install_system_packages([PROGRAMS["xvfb-run"]])  # without it, tests that need X skip
    if sys.platform == "linux" and not any(map(shutil.which, BROWSERS)):
        install_system_packages([PROGRAMS["chromium"]])  # for the tests of the HTML player
    usual = "-m", "not thorough"  # a later -m takes its place
    return call(PYTHON, "-m", "pytest", "-n", "auto", "--dist", "worksteal", *usual, *arguments)


def check(arguments: list[str]) -> int:
    prepare("dev")
    checks = [
        ("ruff", "check", "."),
        ("ruff", "format", "--check", "."),
        ("mypy",),
        ("lint-imports",),
    ]
    return max(call(str(BIN / tool), *options) for tool, *options in checks)


def bench(arguments: list[str]) -> int:
    headless = sys.platform == "linux" and not os.environ.get("DISPLAY")
    prepare("dev", ("xvfb-run",) if headless else ())
    return call(*(VIRTUAL_SCREEN if headless else ()), PYTHON, "-m", "benchmarks", *arguments)


def reference(arguments: list[str]) -> int:
    prepare()
    return call(PYTHON, "-m", "mlgui.reference", "docs/parameters.md")


def pictures(arguments: list[str]) -> int:
    prepare()
    return call(PYTHON, "-m", "docs.make_pictures", *arguments)


def freeze(arguments: list[str]) -> int:
    prepare("freeze", ("objdump",))
    library = f"libpython3.{sys.version_info.minor}"  # Debian packs it apart from the program
    if sys.platform == "linux" and sys.base_prefix == "/usr" and not loads(f"{library}.so.1.0"):
        install_system_packages([(library, "python3-libs", "python")])
    return call(PYTHON, "packaging/freeze.py")


def verify(arguments: list[str]) -> int:
    screen = VIRTUAL_SCREEN if sys.platform == "linux" else ()
    if arguments[:1] == ["windows"]:
        prepare(programs=("xvfb-run", "objdump", "wine"))
        return call(*screen, PYTHON, "packaging/wine.py", *arguments[1:])
    prepare(programs=("xvfb-run", "git"))
    return call(*screen, PYTHON, "packaging/verify.py", *arguments)


COMMANDS = {
    "run": run,
    "test": test,
    "check": check,
    "bench": bench,
    "reference": reference,
    "pictures": pictures,
    "freeze": freeze,
    "verify": verify,
}

if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("mlgui needs Python 3.11 or later.")
    if len(sys.argv) < 2 or sys.argv[1] not in COMMANDS:
        sys.exit(__doc__)
    try:
        sys.exit(COMMANDS[sys.argv[1]](sys.argv[2:]))
    except KeyboardInterrupt:
        sys.exit(130)
