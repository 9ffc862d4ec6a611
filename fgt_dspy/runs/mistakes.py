"""The result of an error analysis, and the words in which the command and the report both give it."""

from fgt_dspy.errors import InputError
from fgt_dspy.grading import AnswerKind, Marked, compare
from fgt_dspy.guidebook.guideline import Frozen
from fgt_dspy.runs.confusions import Confusion, LabelScore, commonest_answer
from fgt_dspy.text import fold, plural, shorten


class NearGuideline(Frozen):
    id: str
    text: str
    predictor: str = ""
    given: bool = True
    """False if the guidebook selects, and left it out of this row's prompt."""


class AnsweredRow(Frozen):
    """One row of an evaluation, as it was answered with the guidelines."""

    example: int
    row: int | None
    place: str
    input: str
    label: str
    answer: str | None
    working: str
    guidelines: tuple[NearGuideline, ...]
    """The nearest to its input, nearest first."""
    selected: tuple[NearGuideline, ...] = ()
    """If the guidebook selects: all that it was given."""
    answer_before: str | None = None
    working_before: str | None = None
    """With the task alone. None if that was not measured."""
    wrong_seeds: int


class ErrorAnalysis(Frozen):
    rows: int
    """Those that were graded."""
    rows_are: str
    """Their split: a compile is measured on validation rows, and a prompt on test rows."""
    left_out: int
    seeds: int
    current: bool
    """Whether the guidelines are as they were when it was measured."""
    compared: bool
    """Whether the task alone was measured too. If not, `fixed` and `broken` are empty."""
    kind: AnswerKind
    only: str | None = None
    """The label or field to which the lists are narrowed."""
    wrong: tuple[AnsweredRow, ...]
    """Wrong under any seed, each with its worst answer."""
    fixed: tuple[AnsweredRow, ...]
    broken: tuple[AnsweredRow, ...]
    confusions: tuple[Confusion, ...]
    labels: tuple[LabelScore, ...]

    @property
    def headline(self) -> str:
        """How many rows are still wrong. It quotes no example."""
        rows, count = plural(self.rows, f"{self.rows_are} row"), len(self.wrong)
        about = f" about {self.only}" if self.only else ""
        if not count:
            return f"No mistake{about} is left on the {rows}."
        seeds = f", under at least one of {self.seeds} seeds" * (self.seeds > 1)
        return f"{count:,} of {rows} {'is' if count == 1 else 'are'} still wrong{about}{seeds}."

    @property
    def pattern(self) -> str:
        """A sentence on the wrong answer that most wrong rows share, or "" if there is none."""
        answer, count = commonest_answer(self.confusions)
        if self.kind.name in ("set", "json") or count < 2 or 2 * count <= len(self.wrong):
            return ""
        share = f"All {count:,}" if count == len(self.wrong) else f"{count:,} of them"
        what = f"the same wrong answer: {shorten(answer)}" if answer else "a reply with no answer in it"
        return f"{share} got {what}."

    @property
    def caveats(self) -> list[str]:
        stale = "The guidelines were edited after this evaluation, so these rows show the earlier ones at work."
        left_out = f"Not counted: {plural(self.left_out, 'row')} that could not be answered or graded."
        return [stale] * (not self.current) + [left_out] * bool(self.left_out)

    @property
    def worth_listing(self) -> list[Confusion]:
        """The confusions. Where answers are free, a pair that occurs once is only its row over again."""
        return [each for each in self.confusions if self.labels or each.count > 1]

    def sides(self, confusion: Confusion) -> tuple[str, str]:
        """A confusion's label and answer, in words where one is absent."""
        absent = "(left out)" if self.kind.name == "set" or confusion.field else "(no answer found)"
        return "(not in the label)" if confusion.label is None else confusion.label, confusion.answer or absent

    @property
    def score_names(self) -> tuple[str, str]:
        """What `labels` are, and what their scores are."""
        return ("Field", "Right") if self.kind.name == "json" else ("Label", "F1")

    def score_text(self, label: LabelScore) -> str:
        return f"{label.score:.0%}" if self.kind.name == "json" else f"{label.score:.2f}"

    def narrowed(self, label: str) -> "ErrorAnalysis":
        """With only the rows that concern one label or field."""
        if not (score := next((each for each in self.labels if fold(each.name) == fold(label)), None)):
            names = shorten(", ".join(each.name for each in self.labels), 300)
            fix = f"Choose from: {names}." if names else "These answers are not classes or fields: drop --label."
            raise InputError(f"No {self.rows_are} row has the label or field {label!r}. {fix}")

        def has(row: AnsweredRow) -> bool:
            answers = (Marked(row.input, row.label, each, False) for each in (row.answer, row.answer_before))
            return any(
                part.name == score.name and not part.right for each in answers for part in compare(self.kind, each)
            )

        ids = {*score.missed, *score.added}
        update = {
            "only": score.name,
            "wrong": tuple(row for row in self.wrong if row.example in ids),
            "fixed": tuple(filter(has, self.fixed)),
            "broken": tuple(filter(has, self.broken)),
            "confusions": tuple(
                each for each in self.confusions if score.name in (each.field, each.label, each.answer)
            ),
            "labels": (score,),
        }
        return self.model_copy(update=update)
