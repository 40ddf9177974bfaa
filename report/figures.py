"""Measures what the reports state. `python -m report.figures` prints it, ready to paste."""

import io
import tempfile
from contextlib import redirect_stdout
from pathlib import Path
from statistics import mean

import main
from leafrule import DecisionTree, evaluate, read_examples
from leafrule.samples import PAIRS, sample_files
from leafrule.wording import score

SEEDS = 1000


def rule_lengths() -> str:
    """Rows of a table: information gain against random splitting."""
    examples = read_examples(main.DATA_FILE)

    def figures(tree: DecisionTree) -> tuple[float, ...]:
        lengths = [len(rule.conditions) for rule in tree.rules()]
        return len(lengths), mean(lengths), max(lengths)

    by_chance = [
        figures(DecisionTree.learn(examples, split="random", seed=n)) for n in range(SEEDS)
    ]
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


def experiment() -> str:
    """Rows of a table: what dt_create and dt_predict give on the eight pairs."""
    lines = []
    with tempfile.TemporaryDirectory() as folder:
        for name in ("promoters", "soybean"):
            for file, text in sample_files(name).items():
                Path(folder, file).write_text(text)
            for pair in range(PAIRS):
                train, test = (
                    read_examples(Path(folder, f"{name}.{part}-{pair}.data"))
                    for part in ("train", "test")
                )
                tree = DecisionTree.learn(train, split="pairwise")
                scores = (evaluate(tree, train), evaluate(tree, test))
                cells = " | ".join(score(each.correct, each.total, 2) for each in scores)
                lines.append(f"| {name} {pair} | {tree.flat.leaf_count} | {cells} |\n")
    return "".join(lines)


def program_output() -> str:
    """What the program prints, as the hand-in shows it."""
    with redirect_stdout(io.StringIO()) as stream:
        for arguments in ([], ["--order", "leaf-first"], ["--split", "random", "--seed", "1"]):
            print("$ python main.py", *arguments)
            main.main(arguments)
    return stream.getvalue()


if __name__ == "__main__":
    print(rule_lengths(), experiment(), program_output(), sep="\n", end="")
