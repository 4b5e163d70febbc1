"""Plans a first test by playing it, as pytest will, so that each golden is taken when there is a picture."""

import math
import re
from collections.abc import Iterator

from rig.core.controls import Control
from rig.core.screen import Screen
from rig.core.session import Session
from rig.core.trace import NONE, Held
from rig.parts.ds1307 import TIME
from rig.survey.pace import Pace
from rig.survey.toml_text import quoted

# In seconds of board time.
_STEADY = 0.1  # a picture that has lasted this long is no half-drawn one
_SETTLE = 0.4  # after which a picture is taken to be always moving
_DARKNESS = 1.5
_FIRST_DARKNESS = 10.0
_LATER = 1.1
_SENSOR = 2.5  # firmware asks a DHT only every 2 s
_ROUNDING = 1e-10
_CLICKS = 2


class Rehearsal:
    """`lines` is the body of the test, and `goldens` has what it will see."""

    def __init__(self, session: Session, pace: Pace) -> None:
        self._session, self._pace = session, pace
        self.lines: list[str] = []
        self.goldens: dict[str, Screen] = {}
        self.unheeded: list[str] = []  # the inputs that changed nothing on the screen
        self._held: Held = NONE
        self._waiting_since = self._tick_began = self._changed_at = session.seconds

    def play(self) -> None:
        session, game = self._session, self._session.game
        self._golden("first-screen", darkness=_DARKNESS if game.buttons else _FIRST_DARKNESS)
        splash = 0 if self._pace.by_loop else self._pace.splash
        if splash > session.seconds:
            self._wait(splash - session.seconds)
            self._golden("started")
        for name in () if game.buttons else ("later", "later-still"):
            self._wait(_LATER)
            self._golden(name)
        heeded = [self._press(button, button) for button in game.buttons]
        # A button may have been passed over only because another had yet to start the game.
        last = max((at for at, changed in enumerate(heeded) if changed), default=0)
        for at, button in enumerate(game.buttons):
            if not (heeded[at] or (at < last and self._press(button, f"{button}-again"))):
                self.unheeded.append(button)
        for name, control in game.controls.items():
            self._set(name, control)
        if game.buttons:
            self._wait(_LATER)
            self._golden("later")
        self._write_wait()

    def _press(self, button: str, label: str) -> bool:
        """Say whether the screen changed."""
        before = self._picture()
        self._do(f"hold({quoted(button)})", new_paragraph=True)
        self._held = frozenset([button])
        self._wait(self._pace.hold)
        self._write_wait()
        held, place = self._picture(), len(self.lines)
        self._do("release()")
        self._held = NONE
        self._wait(self._pace.hold)
        self._golden(f"after-{label}")
        if held and held not in (before, self._picture()):
            self.lines.insert(place, self._assertion(f"holding-{label}", held))
        return before != held or before != self._picture()

    def _set(self, name: str, control: Control) -> None:
        if control.high == TIME.high or self._session.stopped:
            return
        if control.travels:
            value = control.initial + _CLICKS
        elif control.is_whole:
            value = control.low if control.initial == control.high else control.high
        else:
            value = round((control.initial + 3 * control.high) / 4, 1)
        self._do(f"set({quoted(name)}, {value})", new_paragraph=True)
        self._session.set(name, value)
        self._wait(_SENSOR if name.endswith(("temperature", "humidity")) else 2 * self._pace.hold)
        self._golden(f"after-{name}")

    def _golden(self, name: str, darkness: float = _DARKNESS) -> None:
        """Wait for a picture, and if possible for one that keeps still and is more than a background."""
        session = self._session
        for waited in self._ticks():
            is_settled = session.seconds - self._changed_at >= _STEADY or waited >= _SETTLE
            if is_settled and (picture := self._picture()) and not _is_one_colour(picture):
                break
            if waited >= darkness:
                break
        if (picture := self._picture()) and not session.stopped:
            self._write_wait()
            self.lines.append(self._assertion(name, picture))

    def _assertion(self, name: str, picture: Screen) -> str:
        """Names become file names, so any sign that might not do in one is spelt out."""
        name = re.sub(r"[^\w-]", lambda sign: f"x{ord(sign[0]):x}", name.replace(".", "-"))
        self.goldens[name] = picture
        return f"device.assert_golden({quoted(name)})"

    def _picture(self) -> Screen | None:
        seen = self._session.seen
        return seen.screen if seen.screen and not seen.dark and any(seen.screen.data) else None

    def _wait(self, seconds: float) -> None:
        for waited in self._ticks():
            if waited >= seconds or math.isclose(waited, seconds):
                break

    def _ticks(self) -> Iterator[float]:
        """The seconds that have gone by: at once, and then after each further tick."""
        session, start = self._session, self._session.seconds
        while not session.stopped:
            yield session.seconds - start
            before, self._tick_began = session.seen.screen, session.seconds
            session.hold(self._held, 1)
            if session.seen.screen != before:
                self._changed_at = session.seconds

    def _do(self, call: str, *, new_paragraph: bool = False) -> None:
        self._write_wait()
        if not self._session.stopped:
            self.lines += ["", f"device.{call}"] if new_paragraph and self.lines else [f"device.{call}"]

    def _write_wait(self) -> None:
        """`device.wait` rounds up to a whole tick, so any time within the last tick will do. Take the plainest."""
        since, self._waiting_since = self._waiting_since, self._session.seconds
        shortest, longest = self._tick_began - since + _ROUNDING, self._session.seconds - since
        if longest > 0:
            roundings = (math.floor((longest + _ROUNDING) * 10**digits) / 10**digits for digits in range(7))
            self.lines.append(f"device.wait({next((time for time in roundings if time > shortest), longest):.10g})")


def _is_one_colour(screen: Screen) -> bool:
    pixels = screen.rgb()
    return bool((pixels == pixels[0, 0]).all())
