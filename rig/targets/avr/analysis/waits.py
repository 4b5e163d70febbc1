"""Finds the loops in which a program only lets time pass: Arduino's delay(), and those that count down to nothing."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from rig.targets.avr.analysis.findings import Counter, Mark
from rig.targets.avr.analysis.flow import ZERO_REGISTER, Code
from rig.targets.avr.analysis.graph import reach
from rig.targets.avr.analysis.instructions import CARRY, INTERRUPTS, ZERO, Flow, Instruction, Y
from rig.targets.avr.analysis.start_up import SREG

_US_PER_MS = 1000
_WIDEST = 4  # bytes in a number
_LEAST_WAIT = 15 / 16_000  # seconds: _delay_ms(1) and delayMicroseconds(1000), less what they allow for overhead
_CRITICAL_SECTION = 12  # instructions from the CLI in micros() to its reading of the timer
_DELAY_LENGTH = 128  # instructions in delay(), with micros() inlined
_TOUCHES_MEMORY = ("ld", "ldd", "lds", "st", "std", "sts", "in", "out", "sbi", "cbi", "sbic", "sbis", "sleep", "wdr")
_WITH_CARRY = {"cp": ("cpc", "sbci"), "cpi": ("cpc", "sbci"), "subi": ("sbci", "sbc", "cpc"), "add": ("adc",)}


class Wait(NamedTuple):
    address: int
    mark: Mark
    counter: Counter | None = None


def find_waits(code: Code, symbols: Mapping[str, int], hz: int) -> list[Wait]:
    countdowns: list[Wait] = []
    delays: list[Wait] = []
    for step in code:
        if step.flow is Flow.BRANCH and step.bit == ZERO and step.mnemonic == "brbc":
            countdowns += _countdown(code, step, hz)
        elif step.mnemonic in ("cp", "cpi", "subi") and _operand(code, step) == _US_PER_MS & 0xFF:
            delays += _delay(code, step)
    if not delays and "delay" in symbols:  # as at -O0, or in a core that has another
        delays.append(Wait(symbols["delay"], Mark.WAITS))
    return countdowns + delays


def _countdown(code: Code, branch: Instruction, hz: int) -> Iterator[Wait]:
    """The loops of _delay_ms() and delayMicroseconds(): take 1 from two or more registers, and go round until 0."""
    head = branch.successors[1]
    if not 0 < branch.address - head <= 2 * _WIDEST:
        return
    first, *rest = code.onwards(head, (branch.address - head) // 2)
    if first.k != 1 or any((step.mnemonic, step.k) != ("sbci", 0) for step in rest):
        return
    if first.mnemonic != ("subi" if rest else "sbiw"):
        return
    registers = tuple(register for step in (first, *rest) for register in step.writes)
    period = sum(step.cycles for step in (first, *rest, branch)) + 1
    yield Wait(head, Mark.COUNTS, Counter(registers, period))
    before = code.before(head)
    if before and before.flow is Flow.NEXT:
        rounds = code.number(registers, head, [before.address])
        if rounds and rounds * period >= _LEAST_WAIT * hz:
            yield Wait(before.address, Mark.WAITS)


def _delay(code: Code, compare: Instruction) -> Iterator[Wait]:
    """Arduino's delay() reads micros(), then goes round `if (micros() - start >= 1000) { ms--; start += 1000; }`."""
    value, chain = _wide_operation(code, compare)
    branch = code[chain[-1].end]
    if value != _US_PER_MS or len(chain) > _WIDEST or branch.flow is not Flow.BRANCH or branch.bit != CARRY:
        return
    not_yet = branch.successors[branch.mnemonic == "brbs"]
    turn = _shortest_path(code, not_yet, compare.address)
    readings = [index for index, step in enumerate(turn) if _reads_micros(code, step)]
    if not readings or not (_moves_start_on(code, compare) or _only_compares(code, turn)):
        return
    if _does_nothing_else(code, turn):
        yield Wait(compare.address, Mark.DELAYS, Counter(tuple(step.rd for step in chain)))
    # The wait begins at the reading that gave `start`, which is the last before the loop.
    inside = {turn[index].address for index in readings}
    earlier = reach(inside, code.predecessors)[: 2 * _DELAY_LENGTH]
    if first := next((at for at in earlier if at not in inside and _reads_micros(code, code[at])), None):
        yield Wait(first, Mark.WAITS)


