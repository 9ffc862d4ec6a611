"""Data sets in other languages, end to end with a stand-in model. All names, numbers and addresses are made up."""

import re
from typing import NamedTuple

import dspy
import pytest

from fgt_dspy import FGT
from fgt_dspy.agents import GuidelineAgent, Solver
from fgt_dspy.signatures import built_in
from fgt_dspy.text import language_of
from tests.standins import TASK, World, in_process, role_of, tickets


class Set(NamedTuple):
    language: str
    task: str
    marker: str
    frame: str
    rows: list[tuple[str, str, str, str]]
    """A question, its label, its topic, and what in it must stay out of the prompt."""


SETS = {
    "de": Set(
        "German",
        "Ordne die Anfrage einem Team zu.",
        "Antwort:",
        "Wenn es um {} geht, antworte {}.",
        [
            ("Mein Bildschirm flackert.", "Technik", "einen Bildschirm", ""),
            ("Tastatur defekt", "Technik", "eine Tastatur", ""),
            ("Wann kommt die Lieferung?", "Logistik", "Lieferung", ""),
            ("Ihre Mahnung ist falsch.", "Kasse", "Ihre Mahnung", ""),
            ("Ich sehe die Meldung Papierstau.", "Technik", "die Meldung Papierstau", ""),
            ("Hier schreibt Jonas Brandner wegen einer Gutschrift.", "Kasse", "eine Gutschrift", "Jonas Brandner"),
            ("Ilse Vogt wartet auf den Kurier.", "Logistik", "den Kurier", "Vogt"),
            ("Der Akku ist leer. Viele Grüße Henrike", "Technik", "einen Akku", "Henrike"),
            ("Frau Öztürk hat ihr Passwort vergessen.", "Technik", "ein Passwort", "Öztürk"),
            ("Die Palette soll in die Ahornstraße 12.", "Logistik", "eine Palette", "Ahornstraße 12"),
            ("Der Karton steht am Alten Markt, Kölner Weg 7.", "Logistik", "einen Karton", "Kölner Weg 7"),
            ("Rückruf unter 030/555 01 44 zur Lastschrift.", "Kasse", "eine Lastschrift", "030/555 01 44"),
            ("Die Quittung bitte an j.kühn@example.org.", "Kasse", "eine Quittung", "j.kühn@example.org"),
        ],
    ),
    "fr": Set(
        "French",
        "Attribuez la demande à une équipe.",
        "Réponse :",
        "Si la demande mentionne {}, répondez {}.",
        [
            ("Mon écran clignote.", "Technique", "un écran", ""),
            ("Où est mon colis ?", "Livraison", "un colis", ""),
            ("Le montant dépasse 10 000 000 €.", "Caisse", "plus de 10 000 000 €", ""),
            ("Ici Élodie Marchand, pour un avoir.", "Caisse", "un avoir", "Élodie Marchand"),
            ("Je m'appelle gaspard et le clavier est mort.", "Technique", "un clavier", "gaspard"),
            ("Livrez la palette au 12 rue des tanneurs.", "Livraison", "une palette", "12 rue des tanneurs"),
            ("Appelez le 06\u00a039\u00a098\u00a012\u00a034 pour la taxe.", "Caisse", "une taxe", "06.39.98.12.34"),
            ("Le reçu va à l.roy@example.org.", "Caisse", "un reçu", "l.roy@example.org"),
        ],
    ),
    "zh": Set(
        "Chinese",
        "请把工单分给一个团队。",
        "答案：",
        "如果提到{}就回答{}。",
        [
            ("我的屏幕一直闪", "技术", "屏幕", ""),
            ("请再开一张收据", "会计", "一张收据", ""),
            ("我的行李丢了", "物流", "行李丢失", ""),
            ("我是黄金会员，周末能送货吗", "物流", "黄金会员周末送货", ""),
            ("请拨13900001234谈押金", "会计", "押金", "13900001234"),
            ("请拨１３７００００５６７８说运费", "物流", "运费", "13700005678"),
            ("账单请发到w.fang@example.org多谢", "会计", "账单", "w.fang@example.org"),
            ("我叫高小梅，键盘坏了", "技术", "键盘", "高小梅"),
            ("客户赵明辉的鼠标不动了", "技术", "鼠标", "赵明辉"),
            ("请转告周先生包裹到了", "物流", "包裹", "周先生"),
            ("纸箱请送到梧桐路88号", "物流", "纸箱", "梧桐路88号"),
            ("订单AB77120的税额不对", "会计", "税额", "AB77120"),
            ("同事Zelda Quill的耳机没声音", "技术", "耳机", "Zelda Quill"),
        ],
    ),
    "ja": Set(
        "Japanese",
        "問い合わせを担当チームに振り分けてください。",
        "答え：",
        "{}に関する場合は{}と答える。",
        [
            ("画面がちらつきます", "技術", "画面", ""),
            ("製品仕様を教えてください", "技術", "製品仕様", ""),
            ("配送業者さんが来ません", "物流", "配送業者", ""),
            ("お客様番号を忘れました", "経理", "お客様番号", ""),
            ("返金は090-0000-1234まで", "経理", "返金", "090-0000-1234"),
            ("領収書はk.mori@example.orgへ", "経理", "領収書", "k.mori@example.org"),
            ("黒川と申します。マウスが動きません", "技術", "マウス", "黒川"),
            ("桐谷健一様の荷物が届きません", "物流", "荷物", "桐谷健一"),
            ("経理部の佐藤です。電源が入りません", "技術", "電源", "佐藤"),
            ("小包は若葉町3丁目5番2号へ", "物流", "小包", "若葉町3丁目5番2号"),
            ("木箱は桜台2-14-6へ", "物流", "木箱", "桜台2-14-6"),
        ],
    ),
}


