import re
import subprocess
import sys
import tomllib
from importlib import metadata
from pathlib import Path
from types import SimpleNamespace

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import dev

PROJECT = tomllib.loads((dev.ROOT / "pyproject.toml").read_text("utf-8"))["project"]
linux_only = pytest.mark.skipif(not hasattr(dev.os, "geteuid"), reason="for Unix's installers")


def test_every_requirement_has_a_plain_pin_that_satisfies_it():
    lines = (dev.ROOT / "constraints.txt").read_text("utf-8").splitlines()
    assert [line for line in lines if not re.fullmatch(r"[\w.-]+==[\w.]+", line)] == []
    pins = {canonicalize_name(name): pin for name, pin in (line.split("==") for line in lines)}
    for group in (PROJECT["dependencies"], *PROJECT["optional-dependencies"].values()):
        for wanted in map(Requirement, group):
            assert pins[canonicalize_name(wanted.name)] in wanted.specifier


def test_the_dependencies_are_exactly_what_the_source_imports():
    sources = [*dev.ROOT.glob("mlgui/**/*.py"), *dev.ROOT.glob("algorithms/**/*.py")]
    text = "\n".join(path.read_text("utf-8") for path in sources)
    modules = set(re.findall(r"^ *(?:from|import) (\w+)", text, re.MULTILINE))
    modules |= set(re.findall(r'find_spec\("(\w+)"\)', text))  # for their files alone
    owners = metadata.packages_distributions()
    imported = {
        canonicalize_name(name)
        for module in modules - {"mlgui", "algorithms", "shiboken6"}
        for name in owners.get(module, ())
    }
    declared = PROJECT["dependencies"] + PROJECT["optional-dependencies"]["sklearn"]
    assert imported == {canonicalize_name(Requirement(r).name) for r in declared}


@linux_only
@pytest.mark.parametrize(
    ("installer", "command"),
    [
        ("apt-get", "sudo apt-get install -y libegl1 libxcb-cursor0"),
        ("dnf", "sudo dnf install -y libglvnd-egl xcb-util-cursor"),
        ("pacman", "sudo pacman -S --needed --noconfirm libglvnd xcb-util-cursor"),
        ("zypper", "Debian packages: libegl1 libxcb-cursor0"),
    ],
)
def test_without_the_right_to_install_the_exact_command_is_printed(
    monkeypatch, capsys, installer, command
):
    monkeypatch.setattr(dev.sys, "platform", "linux")
    monkeypatch.setattr(dev.os, "geteuid", lambda: 1000)
    monkeypatch.setattr(dev.shutil, "which", lambda name: name == installer and Path(name))
    monkeypatch.setattr(
        dev, "loads", lambda name: name not in ("libEGL.so.1", "libxcb-cursor.so.0")
    )
    monkeypatch.setattr(dev.subprocess, "call", lambda *words, **_: pytest.fail(f"ran {words}"))
    monkeypatch.setattr(dev.os, "execv", lambda *words: pytest.fail(f"ran {words}"))
    with pytest.raises(SystemExit, match="1"):
        dev.run([])
    assert command in capsys.readouterr().err


@pytest.fixture
def pip(monkeypatch, tmp_path):
    """Runs `make_venv` as the given Python would, and gives pip's command."""

    def run(version, output=""):
        ran = []

        def install(command, **_):
            ran.extend(command)
            return subprocess.CompletedProcess(command, int(bool(output)), "", output)

        monkeypatch.setattr(dev, "VENV", tmp_path)
        monkeypatch.setattr(dev, "set_up", lambda *words: True)
        monkeypatch.setattr(dev, "sys", SimpleNamespace(**vars(sys) | {"version_info": version}))
        monkeypatch.setattr(dev.subprocess, "run", install)
        dev.make_venv(None)
        return ran

    return run


@pytest.mark.parametrize(("minor", "pinned"), [(11, True), (14, True), (15, False), (19, False)])
def test_a_python_newer_than_the_pins_does_without_them(pip, minor, pinned):
    assert ("constraints.txt" in pip((3, minor, 0))) == pinned


NO_BUILD = "ERROR: No matching distribution found for scipy"


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        (NO_BUILD, "no suitable build for Python"),
        (f"WARNING: Retrying after NewConnectionError\n{NO_BUILD}", "Check the network"),
        ("OSError: [Errno 28] No space left on device", "disk is full"),
        ("ERROR: something new", "the reason that it gives above"),
    ],
)
def test_the_true_cause_is_given_when_pip_fails(pip, output, cause):
    with pytest.raises(SystemExit) as ending:
        pip((3, 12, 0), output)
    said = str(ending.value)
    assert said.startswith(output) and cause in said
    assert ("network" in said) == ("Retrying" in output)


def test_a_deep_checkout_on_windows_keeps_its_packages_where_their_paths_fit(monkeypatch):
    monkeypatch.setattr(Path, "home", lambda: Path("/Users", "a" * 20))
    longest = len("/Lib/site-packages/") + 151  # of the files in PySide6 6.11's wheel
    roots = [Path("/", "d" * length) for length in range(10, 200)]
    folders = [dev.venv_folder(root, windows=True) for root in roots]
    assert max(len(str(folder)) for folder in folders) + longest < 260
    assert len(set(folders)) == len(roots)
    assert folders[0] == roots[0] / ".venv"
    assert dev.venv_folder(roots[-1], windows=False) == roots[-1] / ".venv"
