"""Finds Arduino's `for (;;) { loop(); if (serialEventRun) serialEventRun(); }` in a binary, with no symbols.

serialEventRun() is weak, as is the serialEvent() that it calls, and a call of a missing function is a call of address
0. The compiler may inline either and loop() too, and may copy the tail. Opcodes are low byte first.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from rig.targets.avr.idioms import CALL, Mark, callee, search

_JUMP = rb"(?:\x0c\x94..|.[\xc0-\xcf])"
_START_UP = rb"%b%b(%b)" % (CALL, _JUMP, _JUMP)  # to main(), to exit(), and to address 0 for stray interrupts
_IF_ZERO = rb"(?:[\x09\x11]\xf4%b|.[\xf0-\xf3])" % _JUMP  # BRNE over a jump, or BREQ
_ZERO_TEST = rb"(?:.[\x28-\x2b]|[\x00\x10\x20\x30]\x97|.[\x04\x05])"  # OR, SBIW or CPC
_SERIAL_EVENT_RUN = rb"(?:\x80\xe0\x90\xe0\x89\x2b.\xf0)?(%b)\x81\x11%b\x08\x95" % (CALL, _JUMP)
_SERIAL_AVAILABLE = rb"(?:.[\xe0-\xef]){2}%b\x21\xe0\x89\x2b\x09\xf4\x20\xe0\x82\x2f\x08\x95" % CALL  # which that calls
# In each, the group is the branch that every pass runs once.
_WITHOUT_LTO = rb"%b\x20\x97([\xe1\xe9]\xf3)%b[\xf9-\xfb]\xcf" % (CALL, CALL)
_WITH_LTO = rb"%b(%b)(?:%b\x88\x23%b)?\x0e\x94\x00\x00%b" % (_ZERO_TEST, _IF_ZERO, CALL, _IF_ZERO, _JUMP)


def find_passes(flash: bytes) -> Iterator[tuple[int, Mark]]:
    """Where setup() ends, and where each pass does. Nothing for other firmware, or if loop() never returns."""
    calls = (found.start() for found in search(_START_UP, flash) if _successors(flash, found.start(1)) == (0,))
    main = _reached((callee(flash, at) or 0 for at in islice(calls, 1)), lambda at: _successors(flash, at))
    ends, sources = _ends(flash, main), defaultdict(list)
    for at in main:
        for successor in _successors(flash, at):
            sources[successor].append(at)
    loop = _reached(ends, lambda at: _successors(flash, at)) & _reached(ends, sources.__getitem__)
    # setup() may leap into the middle of the first pass, so every way in is marked.
    yield from ((at, Mark.ENTERS_LOOP) for at in loop if not loop.issuperset(sources[at]))
    yield from ((at, Mark.ENDS_PASS) for at in loop & ends)


def _ends(flash: bytes, main: set[int]) -> set[int]:
    tests = {found.start(1) for pattern in (_WITHOUT_LTO, _WITH_LTO) for found in search(pattern, flash)}
    askers = {found.start() for found in search(_SERIAL_AVAILABLE, flash)}
    runs = {found.start() for found in search(_SERIAL_EVENT_RUN, flash) if callee(flash, found.start(1)) in askers}
    return tests & main or {at for at in main if callee(flash, at) in runs}


def _reached(starts: Iterable[int], neighbours: Callable[[int], Iterable[int]]) -> set[int]:
    reached, pending = set(), list(starts)
    while pending:
        if (at := pending.pop()) not in reached:
            reached.add(at)
            pending += neighbours(at)
    return reached


def _successors(flash: bytes, at: int) -> tuple[int, ...]:
    """Where a function may go from this instruction."""
    opcode, after = _word(flash, at), _after(flash, at)
    if not 0 < at < len(flash) or opcode in (0x9508, 0x9518, 0x9409, 0xFFFF):  # RET, RETI, IJMP, erased
        return ()
    if opcode == 0x940C:  # JMP
        return (2 * _word(flash, at + 2),)
    if opcode >> 12 == 0xC:  # RJMP
        return (after + 2 * ((opcode & 0xFFF ^ 0x800) - 0x800),)
    if opcode >> 11 == 0x1E:  # a branch
        return after, after + 2 * ((opcode >> 3 & 0x7F ^ 0x40) - 0x40)
    if opcode >> 10 in (0x04, 0x3F) or opcode & 0xFD00 == 0x9900:  # CPSE, SBRC and SBRS; SBIC and SBIS
        return after, _after(flash, after)
    return (after,)


def _after(flash: bytes, at: int) -> int:
    opcode = _word(flash, at)
    return at + (4 if opcode & 0xFC0F == 0x9000 or opcode & 0xFE0C == 0x940C else 2)  # LDS and STS; JMP and CALL


def _word(flash: bytes, at: int) -> int:
    return int.from_bytes(flash[at : at + 2], "little")
