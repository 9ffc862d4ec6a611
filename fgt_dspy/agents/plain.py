"""The agents' plain style, for models that cannot follow markup: one field a call.

write(agent, predictor, "Route the ticket.", "The printer is jammed.", "Falcon", "Printers belong to Falcon.")
"""

import re
from typing import Any, cast

import dspy
from bm25s.stopwords import STOPWORDS_EN_PLUS

from fgt_dspy import retrieval
from fgt_dspy.agents import replies
from fgt_dspy.agents.asking import Agent, model_of
from fgt_dspy.errors import ReplyFault
from fgt_dspy.text import fold, most_tokens

_SENTENCE_TOKENS = 80
_CHOSEN = re.compile(r"Choose (\S+) for ")


def review(
    agent: Agent, predictor: dspy.Predict, task: str, question: str, answer: str, expected: str, correct: bool
) -> str:
    """The feedback on one answer. The task and the answer are left out, as a tiny model is only distracted by them."""

    def read(said: dspy.Prediction) -> str:
        return _own(replies.prose(said.reason), predictor, task, question, expected)

    config = _limit(predictor, _SENTENCE_TOKENS + most_tokens(expected))
    return agent.ask(predictor, read, plain=True, config=config, question=question, correct_answer=expected)


def write(agent: Agent, predictor: dspy.Predict, task: str, question: str, expected: str, feedback: str) -> list[str]:
    """The guidelines from one example."""

    def read(said: dspy.Prediction) -> list[str]:
        rules = [_own(rule, predictor, task, question, expected, feedback) for rule in replies.rules(said.rule)[:1]]
        return [_with_whole_label(rule, expected) for rule in rules]

    # Shown both, a tiny model takes its rule from the question and ignores the feedback. "Wrong team" needs both.
    inputs: dict[str, Any] = {
        "question": "" if _stands_alone(feedback, question) else question,
        "correct_answer": expected,
    }
    config = _limit(predictor, _SENTENCE_TOKENS + most_tokens(expected))
    return agent.ask(predictor, read, plain=True, config=config, task_for_language=task, feedback=feedback, **inputs)


def merge(agent: Agent, predictor: dspy.Predict, task: str, numbered: str, count: int) -> list[str]:
    """`count` numbered guidelines, merged."""

    def read(said: dspy.Prediction) -> list[str]:
        if rules := replies.rules(said.merged_rules, max(3, count)):
            return rules
        raise replies.unusable(ReplyFault.EMPTY)

    config = _limit(predictor, _SENTENCE_TOKENS // 4 + most_tokens(numbered))
    return agent.ask(predictor, read, plain=True, config=config, rules=numbered)


def _limit(predictor: dspy.Predict, tokens: int) -> dict[str, int]:
    """Stop a local model soon after a sound reply would have ended: on a CPU, each loop would cost minutes.

    The user's own limit wins, and a served model gets none, since it may spend tokens on thinking.
    """
    lm = model_of(predictor)
    return {"max_tokens": tokens} if lm.model.startswith("local/") and not lm.kwargs.get("max_tokens") else {}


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
        named = re.compile(rf"(?<!\w){re.escape(label)}(?!\w)" if re.search(r"[^\W\d]{2}", label) else "(?!)")
        if (named.search(said) and not named.search(known)) or (
            said == fold(demo.get(output) or "") and not _stands_alone(reply, known)
        ):
            raise replies.unusable(ReplyFault.OFF_TOPIC)
    return reply
