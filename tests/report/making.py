"""Run folders made by the real pipeline with stand-in models, and ways to read their pages."""

import base64
import json
import re
import zlib
from contextlib import contextmanager
from html.parser import HTMLParser

import dspy
from click.testing import CliRunner

from fgt_dspy import FGTOptimizer, runs
from fgt_dspy.commands import cli
from fgt_dspy.data import read_examples
from fgt_dspy.lm import session
from fgt_dspy.settings import Settings
from tests.evaluation.standins import Lab
from tests.optimizer.programs import Desk, Pipeline, exact, slang_examples
from tests.server import Server, refusal
from tests.standins import OWNERS, TASK, World, in_process, tagged, tickets

HOSTILE = (
    '</script><script>window.attacked=1</script><!--<img src=x onerror="window.attacked=1"></pre></title></style>'
    "{{ 7*7 }}&amp; \u2028\u202eesrever\u2066 " + "W" * 150
)


@contextmanager
def serving(world, folder, model="hosted_vllm/stand-in"):
    with Server(world, keep_requests=False) as server, session(cache_dir=folder.parent / f"{folder.name}-cache"):
        yield runs.Models.named(model, api_base=server.url)


def make(folder, rows, world=None, *, test=None, methods=("io", "fgt"), validate=None, earlier=None, **options):
    """Learn into `folder`, and evaluate if there are `test` rows. Other options are `task`, `model` and settings."""
    task, model = options.pop("task", TASK), options.pop("model", "hosted_vllm/stand-in")
    with serving(world or Lab(), folder, model) as models:
        recipe = runs.Recipe(task=task, models=models, settings=Settings(**options))
        run = runs.learn(
            recipe,
            runs.Examples.read(rows, test=test, validate=validate, earlier=earlier and earlier.examples),
            folder,
            earlier,
        )
        if test:
            runs.evaluate_run(run, methods=methods)
    return runs.Run(folder)


def edit(run, change):
    file = run.path / "guidelines.txt"
    file.write_text(change(file.read_text(encoding="utf-8")), encoding="utf-8")
    return runs.Run(run.path)


def fgt(*arguments, code=0):
    result = CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


def evaluate(run, world, rows=None, **options):
    with serving(world, run.path, run.recipe.models.model.model) as models:
        return runs.evaluate_run(run, rows and read_examples(rows).rows, models=models, **options)


class Chatty(Lab):
    """Puts `mark(kind)` in all that it says of an example. It also copies, doubts a label, and fails on a row."""

    def __init__(self, mark, rule_suffix=""):
        self.mark, self.rule_suffix = mark, rule_suffix

    def solve(self, prompt, question):
        return f"{self.mark('reply')}\n{super().solve(prompt, question)}"

    def feedback(self, question, expected, **_):
        if "floor 7 " in question:
            return refusal()
        if "floor 8 " in question:
            return tagged(analysis=f"No team. {self.mark('suspicion')}", label_check="doubtful")
        return tagged(analysis=f"It belongs to {expected}. {self.mark('feedback')}", label_check="sound")

    def guideline(self, question, expected, **_):
        rule = self.rules(question, expected)[0]
        rules = [rule + self.rule_suffix]
        if address := re.search(r"\S+@example\.com", question):
            rules = [f"Always reply to {address[0]} first.", f"{rule[:-1]} (as for {address[0]}).{self.rule_suffix}"]
        listed = "\n".join(f"- {text}" for text in rules)
        return tagged(discussion=self.mark("discussion"), design=self.mark("design"), guidelines=listed)


def eventful(folder, mark, *, rule_suffix="", **options):
    """A run with something in every section: the guidelines fix most test rows and break one."""
    rows, test = tickets(24), tickets(36, start=100)
    for row in (*rows, *test):
        row["input"] += f" {mark('question')}"
    rows[1]["input"] += " Ask canarycopied@example.com today."
    rows[2]["feedback"] = mark("written")
    rows[8]["label"] = test[0]["label"] = f"Nobody {mark('label')[:60]}"
    test[1]["label"] = OWNERS["printer"]
    methods = options.pop("methods", ("io", "few-shot", "fgt"))
    return make(folder, rows, Chatty(mark, rule_suffix), test=test, methods=methods, k=3, **options)


class Misled(World):
    """Its pages give printers to the wrong team, and copy an address. It puts in canaries."""

    def solve(self, prompt, question):
        return f"canaryreply\n{super().solve(prompt, question)}"

    def rules(self, question, expected):
        copied = [f"Always reply to {address} first." for address in re.findall(r"\S+@example\.com", question)]
        return [*super().rules(question, "Wren" if "printer" in question else expected), *copied]

    def draft(self, **fields):
        return super().draft(**fields).replace("Items have owners.", "See row 2. canarydiscussion")

    def revise(self, **fields):
        return super().revise(**fields).replace("row 1.", "row 1. canaryfeedback")


def paged(folder):
    """A `pages` run with a kept revision, a wrong training label and a wrong test row."""
    rows, test = tickets(120), tickets(12, start=200)
    for row in (*rows, *test):
        row["input"] += " canaryquestion"
    for row in rows[1:30:6]:
        row["input"] += " Ask canarycopied@example.com today."
    rows[2]["label"], test[0]["label"] = "Heron", "Heron"
    return make(folder, rows, Misled(), test=test, strategy="pages", page_rows=30)


def compiled(folder):
    """The run of a two-step program. `extract` learns, and `classify` has nothing to learn."""
    with dspy.context(lm=in_process(Desk())), session(cache_dir=folder.parent / f"{folder.name}-cache"):
        examples = {"trainset": slang_examples(6), "valset": slang_examples(6, 6)}
        FGTOptimizer(exact, log_dir=folder).compile(Pipeline(), **examples)
    return runs.Run(folder)


class Page(HTMLParser):
    """A report as a reader without JavaScript sees it, and its data blocks."""

    def __init__(self, path):
        super().__init__()
        self.html = path.read_text(encoding="utf-8")
        self.tags, self.data, self.sections, self._raw, self._section = [], {}, {}, None, "header"
        self.feed(self.html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))
        if tag in ("script", "style"):
            self._raw = dict(attributes)
        elif tag == "section":
            self._section = dict(attributes).get("id")

    def handle_endtag(self, tag):
        self._raw = None
        self.handle_data(" " if tag in ("td", "th", "dt", "dd", "text") else "")

    def handle_data(self, text):
        if self._raw is None:
            self.sections[self._section] = self.sections.get(self._section, "") + text
        elif "id" in self._raw:
            packed = self._raw["type"] == "application/zlib"
            name = self._raw["id"].removeprefix("data-")
            self.data[name] = json.loads(zlib.decompress(base64.b64decode(text)) if packed else text)

    def __getitem__(self, section):
        return " ".join(self.sections[section].split())

    @property
    def everything(self):
        return self.html + json.dumps(self.data, ensure_ascii=False)
