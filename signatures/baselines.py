"""The prompts that guidelines are compared with: chain of thought, shots and a cheat sheet."""

import dspy

PHRASES = {
    "step_by_step": "Let's think step by step.",
    "examples": "Here are some examples.",
    "cheat_sheet": "Here is a cheat sheet for this task.",
    "shot": "Question: $question\nAnswer: $answer",
    "worked_shot": "Question: $question\n$working\nAnswer: $answer",
}


class CheatSheet(dspy.Signature):
    """Study these labelled examples of a task, and write a cheat sheet from which someone who cannot see them would
    answer new questions in the same way. Work out which examples are hardest to get right from the task alone. Give
    the conventions that the answers follow, and the cues that part answers which look alike. Be specific and brief,
    and write in the task's language."""

    task: str = dspy.InputField(desc="what is to be done")
    examples: str = dspy.InputField(desc="questions and their right answers")
    cheat_sheet: str = dspy.OutputField(desc="the cheat sheet alone")
