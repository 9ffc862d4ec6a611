"""`fgt errors`, and the same analysis on the page."""

import csv
import json
import re

import dspy
import pytest

from fgt_dspy import FGTOptimizer, runs
from fgt_dspy.errors import InputError
from fgt_dspy.runs.suspects import save_suspects
from fgt_dspy.text import Excerpts
from tests.optimizer.programs import Desk
from tests.report.making import edit, evaluate, fgt, make, serving
from tests.standins import World, in_process, rule, tagged, tickets


def errors(run, *flags):
    return json.loads(fgt("errors", run.path, "--json", *flags).stdout)


def pairs(found):
    return [(each["field"], each["label"], each["answer"], each["count"]) for each in found["confusions"]]


def scripted(folder, cases):
    """A run on rows of a label and the answer that the model gives. It learns from others like the first four."""
    rows = [{"input": f"Case number {at}.", "label": label} for at, (label, _) in enumerate(cases)]

    class Scripted(World):
        def solve(self, prompt, question):
            return f"Answer: {cases[int(re.search(r'[0-9]+', question)[0])][1]}"

    return make(
        folder,
        [row | {"input": f"Lesson {at}"} for at, row in enumerate(rows[:4])],
        Scripted(),
        test=rows,
        methods=["fgt"],
    )


def test_the_demos_mistakes_are_counted_and_explained(demo):
    found = errors(demo)
    assert [len(found[name]) for name in ("wrong", "fixed", "broken")] == [17, 36, 0]
    assert pairs(found)[:2] == [(None, "Otter", "Falcon", 7), (None, "Comet", "Falcon", 6)]
    assert sum(each["count"] for each in found["confusions"]) == 17
    assert [(each["name"], round(each["score"], 2)) for each in found["labels"][:2]] == [("Otter", 0), ("Comet", 0.46)]
    for row in found["wrong"]:
        assert row["working"]
    said = fgt("errors", demo.path).stdout
    assert said.startswith("17 of 60 test rows are still wrong.\nAnswered by local/google/flan-t5-base.")
    assert re.search(r"Falcon +10 +– +13 rows", said)
    assert "and 7 more, which --all lists" in said
    assert fgt("errors", demo.path, "--all").stdout.count("  - Test row") == 17 + 36


def test_a_label_leads_to_its_rows(demo):
    found = errors(demo, "--label", "comet")
    assert [row["label"] for row in found["wrong"]] == ["Comet"] * 7
    assert all("Comet" in (row["label"], row["answer_before"]) for row in found["fixed"])
    assert "Choose from: Otter, Comet" in fgt("errors", demo.path, "--label", "Wren", code=2).stderr


def test_the_latest_evaluation_is_used_and_an_edit_is_told(run):
    assert errors(run)["broken"][0]["answer_before"] == "Falcon"
    evaluate(run, World(), [row | {"label": "Wren"} for row in tickets(2)], methods=["fgt"], seeds=2)
    evaluate(run, World(), tickets(3), methods=["cot"])
    found = errors(run)
    assert [(row["place"], row["wrong_seeds"]) for row in found["wrong"]][1] == ("Test row 2 of eval's --data", 2)
    assert (found["rows"], found["compared"], found["fixed"]) == (2, False, [])
    edit(run, lambda text: text.replace("Heron", "Wren"))
    assert "edited after this evaluation" in fgt("errors", run.path).stderr
    assert not errors(run)["current"]


def test_errors_and_the_report_show_one_evaluation_and_name_its_model(run, report):
    def agree(*sentences):
        return all(
            each in text for each in sentences for text in (fgt("errors", run.path).stdout, report(run)["errors"])
        )

    with serving(World(), run.path, "hosted_vllm/other") as models:
        runs.evaluate_run(run, run.examples.test[:3], models=models)
    assert agree("2 of 36 test rows are still wrong.", "Answered by openai/gpt-4o-mini.")
    evaluate(run, World(), tickets(3, start=700), methods=["fgt"])
    assert agree("No mistake is left on the 3 test rows.")
    assert "On 36 test rows" in report(run)["verdict"]


