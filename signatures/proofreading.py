"""The teacher's last read of a guidebook, for what code cannot see: personal data, and clashes with pins."""

import dspy

PHRASES = {"pinned": "$text (pinned)"}

PROOFREADING = """The guidebook was learned from private rows, and will be shared. Find each guideline, or heading \
above one, that holds personal data in any language or letter case: a private person's name, an address, contact \
details, a date of birth, an account number, a password or a token. Labels, words of the task, and the names of \
products, companies, teams and places are not personal. Also find each guideline that demands something other than a \
pinned one does in the same situation. Most guidebooks have neither."""

PERSONAL = (
    'one a line, as "G3: the same guideline without the personal data", or as "G3: drop" if no rule would be left; '
    "or the word: none"
)
CONTRADICTS = 'one a line, as "G7 vs G1", with the pinned one last, or the word: none'


class Proofread(dspy.Signature):
    __doc__ = f"Proofread a finished guidebook.\n\n{PROOFREADING}"

    task: str = dspy.InputField(desc="the task that the guidebook is for")
    guidebook: str = dspy.InputField(desc="the guidebook, with its guidelines numbered G1, G2 and so on")
    personal: str = dspy.OutputField(default="", desc=PERSONAL)
    contradicts: str = dspy.OutputField(default="", desc=CONTRADICTS)
