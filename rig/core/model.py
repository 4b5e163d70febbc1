"""A game's model, run as a target."""

from collections.abc import Callable, Iterator
from typing import Any

from rig.core.errors import BadInput
from rig.core.game import Game, Model, hooks_of, model_error
from rig.core.hooks import Hooks
from rig.core.screen import Screen
from rig.core.target import Origin, Sight, Target
from rig.core.trace import Held, Preload, Settings, State, Trace


class ModelTarget(Target):
    origin = Origin("model")
    model: Model
    hooks: Hooks

    def __init__(self, game: Game) -> None:
        self._game = game
        self._bytes = game.format.size(*game.size)
        self._preload = Preload()

    def preload(self, preload: Preload) -> None:
        """A model is given the values. What a preloaded EEPROM or clock does to the game is for its settings to say."""
        self._preload = preload

    def reset(self, seed: int, settings: Settings) -> None:
        self.model = self._game.new_model(seed, settings)
        self.hooks = hooks_of(self.model)
        self._data: bytes | None = None
        self._sight, self._start = Sight({}), (seed, settings)
        self._values: dict[str, float] = {}
        for name, value in self._preload.values.items():
            self.set(name, value)
        try:
            self._take()
        except Exception as error:
            raise model_error(error) from error

    def advance(self, held: Held, ticks: int) -> int:
        model, data, events = self.model, self._data, self.hooks.events
        step = model.step
        try:
            for ran in range(1, ticks + 1):
                step(held)
                # The usual case is the very same bytes object; anything else is settled by its content.
                if (model.screen is not data or (events and events())) and self._take():
                    return ran
        except Exception as error:
            raise model_error(error) from error
        if self._sight.events:
            self._sight = Sight(self._sight.views)
        return ticks

    def look(self, expected: Screen | None = None) -> Sight:
        return self._sight

    def state(self) -> State:
        return self.hooks.state()

    def set(self, name: str, value: Any) -> None:
        """Like `receive`, this falls between two ticks, and is bad input if the model has no such hook."""
        self._give(self.hooks.set, "set(name, value)", name, value)
        self._values[name] = value

    def receive(self, data: bytes) -> None:
        self._give(self.hooks.receive, "receive(data)", data)

    def reboot(self, held: Held) -> None:
        """A model with no hook for this keeps nothing, and is made anew."""
        if self.hooks.reboot:
            self._give(self.hooks.reboot, "reboot()")
        else:
            values = self._values
            self.reset(*self._start)
            for name, value in values.items():
                self.set(name, value)
        self._data, self._sight = None, Sight({})
        self._give(self._take, "screen")

    def clock_ms(self, tick: int) -> float | None:
        """The time that the game has waited by the end of this tick, if the model keeps count."""
        pauses_ms = self.hooks.pauses_ms() if self.hooks.pauses_ms else None
        return None if pauses_ms is None else tick * self._game.tick_ms + pauses_ms

    def _give(self, hook: Callable[..., object] | None, signature: str, *arguments: object) -> None:
        if hook is None:
            raise BadInput(f"the model needs a method {signature} to follow this input; see docs/models.md")
        try:
            hook(*arguments)
        except Exception as error:
            raise model_error(error) from error

    def _take(self) -> bool:
        """Read the model's screen and events, and say whether there is anything new."""
        screen = self.model.screen
        data = None if screen is None else bytes(screen)
        events = tuple(self.hooks.events()) if self.hooks.events else ()
        views = self._sight.views
        if changed := data != self._data:
            game = self._game
            if data is None or len(data) != self._bytes:
                raise BadInput(f"the model's screen must be {self._bytes} bytes of {game.format}, once it is drawn")
            views = {"model": Screen(*game.size, game.format, data)}
        self._data, self._sight = data, Sight(views, events)
        return changed or bool(events)


def model_screens(game: Game, trace: Trace) -> Iterator[tuple[int, Screen]]:
    """Every tick on which the model's screen changes, with the new screen."""
    target, last = ModelTarget(game), None
    for tick in _playing(target, trace):
        screen = target.look().views.get("model")
        if screen is not None and screen != last:
            yield tick, screen
            last = screen


def _playing(target: ModelTarget, trace: Trace) -> Iterator[int]:
    """Pauses after each tick on which the model may have changed."""
    target.preload(trace.preload)
    target.reset(trace.seed, trace.settings)
    yield (tick := 0)
    for held, end, values, serial, is_boot in trace.steps():
        for name, value in values.items():
            target.set(name, value)
        if serial is not None:
            target.receive(serial)
        if is_boot:
            target.reboot(held)
            yield (tick := end)
        while tick < end:
            tick += target.advance(held, end - tick)
            yield tick