def _operand(code: Code, step: Instruction) -> int | None:
    """The constant on the right of a comparison or a sum. One in a register must have been loaded close by."""
    if step.mnemonic in ("cpi", "subi", "sbci"):
        return step.k
    return 0 if step.rr == ZERO_REGISTER else code.constant(step.rr, step.address)


def _wide_operation(code: Code, first: Instruction) -> tuple[int | None, list[Instruction]]:
    """The constant of an operation on several bytes, and its instruction for each byte."""
    chain = [first]
    for step in code.onwards(first.end, 6):
        if step.mnemonic in _WITH_CARRY[first.mnemonic]:
            chain.append(step)
        elif step.mnemonic != "ldi":
            break
    digits = [_operand(code, step) for step in chain]
    return None if None in digits else sum((digit or 0) << 8 * place for place, digit in enumerate(digits)), chain


def _moves_start_on(code: Code, compare: Instruction) -> bool:
    """Whether 1000 is added to a local nearby. A sketch that paces itself by micros() adds it to a global."""
    for step in (code[at] for at in reach([compare.address], code.successors)[:_DELAY_LENGTH]):
        if step.mnemonic in ("add", "subi"):
            value, chain = _wide_operation(code, step)
            added = (value or 0) * (1 if step.mnemonic == "add" else -1)  # AVR adds a constant by taking one away
            if added & 0xFFFF == _US_PER_MS:
                return not any(use.mnemonic == "sts" and use.rr == step.rd for use in code.onwards(chain[-1].end, 4))
    return False


def _only_compares(code: Code, turn: list[Instruction]) -> bool:
    """All that may be left of delay(1) is `while (micros() - start < 1000);`."""
    work = [step.mnemonic for step in _outside_micros(code, turn) if step.flow is Flow.NEXT]
    return work.count("sub") == 1 and set(work) <= {"sub", "sbc", "mov", "movw", "ldi"}


def _shortest_path(code: Code, start: int, goal: int) -> list[Instruction]:
    """From the start to just before the goal; nothing if that is further than delay() is long."""
    paths = {start: [code[start]]}
    for at in reach([start], code.successors)[: 2 * _DELAY_LENGTH]:
        for successor in code.successors(at):
            if successor == goal:
                return paths[at]
            paths.setdefault(successor, [*paths[at], code[successor]])
    return []


def _reads_micros(code: Code, step: Instruction) -> bool:
    """A call of micros(), or the start of its inlined code: it masks interrupts to read a global and a timer."""
    if step.flow is Flow.CALL and step.target:
        return any(_masks_to_read_timer(code, inner) for inner in code.onwards(step.target, _CRITICAL_SECTION))
    return _masks_to_read_timer(code, step)


def _masks_to_read_timer(code: Code, step: Instruction) -> bool:
    if (step.mnemonic, step.bit) != ("bclr", INTERRUPTS):
        return False
    loaded = False
    for inner in code.onwards(step.end, _CRITICAL_SECTION):
        if inner.mnemonic == "in" and inner.k != SREG:
            return loaded
        if inner.mnemonic in ("out", "ret"):
            break
        loaded = loaded or inner.mnemonic in ("lds", "ld", "ldd")
    return False


def _outside_micros(code: Code, path: list[Instruction]) -> Iterator[Instruction]:
    masked = False
    for step in path:
        masked = masked or _masks_to_read_timer(code, step)
        uses_sreg = step.mnemonic in ("in", "out") and step.k == SREG
        if not (masked or uses_sreg or _reads_micros(code, step)):
            yield step
        masked = masked and not uses_sreg


def _does_nothing_else(code: Code, turn: list[Instruction]) -> bool:
    """Whether turns can be left out. They cannot if yield() has work to do."""
    for step in _outside_micros(code, turn):
        if step.flow is Flow.CALL and (not step.target or code[step.target].flow is not Flow.RETURN):
            return False
        if step.mnemonic in _TOUCHES_MEMORY and (step.mnemonic, step.pointer) != ("ldd", Y):  # which reads a local
            return False
    return True
