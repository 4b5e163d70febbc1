"""A linked board that reports its own bus traffic, which is how a real one is seen."""

import zlib

from serial import SerialBase

from rig.core.errors import CannotRun, CannotSee, DeviceLost
from rig.core.screen import Screen
from rig.core.target import Origin, Sight
from rig.core.trace import Held
from rig.link.lookback import Lookback
from rig.link.messages import Status
from rig.link.monitor import BusMonitor
from rig.link.protocol import Finding, Option
from rig.link.traffic import Traffic
from rig.project.games import Project
from rig.targets.linked import LinkedBoard

MOST_REPLAYS = 16  # for one tick's traffic; enough for a line that spoils 1 byte in 100
USUAL_AFTER = 3  # ticks in a row whose traffic differs only in the framebuffer that it copies

_REMEDY = 'To judge the framebuffer alone, say allow = ["dump-only"] in rig.toml; or add a camera'
_CANNOT_TAP = (
    "RigLink cannot see this build's Wire and SPI: either it has RIGLINK_NO_TAP, or RigLink's `src` folder was not on "
    f"the libraries' include path, as docs/riglink.md says that it must be. {_REMEDY}"
)
_NOTHING_SEEN = (
    "the firmware has a picture, and RigLink saw nothing go to the panel. Either the sketch never sends it, [panel] in "
    "rig.toml is wrong, or its driver uses neither Wire nor the SPI hardware, and so cannot be tapped. In the Arduino "
    f"IDE, a library may also be left from a build without RigLink: restart the IDE. {_REMEDY}"
)


class SelfTappedBoard(LinkedBoard):
    """The board keeps no traffic. What was lost on the wire, or guessed wrongly, is had by playing the run again.

    `filmed` says that a camera sees the panel, so that a driver which cannot be tapped is no reason to stop.
    """

    def __init__(
        self, port: SerialBase, project: Project, origin: Origin, dumps: bool = False, *, filmed: bool = False
    ) -> None:
        super().__init__(port, project, origin, dumps)
        self._filmed = filmed
        self._is_foreseen = False  # the last framebuffer was the expected one, so a guess is likely to be right
        self._may_guess = not dumps  # until a guess has cost a replay
        self._usual, self._usual_times = Traffic(b""), 0
        self._monitor: BusMonitor | None = None
        self._history: list[tuple[int, int]] = []  # the buttons and ticks of each run since the boot
        self._unseen: Status | None = None  # the last run, until its traffic has been through the monitor
        self._outside, self._lookback = Sight({}), Lookback()

    def look(self, expected: Screen | None) -> Sight:
        self._catch_up(expected)
        outside = self._outside
        panel = outside.views.get("bus")
        dump = self._dumped_screen(expected, panel)
        self._is_foreseen = expected is not None and (dump is expected or dump == expected)
        inside = super().look(None)
        if dump and panel:
            return inside._replace(views={"dump": dump, "bus": panel}, flicker=outside.flicker, dark=outside.dark)
        if dump and any(dump.data):
            self._require_traffic()
        return inside

    def check_run(self) -> None:
        super().check_run()
        if self._dump and not self._outside.views:
            self._require_traffic()

    def notes(self) -> list[str]:
        return super().notes() + (self._monitor.notes() if self._monitor else [])

    def _require_traffic(self) -> None:
        if self._monitor and (refusal := self._monitor.refusal()):
            raise refusal
        if not self._filmed:
            raise CannotSee(_NOTHING_SEEN if self.remote.board.can_tap else _CANNOT_TAP)

    def _boot(self, held: Held) -> None:
        self._monitor = BusMonitor(self._circuit, self._project.config.panel)
        self._history, self._unseen, self._outside = [], None, Sight({})
        super()._boot(held)

    def _greet(self) -> None:
        self._lookback = Lookback()
        super()._greet()

    def _start(self, held: int, options: Option) -> Status:
        self._held_at_boot = held
        self._unseen = super()._start(held, options | Option.TAPPED | Option.LOOKBACK)
        return self._unseen

    def _run(self, ticks: int, held: int, options: Option) -> Status:
        self._catch_up(None)
        if self._is_foreseen and self._may_guess and not options & Option.LIVE:
            options |= Option.QUICK | (Option.MUTED if self._usual_times >= USUAL_AFTER else Option.NONE)
        status = super()._run(ticks, held, options | Option.TAPPED | Option.LOOKBACK)
        if status.findings & Finding.CHANGED_UNSENT:  # on which tick, only a run that checks each can tell
            self._may_guess = False
            self._replay(self._history, self._status)
            status = super()._run(ticks, held, Option.TAPPED)
        self._history.append((status.held, status.ticks))
        self._unseen = status
        return status

    def _catch_up(self, expected: Screen | None) -> None:
        """Put the last run's traffic through the monitor."""
        if (status := self._unseen) is None:
            return
        assert self._monitor
        self._unseen, framebuffer = None, b""
        traffic = self._traffic_of(status)
        if traffic and traffic.copied:
            dump = self._dumped_screen(expected)
            framebuffer = (dump and self.remote.board.framebuffer(dump)) or b""
            if zlib.crc32(framebuffer[: traffic.copied]) != status.copy_checksum:
                self._may_guess, traffic = False, None
        traffic = traffic or self._traffic_again(status)
        self._outside = self._monitor.end_tick(traffic.writes(framebuffer), status.timing.total_ms / 1000)

    def _traffic_of(self, status: Status) -> Traffic | None:
        """None if some was lost, or it was muted and is not the usual."""
        frames = {0: self._lookback.expand(status.frames)} if status.findings & Finding.LOOKED_BACK else status.frames
        traffic = Traffic.of_frames(frames, status.traffic_checksum)
        if self._usual.copied and status.traffic_checksum == self._usual.checksum:
            self._usual_times += 1
            return traffic or self._usual
        if traffic and traffic.checksum:
            self._usual, self._usual_times = traffic, 1
        elif not traffic and not status.frames:
            self._may_guess = False
        return traffic

    def _traffic_again(self, status: Status) -> Traffic:
        frames: dict[int, bytes] = {}
        for _ in range(MOST_REPLAYS):
            again = self._replay(self._history, status, tap_last=True)
            frames |= again.frames
            if traffic := Traffic.of_frames(frames, again.traffic_checksum):
                return traffic
        raise CannotRun("the line loses too much of what the board sends: try another cable or port")

    def _replay(self, runs: list[tuple[int, int]], end: Status, *, tap_last: bool = False) -> Status:
        """Boot again, and play these runs, which must end as they did before."""
        log = self.channel.take_log()
        self._greet()
        status = super()._start(self._held_at_boot, Option.TAPPED if tap_last and not runs else Option.NONE)
        for number, (held, ticks) in enumerate(runs, 1):
            while ticks:
                status = super()._run(ticks, held, Option.TAPPED if tap_last and number == len(runs) else Option.QUICK)
                ticks -= status.ticks
        self.channel.replace_log(log)
        if (status.checksum, status.clock_ms) != (end.checksum, end.clock_ms):
            raise DeviceLost(
                "the run had to be played again to see all that went to the panel, and it went otherwise. With "
                "--dumps and a sound cable, nothing is played twice"
            )
        return status
