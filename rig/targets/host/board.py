"""A host build as a target: its process behind a real serial port, with its buses tapped."""

import select
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import serial

from rig.core.errors import BadInput, RigError
from rig.core.target import Origin
from rig.core.trace import Held, Settings, Span
from rig.link.channel import BAUD, READ_SECONDS
from rig.project.games import Project
from rig.targets.bench import Bench
from rig.targets.host.buses import Buses
from rig.targets.host.chip import Chip
from rig.targets.tapped import TappedBoard

T = TypeVar("T")


class HostPort(serial.Serial):
    """While it waits, it empties the tap, which the sketch could otherwise fill and stall on."""

    def __init__(self, chip: Chip, buses: Buses) -> None:
        super().__init__(chip.device, BAUD, timeout=READ_SECONDS)
        self._chip, self._buses = chip, buses

    def read(self, size: int = 1) -> bytes:
        deadline, port = time.monotonic() + READ_SECONDS, self.fileno()
        while self._chip.pid and (left := deadline - time.monotonic()) > 0:
            ready = select.select([port, self._chip.tap], [], [], left)[0]
            if port in ready:
                return super().read(max(size, self.in_waiting))
            if ready:
                self._buses.pump()
        return b""


class HostBoard(TappedBoard):
    """A sketch that hangs or goes wrong is killed at once, and the next reset powers it on again."""

    def __init__(self, program: Path, project: Project, origin: Origin, bench: Bench) -> None:
        config = project.config
        if config.panel.bus == "spi" and config.panel.dc is None:
            raise BadInput("a panel on SPI needs its D/C pin: add `dc` to [panel] in rig.toml")
        self.chip = Chip(program, config, sound=bench.wav is not None)
        self.buses = Buses(self.chip, config, bench.wav)
        self.port = HostPort(self.chip, self.buses)
        super().__init__(self.port, self.buses, project, origin, bench.dumps)
        self.chip.power_on()

    def reset(self, seed: int, settings: Settings) -> None:
        if not self.chip.pid:
            self.chip.power_on()
        self._or_power_off(super().reset, seed, settings)

    def advance(self, held: Held, ticks: int) -> int:
        return self._or_power_off(super().advance, held, ticks)

    def follow(self) -> Span | None:
        return self._or_power_off(super().follow)

    def close(self) -> None:
        super().close()
        self.chip.close()
        self.buses.close()

    def _or_power_off(self, call: Callable[..., T], *arguments: object) -> T:
        try:
            return call(*arguments)
        except RigError:
            self.chip.power_off()
            raise
