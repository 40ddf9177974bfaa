"""Builds the hand-in. Run `python -m report.hand_in`, and find it in build/hand-in."""

import re
import shutil
import sys
import tempfile
import zipapp
from importlib.metadata import distribution
from pathlib import Path

from report.figures import appendix, program_output
from report.typeset import FOLDER, typeset

TOP = FOLDER.parent
PROGRAM = ("main.py", "example_class.py", "decision_tree_class.py", "example_data.txt")

_LAUNCHER = '''"""Runs main.py on the example_data.txt beside this program, or else on the one inside it."""
import sys, tempfile, zipfile
from pathlib import Path

from main import main

archive = Path(__file__).resolve().parent
with tempfile.TemporaryDirectory() as folder:
    data = archive.with_name("example_data.txt")
    if not data.is_file():
        data = Path(zipfile.ZipFile(archive).extract("example_data.txt", folder))
    sys.exit(main(data_file=data))
'''


def build(target: Path) -> None:
    target.mkdir(parents=True, exist_ok=True)
    sources = {name: (TOP / name).read_text(encoding="utf-8") for name in PROGRAM}
    listing = (
        f"## {name}\n\n```{Path(name).suffix[1:]}\n{text}```" for name, text in sources.items()
    )
    output = program_output()
    typeset((FOLDER / "paper.md").read_text(encoding="utf-8"), target / "paper.pdf")
    typeset("\n\n".join(listing), target / "listing.pdf")
    runs = (f"```\n{run.strip()}\n```" for run in re.split(r"\n(?=\$ )", output))
    typeset("\n\n".join(["---", "# The program's output", *runs]), target / "output.pdf")
    report = (FOLDER / "experiment.md").read_text(encoding="utf-8")
    typeset(f"{report}\n{appendix()}", target / "experiment.pdf")
    (target / "listing.txt").write_text("\n\n".join(sources.values()), encoding="utf-8")
    (target / "output.txt").write_text(output, encoding="utf-8")
    shutil.copy(TOP / "example_data.txt", target)
    _pack(target / "leafrule.pyz")


def _pack(archive: Path) -> None:
    """The program with attrs inside, licence and all, so that it needs nothing but Python."""
    with tempfile.TemporaryDirectory() as folder:
        for package in ("leafrule", "leafrule_engine"):
            shutil.copytree(
                TOP / package, Path(folder, package), ignore=shutil.ignore_patterns("__pycache__")
            )
        for name in PROGRAM:
            shutil.copy(TOP / name, folder)
        for file in distribution("attrs").files or ():
            if file.suffix == ".py" or file.name in ("LICENSE", "METADATA"):
                Path(folder, file).parent.mkdir(parents=True, exist_ok=True)
                Path(folder, file).write_bytes(file.read_binary())
        Path(folder, "__main__.py").write_text(_LAUNCHER)
        zipapp.create_archive(folder, archive, "/usr/bin/env python3", compressed=True)


if __name__ == "__main__":
    where = Path(sys.argv[1]) if len(sys.argv) > 1 else TOP / "build" / "hand-in"
    build(where)
    print(*sorted(where.iterdir()), sep="\n")
