"""Serves an `#include` that works only on Windows and macOS, such as <arduino.h> or "gfx\\Font.h"."""

from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from rig.build.cache import cached, digest


def stand_in(header: str, beside: Path, others: Iterable[Path]) -> Path | None:
    """A folder in which a header of this name includes the one that was meant: beside its includer, or elsewhere."""
    written = PurePosixPath(header)
    if written.is_absolute() or ".." in written.parts:
        return None
    names = header.replace("\\", "/").split("/")
    if near := _find(beside, names):
        text = f'#include "{near}"\n'
    else:
        found = (path.relative_to(folder).as_posix() for folder in others if (path := _find(folder, names)))
        if (meant := next(found, "/".join(names))) == header:
            return None
        text = f"#include <{meant}>\n"

    def make(out: Path) -> None:
        (out / written).parent.mkdir(parents=True, exist_ok=True)
        (out / written).write_text(text, "utf-8")

    return cached("spellings", digest(header, text), make)


def _find(folder: Path, names: list[str]) -> Path | None:
    for name in names:
        matches = (path for path in sorted(folder.glob("*")) if path.name.lower() == name.lower())
        folder = next(matches, folder / name)
    return folder if folder.is_file() else None
