"""What each pin was made from: its rows, and what the stand-in says about them. Only `record.py` reads this."""

import re
from collections import Counter

from tests.evaluation.standins import Lab
from tests.server import context_overflow, cut_off
from tests.standins import OWNERS, RULE, fields_of, rule, tagged, tickets


class Scripted(Lab):
    """`says` has an agent's replies to a question, in turn. `merges` has the reply to lists that hold a text."""

    def __init__(self, rows=(), merges=None, longest=99, clash=()):
        self.says = {row["input"]: row for row in rows}
        self.merges, self.longest, self.clash, self.tries = merges or {}, longest, clash, Counter()

    def __call__(self, messages):
        system, asked = messages[0]["content"], messages[-1]["content"]
        if re.search("1. `(ticket|item)`", system):
            return self.step(system, asked)
        if system.startswith("Copy the rules"):
            return "\n".join(f"- {text}" for text in re.findall(r"\d\. (.*)", asked)[:3])
        if system.startswith(("Say in one", "Turn the feedback into one")):
            item, owner = re.findall(r"(?:The |noun is \")(\w+)(?: on|\")", asked)[-1], re.findall(OWNER, asked)[-1]
            reason = f'The key noun is "{item}", so the answer is {owner}.'
            return reason if system.startswith("Say") else rule(item, owner)
        return super().__call__(messages)

    def step(self, system, asked):
        given = next(iter(fields_of(asked).values()))
        if "`team`" not in system:
            return tagged(item=given.split()[1])
        team = self.solve(system, given).split()[-1]
        if "`pace`" in system:
            return tagged(team=team, pace="Later")
        return tagged(plan="Look it up.", team=team) if "`plan`" in system else tagged(team=team)

    def solve(self, prompt, question):
        known = [item for item, _ in RULE.findall(prompt)]
        if self.clash and "cable" in question and all(item in known for item in self.clash):
            return "Answer: Wren"
        said = next((row["solve"] for text, row in self.says.items() if text in question and "solve" in row), None)
        return said or f"I have {len(known)} rules. {super().solve(prompt, question)}"

    def feedback(self, question, expected, task, **_):
        check = self.says.get(question, {}).get("check", "sound")
        blame = "responsible" if "team" in task.partition("It writes")[2] else "blameless"
        return tagged(analysis=f"It belongs to {expected}.", blame=blame, label_check=check)

    def guideline(self, question, expected, answer, **_):
        row = self.says.get(question, {})
        if row.get("late") and "I have 0" in answer:
            return tagged(discussion="Unclear.", design="Wait.", guidelines="none")
        self.tries[question] += 1
        item = re.search(r"(\w+)(?: on floor|\W*$)", question)
        replies = row.get("says") or [f"- {rule(item[1], expected.split()[-1])}"]
        said = replies[min(self.tries[question], len(replies)) - 1]
        return tagged(discussion="Seen.", design="Say it.", guidelines=said) if isinstance(said, str) else said

    def gather(self, guidelines, **_):
        texts = re.findall(r"^\d+\. (.*)$", guidelines, re.MULTILINE)
        if len(texts) > self.longest:
            return context_overflow()
        if said := self.merges.get((texts[0], len(texts))):
            return said if "<merged>" in said else tagged(merged=said, conflicts="none")
        return super().gather(guidelines)


class Misled(Lab):
    """Its drafts give printers to Wren, until a repair puts that right."""

    def draft(self, rows, **fields):
        return super().draft(rows, **fields).replace(rule("printer", "Falcon"), rule("printer", "Wren"))


OWNER = "|".join(OWNERS.values())


def row(text, label, *says, **more):
    return {"input": text, "label": label, "says": says, **more}


def about(item, label, *says, floor=1, **more):
    return row(f"The {item} on floor {floor} is broken.", label, *says, **more)


def many(item, label, count, floor=50):
    return [about(item, label, floor=floor + n) for n in range(count)]


def pairs(*cases):
    """With k=2, each (first rule, second rule, merge's reply) is one merge of the lowest level."""
    rows = [
        about("desk", (re.findall(OWNER, text) or ["Wren"])[0], text, floor=2 * n + side)
        for n, case in enumerate(cases)
        for side, text in enumerate(case[:2])
    ]
    return {"train": rows, "k": 2, "model": {"merges": {(first, 2): reply for first, _, reply in cases}}}


def spoken(*rules):
    return [about("desk", (re.findall(OWNER, text) or ["Wren"])[0], text, floor=n) for n, text in enumerate(rules)]


