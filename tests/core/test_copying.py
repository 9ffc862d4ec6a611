import pytest

from fgt_dspy.guards.copying import Particulars
from tests.flawed import learn
from tests.standins import World, tickets

FRAME = "Which of our teams ought to look at this case before the weekend"
ROW = (
    "Hi, my name is tomas. Zelda Quill at 14 Marsh Lane (zq@example.com, account 4411 9020 33, order AB-77120) says "
    "that the SEPA transfer of 10000 to PayPal from Revolt on Monday bounced twice and nobody has called her back "
    f"about it since. The Visa shows error E4012. {FRAME}?"
)
particulars = Particulars([ROW, f"My visa card shows E4012. {FRAME}?"], allowed=["Route it.", "Revolt"])


@pytest.mark.parametrize(
    ("guideline", "kind"),
    [
        ("When Zelda writes, answer Ann.", "a name"),
        ("Zelda Quill goes to Ann.", "a name"),
        ("When tomas writes, answer Ann.", "a name"),
        ("When it is from ZQ@example.com, answer Ann.", "an email address"),
        ("When the account is 4411902033, answer Ann.", "an account or phone number"),
        ("When the order is AB-77120, answer Ann.", "an identifier"),
        ("When it is at 14 Marsh Lane, answer Ann.", "a street address"),
        ("When it bounced twice and nobody has called her back about it, answer Ann.", "a passage"),
    ],
)
def test_particulars_are_found(guideline, kind):
    assert particulars.find(guideline, ROW)[0] == kind
    assert particulars.remove(guideline, ROW) is None


@pytest.mark.parametrize(
    "guideline",
    [
        "When a SEPA transfer to PayPal bounces, answer Ann.",
        "When it is from Revolt or a Visa card, on a Monday, answer Ann.",
        "When the error is E4012, or the sum is over 10000, answer Ann.",
        "Hi is only a greeting. The rest decides.",
        f'When asked "{FRAME}", go by the product.',
    ],
)
def test_terms_stay(guideline):
    assert particulars.find(guideline, ROW) is None


@pytest.mark.parametrize("aside", [" (e.g. Zelda Quill)", ", such as Zelda Quill"])
def test_an_aside_that_copies_is_cut_and_the_rule_kept(aside):
    assert particulars.remove(f"When a third party writes{aside}, answer Ann.", ROW) == (
        "When a third party writes, answer Ann."
    )


@pytest.mark.parametrize(
    ("question", "guideline", "found"),
    [
        ("This is Priya Nair (priya.nair@example.com).", "When Priya writes, answer Ann.", "Priya"),
        ("Lena Holt is locked out.", "Lena Holt goes to Ann.", "Lena Holt"),
        ("Ask for McDonald.", "When McDonald is named, answer Ann.", "McDonald"),
        ("Call 555.123.4567 now.", "When it is 555.123.4567, answer Ann.", "555.123.4567"),
        ("MS Teams hangs.", "When Teams hangs, answer Ann.", None),
        ("Hier ist Ute Falk mit einer Frage.", "Das Ticket, das Ute Falk schickt, geht an Ann.", "Ute Falk"),
        ("Der Drucker ist kaputt und ich warte.", "Wenn der Drucker streikt, antworte Ann.", None),
    ],
)
def test_names_among_other_rows(question, guideline, found):
    rows = Particulars([question, "Lena Marsh cannot open Teams.", "Omar Holt is waiting."])
    assert (rows.find(guideline, question) or (None, None))[1] == found


class Copying(World):
    def rules(self, question, expected):
        return ["When Zelda Quill writes, answer Wren."] if "Zelda" in question else super().rules(question, expected)


@pytest.mark.parametrize(
    ("options", "copied"), [({}, False), ({"preset": "paper"}, True), ({"keep_terms": ["Zelda Quill"]}, True)]
)
def test_a_name_stays_out_of_the_prompt(options, copied):
    rows = [*tickets(6), {"input": "The router of Zelda Quill is off.", "label": "Wren"}]
    book = learn(Copying(), rows, **options).guidebook
    assert ("Zelda" in book.prompt) is copied
    assert [drop.guideline.sources for drop in book.dropped if drop.reason == "copied"] == ([] if copied else [(7,)])
