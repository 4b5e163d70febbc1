"""The user's choice of what to run on and how to look at it."""

from dataclasses import dataclass
from pathlib import Path

from rig.core.verdict import Verdict
from rig.project.games import Project


@dataclass(frozen=True)
class Bench:
    """What to run on, for `open_target` or a `Hunt`. Each field is the command-line option of the same name.

    >>> Bench("/dev/ttyACM0", camera="0").options()
    ['--on', '/dev/ttyACM0', '--camera', '0']
    """

    on: str = "emulator"  # "model", "emulator", a serial port or a pyserial URL
    firmware: Path | None = None  # a sketch folder, binary or page to run in place of the game's own
    camera: str | None = None  # a device number or path, or "simulated"
    dumps: bool = False  # read every screen whole, even when its checksum is the expected one
    wav: Path | None = None  # where a host build keeps its sound
    sanitize: bool = False  # run a host build under the address and undefined-behaviour sanitizers

    def firmware_of(self, project: Project) -> Path:
        return self.firmware or project.config.firmware

    def options(self) -> list[str]:
        """This bench, as it is typed on a command line."""
        words = []
        for name, value in vars(self).items():
            if value and name != "wav":  # a replay need not write over the sound that was kept
                words += [f"--{name}"] if value is True else [f"--{name}", str(value)]
        return words

    def ignored(self, verdict: Verdict) -> list[str]:
        """A note for each choice that turned out to have no effect on this run."""
        if self.dumps and verdict.observed and ("dump" not in verdict.observed or verdict.origin.kind == "file"):
            return ["--dumps had no effect: it is for firmware with RigLink in it"]
        return []
