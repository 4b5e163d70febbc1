"""Reads the vector table and avr-libc's start-up code (gcrt1.S), which are the same whatever compiled the rest."""

from dataclasses import dataclass
from itertools import takewhile

from rig.targets.avr.analysis.graph import reach
from rig.targets.avr.analysis.instructions import Flow, Instruction, X, Y, Z, decode

SPL, SPH, SREG = 0x3D, 0x3E, 0x3F  # I/O addresses, on every chip

_MOST_VECTORS = 64
_MOST_INSTRUCTIONS = 400  # leaves room for code that a program puts in the .init sections


@dataclass
class StartUp:
    """What is not found, as in a program written in assembly, is None."""

    vectors: int  # how many there are, with reset
    vector_bytes: int
    reset: int = 0  # where the code starts. Below it are the vectors and PROGMEM
    ram_end: int | None = None
    main: int | None = None
    exit: int | None = None
    unhandled: int | None = None  # where the vectors that have no handler lead
    constructors: int | None = None  # where their table starts
    globals_start: int | None = None
    globals_end: int | None = None
    data: range = range(0)  # the globals that have first values
    data_in_flash: int | None = None  # where those values are, which is just after the code


def read_start_up(flash: bytes) -> StartUp:
    first = decode(flash, 0)
    if first.flow is not Flow.JUMP or first.target is None:
        return StartUp(0, 2)
    # The linker may shorten a JMP to an RJMP and a NOP.
    vector_bytes = 4 if first.length == 4 or decode(flash, 2).mnemonic == "nop" else 2
    found = StartUp(0, vector_bytes, reset=first.target)
    _follow(flash, found)
    found.vectors = _count_vectors(flash, found)
    return found


def _count_vectors(flash: bytes, found: StartUp) -> int:
    """A `switch`'s table of jumps may follow them, so the last is one that is unhandled, or leads to a RETI."""
    jumps = [decode(flash, at) for at in range(0, found.reset, found.vector_bytes)[:_MOST_VECTORS]]
    jumps = list(takewhile(lambda jump: jump.flow is Flow.JUMP, jumps))
    count = 1 + max((number for number, jump in enumerate(jumps) if jump.target == found.unhandled), default=0)
    for jump in jumps[count:]:
        handler = reach([jump.address], lambda at: decode(flash, at).successors)
        if not any(decode(flash, at).mnemonic == "reti" for at in handler):
            break
        count += 1
    return count


def _follow(flash: bytes, found: StartUp) -> None:
    """Go through the start-up code in order, keeping the constants that it loads."""
    loaded: dict[int, int] = {}
    stack: dict[int, int] = {}
    before = now = decode(flash, found.reset)
    copying = False
    for _ in range(_MOST_INSTRUCTIONS):
        after = decode(flash, now.end)
        if now.mnemonic == "ldi":
            loaded[now.rd] = now.k
        elif now.mnemonic == "out" and now.k in (SPL, SPH) and now.rr in loaded and found.ram_end is None:
            stack[now.k] = loaded[now.rr]
            if len(stack) == 2:
                found.ram_end = stack[SPH] << 8 | stack[SPL]
        elif now.mnemonic in ("lpm", "elpm"):
            copying = True
        elif before.mnemonic == "st" and (now.mnemonic, now.rd, after.mnemonic) == ("cpi", X, "cpc"):
            # The loop that fills .data or .bss asks whether X has reached the end.
            end = loaded.get(after.rr, 0) << 8 | now.k
            found.globals_start = min(_pair(loaded, X), found.globals_start or end)
            found.globals_end = max(end, found.globals_end or 0)
            if copying and found.data_in_flash is None:
                found.data = range(_pair(loaded, X), end)
                found.data_in_flash = _far_address(flash, loaded)
        elif before.flow is Flow.CALL and (now.mnemonic, now.rd, after.mnemonic) == ("cpi", Y, "cpc"):
            # The loop that calls the constructors asks whether Y has come down to the first. Their table ends where
            # the code starts, and is counted in words, or before gcc 4.9 in bytes.
            first = loaded.get(after.rr, 0) << 8 | now.k
            found.constructors = 2 * first if 2 * first < found.reset else first
        elif _calls_main(now, after, flash):
            found.main, found.exit, found.unhandled = now.target, after.target, after.end
            return
        before, now = now, after


def _pair(loaded: dict[int, int], low: int) -> int:
    return loaded.get(low + 1, 0) << 8 | loaded.get(low, 0)


def _far_address(flash: bytes, loaded: dict[int, int]) -> int:
    """Z, below the third byte that goes through r16 to RAMPZ where flash is larger than Z can reach."""
    return (loaded.get(16, 0) << 16 if len(flash) > 1 << 16 else 0) | _pair(loaded, Z)


def _calls_main(now: Instruction, after: Instruction, flash: bytes) -> bool:
    """The call is followed by a jump to exit(), and that by __bad_interrupt, which is a jump too."""
    return now.flow is Flow.CALL and after.flow is Flow.JUMP and decode(flash, after.end).flow is Flow.JUMP