LONG = "the lamp over my desk hums and then goes dark for a while"
COPYING = [
    row("Write to ola@example.org about toner.", "Falcon", "When mail comes from ola@example.org, answer Falcon."),
    row("Ring 5550 1234 about the dock.", "Heron", "When the caller is 5550 1234, answer Heron."),
    row("Dial 555 0123 for the lift.", "Heron", "When the lift line 555 0123 is named, answer Heron."),
    row("Deliver to 14 mill lane today.", "Osprey", "When it goes to 14 mill lane, answer Osprey."),
    row("See https://example.org/t/zq for more.", "Wren", "When it links https://example.org/t/zq then answer Wren."),
    row("Order XK-48213 is late.", "Plover", "When the order is XK-48213, answer Plover."),
    row("Form HR-2210 is lost.", "Plover", "When form HR-2210 is lost, answer Plover."),
    row("Form HR-2210 needs a stamp.", "Plover", "When a form needs a stamp, answer Plover."),
    row("Tessa Quill lost a key.", "Osprey", "Tessa Quill always goes to Osprey."),
    row("my name is bram and the fan is loud.", "Kestrel", "When bram writes, answer Kestrel."),
    row("A chair for Odile broke.", "Kestrel", "When it is for Odile, answer Kestrel."),
    row("A visit on Tuesday needs a pass.", "Osprey", "When a visit is on Tuesday, answer Osprey."),
    row("Our Zephyr licence ran out.", "Heron", "When a Zephyr licence ends, answer Heron."),
    row("The Nimbus drive is full.", "Heron", "When the Nimbus drive fills up, answer Heron."),
    row("Is Nimbus down?", "Heron", "none"),
    row("The VPN drops.", "Wren", "When the VPN drops, answer Wren."),
    row("A quote of 20000000 came.", "Plover", "When a quote passes 20000000, answer Plover."),
    row(f"Well, {LONG}.", "Kestrel", "When the lamp over my desk hums and then goes dark, answer Kestrel."),
    row("So a tap in the third floor kitchen drips all night.", "Wren",
        "When a tap in the third floor kitchen drips all day, answer Wren."),
    row("The scanner of Ivo Brandt jams.", "Falcon", "When a scanner jams (as for Ivo Brandt), answer Falcon."),
    row("Parcel PZ-99310 is wet.", "Plover", "When a parcel is wet, such as PZ-99310, answer Plover (at once)."),
]  # fmt: skip
FOLDING = [
    *spoken(
        "When a printer is broken, answer Falcon.",
        "For broken printers, choose Falcon.",
        "When it is about a laptop, answer Heron.",
        "When it is about a laptop problem, answer Heron.",
        "Check the floor number twice.",
        "Verify the floor number twice daily.",
        "Read the whole subject line aloud.",
        "Read the whole subject line aloud only.",
        "Count open cases.",
        "Count open cases weekly together.",
        "Note which side room holds spare paper.",
        "Note which side room holds spare paper desk.",
        "When a cable runs from hall to cellar, answer Wren.",
        "When a cable runs from cellar to hall, answer Wren.",
    )
]
CONFLICTS = [
    *many("laptop", "Heron", 3), about("laptop", "Osprey"),
    *many("badge", "Osprey", 2), about("badge", "Wren"),
    about("monitor", "Falcon"), about("monitor", "Kestrel", floor=2),
    *spoken(
        "When a door sticks, answer Plover.", "When a door sticks, do not answer Plover.",
        "When a lock is stiff, oil it.", "When a lock is stiff, do not oil it.",
        "When a room is cold, wait 3 hours.", "When a room is cold, wait 5 hours.",
        "When any lamp is out, answer Heron.", "When each lamp is out, answer Wren.",
        "Choose Heron only when sure.", "Choose Wren only when sure.",
    ),
]  # fmt: skip
SUSPECTS = [
    *tickets(6),
    about("kettle", "Wren"), about("kettle", "Wren"), about("kettle", "Heron"),
    about("fridge", "Wren"), about("fridge", "Heron"),
    about("sofa", "Heron", check="doubtful"), about("toner", "Falcon", check="doubtful"),
    about("blind", "Plover", feedback="Blinds belong to Plover."),
]  # fmt: skip
MERGES = pairs(
    (rule("printer", "Falcon"), rule("toner", "Falcon"), "- When a printer or toner is named, answer Falcon. [1, 2]"),
    (rule("laptop", "Heron"), rule("badge", "Osprey"), f"- {rule('laptop', 'Heron')} [1]\n- Be polite to everyone."),
    (rule("mouse", "Heron"), rule("dock", "Heron"), "- For a mouse or a dock, answer Wren. [1, 2]"),
    (rule("lamp", "Kestrel"), rule("fan", "Plover"), "- For a lamp or a fan, answer Kestrel. [1, 2]"),
    (rule("sofa", "Plover"), rule("rug", "Plover"), "- For a sofa or a rug, never answer Plover. [1, 2]"),
    ("Escalate after 3 days.", "Log each call.", "- Escalate after 4 days. [1]\n- Log each call. [2]"),
    (rule("door", "Osprey"), rule("tap", "Wren"), f"- {rule('tap', 'Osprey')} [1]"),
    (rule("key", "Osprey"), rule("pipe", "Wren"), "- For a key, answer Wren; for a pipe, answer Osprey. [1, 2]"),
    (rule("gate", "Osprey"), rule("sink", "Wren"), "- For a gate, answer Osprey; for a sink, answer Wren. [1, 2]"),
    ("Hold parcels 2 weeks.", "Hold letters 6 weeks.", "- Hold parcels 6 weeks, letters 2 weeks. [1-2]"),
    (rule("phone", "Plover"), rule("pager", "Plover"), "- When the ticket mentions a phone or pager, answer Plover."),
    (
        "Be brief with guests.",
        "Explain all steps.",
        tagged(merged="- Be brief with guests. [1]\n- Explain all steps. [2, 9]", conflicts="1 vs 2"),
    ),
    (
        "Greet the caller.",
        "Thank the sender.",
        tagged(merged="1. [1] Greet the caller.\n2. Thank the sender. (from 2)", conflicts="1 and 2 do not conflict"),
    ),
    ("Ask for a photo.", "Ask about warranty.", tagged(merged="", conflicts="none")),
)
TWO_CLAUSES = pairs(
    (
        "In the event of a kettle fault, answer Wren.",
        "For blinds, answer Plover.",
        "- In the event of a kettle fault, answer Wren; in the event of a blind fault, answer Plover. [1, 2]",
    ),
    *[(rule(a, "Heron"), rule(b, "Osprey"), "") for a, b in (("laptop", "badge"), ("dock", "door"), ("mouse", "key"))],
)
BAD_REPLIES = [
    *tickets(12),
    about("kettle", "Wren", "", rule("kettle", "Wren")),
    about("fridge", "Wren", cut_off("<discussion>\nThe fri"), "I'm sorry, I can't.", rule("fridge", "Wren")),
    about("sofa", "Plover", "go on and on " * 9),
    about("rug", "Plover", solve=context_overflow()),
    about(
        "lamp", "Kestrel", f"Here are the guidelines:\n1. {rule('lamp', 'Kestrel')}\n2) Ask which\n   bulb it takes."
    ),
    about("fan", "Kestrel", "**Fans**\n- **Noise**\n  - Ask how loud it is.\nLet me know if that helps."),
    about("tap", "Wren", "No guidelines are needed.", solve="<think>Answer: Heron</think>Answer: Wren"),
]
CAPPED = [
    *many("laptop", "Heron", 3), *many("dock", "Heron", 3), *many("mouse", "Heron", 2),
    *many("printer", "Falcon", 3), *many("toner", "Falcon", 1),
    about("badge", "Osprey"), *many("router", "Wren", 2), about("headset", "Plover"),
]  # fmt: skip
GAIN = [*many("laptop", "Heron", 4), *many("badge", "Osprey", 4)]
TAUGHT = [about("laptop", "Heron"), about("badge", "Osprey")]
HARMFUL = {
    "train": [*TAUGHT, *(about(item, "Wren") for item in ("toner", "paper", "ink", "tray"))],
    "validation": [
        *GAIN, *many("toner", "Falcon", 3), *many("paper", "Falcon", 2),
        *many("ink", "Falcon", 5), about("ink", "Wren", floor=9),
        *many("tray", "Falcon", 4), about("tray", "Wren", floor=9),
    ],
}  # fmt: skip
CABLES = many("cable", "Falcon", 5)
LATE = [*TAUGHT, about("router", "Wren", late=True)]
SUMS = [
    row(f"Add {n} and {n + 7}.", f"{n} + {n + 7} makes {2 * n + 7}.\n#### {2 * n + 7}", f"Add step by step, way {way}.",
        solve=f"Answer: {2 * n + 7}")
    for n, way in zip(range(11, 23), "xyz" * 4, strict=True)
]  # fmt: skip
SETS = [
    row(f"Tag note {n}: {label.replace(',', ' and')}.", label, f"When a note is about {label}, list each topic.",
        solve=said)
    for n, (label, said) in enumerate(
        [("rent, noise", "Answer: noise, rent"), ("rent", "Answer: rent"), ("noise", "Answer: noise; damp"),
         ("damp", "Answer: damp"), ("damp, rent", "Answer: rent and damp")] * 3
    )
]  # fmt: skip
FINE_COPYING = [
    row("Heute ist der Lüfter laut.", "Technik", "Wenn ein Lüfter lärmt, antworte Technik."),
    row("Acme Cloud is slow.", "Heron", "When Acme Cloud is slow, answer Heron."),
    row("Is Acme Cloud down?", "Heron", "none"),
    *(row(f"{word}, {LONG}.", "Kestrel", f"When {LONG}, answer Kestrel.") for word in ("Well", "Again")),
]
FINE_MERGES = pairs(
    (
        "Wait 3 days, then ring 2 times.",
        "Log each call.",
        "- Wait 4 days, then ring 2 times. [1]\n- Log each call. [2]",
    ),
    ("Wipe dusty glass screens softly.", "Greet the caller.", "- Wipe dusty glass."),
    ("Wipe dusty shelves.", "Sweep dusty stairs upward slowly.", "- Sweep stairs."),
    ("Label spare black cables.", "Label spare black plugs.", "- Label all spare black cables."),
    (
        "For a lost gate key, answer Osprey.",
        "For a lost gate key fob, answer Wren.",
        "- For a lost key fob, answer Wren.",
    ),
    ("Choose Heron for heavy wooden crates.", "Choose Heron for heavy wooden crates outdoors.", ""),
)
TWO_LABELS = pairs(
    (
        "When a pipe bursts, answer Wren.",
        "When a pipe drips, answer Heron.",
        "- Answer Wren only when a pipe bursts. [1, 2]",
    )
)
RATINGS = [
    row(f"The soup was {taste}, on day {n}.", label, f"When the soup is {taste}, answer {label}.")
    for n, (taste, label) in enumerate([("cold", "1"), ("cold", "1"), ("cold", "2"), *[("rich", "5")] * 3])
]
URGENT = [
    {**about(item, owner), "says": [f"- {rule(item, owner)}\n- {rule(item, pace)}"], "pace": pace}
    for item, owner, pace in [("laptop", "Heron", "Rush"), ("badge", "Osprey", "Later")] * 2
]
# The shorter of two equals goes first, and fills the room exactly.
TIED = spoken(
    "Ask which corridor leads to the room, and which stairs.",
    "Ask who rang and when they did.",
    "Log it, then file it away.",
)

