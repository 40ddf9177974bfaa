import openpyxl
import pytest

from leafrule import LeafruleError, read_examples

ROWS = [["zone", "n", "y"], ["north", 1, "a"], [None, 2, "b"], ["south", 3, "b"]]


@pytest.fixture
def book(folder):
    book = openpyxl.Workbook()
    for row in ROWS:
        book.active.append(row)
    return book


def saved(book, **options):
    book.save("t.xlsx")
    return read_examples("t.xlsx", **options)


def test_a_merged_cell_holds_for_all_its_rows_but_a_title_or_footnote_is_no_row(book):
    book.active.insert_rows(1)
    book.active["A1"], book.active["A6"] = "Survey", "Source: ours"
    for cells in ("A1:C1", "A3:A4", "A6:C6"):
        book.active.merge_cells(cells)
    examples = saved(book)
    assert [each["zone"] for each in examples if each.label] == ["north", "north", "south"]


def test_the_first_visible_sheet_is_read(book):
    hidden = book.create_sheet("Lists", 0)
    hidden.append(["p", "q"])
    hidden.sheet_state, book.active = "hidden", 1
    assert saved(book).target.name == "y"


def test_skip_passes_over_rows(book):
    assert saved(book, skip=2, header=False)[0]["column 2"] == 2


@pytest.mark.parametrize(
    ("cell", "content", "message"),
    [("B3", "=B2+1", "formula in B3 has no stored value"), ("Z1048576", " ", "Z1048576 lies far")],
)
def test_a_cell_that_cannot_be_read_is_named(book, cell, content, message):
    book.active[cell] = content
    with pytest.raises(LeafruleError, match=message):
        saved(book)
