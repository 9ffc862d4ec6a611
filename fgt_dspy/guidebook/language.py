"""Our own sentences in a prompt, in the language of its task.

sentence("heading", "Ordne das Ticket einem Team zu.")  # "Befolge diese Richtlinien:"
"""

from fgt_dspy.compat.revision import revision
from fgt_dspy.signatures import current_wording, phrase
from fgt_dspy.text import language_of


def task_language(task: str) -> str:
    """The code of the language in which a task's prompt is written. Revision 1 wrote all in English."""
    return "en" if revision() == 1 else language_of(task)


def sentence(name: str, task: str) -> str:
    """The sentence `solver.<name>` for this task, or "" in a language for which there is none."""
    return _translated(name, task_language(task))


def answer_line(prompt: str, *, process: bool = True) -> str:
    """The line that follows each question. It is in the language of the prompt's heading, or else of its task."""
    headings = ((key, text) for key, text in current_wording().phrases.items() if key.endswith(".heading"))
    codes = {text: key.split(".")[1] for key, text in headings if key.startswith("languages.")}
    headed = (code for text, code in {phrase("solver.heading"): "en", **codes}.items() if f"{text}\n- " in prompt)
    name = "answer_format" if process or revision() == 1 else "answer_only"
    return _translated(name, next(headed, None) or task_language(prompt))


def language_note(task: str) -> str:
    """What an agent is told of the task's language: nothing, if it is English."""
    code = task_language(task)
    return "" if code == "en" else phrase("layout.language", language=_translated("name", code) or f"`{code}`")


def _translated(name: str, code: str) -> str:
    return current_wording().phrases.get(f"solver.{name}" if code == "en" else f"languages.{code}.{name}", "")
