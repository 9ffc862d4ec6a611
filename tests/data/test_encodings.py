import pytest

from fgt_dspy.data import Columns
from fgt_dspy.errors import InputError

from .forms import PAIRS, as_csv, pairs

TEXTS = {
    "french": ["Le vélo est arrivé cassé", "Où est la facture de février ?", "J'aimerais être remboursé"],
    "german": ["Der Schlüssel fehlt", "Die Lieferung kam zu spät", "Viele Grüße aus Köln"],
    "greek": ["Το ποδήλατο έφτασε σπασμένο", "Πού είναι η παραγγελία μου;", "Θέλω να αλλάξω τη διεύθυνση"],
    "hebrew": ["האופניים הגיעו שבורים", "איפה ההזמנה שלי?", "אני רוצה לשנות את הכתובת"],
    "arabic": ["وصلت الدراجة مكسورة", "أين طلبي؟", "أريد تغيير العنوان"],
    "english": ["It’s £12 too much", "They wrote “soon”", "Ask at the café"],
    "polish": ["Rower przyjechał uszkodzony", "Gdzie jest moja książka?", "Proszę o szybką odpowiedź"],
    "czech": ["Kolo přišlo rozbité", "Kde je můj balíček?", "Děkuji za odpověď"],
    "turkish": ["Bisiklet kırık geldi", "Siparişim nerede?", "Adresimi değiştirmek istiyorum"],
    "japanese": ["自転車が壊れていました", "請求書はどこですか", "住所を変更したいです"],
    "russian": ["Велосипед сломан", "Где мой заказ?"],
}


def saved(language, encoding):
    return as_csv([("text", "label"), *((text, "a") for text in TEXTS[language])]).encode(encoding)


@pytest.mark.parametrize(
    ("language", "encoding"),
    [
        *((language, "cp1252") for language in ("french", "german", "english")),
        *((language, "mac-roman") for language in ("french", "german")),
        *((language, "cp1250") for language in ("polish", "czech")),
        ("polish", "iso8859-2"),
        ("turkish", "cp1254"),
        ("japanese", "cp932"),
        ("japanese", "euc-jp"),
        ("russian", "cp1251"),
        ("greek", "cp1253"),
        ("hebrew", "cp1255"),
        ("arabic", "cp1256"),
    ],
)
def test_legacy_encodings_are_read_and_named(read, language, encoding):
    data = read(saved(language, encoding))
    assert [row.input for row in data] == TEXTS[language]
    [warning] = data.warnings
    named = warning.partition(" as ")[2].partition(",")[0]
    assert saved(language, named) == saved(language, encoding)


def test_a_short_western_file(read):
    assert pairs(read(as_csv().encode("cp1252"))) == PAIRS
    for text in ("crème", "Größe"):
        assert pairs(read(f"text,label\n{text},a\n".encode("cp1252"))) == [(text, "a")]


def test_a_named_encoding_is_used_without_a_warning(read):
    content = saved("russian", "cp1251")
    assert "--encoding" in read(content).warnings[0]
    for data in (read(content, encoding="cp1251"), read(content, Columns(encoding="windows-1251"))):
        assert ([row.input for row in data], data.warnings) == (TEXTS["russian"], [])


@pytest.mark.parametrize(
    ("encoding", "message"), [("utf-8", "not text in utf-8, at line 2"), ("hex", "no encoding"), ("x", "no encoding")]
)
def test_a_wrong_encoding_is_refused(read, encoding, message):
    with pytest.raises(InputError, match=message):
        read(saved("french", "cp1252"), encoding=encoding)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_only_accent_may_come_late(read, encoding):
    content = "text,label\n" + f"{'The parcel is late again. ' * 400},a\n" * 25 + "Ask at the café,b\n"
    assert read(content.encode(encoding)).rows[-1].input == "Ask at the café"


def test_text_with_control_codes_is_still_text(read):
    assert pairs(read("text,label\n\x1b[31mred\x1b[0m,a\n\x1a")) == [("\x1b[31mred\x1b[0m", "a")]
    assert pairs(read(as_csv().replace("Reset", "Re\0set"))) == PAIRS
