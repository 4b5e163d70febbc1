"""Trial runs of an ESP32 sketch that is built for this computer."""

from dataclasses import replace

from rig.boards import Bus
from rig.build.host import build
from rig.circuit import Circuit
from rig.core.errors import RigError
from rig.core.trace import Held
from rig.project.config import Config
from rig.survey.runner import STRIDE, Runner, Setup, Stride
from rig.targets.host.board import HostBoard
from rig.targets.host.records import SECOND

_TICKS_AHEAD = 1000


class HostRunner(Runner):
    """A host build tells only which pins have ever been read, so each of them counts as read in every stride."""

    def __init__(self, config: Config) -> None:
        program = build(config.firmware, config.board, config.environment)
        self._board = HostBoard(program, replace(config, panels=(), restarts=True))
        self.has_riglink = self._board.has_riglink

    def start(self, circuit: Circuit) -> None:
        self.error = None
        self._board.power_on(0, circuit)

    def stride(self) -> Stride:
        board, wires = self._board, self._board.circuit.wires
        end, sent_until, passed = board.now + round(STRIDE * SECOND), wires.sent_until, False
        try:
            while board.now < end and not self.error:
                has_ticked = board.run(_TICKS_AHEAD, end) is not None
                passed |= has_ticked and not board.liveness.in_setup
        except RigError as error:
            self.error = error
        read, converted = board.harness.modes.used, board.harness.analog
        if board.liveness.in_setup and not read:  # an analog input may have been read only once, for a seed
            converted = 0
        return Stride(board.now / SECOND, read, converted, passed, wires.sent_until != sent_until)

    def press(self, held: Held) -> None:
        self._board.press(held)

    def setup(self) -> Setup:
        modes = self._board.harness.modes
        return Setup(modes.outputs | self._board.circuit.wires.outputs, modes.pulled_up, modes.pulled_down, 0)

    def buses(self) -> list[Bus]:
        return self._board.harness.buses

    def close(self) -> None:
        self._board.close()
