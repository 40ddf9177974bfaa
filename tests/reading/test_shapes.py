"""The same table, saved in many ways, gives the clean file's examples."""

import csv
import gzip
import io
import sys

import openpyxl
import pandas as pd
import polars as pl
import pytest

from leafrule import LeafruleError, read_examples
from leafrule.reading import source
from leafrule.reading.formats import large
from leafrule.samples import sample_files


def joined(rows, separator=",", end="\n"):
    return "".join(separator.join(row) + end for row in rows)


def quoted(rows):
    return [[f'"{cell}"' for cell in row] for row in rows]


def padded(title, rows):
    return [[*title, *[""] * (len(rows[0]) - len(title))], [""] * len(rows[0]), *rows]


NUMBERED = "n,x,y\n" + "".join(f"{n},{n}.5,p\n" for n in range(300))
SHAPES = {
    "clean": joined,
    "semicolons": lambda rows: joined(rows, ";"),
    "decimal commas": lambda rows: joined(rows, ";").replace(".", ","),
    "quoted decimal commas": lambda rows: joined(quoted(rows)).replace(".", ","),
    "tabs": lambda rows: joined(rows, "\t"),
    "bars": lambda rows: joined(rows, "|"),
    "markdown": lambda rows: joined(
        [["", *row, ""] for row in (rows[0], ["---"] * 5, *rows[1:])], " | "
    ),
    "weka": lambda rows: joined([[f"'{cell}'" for cell in row] for row in rows]),
    "aligned": lambda rows: joined([[cell.ljust(17) for cell in row] for row in rows], ""),
    "single spaces": lambda rows: joined(quoted(rows), " "),
    "quotes": lambda rows: joined(quoted(rows)),
    "spaces and quotes": lambda rows: joined(quoted(rows), " , "),
    "spaces around cells": lambda rows: joined(rows, " ,  "),
    "byte-order mark": lambda rows: "\ufeff" + joined(rows),
    "windows": lambda rows: joined(rows, end="\r\n"),
    "old mac": lambda rows: joined(rows, end="\r"),
    "doubled returns": lambda rows: joined(rows, end="\r\r\n"),
    "no last line end": lambda rows: joined(rows).rstrip(),
    "empty rows": lambda rows: joined([[], *rows[:4], [], [""] * 5, *rows[4:], [""] * 5, [" "]]),
    "empty columns": lambda rows: joined([[*row, "", ""] for row in rows]),
    "commas after the data only": lambda rows: joined([rows[0], *([*row, ""] for row in rows[1:])]),
    "title": lambda rows: "Survey of 2024\n" + joined(rows),
    "padded title": lambda rows: joined(padded(["Survey"], rows), ";"),
    "export lines": lambda rows: "Report, final\nExported:,2024-01-31\n\n" + joined(rows),
    "wide export lines": lambda rows: "Exported by,a,b,c,d\nOn:,e,f,g,h\n" + joined(rows),
    "comments": lambda rows: "# a, b, c\n# made by hand\n" + joined(rows),
    "sep line": lambda rows: "sep=;\n" + joined(rows, ";"),
    "repeated header": lambda rows: joined([*rows[:6], rows[0], *rows[6:]]),
    "index column": lambda rows: joined(
        [[str(n - 1) if n else "", *row] for n, row in enumerate(rows)]
    ),
}


@pytest.fixture(params=["credit", "iris"])
def clean(request, write):
    (text,) = sample_files(request.param).values()
    return list(csv.reader(text.splitlines())), read_examples(write(text, "clean.csv"))


@pytest.fixture(params=["csv module", "pyarrow"])
def _either_cutter(request, monkeypatch):
    if request.param == "pyarrow":
        monkeypatch.setattr(source, "LARGE_BYTES", 0)


def assert_same(found, expected):
    assert (found.attributes, found.target) == (expected.attributes, expected.target)
    assert list(found) == list(expected)


@pytest.mark.usefixtures("_either_cutter")
@pytest.mark.parametrize("shape", SHAPES)
def test_text_shapes(read, clean, shape):
    assert_same(read(SHAPES[shape](clean[0])), clean[1])


@pytest.mark.usefixtures("_either_cutter")
def test_gzip_encodings_and_standard_input(read, clean, monkeypatch):
    text = joined(clean[0])
    assert_same(read(gzip.compress(text.encode()), "T.CSV.GZ"), clean[1])
    assert_same(read(text.encode("utf-16"), encoding="utf-16"), clean[1])
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    assert_same(read_examples("-"), clean[1])


