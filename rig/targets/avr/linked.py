"""Firmware with RigLink in it, on an emulated AVR board, which can do more than one on a port."""

from rig.core.measurements import Measurements
from rig.core.target import Origin
from rig.core.trace import Held, Preload, Settings
from rig.project.games import Project
from rig.targets.avr.board import EmulatedBoard
from rig.targets.avr.port import EmulatedPort
from rig.targets.avr.searchable import Searchable
from rig.targets.tapped import TappedBoard


class LinkedFirmware(Searchable, TappedBoard):
    def __init__(self, board: EmulatedBoard, project: Project, origin: Origin, dumps: bool = False) -> None:
        self._port = EmulatedPort(board)
        super().__init__(self._port, board, project, origin, dumps)
        self.board = board
        self.set, self.eeprom, self.read, self.text = board.set, board.eeprom, board.read, board.text

    def preload(self, preload: Preload) -> None:
        """The sketch's clock is RigLink's, and the rest is the board's."""
        super().preload(Preload(millis=preload.millis))
        self.board.preload(preload._replace(millis=0))

    def reset(self, seed: int, settings: Settings) -> None:
        self.board.power_on()
        self.board.serial.clear()
        self.channel.count_from(0)
        super().reset(seed, settings)

    def reboot(self, held: Held) -> None:
        self.board.reboot()
        super().reboot(held)

    def check_run(self) -> None:
        self.board.check_run()
        super().check_run()

    def measurements(self) -> Measurements:
        return self.board.measurements()

    def _roots(self) -> list[object]:
        return [*super()._roots(), self._port]