RUNS = {
    "copying-shared": {"train": FINE_COPYING},
    "merges-uncited": FINE_MERGES,
    "two-labels": TWO_LABELS,
    "folding-tails": {
        "train": spoken("Count cases.", "Count cases weekly.", "Sort unread mail.", "Sort unread mail promptly.")
    },
    "ratings-merged": {
        "train": RATINGS,
        "k": 6,
        "model": {"merges": {("When the soup is cold, answer 1.", 3): "- When the soup is rich, answer 1. [3]"}},
    },
    "ratings": {"train": RATINGS},
    "size-cap-tie": {"train": TIED, "max_prompt_tokens": 50},
    "harmful-unequal": {
        "train": TAUGHT[::-1],
        "validation": [about("laptop", "Heron", floor=9), *many("badge", "Osprey", 2), *many("cable", "Falcon", 9)],
        "model": {"clash": ("badge", "laptop")},
    },
    "budget-measures-some": {
        "train": [*many("laptop", "Heron", 2, floor=1), about("badge", "Osprey"), about("router", "Wren")],
        "validation": GAIN,
        "max_calls": 13 + 8 * 4 + 4,
    },
    "copying": {"train": COPYING, "keep_terms": ["Zephyr"]},
    "folding": {"train": FOLDING},
    "conflicts": {"train": CONFLICTS},
    "suspects": {"train": SUSPECTS},
    "merges": MERGES,
    "paper-preset": MERGES | {"preset": "paper"},
    "paper-preset-suspects": {"train": SUSPECTS + COPYING[:2] + CONFLICTS[:4], "preset": "paper"},
    "bad-replies": {"train": BAD_REPLIES},
    "split-merges": {"train": tickets(12), "model": {"longest": 3}},
    "size-cap": {"train": CAPPED, "k": 20, "max_prompt_tokens": 110},
    "size-cap-deep": {"train": CAPPED, "k": 3, "max_prompt_tokens": 90},
    "staged": {"train": tickets(7), "style": "staged"},
    "plain": {"train": tickets(7), "style": "plain"},
    "no-process": {"train": tickets(3), "process": False},
    "judge": {"train": tickets(4), "validation": GAIN[3:5], "test": tickets(4, start=20), "metric": "judge"},
    "own-metric": {"train": tickets(4), "test": tickets(4, start=20), "metric": "own_metric:near"},
    "harmful": HARMFUL,
    "harmful-together": {"train": TAUGHT, "validation": GAIN[3:5] + CABLES, "model": {"clash": ("laptop", "badge")}},
    "harmful-tie": {
        "train": [*TAUGHT, about("router", "Wren")],
        "validation": CABLES + many("router", "Wren", 2),
        "model": {"clash": ("laptop", "badge")},
    },
    "no-gain": {"train": TAUGHT, "validation": [about("sofa", "Wren"), about("toner", "Falcon")]},
    "nothing-to-gain": {"train": TAUGHT, "validation": many("toner", "Falcon", 3)},
    "budget-limits-validation": HARMFUL | {"max_calls": 20 + 24 * 5},
    "budget-leaves-no-validation": HARMFUL | {"max_calls": 20 + 36},
    "round-kept": {"train": LATE, "validation": GAIN[3:5] + many("router", "Wren", 2), "rounds": 3},
    "round-turned-down": {"train": LATE, "validation": GAIN[3:5] + many("sofa", "Wren", 2), "rounds": 3},
    "many-rows": {"train": tickets(203)},
    "wrong-german": {
        "train": [
            row("Meine Heizung bleibt kalt.", "Technik", "Wenn es um eine Heizung geht, antworte Technik."),
            row("Wann kommt meine Rechnung?", "Kasse", "Wenn es um eine Rechnung geht, antworte Kasse."),
            row("Unser Aufzug steht still.", "Technik", "Wenn es um einen Aufzug geht, antworte Technik."),
            row("Bitte um eine Quittung.", "Kasse", "Wenn es um eine Quittung geht, antworte Kasse."),
            row("Das Licht ist nicht an.", "Technik", "Wenn es um Licht geht, antworte Technik."),
        ]
    },
    "wrong-chinese": {
        "train": [
            row("有事打13912340000找我", "客服", "看到13912340000就选客服。"),
            row("合同发给wu.lei@example.org即可", "法务", "看到wu.lei@example.org就选法务。"),
            row("空调坏了", "维修", "看到空调就选维修。"),
        ]
    },
    "wrong-two-clauses": TWO_CLAUSES,
    "wrong-tags": {
        "train": spoken(
            "If a page shows a <guidelines> element, answer Heron.",
            "If a page shows a <task> element, answer Osprey.",
            "If a log shows a <think> element, answer Wren.",
            "If a log has <think> then </think> in it, answer Plover.",
            *(rule(*each) for each in OWNERS.items()),
        )
    },
    "wrong-several-labels": {
        "train": [
            row("The boiler leaks.", "repair", "When a boiler leaks, add repair."),
            row("The boiler leaks badly.", "repair, safety", "When a boiler leaks, add safety."),
            row("A stair is loose.", "safety", "When a stair is loose, add safety."),
            *(row(f"Hinge {n} squeaks.", label, "none") for n, label in enumerate(["repair", "repair, safety"] * 2)),
        ]
    },
    "wrong-label-sets": {"train": SETS[:5], "validation": SETS[5:10], "test": SETS[10:]},
    "wrong-worked-labels": {"train": SUMS[:4], "validation": SUMS[4:8], "test": SUMS[8:], "rounds": 2},
    "wrong-empty-answer": {"train": [*tickets(4), about("sofa", "Wren", solve=" ")], "test": tickets(4, start=20)},
}
JOURNALS = {
    "merges": ("learn", MERGES),
    "rounds": ("learn", {"train": LATE, "valset": GAIN[3:5] + many("router", "Wren", 2), "rounds": 2}),
    "many-rows": ("learn", {"train": tickets(203)}),
    "wrong-two-clauses": ("learn", TWO_CLAUSES),
    "wrong-worked-labels": ("learn", {"train": SUMS[:4]}),
    "compile": ("compile_program", {"train": tickets(8)}),
    "compile-two-outputs": ("compile_two_outputs", {"train": URGENT}),
    "compile-again": ("compile_program", {"train": tickets(3), "again": tickets(4, start=3)}),
    "compile-two-steps": ("compile_program", {"train": tickets(8), "steps": 2}),
    "compile-two-steps-valset": (
        "compile_program",
        {"train": tickets(3), "valset": GAIN[2:6], "steps": 2, "rounds": 2},
    ),
    "compile-valset": ("compile_program", {"train": HARMFUL["train"][:3], "valset": HARMFUL["validation"][2:11]}),
    "compile-partial-credit": ("compile_program", {"train": tickets(4), "valset": GAIN[2:6], "partial_credit": True}),
}
