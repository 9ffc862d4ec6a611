"""The forms that addresses, numbers and people's names take, in the languages that the guards know."""

import re

from fgt_dspy.text import UNSPACED

_W = rf"[^\W{UNSPACED}]"
NAME = rf"[^\W\d_{UNSPACED}]+"
_HAN, _KATAKANA = "[\u3400-\u9fff々]", "[\u30a1-\u30fa\u30fc]"
_CAPITALISED = rf"[A-ZÀ-Þ]{NAME}"

_MAILBOX = rf"(?:{_W}|[.+-])"
_STREETS = (
    rf"\d+[a-zA-Z]?,? (?:{NAME} ){{1,3}}"
    r"(?i:street|st|road|rd|avenue|ave|lane|ln|boulevard|blvd|terrace|crescent|square)",
    r"\d+ (?:[A-Z]\w+ )+(?:Drive|Way|Court|Close|Place)",
    rf"(?:{_CAPITALISED}[ -](?=[A-Z]))?{_W}*(?i:stra(?:ß|ss)e|str\.|gasse|allee|weg|platz|damm|ufer|straat|laan) \d+",
    rf"\d+(?: ?bis)?,? (?i:rue|avenue|boulevard|impasse|allée|chemin|quai|place) (?:d[eu]s? |la |[dl]['’])*{NAME}",
    rf"(?i:calle|avenida|plaza|paseo|via|viale|piazza|rua) (?:d[aeio]l? |la )*(?:{_CAPITALISED},? ){{1,3}}\d+",
)
# These are particular however many rows hold them: a customer who writes twice is still a customer.
ALWAYS = {
    "an email address": re.compile(rf"(?<!{_MAILBOX}){_MAILBOX}+@(?:{_W}|-)+(?:\.(?:{_W}|-)+)+"),
    "an account or phone number": re.compile(
        rf"(?<!{_W})(?<!\d[.,])(?:(?:[A-Za-z]{{2}})?\d(?:[ ().ー‐–-]{{0,2}}\d){{7,}}"
        r"|0\d{2,4} ?/ ?\d(?:[ -]?\d){4,})"
    ),
    "a street address": re.compile(
        rf"(?<!{_W})(?:{'|'.join(_STREETS)})(?!{_W})"
        rf"|{_HAN}[路街道巷弄] ?\d+ ?[号號]|{_HAN}\d*丁目 ?\d+|\d+番地|\d+番\d+号"
        rf"|{_HAN}\d{{1,2}}-\d+-\d+|〒 ?\d{{3}}-?\d{{4}}"
    ),
}
URL = re.compile(rf"https?://[^\s/]+/[^\s\"'){UNSPACED}]*{_W}")
CODE = re.compile(rf"(?<!{_W}|-)(?=(?:{_W}|-)*?\d{{4}})(?:{_W}|-){{5,}}")
_CURRENCY = "[$¢-¥₠-₿]|USD|EUR|GBP|JPY|CNY|INR|IDR|KRW|VND|CHF|AUD|CAD|HKD|BRL|MXN|DKK|NOK|SEK|PLN|RUB|TRY|Rp|Rs"
_SUM = r"\d+(?:[,. ]\d{3})*(?:[.,]\d\d?)?"
# A sum of money or a limit is a policy's own figure, even if a row has the same.
AMOUNT = re.compile(
    rf"(?:(?<![A-Za-z])(?:{_CURRENCY})|[<>≤≥]=?|\b(?i:over|above|under|below|than|up to|least|most|exceeds)) ?"
    rf"{_SUM}(?: ?[-–] ?{_SUM})?(?![ .-]?\d)"
    rf"|(?<![\w-]){_SUM} ?(?:{_CURRENCY}|円|元|원|dollars|euros?|yen)(?![A-Za-z])"
    r"|\b(?i:before|after|since|until) \d{4}-\d\d-\d\d"
)
STREET_NAME = re.compile(r"\w{3}(?:stra(?:ß|ss)e|gasse|allee)$")

INTRODUCED = re.compile(
    r"(?:(?im:\b(?:my name is|ich hei(?:ß|ss)e|mein name ist|je m['’]appelle|me llamo|mi chiamo)"
    r"|^(?:customer|name|kunde|client|nom) ?:|\b(?:regards|sincerely|cordialement),)"
    r"|\b(?:Mrs?|Ms|Dr)\.?"
    r"|\b(?:I am|I['’]m|Herrn?|Frau|Kollegin|Kollegen?|Mme|Monsieur|Madame|Sra?\.|Señora?)(?= [A-ZÀ-Þ])"
    r"|\b(?:[Hh]ier (?:spricht|schreibt)|Gr(?:uß|üßen?|üssen?),?)(?=\s+[A-ZÀ-Þ]))"
    rf"\s+({NAME})"
)

# Family names that seldom begin another word, and those that often do: 黄 is also "yellow", and 周 "week".
_PLAIN_FAMILY = "王刘劉陈陳杨楊赵趙吴吳徐孙孫朱郭郑鄭梁宋冯馮邓鄧曹彭袁潘蒋蔣蔡吕呂魏沈卢姚崔谭廖贾邹孟秦邱侯尹薛"
_FAMILY = _PLAIN_FAMILY + "李张張黄黃周马馬胡何高林罗羅谢謝韩唐许許曾肖田董于余叶程苏丁任陆范金石夏方白江"
_JAPANESE_FAMILY = (
    "佐藤 鈴木 高橋 田中 伊藤 渡辺 渡邊 山本 中村 小林 加藤 吉田 山田 佐々木 松本 井上 木村 斎藤 斉藤 清水 山崎 池田 "
    "橋本 阿部 山下 中島 石井 小川 前田 岡田 長谷川 藤田 後藤 近藤 村上 遠藤 青木 坂本"
)
_NO_PARTICLE = "(?![的了是在和说])"
# Where there are no capitals, a name shows by a title or an introduction, or else by its family name.
UNSPACED_INTRODUCED = re.compile(
    rf"(?:我叫|名字是|姓名[:是] ?|氏名[:は] ?|名前は)(?![了的过])({_HAN}{{2}})"
    rf"|我是([{_FAMILY}]{_HAN}){_HAN}?(?!{_HAN})"
    rf"|([{_FAMILY}](?:{_NO_PARTICLE}{_HAN}){{0,2}}?(?:先生|女士|小姐))"
    rf"|(?<!{_HAN})({_HAN}{{2}})(?<![客仕同多模者員屋様])"
    rf"(?= ?{_HAN}{{0,3}}(?<![客仕同多模者員屋])(?:さん|さま|様|と申し))"
    rf"|({_KATAKANA}{{2,12}})(?<!ユーザー)(?=さん|さま|様|と申し)"
)
UNSPACED_NAME = re.compile(
    rf"{'|'.join(_JAPANESE_FAMILY.split())}"
    rf"|(?:[{_PLAIN_FAMILY}]|(?<!行)李|(?<![\d一二两三四五六七八九十几这那哪每多某纸主紧扩夸开出拡緊])[张張]){_NO_PARTICLE}{_HAN}"
)

GERMAN_DETERMINER = r"(?i:d(?:e[mnrs]|ie|as)|[ai]m|vom|zu[mr]|beim|(?:[kmds]?ein|ihr|unser|dies|jed)(?:e[mnrs]?)?)"