def test_no_header(read, clean):
    examples = read(joined(clean[0][1:]), header=False)
    assert [list(each.values.values()) for each in examples] == [
        list(each.values.values()) for each in clean[1]
    ]
    with pytest.raises(LeafruleError, match=r"line 1: this looks like data.*--no-header"):
        read(joined(clean[0][1:]))


@pytest.mark.parametrize("header", [",coat", "Report type,coat in 2023"])
def test_a_first_row_like_no_other_does_not_hide_the_header(read, header):
    rows = "frog,skin,amphibian\n" + "".join(f"dog{n},fur,mammal\n" for n in range(6))
    examples = read(f"{header},class\n{rows}")
    assert (len(examples), examples.target.name, examples.notes) == (7, "class", ())


@pytest.mark.usefixtures("_either_cutter")
def test_totals_units_and_footnotes_are_not_data(read):
    head, rows = "shop,rooms,y\n", "N,1,0\nS,2,1\nN,3,1\n"
    clean = read(head + rows)
    assert_same(read(head + rows + "Total,6,2\n"), clean)
    assert len(read(head + rows + "Total,7,2\n")) == 4
    assert len(read(head + rows + "Total,6,2\nTotal,1,0\n")) == 5
    remarked = read(head + "name,count,\n" + rows + "Source: a survey,about,\n")
    assert (remarked.attributes, list(remarked)[1:-1]) == (clean.attributes, list(clean))


def test_a_workbooks_numbers_are_never_read_with_a_decimal_comma(folder):
    pd.DataFrame({"w": [1.125, "n/a", 2], "v": ["2,5"] * 3, "y": [*"aba"]}).to_excel(
        "t.xlsx", index=False
    )
    assert [(each["w"], each["v"]) for each in read_examples("t.xlsx")] == [
        (1.125, 2.5),
        (None, 2.5),
        (2, 2.5),
    ]


@pytest.mark.usefixtures("_either_cutter")
def test_long_whole_numbers_and_short_floats_read_as_their_text_does(folder):
    long = [10**18 + n for n in range(8)]
    frame = pd.DataFrame({"id": long, "x": pd.Series([0.7] * 8, dtype="f4"), "y": long[:2] * 4})
    frame.to_csv("t.csv", index=False)
    frame.to_parquet("t.parquet")
    expected = read_examples("t.csv")
    assert (expected[1].values, expected[1].label) == ({"x": 0.7}, str(long[1]))
    assert_same(read_examples("t.parquet"), expected)
    assert_same(read_examples(frame.assign(x=0.7)), expected)


def test_workbooks_parquet_frames_and_dicts(clean):
    frame = pd.read_csv("clean.csv")
    book = openpyxl.Workbook()
    for row in (["A title"], [], list(frame.columns), *frame.to_numpy().tolist()):
        book.active.append(row)
    book.create_sheet("Other").append(["a", "b"])
    book.save("t.XLSX")
    frame.set_axis(range(0, 2 * len(frame), 2)).iloc[[*range(len(frame))]].to_parquet(
        "t.parquet", index=True
    )
    for data in ("t.XLSX", "t.parquet", frame, pl.read_csv("clean.csv"), frame.to_dict("records")):
        assert_same(read_examples(data), clean[1])
    with pytest.raises(LeafruleError, match="no rows of data"):
        read_examples("t.XLSX", sheet="other")
    with pytest.raises(LeafruleError, match="did you mean 'Other'"):
        read_examples("t.XLSX", sheet="Otter")
    book.create_sheet("Cover", 0).append(["Survey"])
    book.save("t.XLSX")
    with pytest.raises(LeafruleError, match=r"sheet 'Cover' \(the first of 3; --sheet picks"):
        read_examples("t.XLSX")


def test_pyarrow_really_cuts_large_files_and_copes_with_late_surprises(read, monkeypatch):
    rows = [f"{n}.25,{n * 7},k{n % 3},c{n % 2}" for n in range(400)]
    text = "\n".join(["x,n,k,y", *rows, 'NA,"1,500",,c0', "$3.5,2.5,k1,c1"])
    expected, cuts, cut = read(text), [], large._Cutter.cut
    monkeypatch.setattr(source, "LARGE_BYTES", 0)
    monkeypatch.setattr(large._Cutter, "cut", lambda *args: cuts.append(cut(*args)) or cuts[-1])
    assert_same(read(text), expected)
    assert cuts[0] is not None
    assert (expected[400]["n"], expected[401]["x"]) == (1500, 3.5)


