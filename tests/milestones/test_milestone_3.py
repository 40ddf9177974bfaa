import pytest

from leafrule import read_examples
from main import DATA_FILE, main


def test_the_file_becomes_an_array_of_examples():
    examples = read_examples(DATA_FILE)
    assert len(examples) == 12
    assert (examples[6]["Patrons"], examples[-1].label) == ("None", "Yes")
    assert [example["Type"] for example in examples[:2]] == ["French", "Thai"]


def test_the_demo_prints_each_example(course):
    shown = course("--milestone", 3)
    assert all(str(example) in shown for example in read_examples(DATA_FILE))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "t.csv: the file is empty"),
        ("a,b\n", "t.csv: there are no rows of data"),
        ("a,b,c\nx,y,p\nx,z,q\nx,q\n", "t.csv, line 4: 2 cells, but the header has 3"),
    ],
)
def test_a_bad_file_gets_one_clear_message(refused, write, content, message):
    assert refused(write(content), program=main) == f"main.py: {message}"


def test_a_missing_file_is_named(refused):
    assert refused("absent.txt", program=main) == "main.py: absent.txt: No such file or directory"
