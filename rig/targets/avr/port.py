"""An emulated board's UART as a pyserial port, in this process."""

from typing import TYPE_CHECKING

import serial

from rig.targets.avr.board import Board
from rig.targets.avr.chip import HZ, Stop

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

_NO_TIMEOUT = 60.0  # seconds that stand for "for ever"


class EmulatedPort(serial.SerialBase):
    """The board runs only inside `read`, whose timeout is by the board's own clock: `board.seconds`."""

    def __init__(self, board: Board, baudrate: int = 115200) -> None:
        super().__init__(baudrate=baudrate)
        self.board = board
        self.is_open = True
        self._reconfigure_port()

    @property
    def in_waiting(self) -> int:
        return len(self.board.serial)

    def read(self, size: int = 1) -> bytes:
        board, waiting = self.board, self.board.serial
        if len(waiting) < size:
            shared = board.chip.shared
            deadline = shared.cycle + int((_NO_TIMEOUT if self.timeout is None else self.timeout) * HZ)
            while len(waiting) < size and shared.cycle < deadline:
                if board.run(deadline - shared.cycle) == Stop.WATCHDOG:
                    board.reset()
        data = bytes(waiting[:size])
        del waiting[:size]
        return data

    def write(self, data: "ReadableBuffer") -> int:
        if self.board.crashed:  # the crash was reported by `read`; this is the start of another run
            self.board.power_on()
        return self.board.chip.send(bytes(data))

    def close(self) -> None:
        self.is_open = False

    def _reconfigure_port(self) -> None:
        self.board.chip.shared.baud = self.baudrate
