"""A step of the wheel's build.

py.typed cannot cover a single-file module, so each class module also goes in as its own stub package.
"""

import shutil
import tempfile
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class StubsHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.folder = tempfile.TemporaryDirectory()
        for module in ("example_class", "decision_tree_class") if version == "standard" else ():
            copy = shutil.copy(f"{self.root}/{module}.py", self.folder.name)
            build_data["force_include"][copy] = f"{module}-stubs/__init__.pyi"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.folder.cleanup()
