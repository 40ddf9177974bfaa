from datetime import datetime

import pytest

from leafrule import Kind, LeafruleError, learn, load, read_examples, save


@pytest.fixture
def column(read):
    """Read some cells as the first column of a table."""

    def column(*cells, name="x", separator="\t", **options):
        rows = [f'"{cell}"{separator}k{separator}{"ab"[n % 2]}' for n, cell in enumerate(cells)]
        return read("\n".join([f"{name}{separator}k0{separator}y", *rows]), **options)

    return column


def values(examples):
    return [example["x"] for example in examples]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1", "", "?", "NA", "nan", "N/A", "null", "#DIV/0!", "2"], [1, *[None] * 7, 2]),
        (["None", "NA", "", "Full"], ["None", "NA", None, "Full"]),
        (["1,5", "2", "-0,25"], [1.5, 2, -0.25]),
        (["1,234.5", "12", "1,234,567"], [1234.5, 12, 1234567]),
        (["1.234,5", "1.234"], [1234.5, 1234]),
        (["1 234,5", "1\u00a0000", "1'000"], [1234.5, 1000, 1000]),
        (["$1,210.50", "-$3", "($4.50)", "5"], [1210.5, -3, -4.5, 5]),
        (["12,5 €", "−3 €"], [12.5, -3]),
        (["12%", "0", "7.5 %"], [0.12, 0, 0.075]),
        (["1.234", "2.5e3", ".5"], [1.234, 2500, 0.5]),
        (["a b", "a\u00a0b"], ["a b", "a b"]),
        (["５．１", "2"], [5.1, 2]),
        (["2", "4", "5more"], ["2", "4", "5more"]),
        (["1_000", "0-10", "$$"], ["1_000", "0-10", "$$"]),
        (["caf\u00e9", "cafe\u0301"], ["caf\u00e9", "caf\u00e9"]),
        (["13/01/2021", "01/02/2021", "NA"], [datetime(2021, 1, 13), datetime(2021, 2, 1), None]),
        (["1/13/21 2:30 PM", "1/2/21"], [datetime(2021, 1, 13, 14, 30), datetime(2021, 1, 2)]),
        (
            ["01.02.2021", "4 Jan 2021", "March 3rd, 2021"],
            [datetime(2021, 2, 1), datetime(2021, 1, 4), datetime(2021, 3, 3)],
        ),
        (["2021-01-02T03:00:00+01:00"], [datetime(2021, 1, 2, 2)]),
        (["1.2.10", "1.3.11"], ["1.2.10", "1.3.11"]),
    ],
)
def test_cells_mean_what_people_meant(column, cells, expected):
    assert values(column(*cells)) == expected


@pytest.mark.parametrize(
    ("cells", "separator", "message", "option", "first"),
    [
        (["1,234", "5"], "\t", "line 2: '1,234' in 'x' is ambiguous", {"decimal": ","}, 1.234),
        (["1.234", "5"], ";", "ambiguous: 1.234 or 1234", {"decimal": ","}, 1234),
        (["01/02/2021"], ",", "ambiguous.*--dates dmy", {"dates": "mdy"}, datetime(2021, 1, 2)),
        (["1/19/40"], ",", "ambiguous: 1940 or 2040", {"nominal": "x"}, "1/19/40"),
        ([*map(str, range(12)), *"abcde"], ",", "line 14: 'a'", {"nominal": "x"}, "0"),
        (["12%", "0.5"], ",", "different units", {"nominal": "x"}, "12%"),
        (["$5", "€5"], ",", "different units", {"nominal": "x"}, "$5"),
        (
            ["1.5", "2,5", "3.5"],
            "\t",
            "line 3: '2,5'.*spelled like the others",
            {"missing": "2,5"},
            1.5,
        ),
        (
            [*"12345678", "five"],
            ",",
            "line 10: 'five'.*--missing 'five', --nominal 'x'",
            {"missing": "five"},
            1,
        ),
        (["1.5", "2.5", "3.5", "4.5", "-"], ",", "line 6: '-'", {"missing": "-"}, 1.5),
    ],
)
def test_doubt_stops_with_the_option_that_settles_it(
    column, cells, separator, message, option, first
):
    with pytest.raises(LeafruleError, match=message):
        column(*cells, separator=separator)
    assert values(column(*cells, separator=separator, **option))[0] == first


