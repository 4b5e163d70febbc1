"""What the `device` fixture gives a test."""

from pathlib import Path
from typing import Any

import pytest

from rig.core import fields
from rig.core.capabilities import HasEeprom, HasParts, required
from rig.core.errors import CannotRun, CannotSee
from rig.core.screen import Screen
from rig.core.trace import MAX_TICKS, NONE, Held, State, held_from, serial_bytes
from rig.plugin.outcome import plain_errors
from rig.plugin.run import DeviceRun


class Device:
    """A target under a test's control. Any tick that differs from the model fails the test there and then.

    def test_up_counts(device):
        device.press("up")
        device.assert_golden("one")
    """

    def __init__(self, item: pytest.Item, run: DeviceRun) -> None:
        self._item, self._run = item, run
        self._held: Held = NONE

    def reset(self, seed: int = 0, **settings: Any) -> None:
        """Start again from nothing, at tick 0. `eeprom`, `millis` and `values` are as in the `rig` marker."""
        self._run.restart(seed, settings)
        self._held = NONE

    def reboot(self) -> None:
        """Switch off and on, keeping EEPROM and the buttons that are held. The boot is the next tick."""
        with self._run.driving() as session:
            session.reboot(self._held)

    def hold(self, *buttons: str) -> None:
        """Hold these buttons too, from the next tick on."""
        self._held |= self._buttons(buttons)

    def release(self, *buttons: str) -> None:
        """Let go of these buttons, or of all of them."""
        self._held = self._held - self._buttons(buttons) if buttons else NONE

    def step(self, ticks: int = 1) -> None:
        """Run this many ticks, with the buttons that are held."""
        with self._run.driving() as session:
            session.hold(self._held, fields.whole(ticks, range(MAX_TICKS + 1), "ticks"))

    def press(self, *buttons: str, ticks: int = 1) -> None:
        """Hold buttons for `ticks`, then run one more tick without them, so that two presses are two."""
        before = self._held
        self.hold(*buttons)
        self.step(ticks)
        self._held = before
        self.step()

    def set(self, name: str, value: float) -> None:
        """Turn a knob, or give a sensor a value, from the next tick on."""
        with self._run.driving() as session:
            session.set(fields.name(name), value)

    def type(self, text: str | bytes) -> None:
        """Send text to the firmware's serial port, from the next tick on. No newline is added."""
        with self._run.driving() as session:
            session.send(serial_bytes(text) if isinstance(text, str) else bytes(text))

    def read(self, name: str) -> Any:
        """What a part shows now: whether an LED is lit, say."""
        with self._run.examining() as session:
            return required(session.target, HasParts, "read a part").read(fields.name(name))

    @property
    def tick(self) -> int:
        """The last one that was run."""
        return self._run.session.tick

    @property
    def screen(self) -> Screen:
        with self._run.driving() as session:
            if (screen := session.seen.screen) is None:
                raise CannotSee(f"the device has drawn nothing by tick {self.tick}")
            return screen

    @property
    def text(self) -> list[str]:
        """A character panel's rows."""
        with self._run.driving() as session:
            if (rows := required(session.target, HasParts, "read a panel's text").text()) is None:
                raise CannotRun("there is no character panel to read text from; use screen, or assert_golden")
            return rows

    @property
    def eeprom(self) -> bytes:
        """All of the chip's EEPROM, as it is now."""
        with self._run.examining() as session:
            return required(session.target, HasEeprom, "read EEPROM").eeprom()

    @property
    def log(self) -> str:
        """All that the device has printed."""
        self._run.examined = True
        return self._run.log

    @log.setter
    def log(self, text: str) -> None:
        self._run.log = text

    @property
    def events(self) -> list[tuple[int, str]]:
        """Sounds, alerts and the like, each with its tick."""
        self._run.examined = True
        return self._run.events

    @property
    def state(self) -> State:
        """The model's variables."""
        return self._run.session.state()

    def assert_golden(self, name: str | Path, *, dark: bool = False) -> None:
        """Compare every view of the screen with `goldens/<name>.png` beside the test, or with a path to a PNG.

        A panel that shows nothing fails, unless `dark` says that it should; and then one that shows a picture fails.
        """
        self._run.compare_golden(name, dark=dark)

    def _buttons(self, names: tuple[str, ...]) -> Held:
        with plain_errors(self._item):
            held = held_from(names, self.tick + 1)
            self._run.session.game.check_buttons(held, self.tick + 1)
        return held
