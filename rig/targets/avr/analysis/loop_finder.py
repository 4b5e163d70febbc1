"""Finds where setup() ends, and each pass of loop(), in Arduino's main():

    for (;;) { loop(); if (serialEventRun) serialEventRun(); }

loop() itself is no help, even with symbols: the compiler usually inlines it, and may copy, turn and reorder the whole.
What lasts is the `if`. serialEventRun() is weak, as is the serialEvent() that it calls, so only the linker knows their
addresses, and the compiler must leave in a test of a constant. Where that is gone, the call of serialEventRun() is
left. Some cores have neither, -O2 may inline the call too, and there a pass is a turn of main()'s outermost loop.
"""

from collections.abc import Iterator, Mapping

from rig.targets.avr.analysis.findings import Mark
from rig.targets.avr.analysis.flow import ZERO_REGISTER, Code
from rig.targets.avr.analysis.graph import reach
from rig.targets.avr.analysis.instructions import ZERO, Flow, Instruction

_STORES = ("st", "std", "sts", "out", "sbi", "cbi")
_NEARBY = 32  # instructions from the test of a weak function to its call
_SMALL = 24  # instructions in Serial0_available(), or in what it calls
_LEAST_SHARE = 1 / 4  # of the size of main()'s largest loop, for another to be taken as its outermost
# Data addresses. The stock core's init() clears the first, and on a chip with USB its main() sets the second.
_UCSR0B, _UDIEN = 0xC1, 0xE2


def find_loop(code: Code, symbols: Mapping[str, int], millis: int | None) -> Iterator[tuple[int, Mark]]:
    """Nothing for other firmware, or if loop() never returns. `millis` is where Arduino's clock is, if it has one."""
    if code.start_up.main is None:
        return
    main = code.function(code.start_up.main)
    ends = [step.address for step in main if _tests_weak_function(code, step)]
    if not ends:
        ends = [step.address for step in main if _calls_serial_event_run(code, step, symbols)]
    if ends := _one_for_each_pass(code, ends):
        loop = _cycles_through(code, ends)
        yield from ((at, Mark.ENDS_PASS) for at in ends)
        # setup() may leap into the middle of the first pass, so every way in is marked.
        yield from ((at, Mark.ENTERS_LOOP) for at in _ways_in(code, main, loop))
    elif (head := _call_of_loop(code, main, symbols, arduino=bool(millis))) is not None:
        yield head, Mark.ENTERS_LOOP | Mark.BEGINS_PASS
    elif millis and (not _has_stock_core(code, millis) or _has_serial_event(code)):
        heads = _ways_in(code, main, _last_loop(code, main))
        if len(heads) == 1:
            yield _past_reloads(code, heads[0]), Mark.ENTERS_LOOP | Mark.BEGINS_PASS


def _tests_weak_function(code: Code, branch: Instruction) -> bool:
    """Whether it branches on a constant's being zero, and would otherwise call the function at that address."""
    if branch.flow is not Flow.BRANCH or branch.bit != ZERO:
        return False
    word = _tested_constant(code, branch)
    if word is None:
        return False
    if_not_zero = branch.successors[branch.mnemonic == "brbc"]
    for call in (code[at] for at in reach([if_not_zero], code.successors, avoid=[0])[:_NEARBY]):
        if call.flow is Flow.CALL and (call.target is None or call.target in (2 * word, code[2 * word].target)):
            return call.target is not None or not word
    return False


def _tested_constant(code: Code, branch: Instruction) -> int | None:
    """The value of the two registers that were just compared with zero, if it is always the same."""
    test = code.before(branch.address)
    if test is None:
        return None
    first = code.before(test.address)
    if test.mnemonic == "sbiw" and not test.k:
        low, high = test.rd, test.rd + 1
    elif test.mnemonic == "or":
        low, high = sorted((test.rd, test.rr))
    elif first and (first.mnemonic, test.mnemonic) == ("cp", "cpc") and first.rr == test.rr == ZERO_REGISTER:
        low, high = first.rd, test.rd
    else:
        return None
    return code.number((low, high), test.address)


def _calls_serial_event_run(code: Code, call: Instruction, symbols: Mapping[str, int]) -> bool:
    """The first thing that it does, inlined or not, is to ask Serial0_available(), or the like for another port."""
    if call.flow is not Flow.CALL or not call.target:
        return False
    if call.target == symbols.get("_Z14serialEventRunv") or _is_serial_available(code, call.target):
        return True
    for step in code.onwards(call.target, _NEARBY):
        if step.flow is Flow.CALL and step.target:
            return _is_serial_available(code, step.target)
        if step.flow not in (Flow.BRANCH, Flow.CALL) and step.mnemonic not in ("ldi", "or", "push"):
            break
    return False


