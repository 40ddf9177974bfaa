"""Fixtures for the milestones' tests, which need only the course program, attrs and pytest."""

import pytest

from example_class import ExampleArray
from main import DATA_FILE, main


@pytest.fixture
def restaurant():
    return ExampleArray.read(DATA_FILE)


@pytest.fixture
def data_file(tmp_path):
    """Write a data file of the test's own, and return its path."""

    def data_file(content):
        path = tmp_path / "data.txt"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return data_file


@pytest.fixture
def printed(capsys):
    """What main.py prints when it is given these arguments."""

    def printed(*arguments, **options):
        assert main([str(argument) for argument in arguments], **options) == 0
        return capsys.readouterr().out

    return printed
