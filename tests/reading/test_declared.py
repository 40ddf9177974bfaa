"""ARFF and C4.5's format."""

import random
import re
from datetime import datetime

import pytest
from made_up import arff, table

from leafrule import LeafruleError, learn, read_examples, render
from leafrule.reading import source

ARFF = r"""% a comment
@RELATION 'a b'
@Attribute "my name" {'x, y', '?', 'tab\there', "\101"} {0.5}
@attribute n REAL [0, 9]
@attribute day date "dd MMM yyyy 'at' HH:mm"
@attribute note string
@attribute y {no,yes}
@data
'x, y' 1e1 '02 Jan 2021 at 03:04' hello yes%comment
'?',,NaN,?,'a b',no,{2.5}

{0 A, 4 yes} {3}
?,Infinity,?,?,?
"""
NAMES = r"""| a comment
good, Don't  care.
id: ignore.
band: (0\,5], (5\,9],   | goes on
   big.
size: continuous
tag: discrete 2.
"""
DATA = "k1, (0\\,5], 00202, p, good.|395\nk2, big,\n 1.5, q, Don't care\n\nk3,?,?,p,good.\n"


def rows(examples):
    return [(*example.values.values(), example.label, example.weight) for example in examples]


def test_arff_quoting_dates_sparse_rows_and_weights(read):
    examples = read(ARFF, "t.ARFF")
    assert examples.attributes[0].values == ("x, y", "?", "tab\there", "A")
    assert rows(examples) == [
        ("x, y", 10, datetime(2021, 1, 2, 3, 4), "yes", 1),
        ("?", None, None, "no", 2.5),
        ("A", 0, datetime(1970, 1, 1), "yes", 3),
        (None, float("inf"), None, None, 1),
    ]
    assert "left out 'note': it is a string attribute" in examples.notes[-1]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("hello yes", "hello yes 1", "line 9: 6 values, but the header declares 5"),
        ("hello yes", "hello maybe", "line 9: 'maybe' in 'y' is not among"),
        ("1e1", "1_0", "line 9: '1_0' in 'n' is not a number"),
        ("02 Jan", "32 Jan", "line 9: .* is not a date"),
        ("{0 A, 4", "{4 A, 0", "line 12: the index '0' is out of order"),
        ("{2.5}", "{-1}", "line 10: a row's weight"),
        ("note string", "note relational", "line 6: attribute 'note' is relational"),
        ("{no,yes}", "{no,no}", "lists 'no' twice"),
        ("@data", "", "line 9: expected '@attribute NAME TYPE' or '@data'"),
    ],
)
def test_arff_faults_are_named(read, old, new, message):
    with pytest.raises(LeafruleError, match=message):
        read(ARFF.replace(old, new), "t.arff")


def test_a_large_arff_file_reads_the_same(read, monkeypatch):
    texts = [arff(table(seed, missing=0.1, weighted=seed % 2)) for seed in range(6)] + [ARFF]
    expected = [rows(read(text, "t.arff")) for text in texts]
    monkeypatch.setattr(source, "LARGE_BYTES", 0)
    assert [rows(read(text, "t.arff")) for text in texts] == expected


def test_c45_escapes_comments_and_rows_that_span_lines(read, write):
    write(NAMES, "t.names")
    examples = read(DATA, "t.train-0.test")
    assert examples.attributes[0].values == ("(0,5]", "(5,9]", "big")
    assert rows(examples) == [
        ("(0,5]", 202, "p", "good", 1),
        ("big", 1.5, "q", "Don't care", 1),
        (None, None, "p", "good", 1),
    ]


def test_the_c50_form_names_its_target(read, write):
    write(
        "y.\ncase weight: continuous.\ny: a, b.\nseen: timestamp.\n"
        "s: [ordered] lo, hi.\nz: continuous.\nattributes excluded: z.\n",
        "t.names",
    )
    assert rows(read("2,b,2021-01-02 03:04:05,N/A,1\n", "t.data")) == [
        (datetime(2021, 1, 2, 3, 4, 5), None, "b", 1)
    ]


@pytest.mark.parametrize(
    ("names", "data", "message"),
    [
        (NAMES + "twice := size * 2.\n", DATA, "t.names, line 8: 'twice' is a formula"),
        (NAMES, DATA + "k4,big,1,r,good\n", "t.data, line 6: 'r' in 'tag' is one more than the 2"),
        (NAMES, "k,big,1,good\nk,big,1,p,good\n", "t.data, line 1: 4 values, but 5 are declared"),
        (NAMES, "k,big,1,p,bad\n", "t.data, line 1: 'bad' in 'Class' is not among"),
        ("1. Title: Iris\n", DATA, "only a description, pass --no-header"),
    ],
    ids=range(5),
)
def test_c45_faults_are_named(read, write, names, data, message):
    write(names, "t.names")
    with pytest.raises(LeafruleError, match=message):
        read(data, "t.data")


def garbled(text, dice):
    pieces = re.findall(r"\w+|\W", text)
    for _ in range(dice.randint(1, 4)):
        junk = dice.choice([*pieces, *"\\'\"{}%|:.,;?\n\t\0-", "", "1e999", "²", "@data"])
        pieces[dice.randrange(len(pieces))] = junk
    return "".join(pieces)


