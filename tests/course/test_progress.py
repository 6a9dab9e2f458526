import json

import pytest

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
