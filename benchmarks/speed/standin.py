"""A stand-in model for any task that sorts messages into labels, and generated rows for it.

    Server(Sorter(labels), latency=0.5)

It answers by word overlap with whatever its prompt teaches, be that guidelines, instructions or demonstrations, so
FGT, GEPA and MIPROv2 can all improve it. It slips on one question in ten whatever it is told. Its replies have about
a chat model's length, and its merges forget and garble a few guidelines. Its scores say nothing about a real model.
"""

import functools
import itertools
import json
import random
import re
import zlib
from collections import Counter

_TOPICS = {
    "Falcon": ("printer", "scanner", "projector"),
    "Heron": ("laptop", "keyboard", "docking station"),
    "Osprey": ("badge", "turnstile", "locker"),
    "Kestrel": ("payslip", "invoice", "expense claim"),
    "Plover": ("headset", "webcam", "voicemail"),
    "Wren": ("router", "firewall", "wireless network"),
    "Swift": ("password", "mailbox", "calendar"),
}
TEAMS = list(_TOPICS)
_TROUBLES = ("is not working", "has a problem again", "needs some help", "has not been right since today")
_COMMON = frozenset(
    """about after again also been before being cannot could does doing done from have help here into just know like
    make more much need needs only please problem right should since some still tell than that their them then there
    these they this today very want were what when where which while will with working would your""".split()  # noqa: SIM905
)
_RULES = (
    "When a message speaks of {cues}, answer {label}, even if the writer also describes how the trouble began.",
    "If the writer's main concern is {cues}, choose {label}; greetings and complaints about delay change nothing.",
    "When {cues} is what the person wants explained or put right, answer {label} whatever the tone of the request.",
    "If a request turns on {cues}, answer {label}, since that class covers both questions and reports of a fault.",
)
_CONTRAST = "When a message speaks of {cues}, do not answer {other}: a shared word is weak evidence, so answer {label}."
_WORKING = (
    "First I read the message to find what the writer wants done. Its main words are: {words}. Next I compared them "
    "with each class, and with any guidance that I was given, setting aside greetings and background. Several classes "
    "share some of this vocabulary, so I looked for the one that explains the whole request and not only a part of it. "
    "On balance {label} fits best, and nothing else in the message points away from it."
)
_REVIEW = (
    "The model picked out the words {words} and weighed them against the classes. The label is {label}, which shows "
    "that this task files such requests by their subject and not by their tone. That convention cannot be guessed "
    "from the names alone, so it should be stated. The deciding cue is the thing that the writer asks about."
)
_DESIGN = "Sort a request by its subject, and name the class that owns that subject."


def task_for(labels):
    return f"Sort the message into one of these classes: {', '.join(labels)}."


def tickets(n, start=0):
    """Generated rows, all different, whose subjects have arbitrary owners."""
    subjects = [(subject, team) for team, owned in _TOPICS.items() for subject in owned]
    rows = []
    for number in range(start, start + n):
        chance = random.Random(number)
        subject, team = chance.choice(subjects)
        rows.append((f"The {subject} at no. {number} {chance.choice(_TROUBLES)}.", team))
    return rows


def _chance(*texts):
    """From 0 to 99, and the same in every process."""
    return zlib.crc32("\n".join(texts).encode()) % 100


def _words(text):
    return [word for word in dict.fromkeys(re.findall(r"[a-z]{4,}", text.lower())) if word not in _COMMON]


def _fields(text):
    return dict(re.findall(r"<(\w+)>\n(.*?)\n</\1>", text, re.DOTALL)[::-1])


def _rule(words, label, other=None):
    cues = " or ".join(f"'{word}'" for word in words) or "nothing in particular"
    form = _CONTRAST if other else _RULES[_chance(cues) % len(_RULES)]
    return form.format(cues=cues, label=label, other=other)


