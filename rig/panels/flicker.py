"""Finds pixels that are the same before and after a tick, and visibly different in between.

A tick's traffic is only noted. If it wrote a cell twice or changed the panel's settings twice, it is played again on a
copy of the panel, and the glass is looked at as it goes.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rig.core.screen import Format, Screen
from rig.core.target import Flicker
from rig.panels.panel import Panel
from rig.panels.ram import THIS_TICK
from rig.panels.signals import DATA, Signal

VISIBLE = 0.02  # seconds: about two refreshes of a panel. A small area that is wrong for less is not seen
_MOST = 1 / 2  # of the glass or of the picture; a flash of so much is seen however short it is
_STEP = 0.004  # seconds between looks
_LOOKS_IN_A_FRAME = 8  # at least, however quickly it is sent
_MAX_BYTES = 16 << 20  # of a longer tick's traffic, only the end is kept
_ENTRY_BYTES = 100  # that Python takes for an entry of the log


class FlickerWatch:
    """With `erasures_only`, what a moving picture passes over does not count, for a tick may hold several frames."""

    def __init__(self, panel: Panel, *, erasures_only: bool) -> None:
        self._panel, self._erasures_only = panel, erasures_only
        self._cells = panel.fresh().size
        self._before: Panel | None = None
        self._log: list[tuple[float, Signal, bytes]] = []
        self._bytes = 0

    def note(self, time: float, signal: Signal, data: bytes) -> None:
        """Call before the panel takes it."""
        if self._before is None or self._bytes > _MAX_BYTES:
            self._panel.ram.unstamp(THIS_TICK)
            self._before, self._log, self._bytes = self._panel.copy(), [], 0
        self._log.append((time, signal, data))
        self._bytes += len(data) + _ENTRY_BYTES

    def end_tick(self) -> Flicker | None:
        before, after, self._before = self._before, self._panel, None
        if before is None:
            return None
        writes, most = after.ram.writes - before.ram.writes, _MOST * self._cells
        restyled = after.restyles - before.restyles > 1
        is_long = self._log[-1][0] - self._log[0][0] >= VISIBLE
        if not (is_long or restyled or writes > most):
            return None
        written = after.ram.count(THIS_TICK)
        if not (writes > written or restyled) or before.why_dark() or before.animated or after.animated:
            return None
        is_wide = writes > written >= most or (restyled and before.look == after.look)
        if not (is_wide or is_long):
            return None
        return self._play_again(before, is_wide)

    def _play_again(self, twin: Panel, is_wide: bool) -> Flicker | None:
        right = _pixels(self._panel.screen())
        steady = _pixels(twin.screen()) == right
        background = np.bincount(right[::7]).argmax()  # a sample of the pixels is enough
        flash = max(1, _MOST * np.count_nonzero(steady & (right != background))) if is_wide else np.inf
        wrong_for = np.zeros(len(right), np.float32)
        longest, most, worst, was_wrong = 0.0, 0, None, False
        for seconds in self._looks(twin):
            pixels = _pixels(twin.screen())
            wrong = steady & (pixels != right)
            count = int(np.count_nonzero(wrong))
            if count and self._erasures_only and twin.look == self._panel.look and (pixels[wrong] != background).any():
                count, wrong = 0, np.zeros_like(wrong)
            if count or was_wrong:
                wrong_for = (wrong_for + seconds) * wrong
                longest = max(longest, float(wrong_for.max()))
            was_wrong = count > 0
            seen = count if count >= flash else int(np.count_nonzero(wrong_for >= VISIBLE)) if count else 0
            if seen > most:
                most, worst = seen, twin.screen()
        return Flicker(worst, most, 1000 * longest) if worst else None

    def _looks(self, twin: Panel) -> Iterator[float]:
        """Play the log. Whenever the glass is worth a look, yield for how long it looks like that."""
        log, size = self._log, max(1, self._cells // _LOOKS_IN_A_FRAME)
        looked_at, writes, look = log[0][0], twin.ram.writes, twin.look
        for (time, signal, data), (following, _, _) in zip(log, [*log[1:], log[-1]], strict=True):
            step = size if signal is DATA else 1
            for at in range(0, max(len(data), 1), step):
                twin.take(signal, data[at : at + step])
                until = following if at + step >= len(data) else time
                if until - looked_at >= _STEP or twin.ram.writes - writes >= size or twin.look != look:
                    yield until - looked_at
                    looked_at, writes, look = until, twin.ram.writes, twin.look


def _pixels(screen: Screen) -> NDArray[Any]:
    return (
        screen.lit().view(np.uint8).ravel() if screen.format is Format.MONO else np.frombuffer(screen.data, np.uint16)
    )
