"""Turns a matplotlib figure into a picture's bytes."""

import io
import warnings
from typing import Any

from leafrule.extras import require
from leafrule.writing.fonts import note_no_font

# An SVG keeps its text as text, and has no date or random names, so it is the same every time.
_SETTINGS = {"svg.fonttype": "none", "svg.hashsalt": "leafrule"}


def saved(figure: Any, kind: str, own_text: str) -> bytes:
    """`own_text` names the parts that hold the user's words, for which there may be no font."""
    picture, is_svg = io.BytesIO(), kind == "svg"
    settings = require("matplotlib", "plot", "drawing a picture").rc_context(_SETTINGS)
    with settings, warnings.catch_warnings(record=True) as heard:
        warnings.simplefilter("always")
        figure.savefig(picture, format=kind, metadata={"Date": None} if is_svg else None)
    if not is_svg and any("missing from" in str(each.message) for each in heard):
        note_no_font(own_text)
    return picture.getvalue()
