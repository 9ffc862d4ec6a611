import errno
import json
import os

import pytest

from fgt_dspy.errors import StorageError
from fgt_dspy.files import openness, write_atomic


def test_text_is_written_as_it_is(tmp_path):
    path = tmp_path / "new" / "file.json"
    write_atomic(path, "é\r\n\n")
    assert path.read_bytes() == "é\r\n\n".encode()
    write_atomic(path, json.dumps("half \ud83d", ensure_ascii=False))
    assert json.loads(path.read_bytes()) == "half \ud83d"


def test_a_link_and_the_file_s_mode_survive(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.touch(0o600)
    link.symlink_to(real)
    write_atomic(link, "new")
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (True, "new", 0o600)


@pytest.mark.parametrize(("mode", "allowed"), [(0o600, 0o700), (0o640, 0o770), (0o644, 0o777)])
def test_a_copy_is_no_more_open_than_its_source(tmp_path, mode, allowed):
    source, copy = tmp_path / "source", tmp_path / "copy"
    for path, bits in ((source, mode), (copy, 0o666)):
        path.touch()
        path.chmod(bits)
    assert openness(source, "-", [{"input": "a"}], "long " * 999) == allowed
    write_atomic(copy, "rows", like=source)
    assert copy.stat().st_mode & 0o777 == 0o666 & allowed


@pytest.mark.parametrize(("code", "fix"), [(errno.ENOSPC, "Free some space"), (errno.EROFS, "can write to")])
def test_a_failed_write_leaves_the_old_content(tmp_path, monkeypatch, code, fix):
    def fail(descriptor):
        raise OSError(code, os.strerror(code))

    (path := tmp_path / "file").write_text("old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(StorageError, match=fix):
        write_atomic(path, "new")
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])
