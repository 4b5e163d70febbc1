"""Imports a project's Python files by path, so that two projects may each have a `model.py` and a `sprites.py`.

Each folder becomes a package of its own, and within it `import sprites` means that folder's file. The package's name
spells out the folder's path, so a class that is pickled for a worker process can be imported there.
"""

import builtins
import os
import re
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import find_spec
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

_PREFIX = "_rig_folder_"
_REFERENCE = "reference"  # the package of the bundled models and the drawing helpers, which lies beside `rig`
_REFERENCE_FOLDER = Path(__file__).resolve().parents[2] / _REFERENCE


def import_from(folder: Path, name: str) -> ModuleType:
    """The module of this dotted name in `folder` or, if there is none, among the installed packages."""
    top = name.partition(".")[0]
    if is_in(folder, top):
        return import_module(f"{_package_of(folder)}.{name}")
    return import_reference(name) if top == _REFERENCE else import_module(name)


def import_reference(name: str) -> ModuleType:
    """A module of the bundled package `reference`, even where a user's `reference.py` has taken that name."""
    spec = find_spec(_REFERENCE)
    if spec and spec.origin and Path(spec.origin).resolve().parent == _REFERENCE_FOLDER:
        return import_module(name)
    return import_module(f"{_package_of(_REFERENCE_FOLDER)}.{name}")


def without_packages(message: str) -> str:
    """A message with modules named as their author knows them."""
    return re.sub(rf"{_PREFIX}[0-9a-f]+\.", "", message)


def _package_of(folder: Path) -> str:
    return _PREFIX + os.fsencode(folder.resolve()).hex()


def _folder_of(module: str) -> Path:
    return Path(os.fsdecode(bytes.fromhex(module.partition(".")[0].removeprefix(_PREFIX))))


def is_in(folder: Path, name: str) -> bool:
    """Whether `import name` means a file of this folder. A subfolder with no `__init__.py` comes last, as in Python."""
    if folder == _REFERENCE_FOLDER:
        return name == _REFERENCE
    if name == "rig":
        return False
    if (folder / f"{name}.py").is_file() or (folder / name / "__init__.py").is_file():
        return True
    return (folder / name).is_dir() and not ((installed := find_spec(name)) and installed.origin)


class _Loader(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        """Never from `__pycache__`, which misses an edit that keeps the file's length and falls in the same second."""
        return self.source_to_code(self.get_data(self.path), self.path)

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = {**vars(builtins), "__import__": self._import}
        super().exec_module(module)

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Sequence[str] = (), level: int = 0
    ) -> ModuleType:
        package, top = self.name.partition(".")[0], name.partition(".")[0]
        if level or not is_in(_folder_of(package), top):
            return __import__(name, globals, locals, fromlist, level)
        module = __import__(f"{package}.{name}", fromlist=fromlist)
        return module if fromlist else sys.modules[f"{package}.{top}"]


class _Finder(MetaPathFinder):
    def find_spec(self, fullname: str, path: Sequence[str] | None, target: Any = None) -> ModuleSpec | None:
        if not fullname.startswith(_PREFIX):
            return None
        if path is None:
            folder = _folder_of(fullname)
            package = ModuleSpec(fullname, None, is_package=True)
            package.submodule_search_locations = [str(folder.parent if folder == _REFERENCE_FOLDER else folder)]
            return package
        spec = PathFinder.find_spec(fullname, path)
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _Loader(fullname, spec.loader.path)
        return spec


sys.meta_path.insert(0, _Finder())
