"""Writes a draft as TOML, with its comments."""

import json
import re
from collections.abc import Iterator
from datetime import datetime

from rig.survey.draft import Draft, Table

_HEADING = "# `rig init` guessed this from the firmware. Correct anything that differs from your board."
_TABLES = ("panel", "buttons", "analog")


def toml_text(draft: Draft) -> str:
    tables = draft.tables()
    top = {key: value for key, value in tables.items() if key not in (*_TABLES, "parts") or value == []}
    lines = [_HEADING, "", *_lines(top, "", draft)]
    for name in _TABLES:
        value = tables.get(name, [])
        heading, several = (f"[[{name}]]", value) if isinstance(value, list) else (f"[{name}]", [value])
        for table in several:
            lines += ["", heading, *_lines(table, f"{name}.", draft)]
    for name, table in tables.get("parts", {}).items():
        lines += ["", f"[parts.{_key(name)}]", *_lines(table, f"parts.{name}.", draft)]
    return "\n".join(lines) + "\n"


def quoted(value: object) -> str:
    """JSON's strings, numbers and lists are also TOML's and Python's."""
    if isinstance(value, datetime):
        return value.isoformat()
    return json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")


def _lines(table: Table, prefix: str, draft: Draft) -> Iterator[str]:
    for key, value in table.items():
        line = f"{_key(key)} = {f'0x{value:02X}' if key == 'address' and isinstance(value, int) else quoted(value)}"
        comment = draft.comments.get(prefix + key)
        yield f"{line}  # {comment}" if comment else line


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else quoted(name)
