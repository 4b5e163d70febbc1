"""Writes a run of instructions as one C function. bridge/block.h explains the names in it.

Whatever is rare is left to the interpreter: the function leaves before that instruction has changed anything.
"""

from collections.abc import Sequence
from typing import NamedTuple

from rig.boards.chips import Chip
from rig.targets.avr.analysis.instructions import INTERRUPTS, Flow, Instruction, Z
from rig.targets.avr.translator import arithmetic
from rig.targets.avr.translator.arithmetic import FLAGS, OPERATIONS
from rig.targets.avr.translator.writer import Writer, byte_at

REGISTERS, SPL, SPH, SREG = 0x20, 0x5D, 0x5E, 0x5F  # data addresses; the I/O registers follow the processor's own

_BY_IO_ADDRESS = ("in", "out", "sbic", "sbis")
DIRECT = (*_BY_IO_ADDRESS, "lds", "sts")
OTHERS = ("ld", "ldd", "st", "std", "lpm", "push", "pop", "bset", "bclr")


class Step(NamedTuple):
    """An instruction, and what the bridge notes of it in order to find loops that spin."""

    instruction: Instruction
    stores: bool
    masks_interrupts: bool
    loops: bool


def data_address(instruction: Instruction) -> int:
    """The one that an instruction in DIRECT names."""
    return instruction.k + (REGISTERS if instruction.mnemonic in _BY_IO_ADDRESS else 0)


