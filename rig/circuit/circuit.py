"""Routes what leaves the chip to the parts, and gathers what they show."""

from collections.abc import Iterable, Sequence
from functools import reduce
from operator import or_

from rig.boards import Bus
from rig.circuit.missing import MissingParts
from rig.circuit.part import Display, Part
from rig.circuit.rules import check_wiring
from rig.circuit.wires import Drive, PinModes, Pins, Wires
from rig.core.controls import Control
from rig.core.errors import unknown
from rig.core.screen import Screen, stacked
from rig.core.target import Sight
from rig.core.trace import Held


class Circuit:
    """A target reads the wiring from the attributes, tells it all that happens in order, and ends each tick."""

    def __init__(self, wires: Wires, parts: Sequence[Part], *, allow_missing: bool = False) -> None:
        check_wiring(wires.board, parts)
        self.wires, self.parts, self._allow_missing = wires, parts, allow_missing
        self.displays = [part for part in parts if isinstance(part, Display)]
        self.buses = list(dict.fromkeys(part.bus for part in parts if part.bus))
        self.selects = {bus: _union(part.selects for part in parts if part.bus == bus) for bus in self.buses}
        self.watched = _union(part.watched for part in parts)
        self.urgent = _union(part.urgent for part in parts)
        self.controls = _union(part.inputs for part in parts)
        self.pulls = _union(part.pull_ups for part in parts), _union(part.pull_downs for part in parts)
        self.switches, self.analog = wires.switches, wires.analog
        self._by_address = {part.address: part for part in parts if part.address is not None}
        self._on_spi = {bus: [part for part in parts if part.bus == bus] for bus in self.buses}
        self._watching = [part for part in parts if part.watched]
        self._clocked = [part for part in parts if type(part).advance is not Part.advance]
        self._checked = [part for part in parts if type(part).check is not Part.check]
        self._held: Held = frozenset()
        self.power_on()

    def power_on(self, time: float = 0, *, sliced: bool = False) -> None:
        """Start every part afresh, but for its values and what a battery keeps. `sliced`: ticks are slices of time."""
        wires = self.wires
        wires.now, wires.levels, wires.outputs = time, 0, 0
        wires.drives.clear()
        self.missing = MissingParts(wires.board, self.displays, self._by_address, self._allow_missing)
        self._screens: list[Screen] = []
        self._sight = Sight({})
        for display in self.displays:
            display.sliced = sliced
        for part in self.parts:
            part.power_on()
            part.apply()
            part.press(self._held)

    # What a person does.

    def press(self, held: Held) -> None:
        self._held = held
        for part in self.parts:
            part.press(held)

    def set(self, name: str, value: float) -> None:
        """`name` is one of `settable`."""
        owner, _, control = name.partition(".")
        part = self.part(owner)
        part.set(control or next(iter(part.controls)), value)

    def settable(self) -> dict[str, Control]:
        """A part with one control goes by its own name, and others as in "dht.humidity"."""
        return {
            part.name if len(part.controls) == 1 else f"{part.name}.{name}": control._replace(initial=part.values[name])
            for part in self.parts
            for name, control in part.controls.items()
        }

    def part(self, name: str) -> Part:
        for part in self.parts:
            if part.name == name:
                return part
        raise unknown("part", name, (part.name for part in self.parts))

    # What the chip does.

    @property
    def addresses(self) -> dict[int, Bus]:
        """Those that are acknowledged now, each with the bus that it is on."""
        return {address: part.bus for address, part in self._by_address.items() if part.bus and part.answers()}

    def pins_changed(self, time: float, levels: Pins, driven: Pins) -> None:
        wires = self.wires
        changed = (levels ^ wires.levels | driven ^ wires.outputs) & self.watched
        wires.now, wires.levels, wires.outputs = time, levels, driven
        for part in self._watching:
            if part.watched & changed:
                part.pins_changed(changed)

    def i2c_write(self, time: float, address: int, data: bytes, more: bool = False) -> None:
        self.wires.now = time
        self._by_address[address].i2c_write(data, more)

    def i2c_read(self, time: float, address: int, first: bool) -> int:
        self.wires.now = time
        return self._by_address[address].i2c_read(first)

    def i2c_unanswered(self, time: float, address: int, *, reading: bool = False) -> None:
        self.wires.now = time
        self.missing.note_call(address, reading=reading)

    def spi_write(self, time: float, bus: Bus, levels: Pins, data: bytes) -> None:
        """`levels` has those of the bus's `selects` that the chip is not pulling down."""
        wires, selects = self.wires, self.selects[bus]
        wires.now = time
        wires.levels = wires.levels & ~selects | levels & selects
        wires.outputs |= selects
        for part in self._on_spi[bus]:
            part.spi_write(data)

    def take_drives(self) -> list[Drive]:
        """What the parts have put on pins since the last call, in order of time."""
        drives, self.wires.drives = self.wires.drives, []
        return sorted(drives, key=lambda drive: drive.time)

    def advance(self, time: float) -> None:
        self.wires.now = time
        for part in self._clocked:
            part.advance()

    # What there is to see.

    def end_tick(self, time: float) -> Sight:
        """The view "bus", with the tick's events and flicker. While there is nothing new, it is the same object."""
        self.advance(time)
        sight, events, flicker = self._sight, self.wires.events, None
        screens = []
        for display in self.displays:
            screens.append(display.end_tick())
            flicker = flicker or display.flicker
        views, dark = sight.views, self.why_dark()
        if screens != self._screens and self.has_traffic:
            self._screens, views = screens, {"bus": stacked(screens)}
        if views is not sight.views or dark != sight.dark or events or flicker or sight.events or sight.flicker:
            self._sight = Sight(views, tuple(events), flicker=flicker, dark=dark)
            events.clear()
        return self._sight

    def screen(self) -> Screen:
        """What the panels show at this instant, one below another."""
        return stacked([display.screen() for display in self.displays])

    def text(self) -> list[str] | None:
        """The rows of its character panels, if it has any."""
        return [row for display in self.displays for row in display.text() or ()] or None

    @property
    def has_traffic(self) -> bool:
        """Whether any panel has been sent anything."""
        return any(display.has_traffic for display in self.displays)

    @property
    def panels_unused(self) -> bool:
        """Whether there are panels, and none has been sent anything."""
        return bool(self.displays) and not self.has_traffic

    def has_drawn(self) -> bool:
        return any(display.has_drawn() for display in self.displays)

    def why_dark(self) -> str | None:
        """Why no panel shows a picture, if none does."""
        reason = None
        for display in self.displays:
            if not (reason := display.why_dark()):
                break
        return reason

    # What may be wrong.

    def check(self) -> None:
        """Raise if what the parts show would not be so on a real board."""
        for part in self._checked:
            part.check()
        self.missing.check()

    def check_pins(self, modes: PinModes) -> None:
        """Raise DeviceFault if a button or the like would not work with the pins set up like this."""
        for part in self.parts:
            if part.inputs & modes.used:
                part.check_pins(modes)

    def notes(self) -> list[str]:
        return self.missing.notes() + [note for part in self.parts for note in part.notes()]


def _union(sets: Iterable[Pins]) -> Pins:
    return reduce(or_, sets, 0)
