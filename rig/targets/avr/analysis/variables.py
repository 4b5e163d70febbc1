"""Finds avr-libc's heap and Arduino's clock, by their symbols or else by what is done with them."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from rig.targets.avr.analysis.findings import Mark
from rig.targets.avr.analysis.flow import Code
from rig.targets.avr.analysis.graph import reach
from rig.targets.avr.analysis.instructions import Flow, Instruction
from rig.targets.avr.analysis.start_up import SPL

_FRACT_MAX = 1000 >> 3  # wiring.c counts the part of a millisecond that is left over in units of 8 microseconds
_TO_STACK_POINTER = 16  # instructions in malloc(), from its setting of __brkval
_CLOCK_HANDLER_LENGTH = 200  # instructions


class Heap(NamedTuple):
    start: int | None
    pointer: int | None = None
    malloc: int | None = None


class Clock(NamedTuple):
    millis: int | None = None
    overflows: int | None = None


def find_heap(code: Code, symbols: Mapping[str, int]) -> Heap:
    if "__heap_start" in symbols:
        return Heap(symbols["__heap_start"], symbols.get("__brkval"), symbols.get("malloc"))
    found = (_first_allocation(code, step) for step in code if step.mnemonic == "lds")
    return next(filter(None, found), Heap(code.start_up.globals_end))


def _first_allocation(code: Code, load: Instruction) -> Heap | None:
    """malloc() has `if (!__brkval) __brkval = __malloc_heap_start;`, and goes on to look at the stack pointer."""
    start, start_up = code.first_value(load.k), code.start_up
    if start is None or not (start_up.globals_end or 0) <= start <= (start_up.ram_end or 0):
        return None
    copies = (step.k for step in code.onwards(load.end, 3) if step.mnemonic == "sts" and step.rr == load.rd)
    pointer = next(copies, None)
    uses = {(step.mnemonic, step.k) for step in code.onwards(load.end, _TO_STACK_POINTER)}
    if pointer is None or not {("lds", load.k + 1), ("sts", pointer + 1), ("in", SPL)} <= uses:
        return None
    entries = (at for at in reach([load.address], code.predecessors) if _starts_function(code, at))
    return Heap(start, pointer, next(entries, None))


def _starts_function(code: Code, address: int) -> bool:
    """One that is only jumped to, as `new` jumps to malloc(), is known by the registers that it saves."""
    before = code.before(address)
    return address in code.entries or (code[address].mnemonic == "push" and not (before and before.mnemonic == "push"))


def heap_marks(code: Code, heap: Heap) -> Iterator[tuple[int, Mark]]:
    if heap.pointer:
        halves = {heap.pointer, heap.pointer + 1}
        for store in (step for step in code if step.mnemonic == "sts" and step.k in halves):
            for other in code.onwards(store.end, 2):
                if other.mnemonic == "sts" and {store.k, other.k} == halves:
                    yield other.end, Mark.MOVES_HEAP
    if heap.malloc:
        returns = (step.address for step in code.function(heap.malloc) if step.flow is Flow.RETURN)
        following = min((at for at in code.entries if at > heap.malloc), default=len(code.flash))
        yield from ((at, Mark.MALLOC_RETURNS) for at in returns if heap.malloc < at < following)


def find_clock(code: Code, symbols: Mapping[str, int]) -> Clock:
    """The timer's interrupt moves on two numbers of four bytes, in this order, and a fraction."""
    if "timer0_millis" in symbols:
        return Clock(symbols["timer0_millis"], symbols.get("timer0_overflow_count"))
    start_up = code.start_up
    for vector in range(1, start_up.vectors):
        handler = sorted(code.function(vector * start_up.vector_bytes))
        tests = [step.rd for step in handler if step.mnemonic == "cpi" and step.k == _FRACT_MAX]
        if tests and len(handler) <= _CLOCK_HANDLER_LENGTH:
            fraction = next((step.k for step in handler if step.mnemonic == "sts" and step.rr == tests[0]), None)
            if numbers := _updated_numbers(code, [step for step in handler if step.k != fraction]):
                return Clock(*numbers[:2])
    return Clock()


def _updated_numbers(code: Code, handler: list[Instruction]) -> list[int]:
    """The addresses of the numbers of four bytes that are loaded whole and stored again."""
    loads = [at for step in handler if step.mnemonic in ("lds", "ldd") and (at := code.data_address(step))]
    stores = {code.data_address(step) for step in handler if step.mnemonic in ("sts", "std")}
    numbers = []
    while loads:
        number = range(loads[0], loads[0] + 4)
        if loads[:4] == list(number) and stores.issuperset(number):
            numbers.append(number.start)
            del loads[:4]
        else:
            del loads[0]
    return numbers