class BlockWriter(Writer):
    def __init__(self, steps: Sequence[Step], chip: Chip) -> None:
        super().__init__([step.instruction for step in steps], chip)
        self._steps = steps

    def function(self, name: str) -> str:
        self._leave_if(f"left <= {self._to_come}")
        has_stored = False
        for step, wanted in zip(self._steps, self._flags_wanted(), strict=True):
            self._now = now = step.instruction
            self._to_come -= now.cycles
            self._lines.append(f"// {now.address:#x} {now.mnemonic}")
            if step.loops:
                self._leave_if(f"!has_stored(core->seen) && core->spins(core, left - {self._spent}, {now.address})")
                has_stored = False
            self._note = [] if has_stored or not step.stores else ["core->seen->store = true;"]
            has_stored |= step.stores
            if step.masks_interrupts:
                self._lines.append("core->seen->masking = true;")
            if now.mnemonic in OPERATIONS:
                self._lines += arithmetic.statements(now, wanted)
            elif now.flow is Flow.NEXT:
                self._move()
            else:
                self._flow()
            self._lines += self._note
            self._spent += now.cycles
            self._from = str(now.address)
        if now.flow in (Flow.NEXT, Flow.SKIP, Flow.BRANCH):
            self._lines.append(self._go_to(now.end, self._spent))
        body = "\n  ".join(self._lines)
        return f"static void {name}(PARAMETERS) {{\n  LOCALS;\ntop:\n  {body}\n}}\n"

    def _flags_wanted(self) -> list[set[str]]:
        """After each instruction. All must be right wherever the function might leave."""
        wanted = [set(FLAGS)]
        for now, *_ in reversed(self._steps[1:]):
            wanted.append(arithmetic.flags_needed(now, wanted[-1]) if now.mnemonic in OPERATIONS else set(FLAGS))
        return wanted[::-1]

    def _move(self) -> None:
        now, add = self._now, self._lines.append
        if now.mnemonic in ("in", "lds"):
            add(f"m->r[{now.rd}] = {self._read()};")
            self._check_time()
        elif now.mnemonic in ("out", "sts"):
            self._write(f"m->r[{now.rr}]")
            self._check_time()
        elif now.mnemonic == "push":
            self._push([f"m->r[{now.rr}]"])
        elif now.mnemonic == "pop":
            add(f"m->r[{now.rd}] = {self._pop(1)};")
        elif now.mnemonic in ("bset", "bclr"):
            if now.mnemonic == "bset" and now.bit == INTERRUPTS:
                self._enable_interrupts("true")
            add(f"f->{FLAGS[now.bit]} = {int(now.mnemonic == 'bset')};")
        else:
            self._move_by_pointer()

    def _move_by_pointer(self) -> None:
        now, add = self._now, self._lines.append
        pointer = f"m->pairs[{now.pointer // 2}]"
        add(f"a = {pointer} + {now.k + min(now.step, 0)};")
        if now.mnemonic == "lpm":
            add(f"m->r[{now.writes[0]}] = core->flash[a];")
        else:
            self._leave_if(f"(unsigned)(a - {self._ram.start}) >= {len(self._ram)}")
            loads = now.mnemonic.startswith("ld")
            add(f"m->r[{now.rd}] = {byte_at('a')};" if loads else f"{byte_at('a')} = m->r[{now.rr}];")
        if now.step:
            add(f"{pointer} = a + {max(now.step, 0)};")

    def _is_peripheral(self) -> bool:
        """Whether the current instruction names a register that the bridge may act on."""
        address = data_address(self._now)
        return self._now.mnemonic in DIRECT and address < self._ram.start and address not in (SPL, SPH, SREG)

    def _read(self) -> str:
        address = data_address(self._now)
        if address == SREG:
            self._lines.append("m->sreg = pack(f);")
        elif self._is_peripheral():
            self._call("read", address)
        return byte_at(address)

    def _write(self, value: str) -> None:
        address, add = data_address(self._now), self._lines.append
        if self._is_peripheral():
            self._call("write", address, value)
            return
        if address == SREG:
            self._enable_interrupts(f"{value} >> {INTERRUPTS}")
            add(f"unpack(f, {value});")
        elif address in (SPL, SPH):
            stack_pointer = f"(m->sp & 0xFF00) | {value}" if address == SPL else f"(m->sp & 0xFF) | {value} << 8"
            self._leave_if(f"({stack_pointer}) < core->stack_floor")
        add(f"{byte_at(address)} = {value};")

    def _check_time(self) -> None:
        """A peripheral may have brought the next event nearer."""
        if self._to_come and self._is_peripheral():
            now = self._now
            self._lines.append(
                f"if (left <= {self._to_come}) return core->leave(core, left, {now.end}, {now.address});"
            )

    def _flow(self) -> None:
        """Edges are counted as bridge/coverage.h does."""
        now, add = self._now, self._lines.append
        if now.flow in (Flow.SKIP, Flow.BRANCH):
            condition, target = self._condition(), now.successors[1]
            more = 1 if now.flow is Flow.BRANCH else (target - now.end) // 2
            taken = f"core->hits[{now.address + 1}]++; " if target != now.end else ""
            jump = self._go_to(target, self._spent + now.cycles + more)
            add(f"if ({condition}) {{ core->hits[{target}]++; {taken}{jump} }}")
            add(f"core->hits[{now.end}]++;")
            self._check_time()
            return
        if now.flow is Flow.CALL:
            self._push([now.end // 2 >> 8 * place & 0xFF for place in range(self._address_bytes)])
        elif now.mnemonic == "reti":
            self._leave_if(f"m->sp + {self._address_bytes} >= {self._ram.stop}")
            self._enable_interrupts("true")
            self._lines += [*self._note, "f->i = 1;", "if (*core->handlers) --*core->handlers;"]
        spent = self._spent + now.cycles
        if now.target is not None:
            add(f"core->hits[{now.target}]++;")
            add(self._go_to(now.target, spent))
            return
        pointer = f"m->pairs[{Z // 2}]" + (" | m->eind << 16" if now.mnemonic.startswith("e") else "")
        add(f"pc = 2 * ({self._pop(self._address_bytes) if now.flow is Flow.RETURN else pointer});")
        add(f"if (pc >= {self._flash_bytes}) return core->leave(core, left - {spent}, pc, {now.address});")
        if now.mnemonic != "reti":
            add("core->hits[pc]++;")
        add(self._go_to("pc", spent))

    def _condition(self) -> str:
        now = self._now
        if now.mnemonic == "cpse":
            return f"m->r[{now.rd}] == m->r[{now.rr}]"
        if now.flow is Flow.BRANCH:
            is_set = f"f->{FLAGS[now.bit]}"
        else:
            is_set = f"{self._read() if now.mnemonic in DIRECT else f'm->r[{now.rr}]'} >> {now.bit} & 1"
        return is_set if now.mnemonic.endswith("s") else f"!({is_set})"
