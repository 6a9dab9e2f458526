"""Tries mlgui's Windows build on x86-64 Linux, under Wine. Wine is not Windows, but it is near.

Run it as `python dev.py verify windows [self-test] [tests] [freeze]`; by default it does all three.
The first time, it makes build/windows/ (1.5 GB) with micromamba and pip.
"""

import hashlib
import os
import platform
import re
import shutil
import subprocess
import sys
import time
import tomllib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from threading import Thread

ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / "build" / "windows"
PYTHON, PREFIX = WORK / "python", WORK / "prefix"
WINDOWS = PREFIX / "drive_c" / "windows"
VERSION, ICU = "3.11", "78"
TOOLS = "pyinstaller", "pytest", "pytest-qt", "pytest-xdist", "hypothesis", "scikit-learn", "pandas"
# pip reads a package's conditions as they hold on Linux, so these have to be asked for.
ONLY_ON_WINDOWS = "pefile", "pywin32-ctypes", "colorama", "tzdata"
HARMLESS = re.compile(rb"(wine: )?Read access denied for device.*\n")  # it wanted the disk's label

# What differs between systems: processes, files and exports.
TESTS = (
    "tests/engine/test_worker.py",
    "tests/gui/test_faults.py",
    "tests/code/test_programs.py",
    "tests/cli/test_main.py",
    "tests/cli/test_associate.py",
    "tests/files/test_atomic.py",
    "tests/files/test_scenes.py",
    "tests/gui/test_file_menu.py",
    "tests/gui/test_opening_data.py",
    "tests/cli/test_render.py",
    "tests/export/test_script.py",
    "tests/export/test_tables.py",
    "tests/gui/test_exports.py",
)
PYTEST = (
    *("-m", "pytest", "-q", "-n2", "--tb=short", "--color=no", "-p", "no:cacheprovider"),
    # A test that hangs shows where, and fails alone.
    *("-o", "faulthandler_timeout=240", "-o", "faulthandler_exit_on_timeout=true"),
)
# The commands of each step, and the minutes that each may take: several times what it needs.
STEPS = {
    "self-test": [(["main.py", "self-test"], 12)],
    "tests": [([*PYTEST, *TESTS], 20)],
    "freeze": [
        (["packaging/freeze.py", "windows"], 20),
        (["packaging/verify.py", "frozen"], 15),
    ],
}


