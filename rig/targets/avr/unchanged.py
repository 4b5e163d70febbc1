"""Firmware that knows nothing of the rig: its buttons' pins are pressed, and its screen is read off the bus."""

import codecs

from rig.core.errors import BadInput, CannotRun, DeviceLost, RigError
from rig.core.measurements import Measurements
from rig.core.screen import Screen
from rig.core.target import Origin, Sight, Target, Timing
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
    check_unread,
    last_words,
    refuse_settings,
    refuse_unwired_buttons,
    unread_notes,
)

# In seconds of board time.
IDLE_TICK = 0.01  # of firmware that has no passes to go by, since it has finished or waits for input
_BOOT_SLICE, _FRAME_GAP = 0.001, 0.0001  # between looks for the first frame, and the silence that ends it
_STRIDE = 0.25  # between chances for Ctrl-C, and looks for signs of life
_UNTIMED = (0, 0, 0, 0)  # a number of ticks, their cycles, and the most cycles in one of them: in all, and at work


class UnchangedFirmware(Searchable, Target):
    """docs/ticks.md says what a tick is."""

    def __init__(self, board: EmulatedBoard, project: Project, origin: Origin) -> None:
        self.board, self.origin, self._game = board, origin, project.game
        tick_ms = project.config.tick_ms
        self._slice = None if tick_ms is None else max(round(tick_ms * board.hz / 1000), 1)
        self._stride = round(_STRIDE * board.hz)
        self._shared = board.chip.shared
        self._shared.loop_ticks = self._slice is None
        self._liveness, self._presses = Liveness(board), Presses(board)
        self._sight = Sight({})
        self._error: RigError | None = None
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")  # a character may span two ticks
        self._timed = _UNTIMED  # the ticks since the last look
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

    def advance(self, held: Held, ticks: int) -> int:
        if self._error:
            raise self._error
        if held != self._held:
            self._press(held)
        board, before, shared = self.board, self._sight, self._shared
        board.is_still = False  # a test may have touched a part
        count, total, longest, busiest = self._timed
        ran, cycle, waited = 0, shared.cycle, shared.waited
        try:
            while ran < ticks and self._sight is before and not (ran and board.serial):
                self._tick(self._slice)
                length, wait = shared.cycle - cycle, shared.waited - waited
                ran, cycle, waited, total = ran + 1, cycle + length, waited + wait, total + length
                if length > longest:
                    longest = length
                if length - wait > busiest:
                    busiest = length - wait
        except RigError as error:
            if not ran:
                raise
            self._error = error  # it waits for the next call, so that the good ticks before it are counted
        self._timed = count + ran, total, longest, busiest
        return ran

    def look(self, expected: Screen | None = None) -> Sight:
        log, timing = self._decoder.decode(self.board.serial), None
        self.board.serial.clear()
        count, total, longest, busiest = self._timed
        if count:
            ms = 1000 / self.board.hz
            timing, self._timed = Timing(count, total * ms, longest * ms, busiest * ms), _UNTIMED
        return self._sight._replace(log=log, timing=timing)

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
        refuse_unwired_buttons(self.board.circuit, held)
        self._held = held
        self._presses.pressed |= held
        self.board.press(held)
        self._liveness.note_input()

    def _boot(self) -> None:
        """Run tick 0."""
        board, circuit = self.board, self.board.circuit
        self._liveness = Liveness(board)
        self._error, self._timed = None, _UNTIMED
        self._decoder.reset()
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
