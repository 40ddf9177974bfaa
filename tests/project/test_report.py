import re
import subprocess
import sys
from pathlib import Path

import pytest

import decision_tree_class
import example_class
from report import figures, hand_in
from report.typeset import FOLDER, typeset


def pages(path):
    return len(re.findall(rb"/Type\s*/Page\b", Path(path).read_bytes()))


def test_the_papers_figures_and_the_output_are_true():
    paper, output = (FOLDER / "paper.md").read_text(), figures.program_output()
    assert figures.rule_lengths() in paper
    assert (FOLDER / "output.txt").read_text() == output
    assert [line in output for line in re.findall("LEAF #.*", paper)] == [True, True]


@pytest.mark.parametrize("page", ["report/paper.md", "README.md"])
def test_the_functions_named_are_the_course_programs(page):
    text = (hand_in.TOP / page).read_text(encoding="utf-8")
    named = re.findall(r"`([A-Z]\w+)\.(\w+)`", text)
    classes = vars(example_class) | vars(decision_tree_class)
    assert len(named) >= 5
    assert [pair for pair in named if pair[1] not in vars(classes[pair[0]])] == []


def test_the_experiments_results_are_those_of_its_printout():
    report = (FOLDER / "experiment.md").read_text()
    assert figures.experiment() in report
    stated = re.findall(r"\| (\w+) (\d) \| (\d+) \|.*\(([\d.]+%)\) \|\n", report)
    runs = re.findall(r"of (\w+), pair (\d)(.*?)Accuracy = +(\S+)", figures.appendix(), re.DOTALL)
    assert len(stated) == 8
    assert stated == [
        (table, pair, str(printout.count(" Class=")), accuracy)
        for table, pair, printout, accuracy in runs
    ]


def test_the_experiments_report_has_at_most_three_pages_before_its_appendix(folder):
    typeset((FOLDER / "experiment.md").read_text(), folder / "report.pdf")
    assert 1 <= pages("report.pdf") <= 3


def test_the_hand_in_is_complete_and_runs_on_bare_python(folder, course):
    def from_the_stick(*arguments):
        command = [sys.executable, "-I", "-S", "leafrule.pyz", *arguments]
        ran = subprocess.run(command, capture_output=True, text=True)
        assert ran.returncode == 0, ran.stderr
        return ran.stdout

    hand_in.build(folder)
    assert (pages("paper.pdf"), pages("output.pdf")) == (2, 2)
    assert pages("experiment.pdf") > 8
    listing = Path("listing.txt").read_text(encoding="utf-8")
    for name in ("main.py", "example_class.py", "decision_tree_class.py", "example_data.txt"):
        assert (hand_in.TOP / name).read_text(encoding="utf-8") in listing
    assert from_the_stick("example_data.txt") == course()
    Path("example_data.txt").write_text("sky,go\nblue,yes\n")
    assert from_the_stick().endswith("<go == yes>\n")
    Path("example_data.txt").unlink()
    assert from_the_stick("--milestone", "6") == course("--milestone", 6)