def test_another_column_or_the_separator_settles_a_numbers_spelling(read, column):
    assert values(read("x;z;y\n1.234;0,5;a\n950;1,5;b\n")) == [1234, 950]
    assert values(column("1,234", "950", separator=",")) == [1234, 950]


def test_a_users_mark_is_missing_in_any_spelling_and_stays_so_at_prediction(column, write):
    examples = column("1", "9", "9", "9", "-999.0", "9", "9", "9", missing="-999")
    assert values(examples) == [1, 9, 9, 9, None, 9, 9, 9]
    tree = learn(examples, "id3")
    assert values(read_examples(write("x\n-999\n"), model=tree)) == [None]
    assert tree.attributes[0].decode(tree.attributes[0].encode(-999.0)) is None


def test_values_that_differ_in_case_stay_apart_with_a_note(column):
    examples = column("Aa", "aa", "Aa")
    assert examples.attributes[0].values == ("Aa", "aa")
    assert "'Aa', 'aa'" in examples.notes[0]


@pytest.mark.parametrize(
    ("name", "cells", "is_left_out"),
    [
        ("x", [f"t{n}" for n in range(8)], True),
        ("x", [f"t{n}" for n in (0, *range(19))], True),
        ("x", [f"t{n}" for n in range(7)], False),
        ("account_number", range(100, 108), True),
        ("PassengerId", range(8), True),
        ("id", [1, *range(1, 9)], False),
        ("paid", range(8), False),
        ("number of rooms", range(8), False),
        ("x", [f"2021-01-1{n}" for n in range(8)], False),
    ],
)
def test_plain_identifiers_are_left_out(column, name, cells, is_left_out):
    examples = column(*cells, name=name)
    assert (examples.attributes[0].name != name) == is_left_out
    assert any(name in note for note in examples.notes) == is_left_out
    assert column(*cells, name=name, nominal=name).attributes[0].name == name


def test_the_target_is_a_class_as_typed_and_rows_without_one_are_counted(read):
    examples = read("a,y\np,01\nq,2.0\np,NA\nq,\n")
    assert examples.target.values == ("01", "2.0")
    assert examples.notes == ("left out 2 rows with no value for 'y'",)


@pytest.mark.parametrize("label", ["t{}", "2021-01-{:02}"])
def test_a_date_or_identifier_is_no_target(read, label):
    with pytest.raises(LeafruleError, match="--target"):
        read("a,y\n" + "".join(f"p,{label.format(n)}\n" for n in range(1, 21)))


def test_options_name_columns_in_any_case_and_a_slip_gets_a_hint(read):
    text = "Colour,size,w,y\nred,1,2,a\nblue,2,3,b\n"
    examples = read(text, target="colour", ignore="size,Y", weight="w")
    assert (examples.target.name, examples.attributes, list(examples.weights)) == (
        "Colour",
        (),
        [2, 3],
    )
    with pytest.raises(
        LeafruleError, match="--ignore: there is no column 'sise'; did you mean 'size'"
    ):
        read(text, ignore="sise")
    with pytest.raises(LeafruleError, match="line 3: a row's weight must be"):
        read(text.replace(",3,", ",-3,"), weight="w")


def test_limits_on_values_and_classes(read):
    with pytest.raises(LeafruleError, match="limit of 50,000 different values"):
        read("a,y\n" + "".join(f"v{n},c\n" for n in range(50_001)), nominal="a")
    with pytest.raises(LeafruleError, match="1,001 classes, over the limit"):
        read("a,y\n" + "".join(f"v,c{n}\n" for n in range(1001)) * 2)


