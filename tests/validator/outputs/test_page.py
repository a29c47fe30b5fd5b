"""The HTML page, used in Chromium as a reader would."""

import pytest

from mlir_validator.outputs.ci import html
from mlir_validator.outputs.printable import printable
from mlir_validator.verdicts.gate import OUTCOMES
from support.browser import chromium, opened
from support.gate_reports import STORY, entry, gate, hostile_gate, large_gate, mixed_gate
from support.hostile import HOSTILE


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture
def page_of(browser, tmp_path):
    def open_page(report, **settings):
        path = tmp_path / "gate.html"
        path.write_text(html.render(report), "utf-8")
        return opened(browser, path, **settings)

    return open_page


def shown(page):
    titles = page.locator(":is(#grid, #pairs) button").evaluate_all("all => all.map(b => b.title)")
    return sorted(title.partition(":")[0] for title in titles)


def focused_after(page, key):
    page.keyboard.press(key)
    return page.evaluate("document.activeElement.title").partition(":")[0]


def test_filters_narrow_the_failures_the_grid_and_the_pairs(page_of):
    with page_of(mixed_gate()) as page:
        assert shown(page) == [result.id for result in mixed_gate().entries]
        page.get_by_role("checkbox", name="counterexample").check()
        page.get_by_role("checkbox", name="unsupported").check()
        assert shown(page) == ["pairs/wrong", "sum@tile", "sum@unroll"]
        assert page.locator("#failures b").all_inner_texts() == ["sum@tile", "pairs/wrong"]
        page.get_by_role("checkbox", name="known bug").check()
        assert shown(page) == ["sum@unroll"]
        assert page.locator("#failures").is_hidden() and page.locator("#pairs").is_hidden()
        page.get_by_role("button", name="Clear filters").click()
        page.get_by_text("13 of 13 entries").wait_for()
        for words, expected in [("SEGMENTATION matmul", ["matmul@fuse"]), (".*", [])]:
            page.get_by_role("searchbox").fill(words)
            page.keyboard.press("Enter")
            assert shown(page) == expected


def test_the_keyboard_reaches_a_story_and_comes_back(page_of):
    with page_of(mixed_gate()) as page:
        page.locator("#failures summary").last.focus()
        keys = ["Tab", "ArrowDown", "ArrowDown", "End", "ArrowLeft"]
        assert [focused_after(page, key) for key in keys] == [
            "conv@fuse", "matmul@fuse", "sum@fuse", "sum@unroll", "sum@tile",
        ]  # fmt: skip
        page.keyboard.press("Enter")
        assert STORY in page.get_by_role("dialog", name="sum@tile").inner_text()
        assert focused_after(page, "Escape") == "sum@tile"
        assert focused_after(page, "Tab") == "pairs/right"
        assert focused_after(page, "Shift+Tab") == "sum@tile"


def test_the_keyboard_reaches_a_cell_alone_in_its_row_and_column(page_of):
    with page_of(gate(entry("a@x"), entry("b@y"))) as page:
        page.locator("#grid button").first.focus()
        assert focused_after(page, "ArrowRight") == "b@y"


def test_each_outcome_has_its_own_mark(page_of):
    with page_of(mixed_gate()) as page:
        assert len(set(page.locator("#outcomes .mark").all_inner_texts())) == len(OUTCOMES)


def test_a_large_grid_keeps_its_cells_under_their_headings(page_of):
    report = large_gate()
    with page_of(report, viewport={"width": 900, "height": 700}) as page:
        assert len(shown(page)) == 2_300
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        last = page.locator("#grid button").last
        assert last.get_attribute("title").startswith("family-9/kernel-49@tile-and-fuse-39:")
        last.scroll_into_view_if_needed()
        frame, cell = page.locator("#grid > div").bounding_box(), last.bounding_box()
        top, side = (page.locator(f"th[scope={s}]").last.bounding_box() for s in ("col", "row"))
        assert abs(top["y"] - frame["y"]) < 3 and abs(top["x"] - cell["x"]) < 3
        assert abs(side["x"] - frame["x"]) < 3 and abs(side["y"] - cell["y"]) < 3
        page.locator(".more").click()
        assert page.locator("#failures b").count() == sum(each.fails for each in report.entries)


@pytest.mark.parametrize("scripts", [True, False])
def test_hostile_text_stays_text(page_of, scripts):
    text = " ".join(HOSTILE)
    with page_of(hostile_gate(text), java_script_enabled=scripts) as page:
        assert printable(text) in page.locator("pre:visible").first.text_content()
        assert page.locator("header p").text_content().count(printable(text)) == 1
        if scripts:
            page.locator("#grid .failing").click()
            assert page.locator("#chosen").text_content() == printable(text)
        assert (page.locator("script").count(), page.locator("img").count()) == (2, 0)


def test_an_empty_report_says_so(page_of):
    with page_of(gate()) as page:
        assert page.locator("h1").inner_text() == "The gate fails: nothing was validated"
        assert page.locator("#count").inner_text() == "0 of 0 entries"
