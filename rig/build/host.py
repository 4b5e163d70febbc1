"""Compiles an ESP32 sketch for this computer, against the thin Arduino layer in firmware/host."""

import os
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from rig.build.cache import cached, digest, files_under, find_tool, run_tool, stamp
from rig.build.ino import to_cpp
from rig.build.sketch import NOT_SOURCES, SOURCES, bundled, main_file
from rig.core.errors import BadInput, CannotRun

_PLAIN = ("-O2", "-funsigned-char", "-pthread", "-DESP32", "-DARDUINO_ARCH_ESP32", "-DARDUINO=10812")
_SANITIZED = (*_PLAIN, "-O1", "-g", "-fsanitize=address,undefined", "-fno-sanitize-recover=all")
_LANGUAGES = {".c": "-xc", ".cpp": "-std=gnu++17", ".cc": "-std=gnu++17"}
_FAILURE = "the sketch does not build for the host (docs/pixelroot.md lists the calls that a host build has)"


def build(sketch: Path, *, sanitize: bool = False) -> Path:
    """The program made from a sketch, given as its folder, its .ino file, or a PlatformIO project."""
    if sys.platform != "linux":
        raise CannotRun("a host build of an ESP32 sketch needs Linux")
    if sketch.is_file() and sketch.suffix.lower() != ".ino":
        raise BadInput(f"{sketch} cannot be run: a host build is made from a sketch's folder, not from a binary")
    folder = sketch.resolve() if (sketch / "platformio.ini").is_file() else main_file(sketch).parent
    files = [path for path in files_under(folder, NOT_SOURCES) if path.suffix.lower() in SOURCES]
    tabs = [path for path in files if path.suffix.lower() == ".ino" and path.parent in (folder, folder / "src")]
    if tabs:
        main = main_file(sketch if sketch.is_file() else tabs[0].parent)
        tabs.sort(key=lambda tab: tab != main)
    # As in PlatformIO, a project's headers may be in include/, and its own libraries in lib/.
    sources = [path for path in files if path.parent == folder or path.relative_to(folder).parts[0] in ("src", "lib")]
    layer, link = bundled("host"), bundled("riglink") / "src"
    places = [folder, folder / "include", folder / "src", *folder.glob("lib/*"), *folder.glob("lib/*/src"), layer, link]

    compiler = (find_tool("g++", "g++"), *(_SANITIZED if sanitize else _PLAIN))
    toolkit = digest(stamp(compiler[0]), stamp(Path(__file__)), sanitize, _contents(files_under(layer)))

    def make(out: Path) -> None:
        core = cached("host-layer", toolkit, lambda at: _compile((*compiler, f"-I{layer}"), files_under(layer), at))
        joined = out / "sketch.ino.cpp"
        joined.write_text(to_cpp(tabs), encoding="utf-8", errors="surrogateescape")
        _compile((*compiler, *(f"-I{place}" for place in places)), [joined, *sources], out)
        objects = [*sorted(core.glob("*.o")), *sorted(out.glob("*.o"))]
        run_tool(*compiler, *objects, "-l:libz.so.1", "-o", out / "sketch", failure=_FAILURE, error=BadInput)

    return cached("host", digest(toolkit, _contents([*tabs, *files, *files_under(link)])), make) / "sketch"


def _compile(compiler: Sequence[object], files: Iterable[Path], out: Path) -> None:
    from concurrent.futures import ThreadPoolExecutor  # a cache hit should not pay for importing it

    commands = [
        (*compiler, _LANGUAGES[file.suffix], "-c", file, "-o", out / f"{number:04}.o")
        for number, file in enumerate(files)
        if file.suffix in _LANGUAGES
    ]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(lambda command: run_tool(*command, failure=_FAILURE, error=BadInput), commands))


def _contents(files: Iterable[Path]) -> list[tuple[str, bytes]]:
    return [(str(path), path.read_bytes()) for path in files]
