import pytest

from fgt_dspy import Guideline
from fgt_dspy.guards import Guards
from tests.flawed import learn
from tests.standins import World, tickets

FRAME = "Which of our teams ought to look at this case before the weekend"
ROW = (
    "Hi, my name is tomas. Zelda Quill at 14 Marsh Lane (zq@example.com, account 4411 9020 33, order AB-77120) says "
    "that the SEPA transfer of 10000 to PayPal from Revolt on Monday bounced twice and nobody has called her back "
    f"about it since. The Visa shows error E4012. {FRAME}?"
)
OTHERS = [f"My visa card shows E4012. {FRAME}?"]


def admitted(text, question=ROW, others=OTHERS, section="", **more):
    guards = Guards(questions=dict(enumerate([question, *others], 1)), allowed=["Route it.", "Revolt"], **more)
    return guards.admit([Guideline(id="g", text=text, section=section, read=(1,))])


def reason(text, *arguments, **more):
    return "".join(drop.detail for drop in admitted(text, *arguments, **more).dropped)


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
    assert reason(guideline).startswith(f"It copies {kind} ")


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
    assert admitted(guideline).guidelines[0].text == guideline


@pytest.mark.parametrize("aside", [" (e.g. Zelda Quill)", ", such as Zelda Quill"])
def test_an_aside_that_copies_is_cut_and_the_rule_kept(aside):
    (kept,) = admitted(f"When a third party writes{aside}, answer Ann.").guidelines
    assert kept.text == "When a third party writes, answer Ann."


def test_a_heading_that_copies_goes_and_its_guideline_stays():
    assert admitted("Be brief.", section="Mail from Zelda Quill").guidelines[0].section == ""
    assert admitted("Be brief.", section="Transfers").guidelines[0].section == "Transfers"


@pytest.mark.parametrize(
    ("question", "guideline", "found"),
    [
        ("This is Priya Nair (priya.nair@example.com).", "When Priya writes, answer Ann.", "Priya"),
        ("Ask Priya, whose login is priya_nair.", "When Priya writes, answer Ann.", "Priya"),
        ("This is Priya's laptop.", "Send Priya's things to Ann.", "Priya"),
        ("Lena Holt is locked out.", "Lena Holt goes to Ann.", "Lena Holt"),
        ("Ask for McDonald.", "When McDonald is named, answer Ann.", "McDonald"),
        ("Please loop in Priya.", "When Priya is named, answer Ann.", "Priya"),
        ("A taxi in Lisbon.", "For a ride in Lisbon, answer Ann.", None),
        ("MS Teams hangs.", "When Teams hangs, answer Ann.", None),
        ("Hier ist Ute Falk mit einer Frage.", "Das Ticket, das Ute Falk schickt, geht an Ann.", "Ute Falk"),
        ("Der Drucker ist kaputt und ich warte.", "Wenn der Drucker streikt, antworte Ann.", None),
    ],
)
def test_names_among_other_rows(question, guideline, found):
    said = reason(guideline, question, ["Lena Marsh cannot open Teams.", "Omar Holt is waiting."])
    assert said == (f'It copies a name from its example: "{found}".' if found else "")


@pytest.mark.parametrize("place", ["input", "label", "feedback"])
@pytest.mark.parametrize(
    ("written", "quoted"),
    [
        ("my password is swordfish, and it fails", "swordfish"),
        ("I have just changed the password to marmalade.", "marmalade"),
        ("log in with pw: Tr0ub4dor&3 if you like", "Tr0ub4dor&3"),
        ("the passphrase 'blue horse staple' is refused here", "blue horse staple"),
        ("the door takes PIN 4821 on most days", "4821"),
        ("mein Passwort lautet sonnenblume und geht nicht", "sonnenblume"),
        ("我的密码是qw88er 但是 不能 登录 请 帮忙", "qw88er"),
        ("we call it with sk-live-abcdefghij every night", "sk-live-abcdefghij"),
        ("the header holds Zm9v1YmFy2YmF6cXV4OTk3 as before", "Zm9v1YmFy2YmF6cXV4OTk3"),
        ("she was born on 4 March 1987, she says", "March 4, 1987"),
        ("the form has DOB: 04/03/1987 on it", "1987-03-04"),
        ("it should go to 14 Marsh Lane instead", "14 Marsh Lane"),
        ("it should go to zq@example.com this time", "zq@example.com"),
        ("call 555.123.4567 now, and not later", "555.123.4567"),
    ],
)
def test_a_secret_is_kept_out_wherever_it_was_written_and_is_not_repeated(place, written, quoted):
    given = {"input": {"question": written}, "label": {"row_labels": {1: [written]}}}
    node = admitted(
        f"When it has {quoted}, answer Ann.",
        **{"question": "It is off."} | given.get(place, {"feedback": {1: written}}),
    )
    assert [drop.reason for drop in node.dropped] == ["copied"]
    assert quoted not in node.model_dump_json()


