import errno
import os
import subprocess
import sys

import pytest

from algorithms import InputError
from mlgui.files import replacing, write_whole


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "work.txt"
    path.write_text("old")
    return path


def test_replaces_the_content_and_leaves_no_draft(old):
    write_whole(old, "né\n")
    assert old.read_bytes() == "né\n".encode()
    assert list(old.parent.iterdir()) == [old]


@pytest.mark.skipif(sys.platform == "win32", reason="needs links and modes")
def test_keeps_links_and_permissions(old):
    old.chmod(0o640)
    link = old.with_name("link")
    link.symlink_to(old)
    write_whole(link, b"new")
    assert (link.is_symlink(), old.read_text(), old.stat().st_mode & 0o777) == (True, "new", 0o640)


def test_a_full_disk_is_reported_and_leaves_the_old_file(old, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match=r"work.txt: No space.*Free some space.*unchanged"):
        write_whole(old, "new")
    assert (old.read_text(), list(old.parent.iterdir())) == ("old", [old])


def test_an_abandoned_draft_changes_nothing(old):
    with pytest.raises(KeyboardInterrupt), replacing(old) as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert (old.read_text(), list(old.parent.iterdir())) == ("old", [old])


@pytest.mark.parametrize("name", ["missing/work.txt", "", "x" * 300])
def test_impossible_places_are_refused(tmp_path, name):
    with pytest.raises(InputError, match="Cannot write"):
        write_whole(tmp_path / name, "new")


def test_a_process_that_dies_while_writing_leaves_the_old_file(old, pytestconfig):
    script = (
        "import os, pathlib, sys; from mlgui.files import write_whole\n"
        "os.fsync = lambda _: os._exit(9)\n"
        "write_whole(pathlib.Path(sys.argv[1]), 'new')"
    )
    died = subprocess.run([sys.executable, "-c", script, old], cwd=pytestconfig.rootpath)
    assert (died.returncode, old.read_text()) == (9, "old")
