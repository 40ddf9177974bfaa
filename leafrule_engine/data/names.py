"""Finds a name among others, and hints at the one that was meant."""

from collections.abc import Iterable, Sequence

from example_class import LeafruleError
from leafrule_engine.data.text import normal_form


def match_name(name: str, names: Sequence[str]) -> int | None:
    """Where a name stands among others: as it is or, if only one fits, in any case."""
    if name in names:
        return names.index(name)
    for key in (normal_form, lambda text: normal_form(text).casefold()):
        found = [place for place, other in enumerate(names) if key(other) == key(name)]
        if len(found) == 1:
            return found[0]
    return None


def find_name(name: str, names: Sequence[str], what: str = "column") -> int:
    """Like `match_name`, but a name that is not there is an error, with a hint."""
    place = match_name(name, names)
    if place is None:
        close = nearest_name(name, names)
        hint = f"did you mean {close!r}?" if close else f"the choices are {list_some(names)}"
        raise LeafruleError(f"there is no {what} {name!r}; {hint}")
    return place


def nearest_name(name: str, names: Iterable[str], likeness: float = 0.6) -> str | None:
    """The name that was probably meant, if any is close."""
    from difflib import get_close_matches

    folded = {other.casefold(): other for other in names}
    close = get_close_matches(name.casefold(), folded, n=1, cutoff=likeness)
    return folded[close[0]] if close else None


def list_some(texts: Sequence[str], most: int = 8) -> str:
    """The first few texts, quoted, for a message."""
    rest = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(repr(text[:60]) for text in texts[:most]) + rest
