"""APE (Zhou et al. 2022): propose instructions from examples, select by accuracy, and resample the best.

Checked against `keirp/automatic_prompt_engineer`, which proposes 30 instructions from each of 3 sets of 5 examples,
and tests each on 20 rows. We propose 10 from each set, and select in two stages with one round of resampling.
Proposals are forward only and scored by accuracy: chat APIs offer neither infilling nor an answer's likelihood.
As in the original, the proposer does not see the task's description, which its instruction replaces.
"""

from fgt_dspy import signatures
from fgt_dspy.data import Row
from fgt_dspy.errors import ExampleError
from fgt_dspy.evaluation.baselines import shots
from fgt_dspy.evaluation.trial import Training

SUBSAMPLES = 3
DEMOS = 5
PROPOSALS_A_SUBSAMPLE = 10
FIRST_ROWS = 8
FINALISTS = 5
VARIANTS = 2


def ape(training: Training) -> str:
    source, held = training.halves()

    def propose(job: tuple[int, int]) -> str | None:
        examples = shots.shown(training, map(shots.shot_of, training.shuffled(source, f"ape {job[0]}")[:DEMOS]))
        return training.write(signatures.ape.Infer, f"ape-{job[1]}", examples=examples)

    def reword(job: tuple[str, int]) -> str | None:
        return training.write(signatures.ape.Reword, f"ape-{job[1]}", instruction=job[0])

    jobs = [(subsample, draw) for subsample in range(SUBSAMPLES) for draw in range(PROPOSALS_A_SUBSAMPLE)]
    proposed = [text for text in training.map(propose, jobs) if text]
    if not proposed:
        raise ExampleError("the teacher proposed no usable instruction")
    finalists = _best(training, proposed, held[:FIRST_ROWS], FINALISTS)
    variants = training.map(reword, [(text, draw) for text in finalists for draw in range(VARIANTS)])
    return _best(training, [*finalists, *filter(None, variants)], held, 1)[0]


def _best(training: Training, prompts: list[str], rows: list[Row], count: int) -> list[str]:
    """Ties go to the earlier prompt."""
    distinct = list(dict.fromkeys(prompts))
    accuracy = dict(zip(distinct, training.accuracies(distinct, rows), strict=True))
    return sorted(distinct, key=lambda prompt: -accuracy[prompt])[:count]
