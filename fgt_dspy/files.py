"""Write a file so that a crash or a full disk leaves either the old content or the new."""

import contextlib
import errno
import os
import shutil
import stat
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from fgt_dspy.errors import InputError, StorageError

NO_SPACE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def check_format(where: object, version: object, newest: int) -> None:
    """Refuse what a later release stored."""
    if version not in range(1, newest + 1):
        raise InputError(f"{where} has format {version}, newer than this release's. Upgrade fgt-dspy.")


def storage_error(path: Path, error: OSError) -> StorageError:
    """Say why `path` could not be written, and what to do."""
    if error.errno in NO_SPACE:
        fix = "Free some space, then run the same command again."
    else:
        fix = "Choose a folder that you can write to, or change this one's permissions."
    return StorageError(f"Cannot write {path}: {error.strerror or error}. {fix}")


def inside(folder: str | Path, name: str | Path) -> Path:
    """`folder / name`, refused if a link leads it out of the folder, which may have come from someone else."""
    path = Path(folder, name)
    real = Path(os.path.realpath(path))
    if not real.is_relative_to(os.path.realpath(folder)):
        link = next((each for each in (path, *path.parents) if each.is_symlink()), path)
        raise InputError(
            f"{link} is a link that leads out of its folder, to {real}. It is not followed, as a run may come from "
            "someone else. Delete the link or, if you made it, put what it points to in its place."
        )
    with contextlib.suppress(OSError):
        if real.is_fifo() or real.is_char_device() or real.is_block_device():
            raise InputError(f"{path} is a pipe or a device, and not a file. Delete it.")
    return path


def destination(folder: Path, path: Path) -> Path:
    """`path`, unless it is in a run's `folder` and a link there leads it out."""
    named, root = (Path(os.path.normpath(each.absolute())) for each in (path, folder))
    if named.is_relative_to(root):
        inside(folder, named.relative_to(root))
    return path


def openness(*sources: object) -> int:
    """The permission bits that a copy of these files or folders may have. A source that is no file sets no limit."""
    allowed = 0o777
    for source in sources:
        if isinstance(source, str | Path) and os.path.exists(source):  # noqa: PTH110 (Path.exists raises on long text)
            status = Path(source).stat()
            if not status.st_mode & stat.S_IROTH:
                # A copy belongs to the user's own group, which may be a wider one.
                same_readers = status.st_mode & stat.S_IRGRP and status.st_gid == os.getegid()
                allowed &= 0o770 if same_readers else 0o700
    return allowed


def restrict(path: Path, allowed: int) -> None:
    """Take from a file or folder the permissions that are not `allowed`."""
    mode = stat.S_IMODE(path.stat().st_mode)
    if excess := mode & 0o777 & ~allowed:
        with contextlib.suppress(PermissionError):  # A memory stick keeps none, and another's file is theirs to set.
            path.chmod(mode - excess)


@contextlib.contextmanager
def replacing(path: str | Path, like: str | Path | None = None) -> Iterator[BinaryIO]:
    """A binary file that takes the place of `path` once the block ends without error. Missing folders are made.

    It is no more open than `like`: the data file or run folder whose rows it holds.
    """
    target = Path(os.path.realpath(path))  # Through the user's own link. A run's files pass `inside` first.
    draft = target.with_name(f".{target.name[:100]}.{uuid.uuid4().hex[:8]}.tmp")
    try:
        target.parent.mkdir(mode=openness(like), parents=True, exist_ok=True)
        with draft.open("xb") as file:
            with contextlib.suppress(OSError):
                draft.chmod(target.stat().st_mode)
            restrict(draft, openness(like))
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise storage_error(Path(path), error) from error
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def write_atomic(path: str | Path, text: str, like: str | Path | None = None) -> None:
    """Write `text` as UTF-8, with the same bytes on every platform, or raise `StorageError` and change nothing."""
    with replacing(path, like) as file:
        # A model can send half an emoji. As `\ud83d` it is still valid inside a JSON string.
        file.write(text.encode(errors="backslashreplace"))


def copy_file(source: Path, target: Path) -> None:
    with source.open("rb") as old, replacing(target, like=source) as new:
        shutil.copyfileobj(old, new)
