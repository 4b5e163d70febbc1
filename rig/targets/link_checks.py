"""Checks that what a board with RigLink says of itself agrees with rig.toml and the game."""

from rig.circuit import Circuit, PinModes, mask
from rig.core.errors import CannotRun, DeviceFault
from rig.core.game import Game
from rig.core.trace import Held, Settings
from rig.link.messages import Description, Status
from rig.link.remote import Remote
from rig.parts.button import Button

_INT32 = range(-(1 << 31), 1 << 31)
_LEVELS = {False: "low", True: "high"}
_MACROS = {False: "RIGLINK_BUTTONS", True: "RIGLINK_BUTTONS_HIGH"}


def check_screen(board: Description, game: Game) -> None:
    if (board.width, board.height) != game.size or set(board.pins) != set(game.buttons):
        raise CannotRun(
            f"the board's firmware is not {game.name!r}: it has a {board.width}x{board.height} screen and the "
            f"buttons {', '.join(board.pins)}, not {game.size[0]}x{game.size[1]} and {', '.join(game.buttons)}"
        )


def apply_settings(remote: Remote, game: Game, settings: Settings) -> None:
    """Only settings that the trace names are sent, so that a wrong default in the firmware cannot hide."""
    built = remote.board.settings
    for name, default in game.defaults.items():
        wanted, has = settings.get(name, default), built.get(name, default)
        if has != wanted and name in settings and name in built and isinstance(wanted, int) and wanted in _INT32:
            has = remote.set(name, wanted)
        if has != wanted and name in built:
            raise CannotRun(
                f"the board was built with other settings: its {name} is {has}, and the trace needs {wanted}"
            )
        if has != wanted:
            raise CannotRun(f"the trace sets {name} to {wanted}, and the firmware's RIGLINK_SETTINGS has no {name}")


class LinkedButtons:
    """The link presses a button behind its pin, so only these checks notice one that a person could not press."""

    def __init__(self, board: Description, circuit: Circuit) -> None:
        self._board, self._circuit = board, circuit
        self._pressed = self._read = 0  # so far in the run, with a bit for each button
        self._sound = {(0, 0, 0)}  # reports of the pins that have passed
        for part in circuit.parts:
            for name in part.buttons:
                if not isinstance(part, Button):
                    raise CannotRun(
                        f"RigLink cannot press {name!r}, which is not a plain button on a digital pin; "
                        "test the sketch without RigLink"
                    )
                self._check_wiring(name, part)

    def mask(self, held: Held) -> int:
        return sum(1 << bit for bit, name in enumerate(self._board.pins) if name in held) if held else 0

    def names(self, buttons: int) -> Held:
        return frozenset(name for bit, name in enumerate(self._board.pins) if buttons >> bit & 1)

    def check(self, status: Status) -> None:
        """Judge the modes of the pins that a run has read."""
        self._pressed |= status.held
        self._read |= status.read
        self._check_modes(status.read, status)

    def check_run(self, status: Status) -> None:
        """A sketch may set a pin up just before it reads it, so the others are judged only at the end."""
        self._check_modes(self.mask(frozenset(self._board.pins)) & ~self._read, status)
        if self._pressed and not self._read:
            raise CannotRun(
                f"{self._unread()}, nor that of any other button, so no press reached it. RigLink presses buttons "
                "through digitalRead(); for interrupts or port registers, test the sketch without RigLink"
            )

    def notes(self) -> list[str]:
        return [self._unread()] if self._read and self._pressed & ~self._read else []

    def _check_modes(self, buttons: int, status: Status) -> None:
        if (report := (buttons, status.outputs, status.unpulled)) not in self._sound:
            used, outputs, unpulled = (mask(self._board.pins[name] for name in self.names(bits)) for bits in report)
            up, down = (0, used & ~unpulled) if self._board.pressed_high else (used & ~unpulled, 0)
            self._circuit.check_pins(PinModes(used, outputs, up, down))
            self._sound.add(report)

    def _unread(self) -> str:
        names = ", ".join(map(repr, sorted(self.names(self._pressed & ~self._read))))
        return f"the firmware never read the pin of {names}, which the run pressed"

    def _check_wiring(self, name: str, button: Button) -> None:
        pin, high = self._board.pins[name], self._board.pressed_high
        if pin != button.pin:
            raise CannotRun(f"the firmware reads {name!r} on pin {pin}, and rig.toml says {button.pin}")
        if high != button.pressed_high:
            raise DeviceFault(
                f"the firmware takes {name!r} to be pressed when its pin is {_LEVELS[high]} ({_MACROS[high]}), and by "
                f'rig.toml it is then {_LEVELS[not high]}. Mend the sketch, or say pressed = "{_LEVELS[high]}" there'
            )
