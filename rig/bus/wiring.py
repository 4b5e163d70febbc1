"""Works out which channel of a waveform is which line of the panel's bus."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice, pairwise, permutations, product

import numpy as np

from rig.bus.protocols import Kind, Transfer, decode_i2c, decode_spi
from rig.bus.waves import Chunk, Waves
from rig.core import fields
from rig.core.errors import BadInput, CannotSee, unknown
from rig.panels import PANELS, PanelSpec
from rig.panels.max7219 import is_latched
from rig.panels.signals import Framing

Wiring = dict[str, int]  # the channel of each line and, for I2C, the panel's "address"

I2C_LINES, SPI_LINES = ("scl", "sda"), ("clk", "mosi", "dc", "cs", "reset")
_LATCH_LINES = ("clk", "mosi", "cs")
# What people and modules call each line. Many SPI modules borrow the names of I2C.
_NAMES = {
    "scl": "scl|sck|clk|clock",
    "sda": "sda|data",
    "clk": "clk|sclk?|sck|clock",
    "mosi": "mosi|copi|sd[ai]|si|din|data",
    "dc": "dc|cd|rs",
    "cs": "n?cs[nb]?|n?ss|ce|sce|enable|load",
    "reset": "n?(reset|res|rst)[nb]?",
}
_WITH_DC = {kind: panel for kind, panel in PANELS.items() if panel.buses.get("spi") is Framing.DATA_COMMAND_PIN}
_WINDOW = 50_000  # rows looked at in one go
_MAX_EFFORT = 2000  # windows and wirings tried, before giving up
_COMMANDS_KEPT = 40  # enough for a whole set-up
_LEAST_CLOCK_EDGES = 64
_LEAST_LATCHES = 4
_BUSIEST = 12  # channels tried in a window


def given_wiring(lines: Mapping[str, str], names: Sequence[str]) -> Wiring:
    """The user gives a line's channel by its name, or by its place, counted from 0."""
    channels = {str(place): place for place in range(len(names))}
    channels.update((name.lower(), place) for place, name in enumerate(names) if name)
    given = {}
    for line, name in lines.items():
        line = fields.choice(line, _NAMES, "line in --channels")
        if fields.name(name) not in channels:
            raise unknown(f"channel for {line}", name, filter(None, names))
        given[line] = channels[fields.name(name)]
    if not (given.keys() <= set(I2C_LINES) or given.keys() <= set(SPI_LINES)):
        raise BadInput(f"--channels takes {', '.join(I2C_LINES)} for I2C, or {', '.join(SPI_LINES)} for SPI, not both")
    if len(set(given.values())) < len(given):
        raise BadInput("--channels gives one channel to two lines")
    return given


def decode(chunks: Iterable[Chunk], wiring: Wiring) -> Iterator[Transfer]:
    if "scl" in wiring:
        return decode_i2c(chunks, wiring["scl"], wiring["sda"])
    if "dc" not in wiring:  # a chain of shift registers: each move of LOAD ends a run, as one of D/C would
        return decode_spi(chunks, wiring["clk"], wiring["mosi"], wiring["cs"])
    return decode_spi(chunks, **wiring)


def find_wiring(waves: Waves, spec: PanelSpec, given: Wiring) -> Wiring:
    """The wiring under which the waveform first addresses this panel. Names are tried first, but must prove right."""
    buses = PANELS[spec.type].buses
    latches = buses.get("spi") is Framing.LATCH
    if given.keys() == set(_LATCH_LINES) if latches else given.keys() >= set(SPI_LINES[:3]):
        return given
    named = {line: at for line in _NAMES for at, name in enumerate(waves.names) if _is_called(line, name)}
    named = {line: at for line, at in named.items() if at not in given.values()} | given
    i2c = "i2c" in buses and given.keys() <= set(I2C_LINES)
    others: Counter[int] = Counter()
    other_panel = None
    effort = 0
    for window in _windows(waves):
        for fixed in (named, given) if named != given else (given,):
            if i2c and (wiring := window.i2c(fixed, spec, others)):
                return wiring
            if latches and (wiring := window.latch(fixed)):
                return wiring
            if given.keys() <= set(SPI_LINES) and (found := window.spi(fixed, spec)):
                if found[0] == spec.type:
                    return found[1]
                other_panel = found[0]
        if (effort := effort + 1 + window.tried) > _MAX_EFFORT:
            raise CannotSee(
                "no panel's traffic was found near the start: name the channels with --channels, or trim it"
            )
    message = f"no traffic to an {spec.type.upper()} was found on the channels {', '.join(filter(None, waves.names))}"
    if other_panel:
        raise CannotSee(f"{message}; it looks like an {other_panel.upper()}'s (--panel {other_panel})")
    if others:
        raise CannotSee(f"{message}; there are I2C writes to {', '.join(f'0x{at:02X}' for at in sorted(others))}")
    raise CannotSee(
        f"{message}; sample at four times the clock's rate or more, and capture SCL and SDA, or clock, MOSI and D/C"
    )


def _is_called(line: str, name: str) -> bool:
    return any(re.fullmatch(_NAMES[line], word) for word in re.findall("[a-z0-9]+", name.lower().replace("/", "")))


