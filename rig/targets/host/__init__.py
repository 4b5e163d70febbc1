"""An ESP32 sketch compiled for this computer, behind the protocol and the serial code that a real board uses."""

from rig.build.host import build
from rig.core.target import Origin
from rig.project.games import Project
from rig.targets.bench import Bench
from rig.targets.host.board import HostBoard


def open_emulator(project: Project, bench: Bench) -> HostBoard:
    sketch = bench.firmware_of(project)
    detail = f"{sketch.resolve().name}, not run on an ESP32" + (", under sanitizers" if bench.sanitize else "")
    return HostBoard(build(sketch, sanitize=bench.sanitize), project, Origin("host build", detail), bench)
