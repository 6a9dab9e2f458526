import configparser
import os
import shutil
import subprocess
import sys

import pytest

from mlgui import __version__, file_type

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="for freedesktop.org's files")


@pytest.fixture
def share(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "share"))
    return tmp_path / "share"


@linux_only
def test_linux_gets_a_file_type_and_a_menu_entry_and_loses_them_again(mlgui, share, tmp_path):
    assert not file_type.is_associated()
    assert "now opens" in mlgui("associate").out
    assert file_type.is_associated()
    entry = configparser.ConfigParser(interpolation=None)
    entry.read(share / "applications/mlgui.desktop")
    assert (
        entry["Desktop Entry"]["MimeType"] == "application/x-mlgui-scene;application/x-mlgui-deck;"
    )
    assert entry["Desktop Entry"]["Exec"].endswith("--from-desktop %f")
    if shutil.which("update-mime-database"):
        globs = (share / "mime/globs2").read_text()
        assert "x-mlgui-scene:*.mlgui" in globs and "x-mlgui-deck:*.mldeck" in globs
    for _ in range(2):
        assert "no longer" in mlgui("associate", "--remove").out
    assert not list(share.rglob("*mlgui*"))


@linux_only
def test_a_copy_in_an_awkward_folder_is_quoted_and_a_moved_one_noticed(mlgui, share, monkeypatch):
    mlgui("associate")
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "executable", '/my apps/100% "$5"/mlgui')
    assert not file_type.is_associated()
    mlgui("associate")
    lines = (share / "applications/mlgui.desktop").read_text().splitlines()
    assert r'Exec="/my apps/100%% \\"\\$5\\"/mlgui" --from-desktop %f' in lines


@linux_only
def test_a_folder_that_cannot_be_made_is_reported(mlgui, share):
    share.touch()
    assert "could not be changed" in mlgui("associate").refusal


@pytest.mark.skipif(sys.platform != "win32", reason="for the registry")
def test_windows_gets_a_file_type_and_loses_it_again(mlgui, monkeypatch):
    import winreg

    user, classes = winreg.HKEY_CURRENT_USER, rf"Software\mlgui-test-{os.getpid()}"
    monkeypatch.setattr(file_type, "CLASSES", classes)
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "executable", r"C:\My apps\mlgui.exe")
    assert not file_type.is_associated()
    assert "now opens" in mlgui("associate").out
    assert file_type.is_associated()
    for ending in (".mlgui", ".mldeck"):
        kind = winreg.QueryValue(user, rf"{classes}\{ending}")
        command = winreg.QueryValue(user, rf"{classes}\{kind}\shell\open\command")
        assert command == r'"C:\My apps\mlgui-window.exe" --from-desktop "%1"'
    for _ in range(2):
        assert "no longer" in mlgui("associate", "--remove").out
    with winreg.OpenKey(user, classes) as key:
        assert winreg.QueryInfoKey(key)[0] == 0
    winreg.DeleteKey(user, classes)


def test_the_command_given_to_the_desktop_starts_mlgui_from_any_folder(tmp_path):
    *command, _ = file_type.window_command()
    said = subprocess.check_output([*command, "--version"], cwd=tmp_path, text=True, timeout=60)
    assert said == f"mlgui {__version__}\n"
