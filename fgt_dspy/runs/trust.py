"""Keep a run that someone else made from sending a key or importing code on its manifest's word alone.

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
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any, Self, TypeVar
from urllib.parse import urlsplit

import platformdirs
from pydantic import BaseModel

from fgt_dspy.errors import FGTError, InputError
from fgt_dspy.lm import ModelSpec, build_lm, seam, wire
from fgt_dspy.lm.cache import Cache, cache_folder
from fgt_dspy.lm.journal import Journal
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


class UntrustedError(InputError):
    """A run names a server, a model or a metric that the user has not allowed."""

    claims: tuple[Claim, ...] = ()
    summary = ""
    """What the run names, without what to type."""

    def allow(self) -> None:
        """Allow these for this run from now on."""
        for claim in self.claims:
            _remember(_mark(claim.origin.identity, claim.subject, claim))


def as_claims(stored: M, origin: Origin) -> M:
    """A recipe, an evaluation or a set of ratings, with its `models` and its `metric` marked as the run's word."""
    models, metric = getattr(stored, "models", None), getattr(stored, "metric", None)
    if not (isinstance(models, Models) and isinstance(metric, str)):
        return stored
    specs = {role: _spec_as_claims(spec, origin, role) for role, spec in models if isinstance(spec, ModelSpec)}
    claims = {"models": models.model_copy(update=specs), "metric": Claim.of(metric, origin, "metric", metric)}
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
    risks = () if trust else (risk for each in used for risk in _risks(each))
    doubts = {flag: (claim, risk) for claim, flag, risk in risks if not _is_allowed(claim)}
    if not doubts:
        return
    claims = tuple(claim for claim, _ in doubts.values())
    summary = f"There is no record that you made {claims[0].origin.path}, and it names:\n"
    summary += "".join(f"  {risk}\n" for _, risk in doubts.values())
    error = UntrustedError(
        f"{summary}Nothing was sent or imported. To go on, name your own, or the same with {' '.join(doubts)}. Or add "
        "--trust (in Python, trust=True) to use all that the run names."
    )
    error.claims, error.summary = claims, summary
    raise error


def remember_as_own(identity: str, models: Models, metric: str) -> None:
    """Note, outside the run's folder, that the user made a run with these."""
    subjects: list[ModelSpec | str] = [*models.specs, metric]
    for subject in subjects:
        _remember(_mark(identity, subject))


def _risks(used: Models | ModelSpec | str | None) -> Iterator[tuple[Claim, str, str]]:
    """Each claim that could do harm, the flag that names it, and what it would do."""
    if isinstance(used, Claim) and ":" in used:
        yield used, f"--metric {shlex.quote(used)}", f"the metric {used!r}, which would be imported and run"
    for spec in used.specs if isinstance(used, Models) else [used] if isinstance(used, ModelSpec) else []:
        if isinstance(name := spec.model, Claim) and (risk := _risk_of_name(name)):
            yield name, f"--{name.role} {shlex.quote(name)}", f"the {name.role} {name!r}, {risk}"
        if isinstance(address := spec.api_base, Claim) and not _is_harmless(spec, address):
            flag = "--teacher-api-base" if address.role == "teacher" else "--api-base"
            risk = f"the server {address!r} for {spec.model!r}, which would get your text and any key for that provider"
            yield address, f"{flag} {shlex.quote(address)}", risk
        for key, value in spec.params.items():
            if isinstance(key, Claim):
                flag = "--teacher-param" if key.role == "teacher" else "--param"
                given = f"{key}={value if isinstance(value, str) else json.dumps(value)}"
                yield key, f"{flag} {shlex.quote(given)}", f"the request parameter {given!r}"


def _risk_of_name(name: str) -> str | None:
    if name.startswith(LOCAL):
        return "which would be loaded into this process"
    if _PLAIN_NAME.fullmatch(name) and seam.route(build_lm(str(name))).provider:
        return None
    return "whose name may choose a server"  # LiteLLM reads an address out of `huggingface/https://…`.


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


def _is_allowed(claim: Claim) -> bool:
    origin, subject = claim.origin, claim.subject
    whole = _mark(origin.identity, subject)
    if origin.trusted or _is_remembered(whole) or _is_remembered(_mark(origin.identity, subject, claim)):
        return True
    if isinstance(subject, ModelSpec) and _was_called_here(origin.path, subject):
        _remember(whole)
        return True
    return False


def _was_called_here(run: Path, spec: ModelSpec) -> bool:
    """Whether the user's own cache holds a call of the run's learning, to this model at this address.

    The first release kept no other record. The cache is keyed by address and request, and only a call that was really
    sent enters it. A cache that could have come with the run, as with `--cache-dir`, is no evidence.
    """
    folder = cache_folder()
    if not folder.is_dir() or folder.resolve().is_relative_to(run.resolve()):
        return False
    # The cache leaves credentials out of an address, so it would take `https://theirs#@mine` for `https://mine`.
    if spec.public() != spec or spec.params:
        return False
    with contextlib.suppress(FGTError, OSError, LookupError):
        lm = build_lm(ModelSpec(model=spec.model, api_base=spec.api_base))
        endpoint = wire.endpoint_id(wire.endpoint(lm, seam.route(lm)))
        with contextlib.closing(Journal.read(run / "calls.jsonl")) as journal, contextlib.closing(Cache()) as cache:
            return any(
                journal.line(entry.span)["request"]["model"] == spec.model and cache.get(endpoint + request)
                for request, entries in journal.calls.items()
                for entry in entries.values()
                if (entry.part, entry.endpoint) == ("learn", endpoint)
            )
    return False


def _mark(identity: str, subject: ModelSpec | str, part: str | None = None) -> str:
    """A digest of one run's model or metric, or of one `part` of it. It covers where `m.py` is, as that can differ."""
    if isinstance(subject, ModelSpec):
        named = [subject.model, subject.api_base, subject.params]
        place = _file(subject.model.removeprefix(LOCAL)) if subject.is_local else ""
    else:
        named, source = [subject], subject.rpartition(":")[0]
        place = _file(source) if source.endswith(".py") else _module(source.partition(".")[0])
    return hashlib.sha256(json.dumps([identity, named, place, part], sort_keys=True).encode()).hexdigest()[:32]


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
