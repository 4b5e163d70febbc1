"""What a model may have beyond `step` and `screen`. docs/models.md describes each hook."""

import ast
import difflib
import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from random import Random
from typing import Any

from rig.core.errors import BadInput
from rig.core.screen import Format
from rig.core.trace import Span, State

# A rule is asked whenever the model's screen changes or an event happens, with the state at the last such moment and
# the state now. Each has the screen's bytes under "screen". It returns whether it held; its docstring states it.
Rule = Callable[[State, State], bool]
Player = Callable[[Random], Iterator[Span]]  # each span has been run on the model by the time that it resumes


@dataclass(frozen=True)
class Hooks:
    """The hooks of one running model. One that the model lacks is empty, or None."""

    state: Callable[[], State] = dict
    events: Callable[[], Sequence[str]] | None = None  # those of the last tick
    pauses_ms: Callable[[], int | None] | None = None
    rules: Mapping[str, Rule] = field(default_factory=dict)
    known_bugs: Mapping[str, str] = field(default_factory=dict)  # by the rule that each breaks
    form: Callable[[str], str] | None = None
    situations: Mapping[str, Rule] = field(default_factory=dict)
    players: Mapping[str, Player] = field(default_factory=dict)
    variations: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    set: Callable[[str, Any], None] | None = None  # a sensor or knob was given a value
    receive: Callable[[bytes], None] | None = None  # bytes came in on the serial port
    reboot: Callable[[], None] | None = None  # the power went off and on

    @classmethod
    def of(cls, model: Any) -> "Hooks":
        """Raises BadInput for a hook of the wrong type."""
        names = dir(model)
        found = {name: getattr(model, name) for name in _METHODS + _TABLES if name in names}
        for name, value in list(found.items()):
            if _SHAPES[name](value):
                continue
            if name == "state" or name in _TABLES:
                kind = "a method, which returns a dict" if name == "state" else "a dict"
                raise BadInput(f"the model's {name!r} must be {kind}, not {type(value).__name__}; see docs/models.md")
            del found[name]  # a variable of the model's own, such as the `set` of a tennis match
        if "events" in names:
            found["events"] = lambda: model.events
        if "pauses_ms" in names:
            found["pauses_ms"] = lambda: model.pauses_ms
        hooks = cls(**found)
        for rule in hooks.known_bugs.keys() - hooks.rules.keys():
            raise BadInput(f"the model's known_bugs names {rule!r}, which is not one of its rules")
        return hooks


def _is_table(value: object) -> bool:
    return isinstance(value, Mapping)


def _is_number(value: object) -> bool:
    return isinstance(value, int | float)


_METHODS = ("state", "form", "set", "receive", "reboot")
_TABLES = ("rules", "known_bugs", "situations", "players", "variations")
_SHAPES: dict[str, Callable[[Any], bool]] = {
    **dict.fromkeys(_METHODS, callable),
    **dict.fromkeys(_TABLES, _is_table),
    "events": lambda value: isinstance(value, list | tuple),
    "pauses_ms": _is_number,
    "tick_ms": _is_number,
    "seeds": lambda value: isinstance(value, range),
    "format": lambda value: isinstance(value, str) and value in list(Format),
}
_NEAR = 0.8  # difflib's ratio for five letters with one wrong
_ORDINARY_WORDS = ("start", "stats", "boot", "player", "seat", "sent")  # near a hook's name, and no slip of the pen


def check_spelling(model: Any) -> None:
    """Raise BadInput for an attribute that was surely meant as a hook, as the rig would otherwise ignore it.

    Such an attribute has nearly the name of a hook that the model lacks, has that hook's type, and is used by nothing.
    """
    names = [name for name in dir(model) if not name.startswith("_")]
    lacking = {hook.replace("_", ""): hook for hook in _SHAPES if hook not in names}
    for name in names:
        if name in _SHAPES or name in _ORDINARY_WORDS:
            continue
        for near in difflib.get_close_matches(name.lower().replace("_", ""), lacking, cutoff=_NEAR):
            hook = lacking[near]
            if _SHAPES[hook](getattr(model, name, None)) and name not in _attributes_read(type(model)):
                raise BadInput(
                    f"the model has {name!r}, which nothing uses. Did you mean {hook!r}? If not, call it '_{name}'"
                )


def _attributes_read(model: type) -> set[str]:
    """Every `.name` that is read in the files of a class and of its bases."""
    names = set()
    for base in model.__mro__:
        with suppress(OSError, TypeError):  # it has no source
            for node in ast.walk(ast.parse(inspect.getsource(inspect.getmodule(base) or base))):
                if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load):
                    names.add(node.attr)
    return names
