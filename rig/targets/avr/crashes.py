"""Words for the ways in which firmware crashes."""

from rig.core.errors import CannotSee, DeviceFault, DeviceLost, LeftForBootloader, RigError
from rig.targets.avr.analysis import read_start_up
from rig.targets.avr.analysis.graph import reach
from rig.targets.avr.analysis.instructions import decode
from rig.targets.avr.backtrace import backtrace
from rig.targets.avr.chip import EmulatedChip, Stop
from rig.targets.avr.program import Program

_ON_PURPOSE = "If it restarts itself on purpose, say restarts = true in rig.toml"
_BEFORE_IT_RAN = (Stop.BAD_OPCODE, Stop.BAD_ADDRESS, Stop.NULL_WRITE, Stop.WATCHDOG)
_BOOT_KEY_PLACE, _BOOT_KEY = slice(0x800, 0x802), b"\x77\x77"  # which asks Caterina to wait for an upload
_CAUSES = {
    Stop.WILD_JUMP: "it jumped out of the program",
    Stop.RESTART: f"it jumped to address 0, as a null function pointer does. {_ON_PURPOSE}",
    Stop.BAD_OPCODE: "it ran into something that is not an instruction",
    Stop.BAD_ADDRESS: "it wrote to an address outside RAM",
}


def is_unhandled_interrupt(program: Program, came_from: int) -> bool:
    """Whether a jump from here to address 0 is avr-libc's answer to an interrupt that has no handler."""
    return came_from == read_start_up(program.flash).unhandled


def is_exit(program: Program, address: int) -> bool:
    """Whether exit() leads here, as it does to the loop in which it ends."""
    start = read_start_up(program.flash).exit
    return start is not None and address in reach([start], lambda at: decode(program.flash, at).successors)


def crash(stop: Stop, chip: EmulatedChip, program: Program) -> RigError:
    shared = chip.shared
    address = shared.pc if stop in _BEFORE_IT_RAN else shared.came_from
    place, calls = program.place(address), backtrace(chip, program, address)
    if stop is Stop.NOT_MODELLED:
        what = chip.ffi.string(shared.not_modelled).decode()
        return CannotSee(f"the firmware uses {what}, which the emulator does not model; it was stopped {place}{calls}")
    if stop is Stop.STACK:
        return DeviceFault(f"the stack met the heap or the globals {place}: the firmware has run out of RAM{calls}")
    if stop is Stop.NULL_WRITE:
        return null_write(place, calls)
    if stop is Stop.WATCHDOG and shared.has_usb and chip.data[_BOOT_KEY_PLACE] == _BOOT_KEY:
        return LeftForBootloader(f"the firmware left for its bootloader {place}, as Arduboy games do on some buttons")
    if stop is Stop.WATCHDOG:
        return DeviceLost(f"the watchdog reset the board {place}. {_ON_PURPOSE}{calls}")
    if stop is Stop.RESTART and is_unhandled_interrupt(program, shared.came_from):
        return DeviceLost(f"the firmware crashed: it jumped to address 0 by an interrupt with no handler{_which(chip)}")
    return DeviceLost(f"the firmware crashed {place}: {_CAUSES[stop]}{calls}")


def null_write(place: str, calls: str) -> DeviceFault:
    return DeviceFault(f"the firmware wrote through a null pointer {place}, into the processor's own registers{calls}")


def _which(chip: EmulatedChip) -> str:
    return f", {name}" if (name := chip.handler()) else ""
