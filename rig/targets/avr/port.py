"""An emulated board's serial port as a pyserial port, in this process."""

from typing import TYPE_CHECKING

import serial

from rig.core.errors import DeviceFault, RigError
from rig.targets.avr.backtrace import backtrace
from rig.targets.avr.board import EmulatedBoard
from rig.targets.avr.chip import Stop
from rig.targets.avr.liveness import Liveness

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

_NO_TIMEOUT = 60.0  # seconds that stand for "for ever"


class EmulatedPort(serial.SerialBase):
    """The board runs only inside `read`, whose timeout is by the board's own clock: `board.seconds`."""

    def __init__(self, board: EmulatedBoard, baudrate: int = 115200) -> None:
        super().__init__(baudrate=baudrate)
        self.board, self._liveness = board, Liveness(board)
        self.is_open = True
        self._reconfigure_port()

    @property
    def in_waiting(self) -> int:
        return len(self.board.serial)

    def read(self, size: int = 1) -> bytes:
        board, waiting = self.board, self.board.serial
        if len(waiting) < size:
            shared = board.chip.shared
            deadline = shared.cycle + int((_NO_TIMEOUT if self.timeout is None else self.timeout) * board.hz)
            while len(waiting) < size and shared.cycle < deadline:
                stop = board.run(deadline - shared.cycle)
                if stop is Stop.WATCHDOG:
                    board.reset()
                elif stop is Stop.TIME and not waiting:
                    self._check_life()
        data = bytes(waiting[:size])
        del waiting[:size]
        return data

    def write(self, data: "ReadableBuffer") -> int:
        if self.board.crashed:  # the crash was reported by `read`; this is the start of another run
            self.board.power_on()
        return self.board.chip.send(bytes(data))

    def close(self) -> None:
        self.is_open = False

    def _check_life(self) -> None:
        """Firmware that is stuck cannot say so over the link."""
        try:
            self._liveness.check()
            if (address := self._liveness.finished_at) is not None and self.board.program.has_riglink:
                place = self.board.program.place(address)
                raise DeviceFault(
                    f"the firmware is stuck {place}: it has halted, and RigLink needs loop() to go on"
                    f"{backtrace(self.board.chip, self.board.program, address)}"
                )
        except RigError:
            self.board.crashed, self._liveness = True, Liveness(self.board)
            raise

    def _reconfigure_port(self) -> None:
        self.board.chip.shared.baud = self.baudrate
