"""What the answering model sees."""

import dspy

PHRASES = {
    "process": "Please give the process, not only the answer.",
    "heading": "Here are the guidelines to follow:",
    "answer_format": 'On the last line of your reply, after "Answer:", give only the final answer.',
    "answer_only": 'Reply with one line and no working: "Answer:" and then only the final answer.',
}


class Answer(dspy.Signature):
    """Answer the question."""

    question: str = dspy.InputField()
    reply: str = dspy.OutputField()
