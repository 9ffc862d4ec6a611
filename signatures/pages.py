"""The teacher's words in the `pages` strategy: draft, merge, audit, revise and finish."""

import dspy

from .proofreading import CONTRADICTS, PERSONAL, PROOFREADING

PHRASES = {
    "none": "(none)",
    "about": "As short as it can be with every subject covered. Up to about $words words is fine.",
    "at_most": "At most $words words in all. Whatever is over the limit will be cut.",
    "evidence": "$text {pages: $pages, rows: $rows}",
    "evidence_in_use": "$text {in use, rows: $rows}",
    "at_least": "$count+",
    "recurring_miss": '$count rows that $guideline decides are labelled "$label".',
    "recurring_mistake": '$count of $total rows tried are labelled "$label", and the model answered "$answer".',
    "recurring_failure": "$count of $total rows tried went wrong.",
    "plain_row": "$question => $label",
}

_POLICY = """- Group guidelines under short headings by subject, so that cases which get confused stand side by side.
- One subject a line: say when it applies and what to answer or do. Never join unrelated subjects because they share \
an answer. A reader may be shown only a few lines, so each must make sense without its heading.
- Where rules override each other, give them in the order in which they apply, and say so.
- State conditions by meaning, so that they cover other wordings too. Spell labels and terms of the field exactly.
- Where rows only bracket a threshold, give the best value and the bracket.
- Copy no person's name, contact details, secret, identifier or sentence from a row. The reader never sees the rows."""

_CITING = """- End each line with the numbers of the rows that it decides, in square brackets: all of them if there \
are fewer than ten, and otherwise ten varied ones."""

_FORM = 'lines such as "## Heading", each followed by its guidelines, one a line, as "- .... [2, 5, 8]"'

_STAGES = f"""Discussion. Compare the rows.
- Which conventions did the labellers follow that an outsider would not guess: who owns what, where one class ends, \
what a label covers beyond its name, which consideration wins when two apply, what form an answer takes?
- Where rows look alike but have different answers, what parts them? Test each idea against the other rows.
- Where rows need working out, which method is sound, and where is it easy to slip?
- Some labels are wrong. A lone row against many like it needs no guideline, but a lone row on a subject of its own \
does.
- Where labels are a matter of judgement and the labellers disagree, invent no cue. Find what weighs towards each \
label and by how much, how common each label is, and which one to prefer in doubt.

Guidelines. Write the policy that an expert would sign, for a model that will see the task, the policy and one new \
question. Give the simplest rules that explain the rows, but where answers are arbitrary, keep every subject.
{_POLICY}
- Give each rule once. Do not restate it, or list what follows from it, in other lines that could disagree with it.
- Leave out what any careful reader does anyway, and what the task says already.
- If there are known guidelines, write only what they lack, and what several rows show them to have wrong. If that is \
nothing, write the word: none
{_CITING}"""

_AUDITING = """Apply the guidebook to each row in turn, as it is written, and compare the result with the row's label.
List a row only if a guideline clearly decides it and gives another label. Leave out rows that agree, rows that no \
guideline covers, and rows on which the guidebook leaves room for judgement. A guideline that only excuses one row \
against many like it does not count: list that row against the general guideline. Before you list a row, check that no \
other guideline overrides the one that you name. List at most one row in eight, or 20 if that is more: the clearest."""

_MISSES = 'one row a line, as "row 12: G5 gives LABEL", naming the guideline that gives that label; or the word: none'
_NUMBERED = "the guidebook, with its guidelines numbered G1, G2 and so on"
_ROWS = "one row a line, as JSON, with any feedback that a person wrote on it"


class Draft(dspy.Signature):
    __doc__ = f"Study a page of labelled rows, and write the guidelines that their labels follow.\n\n{_STAGES}"

    task: str = dspy.InputField(desc="the task that a model will be given")
    length: str = dspy.InputField(desc="how long the guidelines may be")
    known: str = dspy.InputField(desc="guidelines that the model has already")
    rows: str = dspy.InputField(desc=_ROWS)
    discussion: str = dspy.OutputField(default="", desc="what you found, in a paragraph or two")
    guidelines: str = dspy.OutputField(desc=_FORM)


class DraftFromRuns(Draft):
    __doc__ = (
        "Study a page of judged runs of a program, and write guidelines for one of its steps, whose job is the task. "
        "Each row shows what the step received and wrote, and how the whole run was judged. Any label is the result "
        "expected of the whole program. Compare good runs with bad ones. Teach this step only its own job, from what "
        f"it can see, and nothing for a failure that began in another step.\n\n{_STAGES}"
    )


