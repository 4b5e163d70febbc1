"""A program's control flow, and the constants that its registers hold."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from rig.targets.avr.analysis.graph import reach
from rig.targets.avr.analysis.instructions import Flow, Instruction, decode, word_at
from rig.targets.avr.analysis.start_up import StartUp, read_start_up
from rig.targets.avr.analysis.switches import computed_jumps

ZERO_REGISTER = 1  # avr-gcc keeps 0 in it

_CALL_CLOBBERS = frozenset((0, *range(18, 28), 30, 31))  # by avr-gcc's calling convention


def _sweep(flash: bytes, start_up: StartUp) -> Iterator[Instruction]:
    """Leaves out PROGMEM, which lies before the code, and what lies after: .data, and the remains of older uploads."""
    at, end = start_up.reset if start_up.main else 0, len(flash.rstrip(b"\xff"))
    if start_up.main and start_up.data_in_flash and start_up.main < start_up.data_in_flash:
        end = min(end, start_up.data_in_flash)
    elif start_up.exit and decode(flash, start_up.exit + 2).target == start_up.exit + 2:  # CLI, and a jump to itself
        end = start_up.exit + 4
    while at < end:
        step = decode(flash, at)
        yield step
        at += step.length


class Code:
    """The instructions of a binary. `code[address]` is one, and iterating gives them all, in order."""

    def __init__(self, flash: bytes) -> None:
        self.flash, self.start_up = flash, read_start_up(flash)
        self._instructions = {step.address: step for step in _sweep(flash, self.start_up)}
        self._returns: dict[int, bool] = {}

    def __getitem__(self, address: int) -> Instruction:
        return self._instructions.get(address) or decode(self.flash, address)

    def __iter__(self) -> Iterator[Instruction]:
        return iter(self._instructions.values())

    def onwards(self, address: int, count: int) -> Iterator[Instruction]:
        """So many instructions as they lie in flash, whatever they do."""
        for _ in range(count):
            instruction = self[address]
            yield instruction
            address = instruction.end

    def before(self, address: int) -> Instruction | None:
        """The instruction that lies just before this one."""
        return self._instructions.get(address - 2) or self._instructions.get(address - 4)

    def function(self, entry: int) -> list[Instruction]:
        """All that it may run, with the functions that it jumps to but not those that it calls."""
        return [self[at] for at in reach([entry], self.successors, avoid=[0])]

    def successors(self, address: int) -> tuple[int, ...]:
        """Unlike an instruction's own, these go through a `switch`, and not past a call that never returns."""
        instruction = self[address]
        if instruction.flow is Flow.CALL and instruction.target in self.entries and not self._may_return(instruction):
            return ()
        return self._computed_jumps.get(address, instruction.successors)

    def predecessors(self, address: int) -> list[int]:
        return self._predecessors.get(address, [])

    def constant(self, register: int, address: int, sources: Iterable[int] | None = None) -> int | None:
        """What a register holds on reaching an instruction, from these or from anywhere, if that is always the same."""
        values, seen = set(), set()
        pending = [(register, at) for at in (self.predecessors(address) if sources is None else sources)]
        while pending:
            register, at = step = pending.pop()
            if step in seen:
                continue
            seen.add(step)
            instruction = self[at]
            if register == ZERO_REGISTER:
                values.add(0)
                continue
            if instruction.flow is Flow.CALL and register in _CALL_CLOBBERS:
                return None
            if register in instruction.writes and (instruction.mnemonic, instruction.k) != ("sbiw", 0):
                if instruction.mnemonic == "ldi" or (instruction.mnemonic == "eor" and instruction.rr == register):
                    values.add(instruction.k)
                    continue
                if instruction.mnemonic not in ("mov", "movw"):
                    return None
                register += instruction.rr - instruction.rd
            is_entry = at in self.entries or (register in _CALL_CLOBBERS and not self.predecessors(at))
            if is_entry and register != ZERO_REGISTER:
                return None
            pending += [(register, source) for source in self.predecessors(at)]
        return values.pop() if len(values) == 1 else None

    def number(self, registers: Iterable[int], address: int, sources: list[int] | None = None) -> int | None:
        """The `constant` in several registers, low byte first."""
        number = 0
        for place, register in enumerate(registers):
            if (digit := self.constant(register, address, sources)) is None:
                return None
            number |= digit << 8 * place
        return number

    def data_address(self, access: Instruction) -> int | None:
        """What a load or a store reaches, if that is always the same."""
        if access.mnemonic in ("lds", "sts"):
            return access.k
        if access.mnemonic not in ("ldd", "std"):
            return None
        pointer = self.number((access.pointer, access.pointer + 1), access.address)
        return None if pointer is None else pointer + access.k

    def first_value(self, address: int) -> int | None:
        """What a global of two bytes holds when main() starts, if it is given a value."""
        data, source = self.start_up.data, self.start_up.data_in_flash
        return None if source is None or address not in data else word_at(self.flash, source + address - data.start)

    @cached_property
    def entries(self) -> set[int]:
        """Where the functions start that are called by name."""
        return {at.target for at in self if at.flow is Flow.CALL and at.target and at.target != at.end}

    @cached_property
    def _predecessors(self) -> dict[int, list[int]]:
        found = defaultdict(list)
        for instruction in self:
            plain = instruction.flow is Flow.NEXT
            for successor in instruction.successors if plain else self.successors(instruction.address):
                found[successor].append(instruction.address)
        return found

    def _may_return(self, call: Instruction) -> bool:
        entry = call.target or 0
        if entry not in self._returns:
            body = reach([entry], lambda at: self[at].successors)
            self._returns[entry] = any(not self[at].successors for at in body)
        return self._returns[entry]

    @cached_property
    def _computed_jumps(self) -> dict[int, tuple[int, ...]]:
        return computed_jumps(self.flash, self._instructions, self.start_up)
