"""Finds loop(), the waits, the heap and the clock in an AVR binary, whatever compiled it, and with or without symbols.

instructions.py decodes, flow.py follows control flow and constants, and the finders are built on those two.
"""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict
from functools import cache
from pathlib import Path
from types import MappingProxyType

from rig.build.cache import cached, digest
from rig.targets.avr.analysis.findings import Analysis, Counter, Mark
from rig.targets.avr.analysis.start_up import StartUp, read_start_up

__all__ = ["SYMBOLS", "Analysis", "Counter", "Mark", "StartUp", "analyse", "read_start_up"]

SYMBOLS = (
    *("loop", "delay", "_Z14serialEventRunv", "rigLinkTickEnded"),
    *("malloc", "__brkval", "__heap_start", "timer0_millis", "timer0_overflow_count"),
)


def analyse(flash: bytes, symbols: Mapping[str, int] = MappingProxyType({}), hz: int = 16_000_000) -> Analysis:
    """What can be learnt about a binary. It is worked out once, and then comes from the cache.

    Args:
        flash: The whole of the chip's flash, with 0xFF where it is blank.
        symbols: An ELF's, of which those in `SYMBOLS` are used: byte addresses in flash, and data addresses in RAM.
        hz: The clock, which decides whether a counting loop is long enough to be a wait.
    """
    used = {name: symbols[name] for name in SYMBOLS if name in symbols}

    def save(folder: Path) -> None:
        from rig.targets.avr.analysis.study import study  # a cache hit need not import the finders

        (folder / "analysis.json").write_text(json.dumps(asdict(study(flash, used, hz))))

    key = digest(_version(), hashlib.sha256(flash).digest(), used, hz)
    fields = json.loads((cached("analyses", key, save) / "analysis.json").read_text())
    marks = {int(at): Mark(mark) for at, mark in fields.pop("marks").items()}
    counters = {int(at): Counter(tuple(digits), period) for at, (digits, period) in fields.pop("counters").items()}
    return Analysis(marks, counters, **fields)


@cache
def _version() -> str:
    return digest([path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))])
