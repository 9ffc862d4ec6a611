"""What a new user does with the page, in Chromium and in Firefox. A console error or a request fails each test."""

import json
import re

import pytest

from fgt_dspy.report import page as rendering
from fgt_dspy.report import write_report
from fgt_dspy.runs.suspects import save_suspects
from tests.report.browsers import DESKTOP, PHONE, TABS, find, in_view

pytestmark = pytest.mark.browser

FOCUS = "document.activeElement"
SIDEWAYS = "document.documentElement.scrollWidth > document.documentElement.clientWidth"


@pytest.fixture(scope="module", params=TABS)
def browser(request):
    with TABS[request.param]() as tab:
        yield tab


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    folder, known = tmp_path_factory.mktemp("pages"), {}

    def address(run):
        if run.path not in known:
            known[run.path] = write_report(run, folder / f"{run.path.name}.html").path.as_uri()
        return known[run.path]

    return address


@pytest.fixture
def visit(browser, written):
    def visit(run, size=DESKTOP, fragment=""):
        browser.open(written(run) + fragment, size)
        return browser

    browser.faults.clear()
    yield visit
    assert browser.faults == []


@pytest.mark.parametrize("size", [DESKTOP, PHONE])
def test_the_demos_commonest_confusion_and_one_of_its_rows_are_three_clicks_away(demo, visit, size):
    tab = visit(demo, size)
    for target in (("nav a", "Still wrong"), ("#confusions tbody tr:first-child a", ""), ("#group summary", "")):
        tab.see(*target)
        tab.click(*target)
    assert tab.texts("#confusions tbody tr")[0] == "Otter Falcon 7 rows"
    assert tab.texts("#group h3") == ["Labelled Otter, answered Falcon 7"]
    assert tab.texts("#group summary .note") == ["Labelled Otter, answered Falcon"] * 7
    tab.see("#group dd", "Choose Falcon for printer ticket.")
    assert "Its working quotes Guideline 1: Choose Falcon for printer ticket." in tab.texts("#group details[open]")[0]
    assert not tab.js(SIDEWAYS)


def test_on_a_phone_a_tapped_guidelines_sources_come_into_view(demo, visit):
    tab = visit(demo, PHONE)
    tab.click(".rules a", "printer", touch=True)
    tab.see("#detail .chosen", "Choose Falcon for printer ticket.")
    tab.see("#detail summary", "The new printer has not arrived.")
    tab.click("#detail button", "Return", touch=True)
    tab.see(".rules a", "printer")


@pytest.mark.parametrize("size", [DESKTOP, PHONE])
def test_a_merge_shows_what_went_in_beside_what_came_out(demo, visit, size):
    tab = visit(demo, size)
    tab.click(".node", "Merge level 2:")
    for title in ("What went in 15", "What came out 6"):
        tab.see("#detail h4", title)
    assert tab.texts(".flow li:first-child .in a") == [
        "Choose Falcon for printer. From list 1, list 4",
        "Choose Falcon for printer ticket. From list 3",
    ]
    assert tab.texts(".flow li:first-child .out")[0].startswith("Choose Falcon for printer ticket. From 3 examples")
    went, came = (tab.js(f"document.querySelector('.flow .{side}').getBoundingClientRect()") for side in ("in", "out"))
    assert went["right"] <= came["left"]
    assert went["top"] == came["top"]


def test_a_row_says_where_it_is_from_and_the_words_are_plain(demo, visit):
    tab = visit(demo, fragment="#guideline-1")
    assert tab.texts("#detail .tag") == ["Training row 2", "Training row 13", "Training row 19"]
    assert tab.texts("#errors .tag")[0] == "Test row 2"
    assert tab.texts(".rules .note")[0] == "From 3 examples, 3 wrong before learning"
    (text,) = tab.texts("body")
    assert not re.search(r"\bRow \d|answered wrong|(?<!The task alone )\bio\b(?! \(the task alone\))", text)


@pytest.mark.parametrize("size", [DESKTOP, PHONE])
def test_the_focus_stays_in_view(wide, visit, size):
    tab = visit(wide, size, "#guidebook")

    def press(*keys, until="true"):
        for key in keys:
            tab.press(key)
            tab.wait(f"{FOCUS} !== document.body && {in_view(FOCUS)}")
        tab.wait(f"{until} && {in_view(FOCUS)}")

    def on(text):
        return f"({FOCUS}.textContent + {FOCUS}.getAttribute('aria-label')).includes({json.dumps(text)})"

    press("Tab", "Tab", until=on("laptop"))
    press("Enter", until=on("Guideline 2, in the prompt"))
    press("Tab", "Tab", "Tab", "Enter", until=on("on floor 1 "))
    press("Escape", until=on("laptop"))
    tab.js("document.querySelector('.node[tabindex=\"0\"]').focus()")
    press(*["ArrowDown"] * 5, until=on("Training row 2: "))
    press("ArrowRight", "Enter", until=f"{FOCUS}.matches('#detail h3') && {on('Training row 3')}")
    press("Escape", *["ArrowUp"] * 5, until=on("Final list"))


