"""A program written against b0fa05c keeps working. Anything may be added, and nothing lost."""

import json
import pkgutil
from itertools import takewhile
from pathlib import Path

import pytest

from tests.released import surface

RELEASED = json.loads((Path(surface.__file__).parent / "surface.json").read_text(encoding="utf-8"))


def exists(path):
    owner, _, member = path.rpartition(".")
    try:
        pkgutil.resolve_name(path)
    except (ImportError, AttributeError):
        return ":" in owner and exists(owner) and member in surface.members(pkgutil.resolve_name(owner))
    return True


def accepts(old, new):
    """Whether every call that fitted the arguments `old` fits `new`, and means the same."""

    def positional(arguments):
        return [each.rstrip("=") for each in takewhile(lambda each: each[0] != "*", arguments)]

    return (
        positional(new)[: len(positional(old))] == positional(old)
        and all(each in new or f"{each}=" in new for each in old if each != "*")
        and all(each in old for each in new if each[-1] not in "=*")
    )


def test_every_name_imports():
    assert [path for path in RELEASED["names"] if not exists(path)] == []


def test_every_call_still_fits():
    calls = {path: old.split() for path, old in RELEASED["names"].items() if old is not None and exists(path)}
    now = {path: surface.arguments(pkgutil.resolve_name(path)) for path in calls}
    assert {path: (old, now[path]) for path, old in calls.items() if not accepts(old, now[path])} == {}


@pytest.mark.parametrize(
    ("new", "fits"),
    [
        ("a b= d= * e= c=", True),
        ("a= b= c=", True),
        ("a d= b= * c=", False),
        ("a * b= c=", False),
        ("a b * c=", False),
        ("a b= * c= d", False),
        ("a b= **", False),
    ],
)
def test_what_counts_as_a_lost_call(new, fits):
    assert accepts(["a", "b=", "*", "c="], new.split()) is fits


def test_every_flag_is_kept():
    assert sorted(set(RELEASED["flags"]) - set(surface.flags())) == []


def test_every_json_key_is_kept(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    now = surface.json_keys()
    assert [f"{name}: {key}" for name, keys in RELEASED["json"].items() for key in keys if key not in now[name]] == []
