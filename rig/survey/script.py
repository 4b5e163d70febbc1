"""Writes the body of a test while playing it, as pytest will, so that each golden is taken when there is a picture."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager

from rig.core.align import is_blank
from rig.core.capabilities import Restorable, required
from rig.core.screen import Screen
from rig.core.session import Session
from rig.core.snapshots import SavedObjects
from rig.core.target import Target
from rig.core.trace import NONE, Held
from rig.survey.toml_text import quoted

# In seconds of board time.
_STEADY = 0.1  # a picture that has lasted this long is no half-drawn one
_SETTLE = 0.4  # after which a picture is taken to be always moving
DARKNESS = 1.5
_ROUNDING = 1e-10


class Script:
    """`lines` is the body of the test, and `goldens` has what it will see."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.lines: list[str] = []
        self.goldens: dict[str, Screen] = {}
        self._held: Held = NONE
        self._waiting_since = self._tick_began = self._changed_at = session.seconds

    @contextmanager
    def trial(self) -> Iterator[None]:
        """All that is done in the block is undone at its end."""
        board = required(self.session.target, Restorable, "try input out").save()
        own = SavedObjects([self, self.session], shared=(Target,))
        yield
        board.restore()
        own.restore()

    def picture(self) -> Screen | None:
        seen = self.session.seen
        return seen.screen if seen.screen and not seen.dark and any(seen.screen.data) else None

    def hold(self, button: str) -> None:
        self._write(f"hold({quoted(button)})", new_paragraph=True)
        self._held = frozenset([button])

    def release(self) -> None:
        self._write("release()")
        self._held = NONE

    def set(self, name: str, value: float) -> None:
        self._write(f"set({quoted(name)}, {value})", new_paragraph=True)
        self.session.set(name, value)

    def wait(self, seconds: float) -> None:
        for waited in self._ticks():
            if waited >= seconds or math.isclose(waited, seconds):
                break

    def settle(self, darkness: float = DARKNESS) -> None:
        """Wait for a picture, and if possible for one that keeps still and is more than a background."""
        for waited in self._ticks():
            is_settled = self.session.seconds - self._changed_at >= _STEADY or waited >= _SETTLE
            if waited >= darkness or (is_settled and (picture := self.picture()) and not is_blank(picture)):
                break

    def golden(self, name: str) -> None:
        """Unless there is no picture, or it is that of the last golden, and so would test nothing new."""
        picture, last = self.picture(), next(reversed(self.goldens.values()), None)
        if picture and picture != last and not self.session.stopped:
            name = re.sub(r"[^\w-]", lambda sign: f"x{ord(sign[0]):x}", name.replace(".", "-"))  # it names a file
            self.goldens[name] = picture
            self._write(f"assert_golden({quoted(name)})")

    def write_wait(self) -> None:
        """`device.wait` rounds up to a whole tick, so any time within the last tick will do. Take the plainest."""
        since, self._waiting_since = self._waiting_since, self.session.seconds
        shortest, longest = self._tick_began - since + _ROUNDING, self.session.seconds - since
        if longest > 0:
            roundings = (math.floor((longest + _ROUNDING) * 10**digits) / 10**digits for digits in range(7))
            self.lines.append(f"device.wait({next((time for time in roundings if time > shortest), longest):.10g})")

    def _ticks(self) -> Iterator[float]:
        """The seconds that have gone by: at once, and then after each further tick."""
        session, start = self.session, self.session.seconds
        while not session.stopped:
            yield session.seconds - start
            before, self._tick_began = session.seen.screen, session.seconds
            session.hold(self._held, 1)
            if session.seen.screen != before:
                self._changed_at = session.seconds

    def _write(self, call: str, *, new_paragraph: bool = False) -> None:
        self.write_wait()
        if not self.session.stopped:
            self.lines += ["", f"device.{call}"] if new_paragraph and self.lines else [f"device.{call}"]
