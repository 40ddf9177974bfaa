"""Times leafrule beside its peers. Set WEKA_JAR and RSCRIPT to include Weka and C5.0."""

import tempfile
from argparse import ArgumentParser
from pathlib import Path

from benchmarks import commands, library

PARTS = {
    part.__name__: part
    for part in (
        library.fit,
        library.predict,
        library.read,
        library.compact,
        commands.whole,
        commands.start,
        commands.scale,
        commands.verbs,
    )
}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    for name in parser.parse_args().only:
        with tempfile.TemporaryDirectory() as folder:
            PARTS[name](Path(folder))


if __name__ == "__main__":
    main()
