import csv
import io

import pytest
from exported import HOSTILE

from leafrule import learn, render
from leafrule.writing.spreadsheet import csv_parts, defused


@pytest.mark.parametrize("cell", ["=1+1", "@SUM(A1)", "+x", "-2+3", " =1", "\t=1", "-inf"])
def test_a_formula_gets_an_apostrophe(cell):
    assert defused(cell) == f"'{cell}"


@pytest.mark.parametrize("cell", ["+", "-", "-5", "+3.5e2", "-1,5", "a=b", ""])
def test_numbers_and_lone_signs_do_not(cell):
    assert defused(cell) == cell


def test_csv_keeps_line_breaks_inside_their_cells():
    for row in (HOSTILE, *(["a", f"b{mark}c"] for mark in ',\n\r" ')):
        assert list(csv.reader(io.StringIO("".join(csv_parts([row])), newline=""))) == [row]


def test_the_rule_table_has_rows_accuracy_and_lift(read):
    model = learn(read("=a,y\np,=n\np,=n\np,m\nq,m\n"), "id3")
    assert render(model, "csv").splitlines() == [
        "rule,conditions,class,rows,accuracy,lift",
        "1,'=a = p,'=n,3,0.6667,1.3333",
        "2,'=a = q,m,1,1.0000,2.0000",
    ]
