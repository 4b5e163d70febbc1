"""Firmware that knows nothing of the rig: its buttons' pins are pressed, and its screen is read off the bus."""

from rig.core.errors import CannotRun, DeviceLost, RigError
from rig.core.screen import Screen
from rig.core.target import Origin, Sight, Target
from rig.core.trace import NONE, Held, Settings
from rig.project.games import Project
from rig.targets.avr.board import Board
from rig.targets.avr.chip import HZ, Stop

LONGEST_PASS = 30  # seconds of board time
LONGEST_BOOT = 10

_QUOTED = 200  # characters
_STRIDE = HZ // 4  # cycles between chances for Ctrl-C


class UnchangedFirmware(Target):
    """docs/own-firmware.md says what a tick is."""

    def __init__(self, board: Board, project: Project, origin: Origin) -> None:
        self.board, self.origin, self._game = board, origin, project.game
        tick_ms = project.config.tick_ms
        self._slice = None if tick_ms is None else max(round(tick_ms * HZ / 1000), 1)
        self._shared = board.chip.shared
        self._shared.loop_ticks = self._slice is None

    def reset(self, seed: int, settings: Settings) -> None:
        if changed := [name for name, value in settings.items() if value != self._game.defaults.get(name)]:
            raise CannotRun(
                f"this firmware has no RigLink, so the setting {changed[0]!r} cannot reach it: "
                "it can only play traces with default settings"
            )
        board = self.board
        board.power_on(seed, framed=self._slice is not None)
        board.serial.clear()
        self._held = NONE
        self._error: RigError | None = None
        self._screen: Screen | None = None
        self._due = self._shared.cycle
        give_up = board.seconds + LONGEST_BOOT
        self._tick()
        while self._slice and board.seconds < give_up and not board.has_drawn:
            self._tick()
        if not board.panel_bytes:
            raise self._no_tick()

    def advance(self, held: Held, ticks: int) -> int:
        if self._error:
            raise self._error
        if held != self._held:
            if not self.board.config.buttons:
                raise CannotRun("the buttons' pins are not known: list them under [buttons] in rig.toml")
            self._held = held
            self.board.press(held)
        screen = self._screen
        for ran in range(ticks):
            try:
                self._tick()
            except RigError as error:
                if not ran:
                    raise
                self._error = error  # it waits for the next call, so that the good ticks before it are counted
                return ran
            if self._screen is not screen or self.board.serial:
                break
        return ran + 1

    def look(self, expected: Screen | None = None) -> Sight:
        log = self.board.serial.decode(errors="replace")
        self.board.serial.clear()
        return Sight({} if self._screen is None else {"bus": self._screen}, log=log)

    def notes(self) -> list[str]:
        notes = self.board.notes()
        if not (self._slice or self._shared.has_passes):
            notes.append("no loop() that returns was found in the binary, so ticks end at its waits")
        return notes

    def _tick(self) -> None:
        board, shared = self.board, self._shared
        self._due = self._due + self._slice if self._slice else shared.cycle + LONGEST_PASS * HZ
        stop: int = Stop.TIME
        while stop != Stop.TICK and (left := self._due - shared.cycle) > 0:
            stop = board.run(min(left, _STRIDE))
            if stop == Stop.WATCHDOG:
                raise DeviceLost(f"the watchdog reset the board {board.program.place(shared.pc)}")
            board.check()
        if board.framer:
            board.framer.idle((shared.cycle - shared.last_traffic) / HZ)
        elif stop != Stop.TICK:
            raise self._no_tick()
        if board.panel_bytes:
            self._screen = board.framer.screen if board.framer else board.panel.screen()

    def _no_tick(self) -> RigError:
        printed = self.board.serial.decode(errors="replace").strip().splitlines()
        last_words = f". It last printed {printed[-1][:_QUOTED]!r}" if printed else ""
        if not self.board.panel_bytes:
            return CannotRun(f"{self.board.no_panel()}{last_words}")
        return DeviceLost(
            f"no tick ended in {LONGEST_PASS} s of board time, and the firmware is now "
            f"{self.board.program.place(self._shared.pc)}{last_words}. If it is not stuck, "
            'give it fixed slices of time with tick = "20 ms" in rig.toml'
        )
