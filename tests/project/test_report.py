import re
import subprocess
import sys
from pathlib import Path

from leafrule.cli.course import dt_create, dt_predict
from report import figures, hand_in
from report.typeset import FOLDER


def test_the_papers_figures_and_the_output_are_true():
    paper, output = (FOLDER / "paper.md").read_text(), figures.program_output()
    assert figures.rule_lengths() in paper
    assert (FOLDER / "output.txt").read_text() == output
    assert [line in output for line in re.findall("LEAF #.*", paper)] == [True, True]


def test_the_experiments_results_are_what_the_two_programs_print(ok, sample):
    report = (FOLDER / "experiment.md").read_text()
    assert figures.experiment() in report
    results = re.findall(r"\| (\w+) (\d) \|.*\(([\d.]+%)\) \|\n", report)
    assert len(results) == 8
    for name, pair, accuracy in results:
        sample(name)
        ok(f"{name}.names", f"{name}.train-{pair}.data", "tree", program=dt_create)
        assert ok(f"{name}.names", f"{name}.test-{pair}.data", "tree", program=dt_predict).endswith(
            f" {accuracy}\n"
        )


def test_the_hand_in_is_complete_and_runs_on_bare_python(folder, course):
    hand_in.build(folder)

    def pages(name):
        return len(re.findall(rb"/Type\s*/Page\b", Path(name).read_bytes()))

    assert pages("paper.pdf") == 2
    assert 1 <= pages("experiment.pdf") <= 3
    for name in hand_in.LISTED:
        assert (hand_in.TOP / name).read_text().startswith(f"# {Path(name).name}\n")
    Path("example_data.txt").unlink()
    for arguments in ([], ["--milestone", "6"]):
        ran = subprocess.run(
            [sys.executable, "-I", "-S", "leafrule.pyz", *arguments], capture_output=True, text=True
        )
        assert ran.stdout == course(*arguments), ran.stderr
