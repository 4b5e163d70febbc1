"""A rotary encoder such as the KY-040: two contacts to ground that close in turn, and a button with the part's name."""

from collections import deque
from typing import ClassVar

from rig.circuit import Keys, PinModes, mask
from rig.core.controls import Control, Controls
from rig.parts.button import Button, check_contact

_FARTHEST = 10_000  # clicks from where it starts


class Encoder(Button):
    """Each click is a whole cycle: turning clockwise, `clk` closes, `dt` closes, `clk` opens, and `dt` opens."""

    controls: ClassVar[Controls] = {"position": Control(-_FARTHEST, _FARTHEST, 0, travels=True)}

    def connect(self, keys: Keys) -> None:
        self._clk, self._dt = keys.pin("clk"), keys.pin("dt")
        self._click_seconds = keys.number("click_ms", Control(0.1, 10_000, 40)) / 1000
        self.connect_contact(keys, keys.optional_pin("button"))
        contacts = mask([self._clk, self._dt])
        self.inputs |= contacts
        if keys.choice("module", ("ky-040", "bare"), "ky-040") == "ky-040":  # which has pull-ups on these two
            self.pull_ups |= contacts

    def power_on(self) -> None:
        super().power_on()
        self._aimed_at = self._reached = self.values["position"]
        self._clicks: deque[tuple[float, int]] = deque()  # those under way: when each will be over, and its direction

    def apply(self) -> None:
        clicks = int(self.values["position"] - self._aimed_at)
        self._aimed_at += clicks
        first, second = (self._clk, self._dt) if clicks > 0 else (self._dt, self._clk)
        now = self.wires.now
        start = max(self._clicks[-1][0] - now, 0) if self._clicks else 0
        for _ in range(abs(clicks)):
            for quarter, (pin, level) in enumerate(((first, False), (second, False), (first, None), (second, None))):
                self.wires.drive(pin, level, start + self._click_seconds * quarter / 4)
            start += self._click_seconds
            self._clicks.append((now + start, 1 if clicks > 0 else -1))

    def read(self) -> int:
        """Where it has got to."""
        while self._clicks and self._clicks[0][0] <= self.wires.now:
            self._reached += self._clicks.popleft()[1]
        return int(self._reached)

    def check_pins(self, modes: PinModes) -> None:
        super().check_pins(modes)
        for role in ("clk", "dt"):
            pin = self.pins[role]
            check_contact(self, pin, f"{self.wires.board.pin_name(pin)}, the {role} of {self.name!r},", modes)
