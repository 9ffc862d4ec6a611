"""Our own sentences in a prompt, in the language of its task."""

from fgt_dspy.signatures import Prompts, built_in
from fgt_dspy.text import language_of


def sentence(name: str, language: str, prompts: Prompts | None = None) -> str:
    """The sentence `solver.<name>`, or "" in a language for which there is none."""
    key = f"solver.{name}" if language == "en" else f"languages.{language}.{name}"
    return (prompts or built_in()).phrases.get(key, built_in().phrases.get(key, ""))


def answer_line(
    prompt: str, *, process: bool = True, prompts: Prompts | None = None, language: str | None = None
) -> str:
    """The line that follows each question. By default it is in the language of the prompt's heading, or its task's."""
    prompts = prompts or built_in()
    language = language or _language_of_heading(prompt, prompts) or language_of(prompt)
    return sentence("answer_format" if process else "answer_only", language, prompts)


def language_note(language: str, prompts: Prompts) -> str:
    """What an agent is told of the task's language: nothing, if it is English."""
    if language == "en":
        return ""
    return prompts.phrase("layout.language", language=sentence("name", language, prompts) or f"`{language}`")


def _language_of_heading(prompt: str, prompts: Prompts) -> str | None:
    if f"{prompts.phrase('solver.heading')}\n" in prompt:
        return "en"
    for key, heading in prompts.phrases.items():
        if key.startswith("languages.") and key.endswith(".heading") and f"{heading}\n" in prompt:
            return key.split(".")[1]
    return None