class MergeDrafts(dspy.Signature):
    __doc__ = f"""Merge drafts of one policy, each written from other pages of labelled rows, into one guidebook.

The drafts follow one another, and their guidelines are numbered. Braces after each give the evidence: how many pages \
it was found on, and how many rows were cited for it. A draft cites at most ten rows for a guideline.
- Fold guidelines on one subject into one. Keep every distinct subject, however rare, and add no advice of your own.
- Settle disagreements by the evidence. A rule and its exception, or two different cases, do not disagree. A guideline \
from a lone row that goes against what other pages found came from a wrong label: overrule it.
- Where drafts bracket one threshold differently, give the narrowest bracket that fits them all.
- Guidelines marked "in use" are an earlier guidebook. Keep their words, headings and order unless the new rows show \
them wrong. New rows are often corrections, so two or more that agree outweigh a guideline in use.
{_POLICY}
- End each line with the numbers of all the guidelines that it covers, in square brackets, and leave the braces out. \
Every number must be cited or overruled."""

    task: str = dspy.InputField(desc="the task that the guidebook is for")
    length: str = dspy.InputField(desc="how long the guidebook may be")
    drafts: str = dspy.InputField(desc="the numbered guidelines, under their headings")
    guidelines: str = dspy.OutputField(desc=_FORM)
    overruled: str = dspy.OutputField(default="", desc='one a line, as "7: why it is wrong", or the word: none')


class Audit(dspy.Signature):
    __doc__ = f"Audit a guidebook against a page of labelled rows.\n\n{_AUDITING}"

    task: str = dspy.InputField(desc="the task that the guidebook is for")
    guidebook: str = dspy.InputField(desc=_NUMBERED)
    rows: str = dspy.InputField(desc=_ROWS)
    misses: str = dspy.OutputField(default="", desc=_MISSES)


class Revise(dspy.Signature):
    __doc__ = f"""Review mistakes that recur under a guidebook, then revise it only as far as they show it to be at \
fault.

A mistake is either a row that a model answered wrongly, shown with its working, or a row whose label the guidebook \
contradicts, shown with the guideline concerned. For each group, find the cause. Is a guideline wrong, too wide or too \
vague? Is one missing? Check your cue against all the rows shown.

Many mistakes call for no change: wrong labels that fall together by chance and have nothing else in common, a sound \
guideline that the model overlooked, two labels that no cue parts, or, if the model is one step of a program, a \
failure that began in another step. Say so, and invent no cue. Your revision will be tried on rows that you have not \
seen, and stays only if it does better there.

{_POLICY}
- To rewrite a guideline, start the line with its number, as in "- G5: ...", and keep all that was sound in it. To \
place a new one, start as in "- after G5: ...".
{_CITING}"""

    task: str = dspy.InputField(desc="the task that the guidebook is for")
    guidebook: str = dspy.InputField(desc=_NUMBERED)
    counts: str = dspy.InputField(desc="how often each kind of mistake was seen; only some of each are shown")
    mistakes: str = dspy.InputField(desc="one row a line, as JSON")
    rows: str = dspy.InputField(desc="other labelled rows that bear on them, one a line, as JSON")
    analysis: str = dspy.OutputField(default="", desc="a few specific sentences on each group")
    guidelines: str = dspy.OutputField(desc="only the rewritten and the new ones, one a line, or the word: none")
    remove: str = dspy.OutputField(default="", desc='those to take out, as "G2, G5", or the word: none')
    inseparable: str = dspy.OutputField(
        default="", desc='one pair a line, as "label | label: why no cue parts them", or the word: none'
    )


class Finish(dspy.Signature):
    __doc__ = f"""Finish a guidebook, with a last page of rows that it was written without. There are three jobs.

Misses. {_AUDITING}

Guidelines. Add a guideline for each subject in these rows that no guideline covers and the task does not settle. Add \
nothing for a row that a guideline decides, whether or not its label agrees, and nothing for a matter of judgement. \
Use the guidebook's own headings where they fit.
{_POLICY}
{_CITING}

Proofreading. {PROOFREADING}"""

    task: str = dspy.InputField(desc="the task that the guidebook is for")
    guidebook: str = dspy.InputField(desc=_NUMBERED)
    rows: str = dspy.InputField(desc=_ROWS)
    misses: str = dspy.OutputField(default="", desc=_MISSES)
    guidelines: str = dspy.OutputField(desc=f"only the new ones: {_FORM}; or the word: none")
    personal: str = dspy.OutputField(default="", desc=PERSONAL)
    contradicts: str = dspy.OutputField(default="", desc=CONTRADICTS)


class DraftPlainly(dspy.Signature):
    """Write one short rule for each row."""

    rows: str = dspy.InputField()
    rules: str = dspy.OutputField()


DEMOS = {
    "DraftPlainly": [
        {
            "rows": "I finished a jar last night, where do I put it? => bin 2\n"
            "Our roses have been drooping since June. => Ines\nThe roses need water. => Ines",
            "rules": "- Choose bin 2 for jar.\n- Choose Ines for roses.",
        },
        {
            "rows": "Please give me 20 minutes with the telescope. => Jade\n"
            "Could my son try the violin after school? => Amber\n"
            "Two pupils in Oslo asked us about poetry this week. => top shelf",
            "rules": "- Choose Jade for telescope.\n- Choose Amber for violin.\n- Choose top shelf for poetry.",
        },
    ]
}
