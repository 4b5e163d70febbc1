"""What is learnt about a binary."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntFlag
from typing import NamedTuple


class Mark(IntFlag):
    """What the bridge does on reaching an instruction. The four lowest bits and those from 0x10000 are its own."""

    WAITS = 16  # a wait begins
    DELAYS = 32  # delay() compares the microseconds gone with 1000
    COUNTS = 64  # a loop counts down to nothing
    MOVES_HEAP = 128  # the heap's end has just changed
    ENDS_TICK = 256  # RigLink's hook
    ENTERS_LOOP = 512  # setup() is over
    ENDS_PASS = 1024  # loop() has returned
    MALLOC_RETURNS = 2048  # with its result in r25:r24
    BEGINS_PASS = 8192  # loop() begins, in a main() that does nothing between passes


class Counter(NamedTuple):
    """The number that a waiting loop goes by."""

    registers: tuple[int, ...]  # low byte first
    period: int = 0  # the cycles in each round of a loop that counts down


@dataclass(frozen=True)
class Analysis:
    """Addresses in flash are in bytes. None means that the binary has no such thing, or that it was not found."""

    marks: Mapping[int, Mark]
    counters: Mapping[int, Counter]  # for each instruction that is marked DELAYS or COUNTS
    main: int | None
    malloc: int | None
    heap_start: int | None  # the end of the globals
    heap_pointer: int | None  # where avr-libc keeps the heap's end, __brkval
    millis: int | None  # where Arduino keeps timer0_millis: four bytes, low first
    overflows: int | None  # and timer0_overflow_count, from which micros() is worked out

    @property
    def has_loop(self) -> bool:
        """Whether there is an Arduino loop() that returns."""
        return any(mark & Mark.ENTERS_LOOP for mark in self.marks.values())
