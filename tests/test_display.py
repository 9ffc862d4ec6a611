"""Short forms of results, and progress from Python."""

import io
import sys
from dataclasses import dataclass

import pytest
from pydantic import BaseModel

from fgt_dspy import progress_bars
from fgt_dspy.concurrency import progress
from fgt_dspy.display import Shown, Tabular
from fgt_dspy.errors import InputError


class Sheet(Tabular, BaseModel):
    rows: list[dict]

    def _caption(self):
        return "Costs <b>$5</b>"

    def _records(self):
        return self.rows


def test_a_long_wide_table_is_shown_short_and_given_whole():
    sheet = Sheet(rows=[{f"c{n}": "word " * 100 for n in range(30)} | {"score": 1 / 3}] * 5000)
    assert len(repr(sheet)) < 7000
    assert str(sheet) == repr(sheet)
    assert "0.3333\n5,000 rows and 31 columns in all" in repr(sheet)
    assert sheet._repr_html_().count("<tr>") == 11
    assert sheet.to_pandas().shape == (5000, 31)
    assert sheet.to_pandas().score[0] == 1 / 3


def test_text_stays_text():
    sheet = Sheet(rows=[{"<i>": "<script>\x1b[2J", "answer": None}])
    assert repr(sheet) == "Costs <b>$5</b>\n<i>              answer\n<script>\\x1b[2J  -"
    page = sheet._repr_html_()
    assert "&lt;script&gt;" in page
    assert not any(markup in page for markup in ("<script>", "<i>", "<b>", "\x1b"))


def test_an_empty_table_and_a_plain_result_show_their_captions():
    @dataclass(repr=False)
    class Verdict(Shown):
        def _caption(self):
            return "a < b"

    assert repr(Sheet(rows=[])) == "Costs <b>$5</b>"
    assert repr(Verdict()) == "a < b"
    assert "a &lt; b" in Verdict()._repr_html_()


def test_without_pandas_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(InputError, match="pip install pandas"):
        Sheet(rows=[]).to_pandas()


class Terminal(io.StringIO):
    def isatty(self):
        return True


@progress_bars()
def work():
    advance = progress.counter("rows", 3)
    for _ in range(3):
        advance()


def drawn(monkeypatch, stream):
    monkeypatch.setattr(sys, "stderr", stream)
    work()
    return stream.getvalue()


def test_progress_shows_in_a_terminal_and_not_in_a_log(monkeypatch):
    assert "rows:   0%" in drawn(monkeypatch, Terminal())
    assert drawn(monkeypatch, io.StringIO()) == ""
    with progress_bars(True):
        assert "0/3" in drawn(monkeypatch, io.StringIO())


def test_progress_can_be_silenced(monkeypatch):
    with progress_bars(False):
        assert drawn(monkeypatch, Terminal()) == ""
    monkeypatch.setenv("FGT_PROGRESS", "0")
    assert drawn(monkeypatch, Terminal()) == ""
