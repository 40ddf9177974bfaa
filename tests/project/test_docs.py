"""The docs' examples run, and print what the docs say."""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from leafrule.cli.main import VERBS

TOP = Path(__file__).resolve().parents[2]
PAGES = [TOP / "README.md", *sorted((TOP / "docs").glob("*.md"))]
PROGRAMS = f"""
python() {{ "{sys.executable}" "$@"; }}
leafrule() {{ python -m leafrule "$@"; }}
course() {{ python -c "import sys, leafrule.cli.course as c; sys.exit(c.$1(sys.argv[2:]))" "$@"; }}
dt_create() {{ course dt_create "$@"; }}
dt_predict() {{ course dt_predict "$@"; }}
"""


def shell(command):
    settings = os.environ | {"PYTHONPATH": str(TOP)}
    return subprocess.run(
        ["bash", "-c", PROGRAMS + command], capture_output=True, text=True, env=settings
    )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_print_what_the_page_says(page, folder):
    text = page.read_text(encoding="utf-8")
    shutil.copy(TOP / "example_data.txt", folder)
    for block in re.findall(r"```console\n(.*?)```", text, re.DOTALL):
        for command, expected in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
            ran = shell(command.replace("python main.py", f"python {TOP / 'main.py'}"))
            assert ran.stdout == expected, command
            assert ran.returncode == expected.startswith("leafrule: "), ran.stderr
    examples = doctest.DocTestParser().get_doctest(text, {}, page.name, None, 0)
    assert doctest.DocTestRunner().run(examples).failed == 0
    for link in re.findall(r"\]\((?!http)([^)#]+)", text):
        assert (page.parent / link).exists(), link


@pytest.mark.parametrize("module", ["leafrule_engine.criteria", "leafrule_engine.data.spelling"])
def test_docstring_examples(module):
    results = doctest.testmod(sys.modules[module])
    assert (results.failed, results.attempted > 0) == (0, True)


def test_the_examples_in_help_run(ok, sample):
    for name in ("iris", "credit", "restaurant", "soybean", "hiring-biased"):
        sample(name)
    ok("learn", "hiring-biased.csv", "--save", "hiring.json")
    verbs = re.findall(r"^    (\w+) ", shell("leafrule --help").stdout, re.MULTILINE)
    assert verbs == list(VERBS)
    for verb in verbs:
        examples = re.findall(
            r"^  leafrule (.*)", shell(f"leafrule {verb} --help").stdout, re.MULTILINE
        )
        assert examples
        for example in (x for x in examples if verb != "explore" or "--output" in x):
            ok(*example.split())
