import json
import os
import subprocess
import sys

import pytest
from PySide6.QtCore import QLockFile

from mlgui.course import progress as module
from mlgui.course.progress import CourseProgress, Record


@pytest.fixture
def path(tmp_path):
    return tmp_path / "settings" / "progress.json"


def test_two_copies_of_the_app_both_count(path):
    first, second = CourseProgress(path), CourseProgress(path)
    assert first.record("em") == second.record("em") == Record()
    first.finish_page("xor", "a")
    second.finish_page("xor", "b")
    first.mark("em", True)
    second.mark("em", False)
    first.visit_lab("bayes")
    later = CourseProgress(path)
    assert later.pages_done("xor") == {"a", "b"}
    assert later.record("em") == Record(1, 1, (True, False))
    assert later.visited("bayes") and not later.visited("gradient")
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b'{"version": 1, "pa',
        b"\xff\xfe\x00",
        b"[]",
        b'{"version": 1}',
        b'{"version": 1, "pages": {"a": 3}, "labs": [], "practice": {}}',
        b'{"version": 1, "pages": {}, "labs": [], "practice": {"em": {"right": "x"}}}',
    ],
)
def test_a_damaged_file_is_set_aside(path, content):
    path.parent.mkdir()
    path.write_bytes(content)
    warnings = []
    CourseProgress(path, warnings.append).mark("em", True)
    assert (path.parent / "progress.json.damaged-1").read_bytes() == content
    assert len(warnings) == 1 and "damaged-1" in warnings[0]
    assert CourseProgress(path).record("em") == Record(1, 0, (True,))


def test_a_newer_file_is_left_untouched(path):
    path.parent.mkdir()
    path.write_text(content := json.dumps({"version": 2, "new": 1}))
    warnings = []
    progress = CourseProgress(path, warnings.append)
    progress.mark("em", True)
    progress.mark("em", True)
    assert progress.record("em").right == 2
    assert path.read_text() == content
    assert len(warnings) == 1 and "newer" in warnings[0]


def test_what_could_not_be_saved_is_saved_later(path):
    path.parent.write_text("a file where the folder should be")
    warnings = []
    progress = CourseProgress(path, warnings.append)
    progress.mark("em", True)
    assert "cannot be kept" in warnings[0]
    path.parent.unlink()
    progress.mark("em", False)
    assert CourseProgress(path).record("em") == Record(1, 1, (True, False))


BUSY_COPY = """
import sys
from pathlib import Path
from mlgui.course import progress
progress.PATIENCE_MS = 60_000
copy = progress.CourseProgress(Path(sys.argv[1]), sys.exit)
print(flush=True)
input()
for k in range(40):
    copy.mark("em", sys.argv[2] == "a")
    copy.finish_page("xor", f"{sys.argv[2]}{k}")
"""


def test_two_processes_saving_at_once_lose_nothing(path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    copies = [subprocess.Popen([sys.executable, "-c", BUSY_COPY, path, n], **pipes) for n in "ab"]
    for copy in copies:
        copy.stdout.readline()
    for copy in copies:  # both are ready, and start together
        copy.stdin.write(b"\n")
        copy.stdin.flush()
    for copy in copies:
        copy.communicate()
        assert copy.returncode == 0
    later = CourseProgress(path)
    assert (later.record("em").right, later.record("em").wrong) == (40, 40)
    assert len(later.pages_done("xor")) == 80


def test_a_change_waits_while_another_copy_holds_the_lock(path, monkeypatch):
    monkeypatch.setattr(module, "PATIENCE_MS", 0)
    first, second = CourseProgress(path, pytest.fail), CourseProgress(path)
    first.visit_lab("bayes")
    lock = QLockFile(f"{path}.lock")
    assert lock.tryLock(0)
    first.mark("em", True)
    assert first.record("em").right == 1 and "em" not in path.read_text()
    lock.unlock()
    second.mark("em", False)
    first.sync()
    assert first.record("em") == CourseProgress(path).record("em") == Record(1, 1, (False, True))


def test_what_could_not_be_saved_survives_a_file_made_by_another_copy(path):
    path.parent.write_text("a file where the folder should be")
    first = CourseProgress(path)
    first.mark("em", True)
    first.mark("em", True)
    path.parent.unlink()
    CourseProgress(path).mark("em", False)
    first.sync()
    assert CourseProgress(path).record("em") == Record(2, 1, (False, True, True))


def test_a_file_damaged_while_the_app_is_open_is_made_again(path):
    progress = CourseProgress(path)
    progress.mark("em", True)
    path.write_text("{")
    progress.sync()
    assert CourseProgress(path).record("em").right == 1


@pytest.mark.parametrize("which", ["file", "folder"])
def test_read_only_progress_is_shown_and_left_as_it_is(path, which):
    CourseProgress(path).mark("em", True)
    content, guarded = path.read_bytes(), path if which == "file" else path.parent
    guarded.chmod(0o555)
    try:
        if os.access(guarded, os.W_OK):
            pytest.skip("this user may write anywhere")
        warnings = []
        progress = CourseProgress(path, warnings.append)
        progress.mark("em", True)
        progress.mark("em", False)
        assert progress.record("em") == Record(2, 1, (True, True, False))
        assert len(warnings) == 1 and "cannot be kept" in warnings[0]
        assert path.read_bytes() == content and list(path.parent.iterdir()) == [path]
    finally:
        guarded.chmod(0o755)
