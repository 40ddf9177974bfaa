"""The same tree for large tables: typed columns, scoring, pruning and routing.

A module with a `.pxd` header beside it is compiled by Cython when the wheel is built, into
`leafrule_compiled/<fingerprint>/`. A build is thus found only from the very source that it was made
from, be that an install or a checkout. Without one, the same modules run as they are.
"""

import os
import zlib

_SOURCE = os.path.dirname(os.path.abspath(__file__))


def headers() -> list[str]:
    """The `.pxd` files, as paths within this package."""
    return sorted(
        os.path.join(folder, name)[len(_SOURCE) + 1 :].replace(os.sep, "/")
        for folder, _, names in os.walk(_SOURCE)
        for name in names
        if name.endswith(".pxd")
    )


def fingerprint() -> str:
    """A name for the present text of all that is compiled."""
    checksum = 0
    for header in headers():
        for name in (header, header.removesuffix("xd") + "y"):
            with open(os.path.join(_SOURCE, name), "rb") as file:
                checksum = zlib.crc32(file.read(), checksum)
    return f"{checksum:08x}"


def _find_build() -> str | None:
    try:
        import leafrule_compiled
    except ImportError:
        return None
    builds = (os.path.join(folder, fingerprint()) for folder in leafrule_compiled.__path__)
    return next(filter(os.path.isdir, builds), None)


_BUILD = _find_build()
IS_COMPILED = _BUILD is not None


def compiled_folders(package: str) -> list[str]:
    """What a package puts at the front of its `__path__`, so that its built modules come first."""
    return [os.path.join(_BUILD, *package.split(".")[1:])] if _BUILD else []
