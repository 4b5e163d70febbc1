"""Finds the parts that the firmware plainly expects: a clock chip, a DHT, a keypad, a buzzer."""

import re
from itertools import pairwise
from statistics import median

from rig.circuit import Pins, mask, pins_in
from rig.circuit.missing import MOST_ADDRESSES
from rig.parts.dht import Dht11, Dht22
from rig.parts.ds1307 import Ds1307
from rig.parts.ds3231 import CONTROL, Ds3231
from rig.survey.draft import Draft, Table
from rig.survey.observation import Observation, observe
from rig.survey.recording import Recording
from rig.survey.runner import Runner

_LONGEST_DHT_START = 0.03  # seconds
_KEYPAD_SIDES, _LEAST_SCANS = range(3, 5), 5
_AUDIBLE = (30, 10_000)  # hertz
_PWM_HZ = (490.2, 976.6)  # of analogWrite()
_LEAST_PERIODS = 8


def add_parts(runner: Runner, draft: Draft, seen: Observation, source: str) -> Pins:
    """Returns the pins that they and the buses take."""
    if Ds1307.address in seen.recording.missing.calls and len(seen.recording.missing.calls) <= MOST_ADDRESSES:
        _add_clock(runner, draft)
    taken = mask(pin for bus in seen.recording.buses for pin in bus[1:])
    for pin in pins_in(mask(seen.recording.edges) & ~taken):
        if _add_dht(draft, seen, pin, source) or _add_buzzer(draft, seen.recording, pin):
            taken |= 1 << pin
    return taken | _add_keypad(draft, seen, taken)


def allow_missing(draft: Draft, recording: Recording) -> None:
    """Say which parts the firmware calls on in vain, and let it run without them."""
    called = [address for address in recording.missing.calls if address ^ 1 not in recording.addresses]
    absent = [address for address in called if len(called) <= MOST_ADDRESSES or address in recording.read_from]
    places = [f"I2C address {address:#04x}" for address in absent]
    places += map(draft.board.pin_name, pins_in(recording.missing.pins))
    if places and "allow" not in draft.top:
        where = ", ".join(places)
        draft.top["allow"] = [*draft.board.built_in.get("allow", ()), "missing-parts"]
        draft.comments["allow"] = f"nothing answers at {where}; docs/parts.md shows how to add a part"
        draft.remarks.append(
            f"The firmware calls on a part at {where}, which Tickrig does not know. "
            "It runs as it would with that part unplugged."
        )


def _add_clock(runner: Runner, draft: Draft) -> None:
    """Other chips have the same address, such as the MPU-6050. The registers that are asked for tell them apart."""
    beside = next((panel for panel in draft.panels if panel.get("bus") == "i2c"), {})
    bus: Table = {key: beside[key] for key in ("clock", "data") if key in beside}
    draft.parts["clock"] = {"type": "ds3231", **bus}
    recording = observe(runner, draft, 0.5).recording
    del draft.parts["clock"]
    registers = {write[0] for write in recording.writes[Ds1307.address] if write}
    if registers and max(registers) < Ds1307.size:
        kind = "ds3231" if CONTROL <= max(registers) < Ds3231.size else "ds1307"
        draft.add_part("clock", {"type": kind, **bus}, f"A {kind.upper()} clock chip, by the registers that are used.")


def _add_dht(draft: Draft, seen: Observation, pin: int, source: str) -> bool:
    """Its start pulse is a low of a millisecond or more, after which the firmware lets go of the pin and reads it."""
    lows = [end.time - start.time for start, end in seen.recording.low_spells(pin)]
    if not (lows and seen.read >> pin & 1 and Dht22.start_seconds <= median(lows) <= _LONGEST_DHT_START):
        return False
    named = set(re.findall(r"(?i)dht_?(11|22)", source))  # some libraries send a DHT22 the long pulse too
    kind = "dht11" if median(lows) >= Dht11.start_seconds and named != {"22"} else "dht22"
    name = draft.board.pin_name(pin)
    draft.add_part("dht", {"type": kind, "pin": name}, f"A {kind.upper()} on {name}, by its start pulse.")
    return True


def _add_keypad(draft: Draft, seen: Observation, taken: Pins) -> Pins:
    """Its columns are pulled low one at a time, over and over, while its rows are read."""
    recording = seen.recording
    scanned = [pin for pin, edges in recording.edges.items() if len(edges) >= 2 * _LEAST_SCANS]
    scanned = [pin for pin in scanned if not (taken | seen.read) >> pin & 1]
    lows = [event.low & mask(scanned) for event in recording.events[len(recording.events) // 2 :]]
    rows = list(pins_in(seen.read & seen.setup.pulled_up & recording.free & ~mask(recording.edges)))
    if len(scanned) not in _KEYPAD_SIDES or len(rows) < _KEYPAD_SIDES[0] or any(low & low - 1 for low in lows):
        return 0
    columns = sorted(scanned, key=lambda pin: recording.edges[pin][0])
    rows = sorted(rows, key=lambda row: min(abs(row - column) for column in columns))[: _KEYPAD_SIDES[-1]]
    rows.sort(reverse=columns[0] > columns[-1])
    table = {key: list(map(draft.board.pin_name, pins)) for key, pins in (("rows", rows), ("columns", columns))}
    draft.add_part("keypad", {"type": "keypad", **table}, "A keypad. Check the order of its rows, which does not show.")
    return mask([*rows, *columns])


def _add_buzzer(draft: Draft, recording: Recording, pin: int) -> bool:
    """It is sent a square wave of a steady, audible pitch, other than the one that dims an LED."""
    spells = recording.low_spells(pin)
    waves = [(after[0].time - fell.time, rose.time - fell.time) for (fell, rose), after in pairwise(spells)]
    pitches = [1 / period for period, low in waves if period and abs(low / period - 1 / 2) < 0.1]
    pitches = [hz for hz in pitches if _AUDIBLE[0] < hz < _AUDIBLE[1] and all(abs(hz - pwm) > 1 for pwm in _PWM_HZ)]
    if len(pitches) < max(_LEAST_PERIODS, len(waves) / 2):
        return False
    name = draft.board.pin_name(pin)
    draft.add_part("buzzer", {"type": "buzzer", "pin": name}, f"A buzzer on {name}, which is sent tones.")
    return True
