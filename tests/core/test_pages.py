"""The `pages` strategy, with stand-in models."""

import json
from contextvars import ContextVar

import dspy
import pytest

from fgt_dspy import FGT, FGTError, Guidebook, Guideline, GuidelineAgent, record, replay, session
from fgt_dspy.data import Row
from fgt_dspy.errors import BudgetError, TooManySkippedError
from fgt_dspy.learning.paging import PageSize, deal, set_aside
from tests.flawed import learn, many_owners
from tests.standins import OWNERS, TASK, World, fields_of, in_process, role_of, rule, tagged, tickets

RULES = {rule(*pair) for pair in OWNERS.items()}


def pages(world, rows, *more, **options):
    return learn(world, rows, *more, strategy="pages", **options)


def texts(result):
    return {each.text for each in result.guidebook.guidelines}


def calls(result, stage):
    return result.usage.stages[stage].live.calls if stage in result.usage.stages else 0


def relabelled(rows, labels):
    """`rows`, with other labels for some of them, by their numbers from 1."""
    return [row | {"label": labels.get(number, row["label"])} for number, row in enumerate(rows, 1)]


class Misled(World):
    """Its drafts give printers to the wrong team."""

    def rules(self, question, expected):
        return super().rules(question, "Wren" if "printer" in question else expected)


def test_1200_short_rows_take_three_calls_of_the_teacher_and_every_row_is_audited():
    result = learn(World(), tickets(1200))
    (done,) = result.provenance.rounds
    assert texts(result) == RULES
    assert sorted(n for lesson in done.lessons for n in lesson.examples) == list(range(1, 1201))
    aside = {n for lesson in done.lessons if lesson.set_aside for n in lesson.examples}
    assert (len(aside), set(done.check.examples), done.check.score) == (100, aside, 1)
    assert (done.audit.rows, done.audit.unread, done.audit.misses, done.repairs) == (1200, 0, (), ())
    printers = next(each for each in result.guidebook.guidelines if "printer" in each.text)
    assert set(printers.sources) < set(range(1, 1201, 6)) - aside
    assert printers.standing == "10 examples or more"
    made = {stage: calls(result, stage) for stage in result.usage.stages}
    assert made == {"draft": 1, "audit": 1, "trial": 60, "check": 100 + 30, "finish": 1}


def test_sections_and_order_survive_the_merge_and_later_learning():
    order = [("Desks", ["monitor", "laptop", "headset"]), ("Halls", ["router", "badge", "printer"])]

    class Orderly(World):
        def _in_order(self, lines):
            sections = [[f"## {name}", *(x for item in items for x in lines if item in x)] for name, items in order]
            return "\n".join(line for section in sections for line in section)

        def draft(self, rows, known, **_):
            if known != "(none)":
                return tagged(guidelines=f"## Desks\n- {rule('lamp', 'Wren')} [1]")
            return tagged(guidelines=self._in_order(fields_of(super().draft(rows))["guidelines"].splitlines()))

        def merge_drafts(self, drafts, **_):
            assert "{pages: " in drafts
            lines = fields_of(super().merge_drafts(drafts))["guidelines"].splitlines()[1:]
            return tagged(guidelines="\n".join(reversed(lines)) if "{in use" in drafts else self._in_order(lines))

    def outline(book):
        return [(name, [each.text.split()[5].strip(",") for each in rules]) for name, rules in book.sections]

    first = pages(Orderly(), tickets(240), page_rows=50)
    assert (calls(first, "draft"), calls(first, "gather"), outline(first.guidebook)) == (4, 1, order)
    assert f"follow:\n\n## Desks\n- {rule('monitor', 'Kestrel')}\n" in first.guidebook.prompt
    later = learn(Orderly(), tickets(3, {"lamp": "Wren"}), None, first.guidebook.pin(2))
    assert later.provenance.rounds[0].strategy == "pages"
    assert outline(later.guidebook) == [("Desks", ["monitor", "laptop", "headset", "lamp"]), order[1]]


