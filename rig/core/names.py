"""Tells traces and captures by their content, as people copy and rename files, and finds the files beside them."""

import re
import zlib
from codecs import BOM_UTF8, BOM_UTF16
from pathlib import Path
from typing import Literal

SUFFIXES = (".trace.json", ".capture")

_SNIFF_BYTES = 1 << 16
_GZIP = 31  # zlib's `wbits` for a gzip stream
_BACKUPS = ("~", ".bak", ".orig", ".rej", ".swp", ".partial")


def kind_of(path: Path) -> Literal["trace", "capture"] | None:
    """What a file holds. A trace is told by its keys, not by parsing: one with a slip in it is still someone's work."""
    with path.open("rb") as file:
        start = file.read(_SNIFF_BYTES)
    try:
        return "capture" if b"tickrig capture" in zlib.decompressobj(_GZIP).decompress(start, _SNIFF_BYTES) else None
    except zlib.error:
        text = start.replace(b"\0", b"").lstrip(BOM_UTF8 + BOM_UTF16 + b" \t\r\n").lower()  # UTF-16 too
    keys = set(re.findall(rb'"(game|ticks|buttons|expect)"\s*:', text)) if text.startswith(b"{") else set()
    return "trace" if keys & {b"ticks", b"buttons"} and (len(keys) > 1 or len(start) == _SNIFF_BYTES) else None


def is_well_named(path: Path) -> bool:
    return path.name.lower().endswith(SUFFIXES)


def is_scenario(path: Path) -> bool:
    """Whether it is named as Wokwi's scenarios are."""
    return path.name.lower().endswith((".test.yaml", ".test.yml"))


def looks_misnamed(path: Path) -> bool:
    """Whether the name is that of a trace or capture gone wrong, as in `meal.trace (1).json`."""
    return bool(re.search("trace|capture", path.name.lower()))


def misnaming(path: Path) -> str | None:
    """A note if this is a trace or capture under some other name, and not an editor's backup."""
    name = path.name.lower()
    if is_well_named(path) or name.startswith(".") or name.endswith(_BACKUPS) or not path.is_file():
        return None
    try:
        kind = kind_of(path)
    except OSError:
        return None
    return kind and f"{path.name} holds a {kind}, so its name should end in {SUFFIXES[kind == 'capture']}"


def files_beside(trace: Path) -> list[Path]:
    """The other files of a trace's name, in any letter case: `Run.sr` and `run.capture` for `run.trace.json`."""
    name = trace.stem.casefold().removesuffix(".trace")
    return sorted(file for file in trace.parent.iterdir() if file.stem.casefold() == name and file.name != trace.name)