def _windows(waves: Waves) -> Iterator["_Window"]:
    for seconds, levels in waves.chunks(_WINDOW):
        for start in range(0, len(seconds), 2 * _WINDOW):
            rows = slice(start, start + 2 * _WINDOW)
            yield _Window(Chunk(seconds[rows], levels[rows]), waves.names)


class _Window:
    """A stretch of the waveform to try wirings on."""

    def __init__(self, chunk: Chunk, names: Sequence[str]) -> None:
        self._chunk, self.tried = chunk, 0
        edges = {at: np.flatnonzero(np.diff(chunk.line(at))) for at, name in enumerate(names) if name}
        busiest = sorted(edges, key=lambda at: -len(edges[at]))[:_BUSIEST]
        self._edges = {at: edges[at] for at in busiest if len(edges[at])}

    def i2c(self, fixed: Wiring, spec: PanelSpec, others: Counter[int]) -> Wiring | None:
        """`others` gathers the addresses that answered and are not the panel's."""
        usual = PANELS[spec.type].addresses
        addresses = (spec.address, *usual) if spec.address in usual else (spec.address,)
        for scl, sda in permutations(self._edges, 2):
            if (fixed.get("scl", scl), fixed.get("sda", sda)) != (scl, sda):
                continue
            clock, data = self._chunk.line(scl), self._edges[sda]
            if 8 * np.count_nonzero(clock[data] & clock[data + 1]) > len(self._edges[scl]):
                continue  # too many STARTs and STOPs for a byte to fit between them
            self.tried += 1
            writes = [write for write in decode_i2c([self._chunk], scl, sda) if write.address is not None]
            whole = [write for write in writes if write.kind is Kind.I2C and write.data]
            if 2 * len(whole) < sum(write.kind is Kind.DAMAGED for write in writes):
                continue
            for answered, address in product((True, False), addresses):
                if any((write.address, write.answered) == (address, answered) for write in whole):
                    return {"scl": scl, "sda": sda, "address": address}
            others.update(write.address for write in whole if write.answered and write.address)
        return None

    def spi(self, fixed: Wiring, spec: PanelSpec) -> tuple[str, Wiring] | None:
        """The wiring that makes most sense, and the type of panel that it makes sense to."""
        best, found = (1, False, False, 0), None
        for wiring in islice(self._spi_wirings(fixed), _MAX_EFFORT):
            self.tried += 1
            for kind, (sense, pixels) in self._sense(wiring).items():
                # A chip select that changes nothing here is kept, for other devices may speak later.
                if (rank := (sense, kind == spec.type, "cs" in wiring, pixels)) > best:
                    best, found = rank, (kind, wiring)
        return found

    def latch(self, fixed: Wiring) -> Wiring | None:
        """The first wiring under which most runs are words for a chain of MAX7219s."""
        for clk in self._edges:
            for mosi, cs in product(self._edges, self._framing(clk)):
                wiring = {"clk": clk, "mosi": mosi, "cs": cs}
                if len({clk, mosi, cs}) == len(wiring) and all(
                    fixed.get(at, wiring[at]) == wiring[at] for at in wiring
                ):
                    self.tried += 1
                    runs = [is_latched(transfer.data) for transfer in decode([self._chunk], wiring)]
                    if sum(runs) > max(_LEAST_LATCHES, len(runs) / 2):
                        return wiring
        return None

    def _spi_wirings(self, fixed: Wiring) -> Iterator[Wiring]:
        def tried(line: str, channels: Iterable[int | None]) -> Iterable[int | None]:
            return [fixed[line]] if line in fixed else channels

        for clk, edges in self._edges.items():
            if fixed.get("clk", clk) == clk and len(edges) >= _LEAST_CLOCK_EDGES:
                framing = self._framing(clk)
                others = tried("mosi", self._edges), tried("dc", framing), tried("cs", [None, *framing])
                for channels in product([clk], *others, tried("reset", [None])):
                    wiring = {line: at for line, at in zip(SPI_LINES, channels, strict=True) if at is not None}
                    if len(set(wiring.values())) == len(wiring):
                        yield wiring

    def _framing(self, clk: int) -> list[int]:
        """The channels that move between whole bytes of this clock, as D/C and chip select do."""
        clock = self._chunk.line(clk)
        rises = np.flatnonzero(clock[1:] > clock[:-1])
        framing = []
        for at, edges in self._edges.items():
            clocks = np.diff(np.searchsorted(rises, edges))
            is_clock = len(clocks) > 8 and not np.ptp(clocks)
            if not is_clock and np.count_nonzero(clocks % 8) <= 0.3 * np.count_nonzero(clocks):
                framing.append(at)
        return framing

    def _sense(self, wiring: Wiring) -> dict[str, tuple[int, int]]:
        """For each type of panel: how often it is addressed, less the garbled runs; and how much data follows."""
        addressed: dict[str, list[int]] = {kind: [] for kind in _WITH_DC}
        commands, garbled = b"", 0
        for transfer, following in pairwise(decode_spi([self._chunk], **wiring)):
            garbled += transfer.kind is Kind.DAMAGED
            if transfer.kind is Kind.COMMAND:
                commands = (commands + transfer.data)[-_COMMANDS_KEPT:]
                for kind, panel in _WITH_DC.items():
                    if following.kind is Kind.DATA and panel.addressing.search(commands):
                        addressed[kind].append(len(following.data))
        return {kind: (len(lengths) - garbled, sum(lengths)) for kind, lengths in addressed.items()}
