"""Whole commands, each in a process of its own."""

import sys
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks import outside, tables
from benchmarks.library import MILLION
from benchmarks.timing import best_command, run_command, seconds, show
from leafrule.samples import sample_files

LEAFRULE = [sys.executable, "-m", "leafrule"]


def _sample(name: str, folder: Path) -> Path:
    ((file, text),) = sample_files(name).items()
    (folder / file).write_text(text)
    return folder / file


def _warm_up(folder: Path) -> None:
    """So that no timing includes a compile."""
    frame = tables.generated(300, numeric=3, nominal=3, missing=0.05)
    for table in (frame, frame.assign(few=frame.index % 3).iloc[:, ::-1], tables.real("tae")):
        data = tables.write_csv(table, folder / "warm.csv")
        for algorithm in ("c45", "id3"):
            options = ["--target", "class", "--algorithm", algorithm]
            run_command([*LEAFRULE, "evaluate", data, *options], LEAFRULE_COMPILE="always")


def whole(folder: Path) -> None:
    _warm_up(folder)
    frames = {
        "credit, 14 rows": pd.read_csv(_sample("credit", folder), dtype="category").set_axis(
            [*"abcd", "class"], axis=1
        ),
        "vehicle, 846": tables.real("vehicle"),
        "splice, 3,190": tables.real("splice"),
        "letter, 20,000": tables.real("letter"),
        "200k mixed, gaps": tables.generated(200_000, numeric=10, nominal=10, missing=0.05),
        "1M nominal": tables.generated(MILLION, nominal=20),
    }
    rows = [["table", "leafrule", "Weka", "script", "ratio", "leafrule MB", "script MB"]]
    for name, frame in frames.items():
        data = tables.write_csv(frame, folder / "whole.csv")
        ours = best_command([*LEAFRULE, "learn", data, "--format", "tree"])
        script = best_command([sys.executable, outside.HERE / "pandas_script.py", data])
        weka = None
        if java := outside.java():
            arff = tables.write_arff(frame, folder / "whole.arff")
            weka = best_command(
                [*java, "weka.classifiers.trees.J48", "-t", arff, "-no-cv", "-v"]
            ).seconds
        ratio = min(script.seconds, weka or script.seconds) / ours.seconds
        times = map(seconds, (ours.seconds, weka, script.seconds))
        rows.append(
            [name, *times, f"{ratio:.1f}x", f"{ours.megabytes:.0f}", f"{script.megabytes:.0f}"]
        )
    show("From file to printed tree: seconds, and peak memory", rows)


def start(folder: Path) -> None:
    program, attrs = (
        [sys.executable, outside.HERE.parent / "main.py"],
        [sys.executable, "-c", "import attrs"],
    )
    extra = best_command(program).seconds - best_command(attrs).seconds
    data = tables.write_csv(tables.generated(30_000, 10, 10, 0.05), folder / "first.csv")
    first, again = (
        run_command([*LEAFRULE, "learn", data], NUMBA_CACHE_DIR=str(folder)) for _ in range(2)
    )
    rows = [
        ["main.py, beyond importing attrs", seconds(extra)],
        ["the one-time compile", seconds(first.seconds - again.seconds)],
    ]
    show("Starting: seconds", rows)


def scale(folder: Path) -> None:
    _warm_up(folder)
    rows = [["rows x 20 nominal", "seconds", "MB"]]
    for size in (MILLION, 10 * MILLION):
        run = best_command(
            [
                *LEAFRULE,
                "learn",
                tables.write_csv(tables.generated(size, nominal=20), folder / "scale.csv"),
            ]
        )
        rows.append([f"{size:,}", seconds(run.seconds), f"{run.megabytes:.0f}"])
    show("Ten times the rows", rows)


def _awkward() -> dict[str, Any]:
    steps = np.arange(60_000)
    return {
        "small": tables.real("iris"),
        "large": tables.generated(MILLION, nominal=20),
        "wide": tables.generated(2_000, numeric=2_500, nominal=2_500),
        "many values": tables.generated(200_000, numeric=5, nominal=5, values=10_000),
        "many classes": tables.generated(30_000, numeric=10, nominal=10, classes=200),
        "deep": pd.DataFrame({"a0": steps, "a1": steps % 7, "class": steps // 30 % 2}),
        "mostly missing": tables.generated(20_000, numeric=10, nominal=10, missing=0.7),
    }


def verbs(folder: Path) -> None:
    _warm_up(folder)
    data, model = folder / "verbs.csv", folder / "model.json"
    jobs: dict[str, list[object]] = {
        "learn": ["learn", data, "--save", model],
        "predict": ["predict", model, data],
        "predict --explain": ["predict", model, data, "--explain"],
        "evaluate": ["evaluate", data],
        "gain": ["gain", data],
        "audit": ["audit", model, data, "--protected", "group"],
        **{
            f"show {name}": ["show", model, "--format", name]
            for name in ("tree", "csv", "svg", "html")
        },
    }
    columns = {}
    for name, frame in _awkward().items():
        frame.insert(0, "group", frame.index % 3)
        tables.write_csv(frame, data)
        columns[name] = [seconds(run_command([*LEAFRULE, *job]).seconds) for job in jobs.values()]
    rows = [[job, *cells] for job, *cells in zip(jobs, *columns.values(), strict=True)]
    show("Each verb on awkward tables: seconds", [["", *columns], *rows])
