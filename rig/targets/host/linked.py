"""A host build with RigLink in it, driven through its serial port by the code that a real board uses."""

from typing import TYPE_CHECKING

import serial

from rig.core.errors import DeviceFault, unknown
from rig.core.screen import Screen
from rig.core.target import Origin, Sight
from rig.core.trace import Held, Preload, Settings
from rig.link.channel import BAUD
from rig.project.games import Project
from rig.targets.host.board import HostBoard
from rig.targets.host.records import MS, SECOND
from rig.targets.host.searchable import Searchable
from rig.targets.host.sound import SOON_MS
from rig.targets.tapped import TappedBoard

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer


class HostPort(serial.SerialBase):
    """The board runs only inside `read`, until it has something to say. It is also the tap of a `TappedBoard`."""

    def __init__(self, board: HostBoard) -> None:
        super().__init__(baudrate=BAUD)
        self.board, self.is_open = board, True
        self._sights: list[Sight] = []

    @property
    def in_waiting(self) -> int:
        return len(self.board.serial)

    def read(self, size: int = 1) -> bytes:
        waiting = self.board.serial
        self.run(round((self.timeout or 0) * SECOND), until_it_speaks=True)
        data = bytes(waiting[:size])
        del waiting[:size]
        return data

    def write(self, data: "ReadableBuffer") -> int:
        if not self.board.chip:
            self.board.power_on()
        self.board.receive(data := bytes(data))
        return len(data)

    def run(self, duration: int, *, until_it_speaks: bool = False) -> None:
        board = self.board
        deadline, board.is_still = board.now + duration, False  # a test may have touched a part
        while board.is_behind or (board.now < deadline and not (until_it_speaks and board.serial)):
            if board.run(0, deadline):
                self._sights.append(board.end_tick())
                board.sound.end_tick()

    def sights(self) -> list[Sight]:
        sights, self._sights = self._sights, []
        self.board.circuit.check()
        self.board.harness.check_buses()
        return sights

    def forget_ticks(self) -> None:
        self._sights.clear()

    def notes(self) -> list[str]:
        return self.board.notes()

    def close(self) -> None:
        self.is_open = False
        self.board.close()

    def _reconfigure_port(self) -> None:
        pass


class LinkedSketch(Searchable, TappedBoard):
    def __init__(self, board: HostBoard, project: Project, origin: Origin, dumps: bool = False) -> None:
        self.board, self.port = board, HostPort(board)
        super().__init__(self.port, self.port, project, origin, dumps)
        self.set, self.eeprom, self.read, self.text = board.set, board.eeprom, board.read, board.text

    def preload(self, preload: Preload) -> None:
        """RigLink's clock has 32 bits, so it can start near its wrap. The rest is the board's."""
        super().preload(Preload(millis=preload.millis))
        self.board.preload(preload._replace(millis=0))

    def reset(self, seed: int, settings: Settings) -> None:
        self.board.power_on(seed)
        self.channel.count_from(0)
        super().reset(seed, settings)

    def reboot(self, held: Held) -> None:
        self.board.reboot()
        super().reboot(held)

    def look(self, expected: Screen | None) -> Sight:
        """RigLink times each frame, but here that would leave out all its computing."""
        sight = super().look(expected)
        return sight._replace(timing=sight.timing._replace(busy_ms=None)) if sight.timing else sight

    def check_run(self) -> None:
        super().check_run()
        self._check_sound(ending=True)
        self.board.check_run()

    def _roots(self) -> list[object]:
        return [*super()._roots(), self.port]

    def _boot(self, held: Held) -> None:
        self.port.forget_ticks()
        super()._boot(held)
        for sound in self.board.config.sounds:
            if sound not in self.remote.board.events:
                raise unknown("event under `sounds` in rig.toml,", sound, self.remote.board.events)

    def _collect(self, ticks: int) -> None:
        """An event ends RigLink's run of ticks, so any that there are belong to the last."""
        super()._collect(ticks)
        self.board.sound.announce(self._status.events, self._status.clock_ms)
        self._check_sound(ending=False)

    def _check_sound(self, *, ending: bool) -> None:
        sound, clock_ms = self.board.sound, self._status.clock_ms
        if sound.overdue(clock_ms, ending=ending):
            self.port.run(SOON_MS * MS)  # RigLink skips the waits in which a task of the sketch would have played it
            if message := sound.overdue(clock_ms, ending=ending):
                raise DeviceFault(message)
