"""Whole commands, each in a process of its own."""

import sys
from pathlib import Path
from subprocess import CalledProcessError
from typing import Any

import numpy as np
import pandas as pd

from benchmarks import outside, tables
from benchmarks.library import MILLION
from benchmarks.timing import Run, best_command, ratio, run_command, seconds, show
from leafrule.samples import sample_files

LEAFRULE = [Path(sys.executable).with_name("leafrule")]  # The installed command.


def _sample(name: str, folder: Path) -> Path:
    ((file, text),) = sample_files(name).items()
    (folder / file).write_text(text)
    return folder / file


def whole(folder: Path) -> None:
    frames = {
        "credit, 14 rows": pd.read_csv(_sample("credit", folder), dtype="category").set_axis(
            [*"abcd", "class"], axis=1
        ),
        "vehicle, 846": tables.real("vehicle"),
        "splice, 3,190": tables.real("splice"),
        "spambase, 4,597": tables.real("spambase"),
        "satimage, 6,435": tables.real("satimage"),
        "letter, 20,000": tables.real("letter"),
        "50k mixed, missing": tables.generated(50_000, numeric=10, nominal=10, missing=0.05),
        "200k mixed, missing": tables.generated(200_000, numeric=10, nominal=10, missing=0.05),
        "1M nominal": tables.generated(MILLION, nominal=20),
    }
    rows = [["table", "leafrule", "MB", "Weka", "MB", "ratio", "script", "MB", "ratio"]]
    for name, frame in frames.items():
        data = tables.write_csv(frame, folder / "whole.csv")
        ours = best_command([*LEAFRULE, "learn", data, "--format", "tree"])
        script = best_command([sys.executable, outside.HERE / "pandas_script.py", data])
        weka = ["-"] * 3
        if java := outside.java():
            arff = tables.write_arff(frame, folder / "whole.arff")
            j48 = [*java, "weka.classifiers.trees.J48", "-t", arff, "-no-cv", "-v"]
            weka = _beside(ours, best_command(j48))
        rows.append([name, *_cells(ours), *weka, *_beside(ours, script)])
    show("From file to printed tree: seconds, and peak memory", rows)


def _cells(run: Run) -> list[str]:
    return [seconds(run.seconds), f"{run.megabytes:.0f}"]


def _beside(ours: Run, peer: Run) -> list[str]:
    return [*_cells(peer), ratio(ours.seconds, peer.seconds)]


def start(_: Path) -> None:
    programs: dict[str, list[object]] = {
        "import attrs": [sys.executable, "-c", "import attrs"],
        "main.py": [sys.executable, outside.HERE.parent / "main.py"],
        "leafrule --version": [*LEAFRULE, "--version"],
    }
    rows = [[name, *_cells(best_command(each))] for name, each in programs.items()]
    show("Starting", [["", "seconds", "MB"], *rows])


def scale(folder: Path) -> None:
    rows = [["rows x 20 nominal", "seconds", "MB"]]
    for size in (MILLION, 10 * MILLION):
        run = best_command(
            [
                *LEAFRULE,
                "learn",
                tables.write_csv(tables.generated(size, nominal=20), folder / "scale.csv"),
            ]
        )
        rows.append([f"{size:,}", *_cells(run)])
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


def _verb_seconds(job: list[object]) -> str:
    try:
        return seconds(run_command([*LEAFRULE, *job]).seconds)
    except CalledProcessError:
        return "stopped"


def verbs(folder: Path) -> None:
    data, model = folder / "verbs.csv", folder / "model.json"
    jobs: dict[str, list[object]] = {
        "learn": ["learn", data, "--save", model],
        "predict": ["predict", model, data],
        "predict --explain": ["predict", model, data, "--explain"],
        "evaluate": ["evaluate", data],
        "compare": ["compare", data],
        "curve": ["curve", data],
        "learn cart": ["learn", data, "--algorithm", "cart"],
        "gain": ["gain", data],
        "gain --steps": ["gain", data, "--steps"],
        "audit": ["audit", model, data, "--protected", "group"],
        **{
            f"show {name}": ["show", model, "--format", name]
            for name in ("tree", "csv", "svg", "html", "sql")
        },
    }
    columns = {}
    for name, frame in _awkward().items():
        frame.insert(0, "group", frame.index % 3)
        tables.write_csv(frame, data)
        columns[name] = [_verb_seconds(job) for job in jobs.values()]
    rows = [[job, *cells] for job, *cells in zip(jobs, *columns.values(), strict=True)]
    show("Each verb on awkward tables: seconds", [["", *columns], *rows])
