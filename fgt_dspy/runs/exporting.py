"""Give a run's guidelines, as edited, to another program.

export(Run("runs/tickets"), "messages")
"""

import json
import logging
from typing import Any, Literal, get_args

from fgt_dspy.errors import InputError
from fgt_dspy.guidebook.language import answer_line
from fgt_dspy.runs.folder import Run
from fgt_dspy.runs.measurements import asks_for_process
from fgt_dspy.runs.programs import instructions_of, predictors_of, require_prompt
from fgt_dspy.signatures import using_wording

ExportFormat = Literal["text", "markdown", "messages", "json"]

_log = logging.getLogger("fgt_dspy")


def export(run: Run, form: ExportFormat | None = None, *, predictor: str | None = None) -> str:
    """The prompt itself (the default), Markdown, the chat messages that were evaluated, or the guidebook as JSON.

    A guidebook that selects has no single prompt, so its default is JSON. A compile gives each predictor by name.
    """
    if form not in (None, *get_args(ExportFormat)):
        raise InputError(f"There is no format {form!r}. Use one of {', '.join(get_args(ExportFormat))}.")
    parts = predictors_of(run, predictor)
    for part in parts.values():
        part.check_prompt()
    notes = [_no_single_prompt(part.edited.select) for part in parts.values() if part.edited.select]
    form = form or ("json" if notes else "text")
    if notes:
        whole = " This holds every guideline at once, which is not what was evaluated: --format json is."
        _log.warning("%s%s", notes[0], whole * (form != "json"))
    if form == "messages":
        require_prompt(run, "export --format messages")
        return json.dumps(_messages(run, run.edited.prompt), indent=2)
    if form == "json":
        books = {name: _guidebook(part) for name, part in parts.items()}
        return json.dumps({"predictors": books} if len(books) > 1 else books.popitem()[1], indent=1, ensure_ascii=False)
    texts = {name: instructions_of(part) if form == "text" else _markdown(part) for name, part in parts.items()}
    if len(texts) == 1:
        return texts.popitem()[1]
    return "\n\n".join(f"# {name if form == 'text' else _literal(name)}\n\n{text}" for name, text in texts.items())


def _no_single_prompt(select: int) -> str:
    return (
        f"There is no single prompt: each question gets the pinned and general guidelines and its {select} nearest. "
        "Load the JSON with fgt_dspy.Guided(Guidebook.load(FILE)), or call that guidebook's prompt_for(question)."
    )


def _guidebook(run: Run) -> dict[str, Any]:
    """What `Guidebook.load` reads, with what a program in another language needs to build the same request."""
    book = run.edited
    fields = book.model_dump(mode="json", exclude={"dropped", "conflicts", "suspects", "against_policy", "inseparable"})
    note = {"note": _no_single_prompt(book.select)} if book.select else {}
    if run.is_program:
        return note | fields
    prompt = book.replace(guidelines=["{guideline}"]).prompt if book.select and book.guidelines else book.prompt
    return note | {"messages": _messages(run, prompt)} | fields


def _messages(run: Run, prompt: str) -> list[dict[str, str]]:
    with using_wording(run.prompts):
        question = f"{{question}}\n\n{answer_line(prompt, process=asks_for_process(run))}".strip()
    return [{"role": "system", "content": prompt}, {"role": "user", "content": question}]


def _markdown(run: Run) -> str:
    book, predictor = run.edited, run.manifest.predictor
    process = book.process if predictor is None or predictor.process else ""
    rules = "\n".join(f"{number}. {_literal(rule.text)}" for number, rule in enumerate(book.guidelines, 1))
    parts = [_literal(predictor.instructions if predictor else book.task)]
    return "\n\n".join(filter(None, parts + [f"{process} {book.heading}".strip(), rules] * bool(rules)))


def _literal(text: str) -> str:
    return "".join(f"\\{character}" if character in "\\`*_[]<>#|~&" else character for character in text)
