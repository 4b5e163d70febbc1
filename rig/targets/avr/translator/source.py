"""Chooses the instructions to translate, gathers them into blocks, and writes the C of one part of a translation."""

from collections.abc import Iterator, Mapping, Sequence

from rig.boards.chips import Chip
from rig.targets.avr.analysis import Mark
from rig.targets.avr.analysis.instructions import SHORT_PC_BYTES, Flow, Instruction, decode, word_at
from rig.targets.avr.library import load_bridge
from rig.targets.avr.translator.arithmetic import OPERATIONS
from rig.targets.avr.translator.block import DIRECT, OTHERS, REGISTERS, BlockWriter, Step, data_address

_LONGEST_BLOCK = 40  # instructions. The interpreter does a block's work when an event falls inside it
_BRANCH_REACH = 128  # bytes
_JUMPED_TO = 1.1  # an instruction that runs this much more often than the one before it has another way in
_WATCHED = sum(Mark)


class Source:
    """`marks` are the bridge's, by word."""

    def __init__(self, chip: Chip, flash: bytes, marks: Sequence[int]) -> None:
        self._chip, self._flash, self._marks, self._lib = chip, flash, marks, load_bridge().lib

    def can_translate(self, address: int) -> bool:
        lib, mark, now = self._lib, self._marks[address // 2], decode(self._flash, address)
        if mark & (_WATCHED | lib.OUTSIDE | lib.REWRITTEN) or self._wraps(now):
            return False
        if now.mnemonic in OPERATIONS:
            return not mark & lib.MENDED
        if now.mnemonic in DIRECT:
            return REGISTERS <= data_address(now) < self._chip.ram.stop
        if now.mnemonic in OTHERS:  # the manual leaves it undefined what a pointer that steps does to itself
            return not now.step or (now.rd | now.rr) & ~1 != now.pointer
        if now.mnemonic in ("eijmp", "eicall"):
            return len(self._flash) > SHORT_PC_BYTES
        return now.flow not in (Flow.NEXT, Flow.INVALID)

    def write(self, heat: Mapping[int, int]) -> str:
        """`heat` has the addresses to translate, and how often each instruction has run."""
        functions, table = ['#include "block.h"\n'], []
        for block in self._blocks(heat):
            start, name = block[0].address, f"block_{block[0].address:x}"
            writer = BlockWriter([self._step(now) for now in block], self._chip)
            functions.append(writer.function(name))
            table.append(f"  {{{start}, {block[-1].end}, {name}}},")
        return "\n".join([*functions, "const Block blocks[] = {", *table, "  {0},", "};\n"])

    def _wraps(self, now: Instruction) -> bool:
        """Whether it goes past the end of flash, which is a crash but for RJMP and RCALL."""
        if now.end + 4 >= len(self._flash):
            return True
        if now.target is None or now.mnemonic in ("rjmp", "rcall"):
            return False
        if now.flow is Flow.BRANCH:
            return abs(now.target - now.end) > _BRANCH_REACH
        high = word_at(self._flash, now.address)
        return 2 * ((high >> 3 & 0x3E | high & 1) << 16 | word_at(self._flash, now.address + 2)) != now.target

    def _step(self, now: Instruction) -> Step:
        lib, mark = self._lib, self._marks[now.address // 2]
        return Step(now, bool(mark & lib.STORES), bool(mark & lib.MASKS_INTERRUPTS), bool(mark & lib.LOOPS))

    def _blocks(self, heat: Mapping[int, int]) -> Iterator[list[Instruction]]:
        """A block is entered only at its top. It runs on past a forward branch, and ends at any other jump."""
        instructions = [decode(self._flash, address) for address in sorted(heat)]
        targets = {now.successors[-1] for now in instructions if now.flow is Flow.SKIP}
        targets |= {now.target for now in instructions if now.target is not None}
        block: list[Instruction] = []
        for now in instructions:
            if block:
                is_entered = now.address in targets or heat[now.address] > _JUMPED_TO * heat[block[-1].address]
                if is_entered or len(block) == _LONGEST_BLOCK or not _runs_into(block[-1], now):
                    yield block
                    block = []
            block.append(now)
        if block:
            yield block


def _runs_into(before: Instruction, now: Instruction) -> bool:
    forwards = before.flow is Flow.BRANCH and before.successors[-1] >= before.end
    return before.end == now.address and (forwards or before.flow in (Flow.NEXT, Flow.SKIP))
