"""Recognises waits and the heap in a binary by their machine code, so that no symbols are needed.

The patterns hold for avr-libc, and for the Arduino core as gcc 4.8 to 7.3 compile it. Opcodes are low byte first.
"""

import re
from collections.abc import Iterator
from enum import IntFlag
from typing import NamedTuple

RAM_START = 0x100


class Mark(IntFlag):
    """What the bridge does on reaching an instruction."""

    WAITS = 16  # a wait begins
    DELAYS = 32  # delay() compares the microseconds gone with 1000
    COUNTS = 64  # a loop counts down to nothing
    MOVES_HEAP = 128  # the heap's end has just changed
    ENDS_TICK = 256  # RigLink's hook
    ENTERS_LOOP = 512  # setup() is over
    ENDS_PASS = 1024  # loop() has returned


class Heap(NamedTuple):
    start: int  # the end of the globals
    pointer: int  # the address of __brkval; 0 if nothing allocates


_LDI, _LDS, _STS = rb"(?:.[\xe0-\xef])", rb"(?:.[\x90\x91])", rb"(?:.[\x92\x93])"
CALL, _RET = rb"(?:\x0e\x94..|.[\xd0-\xdf])", b"\x08\x95"
_COMPARE = rb"(?:.[\x04-\x07\x14-\x17])"
# micros() - start < 1000, and a branch back
_DELAY = rb"(%b)(?:.[\x01\x08-\x0b\x18-\x1b]){2,6}(.[\x3e\x5e]).\x40%b{0,2}(.[\xf3])" % (CALL, _COMPARE)
_DELAY_TEST = re.compile(rb"(?:%b|.[\x01\xf0-\xf7]|(%b))*" % (_COMPARE, CALL), re.DOTALL)  # ms > 0, and yield()
_COUNT = rb"[\x01\x11\x21\x31]\x97\xf1\xf7|.\x50.\x40.\x40\xe1\xf7"
# if (!__brkval) __brkval = __malloc_heap_start;
_FIRST_MALLOC = rb"%b(..)%b..(?:.\x2b|.\x97|%b{2})\x41\xf4%b..%b..%b(?:..%b\1|\1)" % (
    (_LDS, _LDS, _COMPARE, _LDS, _LDS, _STS, _STS)
)
# The start-up code's loops over .data and .bss: each loads its end's high byte first, and compares the low byte last.
_START_UP = rb"(%b)%b{2,4}.\xc0(?:\x05\x90\x0d\x92|\x1d\x92)(.[\x30-\x3f]).\x07" % (_LDI, _LDI)
_SET_STACK = rb"\x11\x24\x1f\xbe(%b)(%b)\xde\xbf\xcd\xbf" % (_LDI, _LDI)  # the first thing after a reset
_WAIT_CYCLES = 15_000  # _delay_ms(1), and no less
_DELAY_REACH = 48  # bytes from delay()'s first call of micros() to its second


def find_marks(flash: bytes, heap: Heap) -> Iterator[tuple[int, Mark]]:
    for found in search(_DELAY, flash):
        yield from _delay_marks(flash, found)
    for found in search(_COUNT, flash):
        width = len(found[0]) // 2 - 1 if len(found[0]) > 4 else 2
        loads = [flash[at : at + 2] for at in range(found.start() - 2 * width, found.start(), 2)]
        yield found.start(), Mark.COUNTS
        if all(re.fullmatch(_LDI, load, re.DOTALL) for load in loads):
            rounds = int.from_bytes(bytes(map(_constant, loads)), "little")
            if rounds * (width + 2) >= _WAIT_CYCLES:
                yield found.start() - 2, Mark.WAITS
    if heap.pointer:
        half = b"|".join(re.escape((heap.pointer + offset).to_bytes(2, "little")) for offset in (0, 1))
        for found in search(rb"(?:%b(?:%b)){2}" % (_STS, half), flash):
            yield found.end(), Mark.MOVES_HEAP


def find_heap(flash: bytes) -> Heap:
    ends = (_constant(found[1]) << 8 | _constant(found[2]) for found in search(_START_UP, flash))
    pointers = (int.from_bytes(found[1], "little") for found in search(_FIRST_MALLOC, flash))
    return Heap(max(ends, default=RAM_START), next((at for at in pointers if RAM_START <= at < 0x8FF), 0))


def find_ram_end(flash: bytes) -> int | None:
    return next((_constant(found[2]) << 8 | _constant(found[1]) for found in search(_SET_STACK, flash)), None)


def _delay_marks(flash: bytes, found: re.Match[bytes]) -> Iterator[tuple[int, Mark]]:
    compare, call = found.start(2), found.start()
    if (_constant(found[2]), _constant(flash[compare + 2 : compare + 4]), found[3][0] & 7) != (0xE8, 0x03, 0):
        return
    loop = found.end() + 2 * ((int.from_bytes(found[3], "little") >> 3 & 0x7F) - 0x80)
    micros = callee(flash, call)
    earlier = [at for at in range(max(call - _DELAY_REACH, 0), loop, 2) if callee(flash, at) == micros]
    if not earlier or loop > call:
        return
    yield earlier[-1], Mark.WAITS
    test = _DELAY_TEST.fullmatch(flash, loop, call)
    if test and (not test[1] or flash.startswith(_RET, callee(flash, test.start(1)))):  # or yield() has work to do
        yield compare, Mark.DELAYS


def search(pattern: bytes, flash: bytes) -> Iterator[re.Match[bytes]]:
    """Matches that start on an instruction's boundary."""
    compiled, at = re.compile(pattern, re.DOTALL), 0
    while found := compiled.search(flash, at):
        at = found.start() + 1
        if found.start() % 2 == 0:
            yield found


def _constant(opcode: bytes) -> int:
    """The byte in an LDI, CPI, SUBI or SBCI."""
    return (opcode[1] & 15) << 4 | opcode[0] & 15


def callee(flash: bytes, at: int) -> int | None:
    opcode, operand = (int.from_bytes(flash[start : start + 2], "little") for start in (at, at + 2))
    if opcode >> 12 == 0xD:
        return at + 2 + 2 * ((opcode & 0xFFF ^ 0x800) - 0x800)
    return 2 * operand if opcode == 0x940E else None
