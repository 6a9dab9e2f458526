import pytest

from algorithms.core.errors import InputError
from mlgui.course.lesson_view.prose_view import ProseView
from mlgui.course.lessons.prose import Span, as_text, parse_prose
from mlgui.engine.worker import Inline
from mlgui.session.typesetter import Typesetter


def test_lists_code_and_emphasis():
    text = "# Plan\nTwo *things*:\n1. `a$b`\n   - $x_1 * y_2$\n1. $$z$$\n```\nif $$:\n\tgo\n```"
    assert parse_prose(text) == (
        (Span("Plan", "heading"),),
        (Span("Two "), Span("things", "italic"), Span(":")),
        (Span("1.", "indent"), Span("a$b", "code")),
        (Span("", "indent"), Span("•", "indent"), Span("x_1 * y_2", "formula")),
        (Span("2.", "indent"), Span("z", "display")),
        (Span("if $$:\n    go", "listing"),),
    )


@pytest.mark.parametrize(
    "text",
    [
        "2*3*4, w* and b*, x_1 and x_2",
        "K[i](x) &lt; <img src='a.png'> <script>go()</script>",
        "    indented,\n    as in TOML",
        "wherever y\n> 0",
        "a\n===",
        "[1]: a note",
    ],
)
def test_what_was_plain_text_in_lesson_format_1_stays_whole(text):
    assert parse_prose(text) == ((Span(" ".join(text.split())),),)


def test_links_and_images_are_only_their_words():
    text = "[notes](https://example.org/a) ![plot](https://example.org/b.png)"
    assert as_text(parse_prose(text)) == (
        "notes (https://example.org/a) plot (https://example.org/b.png)"
    )


def test_a_lone_dollar_is_refused_or_left_as_text():
    with pytest.raises(InputError, match=r"'\$5 each' is never closed"):
        parse_prose("At $5 each\n\nso $x$")
    assert as_text(parse_prose("At $5 each", strict=False)) == "At $5 each"


def test_items_and_lines_of_code_keep_lines_of_their_own(qtbot, qapp):
    qtbot.addWidget(view := ProseView(Typesetter(Inline, qapp)))

    def height(text):
        view.show_prose(parse_prose(text))
        view.grab()
        return view.heightForWidth(300)

    line = height("a\nb\nc")
    assert height("- a\n- b\n\n> c") > 3 * line
    assert height("```\na\n\nc\n```") > 2.5 * line
    assert height("```\n" + "long " * 40 + "\n```") > 2 * line
