"""Finds the panels, by listening to every pin and bus while the firmware starts."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import groupby
from operator import and_, or_

from rig.boards import Board, Bus
from rig.circuit import Part, Pins, Wires, mask, pins_in
from rig.circuit.missing import MOST_ADDRESSES
from rig.panels import PANELS, PanelSpec, make_display
from rig.panels.recognise import SpiEvent, recognise_i2c, recognise_parallel, recognise_spi
from rig.parts.ds1307 import Ds1307
from rig.survey.clocked import i2c_calls, spi_candidates
from rig.survey.draft import Table
from rig.survey.recording import Recording, Socket
from rig.survey.runner import Runner

_OLEDS = PANELS["ssd1306"].addresses
_BACKPACKS = (*range(0x20, 0x28), *range(0x38, 0x40))  # a PCF8574's addresses, and a PCF8574A's
_USUAL_ADDRESSES = (0x3C, 0x27)
_CLOCK_ADDRESS = Ds1307.address  # answered too, as firmware may go no further without its clock
_LONGEST, _AFTER_THE_START = 12.0, 3.0  # seconds of listening: in all, and once loop() runs or a button is read
_BUSIEST = 3.0  # seconds of work, as against waiting
_MOST_SPI_EVENTS = 20_000
_MOST_LCD_EVENTS = 10_000
_MOST_RESETS = 3  # pulses of a reset line
_LEAST_SHARE = 0.05  # of the times that a chip select or a D/C line is low, in which bytes are sent
_ROUNDS = 3


def find_panels(runner: Runner, board: Board) -> list[Table]:
    """As `[panel]` tables, with pins as numbers."""
    return _find(runner, board, pull_ups=0) or _find(runner, board, pull_ups=mask(range(len(board.pins))))


def pins_of(table: Table) -> Pins:
    return mask(table.get(key) for key in PANELS[table["type"]].pins)


def _find(runner: Runner, board: Board, pull_ups: Pins) -> list[Table]:
    """Listen again whenever the firmware turns out to call on an address or a bus that was not being listened to."""
    assert board.i2c and board.spi
    sockets, spi = dict.fromkeys((*_USUAL_ADDRESSES, _CLOCK_ADDRESS), board.i2c), [board.spi]
    for _ in range(_ROUNDS):
        recording = _listen(runner, board, sockets, spi, pull_ups)
        own = next((bus for bus in runner.buses() if bus.kind == "i2c"), board.i2c)
        calls = [
            (own, address) for address in recording.missing.calls if len(recording.missing.calls) <= MOST_ADDRESSES
        ]
        tables = _recognise(recording, sockets)
        calls += [] if tables else i2c_calls(recording)
        called = {address: bus for bus, address in reversed(calls) if address in (*_OLEDS, *_BACKPACKS)}
        called |= {address: own for address in sockets if own != board.i2c}
        more_spi = [bus for bus in runner.buses() if bus.kind == "spi" and bus not in spi]
        if called.items() <= sockets.items() and not more_spi:
            break
        sockets, spi = sockets | called, spi + more_spi
    return tables


def _listen(runner: Runner, board: Board, sockets: dict[int, Bus], spi: Sequence[Bus], pull_ups: Pins) -> Recording:
    wires = Wires(board, 0)
    parts: list[Part] = [Socket(wires, bus) for bus in spi]
    for address, bus in sockets.items():
        if address in _BACKPACKS and address not in _OLEDS:  # some drivers read from it, to learn how it is wired
            parts.append(make_display(PanelSpec("hd44780", address=address, name=f"lcd {address}"), wires))
            parts[-1].bus = bus
        else:
            parts.append(Socket(wires, bus, address))
    recording = Recording(wires, parts, watching=True, pull_ups=pull_ups)
    runner.start(recording)
    end, busy = _LONGEST, 0.0
    while not (runner.error or recording.is_full) and (stride := runner.stride()).time < end:
        if (busy := busy + stride.busy) > _BUSIEST:
            break
        if stride.passed or (stride.read and stride.time > _AFTER_THE_START):
            end = min(end, stride.time + _AFTER_THE_START)
    return recording


def _recognise(recording: Recording, sockets: dict[int, Bus]) -> list[Table]:
    board, tables, taken = recording.wires.board, [], 0
    for address, writes in recording.writes.items():
        if table := recognise_i2c(address, writes):
            tables.append(table | _unusual_pins(sockets[address], board))
            taken |= mask(sockets[address][1:])
    for bus, events in _spi_traffic(recording):
        if not taken >> bus.clock & 1 and (found := _on_spi(events[:_MOST_SPI_EVENTS])):
            tables += [table | _unusual_pins(bus, board) for table in found]
            taken |= reduce(or_, map(pins_of, found), mask(bus[1:]))
    highs = [high for high, _ in groupby(event.high & ~taken for event in recording.events)]
    lcd = recognise_parallel(highs[:_MOST_LCD_EVENTS])
    return [*tables, lcd] if lcd else tables


def _spi_traffic(recording: Recording) -> Iterator[tuple[Bus, list[SpiEvent]]]:
    for bus in dict.fromkeys(event.bus for event in recording.events if event.bus):
        moved = mask(recording.edges) & ~mask(bus[1:])
        yield bus, [SpiEvent(moved & ~event.low, event.data) for event in recording.events if event.bus in (bus, None)]
    yield from spi_candidates(recording)


def _strays(events: Sequence[SpiEvent]) -> Pins:
    """The pins that keep going low with no byte being sent. They belong to something else, such as a buzzer."""
    spells: Counter[int] = Counter()
    with_bytes: Counter[int] = Counter()
    levels, unused = reduce(or_, (event.levels for event in events), 0), 0
    for event in events:
        fell, levels = levels & ~event.levels, event.levels
        spells.update(pins_in(fell))
        unused = unused & ~levels | fell
        if event.data:
            with_bytes.update(pins_in(unused))
            unused = 0
    return mask(
        pin for pin, count in spells.items() if count > _MOST_RESETS and with_bytes[pin] <= 1 + count * _LEAST_SHARE
    )


def _on_spi(events: Sequence[SpiEvent]) -> list[Table]:
    """If no one pin is low for all the bytes, several parts may share the bus, each with its own chip select."""
    strays = _strays(events)
    events = [SpiEvent(event.levels & ~strays, event.data) for event in events]
    levels = [event.levels for event in events if event.data]
    whole = recognise_spi(events)
    if not levels or (whole and "cs" in whole):
        return [whole] if whole else []
    tables = []
    for pin in pins_in(reduce(or_, levels) & ~reduce(and_, levels)):
        table = recognise_spi([event for event in events if not (event.data and event.levels >> pin & 1)])
        if table and table.get("cs") == pin:
            tables.append(table)
    return tables or ([whole] if whole else [])


def _unusual_pins(bus: Bus, board: Board) -> Table:
    return {} if bus in (board.i2c, board.spi) else {"clock": bus.clock, "data": bus.data}