def test_a_guideline_counts_as_used_only_if_the_working_quotes_it(run):
    class Quoting(World):
        def solve(self, prompt, question):
            return (
                f"I follow: {rule('badge', 'Osprey').lower()}\nAnswer: Osprey" if "printer" in question else "Answer: X"
            )

    echo = {"input": f"The printer says: {rule('badge', 'Osprey')}", "label": "Falcon"}
    evaluate(run, Quoting(), [*tickets(2, start=600), echo], methods=["fgt"])
    quoting, silent, echoing = errors(run)["wrong"]
    assert ([each["text"] for each in quoting["guidelines"]], quoting["used_from"]) == (
        [rule("badge", "Osprey")],
        "working",
    )
    assert [(row["guidelines"], row["used_from"]) for row in (silent, echoing)] == [([], None)] * 2
    said = fgt("errors", run.path).stdout
    assert said.count("Its working quotes:") == 1


@pytest.mark.parametrize(
    "form",
    [
        "You work at the desk of a large firm, and must read each ticket with care. " * 20 + "{}",
        "あなたは大きな会社の受付で働いています。" * 30 + "{}",
    ],
    ids=["preamble", "unspaced"],
)
def test_an_excerpt_is_the_part_that_differs(form):
    subjects = ["My parcel is late", "Where is the refund", "Cancel it all", "Nothing works"]
    rows = [form.format(subject) for subject in subjects]
    excerpts = Excerpts([*rows, rows[0], "Short."])
    assert all(subject in excerpts.of(row, 60) for subject, row in zip(subjects, rows, strict=True))
    assert excerpts.of("Short.", 60) == "Short."


def test_long_rows_with_one_preamble_are_told_apart(run):
    preamble = "You work at the desk of a large firm, and must read each ticket with care. " * 20
    rows = [{"input": preamble + text, "label": "Wren"} for text in ("My laptop is slow.", "A badge was lost.")]
    evaluate(run, World(), rows, methods=["fgt"])
    said = fgt("errors", run.path).stdout
    assert re.search(r"Test row 1 .*: … My laptop is slow\.\n", said)
    assert re.search(r"Test row 2 .*: … A badge was lost\.\n", said)


def test_a_compile_whose_output_is_a_list_has_figures_for_each_label(tmp_path):
    class Tagger(Desk):
        def step(self, outputs, prompt, given, messages):
            return tagged(tags='["joy"]')

        def taught(self, *_):
            return "Name every feeling."

    labels = [["joy"], ["joy", "fear"], ["anger"], ["fear", "joy"]]
    rows = [dspy.Example(text=f"Case {n}.", tags=tags).with_inputs("text") for n, tags in enumerate(labels * 2)]
    with dspy.context(lm=in_process(Tagger())):
        optimizer = FGTOptimizer(lambda gold, pred, trace=None: gold.tags == pred.tags, log_dir=tmp_path / "run")
        optimizer.compile(dspy.Predict("text -> tags: list[str]"), trainset=rows[:4], valset=rows[4:])
    found = runs.analyse_errors(tmp_path / "run")
    assert {each.name: (each.rows, each.score) for each in found.labels} == {
        "joy": (3, 6 / 7),
        "fear": (2, 0),
        "anger": (1, 0),
    }


def test_with_no_evaluation_it_says_what_to_run(tmp_path):
    run = make(tmp_path / "run", tickets(2))
    assert f"Run `fgt eval {run.path}` first" in fgt("errors", run.path, code=2).stderr
    assert "No label looks wrong" in fgt("errors", run.path, "--suspects", tmp_path / "none.csv").stderr


def test_sets_are_broken_down_by_label(tmp_path, report):
    right = [("joy, fear", "fear, joy"), ("joy", "joy"), ("fear, anger", "anger, fear"), ("anger", "anger")]
    wrong = [("joy, fear", "joy"), ("anger, fear", "anger"), ("joy", "joy, anger"), ("joy, anger", "joy, fear")]
    run = scripted(tmp_path / "run", right + wrong)
    found = errors(run)
    assert pairs(found) == [(None, "fear", None, 2), (None, None, "anger", 1), (None, "anger", "fear", 1)]
    assert found["labels"][0] == {"name": "fear", "rows": 4, "score": 4 / 7, "missed": [9, 10], "added": [12]}
    shown = report(run)
    assert "fear (left out) 2 rows (not in the label) anger 1 row" in shown["errors"]
    assert shown.data["groups"]["confusion-1"] == ["fear left out", [0, 1]]


