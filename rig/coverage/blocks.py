"""The basic blocks of a host build's own code. Each begins with a call that counts it."""

import re
from collections.abc import Iterator
from pathlib import Path

from rig.build.cache import find_tool, run_tool

_INSTRUCTION = re.compile(r"^ *([0-9a-f]+):\t(\S+)(.*)", re.M)
_COUNTER = "<__sanitizer_cov_trace_pc>"
_ENDS = ("jmp", "b", "br", "ret")  # on x86-64 and AArch64. A sanitizer's checks put branches in the middle of a block


def host_blocks(binary: Path) -> Iterator[tuple[int, list[int]]]:
    """The address by which a host build names each block, the last byte of its call, and those of its instructions."""
    listing = run_tool(find_tool("objdump", "binutils"), "-d", "--no-show-raw-insn", binary, failure="objdump failed")
    for function in listing.split("\n\n"):
        rows = _INSTRUCTION.findall(function) if _COUNTER in function else []
        for first in (index for index, row in enumerate(rows[:-1]) if _COUNTER in row[2]):
            addresses = [int(rows[first][0], 16)]
            for address, mnemonic, operands in rows[first + 1 :]:
                if _COUNTER in operands or mnemonic in _ENDS:
                    break
                addresses.append(int(address, 16))
            yield int(rows[first + 1][0], 16) - 1, addresses
