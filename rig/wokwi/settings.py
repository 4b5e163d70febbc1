"""Finds the firmware of a Wokwi project, with the help of its wokwi.toml."""

import re
from pathlib import Path

from rig.core import fields

FILE_NAME = "wokwi.toml"

_SOURCES = ("platformio.ini", "*.[iI][nN][oO]")


def firmware_keys(folder: Path) -> dict[str, str]:
    """As `firmware` and `environment` of a rig.toml. Sources come before a binary, which may be older than they are."""
    binaries = []
    if (path := folder / FILE_NAME).is_file():
        with fields.at(path):
            table = fields.table(fields.table(fields.read_toml(path), FILE_NAME).get("wokwi"), "[wokwi]")
            binaries = [fields.file_name(table[key], key) for key in ("elf", "firmware") if key in table]
    binaries = [binary.replace("\\", "/") for binary in binaries]
    environments = [found[1] for binary in binaries if (found := re.search(r"\.pio/build/([^/]+)/", binary))]
    if environments and (folder / "platformio.ini").is_file():
        return {"firmware": ".", "environment": environments[0]}
    if any(next(folder.glob(pattern), None) for pattern in _SOURCES):
        return {"firmware": "."}
    sketches = [tab.parent.name for tab in sorted(folder.glob(f"*/{_SOURCES[1]}"))]
    named = [name for name in sketches for binary in binaries if f"{name}.ino" in binary or len(set(sketches)) == 1]
    present = [binary for binary in binaries if (folder / binary).is_file()]
    return {"firmware": next(iter([*named, *present, *binaries, *sketches]), ".")}
