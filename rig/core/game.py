"""What the rig knows about a game: its screen, its buttons and, if it has one, its model."""

from __future__ import annotations

import inspect
import traceback
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol, SupportsBytes

from rig.core import fields
from rig.core.controls import Control
from rig.core.errors import BadInput, RigError, unknown
from rig.core.hooks import Hooks, check_spelling
from rig.core.measurements import Limits
from rig.core.screen import Format
from rig.core.trace import SEEDS, Held, Settings, Trace

_CHECKED: set[type] = set()  # classes of model that have passed `_check_model`, which is too slow for every game


class Model(Protocol):
    """The least that a model has. It needs no base class; docs/models.md lists what it may add.

    It is made as `Model(seed, **settings)`. Its keyword parameters, with their defaults, are the game's settings, and
    it raises ValueError for values that it cannot take.
    """

    size: tuple[int, int]
    buttons: Sequence[str]

    @property
    def screen(self) -> bytes | SupportsBytes | None:
        """The picture after the last tick, packed as the class's `format` (mono if absent). None until one is drawn."""

    def step(self, held: Held) -> None:
        """Run one tick."""


@dataclass(frozen=True)
class Game:
    name: str
    size: tuple[int, int]
    format: Format
    buttons: tuple[str, ...]
    seeds: range = SEEDS
    defaults: Settings = field(default_factory=dict)
    model: Callable[..., Model] | None = None
    tick_ms: float = 20  # the pace at which it is played and shown
    declared_tick_ms: float | None = None  # the model's own `tick_ms`, if it has one: what a tick should take
    controls: Mapping[str, Control] = field(default_factory=dict)  # what a trace can set, beside the buttons
    limits: Limits = field(default_factory=Limits)

    @property
    def has_screen(self) -> bool:
        return self.size != (0, 0)

    @classmethod
    def of_model(cls, name: str, model: Any) -> Game:
        for needed in ("size", "buttons", "step"):
            if not hasattr(model, needed):
                raise BadInput(f"the model of {name!r} has no {needed!r}; see docs/models.md")
        if isinstance(model.buttons, str):
            raise BadInput(f"the model's buttons are a list of names, as in [{model.buttons!r}]")
        tick_ms = getattr(model, "tick_ms", None)
        if tick_ms is not None and not (isinstance(tick_ms, int | float) and tick_ms > 0):
            raise BadInput(f"the model's tick_ms must be a number above 0, not {tick_ms!r}")
        settings = list(inspect.signature(model).parameters.values())[1:]
        return cls(
            name=name,
            size=model.size,
            format=Format(fields.choice(str(getattr(model, "format", "mono")), list(Format), "pixel format")),
            buttons=tuple(model.buttons),
            seeds=getattr(model, "seeds", SEEDS),
            defaults={setting.name: setting.default for setting in settings if setting.default is not setting.empty},
            model=model,
            tick_ms=tick_ms or cls.tick_ms,
            declared_tick_ms=tick_ms,
        )

    def new_model(self, seed: int, settings: Settings) -> Model:
        if self.model is None:
            raise BadInput(f"{self.name!r} has no model: name one in rig.toml, or compare with a capture")
        try:
            model = self.model(seed, **settings)
        except ValueError as error:
            raise BadInput(f"settings: {error}") from None
        except Exception as error:
            raise model_error(error) from error
        if type(model) not in _CHECKED:
            _check_model(model)
            _CHECKED.add(type(model))
        return model

    def check(self, trace: Trace) -> None:
        """Raise BadInput, naming the place, if this game cannot play the trace."""
        fields.whole(trace.seed, self.seeds, "seed")
        for setting, value in trace.settings.items():
            if setting not in self.defaults:
                raise unknown("setting", setting, self.defaults)
            fields.typed(value, type(self.defaults[setting]), f"setting {setting!r}")
        for tick, held in trace.buttons:
            self.check_buttons(held, tick)
        for tick, values in trace.values:
            for name, value in values.items():
                self.check_value(name, value, tick)
        if self.model is None and not trace.expect and not trace.breaks:
            return
        hooks = hooks_of(self.new_model(trace.seed, trace.settings))
        if trace.breaks:
            fields.choice(trace.breaks, hooks.rules, "rule")
        state = hooks.state() if trace.expect else {}
        for tick, expected in trace.expect:
            with fields.at(f"expect at tick {tick}"):
                fields.table(dict(expected), "the state", state)

    def check_buttons(self, held: Held, tick: int) -> None:
        for button in held.difference(self.buttons):
            raise BadInput(f"buttons at tick {tick}: {unknown('button', button, self.buttons)}")

    def check_value(self, name: str, value: object, tick: int) -> float:
        with fields.at(f"values at tick {tick}"):
            if name not in self.controls:
                raise unknown("control", name, self.controls)
            with fields.at(name):
                return self.controls[name].check(value)


def hooks_of(model: Model | None) -> Hooks:
    """The hooks of a running model; with no model, none."""
    try:
        return Hooks() if model is None else Hooks.of(model)
    except Exception as error:
        raise model_error(error) from error


def _check_model(model: Model) -> None:
    if "screen" not in dir(model):
        raise BadInput("the model has no 'screen', so it draws nothing; see docs/models.md")
    try:
        check_spelling(model)
    except Exception as error:
        raise model_error(error) from error


def model_error(error: Exception) -> RigError:
    """An exception from a model, as bad input that names the line. It must not pass for a mismatch's exit status."""
    if isinstance(error, RigError):
        return error
    frames = traceback.extract_tb(error.__traceback__)[1:]
    place = "".join(f"\n  {frame.filename}, line {frame.lineno}, in {frame.name}" for frame in frames[-4:])
    return BadInput(f"the model raised {type(error).__name__}: {error}{place}")
