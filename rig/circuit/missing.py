"""Notices when the firmware calls on a part that is not there, and says what may be wrong."""

from collections import Counter
from collections.abc import Mapping, Sequence

from rig.boards import Board
from rig.circuit.part import Display, Part
from rig.circuit.wires import Pins, pins_in
from rig.core.errors import CannotRun

MOST_ADDRESSES = 8  # firmware that calls on more I2C addresses than this is listing them
PANEL_ADDRESSES = (0x3C, 0x3D, 0x27, 0x3F)  # OLEDs, and the backpacks of character LCDs

_PROBES = 2  # a driver that calls on an empty address more often than this is not just looking for its device
_ADD_OR_ALLOW = 'Add one under [parts] in rig.toml, or test the firmware without it by allow = ["missing-parts"]'


class MissingParts:
    """Of one boot. `on_i2c` has the parts by their addresses, and `allowed` lets a run go on without one."""

    def __init__(self, board: Board, displays: Sequence[Display], on_i2c: Mapping[int, Part], allowed: bool) -> None:
        self._board, self._displays, self._on_i2c, self._allowed = board, displays, on_i2c, allowed
        self.calls: Counter[int] = Counter()  # to each I2C address where nothing answered
        self.pins: Pins = 0  # where the firmware has asked a DHT for a reading, and nothing is
        self._read_from: int | None = None  # an address where the firmware relies on a part

    def note_call(self, address: int, *, reading: bool) -> None:
        self.calls[address] += 1
        if reading and self.calls[address] > 1 and address not in self._on_i2c:  # a scanner may read once
            self._read_from = address

    def check(self) -> None:
        if self.pins and not self._allowed:
            raise CannotRun(
                f"the firmware sends a start pulse on {self._pin_names()} and waits for an answer, as from "
                f"a DHT11 or DHT22, where there is no part. {_ADD_OR_ALLOW}"
            )
        if not self.calls:
            return
        if self._displays and not self._has_traffic() and any(self.calls[at] > _PROBES for at in PANEL_ADDRESSES):
            raise self.no_panel()
        if self._read_from is not None and not self._allowed:
            raise CannotRun(
                f"the firmware reads from I2C address {self._read_from:#04x}, where there is no part. {_ADD_OR_ALLOW}"
            )

    def no_panel(self) -> CannotRun:
        """Why the panels have been sent nothing."""
        panel = self._displays[0]
        wired = f"at I2C address {panel.address:#04x}" if panel.address else "on SPI" if panel.bus else "on its pins"
        if panel.address and self.calls[panel.address] and not panel.answers():
            return CannotRun(f"the firmware sent nothing to the panel {wired} but while holding it in reset")
        if called := [address for address, count in self.calls.items() if count]:
            address = max(called, key=lambda at: (at in PANEL_ADDRESSES, self.calls[at]))
            return CannotRun(
                f"the firmware writes to I2C address {address:#04x}, where no panel answers; "
                f"the panel is {wired}, which [panel] in rig.toml can change"
            )
        return CannotRun(f"the firmware sent nothing to the panel {wired}; check [panel] in rig.toml")

    def why_stuck(self) -> str | None:
        """Which I2C addresses firmware that is stuck may be waiting for."""
        answering = {address for address, part in self._on_i2c.items() if part.bus and part.answers()}
        absent = [at for at in self.calls if at not in answering]
        # A driver may try a device's other address, which differs in the lowest bit, before it finds the right one.
        missed = [f"{at:#04x}" for at in absent if at ^ 1 not in answering or not self._has_traffic()]
        if missed and len(absent) <= MOST_ADDRESSES:
            return f"nothing answers at I2C address {' or '.join(missed)}. If a part belongs there, add it to rig.toml"
        return None

    def notes(self) -> list[str]:
        absent = [f"{at:#04x}" for at, calls in sorted(self.calls.items()) if calls > _PROBES or at == self._read_from]
        notes = [f"nothing answers at I2C address {', '.join(absent)}"] if absent else []
        return [*notes, f"nothing answers on {self._pin_names()}"] if self.pins else notes

    def _has_traffic(self) -> bool:
        return any(display.has_traffic for display in self._displays)

    def _pin_names(self) -> str:
        return ", ".join(map(self._board.pin_name, pins_in(self.pins)))
