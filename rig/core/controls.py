"""A value that a test can set, such as a knob's position or a sensor's temperature."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import NamedTuple

from rig.core.errors import BadInput


class Control(NamedTuple):
    """Something on a `Part` that a test can set: from `low` to `high`, and `initial` at the start.

    If all three are ints, it takes only whole numbers. Setting it to anything else raises a RigError of status 2.

    >>> Control(-40.0, 125.0, 20.0).check(21.5)
    21.5
    """

    low: float
    high: float
    initial: float
    travels: bool = False  # it passes through every value on its way, as an encoder does, so a far one is slow

    @property
    def is_whole(self) -> bool:
        return all(type(number) is int for number in (self.low, self.high, self.initial))

    def check(self, value: object) -> float:
        """The value, or BadInput if this control cannot take it. A date and time stands for its Unix time."""
        if isinstance(value, datetime):
            value = int(value.replace(tzinfo=UTC).timestamp())
        if isinstance(value, bool) or not isinstance(value, int | float) or not self.low <= value <= self.high:
            raise BadInput(f"{value!r:.40} is not a number from {self.low} to {self.high}")
        if self.is_whole and value != int(value):
            raise BadInput(f"{value} is not a whole number")
        return int(value) if self.is_whole else value


Controls = Mapping[str, Control]
