"""Fill a template, and inline its style, script and data under a policy that lets nothing else load or run."""

import base64
import functools
import hashlib
import json
import zlib
from collections.abc import Mapping
from importlib import resources
from typing import Any, NamedTuple

import jinja2
from markupsafe import Markup

from fgt_dspy.report import display
from fgt_dspy.report.figures import title_of
from fgt_dspy.text import count_tokens, plural, shorten, visible

PLAIN_DATA = 1_000_000
"""Up to this many bytes, data stays readable JSON, so that anyone can search the file before sending it."""

_TEMPLATES = resources.files("fgt_dspy.report") / "templates"
_STYLES = ("report.css", "tree.css")
_SCRIPTS = ("page.js", "tree.js", "trace.js", "views.js")


class Page(NamedTuple):
    html: str
    verdict: str
    warnings: tuple[str, ...] = ()


def render(template: str, context: Mapping[str, Any], data: Mapping[str, Any] | None = None) -> str:
    """Each value of `data` is a block that the script parses when it is first needed. With none, there is no script."""
    style = "".join((_TEMPLATES / name).read_text(encoding="utf-8") for name in _STYLES)
    script = "".join((_TEMPLATES / name).read_text(encoding="utf-8") for name in _SCRIPTS) if data else ""
    policy = (
        f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}; img-src data:; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
    inlined = {"style": Markup(style), "script": Markup(script), "policy": Markup(policy)}
    return _environment().get_template(template).render(**context, **inlined, blocks=_blocks(data or {}))


@functools.cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("fgt_dspy.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        finalize=_shown,
    )
    figures = (display.percent, display.span, display.number, display.dollars, count_tokens, plural)
    names = (display.model_name, display.model_names, display.file_name, title_of, shorten)
    environment.filters |= {each.__name__: each for each in (*figures, *names)}
    return environment


def _shown(value: object) -> object:
    if isinstance(value, Markup):
        return value
    return visible(value) if isinstance(value, str) else round(value, 2) if isinstance(value, float) else value


def _digest(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'" if source else "'none'"


def _blocks(data: Mapping[str, Any]) -> list[tuple[str, str, Markup]]:
    encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
    texts = {name: encode(value).encode(errors="backslashreplace") for name, value in data.items()}
    if sum(map(len, texts.values())) > PLAIN_DATA:
        packed = {name: base64.b64encode(zlib.compress(text)).decode() for name, text in texts.items()}
        return [(name, "application/zlib", Markup(text)) for name, text in packed.items()]
    # With no "<" left, neither "</script>" nor "<!--" can end the block or swallow the page after it.
    plain = {name: text.decode().replace("<", "\\u003c") for name, text in texts.items()}
    return [(name, "application/json", Markup(text)) for name, text in plain.items()]
