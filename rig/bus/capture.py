"""From a capture file to screens."""

from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import chain, islice
from math import inf
from pathlib import Path

from rig.bus.protocols import Kind, Transfer
from rig.bus.sigrok import read_sigrok
from rig.bus.table import read_csv
from rig.bus.vcd import read_vcd
from rig.bus.wiring import decode, find_wiring, given_wiring
from rig.core import fields
from rig.core.errors import CannotSee
from rig.core.screen import Screen
from rig.panels import Framer, Panel, PanelSpec, make_panel
from rig.panels.panel import Receiver

READERS = {".sr": read_sigrok, ".vcd": read_vcd, ".csv": read_csv, ".tsv": read_csv}
_SET_UP_WITHIN = 100  # transfers
_SIGNS_OF_32_ROWS = (b"\xa8\x1f", b"\xda\x02")


class BusCapture:
    """A logic analyser's capture of one panel's bus. Iterate over it once, for each distinct screen.

    `channels` names the channels of some or all lines, as in {"scl": "D0"}. With `guess_size`, an OLED that is set up
    as 128x32 is taken to be one.

    `notes` then says how it was read, and `doubts` says why its screens may not be what the panel showed.
    """

    def __init__(
        self, path: Path, spec: PanelSpec, channels: Mapping[str, str] | None = None, *, guess_size: bool = False
    ) -> None:
        self.notes: list[str] = []
        self.doubts: list[str] = []
        self._path, self._panel = path, make_panel(spec)
        self._guess_size = guess_size and spec.type != "st7789"
        with fields.at(path):
            self._waves = waves = READERS[path.suffix.lower()](path)
            self._wiring = wiring = find_wiring(waves, spec, given_wiring(channels or {}, waves.names))
        lines = ",".join(f"{line}={waves.names[at] or at}" for line, at in wiring.items() if line != "address")
        self.notes.append(f"read as I2C to 0x{wiring['address']:02X}" if "scl" in wiring else "read as SPI")
        self.notes[-1] += f" with the channels {lines}"
        if not waves.timed:
            self.doubts.append(
                "the file gives neither times nor a sample rate, so screens that end in a pause are lost"
            )

    def __iter__(self) -> Iterator[Screen]:
        with fields.at(self._path):
            screens = (screen for screen in self._screens() if screen.unreadable is None or not screen.unreadable.all())
            first = list(islice(screens, 2))
            if not first:
                reasons = filter(None, [self._panel.why_dark(), *self.doubts, *self.notes])
                raise CannotSee("; ".join(["the capture holds no whole screen", *reasons]))
            if len(first) == 2 and first[0].unreadable is not None and first[1].unreadable is None:
                del first[0]  # the end of a screen that began before the capture did
            yield from chain(first, screens)

    def _screens(self) -> Iterator[Screen]:
        address = self._wiring.get("address")
        transfers = (
            transfer
            for transfer in decode(self._waves.chunks(), self._wiring)
            if transfer.address == address or transfer.kind in (Kind.END, Kind.OPEN_END)
        )
        opening = list(islice(transfers, _SET_UP_WITHIN))
        panel = self._join(opening)
        ended: deque[Screen] = deque()
        framer = Framer(panel, ended.append)
        busy_until, damaged, unanswered = opening[0].start, 0, 0
        in_parts = False  # whether the last screen was ended by a pause, rather than by filling the glass
        for transfer in chain(opening, transfers):
            framer.idle(transfer.start - busy_until)
            busy_until, paused = transfer.end, len(ended)
            _deliver(transfer, framer)
            if ended:
                in_parts = len(ended) == paused
            unanswered += bool(transfer.data) and not transfer.answered
            if transfer.kind is Kind.DAMAGED:
                damaged += 1
                panel.lose_track()
            elif transfer.kind is Kind.END:
                framer.finish()
            elif transfer.kind is Kind.OPEN_END:
                # A short pause ends any screen but a half-done sweep, from firmware that always fills the glass.
                framer.idle(inf if in_parts else framer.pause)
                framer.finish()
            self.doubts += [report for report in panel.unmodelled if report not in self.doubts]
            while ended:
                yield ended.popleft()

        if damaged:
            self.doubts.append(f"{damaged} of the transfers lost or gained clock edges; sample faster")
        if unanswered:
            self.doubts.append(f"nothing acknowledged {unanswered} of the writes; check the panel's address")
        if framer.unfinished and panel.screen() != framer.screen:
            self.notes.append("the capture ends in the middle of a screen, which is left out")

    def _join(self, opening: list[Transfer]) -> Panel:
        """The panel as it must have been when the capture began."""
        heard = _Commands()
        for transfer in opening:
            _deliver(transfer, heard)
        if self._guess_size and all(sign in heard.commands for sign in _SIGNS_OF_32_ROWS):
            self._panel = make_panel(replace(self._panel.spec, height=32))
            self.notes.append("the panel is set up as 128x32, so it is taken to be that size")
        from_power_on = bool(self._panel.set_up.search(heard.commands))
        self._panel.join(set_up=not from_power_on)
        if not from_power_on:
            self.notes.append("the panel's set-up is not in the capture, so the usual one is assumed")
        return self._panel


class _Commands(Receiver):
    """Keeps only the commands."""

    commands = b""

    def command(self, data: bytes) -> None:
        self.commands += data

    def data(self, data: bytes) -> None:
        pass

    def reset(self) -> None:
        pass


def _deliver(transfer: Transfer, receiver: Receiver) -> None:
    match transfer.kind:
        case Kind.I2C:
            receiver.i2c(transfer.data)
        case Kind.COMMAND:
            receiver.command(transfer.data)
        case Kind.DATA:
            receiver.data(transfer.data)
        case Kind.RESET:
            receiver.reset()
