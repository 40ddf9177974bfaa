import ast
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import attrs
import pytest

TOP = Path(__file__).resolve().parents[2]
LAYERS = [
    "example_class",
    "decision_tree_class",
    "main",
    "leafrule_engine",
    "leafrule",
    "report",
    "benchmarks",
]


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module.partition(".")[0]


@pytest.mark.parametrize("layer", LAYERS[:5])
def test_each_layer_imports_only_from_those_below_it(layer):
    files = list((TOP / layer).rglob("*.py")) or [TOP / f"{layer}.py"]
    above = set(LAYERS[LAYERS.index(layer) + 1 :])
    upward = [name for path in files for name in imported_by(path) if name in above]
    assert upward == ["leafrule"] * (layer == "main")  # Its one hand-over, for a named file.


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A folder that holds the unpacked wheel and attrs. Its compiler failed, so it runs plain."""
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder],
        cwd=TOP,
        env=os.environ | {"CC": "false"},
        check=True,
    )
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder / "site")
    for name in ("attr", "attrs"):
        (folder / "site" / name).symlink_to(Path(attrs.__file__).parent.with_name(name))
    return folder / "site"


def test_the_wheel_has_the_class_modules_but_no_main(installed):
    assert sorted(path.name for path in installed.glob("*.py")) == [
        "decision_tree_class.py",
        "example_class.py",
    ]


def test_the_wheel_works_with_attrs_alone(installed, folder):
    def leafrule(command):
        arguments = [sys.executable, "-S", "-m", "leafrule", *command.split()]
        return subprocess.run(
            arguments,
            env=os.environ | {"PYTHONPATH": str(installed)},
            capture_output=True,
            text=True,
        )

    for command in (
        "--version",
        "sample restaurant",
        "sample tennis",
        "learn restaurant.csv --save m.json",
        "learn tennis.data --algorithm compact --format sql",
        "predict m.json restaurant.csv",
        "explore restaurant.csv --output l.html",
        "evaluate tennis.data",
        "compare tennis.data",
        "curve tennis.data",
        "audit m.json restaurant.csv --protected Bar --output a.html",
        "show m.json --format dot",
    ):
        ran = leafrule(command)
        assert ran.returncode == 0, ran.stderr
    assert "plain engine" in leafrule("--version").stdout
    assert Path("restaurant.csv").read_text() == (TOP / "example_data.txt").read_text()
    assert 'pip install ".[plot]"' in leafrule("show m.json --format svg").stderr


def test_a_users_type_checker_sees_the_public_types(installed, write):
    script = (
        "from leafrule import DecisionTree, read_examples\n"
        "examples = read_examples('t.csv')\n"
        "reveal_type(DecisionTree.learn(examples).rules()[0].label)\n"
        "reveal_type(examples[0].weight)\n"
    )
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", "env"], check=True)
    next(Path("env").rglob("site-packages")).joinpath("wheel.pth").write_text(str(installed))
    command = [
        sys.executable,
        "-m",
        "mypy",
        "--strict",
        "--python-executable",
        "env/bin/python",
        write(script, "user.py"),
    ]
    ran = subprocess.run(command, capture_output=True, text=True)
    revealed = [
        line.split('"')[1].removeprefix("builtins.")
        for line in ran.stdout.splitlines()
        if "Revealed" in line
    ]
    assert (revealed, ran.returncode) == (["str", "float"], 0), ran.stdout
