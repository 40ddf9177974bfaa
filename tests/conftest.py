"""Shared fixtures, and the options --plain and --peers."""

import sys
from pathlib import Path
from typing import NamedTuple

import pytest

if "--plain" in sys.argv:  # Before the engine looks for its build.
    sys.modules["leafrule_compiled"] = None

import main as course_program
from leafrule import read_examples
from leafrule.cli.main import main
from leafrule.samples import sample_files
from leafrule_engine import IS_COMPILED


def pytest_addoption(parser):
    parser.addoption("--plain", action="store_true", help="run the engine's files uncompiled")
    parser.addoption("--peers", action="store_true", help="also run the tests marked peer")


def pytest_runtest_setup(item):
    if item.get_closest_marker("peer") and not item.config.getoption("--peers"):
        pytest.skip("slow; run with --peers")
    if item.get_closest_marker("compiled") and not IS_COMPILED:
        pytest.skip("the engine is not compiled; run pip install -e . again")


class Ran(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def run(folder, capsys):
    """Run a command's main function in an empty folder."""

    def run(*arguments, program=main):
        status = program([str(argument) for argument in arguments])
        return Ran(status, *capsys.readouterr())

    return run


@pytest.fixture
def ok(run):
    """The output of a command that must succeed."""

    def ok(*arguments, **options):
        ran = run(*arguments, **options)
        assert ran.status == 0, ran.err
        return ran.out

    return ok


@pytest.fixture
def refused(run):
    """The message of a command that must fail without a result."""

    def refused(*arguments, **options):
        ran = run(*arguments, **options)
        assert (ran.status, ran.out) == (1, "")
        return ran.err.splitlines()[-1]

    return refused


@pytest.fixture
def course(ok):
    return lambda *arguments: ok(*arguments, program=course_program.main)


@pytest.fixture
def write(folder):
    def write(content, name="t.csv"):
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    return write


@pytest.fixture
def sample(write):
    """Write a sample's files, and return the name of its table."""

    def sample(name):
        names = [write(text, file) for file, text in sample_files(name).items()]
        return next(file for file in names if not file.endswith(".names"))

    return sample


@pytest.fixture
def read(write):
    return lambda content, name="t.csv", **options: read_examples(write(content, name), **options)
