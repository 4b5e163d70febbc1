"""Finds where each screen ends in a panel's traffic, so that half-written ones are not judged."""

from collections.abc import Callable

from rig.core.screen import Screen
from rig.panels.panel import Panel, Receiver

PAUSE = 0.005  # seconds of silence that end a screen
_SWEEP_PAUSE = 0.1  # the same while the glass is being filled row by row, as U8g2 draws between pages
_LARGE = 1 / 4  # of the glass
_ERASURES = 2  # how often a small area may be rewritten in one burst before that counts as a loop


class Framer(Receiver):
    """Stands in front of a panel. Give it the traffic, and tell it of silences with `idle`.

    A screen ends when all of the glass has been written, when the bus falls silent, or when writing goes back to where
    the screen began. `screen` is the last one that ended, and `on_screen` is called whenever that changes.
    """

    def __init__(self, panel: Panel, on_screen: Callable[[Screen], None] | None = None, pause: float = PAUSE) -> None:
        self.panel, self.pause = panel, pause
        self.screen = panel.screen()
        self.unfinished = False  # whether anything was sent since the last screen ended
        self._on_screen = on_screen
        self._origin: tuple[int, int] | None = None  # the earliest cell that this screen wrote
        self._cells = panel.fresh().size
        self._sent = 0  # bytes since the origin; while they are fewer than the cells, the glass cannot be full
        self._laps = 0
        self._held: list[Screen] = []  # screens at pauses in a sweep, which count only if it is never completed

    def command(self, data: bytes) -> None:
        self.panel.command(data)
        self.unfinished = True

    def reset(self) -> None:
        self.panel.reset()
        self.unfinished = True

    def data(self, data: bytes) -> None:
        panel, at = self.panel, 0
        while at < len(data):
            cursor = panel.cursor()
            if cursor is not None and (self._origin is None or cursor <= self._origin):
                self._begin(cursor)
            end = at + panel.room()
            panel.data(data[at:end])
            self._sent += min(end, len(data)) - at
            at, self.unfinished = end, True
            if self._sent >= self._cells and self._origin is not None and panel.fresh().all():
                self._held.clear()
                self._end()

    def idle(self, seconds: float) -> None:
        """Nothing has been on its way to the panel for this long. It may be told of one silence many times."""
        if seconds < self.pause:
            return
        self._laps = 0
        if seconds < _SWEEP_PAUSE and self._origin is not None and self._sweeping():
            self._held.append(self.panel.screen())
        elif self.unfinished:
            self._end()

    def finish(self) -> None:
        """The traffic is cut off here. A large window that was just filled is a screen; anything less is not."""
        if self._origin is not None and self.panel.cursor() == self._origin and self._sent >= _LARGE * self._cells:
            self._end()

    def _begin(self, cursor: tuple[int, int]) -> None:
        """Writing starts at, or goes back before, the earliest cell of this screen."""
        if cursor == self._origin:
            self._laps += 1
            if self._laps > _ERASURES or self.panel.fresh().mean() >= _LARGE:
                self._end()
        self._release()
        self.panel.age()
        self._origin, self._sent = cursor, 0

    def _sweeping(self) -> bool:
        fresh = self.panel.fresh()
        whole_rows = fresh.all(axis=1).sum()
        return bool(whole_rows and fresh.any(axis=1).sum() <= whole_rows + 1)

    def _end(self) -> None:
        self._held.append(self.panel.screen())
        self._release()
        self.panel.age()
        self._origin, self.unfinished = None, False

    def _release(self) -> None:
        for screen in self._held:
            if screen != self.screen:
                self.screen = screen
                if self._on_screen:
                    self._on_screen(screen)
        self._held.clear()
