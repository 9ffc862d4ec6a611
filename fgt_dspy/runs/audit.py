"""Check a run against its own journal, with no code of the method. Each check names the faults that it finds."""

import json
import re
from collections.abc import Iterable, Iterator
from math import isclose
from statistics import fmean
from typing import Any

from fgt_dspy.guidebook import Guideline, Provenance
from fgt_dspy.runs import migrations
from fgt_dspy.runs.calls import replies_in
from fgt_dspy.runs.folder import Run
from fgt_dspy.text import shorten

_WORD = re.compile(r"[^\W_]+|[<>=≤≥]")
_INNER_CITATION = re.compile(r" \[\d+(?:, \d+)*\](?=;)")


class _Replies:
    """What models wrote, word by word, as reading a reply drops its bullets, markup and line breaks."""

    def __init__(self, replies: Iterable[str]) -> None:
        distinct = set(replies)
        self.lines = {_words(line) for reply in distinct for line in reply.splitlines()}
        self._text = "\n".join(map(_words, distinct))

    def hold(self, text: str) -> bool:
        return _words(text) in self._text

    def wrote(self, guideline: str) -> bool:
        """Whether a reply has it: whole, as an item under a line such as "For refunds:", or with its label cut."""
        if self.hold(guideline):
            return True
        for colon in re.finditer(r"[:：]\** ", guideline):
            lead, item = _words(guideline[: colon.start()]), guideline[colon.end() :]
            if self.hold(item) and any(line.endswith(lead) for line in self.lines):
                return True
        choice = re.fullmatch(r"(Choose )(\S+)( for .*)", guideline)
        parts = choice[2].split("_") if choice else []
        spans = (" ".join(parts[first:last]) for last in range(len(parts) + 1) for first in range(last))
        return bool(choice and any(self.hold(choice[1] + span + choice[3]) for span in spans))


def audit_learning(run: Run) -> dict[str, list[str]]:
    """Every guideline must go back to a reply, a pin or the starting guidebook, and none may have gone missing."""
    book, own = run.guidebook, Provenance(rounds=run.own_rounds)
    replies = _Replies(replies_in(run.journal))
    start = run.start
    given = {rule.text for rule in (*start.guidelines, *(drop.guideline for drop in start.dropped))} if start else set()

    def traces(rule: Guideline) -> bool:
        if not (run.manifest.hashes or migrations.id_fits(rule)):
            return False
        if rule.text in given or replies.wrote(rule.text):
            return True
        # A guard may cut an aside out of what a model wrote.
        parents = [run.provenance.guidelines[name].text for name in rule.parents if name in run.provenance.guidelines]
        return bool(rule.parents) and any(_is_cut_from(rule.text, whole) for whole in parents or replies.lines)

    untraced = [rule.text for rule in own.guidelines.values() if not traces(rule)]
    sound = (given | {rule.text for rule in own.guidelines.values()}) - set(untraced)
    learned = (*book.guidelines, *book.withheld)
    faults = [_no_source(rule.text) for rule in learned if rule.text not in sound]
    accounted = {rule.text for rule in (*learned, *(drop.guideline for drop in book.dropped))}
    final = next((done.closing[-1].guidelines for done in reversed(own.rounds) if done.kept and done.closing), ())
    faults += [f'"{shorten(rule.text)}" was learned, and is missing' for rule in final if rule.text not in accounted]
    if not run.is_program and book.task != run.recipe.task.strip():
        faults.append("its task is not the manifest's")
    found = {"guidebook.json": faults, "provenance.json": list(map(_no_source, untraced))}
    if run.is_program:  # Its evaluations cannot be recomputed either.
        for file in sorted(run.file("evaluations").glob("[0-9a-f]" * 12 + ".json")):
            found[f"evaluations/{file.name}"] = audit_measurement(run, f"evaluations/{file.name}")
    return found


def audit_measurement(run: Run, name: str) -> list[str]:
    """Every reply in an evaluation or a set of ratings must be journalled, and every figure follow from the grades."""
    with run.parsing(name):
        return _measurement_faults(run, name.removesuffix(".json"), json.loads(run.read(name)))


def _measurement_faults(run: Run, part: str, stored: dict[str, Any]) -> list[str]:
    if not migrations.name_fits(part, stored):
        return ["its rows, guidebook or settings are not those that its name was made from"]
    result = stored["result"]
    if "ratings" in result:
        return list(_rating_faults(result, replies_in(run.journal, part)))
    # A program's reply is made from those of its steps, which share the journal's part for learning.
    replies = None if run.is_program else _Replies(replies_in(run.journal, part))
    asked, tested = ({(row["input"], row["label"]) for row in each["rows"]} for each in (stored, result))
    faults = [] if tested <= asked else ["it was scored on rows that it was not given"]
    for method, figures in result["methods"].items():
        answers = [answer for sample in figures["samples"] for answer in sample["answers"]]
        if replies and not all(replies.hold(answer["reply"]) for answer in answers if answer["reply"].strip()):
            faults.append(f"a reply under {method} is not in the journal")
        if figures["accuracy"] is not None and not _follows_from_grades(figures):
            faults.append(f"the accuracy of {method} does not follow from its grades")
    return faults


def _follows_from_grades(figures: dict[str, Any]) -> bool:
    """A row that a method could not answer counts against it or, in formats 1 and 2, is left out under every seed."""
    rows = list(zip(*(sample["answers"] for sample in figures["samples"]), strict=True))
    answered = [row for row in rows if not any(answer["left_out"] for answer in row)]
    counted = answered if figures["n"] == len(answered) else rows
    correct = sum(fmean(answer["correct"] for answer in row) for row in counted)
    return (
        len(answered) <= figures["n"] <= len(rows)
        and isclose(correct, figures["correct"])
        and isclose(correct, figures["accuracy"] * figures["n"])
    )


def _rating_faults(scores: dict[str, Any], replies: Iterable[str]) -> Iterator[str]:
    found = re.findall(r"(\d{1,3}(?:\.\d+)?)(?:\s*(?:/|out of)\s*([1-9]\d{0,2}))?", "\n".join(replies), re.IGNORECASE)
    said = {round(100 * float(number) / int(scale or 100), 6) for number, scale in found}
    rated = [rating for rating in scores["ratings"] if rating["criteria"]]
    if any(round(value, 6) not in said for rating in rated for value in rating["criteria"].values()):
        yield "a rating is not in the journal"
    means = [(rating["mean"], list(rating["criteria"].values())) for rating in rated]
    for level in scores["levels"]:
        means.append((level["mean"], [rating["mean"] for rating in rated if rating["level"] == level["name"]]))
    if not all(isclose(mean or 0, fmean(values or [0])) for mean, values in means):
        yield "a mean does not follow from its ratings"


def _words(text: str) -> str:
    return f" {' '.join(_WORD.findall(_INNER_CITATION.sub('', text).casefold()))} "


def _is_cut_from(text: str, whole: str) -> bool:
    remaining = iter(_words(whole).split())
    return all(word in remaining for word in _words(text).split())


def _no_source(text: str) -> str:
    return f'"{shorten(text)}" goes back to no reply, pin or starting guideline'
