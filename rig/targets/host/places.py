"""Turns the addresses of calls in a host build into a function, file and line."""

import struct
from pathlib import Path

from rig.build.cache import cache_folder, find_tool, run_tool
from rig.build.sketch import bundled

_CALLERS = 3


def place(program: Path, addresses: bytes) -> str:
    """As in "in wait() (game.ino:12), from loop() (game.ino:30)". The layer's own functions are left out."""
    calls = [hex(address) for (address,) in struct.iter_unpack("P", addresses)]
    command = find_tool("addr2line", "binutils"), "--functions", "--inlines", "--demangle", "--exe", program
    lines = run_tool(*command, *calls, failure="addr2line failed").splitlines()
    others = (str(bundled("host")), str(cache_folder() / "host-layer"), "/usr/", "??")
    frames = [
        f"{function.partition('(')[0].removeprefix('rigLinkSketch')}() ({Path(line.partition(' (')[0]).name})"
        for function, line in zip(lines[::2], lines[1::2], strict=True)
        if line.startswith("/") and not line.startswith(others) and "rigLink::" not in function
    ]
    return f"in {', from '.join(frames[:_CALLERS])}" if frames else "in the Arduino core"
