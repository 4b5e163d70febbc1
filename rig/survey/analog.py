"""Finds what is on each analog input that is read: a seed, a resistor ladder, a joystick or a potentiometer."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter

from rig.circuit import Pins, pins_in
from rig.parts.ladder import STEPS, fraction_for
from rig.survey.buttons import more_responsive
from rig.survey.draft import Draft
from rig.survey.observation import Observation, observe
from rig.survey.runner import Runner

_TOP, _MIDDLE = STEPS - 1, STEPS // 2
_READINGS = (*range(0, STEPS, 32), _TOP)
_SEED_SECONDS = 0.1  # an input that is read for no longer than this, and never again, is a source of noise
_GAP = 2  # of those readings
_LADDER_BANDS = range(4, 11)
_ANALOG_READ = re.compile(r"(?:\b(\w+)\s*=\s*)?analogRead\s*\(([^()]*)")  # where a reading is kept, and its pin
_JOYSTICK = re.compile(r"joy|stick|vr_?[xy]", re.IGNORECASE)
# The LCD keypad shield, as DFRobot's schematic has it.
_SHIELD_PINS = {"rs": "D8", "enable": "D9", "d4": "D4", "d5": "D5", "d6": "D6", "d7": "D7"}
_SHIELD_KEYS = {"right": 0, "up": 144, "down": 329, "left": 505, "select": 741}

Band = tuple[int, ...]


def add_analog(runner: Runner, draft: Draft, seen: Observation, taken: Pins, source: str) -> None:
    known = {pin for part in seen.recording.parts for pin in part.pins.values()}
    for pin in pins_in(seen.converted & ~taken):
        name = draft.board.pin_name(pin)
        times = [stride.time for stride in seen.strides if stride.converted >> pin & 1]
        is_seed = times[-1] - times[0] <= _SEED_SECONDS
        if not is_seed and draft.analog.get(name) == "seed":
            del draft.analog[name]
        elif pin in known or draft.name_of(pin) in draft.parts:
            continue
        if is_seed:
            draft.analog[name] = "seed"
            draft.comments[f"analog.{name}"] = "it is read only once, as for randomSeed()"
        elif name == "A0" and any(_SHIELD_PINS.items() <= panel.items() for panel in draft.panels):
            _add_shield(draft, list(_bands(runner, draft, pin)))
        else:
            _add_control(runner, draft, pin, source)


def _bands(runner: Runner, draft: Draft, pin: int) -> dict[Band, int]:
    """Neighbouring readings that the firmware treats alike, with how many instructions only they lead to.

    A narrow band with no code of its own is left out: it is a gap between two that the firmware looks for.
    """
    observe(runner, draft, 0)
    paths = runner.paths(pin, [fraction_for(reading) for reading in _READINGS])
    groups = groupby(zip(paths, _READINGS, strict=False), key=itemgetter(0))
    code = {tuple(reading for _, reading in group): path for path, group in groups}
    users = Counter(address for path in code.values() for address in path)
    own = {band: sum(users[address] == 1 for address in path) for band, path in code.items()}
    return {band: count for band, count in own.items() if count or len(band) > _GAP or {0, _TOP} & {*band}}


def _add_control(runner: Runner, draft: Draft, pin: int, source: str) -> None:
    own_code = _bands(runner, draft, pin)
    bands, name, own = list(own_code), draft.board.pin_name(pin), draft.name_of(pin)
    middle = next((band for band in bands if _MIDDLE in band), ())
    has_two_ends = len(bands) == 3 and middle is bands[1] and all(len(band) > 1 for band in bands)
    axes = sum(at_rest == _MIDDLE for at_rest in draft.analog.values())
    named = {pin for variable, pin in _ANALOG_READ.findall(source) if _JOYSTICK.search(f"{variable} {pin}")}
    if has_two_ends or axes < len(named):
        _add_keys(draft, name, {f"{own}-low": 0, f"{own}-high": _TOP}, _MIDDLE)
        draft.remarks.append(f"One direction of a joystick on {name}, with a button for each end.")
    elif len(bands) in _LADDER_BANDS and _LADDER_BANDS[0] <= sum(len(band) > 1 for band in bands) >= len(bands) - 1:

        def wire(at_rest: int) -> None:
            readings = [_centre(band) for band in bands if at_rest not in band]
            _add_keys(draft, name, {f"{own}-{number}": reading for number, reading in enumerate(readings, 1)}, at_rest)

        # Most ladders rest at the top. With no button held, firmware has little to do.
        may_rest_at_zero = own_code[bands[0]] < own_code[bands[-1]]
        wire(more_responsive(runner, draft, (_TOP, 0), wire) if may_rest_at_zero else _TOP)
        draft.remarks.append(f"A ladder of {len(bands) - 1} buttons on {name}, by the readings that are told apart.")
    else:
        remark = f"A potentiometer, or a sensor, on {name}. It is set halfway, so a sensor's reading may look odd."
        draft.add_part(own, {"type": "potentiometer", "pin": name, "position": 0.5}, remark)
        draft.comments[f"parts.{own}.position"] = "from 0 for 0 V, to 1 for the highest reading"


def _add_shield(draft: Draft, bands: Sequence[Band]) -> None:
    """Its versions differ in their resistors, so the firmware's own idea of the readings comes first."""
    fits = len(bands) == len(_SHIELD_KEYS) + 1
    _add_keys(draft, "A0", dict(zip(_SHIELD_KEYS, map(_centre, bands), strict=False)) if fits else _SHIELD_KEYS, _TOP)
    draft.remarks.append("The five buttons of an LCD keypad shield, on A0.")


def _add_keys(draft: Draft, pin: str, readings: dict[str, int], at_rest: int) -> None:
    draft.buttons |= {button: f"{pin} = {reading}" for button, reading in readings.items()}
    draft.analog[pin] = at_rest
    draft.comments[f"analog.{pin}"] = "with no button held"


def _centre(band: Band) -> int:
    return band[0] if band[0] == 0 else (band[0] + band[-1]) // 2