@pytest.mark.usefixtures("_either_cutter")
@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,b,c\nx,y,p\nx,y,p,q\nx,z,q\n", "line 3: 4 cells, but the header has 3"),
        ("a,b\nx,y,p\nx,z,q\nw,y,p\n", "line 2: 3 cells, but the header has 2"),
        ('a,b\n"x\ny",p\nx\n', "line 4: 1 cell, but the header has 2"),
        ('a,b\nx,p\ny,"q\nx,p\n', "line 3: a quote is opened and never closed"),
        ("a,b\nx,p\nü,q\n".encode("cp1252"), "line 3: this is not UTF-8 text.*--encoding"),
        ("a,b\nx,p\n".encode("utf-16"), "not UTF-8 text.*--encoding"),
        ("a,a,b\nx,y,p\n", "2 columns are named 'a'"),
        ("a,b\nx,p\n" + "y" * 200_000 + ",q\n", "line 3: a cell is over the limit"),
        ("a," * 20_001 + "b\n", "20,002 columns is over the limit"),
        ("t,y\nC,label\n" + "1,p\n2,q\n" * 4, "line 2: this looks like a second row of names"),
        ("a\nx\ny\nx\n", "only one column"),
        ("\n \n", "the file is empty"),
        ('a,b\nx,p\ny,"q', "line 3: a quote is opened and never closed"),
        (NUMBERED + "0x1F,1.5,p\n", "line 302: '0x1F' in 'n' is not a number"),
        (NUMBERED + "1,nan(1),p\n", r"line 302: 'nan\(1\)' in 'x' is not a number"),
    ],
    ids=range(15),
)
def test_a_fault_is_named_with_its_line(read, content, message):
    with pytest.raises(LeafruleError, match=message):
        read(content)


@pytest.mark.parametrize("name", ["t.xlsx", "t.parquet", "t.csv.gz"])
def test_a_file_that_is_not_what_its_name_says_is_refused(read, name):
    with pytest.raises(LeafruleError, match=name):
        read("a,b\nx,p\n", name)


def test_a_missing_extra_gives_the_install_command(read, monkeypatch):
    monkeypatch.setitem(sys.modules, "python_calamine", None)
    with pytest.raises(LeafruleError, match=r'pip install "\.\[excel\]"'):
        read("", "t.xlsx")


@pytest.mark.usefixtures("_either_cutter")
def test_skip_passes_over_lines_and_keeps_their_numbers(read):
    above = 'p,q\n"open,quote\n'
    assert_same(read(above + NUMBERED, skip=2), read(NUMBERED))
    assert len(read(above + "1,a\n2,b\n", skip=2, header=False)) == 2
    with pytest.raises(LeafruleError, match="line 304: 'few'"):
        read(above + NUMBERED + "few,1,p\n", skip=2)


def test_a_header_that_sounds_like_a_title_loses_no_row(read):
    rows = "holiday,late,closed\n" + "weekday,prompt,open\nweekend,none,busy\n" * 3
    assert_same(read("Survey,north,March 2024\n" + NUMBERED), read(NUMBERED))
    assert len(read("date,report,shop\n" + rows)) == 7
    with pytest.raises(LeafruleError, match=r"line 2: .*--skip 1 .* or --header"):
        read("date,March 2024,shop\n" + rows)


def test_apostrophes_are_quotes_only_as_weka_writes_them(read):
    weka = read("town,y\n'Bow, East',a\n'monk\\'s',b\nOban,b\n")
    assert weka.attributes[0].values == ("Bow, East", "monk's", "Oban")
    assert read("song,y\n'Tis Autumn,a\nRockin',b\n").attributes[0].values[0] == "'Tis Autumn"


def test_late_surprises_in_many_columns_cost_a_few_readings(read, monkeypatch):
    rows = [[f"x{n}" for n in range(40)], *([str(n)] * 40 for n in range(300))]
    readings, read_once = [], large._Cutter._read
    monkeypatch.setattr(source, "LARGE_BYTES", 0)
    monkeypatch.setattr(large._Cutter, "_read", lambda *a: readings.append(1) or read_once(*a))
    assert read(joined([*rows, ["0.5"] * 40, rows[0]]))[-1]["x7"] == 0.5
    assert len(read(joined(rows), nominal=rows[0]).attributes[7].values) == 300
    assert len(readings) <= 7
