"""What the `device` fixture gives a test."""

import re
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Any, overload

import pytest

from rig.core import fields
from rig.core.capabilities import HasEeprom, HasParts, required
from rig.core.errors import BadInput, CannotRun, CannotSee
from rig.core.screen import Screen
from rig.core.trace import MAX_TICKS, NONE, Held, State, held_from, serial_bytes
from rig.plugin.outcome import plain_errors
from rig.plugin.run import DeviceRun
from rig.plugin.waiting import await_line, run_until

WAIT_SECONDS = 5
_SLOWEST_CLICK_SECONDS = 10  # the most that an encoder's `click_ms` can be


class Device:
    """A target under a test's control, as docs/pytest.md shows.

    Any tick that differs from the model fails the test there and then, as does a name or a value that the project's
    rig.toml does not know. A test gets one by asking for the `device` fixture::

        def test_menu(device):
            device.press("ok")
            device.assert_golden("menu")
    """

    def __init__(self, item: pytest.Item, run: DeviceRun) -> None:
        self._item, self._run = item, run
        self._held: Held = NONE
        self._held_since: dict[str, int] = {}  # the tick after which each was pressed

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
        held = self._buttons(buttons)
        self._held_since |= dict.fromkeys(held - self._held, self.tick)
        self._held |= held

    def release(self, *buttons: str) -> None:
        """Let go of these buttons, or of all of them."""
        self._keep_only(self._held - self._buttons(buttons) if buttons else NONE)

    def step(self, ticks: int = 1) -> None:
        """Run this many ticks, with the buttons that are held."""
        with self._run.driving() as session:
            session.hold(self._held, fields.whole(ticks, range(MAX_TICKS + 1), "ticks"))

    def press(self, *buttons: str, ticks: int = 1) -> None:
        """Hold buttons for `ticks`, then run one more tick without them, so that two presses are two."""
        before = self._held
        self.hold(*buttons)
        self.step(ticks)
        self._keep_only(before)
        self.step()

    def wait(self, seconds: float) -> None:
        """Run for this much of the board's time, rounded up to a whole tick."""
        run_until(self._run, self._held, lambda: False, seconds)

    @overload
    def wait_for(self, what: str | re.Pattern[str], seconds: float = ...) -> str: ...
    @overload
    def wait_for(self, what: Screen | Callable[[], object], seconds: float = ...) -> None: ...
    def wait_for(
        self, what: str | re.Pattern[str] | Screen | Callable[[], object], seconds: float = WAIT_SECONDS
    ) -> str | None:
        """Run until `what` happens, and fail the test if that takes more than `seconds` of the board's time.

        Text or a compiled pattern must be printed on the serial port, after the last such match; its whole line is
        returned. A screen must be shown. A function must return something true.
        """
        if isinstance(what, str | re.Pattern):
            return await_line(self._run, self._held, what, seconds)
        if isinstance(what, Screen):
            if not run_until(self._run, self._held, lambda: self._shows(what), seconds):
                self._run.give_up(f"the screen was not shown in {seconds:g} s", what)
            self._run.look()
        elif not run_until(self._run, self._held, what, seconds):
            self._run.give_up(f"what the test waited for did not happen in {seconds:g} s")
        return None

    def wait_for_golden(self, name: str | Path, seconds: float = WAIT_SECONDS) -> None:
        """Run until the panel shows this golden. A golden that is to be written is the screen after `seconds`.

        With `--update-goldens`, that is one which does not exist, or which never comes.
        """
        golden = self._run.goldens.stored(name)
        run_until(self._run, self._held, lambda: golden and self._shows(golden), seconds)
        self.assert_golden(name)

    def set(self, name: str, value: float | datetime) -> None:
        """Turn a knob or give a sensor a value, from the next tick on: `set("dht.temperature", 21.5)`."""
        with self._run.driving() as session:
            name = fields.name(name)
            session.set(name, session.game.check_value(name, value, session.tick + 1))

    def turn(self, name: str, clicks: int) -> None:
        """Turn a rotary encoder clockwise, or back if `clicks` is negative, and run until it has got there."""
        with self._run.driving() as session:
            parts, name = required(session.target, HasParts, "turn a part"), fields.name(name)
            if type(position := parts.read(name)) is not int:
                raise BadInput(f"{name!r} is not a rotary encoder; use set({name!r}, value)")
            goal = position + fields.typed(clicks, int, "clicks")
            session.set(name, goal)
        self.wait_for(lambda: parts.read(name) == goal, abs(clicks) * _SLOWEST_CLICK_SECONDS + WAIT_SECONDS)

    def type(self, text: str | bytes) -> None:
        """Send text to the firmware's serial port, from the next tick on. No newline is added."""
        with self._run.driving() as session:
            session.send(serial_bytes(text) if isinstance(text, str) else bytes(text))

    def read(self, name: str) -> Any:
        """What a part shows now: whether an LED is lit, say."""
        with self._run.examining() as session:
            parts = required(session.target, HasParts, "read a part")
            if isinstance(reading := parts.read(fields.name(name)), Screen):
                self._run.look(parts)
            return reading

    @property
    def tick(self) -> int:
        """The last one that was run."""
        return self._run.session.tick

    @property
    def screen(self) -> Screen:
        """What the device shows now. The test fails if it has drawn nothing yet."""
        with self._run.driving() as session:
            if (screen := session.seen.screen) is None:
                raise CannotSee(f"the device has drawn nothing by tick {self.tick}")
            self._run.look()
            return screen

    @property
    def text(self) -> list[str]:
        """A character panel's rows."""
        with self._run.driving() as session:
            parts = required(session.target, HasParts, "read a panel's text")
            if (rows := parts.text()) is None:
                raise CannotRun("there is no character panel to read text from; use screen, or assert_golden")
            self._run.look(parts)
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
        self._run.log, self._run.log_read = text, 0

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

    def _keep_only(self, held: Held) -> None:
        for button in sorted(self._held - held):
            if self._held_since[button] == self.tick:
                self._run.note(f"{button!r} was let go before any tick had run, so the firmware never saw it pressed")
        self._held = held

    def _shows(self, screen: Screen) -> bool:
        seen = self._run.session.seen
        return bool(seen.screen and not seen.dark and seen.screen.shows(screen))

    def _buttons(self, names: tuple[str, ...]) -> Held:
        with plain_errors(self._item):
            held = held_from(names, self.tick + 1)
            self._run.session.game.check_buttons(held, self.tick + 1)
        return held