def environment() -> dict[str, str]:
    """Wine passes on no variable that begins with QT_. Set WINEQT_SCALE_FACTOR and the like."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    return kept | {
        "LC_ALL": "C.UTF-8",
        "WINEPREFIX": str(PREFIX),
        "WINEDEBUG": "-all",
        # No installer or debugger may wait for a click, and nothing goes in the desktop's menus.
        "WINEDLLOVERRIDES": "mscoree,mshtml=;winemenubuilder.exe,winedbg.exe=d;ucrtbase=n,b",
        "WINEPATH": ";".join(map(as_windows_path, (PYTHON, PYTHON / "Library" / "bin"))),
        "MLGUI_DIST": "dist/windows",
        "PYTHONPYCACHEPREFIX": as_windows_path(WORK / "bytecode"),
    }


def as_windows_path(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


def call(*command: str | Path, **variables: str) -> None:
    env = os.environ | variables
    subprocess.run(command, env=env, stdin=subprocess.DEVNULL, check=True, timeout=600)


def wine(*command: str | Path, minutes: float) -> bool:
    """Whether it ended well and in time. No Windows process outlives it."""
    # Python fails as it starts if Wine gives it a plain file to write to, so it gets a pipe.
    process = subprocess.Popen(
        ["wine", *command],
        cwd=ROOT,
        env=environment(),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    relay = Thread(target=_relay, args=(process.stdout,), daemon=True)
    relay.start()
    try:
        return process.wait(60 * minutes) == 0
    except subprocess.TimeoutExpired:
        print(f"\nIt was still running after {minutes} minutes, and has been ended.", flush=True)
        return False
    finally:
        for order in ("--kill", "--wait"):  # of this prefix alone
            with suppress(subprocess.TimeoutExpired):
                subprocess.run(["wineserver", order], env=environment(), timeout=30)
        process.kill()
        relay.join(10)


def _relay(lines: Iterable[bytes]) -> None:
    for line in lines:
        sys.stdout.buffer.write(HARMLESS.sub(b"", line).replace(b"\r\n", b"\n"))
        sys.stdout.flush()


def from_conda(folder: Path, *packages: str) -> None:
    options = "-yq", "--platform=win-64", "--override-channels", "--channel=conda-forge"
    cache = str(WORK / "downloads")
    call("micromamba", "create", *options, "--prefix", folder, *packages, MAMBA_ROOT_PREFIX=cache)


def install_python() -> None:
    from_conda(PYTHON, f"python={VERSION}")
    shutil.rmtree(PYTHON / "lib", ignore_errors=True)  # Wine would confuse it with Lib
    shutil.copy(PYTHON / "LICENSE_PYTHON.txt", PYTHON / "LICENSE.txt")  # where notices.py looks


def install_packages(wanted: list[str]) -> None:
    target = PYTHON / "Lib" / "site-packages"
    shutil.rmtree(target, ignore_errors=True)
    options = f"--quiet --no-compile --platform win_amd64 --python-version {VERSION}".split()
    options += ["--only-binary", ":all:", "--constraint", str(ROOT / "constraints.txt")]
    call(sys.executable, "-m", "pip", "install", *options, "--target", target, *wanted)


def make_prefix() -> None:
    if not wine("wineboot", "--init", minutes=5):
        sys.exit("Wine could not start. Its messages are above.")
    for folder in PREFIX.glob("drive_c/users/*/*"):
        if folder.is_symlink():  # Documents and the rest lead to the real home
            folder.unlink()
            folder.mkdir()
    for font in Path("/usr/share/fonts").rglob("DejaVuSans*.ttf"):
        shutil.copy(font, WINDOWS / "Fonts")


def add_missing_libraries() -> None:
    """What Windows 10 has and Wine 8 lacks."""
    system, icu = WINDOWS / "system32", WORK / "icu"
    # Wine's own C runtime has no crealf, which numpy calls as it loads.
    (system / "ucrtbase.dll").unlink()
    shutil.copy(PYTHON / "ucrtbase.dll", system)
    # Qt wants ICU's ucnv_open and the like, which conda-forge's build calls ucnv_open_78.
    from_conda(icu, "--no-deps", f"icu={ICU}")
    for part in ("uc", "dt"):
        shutil.copy(icu / "Library" / "bin" / f"icu{part}{ICU}.dll", system)
    exports = subprocess.check_output(["objdump", "-p", system / f"icuuc{ICU}.dll"], text=True)
    names = set(re.findall(rf"\b(ucnv_\w+)_{ICU}$", exports, re.MULTILINE | re.IGNORECASE))
    forward(system / "icuuc.dll", {name: f"icuuc{ICU}.{name}_{ICU}" for name in names})
    # Rust's standard library, in python-calamine, wants this source of random bytes.
    forward(system / "bcryptprimitives.dll", {"ProcessPrng": "advapi32.SystemFunction036"})
    for folder in (icu, WORK / "downloads"):
        shutil.rmtree(folder)


def forward(library: Path, functions: dict[str, str]) -> None:
    """Makes a DLL that has no code, and only names the functions of others."""
    definition, empty = WORK / "exports.def", WORK / "empty.obj"
    lines = (f"{name} = {target}" for name, target in sorted(functions.items()))
    definition.write_text("\n".join([f"LIBRARY {library.name}", "EXPORTS", *lines, ""]))
    call("as", "-o", empty, os.devnull)
    call("objcopy", "-O", "pe-x86-64", empty)
    call("ld", "-m", "i386pep", "--shared", "-e", "0", "-o", library, definition, empty)


def set_up() -> None:
    """Does only what is not done yet. The stamp is written last, and says for which packages."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    wanted = [*project["dependencies"], *TOOLS, *ONLY_ON_WINDOWS]
    pins = (ROOT / "constraints.txt").read_text("utf-8")
    stamp, fingerprint = WORK / "installed", hashlib.sha256(f"{wanted}{pins}".encode()).hexdigest()
    if not stamp.exists():
        if not shutil.which("micromamba"):
            sys.exit("Python for Windows is fetched with micromamba. Install that, then try again.")
        print(f"Setting up Python for Windows in {WORK} ...", flush=True)
        shutil.rmtree(WORK, ignore_errors=True)
        WORK.mkdir(parents=True)
        install_python()
        make_prefix()
        add_missing_libraries()
    if not stamp.exists() or stamp.read_text() != fingerprint:
        stamp.write_text("")
        install_packages(wanted)
        stamp.write_text(fingerprint)


def passes(step: str) -> bool:
    print(f"\n== Windows, under Wine: {step} ==", flush=True)
    began = time.monotonic()
    good = all(wine(PYTHON / "python.exe", *words, minutes=most) for words, most in STEPS[step])
    print(f"{step} took {time.monotonic() - began:.0f} s.", flush=True)
    return good


def main(steps: list[str]) -> None:
    if not set(steps) <= STEPS.keys():
        sys.exit(__doc__)
    if (sys.platform, platform.machine()) != ("linux", "x86_64"):
        sys.exit("This needs x86-64 Linux. On Windows itself, use test, freeze and verify.")
    try:
        set_up()
    except (OSError, subprocess.SubprocessError) as error:
        sys.exit(f"Could not set up Python for Windows: {error}")
    if failed := [step for step in steps if not passes(step)]:
        sys.exit(f"\nFailed under Wine: {', '.join(failed)}.")


if __name__ == "__main__":
    main(sys.argv[1:] or list(STEPS))
