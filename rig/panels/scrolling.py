"""What an SSD1306 or SSD1309 does by its own clock (SSD1306 datasheet 1.1, sections 8.3 and 10.2).

Scrolling sideways moves RAM itself, which is why the datasheet says to write it again afterwards.
"""

from abc import abstractmethod
from enum import IntEnum
from typing import ClassVar, NamedTuple

import numpy as np

from rig.panels.oled import Op
from rig.panels.oled_rows import PAGES, ROWS
from rig.panels.ssd130x import COLUMNS, SSD130x

_OSCILLATOR_HZ = 370_000  # at the setting after a reset, which is 8 (table 13-1)
_HZ_A_SETTING = 24_000  # an estimate: the datasheet says only that it rises with the setting
_USUAL_CLOCK, _USUAL_PRECHARGE = 0x80, 0x22
_DRIVE_CLOCKS = 50  # in each row, after the two phases of pre-charge


class ScrollOp(IntEnum):
    RIGHT = 0x26
    LEFT = 0x27
    UP_AND_RIGHT = 0x29
    UP_AND_LEFT = 0x2A
    ONCE_RIGHT = 0x2C
    ONCE_LEFT = 0x2D
    STOP = 0x2E
    START = 0x2F
    AREA = 0xA3


_RIGHTWARDS = (ScrollOp.RIGHT, ScrollOp.UP_AND_RIGHT, ScrollOp.ONCE_RIGHT)


class Scroll(NamedTuple):
    """What one step does, and after how many frames."""

    right: int = 0
    up: int = 0
    pages: slice = slice(0)
    columns: slice = slice(None)
    frames: int = 5


class Scrolling(SSD130x):
    frames_a_step: ClassVar[tuple[int, ...]]  # by the interval's code

    def reset(self) -> None:
        super().reset()
        self._scroll, self._next_step_at, self.animated = Scroll(), 0.0, False
        self._clock, self._precharge, self._contrast = _USUAL_CLOCK, _USUAL_PRECHARGE, 0x7F

    def advance(self, now: float) -> None:
        self.now = now
        if self.animated and now >= self._next_step_at:
            steps = 1 + int((now - self._next_step_at) / self._step_seconds())
            self._next_step_at += steps * self._step_seconds()
            self._move(self._scroll, steps)

    def _run(self, code: int, arguments: bytes) -> None:
        if code < ScrollOp.RIGHT:
            super()._run(code, arguments)
        elif code in (ScrollOp.RIGHT, ScrollOp.LEFT, ScrollOp.UP_AND_RIGHT, ScrollOp.UP_AND_LEFT):
            self._scroll = self._read_scroll(code, arguments)
        elif code in (ScrollOp.ONCE_RIGHT, ScrollOp.ONCE_LEFT):
            self._move(self._read_scroll(code, arguments), 1)
        elif code == ScrollOp.START:
            self.animated, self._next_step_at = True, self.now + self._step_seconds()
        elif code == ScrollOp.STOP:
            self.animated = False
            self._restyle(self.look._replace(scrolled=0))
        elif code == ScrollOp.AREA:
            top = arguments[0] % ROWS
            self._restyle(self.look._replace(scroll_area=range(top, min(top + (arguments[1] & 127), ROWS))))
        elif code == Op.CLOCK:
            self._clock = arguments[0]
        elif code == Op.PRECHARGE:
            self._set_brightness(self._contrast, arguments[0])
        elif code == Op.CONTRAST:
            self._set_brightness(arguments[0], self._precharge)
        else:
            super()._run(code, arguments)

    def _set_brightness(self, contrast: int, precharge: int) -> None:
        """Contrast 0 drives no current (section 8.8). A long pre-charge still lights pixels dimly, as dim() expects."""
        self._contrast, self._precharge = contrast, precharge
        self._restyle(self.look._replace(faded=contrast == 0 and precharge >> 4 <= _USUAL_PRECHARGE >> 4))

    def _read_scroll(self, code: int, arguments: bytes) -> Scroll:
        is_diagonal = code in (ScrollOp.UP_AND_RIGHT, ScrollOp.UP_AND_LEFT)
        first, last = (column % COLUMNS for column in arguments[-2:])
        has_columns = len(arguments) > 5 and first < last
        return Scroll(
            right=0 if is_diagonal and not self._also_sideways(arguments) else 1 if code in _RIGHTWARDS else -1,
            up=arguments[4] % ROWS if is_diagonal else 0,
            pages=slice(arguments[1] % PAGES, arguments[3] % PAGES + 1),
            columns=slice(first, last + 1) if has_columns else slice(None),
            frames=self.frames_a_step[arguments[2] & 7],
        )

    @abstractmethod
    def _also_sideways(self, arguments: bytes) -> bool:
        """Whether a vertical scroll with these arguments moves sideways too."""

    def _step_seconds(self) -> float:
        hertz = _OSCILLATOR_HZ + _HZ_A_SETTING * ((self._clock >> 4) - (_USUAL_CLOCK >> 4))
        row_clocks = (self._precharge & 15) + (self._precharge >> 4) + _DRIVE_CLOCKS
        return self._scroll.frames * ((self._clock & 15) + 1) * row_clocks * self.look.multiplex / hertz

    def _move(self, scroll: Scroll, steps: int) -> None:
        for memory in (self.ram.cells, self.ram.stamps):
            area = np.frombuffer(memory, np.uint8).reshape(PAGES, COLUMNS)[scroll.pages, scroll.columns]
            area[:] = np.roll(area, scroll.right * steps, axis=1)
        if rows := len(self.look.scroll_area):
            self._restyle(self.look._replace(scrolled=(self.look.scrolled + scroll.up * steps) % rows))
        self._stale = True
