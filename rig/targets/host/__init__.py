"""An ESP32 sketch compiled for this computer, on the same circuit as an emulated board."""

from rig.build.host import HAS_SANITIZERS, build
from rig.build.layout import read_sketch
from rig.core.target import Origin, Target
from rig.project.games import Project
from rig.targets.bench import Bench
from rig.targets.host.board import HostBoard


def open_emulator(project: Project, bench: Bench) -> Target:
    """A sketch that holds RigLink is driven through its serial port, like a board; any other, through its pins."""
    sketch, config = bench.firmware_of(project), project.config
    program = build(sketch, config.board, config.environment, sanitize=bench.sanitize)
    scripts = read_sketch(sketch, config.board, config.environment).scripts
    remarks = [f"this was built without platformio.ini's {script!r}, as the rig runs no script" for script in scripts]
    board = HostBoard(program, config, bench.wav, remarks)
    checked = board.program.with_name(HAS_SANITIZERS).exists()
    detail = f"{sketch.resolve().name}, not run on an ESP32, {'under' if checked else 'without'} sanitizers"
    if board.has_riglink:
        from rig.targets.host.linked import LinkedSketch

        return LinkedSketch(board, project, Origin("host build", detail), bench.dumps)
    from rig.targets.host.unchanged import UnchangedSketch

    return UnchangedSketch(board, project, Origin("host build", f"{detail}, by its pins"))
