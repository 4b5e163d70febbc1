"""An ESP32 sketch compiled for this computer, on the same circuit as an emulated board."""

from rig.build.host import HAS_SANITIZERS, build
from rig.core.target import Origin, Target
from rig.project.games import Project
from rig.targets.bench import Bench
from rig.targets.host.board import HostBoard


def open_emulator(project: Project, bench: Bench) -> Target:
    """A sketch that holds RigLink is driven through its serial port, like a board; any other, through its pins."""
    sketch, config = bench.firmware_of(project), project.config
    board = HostBoard(build(sketch, config.board, config.environment, sanitize=bench.sanitize), config, bench.wav)
    checked = board.program.with_name(HAS_SANITIZERS).exists()
    detail = f"{sketch.resolve().name}, not run on an ESP32, {'under' if checked else 'without'} sanitizers"
    if board.has_riglink:
        from rig.targets.host.linked import LinkedSketch

        return LinkedSketch(board, project, Origin("host build", detail), bench.dumps)
    from rig.targets.host.unchanged import UnchangedSketch

    return UnchangedSketch(board, project, Origin("host build", f"{detail}, by its pins"))
