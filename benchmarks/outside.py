"""The peers that are not Python: Weka, through Java, and C5.0, rpart and Cubist, through R."""

import os
import shutil
import subprocess
from pathlib import Path

HERE = Path(__file__).resolve().parent


def java() -> list[str] | None:
    """The command that has Weka on its class path, if WEKA_JAR names it."""
    jar = os.environ.get("WEKA_JAR")
    if not (jar and shutil.which("java")):
        return None
    return ["java", "-Xmx12g", "--add-opens", "java.base/java.lang=ALL-UNNAMED", "-cp", jar]


def _figures(command: list[str]) -> list[float]:
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return list(map(float, output.splitlines()[-1].split()))


def weka(learner: str, train: Path, test: Path, repeats: int = 1) -> list[float] | None:
    """The best fit time, the test rows got right, and the conditions. The files are ARFF."""
    command = java()
    arguments = [str(HERE / "WekaRun.java"), learner, str(train), str(test), str(repeats)]
    return _figures(command + arguments) if command else None


def c50(kind: str, train: Path, test: Path, repeats: int = 1) -> list[float] | None:
    """The same figures for a C5.0 "tree" or its "rules". The files are CSV."""
    rscript = os.environ.get("RSCRIPT")
    arguments = [str(HERE / "c50_run.R"), kind, str(train), str(test), str(repeats)]
    return _figures([rscript, *arguments]) if rscript else None


def regress(learner: str, table: Path) -> float | None:
    """The best fit time of "rpart" or "Cubist", on a CSV file whose last column is a number."""
    rscript = os.environ.get("RSCRIPT")
    arguments = [str(HERE / "number_run.R"), learner, str(table)]
    return _figures([rscript, *arguments])[0] if rscript else None
