"""One rule for whatever a file says, be it a run or a settings file: no key to its server, no import, and no path
outside its folder, without the user's leave.

    require_trust(run.recipe.models, run.recipe.metric)    # Raises unless they are harmless, or the user's own.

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
from dataclasses import dataclass
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any, Self, TypeVar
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
_allowed: set[str] = set()
"""What this process has remembered, in case the user's folder cannot be written."""


@dataclass(frozen=True)
class Origin:
    """The run that names something."""

    path: Path
    identity: str
    """Tells it from other runs, wherever it is moved."""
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


@dataclass(frozen=True)
class Doubt:
    """Something that a file says, and that could do harm."""

    option: str
    value: str
    risk: str
    """What it is and what it would do, as in "the metric 'm.py:f', which would be imported and run"."""
    mark: str
    """The digest under which leave for it is remembered."""


class UntrustedError(InputError):
    """A file names a server, a model, code or a path that the user has not allowed."""

    doubts: tuple[Doubt, ...] = ()
    summary = ""
    """What the file names, without what to type."""

    def allow(self) -> None:
        """Allow these for this file from now on."""
        for doubt in self.doubts:
            _remember(doubt.mark)


def require_leave(whose: str, doubts: Iterable[Doubt]) -> None:
    """Raise `UntrustedError` unless leave for each doubt is remembered. `whose` opens the message."""
    waiting = tuple(doubt for doubt in doubts if not _is_remembered(doubt.mark))
    if not waiting:
        return
    risks = dict.fromkeys(f"  {doubt.risk}\n" for doubt in waiting)
    flags = dict.fromkeys(f"--{doubt.option} {shlex.quote(doubt.value)}" for doubt in waiting)
    summary = f"{whose} names:\n{''.join(risks)}"
    error = UntrustedError(
        f"{summary}Nothing was sent or imported. To go on, name your own, or the same with {' '.join(flags)}. Or add "
        "--trust (in CI, FGT_TRUST=1; in Python, trust=True) to use all that it names."
    )
    error.doubts, error.summary = waiting, summary
    raise error


def as_claims(stored: M, origin: Origin) -> M:
    """A recipe, an evaluation or a set of ratings, with its `models` and its `metric` marked as the run's word."""
    models, metric = getattr(stored, "models", None), getattr(stored, "metric", None)
    if not (isinstance(models, Models) and isinstance(metric, str)):
        return stored
    specs = {role: _spec_as_claims(spec, origin, role) for role, spec in models if isinstance(spec, ModelSpec)}
    claims: dict[str, Any] = {"models": models.model_copy(update=specs)}
    claims["metric"] = Claim.of(metric, origin, "metric", metric)
    if others := getattr(stored, "compare", ()):
        claims["compare"] = tuple(_spec_as_claims(spec, origin, "compare") for spec in others)
    return stored.model_copy(update=claims)


def _spec_as_claims(spec: ModelSpec, origin: Origin, role: str) -> ModelSpec:
    fields: dict[str, Any] = {}
    for name, value in spec:
        if isinstance(value, str):
            fields[name] = Claim.of(value, origin, role, spec)
        elif isinstance(value, dict):
            fields[name] = {Claim.of(key, origin, role, spec): each for key, each in value.items()}
    return spec.model_copy(update=fields)


def require_trust(*used: Models | ModelSpec | str | None, trust: bool = False) -> None:
    """Raise `UntrustedError` if the models or the metric about to be used hold a claim that is not known to be safe."""
    if trust:
        return
    doubts, run = [], None
    for claim, option, value, risk in (found for each in used for found in _risks(each)):
        identity = claim.origin.identity
        if risk and not (claim.origin.trusted or _is_remembered(_mark(identity, claim.subject))):
            doubts.append(Doubt(option, value, risk, _mark(identity, claim.subject, claim)))
            run = claim.origin.path
    require_leave(f"There is no record that you made {run}, and it", doubts)


def remember_as_own(identity: str, models: Models, metric: str) -> None:
    """Note, outside the run's folder, that the user made a run with these."""
    subjects: list[ModelSpec | str] = [*models.specs, metric]
    for subject in subjects:
        _remember(_mark(identity, subject))


def _risks(used: Models | ModelSpec | str | None) -> Iterator[tuple[Claim, str, str, str | None]]:
    """Each claim, the option and value that would name the same, and any harm that it could do."""
    if isinstance(used, Claim):
        yield used, "metric", used, risk_of_code("metric", used)
    elif isinstance(used, Models):
        for spec in used.specs:
            yield from _risks(spec)
    elif isinstance(used, ModelSpec):
        name, address = used.model, used.api_base
        if isinstance(name, Claim):
            yield name, name.role, name, risk_of_model(name.role, name)
        if isinstance(address, Claim):
            yield address, _option(address, "api-base"), address, risk_of_server(name, address)
        for key, value in used.params.items():
            if isinstance(key, Claim):
                given = f"{key}={value if isinstance(value, str) else json.dumps(value)}"
                yield key, _option(key, "param"), given, f"the request parameter {given!r}"


