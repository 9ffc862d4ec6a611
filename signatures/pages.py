"""The agents' words in the `pages` strategy: draft from many rows at once, review related mistakes, and repair."""

import dspy

PHRASES = {
    "none": "(none)",
    "any_length": "As short as it can be while every row is still answered rightly.",
    "within": "As short as it can be while every row is still answered rightly, and at most $words words in all.",
    "confusion": 'Rows labelled "$label" were answered "$answer" $count times, of $total such rows that were checked.',
    "wrong": "$count of the $total rows that were checked went wrong in this way.",
    "plain_row": "$question => $label",
}

_RULES = """- Each stands alone, and says when it applies and what to do, in one or two sentences: "When ..., ...".
- Its condition is something that can be seen in a question, stated by meaning so that it covers other wordings too.
- Keep label names, terms of the field and thresholds exactly as they are spelled.
- Copy no names of people, identifiers, amounts, option letters or sentences from a row. The reader never sees the rows.
- End each with the numbers of all the rows that it rests on, in square brackets."""
_FORM = 'one guideline a line, as "- When ..., .... [2, 5-8]", or the word: none'
_INSEPARABLE = 'one pair a line, as "label | label: why no cue parts them [rows]", or the word: none'

_STAGES = f"""Discussion. Compare the rows.
- Which conventions did the labellers follow that an outsider would not guess: who owns what, where one class ends, what
  a label covers beyond its name, which consideration wins when two apply, what form an answer takes?
- Where rows look alike but have different answers, what parts them?
- Where rows need working out, which method is sound, and where is it easy to slip?

Design. Plan the shortest list that gets every row right and would still hold for new rows. Prefer a principle to its \
cases, but where answers are arbitrary, keep every fact: a subject that has only one row here needs its guideline too. \
These rows are a sample, so claim no "only" or "all others" that they cannot show.

Guidelines. Write them for a model that will see the task, the guidelines and one new question.
{_RULES}
- Leave out what any careful reader does anyway, and what the task or a known guideline says already.

If rows with different labels have no cue that parts them, do not invent one: report the pair. A lone row that \
contradicts many like it is probably mislabelled, and needs no guideline."""


class Draft(dspy.Signature):
    __doc__ = f"Study a page of labelled rows, and write the guidelines that their labels follow.\n\n{_STAGES}"

    task: str = dspy.InputField(desc="the task that a model will be given")
    length: str = dspy.InputField(desc="how long the list may be")
    known: str = dspy.InputField(desc="guidelines that the model has already; write only what they lack")
    rows: str = dspy.InputField(desc="one row a line, as JSON, with any feedback that a person wrote on it")
    discussion: str = dspy.OutputField(default="", desc="a short paragraph")
    design: str = dspy.OutputField(default="", desc="two or three sentences")
    guidelines: str = dspy.OutputField(desc=_FORM)
    inseparable: str = dspy.OutputField(default="", desc=_INSEPARABLE)
    against_policy: str = dspy.OutputField(
        default="", desc="the numbers of rows whose label contradicts settled policy in the task, or the word: none"
    )


class DraftFromRuns(Draft):
    __doc__ = (
        "Study a page of judged runs of a program, and write guidelines for one of its steps, whose job is the task. "
        "Each row shows what the step received and wrote, and how the whole run was judged. Any label is the result "
        "expected of the whole program. Compare good runs with bad ones. Teach this step only its own job, from what "
        f"it can see, and nothing for a failure that began in another step.\n\n{_STAGES}"
    )


class _Mistakes(dspy.Signature):
    """Related mistakes."""

    task: str = dspy.InputField(desc="the task that the model was given")
    current: str = dspy.InputField(desc="the guidelines in its prompt that bear on these mistakes, as G1, G2 and so on")
    confusions: str = dspy.InputField(desc="how often such mistakes were made")
    mistakes: str = dspy.InputField(desc="the rows that it got wrong, with its working, one a line, as JSON")
    rows: str = dspy.InputField(desc="other labelled rows that look like them, one a line, as JSON")


class ReviewMistakes(_Mistakes):
    """Review related mistakes that a model made under a draft of guidelines, so that a colleague can repair the draft.

    Read its working, and find the cause that the mistakes share. Is a guideline wrong, too wide or too vague? Is one
    missing? Did the model overlook a sound one? Then compare the mistakes with the other rows, and name the cue that
    parts the right answer from the one that was given. Check that the cue holds for all the rows shown.

    Some mistakes need no repair: a label that contradicts many rows like it, two labels that no cue parts, or, if the
    model is one step of a program, a failure that began in another step. Say so, and do not invent a cue.
    """

    analysis: str = dspy.OutputField(desc="three to six specific sentences")
    inseparable: str = dspy.OutputField(default="", desc=_INSEPARABLE)


class Repair(_Mistakes):
    __doc__ = (
        "Repair a draft of guidelines with the smallest change that mends these mistakes and others like them, and "
        "keeps all the other rows right. It will be tested, and kept only if it fixes more rows than it breaks.\n\n"
        "You can add a guideline or remove one. To rewrite one, remove it and write the new one in full, with "
        "everything that was sound in it. If the review finds that no repair is due, change nothing.\n" + _RULES
    )

    feedback: str = dspy.InputField(desc="a review of the mistakes")
    design: str = dspy.OutputField(default="", desc="one or two sentences on what to change")
    guidelines: str = dspy.OutputField(desc=f"only the new and the rewritten ones: {_FORM}")
    remove: str = dspy.OutputField(default="", desc='those to take out or replace, as "G2, G5", or the word: none')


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
