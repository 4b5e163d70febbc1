"""Keeps the input of a run as it is given, to make a trace of it."""

from dataclasses import replace

from rig.core.trace import NONE, Held, Trace


class InputLog:
    def __init__(self, start: Trace) -> None:
        self._start, self._end = start, 0
        self._buttons: list[tuple[int, Held]] = []
        self._values = {0: dict(start.preload.values)}
        self._serial: dict[int, bytes] = {}
        self._reboots: list[int] = []

    def hold(self, tick: int, held: Held, ticks: int) -> None:
        if ticks and held != (self._buttons[-1][1] if self._buttons else NONE):
            self._buttons.append((tick, held))
        self._end = tick + ticks - 1

    def set(self, tick: int, name: str, value: float) -> None:
        self._values.setdefault(tick, {})[name] = value

    def send(self, tick: int, data: bytes) -> None:
        self._serial[tick] = self._serial.get(tick, b"") + data

    def reboot(self, tick: int, held: Held) -> None:
        self.hold(tick, held, 1)
        self._reboots.append(tick)

    def trace(self) -> Trace:
        return replace(
            self._start,
            buttons=tuple(self._buttons),
            values=tuple((tick, dict(values)) for tick, values in self._values.items() if values),
            serial=tuple(self._serial.items()),
            reboots=tuple(self._reboots),
        ).cut(self._end)