@pytest.mark.parametrize("spoilt", ["t.arff", "t.names", "t.data", "t.csv"])
def test_garbage_is_read_or_refused_but_never_crashes(write, spoilt):
    files = {"t.arff": ARFF, "t.names": NAMES, "t.data": DATA}
    files["t.csv"] = 'a,n,day,y\n"p",$1.5,2021-01-13,no\nq,2%,13/01/2021,yes\np,,,no\n'
    outcomes = set()
    for seed in range(400):
        for name, text in files.items():
            write(garbled(text, random.Random(seed)) if name == spoilt else text, name)
        try:
            outcomes.add(bool(render(learn(read_examples(spoilt.replace("names", "data")), "id3"))))
        except LeafruleError:
            outcomes.add(False)
    assert outcomes == {True, False}


def test_arff_puts_a_two_digit_year_where_java_does(read):
    years = [datetime.now().year + offset for offset in (-75, 15)]
    rows = "".join(f"01/02/{year % 100:02},a\n" for year in years)
    head = '@relation r\n@attribute d date "dd/MM/yy"\n@attribute y {a}\n@data\n'
    assert [each["d"].year for each in read(head + rows, "t.arff")] == years


@pytest.mark.parametrize(
    ("pattern", "text", "expected"),
    [
        ("HH:mm:ss.S", "03:04:05.5", datetime(1970, 1, 1, 3, 4, 5, 5000)),
        ("M/d/y", "1/2/2021", datetime(2021, 1, 2)),
        ("M/d/y", "1/2/21", datetime(2021, 1, 2)),
        ("MM-dd", "03-04", datetime(1970, 3, 4)),
        ("yyyyMMddHH", "2021010203", datetime(2021, 1, 2, 3)),
        ("yyyy-MM-dd'T'HH:mm:ss", "2021-01-02T03:04:05Z", datetime(2021, 1, 2, 3, 4, 5)),
        ("EEE MMM d HH:mm zzz yyyy", "Sat Jan 2 03:04 PST 2021", datetime(2021, 1, 2, 11, 4)),
        ("yyyy-D hh:mm a Z", "2021-32 12:30 AM -0130", datetime(2021, 2, 1, 2)),
        ("d MMMM yyyy, h 'o''clock' a", "2 March 2021, 1 o'clock PM", datetime(2021, 3, 2, 13)),
    ],
)
def test_arff_dates_follow_javas_patterns(read, pattern, text, expected):
    head = f'@relation r\n@attribute d date "{pattern}"\n@attribute y {{a}}\n@data\n'
    assert read(f'{head}"{text}",a\n', "t.arff")[0]["d"] == expected


def test_keel_names_its_inputs_and_output_and_a_row_may_follow_the_keyword(read):
    head = "@relation r\n@attribute y{a,b}\n@attribute x real[1,9]\n@attribute z integer [1,2]\n"
    examples = read(f"{head}@inputs x\n@outputs y\n@data a, 1, 1\nb, <null>, 2\n", "t.dat")
    assert rows(examples) == [(1, "a", 1), (None, "b", 1)]


def test_a_sparse_file_that_would_fill_memory_is_refused(read):
    head = "".join(f"@attribute a{n} real\n" for n in range(4000))
    with pytest.raises(LeafruleError, match="30,000 sparse rows of 4,000 attributes are over"):
        read(f"@relation r\n{head}@data\n" + "{1 2}\n" * 30_000, "t.arff")


def test_c50_weights_are_relative_unless_excluded_and_keywords_take_any_case(read, write):
    names = "y.\nCase Weight: Continuous.\nk: DISCRETE 2.\ns: [Ordered] lo, hi.\ny: a, b.\n"
    data = "10,12:30,hi,a\n30,q,lo,b\n?,N/A,lo,b\n"
    write(names, "t.names")
    examples = read(data, "t.data")
    assert rows(examples) == [
        ("12:30", "hi", "a", 0.5),
        ("q", "lo", "b", 1.5),
        ("N/A", "lo", "b", 1),
    ]
    assert [each.is_ordered for each in examples.attributes] == [False, True]
    write(names + "Attributes Excluded: Case Weight.\n", "t.names")
    assert read(data, "t.data").weights is None
    write(names + "attributes excluded: kk.\n", "t.names")
    with pytest.raises(LeafruleError, match="line 6: there is no attribute 'kk'"):
        read(data, "t.data")


def test_a_row_of_names_in_a_data_file_is_no_example(read, write):
    write("good, poor.\nsize: continuous.\n", "t.names")
    assert rows(read("Size,grade\n1,poor\n", "t.data")) == [(1, "poor", 1)]
    with pytest.raises(LeafruleError, match="line 3: 'big'"):
        read("Size,grade\n1,poor\nbig,poor\n", "t.data")


@pytest.mark.parametrize("roles", ["\tclass", "\n\tclass", "  \n\n\tclass", ""])
def test_a_blank_line_in_oranges_header_adds_no_row(read, roles):
    examples = read(f"x\ty\nc\td\n{roles}\n1.5\ta\n2.5\tb\n", "t.tab")
    assert (len(examples), examples.target.values) == (2, ("a", "b"))


def test_orange_gives_types_and_roles_below_the_names(read):
    lines = ["y,code,x,w,name,size,z", "d,d,continuous,c,string,S L,c", "class,,,weight,meta,,i"]
    lines += ["a,1,1.5,2,Ann,L,1", "b,2,~,1,Bo,S,2"]
    examples = read("\n".join(lines).replace(",", "\t"), "t.tab")
    assert rows(examples) == [("1", 1.5, "L", "a", 2), ("2", None, "S", "b", 1)]
    assert examples.attributes[2].values == ("S", "L")
    assert len(read("p,q\nd,c\nc,m\nd,m\n")) == 3
