import gc
import os

import pytest
from hypothesis import settings

os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"
# As the command line does: imports and records are many objects and few cycles.
gc.set_threshold(50_000, 20, 50)

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def _isolate(tmp_path_factory, monkeypatch):
    for name in list(os.environ):
        if name.startswith("FGT_") or name.endswith(("_API_KEY", "_API_BASE", "_BASE_URL")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("FGT_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.setenv("FGT_STATE_DIR", str(tmp_path_factory.mktemp("state")))


@pytest.fixture(autouse=True, scope="session")
def folders_for_shared_fixtures(tmp_path_factory):
    with pytest.MonkeyPatch.context() as monkeypatch:
        _isolate(tmp_path_factory, monkeypatch)
        yield


@pytest.fixture(autouse=True)
def own_folders(tmp_path_factory, monkeypatch):
    """Give each test an empty cache, no trusted runs, and none of the developer's keys or defaults."""
    _isolate(tmp_path_factory, monkeypatch)
