"""The flash, RAM and time that one build took, over many runs."""

from dataclasses import dataclass

from rig.core.measurements import Measurements
from rig.core.target import Timing


@dataclass
class Costs:
    """Each is 0 where the target cannot tell."""

    flash_bytes: int = 0
    ram_bytes: int = 0  # the most at once
    frame_ms: float = 0  # the longest that a tick worked for
    total_ms: float = 0
    ticks: int = 0

    @property
    def tick_ms(self) -> float:
        """On average."""
        return self.total_ms / self.ticks if self.ticks else 0

    def add(self, other: "Costs") -> None:
        self.flash_bytes = max(self.flash_bytes, other.flash_bytes)
        self.ram_bytes = max(self.ram_bytes, other.ram_bytes)
        self.frame_ms = max(self.frame_ms, other.frame_ms)
        self.total_ms += other.total_ms
        self.ticks += other.ticks

    def add_memory(self, measured: Measurements) -> None:
        self.add(Costs(measured.flash_bytes or 0, measured.ram_bytes or 0))

    def add_time(self, timing: Timing) -> None:
        self.add(Costs(frame_ms=timing.busy_ms or 0, total_ms=timing.total_ms, ticks=timing.ticks))
