"""One rule for whatever a file says, be it a run or a settings file: no key to its server, no import, and no path
outside its folder, without the user's leave.

Each text that a run names is read as a `Claim`, and stays one in models that are built from it. What the user names is
a plain `str`, and so needs no leave.
"""

import contextlib
import hashlib
import ipaddress
import json
import os
import re
import shlex
from collections.abc import Iterable, Iterator
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeVar
from urllib.parse import urlsplit

import platformdirs
from pydantic import BaseModel

from fgt_dspy.errors import InputError
from fgt_dspy.lm import ModelSpec, build_lm, seam
from fgt_dspy.lm.models import NO_KEY
from fgt_dspy.lm.spec import LOCAL
from fgt_dspy.runs.models import Models

M = TypeVar("M", bound=BaseModel)

_PLAIN_NAME = re.compile(r"(?!.*(?://|\.\.))[\w.:/@+-]+")
_KEYLESS = ("vllm", "ollama", "openai-chat")
_remembered: set[str] = set()
"""For this process, in case the user's folder cannot be written."""


class Origin(NamedTuple):
    """A run. Its `identity` tells it from others, wherever it is moved."""

    path: Path
    identity: str
    trusted: bool = False


class Claim(str):
    """A text that a run names. It is part of `subject`: a model with its address and parameters, or a metric."""

    origin: Origin
    role: str
    subject: ModelSpec | str

    @classmethod
    def of(cls, text: str, origin: Origin, role: str, subject: ModelSpec | str) -> Self:
        claim = cls(text)
        claim.origin, claim.role, claim.subject = origin, role, subject
        return claim


class Doubt(NamedTuple):
    """A value that a file gives, any harm that it could do, and the digest under which leave is remembered."""

    option: str
    value: str
    risk: str | None
    mark: str


class UntrustedError(InputError):
    """A file names a server, a model, code or a path that the user has not allowed."""

    marks: tuple[str, ...] = ()
    summary = ""
    """What the file names, without what to type."""


def require_leave(whose: str, doubts: Iterable[Doubt]) -> None:
    """Raise `UntrustedError` unless leave for each risk is remembered. `whose` opens the message."""
    waiting = [doubt for doubt in doubts if doubt.risk and not _is_remembered(doubt.mark)]
    if not waiting:
        return
    flags = {f"--{doubt.option} {shlex.quote(doubt.value)}": doubt.risk for doubt in waiting}
    summary = f"{whose} names:\n" + "".join(f"  {risk}\n" for risk in flags.values())
    error = UntrustedError(
        f"{summary}Nothing was sent or imported. To go on, name your own, or the same with {' '.join(flags)}. Or add "
        "--trust (in CI, FGT_TRUST=1; in Python, trust=True) to use all that it names."
    )
    error.marks, error.summary = tuple(doubt.mark for doubt in waiting), summary
    raise error


def as_claims(stored: M, origin: Origin) -> M:
    """A recipe, an evaluation or a set of ratings, with its models and its metric marked as the run's word."""

    def marked(spec: ModelSpec, role: str) -> ModelSpec:
        texts = {name: Claim.of(value, origin, role, spec) for name, value in spec if isinstance(value, str)}
        params = {Claim.of(key, origin, role, spec): value for key, value in spec.params.items()}
        return spec.model_copy(update={**texts, "params": params})

    claims: dict[str, Any] = {}
    for name, value in stored:
        if isinstance(value, Models):
            claims[name] = value.model_copy(update={role: marked(spec, role) for role, spec in value if spec})
        elif name == "compare":
            claims[name] = tuple(marked(spec, name) for spec in value)
        elif name == "metric" and isinstance(value, str):
            claims[name] = Claim.of(value, origin, name, value)
    return stored.model_copy(update=claims)


def require_trust(*used: Models | ModelSpec | str | None, trust: bool = False) -> None:
    """Raise `UntrustedError` if the models or the metric about to be used hold a claim that is not known to be safe."""
    doubts, run = [], None
    for claim, option, value, risk in () if trust else _claims(used):
        run, identity, trusted = claim.origin
        if risk and not (trusted or _is_remembered(_mark(identity, claim.subject))):
            doubts.append(Doubt(option, value, risk, _mark(identity, claim.subject, claim)))
    require_leave(f"There is no record that you made {run}, and it", doubts)


def _claims(used: Iterable[Models | ModelSpec | str | None]) -> Iterator[tuple[Claim, str, str, str | None]]:
    """Each claim, the option and value that would name the same, and any harm that it could do."""
    for each in used:
        if isinstance(each, Claim):
            yield each, "metric", each, risk_of_code("metric", each)
        elif isinstance(each, Models):
            yield from _claims(each.specs)
        elif isinstance(each, ModelSpec):
            name, address = each.model, each.api_base
            if isinstance(name, Claim):
                yield name, name.role, name, risk_of_model(name)
            if isinstance(address, Claim):
                option = "teacher-api-base" if address.role == "teacher" else "api-base"
                yield address, option, address, risk_of_server(name, address)
            for key, value in each.params.items():
                if isinstance(key, Claim):
                    given = f"{key}={value if isinstance(value, str) else json.dumps(value)}"
                    yield key, "teacher-param" if key.role == "teacher" else "param", given, f"the parameter {given!r}"