def test_an_address_opens_what_was_open_and_back_returns(demo, visit):
    tab = visit(demo, PHONE)
    tab.click("#labels a", "7 rows")
    tab.click("#group summary", "projector")
    tab.click("#group .links a")
    tab.see("#detail .chosen")
    (chosen,) = tab.texts("#detail .chosen")
    address = tab.js("location.href")
    tab.click("#detail .aside a", "Merge level")
    tab.see("#detail h4", "What went in")
    tab.back()
    tab.wait(f"location.href === {json.dumps(address)}")
    tab.see("#detail .chosen", chosen)
    tab.back()
    tab.see("#group details[open] a", chosen)
    assert tab.texts("#detail .chosen") == []
    tab.back()
    tab.wait("document.getElementById('group').hidden")
    tab.see("#labels a", "7 rows")

    tab.open(address, PHONE)
    tab.see("#detail .chosen", chosen)


@pytest.mark.parametrize("name", ["guideline 999", "row 9999", "box 9-9-9", "confusion 99"])
def test_an_address_that_names_nothing_says_so(demo, visit, name):
    visit(demo, PHONE, f"#{name.replace(' ', '-')}").see("[role=alert]", f"This report has no {name}.")


def test_an_address_moves_the_list_to_its_guideline(demo, visit):
    tab = visit(demo, (1280, 300), "#guideline-6")
    tab.see(".rules li[value='6'] [aria-current]")
    tab.see("#detail h3", "Guideline 6")


def test_print_has_every_wrong_row_and_says_where_a_list_is_cut(demo, visit):
    tab = visit(demo)
    tab.print()
    assert len(tab.texts("[data-list=wrong] > li")) == 17
    assert tab.js("document.querySelector('#changes .pager').dataset.printed").endswith("the first 8 of 36.")


def test_every_box_of_a_wide_tree_is_large_enough_to_tap(wide, visit):
    tab = visit(wide, PHONE)
    for name in ("Merge level 2, list 5:", "Merge level 1, list 25:", "Training row 125:"):
        boxes = tab.js("[...document.querySelectorAll('.hit')].map((each) => each.getBoundingClientRect())")
        assert min(min(box["width"], box["height"]) for box in boxes) >= 24
        tab.click(".node", name, touch=True)
        tab.see("#detail h3", name[:-1])
    tab.see("#detail dd", "on floor 124 ")
    tab.click("#zoom button", "Whole tree", touch=True)
    tab.see(".node", "Final list:")


def test_a_revised_guideline_opens_with_its_wrong_rows_and_feedback_links_onward(pages, visit):
    tab = visit(pages)
    tab.click(".rules a", "printer")
    tab.see("#detail .aside", "wrong under the draft")
    tab.click("#detail summary", "The audit found that the draft gives Wren")
    tab.click("#detail .pager")
    links = tab.texts("#detail details[open] dd[dir] a")
    assert links[1] == str(pages.own_rounds[0].repairs[0].rows_shown[0])
    place = "[scrollY, document.getElementById('detail').scrollTop]"
    for text, title in ((links[0], links[0].capitalize()), (links[1], f"Training row {links[1]}")):
        target = "#detail details[open] dd[dir] a" + (":last-of-type" if text.isdigit() else "")
        tab.js(f"{find(target)}.scrollIntoView({{ block: 'nearest' }})")
        before, rows = tab.js(place), tab.texts("#detail .tag")
        tab.click(target, text)
        tab.see("#detail h3", title)
        tab.back()
        tab.see(target, text)
        assert (tab.js(place), tab.texts("#detail .tag")) == (pytest.approx(before, abs=1), rows)
    tab.click("#detail details[open] a", "Page ")
    tab.see("#tree-panel #detail .aside", "A page of rows")


def test_each_step_leads_to_its_rows_and_a_suspect_to_its_guideline(pages, visit):
    tab = visit(pages)
    tab.click("#suspects summary")
    tab.click("#suspects .links a")
    tab.see("#detail .chosen", "badge, answer Osprey")
    tab.click(".steps summary", "Kept: fixed")
    tab.click(".steps .entries summary", "Kept: fixed")
    tab.click(".steps .links a", "printer, answer Wren")
    tab.see("#detail .flag", "Dropped: replaced by a re")
    tab.click(".node", "Revised:")
    tab.see(".flow li", "Written at this step")
    tab.click(".node.held")
    tab.see("#detail .aside", "A page of rows set aside · 30 rows")


def test_each_predictor_has_its_own_tree(program, visit):
    tab = visit(program, PHONE)
    tab.click("#rounds button", "classify")
    tab.click(".rules a", "clamshell")
    tab.see("#detail summary", "The clamshell on floor 1 ")
    assert tab.texts("#rounds [aria-pressed=true]") == ["extract"]


def test_the_page_saves_the_same_suspects_as_the_command(pages, visit, tmp_path):
    assert save_suspects(pages, tmp_path / "saved.csv")
    assert visit(pages).download("#save") == (tmp_path / "saved.csv").read_bytes()


def test_hostile_text_stays_text_in_packed_data_and_inside_a_phones_width(hostile, visit, monkeypatch):
    monkeypatch.setattr(rendering, "PLAIN_DATA", 0)
    tab = visit(hostile, PHONE, "#confusion-1")
    tab.click(".node", "Merge level 3:")
    tab.see("#detail h4", "What went in")
    tab.js("document.querySelectorAll('details').forEach((each) => { each.open = true; })")
    assert all("<img src=x onerror=" in tab.texts(area)[0] for area in ("#detail", "#group"))
    assert tab.js("[window.attacked ?? null, document.images.length]") == [None, 0]
    assert "\u202e" not in tab.texts("body")[0]
    assert not tab.js(SIDEWAYS)
