"""Firmware with RigLink in it, at the far end of a serial port, real or emulated. By itself, it sees only the dump."""

from contextlib import suppress

from serial import SerialBase

from rig.core.errors import CannotRun, DeviceFault, RigError
from rig.core.measurements import Measurements
from rig.core.screen import Screen
from rig.core.target import Origin, Sight, Target
from rig.core.trace import NONE, Held, Preload, Settings, Span
from rig.link.channel import Silent
from rig.link.messages import Status
from rig.link.pattern import Pattern
from rig.link.protocol import Finding, Option
from rig.link.remote import LYING_CHANGED, MAX_RUN, Remote
from rig.panels import PanelSpec
from rig.project.games import Project
from rig.project.wiring import make_circuit
from rig.targets.link_checks import LinkedButtons, apply_settings, check_screen

_CLOCK_WRAPS_AT = 1 << 32
_STUCK = (
    "The sketch is stuck in {}, or takes too long over it. The usual causes are a loop that waits for something other "
    "than a button, a `for (;;);` after a failed begin(), an I2C line that is held low, and interrupts left off"
)


class LinkedBoard(Target):
    def __init__(self, port: SerialBase, project: Project, origin: Origin, dumps: bool = False) -> None:
        self.origin, self.remote = origin, Remote(port)
        self.channel = self.remote.channel
        self._project, self._dumps = project, dumps
        self._circuit = make_circuit(project.config)
        self._start_ms, self._status = 0, Status()
        self._buttons: LinkedButtons | None = None
        self._dump: Screen | None = None
        self._dumped: int | None = None  # the checksum of `_dump`

    def preload(self, preload: Preload) -> None:
        if preload != Preload(millis=preload.millis):
            raise CannotRun(f"the {self.origin} cannot start from a given EEPROM or values; use the emulator")
        self._start_ms = preload.millis

    def reset(self, seed: int, settings: Settings) -> None:
        self._seed, self._settings, self._buttons = seed, settings, None
        self._boot(NONE)

    def reboot(self, held: Held) -> None:
        self._start_ms = 0
        self._boot(held)

    def advance(self, held: Held, ticks: int) -> int:
        assert self._buttons, "reset comes first"
        return self._take(self._run(ticks, self._buttons.mask(held), Option.NONE)).ticks

    def follow(self) -> Span | None:
        assert self._buttons, "reset comes first"
        status = self._take(self._run(MAX_RUN, 0, Option.LIVE))
        return self._buttons.names(status.held), status.ticks

    def look(self, expected: Screen | None) -> Sight:
        status, dump = self._status, self._dumped_screen(expected)
        return Sight(
            {"dump": dump} if dump else {},
            status.events,
            self.channel.take_log(),
            clock_ms=(status.clock_ms - self._start_ms) % _CLOCK_WRAPS_AT,
            timing=status.timing if self._has_ticked else None,
        )

    def show(self, pattern: Pattern) -> bool:
        """Have the panel show a test pattern, if the sketch can. That spoils the run, so reset afterwards."""
        if not self.remote.paint(pattern):
            return False
        board, self._status = self.remote.board, self.remote.run(0, 0, Option.NONE)
        if self._status.checksum != board.checksum(pattern.screen(board.width, board.height)):
            raise CannotRun("the fifth argument of RIGLINK_SCREEN changed the framebuffer; it must only send it")
        return True

    def check_run(self) -> None:
        if self._buttons:
            self._buttons.check_run(self._status)

    def measurements(self) -> Measurements:
        with suppress(RigError):
            if self._buttons and (memory := self.remote.memory()):
                size, free = memory
                return Measurements(ram_bytes=size - free, free_ram_bytes=free)
        return Measurements()

    def notes(self) -> list[str]:
        return self._buttons.notes() if self._buttons else []

    def close(self) -> None:
        self.channel.close()

    def _boot(self, held: Held) -> None:
        self._greet()
        check_screen(self.remote.board, self._project.game)
        self._buttons = self._buttons or LinkedButtons(self.remote.board, self._circuit)
        self._dump = self._dumped = None
        self._take(self._start(self._buttons.mask(held), Option.NONE))
        self._has_ticked = False

    def _greet(self) -> None:
        try:
            self.remote.hello()
        except Silent as error:
            if self.remote.description:
                raise
            raise CannotRun(f"{error}. Is firmware with RigLink on it? `make hil` builds and flashes it") from None

    def _start(self, held: int, options: Option) -> Status:
        apply_settings(self.remote, self._project.game, self._settings)
        panel = next(iter(self._project.config.panels), PanelSpec())  # the board can watch the pins of one
        try:
            return self.remote.start(self._seed, self._start_ms, held, options, (panel.dc, panel.cs, panel.reset))
        except Silent as error:
            raise Silent(f"{error}. {_STUCK.format('setup()')}") from None

    def _run(self, ticks: int, held: int, options: Option) -> Status:
        try:
            return self.remote.run(ticks, held, options)
        except Silent as error:
            raise Silent(f"{error}. {_STUCK.format('loop()')}") from None

    def _take(self, status: Status) -> Status:
        assert self._buttons
        self._status, self._has_ticked = status, True
        self._buttons.check(status)
        if status.findings & Finding.CHANGED_UNDECLARED:
            raise DeviceFault(LYING_CHANGED)
        return status

    def _dumped_screen(self, *guesses: Screen | None) -> Screen | None:
        """The framebuffer. It crosses the wire only if no guess has its checksum."""
        board, checksum = self.remote.board, self._status.checksum
        if checksum != self._dumped:
            right = (guess for guess in guesses if guess and not self._dumps and board.checksum(guess) == checksum)
            self._dump, self._dumped = next(right, None) or board.screen(self.remote.dump(checksum)), checksum
        return self._dump