def _option(claim: Claim, name: str) -> str:
    return f"teacher-{name}" if claim.role == "teacher" else name


def risk_of_code(role: str, name: str) -> str | None:
    """The harm in a metric's or a method's name, if there is any."""
    return f"the {role} {name!r}, which would be imported and run" if ":" in name else None


def risk_of_model(role: str, name: str) -> str | None:
    if name.startswith(LOCAL):
        return f"the {role} {name!r}, which would be loaded into this process"
    if _PLAIN_NAME.fullmatch(name) and seam.route(build_lm(str(name))).provider:
        return None
    # LiteLLM reads an address out of `huggingface/https://…`.
    return f"the {role} {name!r}, whose name may choose a server"


def risk_of_server(model: str, address: str) -> str | None:
    if not model or _is_harmless(ModelSpec(model=model), address):
        return None
    return f"the server {address!r} for {model!r}, which would get your text and any key for that provider"


def risk_of_path(option: str, path: str, folder: Path) -> str | None:
    """The harm in reading or writing `path` on the word of a file in `folder`, if there is any."""
    home = Path(os.path.realpath(folder))
    for place in _places(path):
        if not place.is_relative_to(home):
            return f"{path!r} for --{option}, which leads out of its folder, to {str(place)!r}"
        # `.env` holds keys, and `.git` and `.venv` hold code that will be run. A cache writes only files of its own.
        if option != "cache-dir" and any(part.startswith(".") for part in place.relative_to(home).parts):
            return f"{path!r} for --{option}, which leads to the hidden {str(place)!r}"
    return None


def _places(path: str) -> Iterator[Path]:
    """Where a path leads, with and without its `~` expanded, and where any links below it do."""
    waiting = [os.path.realpath(each) for each in (path, os.path.expanduser(path))]  # noqa: PTH111
    seen = set()
    while waiting:
        place = waiting.pop()
        if place in seen:
            continue
        seen.add(place)
        yield Path(place)
        for parent, folders, files in os.walk(place):
            below = (Path(parent, name) for name in (*folders, *files))
            waiting += [os.path.realpath(each) for each in below if each.is_symlink()]


def _is_harmless(spec: ModelSpec, address: str) -> bool:
    """Whether an address is where the model would go anyway, or is on this machine and would be sent no key."""
    if spec.is_local:
        return True  # It takes no address, as `check_model` will say.
    usual = seam.route(build_lm(str(spec.model))).url
    if usual and usual.rstrip("/") == address.rstrip("/"):
        return True
    try:
        host = urlsplit(address).hostname or ""
        if re.search(r"[@\\\s]", address) or not (host == "localhost" or ipaddress.ip_address(host).is_loopback):
            return False
    except ValueError:
        return False
    lm = build_lm(ModelSpec(model=spec.model, api_base=address))
    route = seam.route(lm)
    has_key = lm.kwargs.get("api_key") not in (None, NO_KEY) or any(map(os.environ.get, route.key_variables))
    return route.provider in _KEYLESS and not has_key  # Others can sign in with a stored login.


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
    return _file(source) if source.endswith(".py") else _module(source.partition(".")[0])


def _file(name: str) -> str:
    path = os.path.expanduser(name)  # noqa: PTH111 (Path.expanduser raises on "~nobody")
    return os.path.realpath(path) if os.path.exists(path) else ""  # noqa: PTH110 (and Path.exists on a long name)


def _module(name: str) -> str:
    """The current folder, if an import would find the module there and not among the installed ones."""
    here = str(Path.cwd())
    PathFinder.invalidate_caches()
    return here if name.isidentifier() and PathFinder.find_spec(name, [here]) else ""


def _folder() -> Path:
    state = os.environ.get("FGT_STATE_DIR") or platformdirs.user_state_path("fgt-dspy", appauthor=False)
    return Path(state).expanduser() / "trusted"


def _is_remembered(mark: str) -> bool:
    with contextlib.suppress(OSError):
        return mark in _allowed or (_folder() / mark).is_file()
    return False


def _remember(mark: str) -> None:
    try:
        _folder().mkdir(parents=True, exist_ok=True)
        (_folder() / mark).touch()
    except OSError:
        _allowed.add(mark)
