"""The tables that ship with leafrule."""

import random
from importlib.resources import files
from pathlib import Path

import example_class
from example_class import Example
from leafrule_engine.data.example_set import ExampleSet
from leafrule_engine.data.names import find_name

PAIRS = 4  # Train/test pairs of promoters and soybean: stratified quarters, dealt with seed 1.

SAMPLES = {
    "restaurant": "12 rows: wait for a table? (Russell and Norvig)",
    "tennis": "14 rows in C4.5's format: play today? (Quinlan)",
    "credit": "14 rows: a loan's risk",
    "two-attributes": "6 rows, to work a gain by hand",
    "hiring": "14 applicants (Joel Grus, Data Science from Scratch)",
    "hiring-biased": "600 applicants drawn from hiring, with an invented gender that decides unfairly",
    "iris": "150 flowers, 4 numbers (Fisher; UCI repository, CC BY 4.0)",
    "promoters": "106 DNA sequences, with 4 train/test pairs (Harley, Reynolds, Noordewier and "
    "Shavlik; UCI repository, CC BY 4.0)",
    "soybean": "683 plants, 19 diseases, gaps, with 4 train/test pairs (Michalski and Chilausky; "
    "UCI repository, CC BY 4.0)",
}


def sample_files(name: str) -> dict[str, str]:
    """A sample's files: their names and their text."""
    name = list(SAMPLES)[find_name(name, list(SAMPLES), "sample")]
    if name == "hiring-biased":
        return {f"{name}.csv": hiring_with_gender()}
    if name not in ("tennis", "promoters", "soybean"):
        return {f"{name}.csv": _stored(f"{name}.csv")}
    stored = {file: _stored(file) for file in (f"{name}.names", f"{name}.data")}
    return stored if name == "tennis" else stored | _pairs(name, stored[f"{name}.data"])


def _stored(file: str) -> str:
    packaged = files(__name__) / file
    if file == "restaurant.csv" and not packaged.is_file():  # A checkout has it once, at the top.
        packaged = Path(example_class.__file__).with_name("example_data.txt")
    return packaged.read_text(encoding="utf-8")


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


def hiring_with_gender(rows: int = 600, seed: int = 1, biased: bool = True) -> str:
    """Applicants drawn from the hiring sample, each with a random gender: 0, 1 or 2.

    If `biased`, two thirds of gender 2 are flagged to be ignored, whatever their merits.
    """
    header, *lines = _stored("hiring.csv").splitlines()
    dice, made, third_gender = random.Random(seed), [], 0
    for _ in range(rows):
        merits, _, flag = lines[int(dice.random() * len(lines))].rpartition(",")
        gender = int(dice.random() * 3)
        if biased and gender == 2:
            third_gender += 1
            flag = str(third_gender % 3 != 0)
        made.append(f"{merits},{gender},{flag}\n")
    return header.replace(",ignore", ",gender,ignore") + "\n" + "".join(made)