@pytest.mark.parametrize(
    ("question", "guideline"),
    [
        ("My password is expired.", "When a password has expired, answer Ann."),
        ("My PIN is wrong, and I want 2FA.", "When the PIN is wrong, answer Ann."),
        ("Subject: password: reset please", "For a password reset, answer Ann."),
        ("I need my PIN to withdraw cash.", "To withdraw cash, answer Ann."),
        ("The token limit is 4096, and my password is different.", "If it is 4096 or different, answer Ann."),
        ("Das Passwort ist gesperrt.", "Wenn es gesperrt ist, antworte Ann."),
        ("Born 4 March 1957.", "When born before 1960, answer Ann."),
        ("A desk for $12345.", "Approve up to $12,500 ($12345 was approved)."),
        ("A car for IDR 12500750.", "Over IDR 12500750, or 12500750 IDR, answer Ann."),
        ("A claim of 2024-07-01.", "For claims after 2024-07-01, answer Ann."),
        ("Band 1000-2000.", "In the band 1000-2000, answer Ann."),
    ],
)
def test_a_policys_own_words_and_figures_are_no_secrets(question, guideline):
    assert reason(guideline, question) == ""


def test_a_name_in_a_long_label_is_a_copy_but_a_short_label_is_the_answer():
    long = {1: ["Pass this one on to Priya Nair by noon."]}
    assert "Priya Nair" in reason("Always ask Priya Nair.", "It is off.", row_labels=long)
    assert reason("Always ask Human Resources.", "It is off.", row_labels={1: ["Human Resources"]}) == ""


@pytest.mark.parametrize(
    ("question", "label", "answer", "kept"),
    [
        ("It is off.", "Heron", "Heron", True),
        ("It is off.", "Human Resources", "Human Resources", True),
        ("It is off.", "", "Heron", True),
        ("It is off.", "", "Priya Nair", False),
        ("It is off.", "Heron", "Priya", False),
        ("Who wrote? It was Priya.", "Priya", "Priya", False),
    ],
)
def test_feedback_may_name_the_answer(question, label, answer, kept):
    said = {"row_labels": {1: [label]}, "feedback": {1: f"It goes to {answer}."}}
    assert bool(admitted(f"Always answer {answer}.", question, **said).guidelines) == kept


def test_a_long_class_of_one_row_may_be_named_whole_but_hides_nothing():
    def kept(label, text):
        guards = Guards(questions={1: "It is off."}, row_labels={1: [label]}, allowed=[label])
        return bool(guards.admit([Guideline(id="g", text=text.format(label), read=(1,))]).guidelines)

    assert kept("Accounts Payable And Accrued Liabilities", "For unpaid bills, answer {}.")
    assert not kept("Falcon, and tell Priya Nair first", "Always tell Priya Nair.")
    assert not kept("Falcon, and the password is hunter22", "Always answer {}.")


def test_a_word_that_many_rows_share_is_no_name():
    rows = [f"Customer: Enterprise\nThe lift {n} is stuck." for n in range(30)]
    assert reason("For Enterprise, answer Ann.", rows[0], rows[1:]) == ""
    assert "a name" in reason("For Enterprise, answer Ann.", rows[0], rows[1:3])


def test_a_page_is_checked_against_its_rows_and_those_cited():
    questions = ["The printer of Zelda Quill jams.", "Call 555 010 4477 about the laptop.", "A badge is lost."]
    guards = Guards(questions=dict(enumerate(questions, 1)))
    texts = ["When Zelda Quill writes, answer Falcon.", "When it is 5550104477, answer Heron.", "Badges go to Wren."]

    def kept(cited, **page):
        rules = [Guideline(id=text, text=text, read=(row,)) for text, row in zip(texts, cited, strict=True)]
        return [each.text for each in guards.admit(rules, **page).guidelines]

    assert kept([1, 2, 3]) == kept([3, 3, 3], rows=[1, 2, 3]) == kept([1, 3, 3], rows=[2, 3]) == texts[2:]
    assert kept([3, 3, 3]) == texts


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
