"""Finds the deepest chain of calls, from the files that GCC's -fcallgraph-info=su writes."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from pathlib import Path

_NODE = re.compile(r'node: \{ title: "(.*?)" label: "(.*?)\\n.*\\n(\d+) bytes \((.*?)\)')
_EDGE = re.compile(r'edge: \{ sourcename: "(.*?)" targetname: "(.*?)"')
_METHOD = re.compile(r"_ZN.*(?<!EPv)")  # a function of one `void *` is a task, which has a stack of its own
_INDIRECT = "__indirect_call"
_WINDOW_BYTES = 32  # an ESP32 keeps room in each frame for spilled registers, which the ESP8266 does not


class CallGraph:
    """A call through a pointer is taken to reach the deepest method that nothing calls by name: a virtual one."""

    def __init__(self, files: Iterable[Path], kept: Collection[str]) -> None:
        self._frames: dict[str, tuple[int, str, bool]] = {}  # bytes, name, and whether those are all
        self._calls: defaultdict[str, set[str]] = defaultdict(set)
        for text in (file.read_text(errors="replace") for file in files if file.is_file()):
            for title, label, size, kind in _NODE.findall(text):
                name = re.sub(r".*?([\w:~]+) ?\(.*", r"\1", label)
                self._frames[_symbol(title)] = int(size) + _WINDOW_BYTES, name, kind != "dynamic"
            for caller, called in _EDGE.findall(text):
                self._calls[_symbol(caller)].add(_symbol(called))
        named = {called for caller, calls in self._calls.items() if caller in kept for called in calls}
        self._calls[_INDIRECT] = {name for name in kept if _METHOD.fullmatch(name) and name not in named}
        self._found: dict[str, tuple[int, list[str]]] = {}
        self.unbounded: set[str] = set()

    def deepest(self, function: str, callers: tuple[str, ...] = ()) -> tuple[int, list[str]]:
        """The most stack that a call of this takes, and the functions that are then under way."""
        size, name, is_bounded = self._frames.get(function, (0, "", True))
        recurses = function in callers
        if not is_bounded or (recurses and name and _INDIRECT not in callers[callers.index(function) :]):
            self.unbounded.add(name)
        if recurses:
            return 0, []
        if function not in self._found:
            below = (self.deepest(called, (*callers, function)) for called in sorted(self._calls[function]))
            depth, chain = max(below, default=(0, []))
            self._found[function] = size + depth, [name, *chain] if name else chain
        return self._found[function]


def _symbol(title: str) -> str:
    """A static function's title starts with its file."""
    return title.rpartition(":")[2]