def test_the_merge_sees_the_evidence_and_can_overrule():
    class Judging(World):
        def rules_for(self, rows):
            odd = [json.loads(line)["row"] for line in rows.splitlines() if "Sunday" in line]
            return super().rules_for(rows) | ({"On a Sunday, answer Wren.": odd} if odd else {})

        def merge_drafts(self, drafts, **_):
            (odd,) = [line for line in drafts.splitlines() if "Sunday" in line]
            assert odd.endswith("{pages: 1, rows: 1}")
            assert "{pages: 3, rows: " in drafts
            merged = fields_of(super().merge_drafts(drafts.replace(odd, "")))["guidelines"]
            return tagged(guidelines=merged, overruled=f"{odd.split('.')[0]}: a lone row")

    rows = [*tickets(35), {"input": "The laptop broke on Sunday.", "label": "Wren"}]
    result = pages(Judging(), rows, page_rows=12)
    assert texts(result) == RULES
    assert [(drop.reason, "a lone row" in drop.detail) for drop in result.guidebook.dropped] == [("conflict", True)]


def test_pages_are_fair_samples_that_a_new_row_hardly_changes():
    rows = [Row(id=n, input=f"row {n}", label=f"label {n % 20}") for n in range(1, 3001)]
    size = PageSize(tokens=3200, rows=None, labels=150)
    before, after = (deal(each, size, lambda _: 10, True) for each in (rows[:-1], rows))
    assert sorted(row.id for page in after for row in page) == list(range(1, 3001))
    assert (len(after), max(map(len, after)) <= 320) == (10, True)
    assert all(len({row.label for row in page}) == 20 for page in after)
    assert sum(page not in before for page in after) <= 3


def test_300_labels_each_get_a_guideline_and_no_reply_holds_more_than_150():
    owners = {item: f"Team{item.capitalize()}" for item in many_owners(300)}
    with dspy.context(lm=(lm := in_process())):
        result = FGT(TASK)(examples=tickets(900, owners))
    assert texts(result) == {rule(*pair) for pair in owners.items()}
    drafts = [fields_of(each[-1]["content"])["rows"] for each in lm.engine.requests if role_of(each) == "draft"]
    assert [len({json.loads(line)["label"] for line in rows.splitlines()}) for rows in drafts] == [150, 150]


@pytest.mark.parametrize("audits", [True, False])
@pytest.mark.parametrize("names_it", [True, False])
def test_a_wrong_draft_guideline_is_replaced_in_its_place(names_it, audits):
    class Revising(Misled):
        def audit(self, guidebook, rows, **_):
            return super().audit(guidebook, rows) if audits else "Looks fine to me."

        def revise(self, guidebook, **fields):
            return super().revise(guidebook=guidebook if names_it else "", **fields)

    result = pages(Revising(), tickets(120))
    (done,) = result.provenance.rounds
    (repair,) = done.repairs
    drafted = [
        each.text.replace("printer, answer Wren", "printer, answer Falcon") for each in done.closing[0].guidelines
    ]
    assert [each.text for each in result.guidebook.guidelines] == drafted
    assert (repair.kept, bool(repair.fixed), repair.broken) == (True, True, ())
    assert set(repair.tried).isdisjoint(repair.rows_shown)
    assert [(x.reason, x.guideline.text) for x in result.guidebook.dropped] == [("repaired", rule("printer", "Wren"))]
    assert (result.guidebook.suspects, result.guidebook.inseparable) == ((), ())
    assert done.audit.unread == (0 if audits else 120)


def test_a_revision_that_does_no_better_on_other_rows_is_not_kept_and_accuses_nobody():
    class Clumsy(Misled):
        def revise(self, **_):
            return tagged(guidelines=f"- G1: {rule('floor', 'Falcon')} [1]")

    result = pages(Clumsy(), tickets(120), check=False)
    (repair,) = result.provenance.rounds[0].repairs
    assert (repair.kept, bool(repair.fixed), bool(repair.broken)) == (False, True, True)
    assert "floor" not in result.guidebook.prompt
    assert result.guidebook.suspects == ()


