"""Puts the page together from its files, as one document that fetches nothing from elsewhere."""

import json
from base64 import b64encode
from collections.abc import Mapping
from hashlib import sha256
from importlib.resources import files
from string import Template

from leafrule.writing.markup import escaped

_SCRIPTS = "dom plot lesson layout camera tree working cuts own size row coin main"


def as_json(fields: object) -> str:
    return json.dumps(fields, separators=(",", ":"), allow_nan=False)


def page(title: str, answers: Mapping[str, object] | None = None) -> str:
    """With `answers`, it needs no server."""
    script = '"use strict";\n' + "\n".join(_file(f"{name}.js") for name in _SCRIPTS.split())
    style = _file("page.css") + _file("drawing.css")
    policy = (
        f"default-src 'none'; script-src {_digest(script)}; style-src {_digest(style)}; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )
    return Template(_file("page.html")).substitute(
        title=escaped(title),
        policy=policy + "; connect-src 'self'" * (answers is None),
        style=style,
        script=script,
        answers=as_json(answers).replace("<", "\\u003c"),  # So that no value can end the element.
    )


def _file(name: str) -> str:
    return (files(__package__) / "static" / name).read_text("utf-8")


def _digest(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"
