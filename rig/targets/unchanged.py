"""What holds for firmware that knows nothing of the rig, whether it runs on an emulated chip or as a host build."""

from collections.abc import Iterable

from rig.circuit import Circuit
from rig.circuit.presses import Unread
from rig.core.errors import CannotRun, DeviceFault
from rig.core.game import Game
from rig.core.trace import Held, Settings

# In seconds of board time.
LONGEST_PASS = 30
LONGEST_BOOT = 10

USE_SLICES = 'If it is meant to take so long, give it fixed slices of time with tick = "20 ms" in rig.toml'
_QUOTED = 200  # characters


def refuse_settings(game: Game, settings: Settings) -> None:
    if changed := [name for name, value in settings.items() if value != game.defaults.get(name)]:
        raise CannotRun(
            f"this firmware has no RigLink, so the setting {changed[0]!r} cannot reach it: "
            "it can only play traces with default settings"
        )


def refuse_unwired_buttons(circuit: Circuit, held: Held) -> None:
    if held and not any(part.buttons for part in circuit.parts):
        raise CannotRun("the buttons' pins are not known: list them under [buttons] in rig.toml")


def check_unread(buttons: Iterable[Unread]) -> None:
    for button in buttons:
        if button.miswired:
            raise DeviceFault(button.message)


def unread_notes(buttons: Iterable[Unread]) -> list[str]:
    return [button.message for button in buttons if not button.miswired]


def last_words(serial: bytearray) -> str:
    """The last line that was printed, as a sentence to add to a message."""
    printed = serial.decode(errors="replace").strip().splitlines()
    return f". It last printed {printed[-1][:_QUOTED]!r}" if printed else ""
