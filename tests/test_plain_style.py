"""The plain style's own checks, against a stand-in."""

import dspy
import pytest
from dspy import lm15

from fgt_dspy import signatures
from fgt_dspy.agents import plain
from fgt_dspy.agents.asking import Agent
from fgt_dspy.errors import BadReplyError
from fgt_dspy.signatures import built_in

TASK, QUESTION = "Route the ticket.", "The printer is jammed."


class Scripted:
    """Gives its replies in turn, then the last for ever."""

    def __init__(self, *replies):
        self.replies, self.requests = replies, []

    def complete(self, request):
        self.requests.append(request)
        text = self.replies[min(len(self.requests), len(self.replies)) - 1]
        return lm15.Response(None, request.model, lm15.Message.assistant(text), "stop", lm15.Usage())


def write(engine, feedback="Printers go to Falcon.", label="Falcon", model="local/stand-in", **options):
    with dspy.context(lm=dspy.LM(model, engine=engine, **options)):
        return plain.write(Agent(), built_in().predictor(signatures.plain.WriteRule), TASK, QUESTION, label, feedback)


@pytest.mark.parametrize(("feedback", "shown"), [("Printers go to Falcon.", False), ("Wrong team.", True)])
def test_the_question_is_shown_only_if_the_feedback_needs_it(feedback, shown):
    engine = Scripted("Choose Falcon for printer.")
    assert write(engine, feedback) == ["Choose Falcon for printer."]
    assert (QUESTION in engine.requests[0].messages[-1].text) is shown


@pytest.mark.parametrize("leak", ["Choose Amber for printer.", "Turn hours into minutes before adding."])
def test_a_leak_from_the_format_examples_is_asked_for_again(leak):
    assert write(Scripted(leak, "Choose Falcon for printer.")) == ["Choose Falcon for printer."]


def test_a_leak_that_persists_never_becomes_a_rule():
    with pytest.raises(BadReplyError, match="earlier example"):
        write(Scripted("Choose Ines for roses."))


def test_a_users_label_may_be_one_of_the_examples():
    assert write(Scripted("Choose Amber for printer."), label="Amber") == ["Choose Amber for printer."]


def test_a_merge_that_gives_nothing_is_refused():
    with dspy.context(lm=dspy.LM("local/stand-in", engine=Scripted("None"))), pytest.raises(BadReplyError):
        plain.merge(Agent(), built_in().predictor(signatures.plain.Merge), "1. Be brief.\n2. Be kind.", 2)


def test_only_a_local_model_with_no_limit_of_its_own_is_given_one():
    def limit(**options):
        engine = Scripted("Choose Falcon for printer.")
        write(engine, **options)
        return engine.requests[0].config.max_tokens

    assert 0 < limit() < 100
    assert limit(max_tokens=700) == 700
    assert limit(model="served/stand-in") is None


@pytest.mark.parametrize(("said", "kept"), [("login", "login_failed"), ("failed", "login_failed"), ("log", "log")])
def test_a_label_that_was_cut_short_is_made_whole(said, kept):
    assert write(Scripted(f"Choose {said} for password."), label="login_failed") == [f"Choose {kept} for password."]