def risk_of_code(role: str, name: str) -> str | None:
    return f"the {role} {name!r}, which would be imported and run" if ":" in name else None


def risk_of_model(name: str) -> str | None:
    if name.startswith(LOCAL):
        return f"the model {name!r}, which would be loaded into this process"
    # LiteLLM reads an address out of `huggingface/https://…`.
    is_plain = _PLAIN_NAME.fullmatch(name) and seam.route(build_lm(str(name))).provider
    return None if is_plain else f"the model {name!r}, whose name may choose a server"


def risk_of_server(model: str, address: str) -> str | None:
    """There is none where the model would go anyway, or on this machine if no key would be sent."""
    if not model or model.startswith(LOCAL):  # They take no address.
        return None
    usual = seam.route(build_lm(str(model))).url
    if usual and usual.rstrip("/") == address.rstrip("/"):
        return None
    if _is_loopback(address):
        lm = build_lm(ModelSpec(model=model, api_base=address))
        route = seam.route(lm)
        has_key = lm.kwargs.get("api_key") not in (None, NO_KEY) or any(map(os.environ.get, route.key_variables))
        if route.provider in _KEYLESS and not has_key:  # Others can sign in with a stored login.
            return None
    return f"the server {address!r} for {model!r}, which would get your text and any key for that provider"


def _is_loopback(address: str) -> bool:
    try:
        host = urlsplit(address).hostname or ""
        return not re.search(r"[@\\\s]", address) and (host == "localhost" or ipaddress.ip_address(host).is_loopback)
    except ValueError:
        return False


def risk_of_path(option: str, path: str, folder: Path) -> str | None:
    """The harm in reading or writing `path`, or through any link below it, on the word of a file in `folder`."""
    home = Path(os.path.realpath(folder))
    places = [Path(os.path.realpath(each)) for each in (path, os.path.expanduser(path))]  # noqa: PTH111
    for place in places:
        if not place.is_relative_to(home):
            return f"{path!r} for --{option}, which leads out of its folder, to {str(place)!r}"
        # `.env` holds keys, and `.git` and `.venv` hold code that will be run. A cache writes only files of its own.
        if option != "cache-dir" and any(part.startswith(".") for part in place.relative_to(home).parts):
            return f"{path!r} for --{option}, which leads to the hidden {str(place)!r}"
        below = (Path(parent, name) for parent, folders, files in os.walk(place) for name in (*folders, *files))
        places += {Path(os.path.realpath(each)) for each in below if each.is_symlink()} - set(places)
    return None


def remember_as_own(identity: str, models: Models, metric: str) -> None:
    """Note, outside the run's folder, that the user made a run with these."""
    remember(_mark(identity, metric), *(_mark(identity, spec) for spec in models.specs))


def remember(*marks: str) -> None:
    for mark in marks:
        try:
            _folder().mkdir(parents=True, exist_ok=True)
            (_folder() / mark).touch()
        except OSError:
            _remembered.add(mark)


def _is_remembered(mark: str) -> bool:
    with contextlib.suppress(OSError):
        return mark in _remembered or (_folder() / mark).is_file()
    return False


def _folder() -> Path:
    state = os.environ.get("FGT_STATE_DIR") or platformdirs.user_state_path("fgt-dspy", appauthor=False)
    return Path(state).expanduser() / "trusted"


def _mark(identity: str, subject: ModelSpec | str, part: str | None = None) -> str:
    """The digest of one run's model or metric, or of one `part` of it."""
    if isinstance(subject, ModelSpec):
        return digest(identity, [subject.model, subject.api_base, subject.params], place_of_model(subject.model), part)
    return digest(identity, [subject], place_of_code(subject), part)


def digest(*facts: Any) -> str:
    return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()[:32]


def place_of_model(name: str) -> str:
    """The folder of a local model. Leave covers the place, as the same name elsewhere is another thing."""
    return _file(name.removeprefix(LOCAL)) if name.startswith(LOCAL) else ""


def place_of_code(name: str) -> str:
    """Where `m.py:f` or `m:f` would be imported from, unless it is installed."""
    source = name.rpartition(":")[0]
    if source.endswith(".py"):
        return _file(source)
    here, package = str(Path.cwd()), source.partition(".")[0]
    PathFinder.invalidate_caches()
    return here if package.isidentifier() and PathFinder.find_spec(package, [here]) else ""


def _file(name: str) -> str:
    path = os.path.expanduser(name)  # noqa: PTH111 (Path.expanduser raises on "~nobody")
    return os.path.realpath(path) if os.path.exists(path) else ""  # noqa: PTH110 (and Path.exists on a long name)