def test_at_prediction_the_model_decides(read, write):
    tree = learn(
        read("route,n,other,y\n10,1,p,a\n10,9,p,b\n20,1,p,c\n20,9,p,c\n", nominal="route"), "id3"
    )
    examples = read_examples(write("N,Route\n1,10.0\n9,21\n"), model=tree)
    assert [each.kind for each in examples.attributes] == [Kind.NOMINAL, Kind.NUMERIC]
    assert [example["route"] for example in examples] == ["10", None]
    assert "'21'" in examples.notes[0]
    with pytest.raises(
        LeafruleError, match="no column 'route', which the model tests; is it 'rout'"
    ):
        read_examples(write("n,rout\n1,10\n"), model=tree)
    with pytest.raises(LeafruleError, match="line 2: 'few' in 'n' is not a number"):
        read_examples(write("n,route\nfew,10\n"), model=tree)


@pytest.mark.parametrize(
    ("training", "new", "expected"),
    [(["12,5", "2.400"], "4.500", 4500), (["1/19/21", "3/19/21"], "1/2/21", datetime(2021, 1, 2))],
)
def test_a_saved_model_remembers_how_its_table_was_spelled(column, write, training, new, expected):
    save(learn(column(*training), "id3"), "m.json")
    examples = read_examples(write(f"x\n{new}\n"), model=load("m.json"))
    assert values(examples) == [expected]
    assert "if that is wrong" in examples.notes[0]


def test_a_new_table_whose_separator_contradicts_training_is_ambiguous(column, write):
    tree = learn(column("12,5", "2.400"), "id3")
    with pytest.raises(LeafruleError, match="ambiguous"):
        read_examples(write("x,z\n4.500,k\n"), model=tree)


def test_a_lone_column_is_not_cut_at_its_spaces_or_commas(read, write):
    tree = learn(read("net weight,y\n1,a\n2,b\n"), "id3")
    examples = read_examples(write("net weight\n1,5\n2,5\n"), model=tree)
    assert [example["net weight"] for example in examples] == [1.5, 2.5]


@pytest.mark.parametrize("strays", [[f"<{n}" for n in range(15)], [f"e{n}" for n in range(15)]])
def test_a_few_words_do_not_make_a_column_of_numbers_nominal(column, strays):
    with pytest.raises(LeafruleError, match=f"line 2: '{strays[0]}' in 'x' is not a number"):
        column(*strays, *list(range(20)) * 30)


def test_a_doubtful_number_that_another_column_settles_is_noted(read):
    (note,) = read("x\tz\ty\n2,500\t0.5\ta\n950\t1.5\tb\n").notes
    assert "read '2,500' in 'x' as 2500, like the other columns" in note


@pytest.mark.parametrize("form", ["{} kg", "07:{}"])
def test_a_measured_column_is_never_lost_as_an_identifier(column, form):
    with pytest.raises(LeafruleError, match="in 'x' is no plain number or date"):
        column(*(form.format(n) for n in range(10, 20)))


def test_a_vague_name_makes_an_identifier_only_of_numbers_that_count_up(column, read):
    scattered = [12, 35, 41, 58, 67, 151, 163, 188]
    assert len(column(*scattered, name="air quality index").attributes) == 2
    assert len(column(*range(8), name="sample no").attributes) == 1
    text = "".join(f"{n},{size},a\n" for n, size in enumerate(scattered))
    assert [each.name for each in read(text, header=False).attributes] == ["column 2"]


def test_a_position_counts_from_one_unless_it_is_a_name(read):
    assert read("a,b,c\np,q,r\n", target=1, ignore="2").target.name == "a"
    assert read("a,1,c\np,q,r\n", target="1").target.name == "1"
    with pytest.raises(LeafruleError, match="no column 0; they count from 1 to 3"):
        read("a,b,c\np,q,r\n", target=0)


@pytest.mark.parametrize("ordered", [{"x": ["low", "a,b", "high"]}, ['X=low, "a,b",high']])
def test_ordered_lists_a_columns_values_from_low_to_high(column, ordered):
    examples = column("high", "", "low", ordered=ordered)
    attribute = examples.attributes[0]
    assert (attribute.values, attribute.is_ordered) == (("low", "a,b", "high"), True)
    assert values(examples) == ["high", None, "low"]
    with pytest.raises(LeafruleError, match="line 3: 'hihg' in 'x' is not among 'low'"):
        column("low", "hihg", ordered=ordered)
    with pytest.raises(LeafruleError, match="two or more different values"):
        column("low", ordered="x")
