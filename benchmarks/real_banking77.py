"""Real models on six easily confused Banking77 intents (Casanueva et al., 2020; labelled by PolyAI, CC BY 4.0).

    python -m benchmarks.real_banking77 FOLDER

FOLDER holds its train.csv and test.csv. Every call is cached, so a second run is free, and a stopped one resumes.
"""

import functools
import sys
from dataclasses import replace
from pathlib import Path

import dspy

from benchmarks import real_common as common
from fgt_dspy.data import Row, read_examples, sample
from fgt_dspy.evaluation import Method, Training, Trial, evaluate
from fgt_dspy.evaluation.baselines import peers
from fgt_dspy.lm import ModelSpec, build_lm
from fgt_dspy.settings import PAPER_SAMPLING, Settings
from fgt_dspy.statistics import paired

INTENTS = [
    "balance_not_updated_after_bank_transfer",
    "declined_transfer",
    "failed_transfer",
    "pending_transfer",
    "transfer_not_received_by_recipient",
    "transfer_timing",
]
TASK = f"Classify the bank customer's message as one of: {', '.join(INTENTS)}."
TRAINING_ROWS = 36
GEPA_METRIC_CALLS = 100  # About what FGT spends. Its lightest preset needs over half an hour of reflection on a CPU.
REFLECTION_TOKENS = 160  # GEPA sets no limit of its own, and a small model's loop would run on for minutes.


def rows_of(path: Path) -> list[Row]:
    return [row for row in read_examples(path).rows if row.label in INTENTS]


def gepa(training: Training) -> str:
    """The built-in `gepa` method, on a smaller budget."""
    optimizer = functools.partial(dspy.GEPA, max_metric_calls=GEPA_METRIC_CALLS, reflection_lm=training.teacher)
    return peers._tuned("gepa", training, optimizer)


def main() -> None:
    parser = common.options(__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--methods", default="few-shot,default,paper,gepa", help="those to compare with io")
    args = parser.parse_args()
    model, teacher = ModelSpec(model=args.model, max_tokens=args.max_tokens), ModelSpec(model=args.teacher)
    trial = Trial(
        task=TASK,
        train=sample(rows_of(args.folder / "train.csv"), TRAINING_ROWS, 0),
        test=rows_of(args.folder / "test.csv"),
        lm=build_lm(model),
        teacher=build_lm(teacher),
        settings=Settings(concurrency=common.CONCURRENCY),
    )
    paper = replace(
        trial,
        lm=build_lm(model.model_copy(update=PAPER_SAMPLING)),
        teacher=build_lm(teacher.model_copy(update=PAPER_SAMPLING)),
        settings=Settings.of(trial.settings, preset="paper"),
    )
    reflective = replace(trial, teacher=build_lm(teacher.model_copy(update={"max_tokens": REFLECTION_TOKENS})))
    plans: dict[str, tuple[Trial, str | Method]] = {
        "io": (trial, "io"),
        "few-shot": (trial, "few-shot"),
        "default": (trial, "fgt"),
        "paper": (paper, "fgt"),
        "gepa": (reflective, Method("gepa", gepa, taught=True)),
    }

    table, scores = [], {}
    for name in ["io", *args.methods.split(",")]:
        plan, method = plans[name]
        evaluation = evaluate(plan, [method])
        (result,) = evaluation.methods.values()
        if result.failure:
            table.append([name, f"failed: {result.failure}", *[""] * 6])
            continue
        print(f"{name}, {result.correct} right:\n{result.prompt}\n", *evaluation.warnings, sep="\n", file=sys.stderr)
        scores[name] = [float(answer.correct) for answer in result.answers]
        test, spent = paired(scores["io"], scores[name]), result.preparation
        against = [common.change(test.difference, test.interval), common.chance(test.p_value)]
        table.append(
            [
                name,
                f"{result.correct}/{result.n}",
                common.share(result.accuracy, result.interval),
                *(["", ""] if name == "io" else against),
                result.unparsed,
                f"{result.prompt_tokens:.0f}",
                f"{spent.calls} ({spent.input_tokens + spent.output_tokens:,})",
            ]
        )
    print(f"Real models: {args.model} answers, and {args.teacher} teaches. {len(trial.train)} training rows.\n")
    header = ["Method", "Right", "Accuracy (95%)", "Points against io (95%)", "p", "Unparsed", "Tokens"]
    common.print_table([*header, "Calls to prepare (tokens)"], table)


if __name__ == "__main__":
    main()
