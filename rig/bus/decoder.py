"""From a waveform file to screens."""

from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import chain, islice
from math import inf
from pathlib import Path

from rig.bus.feed import Feed
from rig.bus.protocols import Kind, Transfer
from rig.bus.sigrok import read_sigrok
from rig.bus.table import read_csv
from rig.bus.vcd import read_vcd
from rig.bus.wiring import decode, find_wiring, given_wiring
from rig.core import fields
from rig.core.errors import BadInput, CannotSee
from rig.core.screen import Screen
from rig.panels import PanelSpec, make_panel
from rig.panels.framer import PAUSE
from rig.panels.signals import Framing, commands_in

READERS = {".sr": read_sigrok, ".vcd": read_vcd, ".csv": read_csv, ".tsv": read_csv}
_SIZE_KEYS = ("width", "height", "columns", "rows", "tab", "layout")
_SET_UP_WITHIN = 100  # transfers


class BusCapture:
    """A logic analyser's waveform of one panel's bus. Iterate over it once, for each distinct screen.

    `channels` names the channels of some or all lines, as in {"scl": "D0"}. With `guess_size`, the glass is taken
    to be the one that the capture sets up.

    `notes` then says how it was read, and `warnings` says why its screens may not be what the panel showed.
    """

    def __init__(
        self, path: Path, spec: PanelSpec, channels: Mapping[str, str] | None = None, *, guess_size: bool = False
    ) -> None:
        self.notes: list[str] = []
        self.warnings: list[str] = []
        self._path, self._panel = path, make_panel(spec)
        self._guess_size = guess_size
        if spec.bus == "parallel":
            raise BadInput(f"{path}: a waveform is read from I2C or SPI, and this panel's bus is parallel")
        with fields.at(path):
            waves, self._waves = READERS[path.suffix.lower()](path).twice()
            self._wiring = wiring = find_wiring(waves, spec, given_wiring(channels or {}, waves.names))
        lines = ",".join(f"{line}={waves.names[at] or at}" for line, at in wiring.items() if line != "address")
        self.notes.append(f"read as I2C to 0x{wiring['address']:02X}" if "scl" in wiring else "read as SPI")
        self.notes[-1] += f" with the channels {lines}"
        if not waves.timed:
            self.warnings.append(
                "the file gives neither times nor a sample rate, so screens that end in a pause are lost"
            )

    def __iter__(self) -> Iterator[Screen]:
        with fields.at(self._path):
            screens = (screen for screen in self._screens() if screen.unreadable is None or not screen.unreadable.all())
            first = list(islice(screens, 2))
            if not first:
                reasons = filter(None, [self._panel.why_dark(), *self.warnings, *self.notes])
                raise CannotSee("; ".join(["the waveform holds no whole screen", *reasons]))
            if len(first) == 2 and first[0].unreadable is not None and first[1].unreadable is None:
                del first[0]  # the end of a screen that began before the waveform did
            yield from chain(first, screens)

    def _screens(self) -> Iterator[Screen]:
        address = self._wiring.get("address")
        transfers = (
            transfer
            for transfer in decode(self._waves.chunks(), self._wiring)
            if transfer.address == address or transfer.kind in (Kind.END, Kind.OPEN_END)
        )
        opening = list(islice(transfers, _SET_UP_WITHIN))
        feed = self._join(opening)
        panel, framer = feed.part.panel, feed.framer
        ended: deque[Screen] = deque()
        self._panel, framer.on_screen = panel, ended.append
        busy_until, damaged, unanswered, animated = opening[0].start, 0, 0, False
        in_parts = False  # whether the last screen was ended by a pause, rather than by filling the glass
        for transfer in chain(opening, transfers):
            framer.idle(transfer.start - busy_until)
            busy_until, paused = transfer.end, len(ended)
            feed.take(transfer)
            animated = animated or panel.animated
            if ended:
                in_parts = len(ended) == paused
            unanswered += bool(transfer.data) and not transfer.answered
            if transfer.kind is Kind.DAMAGED:
                damaged += 1
            elif transfer.kind is Kind.END:
                framer.finish()
            elif transfer.kind is Kind.OPEN_END:
                # A short pause ends any screen but a half-done sweep, from firmware that always fills the glass.
                framer.idle(inf if in_parts else PAUSE)
                framer.finish()
            self.warnings += [report for report in panel.unmodelled if report not in self.warnings]
            while ended:
                yield ended.popleft()

        if animated:
            self.warnings.append("the panel is scrolling or blinking by its own clock, which a waveform does not show")
        if damaged:
            self.warnings.append(f"{damaged} of the transfers lost or gained clock edges; sample faster")
        if unanswered:
            self.warnings.append(f"nothing acknowledged {unanswered} of the writes; check the panel's address")
        if framer.unfinished and panel.screen() != framer.screen:
            self.notes.append("the waveform ends in the middle of a screen, which is left out")

    def _join(self, opening: list[Transfer]) -> Feed:
        """The panel as it must have been when the waveform began."""
        panel = self._panel
        spec = replace(panel.spec, bus="i2c" if "scl" in self._wiring else "spi")
        if (framing := panel.buses.get(spec.bus)) is None:
            raise BadInput(f"the {panel.name} has no {spec.bus.upper()} bus, so --channels names the wrong lines")
        if self._guess_size and framing is Framing.LATCH:
            words = max(len(transfer.data) for transfer in opening) // 2
            spec = PanelSpec.parse({"type": spec.type, "turn": spec.turn, "chain": max(words, 1)})
        probe = Feed(spec, framing)
        for transfer in opening:
            probe.take(transfer)
        if self._guess_size and (told := panel.recognise(probe.part.heard)):
            given = {"type": spec.type, "bus": spec.bus, "turn": spec.turn, **spec.options}
            spec = PanelSpec.parse({key: told[key] for key in _SIZE_KEYS if key in told} | given)
        if (spec.width, spec.height) != (panel.spec.width, panel.spec.height):
            self.notes.append(f"the panel is set up as {spec.width}x{spec.height}, so it is taken to be that size")
        feed = Feed(spec, framing)
        from_power_on = bool(panel.set_up.search(commands_in(probe.part.heard)))
        feed.part.join(set_up=not from_power_on)
        if not from_power_on:
            self.notes.append("the panel's set-up is not in the waveform, so the usual one is assumed")
        return feed