class Sorter:
    def __init__(self, labels):
        self.labels = sorted(labels)
        self._named = [(set(_words(label)), label) for label in self.labels]
        names = "|".join(map(re.escape, sorted(labels, key=len, reverse=True)))
        self._label = re.compile(rf"(?<![\w'])(?:{names})(?![\w'])")
        self._rules_in = functools.lru_cache(maxsize=256)(self._read_rules)

    def __call__(self, messages):
        system, given = messages[0]["content"], _fields(messages[-1]["content"])
        if "`new_instruction`" in system:
            return self._reflect(messages[-1]["content"])
        wanted = list(dict.fromkeys(re.findall(r"<(\w+)>\n\{\1\}", system)))
        if not wanted:
            working, label = self._solve(messages, messages[-1]["content"].partition("\n\n")[0])
            return f"{working}\nAnswer: {label}"
        said = self._fill(wanted, messages, given)
        return "\n".join(f"<{name}>\n{said.get(name, _DESIGN)}\n</{name}>" for name in wanted)

    def _fill(self, wanted, messages, given):
        if "answer" in wanted:
            working, label = self._solve(messages, given["question"])
            return {"plan": working, "answer": label}
        if "merged" in wanted:
            return {"merged": self._merge(given["guidelines"]), "conflicts": "none"}
        if "proposed_instruction" in wanted:
            return {"proposed_instruction": self._propose(given)}
        if "drafts" in given:
            return {"guidelines": f"## Classes\n{self._merge(given['drafts'])}", "overruled": "none"}
        if "guidebook" in given:
            return dict.fromkeys(wanted, "none") | self._against_guidebook(wanted, given)
        if "rows" in given:
            return {"guidelines": f"## Classes\n{self._draft(given['rows'])}"}
        if "expected" not in given:
            return {}
        label, words = self._last_label(given["expected"]), _words(given["question"].removeprefix("question"))
        review = _REVIEW.format(words=", ".join(words), label=label)
        rules = [_rule(words[:3], label)]
        if (other := self._last_label(given["answer"])) != label:
            rules.append(_rule(words[-2:], label, other))
        guidelines = "\n".join(f"- {rule}" for rule in rules)
        verdicts = {"label_check": "sound", "blame": "responsible"}
        return {"analysis": review, "discussion": review, "guidelines": guidelines, **verdicts}

    def _against_guidebook(self, wanted, given):
        """It audits by word overlap, as it answers, and always revises the first guideline that mistakes concern."""
        numbered = re.findall(r"^G(\d+)\. (.*)$", given["guidebook"], re.MULTILINE)
        rules = [(set(_cues(text)), self._last_label(text), number) for number, text in numbered]
        if "mistakes" in given:
            first = self._draft(given["mistakes"]).splitlines()[0]
            return {"analysis": _DESIGN, "guidelines": first}
        if "misses" not in wanted:
            return {}
        lines = []
        for row in map(json.loads, given["rows"].split("\n")):
            words = _words(row["question"])
            cues, label, number = max(rules, key=lambda rule: len(rule[0].intersection(words)))
            if len(cues.intersection(words)) > 2 and label != row["label"]:
                lines.append(f"row {row['row']}: G{number} gives {label}")
        return {"misses": "\n".join(lines) or "none"}

    def _draft(self, page):
        """One guideline for each label of a page, with the eight words that are commonest in its rows alone."""
        rows = [json.loads(line) for line in page.split("\n")]
        words = [_words(row["question"]) for row in rows]
        labels, everywhere = [self._last_label(row["label"]) for row in rows], Counter(itertools.chain(*words))
        lines = []
        for label in dict.fromkeys(labels):
            own = [at for at, each in enumerate(labels) if each == label]
            counts = Counter(word for at in own for word in words[at])
            cues = Counter({word: 2 * count - everywhere[word] for word, count in counts.items()})
            best = [cue for cue, count in cues.most_common(8) if count > 0]
            lines.append(f"- {_rule(best, label)} {[rows[at]['row'] for at in own[:10]]}")
        return "\n".join(lines)

    def _last_label(self, text):
        return (self._label.findall(text) or self.labels)[-1]

    def _read_rules(self, text):
        return [(set(cues), self._last_label(line)) for line in text.splitlines() if (cues := _cues(line))]

    def _solve(self, messages, question):
        shown = [_fields(each["content"]) for each in messages[1:-1]]
        pairs = zip(shown[::2], shown[1::2], strict=True)
        taught = [(set(_words(asked["question"])), said["answer"].strip()) for asked, said in pairs]
        words = _words(question)
        known = [*self._rules_in(messages[0]["content"]), *taught, *self._named]
        cues, label = max(known, key=lambda rule: len(rule[0].intersection(words)))
        if not cues.intersection(words) or _chance("slip", question) < 10:
            label = self.labels[_chance(question) % len(self.labels)]
        return _WORKING.format(words=", ".join(words), label=label), label

    def _merge(self, numbered):
        """One guideline a label, with its eight commonest cues."""
        groups = {}
        for number, text in re.findall(r"^(\d+)\. (.*?)(?: \{.*)?$", numbered, re.MULTILINE):
            if _chance("forget", text, number) >= 3:
                groups.setdefault(self._last_label(text), []).append((int(number), text))
        lines = []
        for label, members in groups.items():
            cues = Counter(cue for _, text in members for cue in _cues(text))
            garbled = _chance("garble", numbered[:200], label) < 1
            named = self.labels[self.labels.index(label) - 1] if garbled else label
            alone = len(members) == 1 and not garbled
            text = members[0][1] if alone else _rule([cue for cue, _ in cues.most_common(8)], named)
            lines.append(f"- {text} {[number for number, _ in members]}")
        return "\n".join(lines)

    def _reflect(self, asked):
        """GEPA's reflection: keep the instruction, and add a rule for each example shown."""
        _, instruction, examples = re.split(r"\[\[ ## \w+ ## \]\]\n", asked)
        lines = instruction.strip().splitlines()
        for example in json.JSONDecoder().raw_decode(examples)[0]:
            lines.append(f"- {_rule(_words(example['Inputs']['question'])[:3], self._last_label(example['Feedback']))}")
        return json.dumps({"new_instruction": "\n".join(dict.fromkeys(lines))})

    def _propose(self, given):
        """MIPROv2's proposal: the instruction, and a rule for each demonstration shown."""
        shown = re.findall(r"Question: (.*?)\n.*?Answer: (\S+)", given.get("task_demos", ""), re.DOTALL)
        rules = [f"- {_rule(_words(question)[:3], label)}" for question, label in shown]
        return "\n".join([given["basic_instruction"], *rules])


def _cues(rule):
    return re.findall(r"(?<!\w)'([a-z]+)'", rule)
