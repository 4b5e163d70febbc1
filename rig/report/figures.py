"""A run's measurements in words."""

from collections.abc import Iterable
from typing import Any

from rig.core.measurements import Measurements


def in_words(measured: Measurements) -> str:
    """As in "typical tick 10 ms; least free RAM 410 bytes". It is empty if nothing was measured."""
    times = {"typical tick": measured.tick_ms, "longest frame": measured.frame_ms}
    sizes = {"RAM": measured.ram_bytes, "least free RAM": measured.free_ram_bytes, "flash": measured.flash_bytes}
    figures = [f"{name} {round(value, 2):g} ms" for name, value in times.items() if value is not None]
    figures += [f"{name} {value} bytes" for name, value in sizes.items() if value is not None]
    return "; ".join(figures)


def most_demanding(runs: Iterable[Measurements]) -> Measurements:
    """The worst of each figure."""
    worst: dict[str, Any] = {}
    for measured in runs:
        for name, value in vars(measured).items():
            if value is not None:
                worst[name] = (min if name == "free_ram_bytes" else max)(value, worst.get(name, value))
    return Measurements(**worst)
