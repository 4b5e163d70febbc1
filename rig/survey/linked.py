"""Asks firmware that holds RigLink for its buttons, since it knows their names."""

from rig.project.games import project_of
from rig.survey.draft import Draft, Table
from rig.targets.bench import Bench
from rig.targets.linked import LinkedBoard
from rig.targets.open import open_target

_PRESSED = ("button", "encoder", "keypad")  # the link presses plain buttons only


def name_linked_buttons(draft: Draft) -> None:
    with open_target(project_of(draft.config()), Bench()) as target:
        assert isinstance(target, LinkedBoard)
        target.remote.hello()
        told = target.remote.board
    with_resistors = {part.get("pin") for part in draft.parts.values() if "resistors" in part}
    draft.parts = {name: part for name, part in draft.parts.items() if part["type"] not in _PRESSED}
    draft.buttons.clear()
    for name, number in told.pins.items():
        pin = draft.board.pin_name(number)
        contact: Table = {"pressed": "high"} if told.pressed_high else {}
        contact |= {"resistors": "external"} if pin in with_resistors else {}
        draft.parts[name] = {"type": "button", "pin": pin, **contact}
    draft.remarks.append("The firmware holds RigLink, which names its buttons.")
