"""A vcrpy cassette that DSPy's calls go through, with empty caches and no key, and its pytest fixture."""

import hashlib
import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any
from unittest import mock

import dspy
import pytest
import vcr
from vcr.persisters.filesystem import CassetteNotFoundError
from vcr.serialize import deserialize, serialize

from fgt_dspy.errors import InputError
from fgt_dspy.files import write_atomic
from fgt_dspy.lm import cache, seam
from fgt_dspy.lm.engines import sending
from fgt_dspy.lm.journal import Recorder
from fgt_dspy.lm.limits import CostBound
from fgt_dspy.testing.transport import CassetteMissError, Player, clean_request, clean_response, same_question

MODES = ("none", "once", "new_episodes", "all")
_NO_KEY = "replayed-from-a-cassette"


@contextmanager
def use_cassette(
    path: str | Path, record_mode: str | None = None, *, how_to_record: str | None = None
) -> Iterator[Any]:
    """Replay the HTTP calls made inside, as in `with use_cassette("cassettes/triage.yaml", record_mode="once"):`.

    Args:
        path: The cassette. A request that it lacks, and may not record, raises `CassetteMissError`.
        record_mode: "none", "once", "new_episodes" or "all". By default `FGT_RECORD_MODE`, else "none".
        how_to_record: What a miss tells its reader to do, if you record in a way of your own.
    """
    mode = record_mode or os.environ.get("FGT_RECORD_MODE") or "none"
    if mode not in MODES:
        raise InputError(f"There is no record mode {mode!r}. Use {', '.join(MODES)}.")
    usual = 'pass record_mode="all"' if record_mode else "run the test with FGT_RECORD_MODE=all"
    player = Player(Path(path), how_to_record or f"{usual}, with the model and its key at hand")
    recorder = vcr.VCR(
        record_mode=mode,
        match_on=["question"],
        custom_patches=player.patches(),
        before_record_request=clean_request,
        before_record_response=clean_response,
        decode_compressed_response=True,
        record_on_exception=False,
    )
    recorder.register_matcher("question", same_question)
    recorder.register_persister(_Files(fresh=mode == "all"))
    with recorder.use_cassette(str(Path(path).absolute())) as cassette, _isolated(cassette.write_protected):
        player.cassette = cassette
        try:
            yield cassette
        except Exception as error:
            if player.miss is None or isinstance(error, CassetteMissError):
                raise
        if player.miss is not None:
            raise CassetteMissError(player.miss)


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


@contextmanager
def _isolated(replaying: bool) -> Iterator[None]:
    """Start both caches empty, and resume from no journal: each would hide calls from the recording.

    The caches stay on, so that identical requests share one reply as they do in production.
    """
    defaults = {"LITELLM_LOCAL_MODEL_COST_MAP": "True"}  # Or DSPy's download of a price list would be recorded.
    defaults |= dict.fromkeys(seam.key_variables() if replaying else (), _NO_KEY)
    with ExitStack() as stack:
        stack.enter_context(mock.patch.dict(os.environ, defaults | dict(os.environ)))
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        stack.enter_context(mock.patch.object(cache, "cache_folder", lambda cache_dir=None: folder))
        stack.enter_context(mock.patch.object(Recorder, "find", lambda *_: None))
        # Which calls carry a mark for the provider's prompt cache, or a budget's `max_tokens`, depends on their order.
        stack.enter_context(mock.patch.object(sending, "is_worth_marking", lambda call: False))
        stack.enter_context(mock.patch.object(CostBound, "tokens_within", lambda *_: None))
        # Through `vars`, because reading `dspy.cache` would make its folder on disk.
        if "cache" in vars(dspy):
            stack.callback(setattr, dspy, "cache", dspy.cache)
        else:
            stack.callback(vars(dspy).pop, "cache", None)
        vars(dspy)["cache"] = seam.Cache(enable_disk_cache=False, enable_memory_cache=True, disk_cache_dir=None)
        yield


class _Files:
    """Reads and writes cassettes. vcrpy writes in place, in the locale's encoding, and takes damage for emptiness."""

    def __init__(self, *, fresh: bool) -> None:
        self._fresh = fresh

    def load_cassette(self, path: str, serializer: Any) -> Any:
        if self._fresh or not Path(path).is_file():
            raise CassetteNotFoundError
        try:
            return deserialize(Path(path).read_text(encoding="utf-8"), serializer)
        except Exception:  # YAML's errors, or any from a document of another shape.
            raise InputError(f"{path} is not a cassette. Restore it, or delete it and record it again.") from None

    def save_cassette(self, path: str, content: dict[str, Any], serializer: Any) -> None:
        write_atomic(path, serialize(content, serializer))
