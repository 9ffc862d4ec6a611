"""The feedback agent: judge an answer, then analyse it."""

import dspy

PHRASES = {
    "right": "The answer is right.",
    "wrong": "The answer is wrong.",
    "partly": "The answer is partly right.",
    "no_label": "(none given: go by the judgement)",
    "no_answer": "(the model gave no answer)",
    "notes": "$judgement The grader adds: $notes",
}


class Judge(dspy.Signature):
    """Decide whether a model's final answer agrees with the expected answer.

    Take the expected answer as true, and do not solve the question yourself. Wording, format, length and the quality
    of the working do not matter. The answer agrees if it commits to the same thing and contradicts no part of it. An
    answer that hedges between alternatives, or leaves out something that the question asks for, does not agree.
    """

    question: str = dspy.InputField(desc="the question")
    answer: str = dspy.InputField(desc="the model's reply")
    expected: str = dspy.InputField(desc="the expected answer")
    comparison: str = dspy.OutputField(desc="one or two sentences on where the two agree or differ")
    verdict: str = dspy.OutputField(desc="one word: right or wrong")


class Review(dspy.Signature):
    """Review one answer that a model gave, so that a colleague can write guidelines for the task.

    The answer has been judged already. Read the model's working, and explain the judgement.
    - If it is wrong, find the first step that went astray and name the cause: a misreading, a missing fact or
      convention, a faulty method, a slip, or the wrong form of answer. Then say what in the question points to the
      expected answer.
    - If it is right, name the step or cue that decided it. Say so if the working was unsound and the result was luck.

    Labels often follow conventions that no outsider could guess, such as who owns what or where one class ends. Those
    are what we most want to learn: state the convention that the label implies. Doubt a label only when the question
    or the task itself proves it wrong, and then do not invent a reason for it.
    """

    task: str = dspy.InputField(desc="the task that the model was given")
    question: str = dspy.InputField(desc="the question")
    answer: str = dspy.InputField(desc="the model's working and answer")
    expected: str = dspy.InputField(desc="the label")
    judgement: str = dspy.InputField(desc="whether the answer is right")
    analysis: str = dspy.OutputField(desc="two to five specific sentences")
    label_check: str = dspy.OutputField(default="", desc="one word: sound, or doubtful if the label is provably wrong")


class ReviewStep(dspy.Signature):
    """Review one step of a program that calls a model several times, so that a colleague can write guidelines for it.

    The program's final result has been judged already. Follow the trace to see what this step did to that result.
    - If the result is wrong, find the earliest place where it went astray. This step is responsible only if, given the
      inputs that it received, it should have written something else, and that would have changed the result. A step
      that did its own job well on faulty inputs is blameless. So is one whose good output a later step misused.
    - If the result is right, this step is responsible only if it made a choice that was not obvious and that mattered.

    The expected result belongs to the whole program; this step may have a different job. Say what this step should
    write, judging only by what it can see. Doubt the expected result only when the inputs prove it wrong.
    """

    task: str = dspy.InputField(desc="this step's instructions and fields")
    trace: str = dspy.InputField(desc="the program's inputs, every step in order, and its result")
    question: str = dspy.InputField(desc="what this step received")
    answer: str = dspy.InputField(desc="what this step wrote")
    expected: str = dspy.InputField(desc="the result expected of the whole program")
    judgement: str = dspy.InputField(desc="whether the program's result is right")
    analysis: str = dspy.OutputField(desc="two to five specific sentences about this step")
    blame: str = dspy.OutputField(desc="one word: responsible or blameless")
    label_check: str = dspy.OutputField(default="", desc="one word: sound, or doubtful if `expected` is provably wrong")