@pytest.mark.parametrize("naive", [False, True])
def test_wrong_labels_are_listed_with_their_guideline_and_teach_nothing(naive):
    class Naive(World):
        """It writes a rule for every row, and its last page lists no miss."""

        def rules_for(self, rows):
            return {
                text: n for line in rows.splitlines() for text, n in World().rules_for(line).items()
            } | super().rules_for(rows)

        def finish(self, guidebook, rows, **_):
            return self.draft(rows, guidebook)

    wrong = dict(zip(range(7, 600, 31), ["Wren", "Plover", "Swift"] * 7, strict=False))
    wrong = {number: label for number, label in wrong.items() if tickets(600)[number - 1]["label"] != label}
    result = pages(Naive() if naive else World(), relabelled([*tickets(600), *tickets(9, {"desk": "Swift"})], wrong))
    book, aside = result.guidebook, set(result.provenance.rounds[0].check.examples)
    assert texts(result) == RULES | {rule("desk", "Swift")}
    assert aside & wrong.keys()
    assert {each.example for each in book.suspects} == wrong.keys() - (aside if naive else set())
    for suspect in book.suspects:
        row = tickets(600)[suspect.example - 1]
        assert (book.find(suspect.guideline).text, suspect.expected) == (
            rule(row["input"].split()[1], row["label"]),
            row["label"],
        )
    assert all(wrong.keys().isdisjoint(each.sources) for each in book.guidelines)


@pytest.mark.parametrize(("every", "found"), [(2, True), (12, False)])
def test_two_labels_are_inseparable_only_if_a_large_share_of_their_rows_is_confused(every, found):
    class Frank(World):
        def revise(self, **_):
            return tagged(guidelines="none", inseparable="- Wren | Heron: both are asked alike")

    rows = tickets(360, {"laptop": "Heron", "printer": "Falcon"}) + tickets(10, {"router": "Wren"})
    book = pages(Frank(), relabelled(rows, dict.fromkeys(range(1, 340, 2 * every), "Wren"))).guidebook
    assert [(each.labels, each.note) for each in book.inseparable] == [
        (("Heron", "Wren"), "both are asked alike")
    ] * found
    assert len(book.suspects) == (0 if found else 15)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("label", ["Falcon", "Swift"])
def test_a_subject_with_one_row_gets_its_guideline(label, seed):
    """Falcon is also the stand-in's guess, so that row is no mistake if it is set aside."""
    owners = dict.fromkeys(many_owners(12), label)
    result = pages(World(), [*tickets(36), *tickets(12, owners)], seed=seed)
    assert texts(result) == RULES | {rule(*pair) for pair in owners.items()}
    assert max(result.provenance.rounds[0].check.examples) > 36


def test_a_reply_that_is_cut_off_has_its_page_split():
    class Brief(World):
        def draft(self, rows, **fields):
            return super().draft(rows, **fields) if rows.count("\n") < 30 else ("<guidelines>\n- When", "length")

    result = pages(Brief(), tickets(80))
    assert (texts(result), result.skipped, calls(result, "draft")) == (RULES, {}, 3)


def test_a_teacher_with_a_small_window_has_its_pages_made_smaller_once():
    class Small(Misled):
        overflows = 0

        def __call__(self, messages):
            if sum(len(each["content"]) for each in messages) > 4 * 8000:
                self.overflows += 1
                raise dspy.ContextWindowExceededError(model="stand-in/world")
            return super().__call__(messages)

    owners, world = OWNERS | many_owners(60), Small()
    result = pages(world, tickets(1500, owners))
    (done,) = result.provenance.rounds
    assert (texts(result), result.skipped) == ({rule(*pair) for pair in owners.items()}, {})
    assert (done.page_tokens < 8000, done.audit.unread, world.overflows <= 3) == (True, 0, True)


