"""Tells from a firmware's traffic since power-on which panel it drives, as a `[panel]` table with pins as numbers.

Each function returns None if the traffic is no known panel's. Keys that are as usual are left out.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import pairwise, permutations, product
from operator import and_, or_
from typing import NamedTuple

from rig.boards import BOARDS
from rig.circuit import Pins, Wires, mask, pins_in
from rig.panels.catalogue import PANELS
from rig.panels.hd44780 import HD44780
from rig.panels.max7219 import MAX7219, is_latched
from rig.panels.panel import Table
from rig.panels.signals import COMMAND, DATA, Traffic, commands_in
from rig.panels.spec import PanelSpec
from rig.panels.transports import control_bytes, latch, make_display

# Where one's set-up is much like another's, the one with more signs of its own is tried first.
_ORDER = ("st7735", "ili9341", "st7789", "pcd8544", "sh1106", "ssd1309", "ssd1306")
_BACKPACKS = (*range(0x20, 0x28), *range(0x38, 0x40))  # the addresses of a PCF8574 and a PCF8574A
_MOST_LEVELS = 5000  # enough for a set-up and a screenful
_SET_UP_BYTES = 16
_LCD_SET_UP = re.compile(rb"\x20[\x08\x0c-\x0f](\x01\x06|\x06\x01|\x01\x0c)|[\x28\x38][\x01\x06\x08]*[\x0c-\x0f]")


class SpiEvent(NamedTuple):
    """Some pin changed, or some bytes went out."""

    levels: Pins  # those that the chip is not pulling down
    data: bytes = b""


def recognise_i2c(address: int, writes: Sequence[bytes]) -> Table | None:
    """From the writes to one address, each without its address byte."""
    table = None
    if address in PANELS["ssd1306"].addresses:
        table = _first([signal for write in writes for signal in control_bytes.signals_in(write)], "i2c")
    if table is None and address in _BACKPACKS:
        part = make_display(PanelSpec.parse({"type": "hd44780"}), Wires(BOARDS["uno"], 0))
        part.power_on()
        for write in writes:
            part.i2c_write(write, False)
        table = _named("hd44780", HD44780.recognise(part.heard))
    return table and table | {"bus": "i2c", "address": address}


def recognise_spi(events: Sequence[SpiEvent]) -> Table | None:
    """From one bus. Its clock and data pins must be left out of `levels`, and a write must end when any pin changes."""
    writes = [event for event in events if event.data]
    if not writes:
        return None
    was_high, stays_high = (reduce(join, (write.levels for write in writes)) for join in (or_, and_))
    first = events.index(writes[0])
    # Chip select is low for every byte and rises between them. Reset is pulsed low before the first, and then left.
    selects = list(pins_in(reduce(or_, (event.levels for event in events[first:])) & ~was_high))
    selects.sort(key=lambda pin: -_changes([event.levels for event in events], pin))
    pulsed = ~reduce(and_, (event.levels for event in events[: first + 1])) & stays_high
    resets = [pin for pin in pins_in(pulsed) if not _changes([event.levels for event in events[first:]], pin)]
    pins = {"cs": selects[0]} if selects else {}
    for dc in pins_in(was_high & ~stays_high):
        if table := _first([(DATA if write.levels >> dc & 1 else COMMAND, write.data) for write in writes], "spi"):
            return table | {"bus": "spi", "dc": dc} | pins | ({"reset": resets[0]} if len(resets) == 1 else {})
    runs = [write.data for write in writes if is_latched(write.data)]
    if pins and 2 * len(runs) > len(writes):
        traffic = [signal for run in runs for signal in latch.signals_in(run)]
        if (table := _named("max7219", MAX7219.recognise(traffic))) is not None:
            return table | {"chain": Counter(map(len, runs)).most_common(1)[0][0] // 2} | pins
    return None


def recognise_parallel(levels: Sequence[Pins]) -> Table | None:
    """A character LCD, from the pins that the chip drives high after each change of any."""
    best, most = None, (0, 0)
    for enable in pins_in(reduce(or_, levels, 0)):
        strobed = [before & ~(1 << enable) for before, after in pairwise(levels) if (before & ~after) >> enable & 1]
        for pins in (*_lcd_wirings(strobed), *_wide_lcd_wirings(strobed)):
            traffic = _heard_by_lcd(levels, pins | {"enable": enable})
            letters = sum(signal is DATA and data.isalnum() for signal, data in traffic)
            table = _named("hd44780", HD44780.recognise(traffic))
            fit = (_changes(strobed, pins["rs"]), letters)  # a pin that merely stays high makes more letters than RS
            if table and letters and fit > most and _LCD_SET_UP.search(commands_in(traffic), 0, _SET_UP_BYTES):
                best, most = table | {"bus": "parallel", "enable": enable} | pins, fit
    return best


def _lcd_wirings(strobed: Sequence[Pins]) -> Iterator[dict[str, int]]:
    """Name the lines by the order in which they first rise, which is the same in all the usual set-ups.

    The halves are 3 and 2, and then 8 and C. RS, and RW if it is used, are low until after the set-up.
    """
    seen = reduce(and_, strobed, -1)
    risen: list[int] = []
    for levels in strobed:
        risen += pins_in(levels & ~seen)
        seen |= levels
    data, later = mask(risen[:4]), risen[4:8]
    # The chip lets go of the data lines while it reads.
    reads = [pin for pin in later if not any(levels & data for levels in strobed if levels >> pin & 1)]
    for low, high, rs in product(permutations(risen[:2]), permutations(risen[2:4]), later):
        pins = dict(zip(("d4", "d5", "d6", "d7", "rs"), (*low, *high, rs), strict=True))
        yield pins | dict(zip(["rw"], set(reads) - {rs}, strict=False))


def _wide_lcd_wirings(strobed: Sequence[Pins]) -> Iterator[dict[str, int]]:
    """Eight data lines are found only on neighbouring pins. The first command, 30 or 38, is on the middle ones."""
    first = next((levels for levels in strobed if levels), 0)
    moving = reduce(or_, strobed, 0) & ~reduce(and_, strobed, -1)
    for d4, step in product(pins_in(first), (1, -1)):
        data = [d4 + (bit - 4) * step for bit in range(8)]
        if min(data) >= 0 and first & mask(data) in (mask(data[4:6]), mask(data[3:6])):
            for rs in pins_in(moving & ~mask(data)):
                yield {"rs": rs} | {f"d{bit}": pin for bit, pin in enumerate(data)}


def _heard_by_lcd(levels: Sequence[Pins], pins: dict[str, int]) -> Traffic:
    wires = Wires(BOARDS["uno"], 0)
    part = make_display(PanelSpec("hd44780", bus="parallel", pins=pins), wires)
    part.power_on()
    wires.outputs = part.watched
    for seconds, wires.levels in enumerate(levels[:_MOST_LEVELS]):
        wires.now = seconds
        part.pins_changed(part.watched)
    return part.heard


def _first(traffic: Traffic, bus: str) -> Table | None:
    for kind in _ORDER:
        if bus in PANELS[kind].buses and (table := _named(kind, PANELS[kind].recognise(traffic))):
            return table
    return None


def _named(kind: str, table: Table | None) -> Table | None:
    return None if table is None else {"type": kind, **table}


def _changes(levels: Sequence[Pins], pin: int) -> int:
    return sum((before ^ after) >> pin & 1 for before, after in pairwise(levels))
