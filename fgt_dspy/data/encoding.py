"""Bytes as text, in the encoding that the user names or that chardet finds."""

import codecs
import re

from fgt_dspy.errors import InputError

_NOT_ASCII = re.compile(r"[^\x00-\x7f][^\r\n]{0,30}")


def decode(raw: bytes, name: str, encoding: str | None) -> tuple[str, list[str]]:
    """The text, and a warning that names a detected encoding which is not Unicode."""
    import chardet

    # It names none for text with many terminal codes, as logs have.
    used = encoding or chardet.detect(raw, max_bytes=len(raw) + 1, prefer_superset=True)["encoding"] or "utf-8"
    try:
        # As in the files that we write, which may be given with the flag that the user's own need.
        if raw.startswith(codecs.BOM_UTF8) and not codecs.lookup(used).name.startswith("utf-8"):
            raise InputError(f"{name} is marked as UTF-8, so it is not {used}. Leave out --encoding.")
        text = raw.decode(used, "surrogatepass")
    except LookupError:
        raise InputError(
            f"There is no encoding called {used!r}. Give --encoding one such as utf-8 or cp1250."
        ) from None
    except UnicodeError as error:
        line = raw.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(
            f"{name} is not text in {used}, at line {line}. Correct that line, name the file's encoding with"
            " --encoding, or export the data as UTF-8 CSV, xlsx or JSONL."
        ) from None
    if encoding or codecs.lookup(used).name.startswith("utf") or not (found := _NOT_ASCII.search(text)):
        return text, []
    sample = text[max(found.start() - 20, 0) : found.end()].splitlines()[-1]
    return text, [
        f"Read {name} as {used}, which gives {sample!r}. If that is wrong, name the encoding with --encoding,"
        " such as cp1252 (Western), cp1250 (Central European) or cp1251 (Cyrillic), or save the file as UTF-8."
    ]
