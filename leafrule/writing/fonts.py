"""Says so when a picture's text has no font, and would come out as boxes."""

import logging
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from unicodedata import category

from leafrule.extras import require
from leafrule_engine.data.names import list_some


def note_no_font(what: str, cure: str = "") -> None:
    """Unless a program has set up logging, this goes to standard error."""
    logging.getLogger("leafrule").warning(
        "note: no font here has %s, so the picture shows boxes instead%s", what, cure
    )


def check_fonts(text: str) -> None:
    """Graphviz draws with the computer's own fonts, and does not tell what they lack."""
    fonts = require("matplotlib.font_manager", "plot", "drawing a picture")
    lacking = {each for each in text if category(each)[0] in "LNPS"}
    for path in fonts.findSystemFonts():
        with suppress(OSError, RuntimeError):  # FreeType cannot open every file.
            font = fonts.get_font(path)
            lacking = {each for each in lacking if not font.get_char_index(ord(each))}
        if not lacking:
            return
    cure = "; install one, or write an SVG, which takes its viewer's fonts"
    note_no_font(list_some(sorted(lacking, key=text.index)), cure)


@contextmanager
def fontconfig_silenced() -> Iterator[None]:
    """Graphviz's own copy warns of newer systems' settings, straight to the file descriptor."""
    with ExitStack() as undo:
        with suppress(OSError), open(os.devnull, "w") as nowhere:  # There may be no standard error.
            kept = os.dup(2)
            undo.callback(os.close, kept)
            undo.callback(os.dup2, kept, 2)
            os.dup2(nowhere.fileno(), 2)
        yield
