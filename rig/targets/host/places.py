"""Turns the addresses of calls in a host build into a function, file and line."""

import re
import struct
from collections.abc import Iterable
from pathlib import Path

from rig.build.cache import cache_folder, find_tool, run_tool
from rig.build.sketch import bundled
from rig.coverage.frames import plain_name

_CALLERS, _FRAMES_QUOTED = 3, 6
_FRAME = re.compile(r"^ *#\d+ \w+ in (.*?) (/.*:\d+)$", re.M)


def place(program: Path, addresses: bytes) -> str:
    """As in "in wait() (game.ino:12), from loop() (game.ino:30)". The layer's own functions are left out."""
    calls = [hex(address) for (address,) in struct.iter_unpack("P", addresses)]
    command = find_tool("addr2line", "binutils"), "--functions", "--inlines", "--demangle", "--exe", program
    lines = run_tool(*command, *calls, failure="addr2line failed").splitlines()
    frames = _own(zip(lines[::2], lines[1::2], strict=True))[:_CALLERS]
    return f"in {', from '.join(f'{name} ({line})' for name, line in frames)}" if frames else "in the Arduino core"


def backtrace(stack: str) -> str:
    """Lines to add to a message, from the stack that a sanitizer has printed."""
    frames = [f"{name} at {line}" for name, line in _own(_FRAME.findall(stack))[:_FRAMES_QUOTED]]
    return "\n  in " + "\n  called from ".join(frames) if frames else ""


def _own(frames: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    """Of functions and their lines, those of the sketch and its libraries, with short names."""
    others = (str(bundled("host")), str(bundled("riglink")), str(cache_folder() / "host-layer"), "/usr/", "??")
    return [
        (f"{plain_name(function)}()", Path(line.partition(" (")[0]).name)
        for function, line in frames
        if line.startswith("/") and not line.startswith(others) and "rigLink::" not in function
    ]
