"""Compiles a sketch, the libraries that it turns out to include and the core, on all of this computer's cores."""

import os
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from rig.build.cache import cached, digest, folders_under, run_tool
from rig.build.compiler import MissingHeader, Toolchain, compile_unit
from rig.build.inputs import Inputs
from rig.build.layout import filtered_sources
from rig.build.libraries import Libraries, Library
from rig.build.sketch import LANGUAGES, Sketch, with_setup
from rig.build.spelling import stand_in
from rig.core.errors import BadInput

_FOR_THE_LINKER = ("-Wl,", "-l", "-L", "-T")
_FOR_THE_COMPILER = ("-I", "-D", "-U", "-i", "-std=")


class _Unit(NamedTuple):
    object: Path
    libraries: list[Library]  # that it includes


def link_arguments(sketch: Sketch, toolchain: Toolchain, libraries: Libraries, inputs: Inputs) -> list[str]:
    """Compile everything, and give the objects and flags to link. Each object's path stands for its content."""
    commands = {
        language: [word for word in command if word not in sketch.dropped_flags]
        for language, command in toolchain.commands.items()
    }
    builder = _Builder(sketch, replace(toolchain, commands=commands), libraries, inputs)
    try:
        return builder.run()
    except BadInput as error:
        mains = with_setup([*sketch.tabs, *sketch.sources])
        if len(mains) > 1 and "redefinition" in str(error):
            raise BadInput(
                f"{sketch.folder} holds {len(mains)} sketches, each with its own setup(): "
                f"{', '.join(path.name for path in mains)}. Move each to a folder of its own, or name one in rig.toml, "
                f'as in firmware = "{mains[0].name}"'
            ) from None
        raise
    finally:
        builder.pool.shutdown(cancel_futures=True)


def linked_files(sketch: Sketch, inputs: Inputs) -> list[bytes]:
    """The content of the archives and linker scripts that a project's own flags name."""
    folders = [sketch.folder, *(Path(flag[2:]) for flag in sketch.flags if flag.startswith("-L"))]
    words = [word for flag in sketch.flags for word in flag.replace("=", ",").split(",")]
    names = [f"lib{word[2:]}.a" if word.startswith("-l") else word.removeprefix("-T") for word in words]
    paths = [folder / name for folder in folders for name in names if Path(name).suffix in (".a", ".o", ".ld", ".x")]
    inputs.add_files(paths)
    return [path.read_bytes() for path in paths if path.is_file()]


class _Builder:
    """As in the Arduino IDE, the headers of every library that the sketch includes are seen by all but the core."""

    def __init__(self, sketch: Sketch, toolchain: Toolchain, libraries: Libraries, inputs: Inputs) -> None:
        self._sketch, self._toolchain, self._libraries, self._inputs = sketch, toolchain, libraries, inputs
        self.pool = ThreadPoolExecutor(os.cpu_count())

    def run(self) -> list[str]:
        sketch = self._sketch
        groups = [files for files in (sketch.tabs, *([source] for source in sketch.sources)) if files]
        scan = partial(self._compile, flags=sketch.own_flags, is_own=True, scan_only=True)
        used = list(dict.fromkeys(library for unit in self.pool.map(scan, groups) for library in unit.libraries))
        seen = [flag for library in used for flag in library.flags]

        own = [self.pool.submit(self._compile, files, [*sketch.own_flags, *seen], is_own=True) for files in groups]
        started = {library: self._start(library.top, library.sources(), [*library.flags, *seen]) for library in used}
        core = [job for top in self._toolchain.core for job in self._start(top, filtered_sources(top, "+<*>"), [])]
        for jobs in (waiting := [own, *started.values()]):  # which grows
            for library in (library for job in jobs for library in job.result().libraries if library not in started):
                started[library] = self._start(library.top, library.sources(), [*library.flags, *seen])
                waiting.append(started[library])

        objects, flags = _objects(own), list(sketch.flags)
        for library, jobs in started.items():
            archived = library.for_platformio or library.properties.get("dot_a_linkage") == "true"
            objects += self._archive(_objects(jobs)) if archived else _objects(jobs)
            flags += library.properties.get("ldflags", "").split()
        objects += self._archive(_objects(core))
        flags = [flag for flag in flags if not flag.startswith(_FOR_THE_COMPILER)]
        return ["-Wl,--start-group", *map(str, objects), *flags, "-Wl,--end-group"]

    def _start(self, folder: Path, sources: Sequence[Path], flags: Sequence[str]) -> list[Future[_Unit]]:
        self._inputs.add_folders(folders_under(folder, ("examples", "extras", "docs")))
        jobs = {
            source: self.pool.submit(self._compile, [source], flags)
            for source in sorted(sources, key=lambda path: -path.stat().st_size)  # so that none is left to run alone
        }
        return [jobs[source] for source in sources]

    def _compile(
        self, files: Sequence[Path], flags: Sequence[str], *, is_own: bool = False, scan_only: bool = False
    ) -> _Unit:
        """Each header that the preprocessor misses brings in one more library."""
        flags = [*(f"-I{folder}" for folder in self._toolchain.core), *self._shared_flags(files[0]), *flags]
        used: list[Library] = []
        while True:
            try:
                return _Unit(compile_unit(self._toolchain, files, flags, self._inputs, scan_only=scan_only), used)
            except MissingHeader as missing:
                library, more = self._provide(missing, flags, is_own)
                if not more or set(more) <= set(flags):
                    advice = self._libraries.advice(missing.header)
                    raise BadInput(f"{self._toolchain.failure}: {missing}.\n{advice}") from None
                used += [library] if library else []
                flags += more

    def _provide(self, missing: MissingHeader, flags: list[str], is_own: bool) -> tuple[Library | None, list[str]]:
        """The library that has a header, if any, and the flags under which the header is found."""
        # What a sketch keeps beside it comes before any library for its own code, and after all for others'.
        tops = [self._sketch.folder / name for name in ("", "src", "include")]
        self._inputs.add_folders((top / missing.header).parent for top in tops)
        local = [f"-I{top}" for top in tops if (top / missing.header).is_file()][:1]
        if not (local and is_own) and (library := self._libraries.providing(missing.header)):
            return library, library.flags
        if local:
            return None, local
        folders = [*(Path(flag[2:]) for flag in flags if flag.startswith("-I")), *tops, *self._libraries.header_folders]
        folder = stand_in(missing.header, missing.includer.parent, folders)
        return None, [f"-I{folder}"] if folder else []

    def _shared_flags(self, source: Path) -> list[str]:
        """The project's flags, less those for the linker and a standard for another language."""
        is_cpp = LANGUAGES.get(source.suffix, "c++") == "c++"
        flags = [flag for flag in self._sketch.flags if not flag.startswith(_FOR_THE_LINKER)]
        return [flag for flag in flags if not flag.startswith("-std=") or ("++" in flag) == is_cpp]

    def _archive(self, objects: list[Path]) -> list[Path]:
        """From an archive, the linker takes only the objects that are called on, and so no stray interrupt handler."""
        archiver = self._toolchain.archiver
        if not archiver or not objects:
            return objects

        def make(out: Path) -> None:
            run_tool(archiver, "qcs", out / "library.a", *objects, failure="a library could not be archived")

        return [cached("archives", digest(objects), make) / "library.a"]


def _objects(jobs: Sequence[Future[_Unit]]) -> list[Path]:
    return [job.result().object for job in jobs]
