"""Runs firmware on trial circuits, without judging it, and tells how it uses its pins."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from rig.boards import Bus
from rig.circuit import Circuit, Pins
from rig.core.errors import RigError
from rig.core.trace import Held

STRIDE = 0.01  # seconds of board time between looks


class Stride(NamedTuple):
    """What the firmware did since the last look."""

    time: float
    read: Pins
    converted: Pins  # by analogRead()
    passed: bool  # whether loop() returned
    drew: bool
    busy: float = 0  # seconds of it that were work rather than waiting


class Setup(NamedTuple):
    """How the firmware has its pins set up now."""

    outputs: Pins
    pulled_up: Pins
    pulled_down: Pins
    interrupting: Pins


class Runner(ABC):
    """One family of boards fills in the rest."""

    has_riglink: bool
    error: RigError | None = None  # what ended this run

    @abstractmethod
    def start(self, circuit: Circuit) -> None: ...

    @abstractmethod
    def stride(self) -> Stride:
        """Run for one `STRIDE`, unless there has been an `error`."""

    @abstractmethod
    def press(self, held: Held) -> None: ...

    @abstractmethod
    def setup(self) -> Setup: ...

    def run(self, seconds: float) -> list[Stride]:
        return [self.stride() for _ in range(round(seconds / STRIDE)) if not self.error]

    def buses(self) -> list[Bus]:
        """Those of the chip's own controllers, where the firmware chooses their pins."""
        return []

    def code_run(self) -> int:
        """How many different instructions have run since the start, or 0 if that is not known."""
        return 0

    def paths(self, pin: int, fractions: Sequence[float]) -> list[set[int]]:
        """For each voltage at the next reading of this pin, which code follows. It is empty if that is not known.

        The run cannot go on afterwards.
        """
        return []

    def close(self) -> None:  # noqa: B027
        """Let go of the emulator."""
