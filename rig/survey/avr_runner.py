"""Trial runs in the AVR emulator."""

from collections.abc import Sequence
from dataclasses import replace

from rig.circuit import Circuit, mask
from rig.core.errors import RigError
from rig.core.measurements import Allowance, Limits
from rig.core.trace import Held
from rig.project.config import Config
from rig.survey.runner import STRIDE, Runner, Setup, Stride
from rig.targets.avr.board import EmulatedBoard
from rig.targets.avr.chip import Stop
from rig.targets.avr.program import load_program

_LONGEST_GAP = 2.5  # seconds between two readings of an analog input
_AFTER_A_READING = 0.03  # seconds in which the firmware acts on it
_GOES_ON = (Stop.TIME, Stop.LOGGED, Stop.SENT)


class AvrRunner(Runner):
    def __init__(self, config: Config) -> None:
        program = load_program(config.firmware, config.board, config.environment)
        self._board = EmulatedBoard(replace(config, restarts=True, limits=Limits(frozenset(Allowance))), program)
        self._chip, self._shared = self._board.chip, self._board.chip.shared
        self.has_riglink = program.has_riglink

    def start(self, circuit: Circuit) -> None:
        self.error = None
        self._board.power_on(0, circuit=circuit)
        self._board.serial.clear()
        self._chip.forget_visits()

    def stride(self) -> Stride:
        board, shared, pins, on_board = self._board, self._shared, self._shared.pins, self._board.pinout.on_board
        start, skipped = shared.cycle, shared.skipped
        end = start + round(STRIDE * board.hz)
        pins.read = pins.used = bytes(len(pins.read))
        pins.analog_read = 0
        try:
            while shared.cycle < end and not self.error:
                if board.run(end - shared.cycle) is Stop.WATCHDOG:
                    board.restart()
        except RigError as error:
            self.error = error
        channels = board.config.board.analog
        return Stride(
            time=board.seconds,
            read=on_board(pins.read) | on_board(pins.used) & on_board(pins.pulled_up),
            converted=pins.analog_read and mask(pin for pin in channels if pins.analog_read >> channels[pin] & 1),
            passed=shared.life.last_pass > start,
            drew=shared.last_traffic > start,
            busy=(shared.cycle - start - (shared.skipped - skipped)) / board.hz,
        )

    def press(self, held: Held) -> None:
        self._board.press(held)

    def setup(self) -> Setup:
        self._chip.rewire()  # which notes the pins that have interrupts now
        pins, on_board = self._shared.pins, self._board.pinout.on_board
        return Setup(on_board(pins.outputs), on_board(pins.pulled_up), 0, on_board(pins.interrupting))

    def code_run(self) -> int:
        return len(self._chip.visited())

    def paths(self, pin: int, fractions: Sequence[float]) -> list[set[int]]:
        chip, shared, channel = self._chip, self._shared, self._board.config.board.analog[pin]
        for _ in range(round(_LONGEST_GAP / STRIDE)):
            shared.pins.analog_read = 0
            before = chip.save()
            self._run_apart(STRIDE)
            if shared.pins.analog_read >> channel & 1:
                break
        else:
            return []
        paths: list[set[int]] = []
        for fraction in fractions:
            chip.restore(before)
            shared.wiring.analog[channel] = fraction
            chip.rewire()
            chip.forget_visits()
            self._run_apart(STRIDE + _AFTER_A_READING)
            paths.append(chip.visited())
        chip.restore(before)
        return paths

    def _run_apart(self, seconds: float) -> None:
        """With nothing reaching the circuit."""
        shared, stop = self._shared, Stop.TIME
        end = shared.cycle + round(seconds * self._board.hz)
        while shared.cycle < end and stop in _GOES_ON:
            stop = self._chip.run(end - shared.cycle)
            shared.log_length = shared.sent_length = 0
