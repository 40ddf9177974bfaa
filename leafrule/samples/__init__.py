"""The tables that ship with leafrule."""

from collections.abc import Callable, Sequence
from importlib.resources import files
from pathlib import Path

import example_class
from example_class import Example, LeafruleError
from leafrule.samples import invented
from leafrule_engine.data.example_set import ExampleSet
from leafrule_engine.data.names import find_name

PAIRS = 4  # Train/test pairs of promoters and soybean: stratified quarters, dealt with seed 1.

SAMPLES = {
    "restaurant": "12 rows: wait for a table? (Russell and Norvig)",
    "restaurant-drawn": "200 visits, drawn from the true rule behind restaurant",
    "tennis": "14 rows in C4.5's format: play today? (Quinlan)",
    "credit": "14 rows: a loan's risk",
    "two-attributes": "6 rows, to work a gain by hand",
    "exercise": "12 invented rows with no ties, to work a tree by hand",
    "hiring": "14 applicants (Joel Grus, Data Science from Scratch)",
    "hiring-biased": "600 applicants drawn from hiring, with an invented gender that decides unfairly",
    "homes": "400 invented homes: which of two cities, or what price? A full tree overfits",
    "loans": "4,000 invented loans with missing values; about 5% go bad",
    "iris": "150 flowers, 4 numbers (Fisher; UCI repository, CC BY 4.0)",
    "promoters": "106 DNA sequences, with 4 train/test pairs (Harley, Reynolds, Noordewier and "
    "Shavlik; UCI repository, CC BY 4.0)",
    "soybean": "683 plants, 19 diseases, missing values, 4 train/test pairs (Michalski and Chilausky; "
    "UCI repository, CC BY 4.0)",
}
_DRAWN: dict[str, Callable[[int], Sequence[invented.Row]]] = {
    "restaurant-drawn": lambda seed: invented.visits(_rows("restaurant.csv"), seed),
    "exercise": invented.exercise,
    "hiring-biased": lambda seed: invented.hiring_with_gender(_rows("hiring.csv"), seed),
    "homes": invented.homes,
    "loans": invented.loans,
}


def sample_files(name: str, seed: int | None = None) -> dict[str, str]:
    """A sample's files: their names and their text. A seed, if given, is part of the name."""
    name = list(SAMPLES)[find_name(name, list(SAMPLES), "sample")]
    if name in _DRAWN:
        rows = _DRAWN[name](1 if seed is None else seed)
        file = f"{name}.csv" if seed is None else f"{name}-{seed}.csv"
        return {file: "".join(",".join(map(str, row)) + "\n" for row in rows)}
    if seed is not None:
        raise LeafruleError(f"{name} is a fixed table; --seed applies to {', '.join(_DRAWN)}")
    if name not in ("tennis", "promoters", "soybean"):
        return {f"{name}.csv": _stored(f"{name}.csv")}
    stored = {file: _stored(file) for file in (f"{name}.names", f"{name}.data")}
    return stored if name == "tennis" else stored | _pairs(name, stored[f"{name}.data"])


def _stored(file: str) -> str:
    packaged = files(__name__) / file
    if file == "restaurant.csv" and not packaged.is_file():  # A checkout has it once, at the top.
        packaged = Path(example_class.__file__).with_name("example_data.txt")
    return packaged.read_text(encoding="utf-8")


def _rows(file: str) -> list[list[str]]:
    return [line.split(",") for line in _stored(file).splitlines()]


def _pairs(name: str, data: str) -> dict[str, str]:
    from leafrule.judging.folds import deal

    lines = data.splitlines()
    labelled = [Example({}, "class", line.rpartition(",")[2]) for line in lines]
    dealt = list(zip(lines, deal(ExampleSet.from_examples(labelled), PAIRS), strict=True))
    return {
        f"{name}.{part}-{pair}.data": "".join(
            f"{line}\n" for line, fold in dealt if (fold == pair) == (part == "test")
        )
        for pair in range(PAIRS)
        for part in ("train", "test")
    }
