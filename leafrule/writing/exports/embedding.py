"""The library's own source for reading a row, so that an exported module reads cells alike."""

import ast
from collections.abc import Iterator
from functools import cache
from importlib.resources import files

_MODULES = ("text", "spelling", "names", "attribute", "one_row")  # Each uses only those before it.
_WANTED = ("cell_reader", "Attribute")
_NOT_STANDARD = ("attrs", "example_class", "leafrule_engine")
_STAND_INS = '''\
from types import SimpleNamespace


class LeafruleError(ValueError):
    """A cell that the model cannot read."""


class Example:
    """The library's other kind of row."""
'''


@cache
def reader_source() -> tuple[str, str]:
    """The imports and the definitions that `cell_reader` and `Attribute` need."""
    paths = (files("leafrule_engine.data") / f"{module}.py" for module in _MODULES)
    statements = [each for path in paths for each in _statements(path.read_text(encoding="utf-8"))]
    needed, kept = set(_WANTED), set[int]()
    while more := {n for n, (made, _) in enumerate(statements) if made & needed} - kept:
        kept |= more
        for place in more:
            nodes = ast.walk(ast.parse(statements[place][1]))
            needed.update(node.id for node in nodes if isinstance(node, ast.Name))
    sources = list(dict.fromkeys(statements[place][1] for place in sorted(kept)))
    own_import, _, stand_ins = _STAND_INS.partition("\n")
    imports = [each for each in sources if each.startswith(("import ", "from "))]
    definitions = (
        f"\n\n{each}\n\n" if "\n    " in each else each for each in sources if each not in imports
    )
    body = "\n".join([stand_ins, *definitions])
    while "\n\n\n\n" in body:
        body = body.replace("\n\n\n\n", "\n\n\n")
    return "\n".join(sorted([*imports, own_import])), body.strip() + "\n"


def _statements(source: str) -> Iterator[tuple[set[str], str]]:
    """The names that each statement of a module makes, and its text."""
    lines = source.split("\n")

    def text_of(node: ast.stmt) -> str:
        first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
        return "\n".join(lines[first - 1 : node.end_lineno])

    for node in ast.parse(source).body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            module = getattr(node, "module", None)
            for name in (alias.name for alias in node.names):
                if not (module or name).startswith(_NOT_STANDARD):
                    yield {name}, f"from {module} import {name}" if module else f"import {name}"
        elif isinstance(node, ast.ClassDef) and node.name == "Attribute":  # Without attrs.
            methods = (text_of(each) for each in node.body if isinstance(each, ast.FunctionDef))
            yield {node.name}, "class Attribute(SimpleNamespace):\n" + "\n\n".join(methods)
        elif isinstance(node, ast.ClassDef | ast.FunctionDef):
            yield {node.name}, text_of(node)
        elif isinstance(node, ast.Assign):
            made = (each for target in node.targets for each in ast.walk(target))
            yield {each.id for each in made if isinstance(each, ast.Name)}, text_of(node)