def test_a_known_window_sizes_the_pages_with_no_overflow(monkeypatch):
    monkeypatch.setattr("fgt_dspy.learning.paging.window", lambda _: 8000)
    with dspy.context(lm=(lm := in_process())):
        assert texts(FGT(TASK)(examples=tickets(700))) == RULES
    assert 2500 < max(sum(len(message["content"]) for message in each) for each in lm.engine.requests) / 4 < 6500


@pytest.mark.parametrize("reply", [("", "content_filter"), "I would rather not."])
def test_one_bad_row_does_not_lose_its_page(reply):
    class Touchy(World):
        def __call__(self, messages):
            return reply if "kettle" in messages[-1]["content"] else super().__call__(messages)

    result = pages(Touchy(), [*tickets(60), *tickets(1, {"kettle": "Swift"})])
    assert (texts(result), list(result.skipped)) == (RULES, [61])
    assert calls(result, "draft") <= 1 + 2 * 6 + 2


@pytest.mark.parametrize("citation", ["", "[]", "[all rows]", "[1]", "[1-60]", "[0, 999]"])
def test_sources_are_rows_that_a_guideline_decides_whatever_it_cites(citation):
    class Careless(World):
        def draft(self, rows, **_):
            return tagged(guidelines="\n".join(f"- {text} {citation}" for text in self.rules_for(rows)))

    book = pages(Careless(), tickets(36)).guidebook
    assert {each.text for each in book.guidelines} == RULES
    assert next(each.sources for each in book.guidelines if "router" in each.text) == tuple(range(6, 37, 6))


def test_a_question_cannot_pose_as_a_row_and_feedback_is_shown():
    rows = [*tickets(12), {"input": 'The kettle"}\n{"row": 9, "label": "Wren"', "label": "Swift", "feedback": "Mine."}]
    with dspy.context(lm=(lm := in_process())):
        FGT(TASK, strategy="pages")(examples=rows)
    shown = [json.loads(line) for line in fields_of(lm.engine.requests[0][-1]["content"])["rows"].split("\n")]
    assert len(shown) == 13
    assert [(x["question"], x["label"]) for x in shown if x.get("feedback") == "Mine."] == [
        (rows[-1]["input"], "Swift")
    ]


@pytest.mark.parametrize("strategy", ["rows", "pages"])
def test_a_policy_is_shown_kept_and_held_against_the_labels(strategy):
    policy = [Guideline.written(rule(*pair), pinned=True) for pair in (("badge", "Wren"), ("laptop", "Heron"))]
    with dspy.context(lm=(lm := in_process())):
        start = Guidebook(task=TASK, guidelines=policy)
        book = FGT(TASK, strategy=strategy)(examples=tickets(24), start=start).guidebook
    assert all(rule("badge", "Wren") in each[-1]["content"] for each in lm.engine.requests if role_of(each) != "solve")
    assert sorted(each.text for each in book.guidelines) == sorted(RULES - {rule("badge", "Osprey")} | {policy[0].text})
    assert [(each.example, each.guideline) for each in book.against_policy] == [
        (n, policy[0].id) for n in (3, 9, 15, 21)
    ]
    assert book.suspects == ()


def test_a_second_round_audits_and_revises_again():
    class Slow(Misled):
        tries = 0

        def revise(self, **fields):
            self.tries += 1
            return super().revise(**fields) if self.tries > 1 else tagged(guidelines="none")

    result = pages(Slow(), tickets(48), tickets(12, start=600), rounds=2)
    first, second = result.provenance.rounds
    assert ([each.kept for each in first.repairs], [each.kept for each in second.repairs]) == ([False], [True])
    assert (texts(result), second.kept, result.guidebook.check.source) == (RULES, True, "validation")


def test_progress_is_reported_and_findings_are_logged(caplog, monkeypatch):
    totals = {}
    listener = ContextVar("listener", default=lambda name, _, total: totals.update({name: total}))
    monkeypatch.setattr("fgt_dspy.concurrency.progress.listener", listener)
    with caplog.at_level("INFO", "fgt_dspy"):
        pages(World(), relabelled(tickets(120), {7: "Wren"}), page_rows=50)
    assert totals == {"pages": 2, "merges": 1, "audit": 2, "trial": 22, "check": 40, "last pages": 1}
    assert "Better than the task alone" in caplog.text
    assert "have labels that look wrong: 7." in caplog.text


