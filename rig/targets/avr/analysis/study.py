"""Runs every finder over a binary."""

from collections import defaultdict
from collections.abc import Mapping

from rig.targets.avr.analysis.findings import Analysis, Mark
from rig.targets.avr.analysis.flow import Code
from rig.targets.avr.analysis.loop_finder import find_loop
from rig.targets.avr.analysis.variables import find_clock, find_heap, heap_marks
from rig.targets.avr.analysis.waits import find_waits


def study(flash: bytes, symbols: Mapping[str, int], hz: int) -> Analysis:
    code = Code(flash)
    heap, clock, waits = find_heap(code, symbols), find_clock(code, symbols), find_waits(code, symbols, hz)
    marks: dict[int, Mark] = defaultdict(lambda: Mark(0))
    for address, mark in (
        *find_loop(code, symbols, clock.millis),
        *heap_marks(code, heap),
        *((wait.address, wait.mark) for wait in waits),
        (symbols.get("rigLinkTickEnded"), Mark.ENDS_TICK),
    ):
        if address is not None:
            marks[address % len(flash)] |= mark
    counters = {wait.address: wait.counter for wait in waits if wait.counter}
    return Analysis(dict(marks), counters, code.start_up.main, heap.malloc, heap.start, heap.pointer, *clock)
