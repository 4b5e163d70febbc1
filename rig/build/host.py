"""Compiles an ESP32 sketch for this computer, against the thin Arduino layer in firmware/host."""

import sys
from dataclasses import replace
from pathlib import Path

from rig.boards import BOARDS, Board
from rig.build.cache import cached, digest, find_tool, run_tool, stamp
from rig.build.compiler import RECIPE, Toolchain
from rig.build.inputs import Inputs, remembered
from rig.build.layout import read_sketch
from rig.build.libraries import Libraries
from rig.build.sketch import bundled, is_source
from rig.core.errors import BadInput, CannotRun

_PLAIN = ("-O2", "-funsigned-char", "-pthread", "-DESP32", "-DARDUINO_ARCH_ESP32", "-DARDUINO=10812")
_SANITIZED = (*_PLAIN, "-O1", "-g", "-fsanitize=address,undefined", "-fno-sanitize-recover=all")
_FAILURE = "the sketch does not build for the host (docs/host-build.md lists the calls that a host build has)"
_PORTABLE = ("-D", "-U", "-I", "-i", "-std=")  # a project's other flags are for the ESP32's own compiler


def build(
    firmware: Path, board: Board = BOARDS["esp32"], environment: str | None = None, *, sanitize: bool = False
) -> Path:
    """The program made from a project, given as its folder or its main file."""
    if sys.platform != "linux":
        raise CannotRun("a host build of an ESP32 sketch needs Linux")
    if firmware.is_file() and not is_source(firmware):
        raise BadInput(f"{firmware} cannot be run: a host build is made from a sketch's folder, not from a binary")
    sketch = read_sketch(firmware, board, environment)
    sketch = replace(
        sketch,
        flags=[flag for flag in sketch.flags if flag.startswith(_PORTABLE)],
        own_flags=[flag for flag in sketch.own_flags if flag.startswith(_PORTABLE)],
        dropped_flags=(),
    )
    compiler = find_tool("g++", "g++")
    command = [str(compiler), *(_SANITIZED if sanitize else _PLAIN)]
    commands = {"c": command, "c++": [*command, "-std=gnu++17"], "assembler-with-cpp": command}
    toolchain = Toolchain(commands, [bundled("host")], _FAILURE, keeps_paths=True)

    def step(inputs: Inputs) -> Path:
        from rig.build.builder import link_arguments  # a cache hit should not pay for importing it

        libraries = Libraries(sketch, [], "esp32", inputs)
        words = [*command, *link_arguments(sketch, toolchain, libraries, inputs), "-l:libz.so.1"]

        def link(out: Path) -> None:
            run_tool(*words, "-o", out / "sketch", failure=_FAILURE, error=BadInput)

        return cached("host", digest(words), link) / "sketch"

    return remembered(digest(RECIPE, sketch, toolchain, stamp(compiler)), step)
