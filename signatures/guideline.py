"""The guideline agent: discuss, design, then write. One call does all three, or each has its own."""

import dspy

PHRASES = {
    "policy": (
        "$task\n\nThese guidelines are settled policy, and are in the prompt already. Neither repeat nor contradict "
        "them. A label that contradicts one is doubtful.\n$guidelines"
    ),
}

_DISCUSS = "Work out why the answer was right or wrong, and which other questions of this task the same cause affects."
_DESIGN = (
    "State the principle behind it, as widely as the evidence allows and no wider. Where the lesson is a fact or a "
    "convention of the task, keep that fact: do not blur it into advice."
)
_WRITE = """Write one to three guidelines for a model that will see the task and a new question, but never this example.
- Each says when it applies and what to do, in one sentence of at most 40 words: "When ..., ...".
- Its condition is something that can be seen in a question. Its action is a concrete step, check or answer.
- It holds beyond this example. Copy no names, identifiers, amounts, option letters or sentences from the question.
- Keep label names, terms of the field and the task's own thresholds exactly as they are spelled.
- Leave out what any careful reader does anyway ("read carefully"), and what the task already says.
Fewer is better. If the example teaches nothing, write the single word: none"""
_GUIDELINES = 'one guideline a line, each starting with "- "'


class _Case(dspy.Signature):
    """One reviewed answer."""

    task: str = dspy.InputField(desc="the task that the model was given")
    question: str = dspy.InputField(desc="the question")
    answer: str = dspy.InputField(desc="the model's working and answer")
    expected: str = dspy.InputField(desc="the label")
    feedback: str = dspy.InputField(desc="a review of the answer")


class DrawGuidelines(_Case):
    __doc__ = (
        "Turn the feedback on one answer into guidelines for the whole task, in three stages.\n\n"
        f"Discussion. {_DISCUSS}\n\nDesign. {_DESIGN}\n\nGuidelines. {_WRITE}"
    )

    discussion: str = dspy.OutputField(desc="two or three sentences")
    design: str = dspy.OutputField(desc="one or two sentences")
    guidelines: str = dspy.OutputField(desc=_GUIDELINES)


class Discuss(_Case):
    __doc__ = f"Study the feedback on one answer, as the first stage of writing guidelines for the task. {_DISCUSS}"

    discussion: str = dspy.OutputField(desc="two or three sentences")


class Design(_Case):
    __doc__ = f"Find the lesson in the discussion of one answer. {_DESIGN}"

    discussion: str = dspy.InputField(desc="why the answer was right or wrong")
    design: str = dspy.OutputField(desc="one or two sentences")


class Write(_Case):
    __doc__ = f"Turn a principle, drawn from one answer, into guidelines for the whole task.\n\n{_WRITE}"

    design: str = dspy.InputField(desc="the principle")
    guidelines: str = dspy.OutputField(desc=_GUIDELINES)
