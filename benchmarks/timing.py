"""How the benchmarks time things, and print what they find."""

import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

from leafrule.wording import aligned

_ENOUGH_SECONDS, _MOST_RUNS = 2.0, 1_000
_AS_INSTALLED = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPATH": ""}


def best_seconds(work: Callable[[], object]) -> float:
    """The quickest of as many runs as fit in two seconds, and at least one."""
    times: list[float] = []
    while sum(times) < _ENOUGH_SECONDS and len(times) < _MOST_RUNS:
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return min(times)


class Run(NamedTuple):
    seconds: float
    megabytes: float  # The peak of resident memory.


def run_command(command: Sequence[object]) -> Run:
    """Run a program once, in an empty home folder. GNU time measures its memory apart from ours."""
    with tempfile.NamedTemporaryFile("r") as peak, tempfile.TemporaryDirectory() as home:
        began = time.perf_counter()
        subprocess.run(
            ["time", "-f", "%M", "-o", peak.name, *map(str, command)],
            cwd=home,
            env=os.environ | _AS_INSTALLED | {"HOME": home},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            check=True,
        )
        return Run(time.perf_counter() - began, int(peak.read()) / 1024)


def best_command(command: Sequence[object]) -> Run:
    runs: list[Run] = []
    best_seconds(lambda: runs.append(run_command(command)))
    return min(runs)


def ratio(ours: float, theirs: float | None) -> str:
    return "-" if theirs is None else f"{theirs / ours:.1f}x"


def seconds(value: float | None) -> str:
    return "-" if value is None else f"{value:.3g}"


def show(title: str, rows: Sequence[Sequence[str]], ratios: Sequence[float] = ()) -> None:
    mean = (
        [f"geometric mean of the ratios: {statistics.geometric_mean(ratios):.1f}x"]
        if ratios
        else []
    )
    print(title, *aligned(rows), *mean, "", sep="\n", flush=True)
