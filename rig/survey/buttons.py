"""Finds the pins that have buttons, and the level that each has while it is pressed."""

from collections.abc import Callable
from typing import TypeVar

from rig.circuit import Pins, mask, pins_in
from rig.survey.draft import Draft, Table
from rig.survey.observation import Observation, observe
from rig.survey.parts import bus_pins
from rig.survey.runner import Runner

T = TypeVar("T")

_TO_GROUND: Table = {"resistors": "external"}
_TO_SUPPLY: Table = {"pressed": "high"}
_WATCHED_FOR = 0.5  # seconds
_CHANCE = 8  # instructions that may run in one trial and not in another, only because their timing differs


def add_buttons(runner: Runner, draft: Draft, seen: Observation, taken: Pins) -> None:
    """An input that is read, or takes interrupts, or has been given a resistor, is taken for a button."""
    board, setup, recording = draft.board, seen.setup, seen.recording
    assert board.i2c
    # Libraries pull these up for their own use.
    for_ports = mask([*board.i2c[1:], *(board.aliases.get(name) for name in ("RX", "TX", "SS", "MISO"))])
    inputs = seen.read | setup.interrupting | (setup.pulled_up | setup.pulled_down) & ~for_ports & ~seen.converted
    inputs &= recording.free & ~(setup.outputs | mask(recording.edges) | bus_pins(recording) | taken)

    def wire(pins: Pins, contact: Table) -> None:
        for pin in pins_in(pins):
            draft.parts[draft.name_of(pin)] = {"type": "button", "pin": board.pin_name(pin), **contact}

    def names(pins: Pins) -> str:
        return ", ".join(map(board.pin_name, pins_in(pins)))

    for pins, contact, how in ((setup.pulled_up, {}, "ground"), (setup.pulled_down, _TO_SUPPLY, "the supply")):
        if inputs & pins:
            wire(inputs & pins, contact)
            draft.remarks.append(f"Buttons from {names(inputs & pins)} to {how}.")
    if bare := inputs & ~setup.pulled_up & ~setup.pulled_down:
        contact = quieter(runner, draft, (_TO_SUPPLY, _TO_GROUND), lambda contact: wire(bare, contact))
        level = "high" if contact is _TO_SUPPLY else "low"
        draft.remarks.append(
            f"Buttons on {names(bare)}, which seem to be {level} when pressed. The firmware gives them no pull-up, "
            "so they need resistors on your board."
        )


def quieter(runner: Runner, draft: Draft, choices: tuple[T, T], wire: Callable[[T], None], margin: int = _CHANCE) -> T:
    """Wire the draft in the way that leaves the firmware at rest, which is the first way unless trials show otherwise.

    With its inputs at rest, firmware runs less of its code. But a held button may also stop it, until it is let go.
    """
    code, passes = [], []
    for choice in choices:
        wire(choice)
        seen = observe(runner, draft, _WATCHED_FOR)
        code.append(runner.code_run())
        passes.append(any(stride.passed for stride in seen.untouched))
    is_second = code[1] < code[0] - margin
    wire(choices[is_second])
    return choices[is_second]
