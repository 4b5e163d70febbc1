"""A panel as a part of the circuit. Each transport is a subclass, which turns what is on its wires into signals."""

from rig.circuit import Display, Keys, Wires
from rig.core.errors import CannotSee
from rig.core.screen import Screen
from rig.panels.flicker import FlickerWatch
from rig.panels.framer import PAUSE, Framer
from rig.panels.signals import Signal, commands_in
from rig.panels.spec import PanelSpec, make_panel

_HEARD = 256  # signals after power-on that are kept, to tell whether they were meant for this panel


class PanelPart(Display):
    def __init__(self, spec: PanelSpec, wires: Wires) -> None:
        self.spec = spec
        keys = Keys(spec.pins, wires.board)
        super().__init__(spec.name, keys, wires)
        keys.check_all_known()

    def power_on(self) -> None:
        self.panel = make_panel(self.spec)
        self.panel.advance(self.wires.now)
        self.framer = Framer(self.panel, self._note_screen) if self.sliced else None
        self._flicker_watch = FlickerWatch(self.panel, erasures_only=self.sliced)
        self.has_traffic = self._has_drawn = False
        self.flicker = None
        self.quiet_since = self.wires.sent_until = self.wires.now
        self.heard: list[tuple[Signal, bytes]] = []
        self._was_lit = False

    def send(self, signal: Signal, data: bytes = b"") -> None:
        """Hand something to the controller."""
        wires, panel, framer = self.wires, self.panel, self.framer
        now = wires.now
        if framer and now - self.quiet_since >= PAUSE:
            framer.idle(now - self.quiet_since)
        self.quiet_since = now if now > wires.sent_until else wires.sent_until
        if len(self.heard) < _HEARD and data:
            self.heard.append((signal, data))
            self.has_traffic = True
        if panel.animated:
            panel.advance(now)
        panel.now = now
        self._flicker_watch.note(now, signal, data)
        (framer or panel).take(signal, data)

    def join(self, *, set_up: bool) -> None:
        """Stand for a real panel that we listen in on. With `set_up`, it was set up before we began to."""
        self.panel.join(set_up=set_up)
        if set_up:
            self.lose_track()
        if self.framer:
            self.framer.screen = self.panel.screen()

    def lose_track(self) -> None:
        """Some of the traffic on its wires was missed."""
        self.panel.lose_track()

    def screen(self) -> Screen:
        self.panel.advance(self.wires.now)
        return self.panel.screen()

    def end_tick(self) -> Screen:
        panel = self.panel
        if panel.animated or self.framer:
            panel.advance(self.wires.now)
        self.flicker = self._flicker_watch.end_tick()
        if not self.framer:
            return panel.screen()
        self.framer.idle(self.wires.now - self.quiet_since)
        return self.framer.look()

    def is_still(self) -> bool:
        paused = not self.framer or (not self.framer.unfinished and self.wires.now - self.quiet_since >= PAUSE)
        return paused and not self.panel.animated

    def text(self) -> list[str] | None:
        return self.panel.text()

    def has_drawn(self) -> bool:
        if not self._has_drawn and self.framer:
            self.framer.idle(self.wires.now - self.quiet_since)
            self.panel.advance(self.wires.now)
            self.framer.look()
        elif not self._has_drawn:
            self._note_screen(self.panel.screen())
        return self._has_drawn

    def why_dark(self) -> str | None:
        reason = self.panel.why_dark()
        if reason is None:
            self._was_lit = True
        elif self.has_traffic and not self._was_lit and not self._is_set_up():
            return f"{reason}; nothing that it was sent sets up the {self.panel.name}, so is [panel] type right?"
        return reason

    def check(self) -> None:
        if self.panel.unmodelled:
            raise CannotSee("; ".join(self.panel.unmodelled))

    def notes(self) -> list[str]:
        return [f"the panel is dark: {reason}"] if self.has_traffic and (reason := self.why_dark()) else []

    def _is_set_up(self) -> bool:
        return bool(self.panel.set_up.search(commands_in(self.heard)))

    def _note_screen(self, screen: Screen) -> None:
        if not self._has_drawn:
            self._has_drawn = not self.panel.why_dark() and screen.data.count(0) < len(screen.data)
