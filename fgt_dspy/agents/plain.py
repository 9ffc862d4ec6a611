"""The agents' plain style, for models that cannot follow markup: one field a call."""

import re
from collections.abc import Callable
from typing import Any, cast

import dspy
from bm25s.stopwords import STOPWORDS_EN_PLUS

from fgt_dspy import retrieval
from fgt_dspy.agents import replies
from fgt_dspy.agents.asking import Agent, T, model_of
from fgt_dspy.errors import ReplyFault
from fgt_dspy.text import fold, most_tokens

_SENTENCE_TOKENS = 80
_CHOSEN = re.compile(r"Choose (\S+) for ")


def review(agent: Agent, predictor: dspy.Predict, task: str, question: str, expected: str) -> str:
    """The feedback on one answer. The task and the answer are left out, as a tiny model is only distracted by them."""

    def read(said: dspy.Prediction) -> str:
        return _own(replies.prose(said.reason), predictor, task, question, expected)

    longest = _SENTENCE_TOKENS + most_tokens(expected)
    return _ask(agent, predictor, read, longest, question=question, correct_answer=expected)


def write(agent: Agent, predictor: dspy.Predict, task: str, question: str, expected: str, feedback: str) -> list[str]:
    """The guidelines from one example."""

    def read(said: dspy.Prediction) -> list[str]:
        rules = [_own(rule, predictor, task, question, expected, feedback) for rule in replies.rules(said.rule)[:1]]
        return [_with_whole_label(rule, expected) for rule in rules]

    # Shown both, a tiny model takes its rule from the question and ignores the feedback. "Wrong team" needs both.
    shown = "" if _stands_alone(feedback, question) else question
    case = {"question": shown, "correct_answer": expected, "feedback": feedback}
    return _ask(agent, predictor, read, _SENTENCE_TOKENS + most_tokens(expected), task_for_language=task, **case)


def merge(agent: Agent, predictor: dspy.Predict, numbered: str, count: int) -> list[str]:
    """`count` numbered guidelines, merged."""
    longest = _SENTENCE_TOKENS // 4 + most_tokens(numbered)
    return _ask(agent, predictor, lambda said: replies.merged(said.merged_rules, count), longest, rules=numbered)


def _ask(agent: Agent, predictor: dspy.Predict, read: Callable[[dspy.Prediction], T], longest: int, **inputs: Any) -> T:
    """Stop a local model soon after the `longest` sound reply would have ended: on a CPU, a loop would cost minutes.

    The user's own limit wins, and a served model gets none, since it may spend tokens on thinking.
    """
    lm = model_of(predictor)
    config = {"max_tokens": longest} if lm.model.startswith("local/") and not lm.kwargs.get("max_tokens") else {}
    return agent.ask(predictor, read, plain=True, config=config, **inputs)


def _stands_alone(feedback: str, question: str) -> bool:
    """Whether the feedback itself names something in the question."""
    shared = set(retrieval.words(feedback)) & set(retrieval.words(question))
    return bool(shared - set(retrieval.words(" ".join(STOPWORDS_EN_PLUS))))


def _with_whole_label(rule: str, label: str) -> str:
    """A tiny model cuts long labels short: "Choose login for password." names no label if it is login_failed."""
    chosen = _CHOSEN.match(rule)
    if chosen and not re.search(r"\s", label) and f"_{chosen[1].casefold()}_" in f"_{label.casefold()}_":
        return rule[: chosen.start(1)] + label + rule[chosen.end(1) :]
    return rule


def _own(reply: str, predictor: dspy.Predict, *given: str) -> str:
    """The reply, unless it gives a format example's answer, or the whole of its reply, with no cause in `given`."""
    (output,) = cast(Any, predictor.signature).output_fields
    said, known = fold(reply), fold(" ".join(given))
    for demo in predictor.demos:
        label = fold(demo.get("correct_answer") or "")
        # "(B)" and "12" turn up in any task.
        is_a_name = re.search(r"[^\W\d]{2}", label)
        word = re.compile(rf"(?<!\w){re.escape(label)}(?!\w)")
        borrows_label = is_a_name and word.search(said) and not word.search(known)
        if borrows_label or (said == fold(demo.get(output) or "") and not _stands_alone(reply, known)):
            raise replies.unusable(ReplyFault.OFF_TOPIC)
    return reply
