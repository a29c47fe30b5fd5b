import pytest
from markdown_it import MarkdownIt

from mlir_validator.syntax.printer import quoted
from mlir_validator.workflows.triage.folder import write_folder
from support.browser import chromium, opened
from support.findings import finding_of, function, tiled_copy
from support.hostile import HOSTILE


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


def background(element):
    return element.evaluate("node => getComputedStyle(node).backgroundColor")


def test_the_page_marks_the_line_the_values_the_tiles_and_the_wrong_elements(browser, tmp_path):
    found = finding_of(tiled_copy(), tiled_copy(offset="%c0"))
    write_folder(found, tmp_path)
    with opened(browser, tmp_path / "report.html") as page:
        source, target = (page.locator(f"#{side}").bounding_box() for side in ("source", "target"))
        assert source["y"] == target["y"]
        assert source["x"] + source["width"] <= target["x"]
        guilty = page.locator("#target tr.guilty")
        assert "tensor.extract_slice" in guilty.inner_text()
        assert background(guilty) != background(page.locator("#target tr").first)
        first_tile, second_tile = guilty.locator(".values").inner_text().split("; ")
        assert first_tile == second_tile
        cells = page.locator("#actual td").all()
        marked = [at for at, cell in enumerate(cells) if background(cell) == background(guilty)]
        assert marked == sorted(
            4 * row + column for row, column in (d.index for d in found.evidence.differences)
        )
        thick = "node => getComputedStyle(node).borderRightWidth != '1px' && node.matches('.right')"
        assert [cell.evaluate(thick) for cell in cells] == [False, True] * 4


def test_poison_has_its_own_colour_and_a_phone_needs_no_scrolling(browser, tmp_path):
    source = function("(%a: i8) -> i8", "%r = arith.addi %a, %a : i8", "return %r : i8")
    write_folder(finding_of(source, source.replace("%a :", "%a overflow<nsw> :")), tmp_path)
    with opened(browser, tmp_path / "report.html", viewport={"width": 380, "height": 800}) as page:
        cell = page.locator("#actual td")
        assert cell.inner_text() == "poison"
        assert background(cell) != background(page.locator(".legend .wrong"))
        assert page.evaluate("document.documentElement.scrollWidth") <= 380


def test_a_hostile_name_stays_text(browser, tmp_path):
    name = quoted(" ".join(HOSTILE[:3]))
    found = finding_of(tiled_copy(name=name), tiled_copy(offset="%c0", name=name))
    write_folder(found, tmp_path)
    with opened(browser, tmp_path / "report.html") as page:
        assert page.locator("script, img").count() == 0
        assert HOSTILE[0] in page.locator("dl").inner_text()
    rendered = MarkdownIt("commonmark").render((tmp_path / "report.md").read_text())
    assert "<script" not in rendered
    assert "<img" not in rendered
