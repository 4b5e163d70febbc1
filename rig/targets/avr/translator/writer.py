"""Keeps count of time while a block's C is written, and writes what instructions share: ways out, and the stack."""

from collections.abc import Sequence

from rig.boards.chips import Chip
from rig.targets.avr.analysis.instructions import SHORT_PC_BYTES, Instruction


def byte_at(address: int | str) -> str:
    return f"m->above[{address} - REGISTERS]"


class Writer:
    def __init__(self, instructions: Sequence[Instruction], chip: Chip) -> None:
        self._ram, self._flash_bytes = chip.ram, chip.flash_bytes
        self._address_bytes = 3 if chip.flash_bytes > SHORT_PC_BYTES else 2
        self._lines: list[str] = []
        self._start = instructions[0].address
        self._now = instructions[0]  # the current instruction
        self._from = "from"  # the address of the one before it
        self._spent = 0  # cycles before it that `left` does not yet show
        self._to_come = sum(instruction.cycles for instruction in instructions)  # after it
        self._note: list[str] = []  # tells the bridge that it stores, once it is sure to run

    def _leave_if(self, condition: str) -> None:
        """Before the current instruction."""
        call = f"core->leave(core, left - {self._spent}, {self._now.address}, {self._from})"
        self._lines.append(f"if (__builtin_expect({condition}, 0)) return {call};")

    def _go_to(self, target: int | str, spent: int) -> str:
        """After the current instruction. A block that is a whole loop goes round with no call."""
        if target == self._start:
            return f"{{ left -= {spent}; from = {self._now.address}; goto top; }}"
        return f"return core->code[{target} / 2](core, left - {spent}, {target}, {self._now.address});"

    def _call(self, function: str, *arguments: object) -> None:
        """The bridge charges the instruction's cycles, and whatever the peripheral adds."""
        now = self._now
        listed = ", ".join(map(str, (now.address, now.cycles, *arguments)))
        self._lines += [*self._note, f"left = core->{function}(core, left - {self._spent}, {listed});"]
        self._note, self._spent = [], -now.cycles

    def _enable_interrupts(self, condition: str) -> None:
        self._lines.append(f"if ({condition} && !f->i) {{")
        self._leave_if("*core->pending")
        self._lines += [f"*core->last_interrupt = core->horizon - left + {self._spent + self._now.cycles};", "}"]

    def _push(self, values: Sequence[object]) -> None:
        self._lines.append("a = m->sp;")
        self._leave_if(f"a - {len(values)} < core->stack_floor || a >= {self._ram.stop}")
        self._lines += [f"{byte_at(f'a - {depth}')} = {value};" for depth, value in enumerate(values)]
        self._lines.append(f"m->sp = a - {len(values)};")

    def _pop(self, count: int) -> str:
        """An expression for this many bytes, of which the first is the highest."""
        self._lines.append(f"a = m->sp + {count};")
        self._leave_if(f"a >= {self._ram.stop}")
        self._lines.append("m->sp = a;")
        return " | ".join(f"{byte_at(f'a - {depth}')} << {8 * depth}" for depth in range(count))