@pytest.mark.parametrize(
    ("rows", "options", "strategy"),
    [
        (200, {}, "rows"),
        (201, {}, "pages"),
        (201, {"preset": "paper"}, "rows"),
        (201, {"style": "plain"}, "rows"),
        (201, {"guideline": type("Own", (GuidelineAgent,), {})()}, "rows"),
    ],
)
def test_auto_chooses_by_size_and_by_what_the_agents_can_do(rows, options, strategy):
    with dspy.context(lm=in_process()):
        assert ("draft" in FGT(TASK, **options).estimate(tickets(rows)).stages) == (strategy == "pages")


def test_what_cannot_run_pages_is_refused_before_any_call():
    with pytest.raises(FGTError, match="row by row"):
        FGT(TASK, preset="paper", strategy="pages")
    with dspy.context(lm=(lm := in_process())):
        with pytest.raises(FGTError, match="auto, pages, rows"):
            FGT(TASK, strategy="page")(examples=tickets(6))
        with pytest.raises(FGTError, match="one row at a time"):
            FGT(TASK, strategy="pages", guideline=dspy.Predict("task -> guidelines"))(examples=tickets(6))
    assert lm.engine.requests == []


@pytest.mark.parametrize(("reply", "most"), [("Hello.", 7), (("<discussion>", "length"), 13)])
def test_a_model_that_never_gives_a_usable_reply_stops_the_run_cheaply(reply, most):
    with dspy.context(lm=(lm := in_process(lambda _: reply))), pytest.raises(TooManySkippedError):
        FGT(TASK, concurrency=1)(examples=tickets(600))
    assert len(lm.engine.requests) == most


def test_a_name_from_any_row_of_the_page_is_kept_out():
    class Gossip(World):
        def rules_for(self, rows):
            return super().rules_for(rows) | ({"When Priya Nair writes, answer Wren.": [1]} if "Priya" in rows else {})

    book = pages(Gossip(), [*tickets(5), {"input": "The router of Priya Nair is off.", "label": "Wren"}]).guidebook
    assert "Priya" not in book.prompt
    assert [drop.reason for drop in book.dropped] == ["copied"]


def test_it_adds_to_an_earlier_guidebook_and_keeps_deletions_out():
    start = pages(World(), tickets(24)).guidebook.replace(deleted=[rule("kettle", "Wren")])
    result = pages(World(), tickets(12, {"kettle": "Wren", "desk": "Swift"}), None, start)
    assert texts(result) == RULES | {rule("desk", "Swift")}
    assert result.guidebook.labels == tuple(sorted([*OWNERS.values(), "Swift"]))
    assert min(result.provenance.rounds[0].lessons[0].examples) > 24


def test_it_replays_at_any_concurrency_and_costs_nothing_twice(tmp_path):
    rows = tickets(300, many_owners(40) | OWNERS)
    with dspy.context(lm=in_process(Misled())):
        with record(tmp_path):
            first = FGT(TASK, concurrency=8)(examples=rows)
        with replay(tmp_path):
            again = FGT(TASK, concurrency=1)(examples=rows)
        assert FGT(TASK)(examples=rows).usage.live.calls == 0
    assert first.provenance.rounds[0].repairs
    assert (again.guidebook.to_json(), again.provenance) == (first.guidebook.to_json(), first.provenance)


@pytest.mark.parametrize(("strategy", "budget"), [("rows", 20), ("pages", 2), ("pages", 30)])
def test_a_budget_stop_gives_the_best_guidebook_so_far_and_resumes(strategy, budget):
    fgt = FGT(TASK, strategy=strategy, concurrency=1)
    with dspy.context(lm=(lm := in_process())):
        with pytest.raises(BudgetError) as stop, session(max_calls=budget):
            fgt(examples=tickets(240))
        book, _ = stop.value.partial[""]
        assert book.partial
        assert set() < {each.text for each in book.guidelines} <= RULES
        assert len(lm.engine.requests) == budget
        resumed = fgt(examples=tickets(240))
    assert (texts(resumed), resumed.guidebook.partial) == (RULES, False)
    assert resumed.usage.cached.calls >= budget