def _has_serial_event(code: Code) -> bool:
    """Whether the sketch has a serialEvent(): Serial0_available() is there, and nothing calls address 0."""
    if any(step.target == 0 and step.address != code.start_up.unhandled for step in code):
        return False
    return any(_is_serial_available(code, step.end) for step in code if step.flow is Flow.RETURN)


def _is_serial_available(code: Code, entry: int) -> bool:
    """It changes nothing, and turns (head - tail) % size, of a ring buffer, into a bool."""
    own = _up_to_return(code, entry)
    called = [step for call in own if call.flow is Flow.CALL for step in _up_to_return(code, call.target or 0)]
    mnemonics = {step.mnemonic for step in own + called}
    if not own or not {"sub", "andi"} <= mnemonics or not mnemonics.isdisjoint(_STORES):
        return False
    return any(step.mnemonic == "ldi" and step.k == 1 and step.rd % 2 == 0 for step in own)


def _up_to_return(code: Code, entry: int) -> list[Instruction]:
    """A small function's instructions, or nothing."""
    steps = list(code.onwards(entry, _SMALL))
    return next((steps[:index] for index, step in enumerate(steps) if step.flow is Flow.RETURN), [])


def _one_for_each_pass(code: Code, ends: list[int]) -> list[int]:
    """Copies of the test on different paths all count. Of several in a row, one for each port, the first does."""
    kept: list[int] = []
    for end in ends:
        if end in reach(code.successors(end), code.successors, avoid={0, *kept}):
            kept.append(end)
    return kept


def _cycles_through(code: Code, addresses: list[int]) -> set[int]:
    return set(reach(addresses, code.successors, avoid=[0])) & set(reach(addresses, code.predecessors))


def _ways_in(code: Code, main: list[Instruction], loop: set[int]) -> list[int]:
    return sorted({at for step in main if step.address not in loop for at in code.successors(step.address)} & loop)


def _call_of_loop(code: Code, main: list[Instruction], symbols: Mapping[str, int], *, arduino: bool) -> int | None:
    """Where loop() was not inlined, its symbol tells; or else that main() is nothing but calls."""
    if "loop" in symbols:
        calls = [step for step in main if step.target == symbols["loop"]]
    elif arduino and all(step.flow is not Flow.BRANCH and step.mnemonic not in _STORES for step in main):
        calls = [step for step in main if step.flow is Flow.CALL]
    else:
        return None
    repeated = (call.address for call in calls if call.address in reach(code.successors(call.address), code.successors))
    return next(repeated, None)


def _has_stock_core(code: Code, millis: int) -> bool:
    """If it has, and the test of serialEventRun is gone, the compiler saw that loop() never returns."""
    stores = [step for step in code if step.mnemonic == "sts"]
    if not any(step.k == millis for step in stores):  # the Arduboy's own core keeps time in assembly, through Z
        return False
    registers = {(step.k, step.rr == ZERO_REGISTER) for step in stores if step.k < (code.start_up.globals_start or 0)}
    return (_UCSR0B, True) in registers or (_UDIEN, False) in registers


def _last_loop(code: Code, main: list[Instruction]) -> set[int]:
    """The loop that main() ends in. Far smaller ones may come after it, which only stop the program."""
    loops: list[set[int]] = []
    for step in main:
        goes_back = step.target is not None and step.flow is not Flow.CALL and step.target <= step.address
        if goes_back and not any(step.address in loop for loop in loops):
            loops.append(_cycles_through(code, [step.address]))
    least = max(map(len, loops), default=0) * _LEAST_SHARE
    last: set[int] = set()
    for loop in loops:
        if len(loop) > max(least, 1) and (not last or not loop.isdisjoint(reach(last, code.successors, avoid=[0]))):
            last = loop
    return last


def _past_reloads(code: Code, head: int) -> int:
    """A loop may start by loading constants again, which the paths that have not spoilt them jump past."""
    loaded: set[int] = set()
    for step in code.onwards(head, _NEARBY):
        if step.address != head and len(code.predecessors(step.address)) > 1:
            if any(code.constant(register, step.address) is None for register in loaded):
                break  # an inner loop's counter
            head = step.address
        if step.mnemonic not in ("ldi", "mov"):
            break
        loaded = (loaded - {step.rr}) | {step.rd}  # r2 to r15 can only be loaded through another register
    return head
