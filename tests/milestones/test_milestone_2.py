"""Milestone 2: the data, organised in a text file."""

import csv

from main import DATA_FILE


def test_the_data_file_is_a_plain_table_of_twelve_examples():
    header, *rows = csv.reader(DATA_FILE.read_text().splitlines())
    assert header[-1] == "WillWait"
    assert [len(row) for row in rows] == [11] * 12


def test_the_demo_shows_the_file_and_its_attributes(printed):
    shown = printed("--milestone", 2)
    assert DATA_FILE.read_text() in shown
    assert "Patrons: Some, Full, None" in shown
