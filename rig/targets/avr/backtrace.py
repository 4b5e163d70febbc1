"""The calls that led to a place, read off the stack.

An AVR's frames are not chained. So a number on the stack counts as a return address only if it follows a call that
could have led to the frame before it.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import groupby

from rig.coverage import Frame, frames_at
from rig.targets.avr.analysis.graph import reach
from rig.targets.avr.analysis.instructions import SHORT_PC_BYTES, Flow, Instruction, decode
from rig.targets.avr.chip import EmulatedChip
from rig.targets.avr.program import Program

_STACK_POINTER = slice(0x5D, 0x5F)
_OUTERMOST = ("setup", "loop", "main")
_MOST_ROWS = 12


def backtrace(chip: EmulatedChip | None, program: Program, address: int) -> str:
    """Lines to add to a message about the instruction at `address`; none if the program names no source lines.

    Give no chip if it has run on since, as its stack then tells nothing.
    """
    if not program.elf or address >= program.size:
        return ""
    has_left = decode(program.flash, address).flow is Flow.RETURN  # its return address is off the stack, and was wrong
    calls = list(_calls_on_stack(chip, program)) if chip and not has_left else []
    if calls and calls[0].address == address:  # it is itself a call, and has just run
        del calls[0]
    places = frames_at(program.elf, {address, *(call.address for call in calls), *(call.target or 0 for call in calls)})
    frames: list[Frame] = []
    for frame in _unwind(program, address, calls, places):
        frames.append(frame)
        if frame.function in _OUTERMOST:
            break
    if not any(frame.file for frame in frames):
        return ""
    rows = [(frame, len(list(same))) for frame, same in groupby(frames)]
    words = [f"{frame}, {times} times" if times > 1 else str(frame) for frame, times in rows]
    if len(words) > _MOST_ROWS:
        words[_MOST_ROWS // 2 : -_MOST_ROWS // 2] = ["…"]
    return "\n  in " + "\n  called from ".join(words)


def _calls_on_stack(chip: EmulatedChip, program: Program) -> Iterator[Instruction]:
    """The call before each number that might be a return address, innermost first."""
    width = 3 if len(program.flash) > SHORT_PC_BYTES else 2
    stack = bytes(chip.data[int.from_bytes(chip.data[_STACK_POINTER], "little") + 1 :])
    for at in range(len(stack) - width + 1):
        after = 2 * int.from_bytes(stack[at : at + width], "big")
        for length in (4, 2) if 4 <= after <= program.size else ():
            call = decode(program.flash, after - length)
            if call.flow is Flow.CALL and call.end == after and call.target != after:  # RCALL .+0 only makes room
                yield call
                break


def _unwind(
    program: Program, address: int, calls: Sequence[Instruction], places: Mapping[int, list[Frame]]
) -> Iterator[Frame]:
    def function(at: int) -> str:
        return places[at][-1].function if places[at] else ""

    @cache
    def body(start: int) -> set[int]:
        return set(reach([start], lambda at: decode(program.flash, at).successors))

    def leads_here(target: int) -> bool:
        """To the same function, or to one that ends by jumping to it."""
        return function(target) == function(address) or address in body(target)

    while True:
        yield from places[address]
        if function(address).startswith("__vector_"):
            return
        direct = [index for index, call in enumerate(calls) if call.target is not None and leads_here(call.target)]
        recursive = [index for index in direct if function(calls[index].address) == function(address)]
        by_pointer = [index for index, call in enumerate(calls) if call.target is None]
        if not (likeliest := recursive or direct or by_pointer):  # locals that were never set may look like any call
            return
        index = likeliest[0]
        address, calls = calls[index].address, calls[index + 1 :]
