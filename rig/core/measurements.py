"""What a run measured, and the limits that a project sets on that. They stay numbers until they are printed."""

from dataclasses import dataclass, field
from enum import StrEnum


@dataclass(frozen=True)
class Measurements:
    """Each is None where the target cannot tell."""

    tick_ms: float | None = None  # the median tick, in board time
    frame_ms: float | None = None  # the longest that a tick worked for, its waits left out
    ram_bytes: int | None = None  # the most that globals, heap and stack took at once
    free_ram_bytes: int | None = None  # the least that was left
    flash_bytes: int | None = None


@dataclass(frozen=True)
class Budget:
    """The most that a run may measure; None for no limit."""

    frame_ms: float | None = None
    ram_bytes: int | None = None
    flash_bytes: int | None = None


class Allowance(StrEnum):
    """Something that fails a run unless `allow` in rig.toml lists it."""

    FLICKER = "flicker"
    PACE = "pace"
    DUMP_ONLY = "dump-only"
    ANY_BUILD = "any-build"
    MISSING_PARTS = "missing-parts"
    STRAY_WRITES = "stray-writes"
    NULL_WRITES = "null-writes"


@dataclass(frozen=True)
class Limits:
    allow: frozenset[Allowance] = frozenset()
    budget: Budget = field(default_factory=Budget)
