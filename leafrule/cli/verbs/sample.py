"""`leafrule sample`: list the samples, or write one."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from example_class import LeafruleError
from leafrule.cli import console
from leafrule.wording import aligned, lines_of

EXAMPLES = ("", "iris", "exercise --seed 7")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME")
    parser.add_argument(
        "--seed", type=int, metavar="N", help="draw an invented table afresh, into NAME-N.csv"
    )


def run(args: Namespace) -> None:
    from leafrule.samples import SAMPLES, sample_files

    if args.name is None:
        console.put([lines_of(aligned(list(SAMPLES.items()), "<<"))])
        return
    files = sample_files(args.name, args.seed)
    for name, text in files.items():
        if os.path.lexists(name) and not (
            Path(name).is_file() and Path(name).read_bytes() == text.encode()
        ):
            raise LeafruleError(
                f"{name} is already here and differs from the sample; move it first"
            )
    for name, text in files.items():
        console.put([text], name)
    console.say(f"wrote {', '.join(files)}")
