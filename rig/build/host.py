"""Compiles an ESP32 sketch for this computer, against the thin Arduino layer in firmware/host."""

import os
import re
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from rig.build.cache import cached, digest, files_under, find_tool, run_tool, stamp
from rig.build.ino import to_cpp
from rig.build.sketch import NOT_SOURCES, SOURCES, bundled, library_folders, main_file
from rig.core.errors import BadInput, CannotRun

_PLAIN = ("-O2", "-funsigned-char", "-pthread", "-DESP32", "-DARDUINO_ARCH_ESP32", "-DARDUINO=10812")
_SANITIZED = (*_PLAIN, "-O1", "-g", "-fsanitize=address,undefined", "-fno-sanitize-recover=all")
_LANGUAGES = {".c": "-xc", ".cpp": "-std=gnu++17", ".cc": "-std=gnu++17"}
_COMPILED_FOLDERS = ("src", "utility")
_INCLUDE = re.compile(rb'#\s*include\s*[<"]([\w.-]+)[>"]')
_FAILURE = "the sketch does not build for the host (docs/host-build.md lists the calls that a host build has)"


def build(sketch: Path, *, sanitize: bool = False) -> Path:
    """The program made from a sketch, given as its folder, its .ino file, or a PlatformIO project."""
    if sys.platform != "linux":
        raise CannotRun("a host build of an ESP32 sketch needs Linux")
    if sketch.is_file() and sketch.suffix.lower() != ".ino":
        raise BadInput(f"{sketch} cannot be run: a host build is made from a sketch's folder, not from a binary")
    folder = sketch.resolve() if (sketch / "platformio.ini").is_file() else main_file(sketch).parent
    tabs = [path for path in _files(folder) if path.suffix.lower() == ".ino" and path.parent in _tops(folder)]
    if tabs:
        main = main_file(sketch if sketch.is_file() else tabs[0].parent)
        tabs.sort(key=lambda tab: tab != main)

    # Each part sees the headers of those before it, and is compiled again only when it or they change.
    command = [find_tool("g++", "g++"), *(_SANITIZED if sanitize else _PLAIN)]
    key, objects = digest(stamp(Path(str(command[0]))), stamp(Path(__file__)), sanitize), []
    for part in [bundled("host")], _libraries(folder), [folder]:
        files = [(root, file) for root in part for file in _files(root)]
        key = digest(key, [(str(file), file.read_bytes()) for _, file in files])
        command += [f"-I{top}" for root in part for top in _tops(root)]
        sources = [file for root, file in files if _is_compiled(file.relative_to(root))]
        objects += sorted(cached("host-objects", key, partial(_compile, command, sources)).glob("*.o"))

    def link(out: Path) -> None:
        (joined := out / "sketch.ino.cpp").write_text(to_cpp(tabs), encoding="utf-8", errors="surrogateescape")
        options = (_LANGUAGES[".cpp"], joined, *objects, "-l:libz.so.1", "-o", out / "sketch")
        run_tool(*command, *options, failure=_FAILURE, error=BadInput)

    return cached("host", digest(key, [tab.name for tab in tabs]), link) / "sketch"


def _files(root: Path) -> list[Path]:
    return [file for file in files_under(root, (*NOT_SOURCES, "lib")) if file.suffix.lower() in SOURCES]


def _tops(root: Path) -> list[Path]:
    """Where a sketch or a library keeps the headers that are included by name alone."""
    return [root, root / "src", root / "include"]


def _is_compiled(file: Path) -> bool:
    return file.suffix in _LANGUAGES and (len(file.parts) == 1 or file.parts[0] in _COMPILED_FOLDERS)


def _libraries(sketch: Path) -> list[Path]:
    """The libraries whose headers the sketch includes, and theirs in turn. PlatformIO's own downloads count too."""
    shelves = [*library_folders(sketch), *sorted(sketch.glob(".pio/libdeps/*")), sketch / "lib"]
    installed = [library for shelf in shelves for library in sorted(shelf.glob("*/"))]
    roots = [*installed, bundled("riglink"), bundled("host"), sketch]  # of those with one header, the last wins
    owners = {header.name.encode(): root for root in roots for top in _tops(root) for header in top.glob("*.h")}
    used = [bundled("host"), sketch]
    for root in used:  # which grows
        for name in (name for file in _files(root) for name in _INCLUDE.findall(file.read_bytes())):
            if name in owners and owners[name] not in used:
                used.append(owners[name])
    return used[2:]


def _compile(command: Sequence[object], sources: Sequence[Path], out: Path) -> None:
    from concurrent.futures import ThreadPoolExecutor  # a cache hit should not pay for importing it

    def one(number: int, source: Path) -> None:
        options = (_LANGUAGES[source.suffix], "-c", source, "-o", out / f"{number:04}.o")
        run_tool(*command, *options, failure=_FAILURE, error=BadInput)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(one, range(len(sources)), sources))
