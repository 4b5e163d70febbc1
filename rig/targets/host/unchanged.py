"""A host build of a sketch that knows nothing of the rig: its pins are pressed, and its screen is read off the bus."""

from collections.abc import Iterator

from rig.circuit.presses import Unread, unread_buttons
from rig.core.errors import CannotRun
from rig.core.target import Origin, Timing
from rig.core.trace import NONE, Held, Settings
from rig.project.games import Project
from rig.targets.host.board import HostBoard
from rig.targets.host.records import MS, SECOND
from rig.targets.host.searchable import Searchable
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


class UnchangedSketch(Searchable, UnchangedTarget):
    def __init__(self, board: HostBoard, project: Project, origin: Origin) -> None:
        super().__init__(board, project.game, origin)
        self.board, self._pressed = board, NONE
        self._booted_at = self._tick_start = 0
        self.preload, self.set, self.receive = board.preload, board.set, board.receive
        self.eeprom, self.read, self.text = board.eeprom, board.read, board.text

    def reset(self, seed: int, settings: Settings) -> None:
        refuse_settings(self._game, settings)
        self.board.power_on(seed)
        self._held = self._pressed = NONE
        self._boot()

    def reboot(self, held: Held) -> None:
        self._press(held)
        self.board.reboot()
        self._boot()

    def check_run(self) -> None:
        check_unread(self._unread())
        if self.board.config.awaits_picture:
            self._check_panel()
        self.board.check_run()
        if self._has_never_started() and self.board.liveness.trouble():
            self._look_ahead()

    def notes(self) -> list[str]:
        notes = self.board.notes() + unread_notes(self._unread())
        if self.board.config.sounds:
            notes.append("`sounds` in rig.toml were not checked, since only a sketch with RigLink announces them")
        return notes

    def close(self) -> None:
        self.board.close()

    def _look_ahead(self) -> None:
        """A short run must not pass where a longer one would find setup() stuck. The run itself is left as it is."""
        snapshot = self.save()
        try:
            while self._has_never_started() and self.board.liveness.trouble():
                self._tick(1)
        finally:
            snapshot.restore()

    def _has_never_started(self) -> bool:
        board = self.board
        return board.liveness.in_setup and not board.harness.read & board.circuit.controls

    def _unread(self) -> list[Unread]:
        harness = self.board.harness
        used, modes = harness.read, harness.modes
        return [*unread_buttons(harness.circuit, self._pressed, used, modes.used & ~modes.outputs, modes.pulled_up)]

    def _press(self, held: Held) -> None:
        super()._press(held)
        self._pressed |= held

    def _ticks(self, most: int) -> Iterator[tuple[int, int]]:
        """In nanoseconds. Code takes no time here."""
        for ran in range(most):
            yield self._tick(most - ran), 0

    def _timing(self, count: int, total: int, longest: int, busiest: int) -> Timing | None:
        return None if self.board.pass_time else Timing(count, total / MS, longest / MS, None)

    def _boot(self) -> None:
        """Run tick 0."""
        board, circuit = self.board, self.board.circuit
        self._forget_ticks()
        self._booted_at = self._tick_start = board.now
        self._tick(1)
        events, awaits_picture = self._sight.events, bool(circuit.displays) and board.config.awaits_picture
        while board.slice and awaits_picture and not circuit.has_drawn() and not self._has_had_time_to_boot():
            self._tick(1)
            events += self._sight.events
        if events:
            self._sight = self._sight._replace(events=events)
        if awaits_picture and board.slice:
            self._check_panel()

    def _check_panel(self) -> None:
        """A task may start the panel only after setup() has returned, so tick 0 of a loop is too soon to ask."""
        board = self.board
        if board.circuit.panels_unused:
            board.harness.check_buses()
            raise CannotRun(f"{board.circuit.missing.no_panel()}{last_words(board.serial)}")

    def _has_had_time_to_boot(self) -> bool:
        return self.board.now - self._booted_at >= LONGEST_BOOT * SECOND

    def _tick(self, ticks: int) -> int:
        """Run one tick, of so many that are wanted. Returns how long it took."""
        board, start = self.board, self._tick_start
        limit = start + LONGEST_PASS * SECOND + board.slice
        while not board.run(ticks, limit):
            if board.now >= limit:
                board.give_up(
                    board.liveness.trouble() or f"no tick ended in {LONGEST_PASS} s of board time. {USE_SLICES}"
                )
        self._tick_start = board.now
        self._sight = board.end_tick()
        board.circuit.check()
        if not self._sight.views:
            board.harness.check_buses()
        if self._has_never_started() and self._has_had_time_to_boot() and (trouble := board.liveness.trouble()):
            board.give_up(trouble)
        return board.now - start
