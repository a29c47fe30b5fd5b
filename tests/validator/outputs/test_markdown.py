import html
import re

from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from mlir_validator.outputs import markdown
from mlir_validator.outputs.printable import printable
from support.hostile import each_hostile_text

render = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render
punctuation = st.text("a1 \n\\`*_[]()<>&|~#@!-+=.:;$", min_size=1).filter(str.strip)


def shown(source, tags):
    """The text that a reader sees, given that the rendering may hold only `tags`."""
    rendered = render(source).replace("<!---->", "")
    assert set(re.findall(r"<(\w+)", rendered)) == set(tags.split())
    return html.unescape(re.sub("<[^>]*>", "", rendered)).strip()


def check(content):
    line = printable(" ".join(content.split()))
    assert shown(markdown.text(content), "p") == line
    assert shown(markdown.code(content), "p code") == line
    assert shown(markdown.block(content), "pre code") == printable(content).strip()
    table = markdown.table(["x", "y"], [[markdown.code(content), markdown.text(content)]])
    cells = shown(table, "table thead tbody tr th td code").split("\n")
    assert [cell for cell in cells if cell] == ["x", "y", line, line]


@each_hostile_text
def test_hostile_text_stays_text(text):
    check(text)


@given(punctuation)
@example("snake_case __init__ a_ _a")
def test_any_punctuation_stays_text(content):
    check(content)


def test_a_function_name_mentions_nobody():
    assert not re.search(r"@\w|#\d", render(markdown.text("@main fails, as in #12")))


def test_plain_words_stay_readable():
    assert markdown.text("tile_sizes 4x4 (i8): proved.") == "tile_sizes 4x4 (i8): proved."


def test_hidden_characters_are_spelled_out():
    assert printable("a\x1b\ud800\r\tb\né") == "a\\x1b\\ud800\\r\tb\né"
