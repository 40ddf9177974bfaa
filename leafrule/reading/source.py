"""A file or standard input, which can be read more than once."""

import io
import sys
import zlib
from codecs import lookup
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from os import PathLike
from pathlib import Path
from typing import IO, Self

from attrs import frozen

from example_class import LeafruleError

LARGE_BYTES = 1_500_000  # A smaller file is read in less time than pyarrow takes to import.
MAX_LINE = 1 << 24  # Characters read at once, so that a file without line ends cannot fill memory.


@frozen(eq=False, repr=False)
class Source:
    name: str
    path: Path | None
    content: bytes | None  # Of a pipe, which can be read only once.
    encoding: str
    skip: int = 0  # So many of the first lines count as blank, which keeps the others' numbers.

    @classmethod
    def of(cls, where: str | PathLike[str], encoding: str = "utf-8") -> Self:
        try:
            "".encode(encoding)
        except LookupError:
            raise LeafruleError(f"--encoding: there is no encoding {encoding!r}") from None
        encoding = "utf-8-sig" if lookup(encoding).name == "utf-8" else encoding
        if where == "-":
            return cls("standard input", None, sys.stdin.buffer.read(), encoding)
        path = Path(where)
        try:
            return cls(str(where), path, None if path.is_file() else path.read_bytes(), encoding)
        except OSError as error:
            raise LeafruleError(f"{where}: {error.strerror}") from None

    @property
    def suffix(self) -> str:
        """The extension that tells the format: in lower case, and without .gz."""
        return Path(self.name.lower().removesuffix(".gz")).suffix

    @property
    def is_zipped(self) -> bool:
        return self.name.lower().endswith(".gz")

    @property
    def size(self) -> int:
        """Roughly how many bytes of text there are."""
        stored = self.path.stat().st_size if self.content is None and self.path else 0
        return (stored or len(self.content or b"")) * (4 if self.is_zipped else 1)

    @property
    def is_large(self) -> bool:
        return self.size >= LARGE_BYTES

    def error(self, line: int | None, cause: str) -> LeafruleError:
        return LeafruleError(
            f"{self.name}, line {line}: {cause}" if line else f"{self.name}: {cause}"
        )

    @contextmanager
    def binary(self) -> Iterator[IO[bytes]]:
        try:
            with open(self.name, "rb") if self.content is None else io.BytesIO(self.content) as raw:
                if self.is_zipped:
                    import gzip

                    with gzip.open(raw) as unzipped:
                        yield unzipped  # type: ignore[misc]
                else:
                    yield raw
        except (OSError, EOFError, zlib.error) as error:
            raise self.error(None, getattr(error, "strerror", None) or str(error)) from None

    def lines(self) -> Iterator[str]:
        """The text, line by line. Every kind of line end becomes a newline."""
        try:
            with self.binary() as raw, io.TextIOWrapper(raw, self.encoding) as text:
                for number, line in enumerate(iter(partial(text.readline, MAX_LINE), ""), 1):
                    if "\0" in line:
                        raise self._not_text(number)
                    if len(line) == MAX_LINE:
                        raise self.error(number, f"over the limit of {MAX_LINE:,} characters")
                    yield line if number > self.skip else "\n"
        except UnicodeError:
            raise self._not_text(self._first_bad_line()) from None

    def _first_bad_line(self) -> int | None:
        with self.binary() as raw, io.TextIOWrapper(raw, self.encoding, "replace") as text:
            try:
                return next((n for n, line in enumerate(text, 1) if "\ufffd" in line), None)
            except UnicodeError:  # UTF-16 without its byte-order mark.
                return None

    def _not_text(self, line: int | None) -> LeafruleError:
        encoding = self.encoding.removesuffix("-sig").upper()
        advice = "name its encoding, such as --encoding cp1252 or --encoding utf-16"
        return self.error(line, f"this is not {encoding} text; {advice}")
