"""What the answering model is told when it is to mark its answer sure, torn or uncovered."""

PHRASES = {
    "meaning": (
        "With your answer, report how well the guidelines settle this case. People check the answers that are not "
        'marked "sure" and accept the others unread, so a wrong "sure" costs far more than a needless doubt.\n'
        '"sure": a guideline clearly applies to this very case, and nothing in the case or in another guideline '
        "points to a different answer.\n"
        '"torn": guidelines apply but point to different answers, or the case lies on the edge of one, or it lacks '
        "a fact that would decide.\n"
        '"uncovered": no guideline is about this kind of case, so you go by analogy or by your own knowledge. Say so '
        "even if your answer seems obvious. Sharing a few words with a guideline is not being covered by it.\n"
        "Whatever the mark, give your one best answer."
    ),
    "lines": (
        "Just before the last line, write these two lines, with their English words as they are here:\n"
        "Guidelines used: <the numbers of those that decided the answer, such as G2, G7, or none>\n"
        "Confidence: <sure, torn or uncovered>"
    ),
    "no_working": "Reply with three lines and no working.",
    "used_field": "The numbers of the guidelines that decided the answer, such as G2, G7, or none.",
    "mark_field": "One word: sure, torn or uncovered.",
}
