"""Finer points of the page, in Chromium alone. A console error or a request for anything else fails each test."""

import re

import pytest

from fgt_dspy.bench.results import Setup
from fgt_dspy.bench.running import load_tasks, run_bench
from fgt_dspy.report import write_report
from tests.evaluation.standins import Lab, write_bbh
from tests.report.browsers import chromium
from tests.report.making import edit, make, serving
from tests.standins import tickets

expect = pytest.importorskip("playwright.sync_api").expect
pytestmark = pytest.mark.browser

PHONE = {"viewport": {"width": 375, "height": 700}, "has_touch": True}
OVERLAPS = """() => [...document.querySelectorAll("svg.chart")].flatMap((chart) => {
  const frame = chart.getBoundingClientRect();
  const texts = [...chart.querySelectorAll("text")].map((text) => [text.textContent, text.getBoundingClientRect()]);
  const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom - 2 && b.top < a.bottom - 2;
  const outside = (box) => box.left < frame.left - 1 || box.right > frame.right + 1;
  return texts.filter(([, box], at) => outside(box) || texts.slice(at + 1).some(([, other]) => meet(box, other)));
}).map(([text]) => text)"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def visit(browser, tmp_path):
    faults, contexts = [], []

    def visit(run, *, examples=True, **options):
        address = write_report(run, tmp_path / "page.html", examples=examples).path.as_uri()
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.set_default_timeout(10_000)
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("request", lambda request: request.url == address or faults.append(request.url))
        contexts[-1].route(lambda url: url != address, lambda route: route.abort())
        page.goto(address)
        if options.get("java_script_enabled", True) and page.locator("#guidebook").count():
            page.wait_for_selector("body.ready")
        return page

    yield visit
    for context in contexts:
        context.close()
    assert faults == []


def lit_examples(page):
    expect(page.locator("#detail h3")).to_be_focused()
    labels = page.locator(".node.lit:not(.merge)").evaluate_all("nodes => nodes.map((node) => node.ariaLabel)")
    return [label.partition(":")[0] for label in labels]


def rule_button(page, word):
    return page.locator(".rules a", has_text=word)


def scrolls_sideways(page):
    return page.evaluate("document.documentElement.scrollWidth > document.documentElement.clientWidth")


def test_a_guideline_is_followed_through_its_merges_to_the_feedback(canaries, visit):
    page = visit(canaries)
    rule_button(page, "monitor").click()
    assert lit_examples(page) == [f"Training row {row}" for row in (4, 10, 16, 22)]
    expect(page.locator("#detail")).to_contain_text("Examples behind it 4")
    page.locator("#detail .written a", has_text="2 examples").first.click()
    expect(page.locator("#detail")).to_contain_text("Examples behind it 2")
    page.locator("#detail summary", has_text="The monitor on floor 9").click()
    expect(page.locator("#detail details[open]")).to_contain_text("It belongs to Kestrel. canaryfeedback")

    page.get_by_role("button", name="Training row 9:").click()
    expect(page.locator("#detail")).to_contain_text("canarysuspicion")
    page.locator("#dropped summary").click()
    page.get_by_role("link", name="Follow it to its examples").click()
    expect(page.locator("#detail")).to_contain_text("It copies an email address")
    assert lit_examples(page) == ["Training row 2"]

    expect(page.locator("[data-list=fixed] > li")).to_have_count(8)
    page.get_by_role("button", name="Show 20 more").click()
    rows = page.locator("[data-list=fixed] .tag")
    expect(rows).to_have_count(28)
    assert len(set(rows.all_inner_texts())) == 28


def test_an_edited_guideline_is_followed_into_the_earlier_run(tmp_path, visit):
    first = make(tmp_path / "first", tickets(3))
    run = make(tmp_path / "next", tickets(3, start=7), earlier=first)
    page = visit(edit(run, lambda text: text.replace("Heron", "Wren") + "Be brief.\n"))
    rule_button(page, "laptop").click()
    assert lit_examples(page) == ["Training row 1"]
    page.get_by_role("button", name="Earlier run, round").click()
    expect(page.locator(".node.lit:not(.merge)")).to_have_attribute("aria-label", re.compile("^Earlier run's row 2:"))
    rule_button(page, "Be brief").click()
    assert lit_examples(page) == []
    expect(page.locator("#detail")).to_contain_text("No example behind it")


def test_one_example_with_no_guidelines_and_no_text(tmp_path, visit):
    run = edit(make(tmp_path / "run", tickets(1)), lambda text: "")
    expect(visit(run, examples=False).locator("body")).not_to_contain_text("printer")
    page = visit(run)
    page.get_by_role("button", name="Training row 1:").click()
    expect(page.locator("#detail")).to_contain_text("Right before learning")


@pytest.mark.parametrize("has_clipboard_api", [True, False])
def test_the_copy_is_the_exact_prompt(hostile, visit, has_clipboard_api):
    page = visit(hostile, permissions=["clipboard-read", "clipboard-write"])
    page.evaluate("navigator.clipboard.writeText('before')")
    if not has_clipboard_api:
        page.evaluate("navigator.clipboard.writeText = undefined")
    page.get_by_role("button", name="Copy prompt").click()
    expect(page.get_by_role("status")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == hostile.edited.prompt


def test_long_names_do_not_overlap_in_a_chart(hostile, visit):
    assert visit(hostile, **PHONE).evaluate(OVERLAPS) == []


def test_without_scripts_nothing_dead_is_offered(canaries, visit):
    page = visit(canaries, java_script_enabled=False)
    for selector in (
        "#verdict h2",
        "#confusions table",
        "#prompt pre",
        "#accuracy table",
        "#cost table",
        "#levels table",
        ".rules",
    ):
        expect(page.locator(selector).first).to_be_visible()
    assert page.locator("button:enabled:visible").count() == 0


def test_dark_on_screen_and_light_in_print(canaries, visit):
    page = visit(canaries, color_scheme="dark")
    expect(page.locator("html")).to_have_css("background-color", "rgb(20, 23, 28)")
    page.emulate_media(media="print")
    expect(page.locator("html")).to_have_css("background-color", "rgb(255, 255, 255)")
    expect(page.locator("#prompt pre")).to_have_css("max-height", "none")
    note = page.locator("#changes .pager").first
    expect(note).to_be_visible()
    assert "the first 8 of 28" in note.evaluate("each => getComputedStyle(each, '::after').content")


def test_a_bench_fits_a_phone(tmp_path, visit):
    with serving(Lab(), tmp_path / "bench") as models:
        tasks = load_tasks(None, write_bbh(tmp_path / "data", ["navigate"], rows=12))
        run_bench(Setup(models=models), tasks, tmp_path / "bench")
    page = visit(tmp_path / "bench", **PHONE)
    expect(page.locator("#figure-8 svg")).to_be_visible()
    assert not scrolls_sideways(page)
    assert page.evaluate(OVERLAPS) == []
