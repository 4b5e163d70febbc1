"""Asks binutils' addr2line what source an address was compiled from."""

import os
import re
from collections.abc import Iterable
from functools import cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from rig.build.cache import find_tool, run_tool

_AT_A_TIME = 1000  # addresses, so that a command line is short enough on every system
_ADDRESS = re.compile(r"0x[0-9a-f]+")
_FRAME = re.compile(r"(?: \(inlined by\) |0x[0-9a-f]+: )(.+?) at (.+):(\d+|\?)(?: \(discriminator \d+\))?")
_DECORATION = re.compile(r"(?<!operator)\(.*| \[clone.*|\.(?:constprop|isra|part|lto_priv)\..*")
_RENAMED = {"rigLinkSketchLoop": "loop", "rigLinkSketchSetup": "setup"}  # by RigLink.h


class Frame(NamedTuple):
    function: str
    file: Path | None  # as it was when it was compiled; None if no line is known
    line: int = 0

    def __str__(self) -> str:
        return f"{self.function}() at {self.file.name}:{self.line}" if self.file else f"{self.function}()"


def frames_at(binary: Path, addresses: Iterable[int]) -> dict[int, list[Frame]]:
    """For each address, its own line, and then each call that it was inlined into. None at all if it has no symbol."""
    command = find_tool("addr2line", "binutils"), "--pretty-print", "-afiC", "--exe", binary
    frames: dict[int, list[Frame]] = {address: [] for address in addresses}
    waiting = iter(list(frames))
    # Each is asked for twice: the first time, addr2line names an inlined function after the symbol that it lies in.
    while batch := 2 * [hex(address) for address in islice(waiting, _AT_A_TIME)]:
        chain: list[Frame] = []
        for row in run_tool(*command, *batch, failure="addr2line failed", env={"LC_ALL": "C"}).splitlines():
            if address := _ADDRESS.match(row):
                chain = frames[int(address[0], 16)] = []
            if (found := _FRAME.fullmatch(row)) and found[1] != "??":
                chain.append(_frame(*found.groups()))
    return frames


def plain_name(function: str) -> str:
    """As the sketch has it, with no arguments."""
    name = _DECORATION.sub("", function.replace("(anonymous namespace)::", ""))
    return _RENAMED.get(name, name)


@cache
def _frame(function: str, file: str, line: str) -> Frame:
    name = plain_name(function)
    return Frame(name, None) if line in ("?", "0") else Frame(name, Path(os.path.normpath(file)), int(line))
