"""Lengths in tokens: those that estimates assume, and those that the agents are asked to keep to."""

import math
from collections.abc import Iterable, Mapping

import dspy

from fgt_dspy.agents.gather import Length
from fgt_dspy.data import Row
from fgt_dspy.guards import Draft
from fgt_dspy.guidebook import Guideline
from fgt_dspy.learning.subject import Part
from fgt_dspy.lm.adapters import TagAdapter
from fgt_dspy.settings import Settings
from fgt_dspy.signatures import Prompts
from fgt_dspy.text import count_tokens, most_tokens

# Only a real run can tell, and a model's thinking comes on top.
ANSWER, FEEDBACK, DRAWING, GUIDELINE, CITING_GUIDELINE = 200, 120, 180, 40, 60
GUIDELINES_A_ROW, GUIDELINES_AT_MOST = 2, 25

_ROW_FRAME = 8
_USUAL_PROMPT, _BESIDE_A_LONG_TASK = 2000, 1000
_LEAST_GUIDELINES = 10
_USUAL_WORDS, _WORDS_A_LABEL = 3000, 40


def of_row(row: Row) -> int:
    return count_tokens(row.input) + count_tokens(row.label)


def on_a_page(fields: Mapping[str, str]) -> int:
    return _ROW_FRAME + count_tokens(" ".join(fields.values()))


def of_guidelines(guidelines: Iterable[Guideline | Draft]) -> int:
    return sum(count_tokens(f"\nG10. {rule.text}") for rule in guidelines)


def of_signature(signature: type[dspy.Signature]) -> int:
    return count_tokens(str(TagAdapter().format(signature, [], {}).system))


def asked_of_merges(part: Part, settings: Settings) -> Length | None:
    """The cap if there is one, or else a target that grows with the labels. The paper's method has neither."""
    book, cap = part.book, settings.max_prompt_tokens
    if book.select or not (cap or settings.guards):
        return None
    texts = [book.block() if part.name else book.frame, *(f"\n- {rule.text}" for rule in book.pins)]
    fixed, room = sum(map(count_tokens, texts)), part.guards.room
    if room is None:
        task = 0 if part.name else count_tokens("\n- ".join([book.task, *map(str, book.pins)]))
        usual = max(_USUAL_PROMPT, math.ceil(task / 100) * 100 + _BESIDE_A_LONG_TASK)
        room = max(usual - fixed, GUIDELINE * max(len(book.labels), _LEAST_GUIDELINES))
    return Length(room, room + fixed - sum(map(most_tokens, texts)), is_cap=bool(cap))


def asked_of_pages(part: Part, prompts: Prompts) -> str:
    if part.guards.room is not None:
        return prompts.phrase("pages.at_most", words=part.guards.room // 2)
    return prompts.phrase("pages.about", words=max(_USUAL_WORDS, _WORDS_A_LABEL * len(part.book.labels)))
