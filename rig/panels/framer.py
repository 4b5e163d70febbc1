"""Finds where each screen ends in a panel's traffic, so that half-written ones are not judged."""

from collections.abc import Callable

import numpy as np

from rig.core.screen import Screen
from rig.panels.panel import Cursor, Panel
from rig.panels.ram import FRESH
from rig.panels.signals import COMMAND, DATA, Signal

PAUSE = 0.005  # seconds of silence that end a screen
_SWEEP_PAUSE = 0.1  # the same while the glass is being filled row by row, as U8g2 draws between pages
_STALE = 0.1  # seconds of drawing with no end, after which a person has long seen what is there
_LARGE = 1 / 4  # of the glass
_ERASURES = 2  # how often a small area may be rewritten in one burst before that counts as a loop
_CORNER = (0, 0)


class Framer:
    """Stands in front of a panel. Give it the traffic, and tell it of silences with `idle`.

    A screen ends when all of the glass has been written, when the bus falls silent, or when writing keeps going back
    to one place. `screen` is the last one that ended, and `on_screen` is called whenever that changes.
    """

    def __init__(self, panel: Panel, on_screen: Callable[[Screen], None] | None = None) -> None:
        self.panel, self.on_screen = panel, on_screen
        self.screen = panel.screen()
        self.unfinished = False  # whether anything was sent since the last screen ended
        self._began = 0.0  # when that was
        self._origin: Cursor | None = None  # the earliest cell that this screen wrote
        self._cells, self._shorter_side = panel.fresh().size, min(panel.fresh().shape)
        self._last_row = 0
        self._sent = 0  # bytes since the origin; while they are fewer than the cells, the glass cannot be full
        self._climbs = False  # whether whole rows are being written from the bottom up
        self._laps = 0  # returns to the origin with no pause
        self._returns: dict[Cursor, int] = {}  # to other cells of this screen
        self._fills = 0  # how often all of the glass has been written, with no pause since
        self._held: list[Screen] = []  # screens at pauses in a sweep, which count only if it is never completed

    def take(self, signal: Signal, data: bytes = b"") -> None:
        if signal is DATA:
            return self._write(data)
        if self._origin is not None and signal is COMMAND and self.panel.wipes(data):
            self._end()
        self._note_traffic()
        self.panel.take(signal, data)

    def idle(self, seconds: float) -> None:
        """Nothing has been on its way to the panel for this long. It may be told of one silence many times."""
        if seconds < PAUSE:
            return
        self._laps = self._fills = 0
        if seconds < _SWEEP_PAUSE and self._origin is not None and self._sweeping():
            self._held.append(self.panel.screen())
        elif self.unfinished:
            self._end()

    def look(self) -> Screen:
        """What a person sees now: `screen`, unless the panel's clock or drawing that never ends has left it behind."""
        panel = self.panel
        if not self.unfinished or (panel.now - self._began >= _STALE and not self._filling()):
            self._held.clear()
            self._show(panel.screen())
        return self.screen

    def finish(self) -> None:
        """The traffic is cut off here. A large window that was just filled is a screen; anything less is not."""
        if self._origin is not None and self.panel.cursor() == self._origin and self._sent >= _LARGE * self._cells:
            self._end()

    def _note_traffic(self) -> None:
        if not self.unfinished:
            self.unfinished, self._began = True, self.panel.now

    def _write(self, data: bytes) -> None:
        panel, at = self.panel, 0
        while at < len(data):
            if (cursor := panel.cursor()) is not None:
                if self._origin is None or (self._climbs and cursor[0] > self._origin[0]):
                    self._begin(cursor)
                elif cursor[0] == self._origin[0] - 1 and self._fills_upwards(self._origin[0]):
                    self._origin, self._climbs = cursor, True
                elif cursor <= self._origin:
                    self._begin(cursor)
                elif (cell := panel.cursor_cell()) is not None and panel.ram.stamps[cell] & FRESH:
                    self._return_to(cursor)
                self._last_row = cursor[0]
            self._note_traffic()
            piece = data[at : at + panel.room()]
            panel.data(piece)
            at += len(piece)
            self._sent += len(piece)
            if self._sent >= self._cells and self._origin is not None and self._is_full():
                self._held.clear()
                self._end()
                self._fills += 1

    def _begin(self, cursor: Cursor) -> None:
        """Writing starts at or before the earliest cell of this screen, or turns back from climbing."""
        if self._origin is not None and cursor >= self._origin:
            self._laps += 1
            if self._laps > _ERASURES or (cursor == self._origin and self.panel.fresh().mean() >= _LARGE):
                self._end()
        if self._origin is not None and cursor <= _CORNER and self._fills > 1:
            self._end()  # what a loop draws between one clearing of the glass and the next
        if self._origin is None or cursor <= _CORNER:
            self._began = self.panel.now
        self._release()
        self.panel.ram.unstamp(FRESH)
        self._origin, self._sent, self._climbs = cursor, 0, False

    def _return_to(self, cursor: Cursor) -> None:
        """Writing goes back to a later cell. If it keeps doing so, a loop has begun that leaves out the origin."""
        self._returns[cursor] = returns = self._returns.get(cursor, 0) + 1
        if returns > _ERASURES:
            self._end()
            self._begin(cursor)
            self._laps = returns

    def _fills_upwards(self, row: int) -> bool:
        """Whether this row, the origin's, is whole, and is the one that was written last."""
        if row != self._last_row or self._sent < self._shorter_side:
            return False
        fresh = self.panel.fresh()
        return 0 < row < len(fresh) and bool(fresh[row].all())

    def _is_full(self) -> bool:
        ram = self.panel.ram
        return ram.count(FRESH) == self._cells if len(ram.stamps) == self._cells else bool(self.panel.fresh().all())

    def _sweeping(self) -> bool:
        fresh = self.panel.fresh()
        whole_rows = fresh.all(axis=1).sum()
        return bool(whole_rows and fresh.any(axis=1).sum() <= whole_rows + 1)

    def _filling(self) -> bool:
        """Whether what is new is a block from one side of the glass to the other, as in a full update."""
        fresh = self.panel.fresh()
        if self._origin is None or not (fresh.all(axis=0).any() or fresh.all(axis=1).any()):
            return False
        rows, columns = np.flatnonzero(fresh.any(axis=1)), np.flatnonzero(fresh.any(axis=0))
        return bool(fresh[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1].mean() > 1 / 2)

    def _end(self) -> None:
        self._release()
        self._show(self.panel.screen())
        self._origin, self.unfinished = None, False
        self._returns.clear()

    def _release(self) -> None:
        for screen in self._held:
            self._show(screen)
        self._held.clear()

    def _show(self, screen: Screen) -> None:
        if screen is not self.screen and screen != self.screen:
            self.screen = screen
            if self.on_screen:
                self.on_screen(screen)
