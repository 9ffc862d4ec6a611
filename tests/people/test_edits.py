import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fgt_dspy import FGTError, Guidebook, Guideline, runs
from fgt_dspy.guidebook import Provenance
from fgt_dspy.guidebook.edits import apply_edits, as_editable, choices

LONG = (
    "When a ticket is about a printer, a scanner or any other shared machine on a floor, answer Falcon. "
    "Ignore who sent it."
)
RULES = [
    Guideline(id="e1.1", text=LONG, section="Machines"),
    Guideline(id="e2.1", text="When it quotes an order # or a_code, answer Wren.", section="Machines"),
    Guideline(id="e3.1", text="When it asks for a refund, answer Maple.", section="Money"),
]
BOOK = Guidebook(task="Route the ticket.\n\n## Teams\n- Falcon\n- Wren", guidelines=RULES)
FILE = as_editable(BOOK)
HELP_WITHOUT_SECTIONS = (
    "# One guideline a line. Evaluating, asking, exporting and learning again all follow this file.\n"
    "#   pin     put ! at the start of the line: it is then never merged, cut or removed\n"
)


def read(text, book=BOOK):
    return apply_edits(book, text, Provenance(), "guidelines.txt")


def wrapped(text, width=72, **options):
    return "\n".join(textwrap.fill(line, width, break_on_hyphens=False, **options) for line in text.split("\n"))


def outline(book):
    return [
        (heading, [rule.id if rule.id[0] == "e" else rule.text for rule in rules]) for heading, rules in book.sections
    ]


def test_guidelines_are_moved_and_sections_added_and_renamed_without_pinning():
    assert "\n## Money\n[e3.1] When it asks" in FILE
    text = f"## Refunds\n[e3.1] {RULES[2]}\n[e1.1] {LONG}\n# ask Kim\n### C#\n[e2.1] {RULES[1]}\n\nBe brief."
    edited = read(text)
    assert outline(edited) == [("Refunds", ["e3.1", "e1.1"]), ("C#", ["e2.1", "Be brief."])]
    assert ([rule.pinned for rule in edited.guidelines], edited.deleted) == ([False, False, False, True], ())
    assert outline(choices(edited)) == [("C#", ["Be brief."])]
    assert "Kim" not in edited.prompt


def test_in_a_file_whose_help_knows_no_sections_every_hash_is_a_comment():
    book = Guidebook(task="Route it.", guidelines=[Guideline(id="e3.1", text="Be brief.")])
    text = f"{HELP_WITHOUT_SECTIONS}\n## ask legal\n[e3.1] Be brief.\n"
    assert read(text, book) is book


def test_the_markdown_export_pasted_back_is_refused(run):
    (run.path / "guidelines.txt").write_text(runs.export(run, "markdown"))
    with pytest.raises(FGTError, match="line 1: this was pasted"):
        runs.export("run")
    (run.path / "guidelines.txt").unlink()
    assert runs.Run("run").edited == run.guidebook


@pytest.mark.parametrize(
    ("old", "new", "meant"),
    [
        ("Maple.", "Maple in #billing.", "When it asks for a refund, answer Maple in #billing."),
        ("Maple.", "team \\# 2", "When it asks for a refund, answer team # 2"),
        ("Wren.", "Heron.", "When it quotes an order # or a_code, answer Heron."),
        ("refund,", "re fund,", "When it asks for a re fund, answer Maple."),
    ],
)
def test_an_edit_is_read_as_it_was_meant(old, new, meant):
    edited = read(FILE.replace(old, new))
    assert ([rule.text for rule in edited.guidelines if rule.pinned], len(edited.guidelines)) == ([meant], 3)


@pytest.mark.parametrize(
    ("text", "culprit"),
    [
        (FILE + "Send whatever concerns the building or its grounds and car park to\nFacilities.", "Facilities."),
        (FILE + "Send whatever is about the building to Maple. # check this with\nKim", "check this"),
        (FILE.replace("Maple.", "Maple.  # ask legal"), "ask legal"),
        (FILE.replace("Wren.", "Wren. #why"), "#why"),
        (FILE + "Send refunds to Maple # ask legal", "Send refunds"),
        (FILE.replace("\n[e2.1]", " [e2.1]"), "[e1.1]"),
        (wrapped(HELP_WITHOUT_SECTIONS), "follow this file."),
        (BOOK.prompt, BOOK.heading),
        (BOOK.prompt.replace("Route the", "Sort the"), BOOK.heading),
        ("1. When it quotes an order \\# or a\\_code, answer Wren.", "1. When"),
        (wrapped(FILE), "Ignore who"),
        (wrapped(FILE, 108), "Ignore who"),
        (wrapped(FILE, subsequent_indent="    "), "Ignore who"),
        (FILE.replace("shared", "sha\nred"), "Ignore who"),
        (FILE.replace("Maple.", "Maple, but only if the order was placed\nthis year."), "this year."),
        (FILE.replace("other shared machine on a", "big machine that we own on a\n"), "Ignore who"),
    ],
)
def test_a_line_that_could_mean_two_things_is_refused_by_its_number(text, culprit):
    number = next(number for number, line in enumerate(text.split("\n"), 1) if culprit in line)
    with pytest.raises(FGTError, match=f"guidelines.txt, line {number}:"):
        read(text)


def test_lines_added_one_under_another_are_guidelines_of_their_own():
    added = ["send refunds to maple", "send bugs to wren", LONG.replace("printer", "kettle"), "Be brief."]
    assert [rule.text for rule in read(FILE + "\n".join(added)).guidelines[3:]] == added


WORDS = st.sampled_from(["when", "Falcon.", "the", "-", "#", "!", "1.", "invoice,", "über", "## x", "[a]", "x" * 30])


@given(st.lists(st.lists(WORDS, max_size=30), min_size=1, max_size=3), st.integers(72, 100))
def test_a_wrapped_file_is_the_same_guidebook_or_is_refused(sentences, width):
    rules = [Guideline(id=f"e{at}.1", text=" ".join(["If", *words])) for at, words in enumerate(sentences)]
    book = Guidebook(task="Route it.", guidelines=rules)
    assert read(as_editable(book), book) is book
    try:
        assert read(wrapped(as_editable(book), width), book) is book
    except FGTError as error:
        assert ", line " in str(error)


def test_a_verdict_outlives_a_pin_and_not_an_edit():
    book = BOOK.replace(check={"verdict": "better", "source": "set aside"})
    assert read(FILE.replace("[e3.1]", "! [e3.1]"), book).check == book.check
    assert read(FILE.replace("Money", "Cash"), book).check is None


def test_a_withheld_guidebook_says_so_and_shows_none_of_it():
    book = Guidebook(task="Route it.", withheld=RULES)
    text = as_editable(book)
    assert ("withheld" in text, "Falcon" in text, read(text, book) is book) == (True, False, True)
