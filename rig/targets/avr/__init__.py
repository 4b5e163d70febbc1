"""An emulated AVR board: the real binary in simavr, with the circuit of rig.toml on its pins."""

from rig.core.target import Origin, Target
from rig.project.games import Project
from rig.targets.avr.board import EmulatedBoard
from rig.targets.avr.library import simavr_version
from rig.targets.avr.program import load_program
from rig.targets.bench import Bench


def open_emulator(project: Project, bench: Bench) -> Target:
    """Firmware that holds RigLink is driven through its serial port, like a board; any other, through its pins."""
    firmware = bench.firmware_of(project)
    program = load_program(firmware, project.config.board, project.config.environment)
    board = EmulatedBoard(project.config, program)
    detail = f"{firmware.resolve().name} in simavr {simavr_version()}"
    if not program.has_riglink:
        from rig.targets.avr.unchanged import UnchangedFirmware

        return UnchangedFirmware(board, project, Origin("emulator", f"{detail}, by its pins"))
    from rig.targets.avr.linked import LinkedFirmware

    return LinkedFirmware(board, project, Origin("emulator", detail), dumps=bench.dumps)
