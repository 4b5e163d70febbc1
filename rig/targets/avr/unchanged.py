"""Firmware that knows nothing of the rig: its buttons' pins are pressed, and its screen is read off the bus."""

from collections.abc import Iterator

from rig.core.errors import BadInput, CannotRun, DeviceLost, RigError
from rig.core.measurements import Measurements
from rig.core.target import Origin, Timing
from rig.core.trace import NONE, Held, Settings
from rig.project.games import Project
from rig.targets.avr.backtrace import backtrace
from rig.targets.avr.board import EmulatedBoard
from rig.targets.avr.chip import Stop
from rig.targets.avr.crashes import crash
from rig.targets.avr.liveness import Liveness
from rig.targets.avr.presses import Presses
from rig.targets.avr.redrawing import judge_redrawing
from rig.targets.avr.searchable import Searchable
from rig.targets.unchanged import (
    LONGEST_BOOT,
    LONGEST_PASS,
    USE_SLICES,
    UnchangedTarget,
    check_unread,
    last_words,
    refuse_settings,
    unread_notes,
)

# In seconds of board time.
IDLE_TICK = 0.01  # of firmware that has no passes to go by, since it has finished or waits for input
_BOOT_SLICE, _FRAME_GAP = 0.001, 0.0001  # between looks for the first frame, and the silence that ends it
_STRIDE = 0.25  # between chances for Ctrl-C, and looks for signs of life


class UnchangedFirmware(Searchable, UnchangedTarget):
    def __init__(self, board: EmulatedBoard, project: Project, origin: Origin) -> None:
        super().__init__(board, project.game, origin)
        self.board = board
        tick_ms = project.config.tick_ms
        self._slice = None if tick_ms is None else max(round(tick_ms * board.hz / 1000), 1)
        self._stride = round(_STRIDE * board.hz)
        self._shared = board.chip.shared
        self._shared.loop_ticks = self._slice is None
        self._liveness, self._presses = Liveness(board), Presses(board)
        self.preload, self.eeprom, self.read, self.text = board.preload, board.eeprom, board.read, board.text

    def reset(self, seed: int, settings: Settings) -> None:
        refuse_settings(self._game, settings)
        self.board.power_on(seed, sliced=self._slice is not None)
        self.board.serial.clear()
        self._held, self._presses = NONE, Presses(self.board)
        self._boot()

    def reboot(self, held: Held) -> None:
        self._liveness.check(ending=True)
        self._presses.gather()
        self._press(held)
        self.board.reboot()
        self._boot()

    def set(self, name: str, value: float) -> None:
        self.board.set(name, value)
        self._liveness.note_input()

    def receive(self, data: bytes) -> None:
        if not self.board.chip.has_console:
            raise CannotRun(f"the {self.board.chip.record.title} has no serial port")
        if self.board.chip.send(data) < len(data):
            raise BadInput("more than 64 KB is waiting to reach the serial port; let some ticks pass in between")
        self._liveness.note_input()

    def check_run(self) -> None:
        self.board.check_run()
        self._liveness.check(ending=True)
        check_unread(self._presses.unread())

    def measurements(self) -> Measurements:
        return self.board.measurements()

    def notes(self) -> list[str]:
        notes = self.board.notes() + unread_notes(self._presses.unread())
        if (address := self._liveness.finished_at) is not None:
            notes.append(f"the firmware has finished, and idles {self.board.program.place(address)}")
        elif not (self._slice or self._shared.has_passes):
            notes.append("no loop() that returns was found in the binary, so ticks end at its waits")
        return notes

    def _press(self, held: Held) -> None:
        super()._press(held)
        self._presses.pressed |= held
        self._liveness.note_input()

    def _ticks(self, most: int) -> Iterator[tuple[int, int]]:
        """In cycles."""
        shared = self._shared
        cycle, waited = shared.cycle, shared.waited
        for _ in range(most):
            self._tick(self._slice)
            length, wait = shared.cycle - cycle, shared.waited - waited
            cycle, waited = cycle + length, waited + wait
            yield length, length - wait

    def _timing(self, count: int, total: int, longest: int, busiest: int) -> Timing:
        ms = 1000 / self.board.hz
        return Timing(count, total * ms, longest * ms, busiest * ms)

    def _boot(self) -> None:
        """Run tick 0."""
        board, circuit = self.board, self.board.circuit
        self._liveness = Liveness(board)
        self._forget_ticks()
        self._due = self._shared.cycle
        give_up = board.seconds + LONGEST_BOOT
        # On a board that sends frames from the start, slices are counted from just after the first frame.
        by_frame = bool(self._slice) and board.config.board.starts_blank and board.config.awaits_picture
        length = round(_BOOT_SLICE * board.hz) if by_frame else self._slice
        self._tick(length)
        events = self._sight.events
        awaits_picture = bool(circuit.displays) and board.config.awaits_picture
        while self._slice and awaits_picture and board.seconds < give_up and not self._has_started():
            self._tick(length)
            events += self._sight.events
        if events:
            self._sight = self._sight._replace(events=events)
        if awaits_picture and not circuit.has_traffic and not self._liveness.idle:
            self._liveness.check(ending=True)
            raise self._no_tick()

    def _has_started(self) -> bool:
        circuit = self.board.circuit
        if circuit.has_drawn() or (self._liveness.idle and circuit.has_traffic):
            return True
        paused = self._shared.cycle - self._shared.last_traffic > _FRAME_GAP * self.board.hz
        return self.board.config.board.starts_blank and paused and circuit.has_traffic and not self._sight.dark

    def _tick(self, length: int | None) -> None:
        board, shared, liveness = self.board, self._shared, self._liveness
        start = shared.cycle
        self._due = self._due + length if length else start + LONGEST_PASS * board.hz
        stop = Stop.TIME
        while stop is not Stop.TICK:
            idling = liveness.idle and not self._slice
            left = (start + round(IDLE_TICK * board.hz) if idling else self._due) - shared.cycle
            if left <= 0:
                if not (self._slice or idling):
                    raise self._no_tick()
                break
            stop = board.run(min(left, self._stride))
            if stop is Stop.WATCHDOG or stop is Stop.RESTART:
                self._restart(stop)
            elif stop is Stop.REDRAWN:
                judge_redrawing(board.chip)
            board.check()
            liveness.check()
        self._sight = board.end_tick()

    def _restart(self, stop: Stop) -> None:
        board = self.board
        if not board.config.restarts:
            raise crash(stop, board.chip, board.program)
        if stop is Stop.WATCHDOG:
            self._presses.gather()
            board.restart()
        board.circuit.wires.announce("restart")

    def _no_tick(self) -> RigError:
        circuit, printed = self.board.circuit, last_words(self.board.serial)
        if circuit.panels_unused:
            return CannotRun(f"{circuit.missing.no_panel()}{printed}")
        return DeviceLost(
            f"no tick ended in {LONGEST_PASS} s of board time, and the firmware is now "
            f"{self.board.program.place(self._shared.pc)}{printed}. {USE_SLICES}"
            f"{backtrace(self.board.chip, self.board.program, self._shared.pc)}"
        )
