"""Saves the state of Python objects, such as a circuit's parts or a model, so that it can be put back many times."""

import io
import pickle
import re
from collections.abc import Callable, Sequence
from enum import Enum
from functools import cache
from pathlib import PurePath
from struct import Struct
from types import CellType, FunctionType, MappingProxyType, ModuleType
from typing import Any

from rig.core.game import Game
from rig.core.screen import Screen
from rig.core.trace import Trace

# What never changes, and so need not be copied.
_OF_PYTHON = (type, FunctionType, ModuleType, MappingProxyType, Enum, PurePath, Struct, re.Pattern)
_OF_THE_RIG = (Screen, Game, Trace)


class NotSaveable(Exception):
    """Something in the state cannot be copied: a generator or an open file, say."""


class SavedObjects:
    """The attributes of `roots`, and all that they lead to. The roots keep their identity; the rest is copied.

    Instances of the classes in `shared` are neither copied nor put back.
    """

    def __init__(self, roots: Sequence[object], shared: tuple[type, ...] = ()) -> None:
        file = io.BytesIO()
        saver = _Saver(file, roots, shared)
        try:
            saver.dump([vars(root) for root in roots])
        except (TypeError, pickle.PicklingError, RecursionError) as error:
            raise NotSaveable(str(error)) from error
        self._roots, self._data, self._kept = roots, file.getvalue(), saver.kept
        self.size = len(self._data) + sum(len(one.data) for one in saver.kept if isinstance(one, Screen))

    def restore(self) -> None:
        for root, attributes in zip(self._roots, _Loader(self._data, self._kept).load(), strict=True):
            vars(root).clear()
            vars(root).update(attributes)


class _Saver(pickle.Pickler):
    """Pickling is several times quicker than `copy.deepcopy`, and the result is small."""

    def __init__(self, file: io.BytesIO, roots: Sequence[object], shared: tuple[type, ...]) -> None:
        super().__init__(file, pickle.HIGHEST_PROTOCOL)
        self._roots, self._shared = {id(root) for root in roots}, shared
        self.kept: list[object] = []

    def reducer_override(self, thing: Any) -> Any:
        kind: type = type(thing)
        if kind is FunctionType and thing.__closure__:  # it must come to refer to the copies
            return _enclose, (self._keep(thing), thing.__closure__)
        if kind is CellType:
            return _empty_cell, (), [thing.cell_contents], None, None, _fill_cell
        if thing is not _kept and (_is_shared(kind, self._shared) or id(thing) in self._roots):
            return _kept, (self._keep(thing).index,)
        return thing.__reduce__() if kind is _Kept else NotImplemented

    def _keep(self, thing: object) -> "_Kept":
        self.kept.append(thing)
        return _Kept(len(self.kept) - 1)


class _Kept:
    """Stands for an object that is not copied."""

    def __init__(self, index: int) -> None:
        self.index = index

    def __reduce__(self) -> tuple[Callable[[int], object], tuple[int]]:
        return _kept, (self.index,)


class _Loader(pickle.Unpickler):
    def __init__(self, data: bytes, kept: list[object]) -> None:
        super().__init__(io.BytesIO(data))
        self._kept = kept

    def find_class(self, module: str, name: str) -> Any:
        return self._kept.__getitem__ if name == _kept.__name__ else super().find_class(module, name)


@cache
def _is_shared(kind: type, shared: tuple[type, ...]) -> bool:
    return issubclass(kind, _OF_PYTHON + _OF_THE_RIG + shared)


def _kept(index: int) -> object:
    """Only its name is pickled. `_Loader` puts a look-up in its place."""
    raise NotImplementedError


def _enclose(function: FunctionType, cells: tuple[CellType, ...]) -> FunctionType:
    copy = FunctionType(function.__code__, function.__globals__, function.__name__, function.__defaults__, cells)
    copy.__kwdefaults__, copy.__doc__ = function.__kwdefaults__, function.__doc__
    return copy


def _empty_cell() -> CellType:
    return CellType()


def _fill_cell(cell: CellType, contents: list[object]) -> None:
    cell.cell_contents = contents[0]
