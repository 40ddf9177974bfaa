"""main.py's hand-over to the library."""

import re
import shlex
import shutil
import subprocess
import sys

import pytest

import main

TOP = main.DATA_FILE.parent
TEXT = main.DATA_FILE.read_text()
LINES = TEXT.splitlines(keepends=True)
FIRST_RULE = "IF <Patrons == Some> THEN <WillWait == Yes>"
REFUSED = {
    "semicolons": (TEXT.replace(",", ";"), FIRST_RULE),
    "title": ("Restaurants, from the textbook\n" + TEXT, FIRST_RULE),
    "no header": ("".join(LINES[1:]), "IF <column 5 == Some> THEN <column 11 == Yes>"),
    "missing value": (TEXT.replace("Thai", "?", 1), FIRST_RULE),
    "row numbers": ("".join(f"{n or '#'},{line}" for n, line in enumerate(LINES)), FIRST_RULE),
    "measurement": ("size,go\n0.5,no\n1.5,yes\n", "IF <size <= "),
    "cp1252": (TEXT.replace("Thai", "Thaï").encode("cp1252"), "<Type == Thaï>"),
    "utf-16": (TEXT.encode("utf-16"), FIRST_RULE),
}


@pytest.mark.parametrize("fault", REFUSED)
def test_the_command_that_the_course_reader_advises_works(write, monkeypatch, fault):
    content, expected = REFUSED[fault]
    write(content, "example_data.txt")
    shutil.copy(TOP / "main.py", "my main.py")
    monkeypatch.setenv("PYTHONPATH", str(TOP))
    refusal = subprocess.run([sys.executable, "my main.py"], capture_output=True, text=True)
    advised = shlex.split(refusal.stderr.partition("read it: ")[2])
    ran = subprocess.run(advised, capture_output=True, encoding="utf-8")
    assert (refusal.returncode, ran.returncode) == (1, 0), ran.stderr
    assert expected in ran.stdout


@pytest.mark.parametrize("options", ["", "--order leaf-first", "--milestone 6"])
def test_the_library_prints_what_the_course_classes_print(course, options):
    assert course(main.DATA_FILE, *options.split()) == course(*options.split())


def test_the_class_column_is_named_on_standard_error(run, write):
    ran = run(write(TEXT), "--target", "Bar", program=main.main)
    assert ran.err == "t.csv: the class is Bar\n"
    assert "THEN <Bar == " in ran.out


def test_a_library_option_alone_applies_to_the_course_data(course):
    assert "Patrons" not in course("--ignore", "Patrons")


def test_every_option_that_a_reader_advises_is_accepted(capsys):
    sources = [TOP / "example_class.py", *(TOP / "leafrule/reading").rglob("*.py")]
    text = "".join(path.read_text(encoding="utf-8") for path in sources)
    advised = set(re.findall(r"--[a-z][a-z-]+", text))
    with pytest.raises(SystemExit):
        main.main(["--no-such-option"])
    usage = capsys.readouterr().err
    assert {"--no-header", "--encoding"} <= advised <= set(re.findall(r"--[a-z-]+", usage))


@pytest.mark.parametrize("options", ["--algorithm compact", "--max-rules 3"])
def test_a_rule_list_is_sent_to_leafrule_learn(capsys, options):
    with pytest.raises(SystemExit):
        main.main(options.split())
    assert "use `leafrule learn`" in capsys.readouterr().err


def test_a_bad_file_gets_the_librarys_message(refused, write):
    message = refused(write("a,b,c\nx,y,p\nx,z,q\nx,q\n"), program=main.main)
    assert message.startswith("main.py: t.csv, line 4: ")
    assert refused("absent.txt", program=main.main).startswith("main.py: absent.txt: No such file")
