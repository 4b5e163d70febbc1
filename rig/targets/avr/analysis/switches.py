"""Finds where the jumps go that put an address in Z for an IJMP, their own or that of a helper in libgcc."""

from collections.abc import Container, Iterator, Mapping

from rig.targets.avr.analysis.instructions import Flow, Instruction, Z, decode, word_at
from rig.targets.avr.analysis.start_up import StartUp

_HELPER_LENGTH = 32  # instructions in __prologue_saves__, the longest
_SET_UP_LENGTH = 12  # instructions from the working out of Z to the jump


def computed_jumps(flash: bytes, code: Mapping[int, Instruction], start_up: StartUp) -> dict[int, tuple[int, ...]]:
    """The targets of each. A jump through a function pointer has none that can be known, and is left out."""
    tables: dict[int, int] = {}
    jumps: dict[int, tuple[int, ...]] = {}
    for jump in code.values():
        if jump.flow is not Flow.JUMP or not _ends_in_ijmp(code, jump):
            continue
        low, high = _last_write(code, Z, jump), _last_write(code, Z + 1, jump)
        if low and high and (low.mnemonic, high.mnemonic) == ("subi", "sbci"):  # a case's number, plus the table's
            tables[jump.address] = 2 * (-(high.k << 8 | low.k) & 0xFFFF)
        elif low and high and 2 * (high.k << 8 | low.k) == jump.end:  # -mcall-prologues: where to come back to
            jumps[jump.address] = (jump.end,)
    starts = {*tables.values(), start_up.constructors, start_up.data_in_flash}
    for address, table in tables.items():
        jumps[address] = tuple(dict.fromkeys(_cases(flash, code, start_up, table, starts - {table})))
    return jumps


def _ends_in_ijmp(code: Mapping[int, Instruction], jump: Instruction) -> bool:
    step = jump if jump.target is None else code.get(jump.target)
    for _ in range(_HELPER_LENGTH):
        if step and step.flow is Flow.NEXT:
            step = code.get(step.end)
        else:
            break
    return step is not None and step.flow is Flow.JUMP and step.target is None


def _last_write(code: Mapping[int, Instruction], register: int, jump: Instruction) -> Instruction | None:
    """What worked out a register's value on the straight way to a jump, through any moves."""
    address = jump.address
    for _ in range(_SET_UP_LENGTH):
        step = code.get(address - 2) or code.get(address - 4)
        if step is None or step.flow is not Flow.NEXT:
            break
        if register in step.writes:
            if step.mnemonic not in ("mov", "movw"):
                return step
            register += step.rr - step.rd
        address = step.address
    return None


def _cases(
    flash: bytes, code: Container[int], start_up: StartUp, table: int, other_tables: Container[int | None]
) -> Iterator[int]:
    """A table lasts until another does, or one of its own cases, or something that is no instruction's address."""
    cases = set()
    for slot in range(table, len(flash), 2):
        case: int | None = 2 * word_at(flash, slot)
        if start_up.vector_bytes == 2 and decode(flash, slot).mnemonic == "rjmp":  # on a chip with no JMP
            case = decode(flash, slot).target
        elif case and case < start_up.reset and decode(flash, case).mnemonic == "jmp":  # a trampoline
            case = decode(flash, case).target
        if slot in other_tables or slot in cases or case is None or case not in code:
            return
        cases.add(case)
        yield case
