"""Optional libraries, imported only when they are used."""

from importlib import import_module
from typing import Any

from example_class import LeafruleError


class MissingExtraError(LeafruleError, ImportError):
    """A feature needs a library that is not installed."""


def require(module: str, extra: str, purpose: str) -> Any:
    """Import a module that one of the extras installs, or say how to get it."""
    try:
        return import_module(module)
    except ImportError:
        raise MissingExtraError(
            f'{purpose} needs the {extra} extra; in leafrule\'s folder, run: pip install ".[{extra}]"'
        ) from None