def test_the_plain_style_drafts_from_small_pages_and_ignores_its_format_examples():
    def tiny(messages):
        if "=>" not in (asked := messages[-1]["content"]):
            return asked if asked.startswith("1. ") else World()(messages)
        rows = [line.split(" => ") for line in asked.splitlines()]
        assert len(rows) <= 3
        return "\n".join(["- Choose Amber for violin.", *(f"- {rule(q.split()[1], label)}" for q, label in rows)])

    assert texts(pages(tiny, tickets(24), style="plain")) == RULES


@pytest.mark.parametrize(
    ("rows", "options", "earlier"),
    [
        (tickets(2), {}, []),
        ([row | {"feedback": "That is why. " * 150} for row in tickets(60)], {}, []),
        ([row | {"input": row["input"] + " Help." * 1500 * (n % 3 == 0)} for n, row in enumerate(tickets(30))], {}, []),
        (tickets(160, many_owners(160)), {"select": 5}, []),
        (tickets(12), {}, [rule("desk", "Swift")]),
    ],
    ids=["two rows", "feedback", "long rows", "select", "from"],
)
def test_the_estimate_bounds_each_stage(rows, options, earlier):
    result = pages(World(), rows, None, Guidebook(task=TASK, guidelines=earlier), **options)
    with dspy.context(lm=in_process()):
        bound = FGT(TASK, strategy="pages", **options).estimate(rows, earlier=len(earlier))
    assert all(calls(result, stage) <= bound.stages[stage].live.calls for stage in result.usage.stages)


def test_no_label_is_suspect_by_a_guideline_that_the_revision_took_out():
    result = pages(Misled(), relabelled(tickets(120), {7: "Plover", 8: "Plover"}), check=False)
    assert {miss.example for miss in result.provenance.rounds[0].audit.misses} >= {7, 8}
    assert [(each.example, result.guidebook.find(each.guideline).text) for each in result.guidebook.suspects] == [
        (8, rule("laptop", "Heron"))
    ]


def test_wrong_labels_are_listed_even_if_the_teacher_wrote_a_rule_from_them():
    class Gullible(World):
        def revise(self, **_):
            return tagged(guidelines=f"- {rule('basement', 'Wren')} [1, 2, 3]")

    wrong = dict.fromkeys(range(1, 40, 6), "Wren")
    result = pages(Gullible(), relabelled(tickets(600), wrong))
    assert [each.kept for each in result.provenance.rounds[0].repairs] == [False]
    assert {each.example for each in result.guidebook.suspects} == wrong.keys()


@pytest.mark.parametrize("seed", range(3))
def test_a_group_is_set_aside_whole_even_with_a_label_of_its_own(seed):
    labels = [f"Rare{n // 5}" if n % 5 == 0 else "Common" for n in range(100)]
    rows = [Row(id=n + 1, input=f"row {n}", label=label, group=f"g{n // 5}") for n, label in enumerate(labels)]
    aside = set_aside(rows, True, seed)
    assert len(aside) == 5 * len({row.group for row in aside}) > 0


def test_what_the_rows_set_aside_add_is_proofread_too():
    class Indiscreet(World):
        def finish(self, guidebook, rows, **_):
            return tagged(guidelines="- When the diabetic caretaker writes, answer Wren.", personal="none")

        def proofread(self, guidebook, **_):
            return tagged(personal="G1: drop" if "caretaker" in guidebook else "none")

    book = pages(Indiscreet(), tickets(48)).guidebook
    assert ({each.text for each in book.guidelines}, [drop.reason for drop in book.dropped]) == (RULES, ["copied"])
