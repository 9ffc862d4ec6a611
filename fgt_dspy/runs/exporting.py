"""Give a run's guidelines, as edited, to another program. Nothing else from the data goes with them."""

import itertools
import json
import logging
from pathlib import Path
from string import ascii_uppercase
from typing import Any, Literal, get_args

from fgt_dspy.errors import InputError
from fgt_dspy.guidebook.language import answer_line
from fgt_dspy.guidebook.shipping import shipped
from fgt_dspy.runs.folder import Run, as_run
from fgt_dspy.runs.measurements import asks_for_process
from fgt_dspy.runs.programs import instructions_of, predictors_of, require_prompt

ExportFormat = Literal["text", "markdown", "messages", "json"]

_NO_SINGLE_PROMPT = (
    "There is no single prompt: each question gets the pinned and general guidelines and its {} nearest. "
    "Load the JSON with fgt_dspy.Guided(Guidebook.load(FILE)), or call that guidebook's prompt_for(question)."
)


def export(run: Run | str | Path, form: ExportFormat | None = None, *, predictor: str | None = None) -> str:
    """The guidelines in force, in a form that another program can use.

    Args:
        run: a run, or its folder.
        form: "text" (the prompt itself), "markdown", "messages" (the chat messages that were evaluated, with a slot
            for each input column) or "json" (what `Guidebook.load` reads). The default is text, or JSON for a
            guidebook that selects, since that has no single prompt.
        predictor: for a compile, the one to give. By default each is given under its name.

    Example:
        messages = json.loads(export("runs/tickets", "messages"))
    """
    if form not in (None, *get_args(ExportFormat)):
        raise InputError(f"There is no format {form!r}. Use one of {', '.join(get_args(ExportFormat))}.")
    run = as_run(run)
    parts = predictors_of(run, predictor)
    for part in parts.values():
        part.check_prompt()
    select = max(part.edited.select or 0 for part in parts.values())
    form = form or ("json" if select else "text")
    if select:
        caveat = " This holds every guideline at once, which is not what was evaluated: --format json is."
        logging.getLogger("fgt_dspy").warning(_NO_SINGLE_PROMPT.format(select) + ("" if form == "json" else caveat))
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


def _guidebook(run: Run) -> dict[str, Any]:
    """What `Guidebook.load` reads, with what a program in another language needs to build the same request."""
    book = shipped(run.edited)
    fields = book.model_dump(mode="json", exclude={"dropped", "conflicts", "suspects"})
    note = {"note": _NO_SINGLE_PROMPT.format(book.select)} if book.select else {}
    if run.is_program:
        return note | fields
    prompt = book.replace(guidelines=["{guideline}"]).prompt if book.select and book.guidelines else book.prompt
    return note | {"messages": _messages(run, prompt)} | fields


def _messages(run: Run, prompt: str) -> list[dict[str, str]]:
    last = answer_line(prompt, process=asks_for_process(run), prompts=run.prompts, language=run.edited.language)
    return [{"role": "system", "content": prompt}, {"role": "user", "content": f"{_slots(run)}\n\n{last}".strip()}]


def _slots(run: Run) -> str:
    """A question as the run's rows were laid out, with each column's name in braces."""
    columns = run.manifest.columns
    inputs, options = (columns.input, columns.options) if columns else ((), ())
    if len(inputs) > 1 and inputs[0].startswith("input_") and not run.examples.train[0].input.startswith("input_"):
        inputs = tuple(name.removeprefix("input_") for name in inputs)  # As a sheet from `fgt ask` is read.
    lines = [f"{name}: {{{name}}}" for name in inputs] if len(inputs) > 1 else ["{question}"]
    if len(options) == 1:  # One column that holds a list, whose length differs from row to row.
        return "\n".join([*lines, f"{{{options[0]}}}"])
    lines += [f"({letter}) {{{name}}}" for letter, name in zip(ascii_uppercase, options, strict=False)]
    return "\n".join(lines)


def _markdown(run: Run) -> str:
    book, predictor = shipped(run.edited), run.manifest.predictor
    parts = [_literal(predictor.instructions if predictor else book.task)]
    if book.guidelines:
        process = book.process if predictor is None or predictor.process else ""
        parts.append(f"{process} {book.heading}".strip())
    numbers = itertools.count(1)
    for heading, rules in book.sections:
        parts.append(heading and f"## {_literal(heading)}")
        parts.append("\n".join(f"{next(numbers)}. {_literal(rule.text)}" for rule in rules))
    return "\n\n".join(filter(None, parts))


def _literal(text: str) -> str:
    return "".join(f"\\{character}" if character in "\\`*_[]<>#|~&" else character for character in text)