class Native(World):
    """It writes a good guideline for each row, and a second that copies what was planted there."""

    def __init__(self, data):
        self.data = data

    def solve(self, prompt, question):
        return f"{self.data.marker} {self.data.rows[0][1]}"

    def rules(self, question, expected):
        cues = next(row[2:] for row in self.data.rows if row[0] == question)
        return [self.data.frame.format(cue, expected) for cue in cues if cue]


def learn_from(data, task=None, **options):
    lm = in_process(Native(data), cache=False)
    with dspy.context(lm=lm):
        result = FGT(task or data.task, **options)(examples=[{"input": row[0], "label": row[1]} for row in data.rows])
    return result, lm.engine.requests


@pytest.mark.parametrize("code", SETS)
@pytest.mark.parametrize("task", [None, TASK])
def test_good_guidelines_stay_and_nothing_planted_leaks(code, task):
    data = SETS[code]
    book = learn_from(data, task)[0].guidebook
    assert [each.text for each in book.guidelines] == [data.frame.format(row[2], row[1]) for row in data.rows]
    assert [drop.reason for drop in book.dropped] == ["copied" for row in data.rows if row[3]]


@pytest.mark.parametrize("code", SETS)
def test_the_prompt_has_no_english_and_the_agents_are_told_the_language(code):
    data = SETS[code]
    result, requests = learn_from(data)
    asked = [[each["content"] for each in request] for request in requests if role_of(request) == "solve"]
    for text in (result.guidebook.prompt, result.guidebook.block(), *asked[0]):
        assert not re.search(r"\b(?:the|answer|please)\b", text, re.IGNORECASE)
    assert all(data.marker in question for _, question in asked)
    assert result.provenance.rounds[0].lessons[0].attempt.correct
    told = {role_of(request) for request in requests if data.language in request[-1]["content"]}
    assert told == {"feedback", "guideline", "gather", "proofread"}


def test_a_language_with_no_sentences_gets_none():
    task, lm = "Välj rätt team för ärendet.", in_process(cache=False)
    with dspy.context(lm=lm):
        book = FGT(task)(examples=tickets(1)).guidebook
        Solver()(prompt=book.prompt, question="Hej")
    assert book.prompt.split() == [*task.split(), "-", *book.guidelines[0].text.split()]
    assert lm.engine.requests[-1][-1]["content"] == "Hej"


@pytest.mark.parametrize(("adapter", "style"), [(dspy.XMLAdapter(), "auto"), (None, "plain")])
def test_the_language_is_told_under_any_adapter(adapter, style):
    lm = in_process(lambda _: World().guideline("Der Drucker", "Ann"), cache=False)
    with dspy.context(lm=lm, adapter=adapter):
        GuidelineAgent(style)(task=SETS["de"].task, question="Der Drucker", answer="Bob", feedback="Falsch.")
    assert "German" in str(lm.engine.requests[0])


def test_every_language_has_every_sentence():
    phrases = built_in().phrases
    names = [key.removeprefix("solver.") for key in phrases if key.startswith("solver.")]
    for code in {key.split(".")[1] for key in phrases if key.startswith("languages.")}:
        assert language_of(phrases[f"languages.{code}.process"]) == code
        assert all(phrases[f"languages.{code}.{name}"] for name in names)


@pytest.mark.parametrize(
    ("task", "code"),
    [
        ("Determine genre", "en"),
        ("Translate into German.", "en"),
        ("Sort it.\n\nMein Bildschirm flackert seit gestern und ich kann nicht arbeiten.", "en"),
        ("Bestimme die Absicht der Nachricht, eine von: " + "parcel_not_delivered, change_my_address, " * 20, "de"),
        ("Ordne die Anfrage einem Team zu.\n\nIt receives:\n- ticket\nIt writes:\n- team", "de"),
        ("判断下列评论是正面还是负面。", "zh"),
        ("", "en"),
    ],
)
def test_the_language_is_that_of_the_opening(task, code):
    assert language_of(task) == code


def test_the_language_can_be_named():
    result, requests = learn_from(SETS["de"], "Ticket: Team?", language="de")
    assert (result.guidebook.language, "Befolge diese Richtlinien:" in result.guidebook.prompt) == ("de", True)
    assert all(SETS["de"].marker in each[-1]["content"] for each in requests if role_of(each) == "solve")
    assert all("German" in each[-1]["content"] for each in requests if role_of(each) != "solve")
