"""LEAP (Zhang et al. 2024): induce mistakes on the few shots, learn principles, and add them to few-shot CoT.

Checked against the paper's abstract and a published summary of its method. It departs in these ways:
- It uses the condensed, high-level principles. The authors also report the uncondensed ones.
- Identical wrong replies give one lesson.
- With no worked examples, mistakes are induced on the rows of `few-shot`, whose correct solution is only a label.
  Finding right chains for the shots then takes up to 24 more calls.
"""

from fgt_dspy import signatures
from fgt_dspy.errors import ExampleError
from fgt_dspy.evaluation.baselines import shots
from fgt_dspy.evaluation.trial import Shot, Training

SAMPLES = 15


def leap(training: Training) -> str:
    examples = shots.worked_shots(training)
    if not examples:
        training.notes.append("leap found no right chain of reasoning, so its shots have no working.")
        examples = shots.plain_shots(training)
    opening = shots.cot(training)
    # Not on the model's own chains: those were chosen for being right, so they would yield few mistakes.
    mistakes = _mistakes(training, list(training.worked) or shots.plain_shots(training))
    if not mistakes:
        training.notes.append("leap induced no mistake on its shots, so it has no principles to add to them.")
        return shots.with_shots(training, opening, examples)

    def reflect(mistake: tuple[Shot, str]) -> str | None:
        shot, reply = mistake
        solutions = {"wrong_solution": reply, "correct_solution": f"{shot.working}\n{shot.answer}".strip()}
        return training.write(signatures.leap.Reflect, question=shot.question, **solutions)

    lessons = dict.fromkeys(f"- {' '.join(text.split())}" for text in training.map(reflect, mistakes) if text)
    principles = training.write(signatures.leap.Condense, lessons="\n".join(lessons)) if lessons else None
    if not principles:
        raise ExampleError("the teacher wrote no usable principles")
    heading = shots.wording(training, "leap.heading")
    return shots.with_shots(training, f"{opening}\n\n{heading}\n{principles}", examples)


def _mistakes(training: Training, examples: list[Shot]) -> list[tuple[Shot, str]]:
    """The distinct wrong replies among zero-shot samples of each example."""

    def wrong_reply(job: tuple[Shot, int]) -> str | None:
        shot, draw = job
        tried = training.attempt(shots.cot(training), shot.as_row(), training.sampler(training.lm, f"leap-{draw}"))
        return tried.reply if tried and not tried.correct else None

    jobs = [(shot, draw) for shot in examples for draw in range(SAMPLES)]
    replies = training.map(wrong_reply, jobs)
    return list(dict.fromkeys((shot, reply) for (shot, _), reply in zip(jobs, replies, strict=True) if reply))