def test_json_is_broken_down_by_field(tmp_path, report):
    def ticket(team, level):
        return json.dumps({"team": team, "canaryfield": level})

    right = [(ticket(team, 1), ticket(team, 1)) for team in "abcd"]
    wrong = [(ticket("a", 3), ticket("a", 1)), (ticket("b", 3), ticket("c", 1))]
    run = scripted(tmp_path / "run", right + wrong)
    assert pairs(errors(run)) == [("canaryfield", "3", "1", 2), ("team", '"b"', '"c"', 1)]
    shown = report(run)
    assert "canaryfield 6 2 rows – 67% team 6 1 row – 83%" in shown["errors"]
    assert "canaryfield" in shown["errors"]
    assert "field canaryfield 66.7%" in shown["accuracy"]
    assert "canary" not in report(edit(run, lambda text: ""), examples=False).everything


def test_150_labels_show_their_worst_pairs_first(tmp_path, report):
    cases = [(f"topic_{at}", f"topic_{at}") for at in range(150) for _ in range(2)]
    cases += [(f"topic_{at}", f"topic_{at + 1}") for at in (*range(40), 77, 77, 77, 30)]
    shown = report(scripted(tmp_path / "run", cases))
    assert "Wrong topic_77 topic_78 3 rows topic_30 topic_31 2 rows" in shown["errors"]
    section = shown.html.partition('id="errors"')[2].partition("</section>")[0]
    assert (section.count("<tr><td"), section.count("<tr hidden>")) == (2 * 8, 41 + 150 - 2 * 8)
    title, rows = shown.data["groups"]["confusion-1"]
    assert [shown.data["wrong-0"][at][2] for at in rows] == [title] * 3


def test_suspects_are_corrected_and_learned_from(tmp_path, report):
    class Doubting(World):
        def feedback(self, question, expected, **_):
            said = super().feedback(expected)
            return said.replace("sound", "doubtful") if "=" in question and expected == "Wren" else said

    def saved(name, rows):
        with (tmp_path / name).open("w", encoding="utf-8-sig", newline="") as file:
            csv.writer(file).writerows(rows)
        return tmp_path / name

    rows, test = tickets(24), tickets(6, start=102)
    rows[0] = {"input": '=The printer in "Köln",\nfloor 0 is broken.', "label": "Wren"}
    test[1]["label"] = "Osprey"
    files = [
        saved(name, [("Ticket", "Category"), *map(dict.values, each)])
        for name, each in (("a.csv", rows), ("b.csv", test))
    ]
    run = make(tmp_path / "run", files[0], Doubting(), test=files[1])
    assert [row.place for row in save_suspects(run.path, tmp_path / "doubted.csv")] == ["Training row 2 of a.csv"]
    said = fgt("errors", run.path, "--suspects", tmp_path / "fix.csv", "--with-wrong")
    assert "stop being a fair test" in said.stderr
    with (tmp_path / "fix.csv").open(encoding="utf-8-sig", newline="") as file:
        header, training, tested = csv.reader(file)
    assert header[:2] == ["Ticket", "Category"]
    assert (training[0][:2], training[3]) == ("'=", "Training row 2 of a.csv")
    assert tested[1:4] == ["Osprey", "Heron", "Test row 3 of b.csv"]

    training[1], tested[1] = "Falcon", "Heron"
    corrected = saved("fix.csv", [header, training, tested]).read_bytes()
    assert "left alone" in fgt("errors", run.path, "--suspects", tmp_path / "fix.csv", code=2).stderr
    assert (tmp_path / "fix.csv").read_bytes() == corrected
    with serving(Doubting(), tmp_path / "next") as models:
        flags = ["--model", models.model.model, "--api-base", models.model.api_base]
        fgt("learn", tmp_path / "fix.csv", "--from", run.path, "--out", tmp_path / "next", *flags)
    after = runs.Run(tmp_path / "next")
    assert ([row.label for row in after.examples.train], after.examples.replaced) == (["Falcon"], (1,))
    assert after.examples.test[1].label == "Heron"
    assert "Suspect labels 0" in report(after)["suspects"]
    assert "since corrected" in json.dumps(report(after).data["trace"])
    fgt("show", after.path, "--all")


def test_every_wrong_row_can_be_saved_too(demo, tmp_path):
    assert len(errors(demo, "--suspects", tmp_path / "all.csv", "--with-wrong")["suspects"]) == 17
    assert "--suspects" in fgt("errors", demo.path, "--with-wrong", code=2).stderr


def test_nothing_is_written_through_a_link_out_of_the_run(run, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    (run.path / "report.html").symlink_to(outside / "page.html")
    (run.path / "folder").symlink_to(outside)
    fgt("report", run.path, code=2)
    fgt("report", run.path, "--out", run.path / "report.html", code=2)
    with pytest.raises(InputError):
        save_suspects(run, run.path / "folder" / "fix.csv")
    assert not list(outside.iterdir())
