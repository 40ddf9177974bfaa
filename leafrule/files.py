"""Writes a file whole or not at all."""

import os
import shutil
from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from example_class import LeafruleError


def write_whole(where: str | PathLike[str], parts: Iterable[str | bytes]) -> None:
    """Write beside the file, then put the result in its place. Text is written as UTF-8."""
    is_device = os.path.exists(where) and not os.path.isfile(where)  # Such as /dev/null or a pipe.
    path = Path(where if is_device else os.path.realpath(where))
    draft = path if is_device else path.with_name(f".leafrule-{os.urandom(6).hex()}.part")
    try:
        with open(draft, "wb" if is_device else "xb") as stream:
            for part in parts:
                stream.write(
                    part.encode(errors="backslashreplace") if isinstance(part, str) else part
                )
        if not is_device:
            if path.exists():
                shutil.copymode(path, draft)
            os.replace(draft, path)
    except OSError as error:
        raise LeafruleError(f"cannot write {where}: {error.strerror}") from None
    finally:
        if not is_device and os.path.exists(draft):
            draft.unlink()
