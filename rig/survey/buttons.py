"""Finds the pins that have buttons, and the level that each has while it is pressed."""

import re
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from rig.circuit import Pins, mask, pins_in
from rig.survey.draft import Draft, Table
from rig.survey.observation import Observation, observe, press_each
from rig.survey.runner import Runner

T = TypeVar("T")

_TO_GROUND: Table = {"resistors": "external"}
_TO_SUPPLY: Table = {"pressed": "high", "resistors": "external"}
_TEST = re.compile(r"\bif\s*\(\s*(!?)\s*digitalRead\s*\([^()]*\)\s*(?:([!=]=)\s*(HIGH|LOW|1|0)\s*)?[)&|]")
_MEANS_LOW = ("==LOW", "==0", "!=HIGH", "!=1")
_WATCHED_FOR = 0.5  # seconds
_CHANCE = 8  # instructions that may run in one trial and not in another, only because their timing differs


def add_buttons(runner: Runner, draft: Draft, seen: Observation, taken: Pins, source: str) -> None:
    """An input that is read, or takes interrupts, or has been given a resistor, is taken for a button."""
    board, setup, recording = draft.board, seen.setup, seen.recording
    assert board.i2c
    # Libraries pull these up for their own use.
    for_ports = mask([*board.i2c[1:], *(board.aliases.get(name) for name in ("RX", "TX", "SS", "MISO"))])
    inputs = seen.read | setup.interrupting | (setup.pulled_up | setup.pulled_down) & ~for_ports & ~seen.converted
    inputs &= recording.free & ~(setup.outputs | mask(recording.edges) | taken)

    def wire(pins: Pins, contact: Table) -> None:
        for pin in pins_in(pins):
            draft.parts[draft.name_of(pin)] = {"type": "button", "pin": board.pin_name(pin), **contact}

    def names(pins: Pins) -> str:
        return ", ".join(map(board.pin_name, pins_in(pins)))

    inside: list[tuple[Pins, Table, str]] = [
        (setup.pulled_up, {}, "ground"),
        (setup.pulled_down, {"pressed": "high"}, "the supply"),
    ]
    for pins, contact, how in inside:
        if inputs & pins:
            wire(inputs & pins, contact)
            draft.remarks.append(f"Buttons from {names(inputs & pins)} to {how}.")
    if bare := inputs & ~setup.pulled_up & ~setup.pulled_down:
        named = None if inputs & setup.pulled_up else _level_in(source)  # or else the tests may be of those
        contact = named or more_responsive(runner, draft, (_TO_SUPPLY, _TO_GROUND), partial(wire, bare))
        wire(bare, contact)
        level = "high" if contact is _TO_SUPPLY else "low"
        draft.remarks.append(
            f"Buttons on {names(bare)}, which seem to be {level} when pressed. The firmware gives them no pull-up, "
            "so they need resistors on your board."
        )


def _level_in(source: str) -> Table | None:
    """The contact that every test such as `if (digitalRead(pin) == LOW)` looks for, if they agree."""
    tests = _TEST.findall(source)
    lows = {bool(negated) != (f"{relation}{level}" in _MEANS_LOW) for negated, relation, level in tests}
    return (_TO_GROUND if lows.pop() else _TO_SUPPLY) if len(lows) == 1 else None


def more_responsive(runner: Runner, draft: Draft, choices: tuple[T, T], wire: Callable[[T], None]) -> T:
    """The way of wiring the draft in which presses do the most. That is the first, unless trials show otherwise.

    With the right one, each press runs code that had not run. With the wrong one, that ran from the start.
    """
    gains = []
    for choice in choices:
        wire(choice)
        recording = observe(runner, draft, _WATCHED_FOR).recording
        before = runner.code_run()
        press_each(runner, recording)
        gains.append(runner.code_run() - before)
    return choices[gains[1] > gains[0] + _CHANCE]
