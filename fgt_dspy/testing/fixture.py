"""The pytest fixture. No entry point loads it: only a run that names the plugin, or imports the fixture, has it."""

import hashlib
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from fgt_dspy.testing.cassette import use_cassette


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers", "fgt_cassette(path=None, record_mode=None): where the fgt_cassette fixture replays from, and how"
    )


@pytest.fixture
def fgt_cassette(request: pytest.FixtureRequest) -> Iterator[Any]:
    """Replay this test's HTTP calls from its cassette. Run with FGT_RECORD_MODE=all to record it."""
    marker = request.node.get_closest_marker("fgt_cassette")
    options = {} if marker is None else dict(zip(("path", "record_mode"), marker.args, strict=False)) | marker.kwargs
    path = options.pop("path", None) or Path("cassettes", request.path.stem, f"{_file_name(request.node.nodeid)}.yaml")
    with use_cassette(request.path.parent / path, **options) as cassette:
        yield cassette


def _file_name(test: str) -> str:
    """Name a test's cassette. "a/b" and "a:b" must not share one, nor "Yes" and "yes" on a disk that ignores case."""
    name = test.partition("::")[2].replace("::", ".")
    if re.fullmatch(r"[\w.]{1,100}", name):
        return name
    readable = re.sub(r"[^\w.]+", "-", name)[:80].strip("-")
    return f"{readable}-{hashlib.sha256(name.encode()).hexdigest()[:8]}"
