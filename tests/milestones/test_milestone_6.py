"""Milestone 6: all of it together, from four files that need nothing else of this project."""

import ast
import os
import shutil
import subprocess
import sys
from pathlib import Path

import attrs
import pytest

from main import DATA_FILE

TOP = DATA_FILE.parent
PROGRAM = ("main.py", "example_class.py", "decision_tree_class.py")


@pytest.fixture
def alone(tmp_path):
    """Run Python in a folder that holds the four files, with only attrs to import."""
    for name in (*PROGRAM, DATA_FILE.name):
        shutil.copy(TOP / name, tmp_path)
    packages = tmp_path / "packages"
    for name in ("attr", "attrs"):
        shutil.copytree(Path(attrs.__file__).parent.with_name(name), packages / name)

    def alone(*arguments, stdout=subprocess.PIPE, **settings):
        return subprocess.run(
            [sys.executable, "-S", "-B", "main.py", *map(str, arguments)],
            cwd=tmp_path,
            env=os.environ | {"PYTHONPATH": str(packages)} | settings,
            stdout=stdout,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )

    return alone


def test_the_demo_runs_the_other_five_in_turn(printed):
    assert printed("--milestone", 6) == "".join(printed("--milestone", n) for n in range(1, 6))


def test_the_four_files_alone_print_the_rules_and_run_the_demos(alone, printed):
    assert alone().stdout.count("LEAF #") == 8
    for arguments in ([], *(["--milestone", n] for n in range(1, 7))):
        ran = alone(*arguments)
        assert (ran.returncode, ran.stdout) == (0, printed(*arguments)), ran.stderr


def test_milestones_1_to_3_come_before_the_tree_class(alone, tmp_path):
    (tmp_path / "decision_tree_class.py").unlink()
    assert [alone("--milestone", n).returncode for n in (1, 2, 3)] == [0, 0, 0]
    assert "decision_tree_class must stand beside this file" in alone("--milestone", 4).stderr


def test_their_tests_come_before_it_too(tmp_path):
    for name in ("main.py", "example_class.py", DATA_FILE.name):
        shutil.copy(TOP / name, tmp_path)
    for name in ("decision_tree_class", "leafrule"):  # Hides any that is installed.
        (tmp_path / f"{name}.py").write_text("raise ImportError")
    shutil.copytree(Path(__file__).parent, tmp_path / "tests/milestones")
    shutil.copy(tmp_path / "leafrule.py", tmp_path / "tests/conftest.py")
    tests = [f"tests/milestones/test_milestone_{n}.py" for n in (1, 2, 3)]
    command = [sys.executable, "-m", "pytest", *tests]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout


def test_the_program_is_short_and_each_file_begins_with_its_name():
    files = [(TOP / name).read_text(encoding="utf-8").splitlines() for name in PROGRAM]
    assert sum(map(len, files)) <= 450
    assert [lines[0] for lines in files] == [f"# {name}" for name in PROGRAM]


@pytest.mark.parametrize(
    ("file", "function", "right", "wrong"),
    [
        ("example_class.py", "read", "for row in rows", "for row in rows[:6]"),
        ("decision_tree_class.py", "impurity", "-p * log2(p)", "p * log2(p)"),
        ("decision_tree_class.py", "_partition", "in self.examples", "in self.examples[1:]"),
        ("decision_tree_class.py", "_attributes_left", "not in used", "in used"),
        ("decision_tree_class.py", "path_to_root", "path.append(", "path.insert(0, "),
    ],
)
def test_each_of_the_five_answers_is_short_and_is_the_code_that_runs(
    alone, printed, tmp_path, file, function, right, wrong
):
    text = (tmp_path / file).read_text(encoding="utf-8")
    named = (node for node in ast.walk(ast.parse(text)) if getattr(node, "name", "") == function)
    (source,) = (each for node in named if right in (each := ast.get_source_segment(text, node)))
    assert len(source.splitlines()) <= 15
    broken = text.replace(source, source.replace(right, wrong))
    (tmp_path / file).write_text(broken, encoding="utf-8")
    ran = alone()
    assert ran.stdout.startswith("LEAF #1"), ran.stderr
    assert ran.stdout != printed()


def test_any_name_prints_whatever_the_terminals_encoding(alone, tmp_path):
    data = tmp_path / DATA_FILE.name
    data.write_text(data.read_text().replace("Thai", "ไทย"), encoding="utf-8")
    assert "<Type == ไทย>" in alone(PYTHONIOENCODING="cp1252").stdout


@pytest.mark.skipif(os.name == "nt", reason="Windows reports a closed pipe as another error")
def test_a_closed_pipe_ends_the_program_quietly(alone):
    reader, writer = os.pipe()
    os.close(reader)
    ran = alone(stdout=writer)
    os.close(writer)
    assert (ran.returncode, ran.stderr) == (141, "example_data.txt: the class is WillWait\n")
