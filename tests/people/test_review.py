import csv
import random
from pathlib import Path

import dspy
import openpyxl
import pytest

from fgt_dspy import FGTOptimizer, runs
from fgt_dspy.guidebook import Suspect
from fgt_dspy.guidebook.edits import as_editable
from fgt_dspy.runs import Run
from fgt_dspy.runs.reviewing import apply_review, review
from tests.evaluation.conftest import load, save
from tests.optimizer.programs import Desk, Pipeline, exact, slang_examples
from tests.standins import in_process, rule

BADGE, LAPTOP, ROUTER = rule("badge", "Osprey"), rule("laptop", "Heron"), rule("router", "Wren")
AWKWARD = '=1+1; "über" ≥ 3,5 is a sum.'


@pytest.fixture
def run(run):
    """With two sections, a comment, and a guideline of a person's that is hard on a spreadsheet."""
    text = as_editable(run.guidebook).replace("\n[", "\n## Things\n[", 1)
    Path("run/guidelines.txt").write_text(f"{text}\n## Sums\n# Kim wrote this.\n{AWKWARD}\n", encoding="utf-8")
    return Run("run")


def decided(rows, **by_word):
    for row in rows:
        for word, cells in by_word.items():
            if word in row["guideline"]:
                row.update(cells)
    return rows


def files():
    return {path: path.read_bytes() for path in Path("run").iterdir() if path.is_file() and path.name[0] != "."}


def test_a_workbook_comes_back_sorted_and_its_decisions_are_shown_and_then_made(fgt, run):
    fgt("review", "run", "--out", "review.xlsx")
    book = openpyxl.load_workbook("review.xlsx")
    page = book["Guidelines"]
    header, *cells = ([cell or "" for cell in row] for row in page.values)
    assert header == ["id", "section", "guideline", "examples", "decision", "new text", "comment"]
    (menu,) = page.data_validations.dataValidation
    assert (menu.formula1, "E2" in menu.sqref) == ('"keep,pin,edit,reject"', True)
    assert (page["C8"].value, page["C8"].data_type, page["B8"].value) == (AWKWARD, "s", "Sums")
    rows = decided(
        [dict(zip(header, row, strict=True)) for row in cells],
        badge={"decision": " Reject", "comment": "Lee left."},
        laptop={"decision": "edit", "new text": "Laptops go to\nteam # 2."},
        router={"decision": "pin"},
        printer={"decision": "keep"},
    )
    assert next(row for row in rows if row["guideline"] == BADGE)["examples"].endswith("floor 2 is broken. → Osprey")
    page.delete_rows(2, 100)
    for row in sorted(rows, key=lambda row: row["decision"]):
        page.append(list(row.values()))
        page.cell(page.max_row, 3).data_type = "s"
    book.save("review.xlsx")

    before = files()
    shown = fgt("review", "run", "--apply", "review.xlsx", "--dry-run").stdout
    assert f"edit: {LAPTOP}\n  becomes: Laptops go to team # 2.\n" in shown
    assert ("Would make 3 changes" in shown, "Lee left." in shown, files()) == (True, True, before)
    assert "left alone" in fgt("review", "run", "--out", "review.xlsx", code=2).stderr

    assert len(apply_review(run, "review.xlsx").changes) == 3
    edited = run.edited
    assert {each.text for each in edited.guidelines if each.pinned} == {"Laptops go to team # 2.", ROUTER, AWKWARD}
    assert [(heading, len(rules)) for heading, rules in edited.sections] == [("Things", 5), ("Sums", 1)]
    assert (BADGE in edited.deleted, edited.find("Laptops go to team # 2.").sources) == (True, (2,))
    assert Path("run/prompt.txt").read_text("utf-8") == edited.prompt
    assert "# Kim wrote this." in Path("run/guidelines.txt").read_text("utf-8")
    assert not any(b"Lee" in content for content in files().values())
    assert fgt("review", "run", "--apply", "review.xlsx", "--json")["changes"] == []


