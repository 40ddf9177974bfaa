"""Measures what the reports state. `python -m report.figures` prints it, ready to paste."""

import io
import tempfile
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from statistics import mean

import leafrule
import main
from decision_tree_class import DecisionTree, RandomSplitter
from example_class import ExampleArray
from leafrule.cli.course import dt_create, dt_predict
from leafrule.samples import PAIRS, sample_files

TABLES = ("promoters", "soybean")
RUNS = [(table, pair) for table in TABLES for pair in range(PAIRS)]
SEEDS = 1000


def rule_lengths() -> str:
    """Rows of a table: information gain against random splitting, by the course classes."""
    examples = ExampleArray.read(main.DATA_FILE)

    def figures(tree: DecisionTree) -> tuple[float, ...]:
        lengths = [len(rule.conditions) for rule in tree.leaf_rules()]
        return len(lengths), mean(lengths), max(lengths)

    by_chance = [figures(DecisionTree.learn(examples, RandomSplitter(n))) for n in range(SEEDS)]
    columns = list(zip(*by_chance, strict=True))
    rows = {
        "Information gain": figures(DecisionTree.learn(examples)),
        f"Random, mean of {SEEDS:,} seeds": tuple(map(mean, columns)),
        "Random, least": tuple(map(min, columns)),
        "Random, most": tuple(map(max, columns)),
    }
    return "".join(
        f"| {name} | {' | '.join(f'{round(x, 2):g}' for x in row)} |\n"
        for name, row in rows.items()
    )


@contextmanager
def _among_the_pairs() -> Iterator[None]:
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for table in TABLES:
            for file, text in sample_files(table).items():
                Path(file).write_text(text, encoding="utf-8")
        yield


def experiment() -> str:
    """Rows of a table: what dt_create and dt_predict give on the eight pairs."""
    lines = []
    with _among_the_pairs():
        for table, pair in RUNS:
            train, test = (
                leafrule.read_examples(f"{table}.{part}-{pair}.data") for part in ("train", "test")
            )
            tree = leafrule.DecisionTree.learn(train, split="pairwise")
            scores = (leafrule.evaluate(tree, train), leafrule.evaluate(tree, test))
            cells = (f"{each.correct:g} of {each.total:g} ({each.accuracy:.2%})" for each in scores)
            lines.append(f"| {table} {pair} | {len(tree.rules())} | {' | '.join(cells)} |\n")
    return "".join(lines)


def _transcript(name: str, program: Callable[[list[str]], int], arguments: str) -> str:
    """A command and all that it prints, as a terminal shows them."""
    with redirect_stdout(io.StringIO()) as stream, redirect_stderr(stream):
        print("$", name, *arguments.split())
        status = program(arguments.split())
    if status:
        raise RuntimeError(stream.getvalue())
    return stream.getvalue()


def appendix() -> str:
    """The full printout of the experiment's eight runs, in Markdown."""
    parts = []
    with _among_the_pairs():
        for table, pair in RUNS:
            files = f"{table}.names {table}.{{}}-{pair}.data {table}.tree"
            created = _transcript("dt_create", dt_create, files.format("train"))
            predicted = _transcript("dt_predict", dt_predict, files.format("test"))
            parts.append(f"---\n\n## Appendix: the printout of {table}, pair {pair}\n")
            parts += [f"```columns\n{created}```\n", f"```\n{predicted}```\n"]
    return "\n".join(parts)


def program_output() -> str:
    """What the program prints, as the hand-in shows it."""
    runs = ("", "--order leaf-first", "--split random --seed 1", "--milestone 4")
    return "\n".join(_transcript("python main.py", main.main, arguments) for arguments in runs)


if __name__ == "__main__":
    print(rule_lengths(), experiment(), program_output(), sep="\n", end="")
