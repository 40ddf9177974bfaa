"""The wheel's own steps: compile the engine, and ship the class modules' types."""

import os
import runpy
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

TOP = Path(__file__).resolve().parent.parent
DIRECTIVES = (
    "annotation_typing=False",  # The headers give the types; the annotations are for mypy.
    "infer_types=True",
    "cdivision=True",
    "binding=False",
    "auto_pickle=False",
)
# Fused multiply-adds would round differently from Python, and so could change a tree.
C_FLAGS = (
    "-shared",
    "-fPIC",
    "-O3",
    "-funroll-loops",
    "-g0",
    "-s",
    "-w",
    "-DNDEBUG",
    "-ffp-contract=off",
)
C_FLAGS_OF_MATHS = ("-fno-math-errno", "-fno-trapping-math", "-fno-builtin-pow")


def system_compiler() -> list[str] | None:
    """The command of a compiler that takes gcc's options."""
    for command in (os.environ.get("CC", ""), "cc", "gcc", "clang"):
        if (words := shlex.split(command)) and shutil.which(words[0]):
            return words
    return None


def has_python_headers() -> bool:
    return Path(sysconfig.get_path("include"), "Python.h").is_file()


def link_flags() -> list[str]:
    if sys.platform == "win32":
        library = f"python{sys.version_info.major}{sys.version_info.minor}"
        return [f"-L{sys.base_prefix}/libs", f"-l{library}"]
    return ["-undefined", "dynamic_lookup"] if sys.platform == "darwin" else ["-lm"]


def compile_module(source: Path, output: Path) -> None:
    output.parent.mkdir(parents=True, exist_ok=True)
    compiler = system_compiler() or [sys.executable, "-m", "ziglang", "cc"]
    includes = [f"-I{sysconfig.get_path(name)}" for name in ("include", "platinclude")]
    with tempfile.TemporaryDirectory() as folder:
        c_file = f"{folder}/{source.stem}.c"
        directives = f"-X{','.join(DIRECTIVES)}"
        cython = [sys.executable, "-m", "cython", "-3", directives, f"-I{TOP}", str(source)]
        subprocess.run([*cython, "-o", c_file], check=True, cwd=TOP)
        flags = [*C_FLAGS, *C_FLAGS_OF_MATHS, *includes]
        subprocess.run([*compiler, *flags, c_file, "-o", str(output), *link_flags()], check=True)


def compile_engine(output: Path) -> str:
    """Build each module that has a header, and return the fingerprint of their source."""
    engine = runpy.run_path(str(TOP / "leafrule_engine/__init__.py"))
    stems = [name.removesuffix(".pxd") for name in engine["headers"]()]
    stems.remove("runtime/native")  # Its header is all of its C form.
    sources = [TOP / f"leafrule_engine/{stem}.py" for stem in stems]
    outputs = [output / f"{stem}{sysconfig.get_config_var('EXT_SUFFIX')}" for stem in stems]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(compile_module, sources, outputs))
    return str(engine["fingerprint"]())


class BuildHook(BuildHookInterface[Any]):
    def dependencies(self) -> list[str]:
        """Zig's C compiler is large, so it is fetched only where it is needed and would work."""
        return ["ziglang"] if has_python_headers() and not system_compiler() else []

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.folder = tempfile.TemporaryDirectory()
        is_editable, files = version == "editable", {}
        try:
            name = compile_engine(built := Path(self.folder.name, "engine"))
        except (subprocess.CalledProcessError, OSError) as error:
            print(f"the engine could not be compiled, and will run plain: {error}", file=sys.stderr)
        else:
            files[str(built)] = f"leafrule_compiled/{name}"
            build_data.update(pure_python=False, infer_tag=True)
        # py.typed cannot cover a single-file module, so each goes in as its own stub package too.
        for module in () if is_editable else ("example_class", "decision_tree_class"):
            copy = shutil.copy(TOP / f"{module}.py", self.folder.name)
            files[copy] = f"{module}-stubs/__init__.pyi"
        build_data["force_include_editable" if is_editable else "force_include"].update(files)

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.folder.cleanup()