@pytest.mark.parametrize(("encoding", "separator"), [("cp1252", ";"), ("utf-16", "\t"), ("utf-8", ",")])
def test_a_csv_comes_back_filtered_shuffled_and_in_another_locale(run, encoding, separator):
    review("run", "review.csv")
    rows = decided(load("review.csv"), sum={"decision": "EDIT", "new text": "'=2+2 ist größer; für 3,5 €."})
    assert rows[-1]["guideline"] == f"'{AWKWARD}"
    rows = [row for row in rows if "badge" not in row["guideline"]]
    random.Random(0).shuffle(rows)
    with Path("review.csv").open("w", encoding=encoding, errors="replace", newline="") as file:
        writer = csv.DictWriter(file, list(reversed(rows[0])), delimiter=separator)
        writer.writeheader()
        writer.writerows(rows)
    apply_review("run", "review.csv")
    assert Run("run").edited.prompt == run.edited.prompt.replace(AWKWARD, "=2+2 ist größer; für 3,5 €.")


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"decision": "maybe"}, "no decision"),
        ({"decision": "edit"}, "go together"),
        ({"new text": "Badges go to Wren."}, "go together"),
        ({"guideline": "Badges go to Wren."}, "not the text"),
        ({"section": "Doors"}, "moved in guidelines.txt"),
        ({"decision": "reject", "id": ""}, "no id"),
        ({"decision": "pin", "id": "e99.1"}, "changed or gone"),
    ],
)
def test_a_row_that_cannot_be_followed_is_named_and_nothing_changes(fgt, run, cells, cause):
    rows = review("run", "review.csv").rows
    number = 2 + [row["guideline"] for row in rows].index(BADGE)
    save("review.csv", decided(rows, badge=cells, router={"decision": "reject"}))
    before = files()
    (line,) = fgt("review", "run", "--apply", "review.csv", code=2).stderr.splitlines()[1:]
    assert (line.startswith(f"Row {number}: "), cause in line, files()) == (True, True, before)


def test_a_guideline_that_has_changed_since_or_is_decided_twice_is_refused(fgt, run):
    rows = decided(review("run", "review.csv").rows, badge={"decision": "reject"}, router={"decision": "reject"})
    save("review.csv", [*rows, next(row for row in rows if row["guideline"] == ROUTER) | {"decision": "keep"}])
    file = Path("run/guidelines.txt")
    file.write_bytes(file.read_bytes().replace(b"Osprey", b"Comet").replace(b"Heron", b"Maple"))
    first, second = fgt("review", "run", "--apply", "review.csv", code=2).stderr.splitlines()[1:]
    assert ("changed or gone" in first, "Row 9" in second and "the same guideline" in second) == (True, True)


def test_suspect_labels_name_their_guideline_and_are_learned_once_corrected(fgt, run):
    badge = run.guidebook.find(BADGE)
    suspect = Suspect(example=1, reason="It says otherwise.", guideline=badge.id, expected="Osprey")
    run.guidebook.replace(suspects=[suspect]).save("run/guidebook.json")
    assert "1 suspect label" in fgt("review", "run", "--out", "review.xlsx").stdout
    book = openpyxl.load_workbook("review.xlsx")
    page = book.worksheets[1]
    assert [cell.value for cell in page[2]][:5] == [run.examples.train[0].input, "Falcon", BADGE, badge.id, "Osprey"]
    page["B2"] = "Osprey"
    book.save("review.xlsx")
    assert "left alone" in fgt("review", "run", "--out", "review.xlsx", code=2).stderr
    assert "fgt learn review.xlsx --sheet 'Suspect labels'" in fgt("review", "run", "--apply", "review.xlsx").stdout
    fgt("learn", "review.xlsx", "--sheet", "Suspect labels", "--from", "run", "--out", "next")
    assert [(row.input, row.label) for row in Run("next").examples.train] == [(run.examples.train[0].input, "Osprey")]


def test_a_compile_is_reviewed_whole_or_by_predictor(fgt):
    with dspy.context(lm=in_process(Desk())):
        FGTOptimizer(exact, log_dir="compile").compile(Pipeline(), trainset=slang_examples(6))
    rows = decided(review("compile", "review.csv").rows, clamshell={"decision": "reject"})
    (name,) = {row["predictor"] for row in rows if row["decision"]}
    (other,) = runs.predictors_of("compile").keys() - {name}
    assert {row["predictor"] for row in review("compile", "one.csv", predictor=name).rows} == {name}
    assert apply_review("compile", save("review.csv", rows), predictor=other).changes == []
    assert "clamshell" in str(runs.apply("compile", Pipeline()).dump_state())
    fgt("review", "compile", "--apply", "review.csv")
    assert "clamshell" not in str(runs.apply("compile", Pipeline()).dump_state())
