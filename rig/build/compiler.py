"""Compiles one file with GCC, in two steps: what the preprocessor makes of it is the key to its object.

So an object is never stale, whatever was included and from where, and sketches share the objects of their libraries.
"""

import codecs
import hashlib
import os
import re
import subprocess
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from rig.build.cache import cached, digest, quote_failure, run_tool, stamp
from rig.build.ino import LINE_MARKER, add_prototypes
from rig.build.inputs import Inputs, remembered
from rig.build.sketch import LANGUAGES, TABS
from rig.core.errors import BadInput

OBJECT, MISSING = "unit.o", "missing.txt"

_PREPROCESSED = {"c": "cpp-output", "c++": "c++-cpp-output", "assembler-with-cpp": "assembler"}
_NOT_FOUND = re.compile(r"^(.*?)(?::\d+)*: fatal error: (.+): No such file or directory", re.M)
_MARKERS_FOLDER = re.compile(rb'(\n# \d+ ")[^\n]*/')
_ASSEMBLERS_INCLUDE = re.compile(rb'\.inc(?:bin|lude)\s*\\?"([^"\\\n]+)')


@dataclass(frozen=True)
class Toolchain:
    commands: Mapping[str, Sequence[str]]  # the compiler with its flags, for each language
    core: Sequence[Path]  # the folders of the Arduino core, of which the first has Arduino.h
    failure: str  # the first words of an error
    archiver: str | None = None  # without one, every object is linked
    keeps_paths: bool = False  # whether programs print the paths of their sources, and so cannot be shared by copies


class MissingHeader(BadInput):
    def __init__(self, place: str, header: str) -> None:
        super().__init__(f"{place} includes {header}, which is in no library that is installed")
        self.includer, self.header = Path(place), header


def compile_unit(
    toolchain: Toolchain, files: Sequence[Path], flags: Sequence[str], outer: Inputs, *, scan_only: bool = False
) -> Path:
    """The object of one source file, or of a sketch's tabs in a row. What it is made from is added to `outer`.

    With `scan_only`, it stops once all headers have been found, and gives the source.
    """
    *earlier, source = files
    tabs = files if source.suffix.lower() in TABS else ()
    language = "c++" if tabs else LANGUAGES[source.suffix]
    command = [*toolchain.commands[language], *flags]
    first = [toolchain.core[0] / "Arduino.h", *earlier] if tabs else []
    preprocess = [*command, *(word for path in first for word in ("-include", str(path)))]
    preprocess += ["-E", "-fno-working-directory", "-x", language, str(source)]
    compiler = stamp(Path(command[0]))

    def step(inputs: Inputs) -> Path:
        done = subprocess.run(preprocess, capture_output=True, cwd=source.parent, env={**os.environ, "LC_ALL": "C"})
        text, errors = done.stdout, done.stderr.decode(errors="replace")
        missing = _NOT_FOUND.search(errors)
        if done.returncode and not missing:
            raise BadInput(quote_failure(toolchain.failure, errors))
        _note_inputs(inputs, text, source, command, missing[2] if missing else "")
        if missing:
            words = "\n".join(missing.groups())
            return cached("missing", digest(words), lambda out: (out / MISSING).write_text(words, "utf-8")) / MISSING
        if scan_only:
            return source
        embedded = [path for name in _ASSEMBLERS_INCLUDE.findall(text) if (path := _beside(source, name)).is_file()]
        inputs.add_files(embedded)
        text = add_prototypes(text, tabs) if tabs else text
        content = hashlib.sha256(text if toolchain.keeps_paths else _MARKERS_FOLDER.sub(rb"\1", text)).hexdigest()
        options = [word for word in command if not word.startswith(("-I", "-D", "-U"))]

        def make(out: Path) -> None:
            (saved := out / "unit.i").write_bytes(text)
            files = ("-c", "-x", _PREPROCESSED[language], saved, "-o", out / OBJECT)
            run_tool(*options, *files, failure=toolchain.failure, error=BadInput, cwd=source.parent)
            saved.unlink()

        key = digest(compiler, options, content, [path.read_bytes() for path in embedded])
        return cached("objects", key, make) / OBJECT

    result = remembered(digest(RECIPE, compiler, preprocess, scan_only), step, outer)
    if result.name == MISSING:
        raise MissingHeader(*result.read_text("utf-8").split("\n"))
    return result


RECIPE = digest([stamp(path) for path in sorted(Path(__file__).parent.glob("*.py"))])  # this package's own version


def _note_inputs(inputs: Inputs, text: bytes, source: Path, command: Sequence[str], missing: str) -> None:
    """Note each file that the preprocessor entered, and each folder where a new file could take the place of one."""
    system, own = set[Path](), {source}
    for name, flags in set(LINE_MARKER.findall(text)):
        if b"1" in flags and not name.startswith(b"<"):
            (system if b"3" in flags else own).add(_beside(source, codecs.escape_decode(name)[0]))
    inputs.add_files(system | own)
    searched = {path.parent for path in own} | {source.parent / word[2:] for word in command if word.startswith("-I")}
    climbs = max(path.parts.count("..") for path in (*own, Path(missing)))
    searched |= {folder.joinpath(*[".."] * steps) for folder in searched for steps in range(1, climbs + 1)}
    names = {name for path in (*system, *own, Path(missing)) for name in path.parent.parts}
    inputs.add_folders(_with_subfolders({folder.resolve() for folder in searched}, names))


def _with_subfolders(folders: Iterable[Path], names: set[str]) -> Iterator[Path]:
    for folder in folders:
        yield folder
        if folder.is_dir():
            inner = [path for path in folder.iterdir() if path.name in names and not path.is_symlink()]
            yield from _with_subfolders(inner, names)


def _beside(source: Path, name: bytes) -> Path:
    return source.parent / os.fsdecode(name)
