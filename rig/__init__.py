"""Tests small firmware with a display and buttons, tick by tick. docs/python.md shows how these names fit together."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from reference.bitmap import Bitmap as Bitmap
    from reference.font import FONT as FONT
    from reference.font import font_from_columns as font_from_columns
    from rig.circuit import Part as Part
    from rig.core.capture import load_trace as load_trace
    from rig.core.controls import Control as Control
    from rig.core.errors import RigError as RigError
    from rig.core.screen import Screen as Screen
    from rig.core.session import Session as Session
    from rig.core.session import replay as replay
    from rig.core.target import Target as Target
    from rig.core.trace import Trace as Trace
    from rig.core.verdict import Verdict as Verdict
    from rig.hunt.hunt import Hunt as Hunt
    from rig.parts.i2c_part import I2cPart as I2cPart
    from rig.plugin.device import Device as Device
    from rig.project.games import Project as Project
    from rig.project.games import find_project as find_project
    from rig.report.html import Timeline as Timeline
    from rig.report.html import write_report as write_report
    from rig.targets.bench import Bench as Bench
    from rig.targets.open import open_target as open_target

# Each name is imported on first use, so that `rig --help` and unrelated pytest runs load none of them.
_HOMES = {
    "Bench": "rig.targets.bench",
    "Bitmap": "reference.bitmap",
    "Control": "rig.core.controls",
    "Device": "rig.plugin.device",
    "FONT": "reference.font",
    "Hunt": "rig.hunt.hunt",
    "I2cPart": "rig.parts.i2c_part",
    "Part": "rig.circuit",
    "Project": "rig.project.games",
    "RigError": "rig.core.errors",
    "Screen": "rig.core.screen",
    "Session": "rig.core.session",
    "Target": "rig.core.target",
    "Timeline": "rig.report.html",
    "Trace": "rig.core.trace",
    "Verdict": "rig.core.verdict",
    "find_project": "rig.project.games",
    "font_from_columns": "reference.font",
    "load_trace": "rig.core.capture",
    "open_target": "rig.targets.open",
    "replay": "rig.core.session",
    "write_report": "rig.report.html",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'rig' has no attribute {name!r}")
    home = _HOMES[name]
    if home.startswith("reference."):
        return getattr(import_module("rig.project.modules").import_reference(home), name)
    return getattr(import_module(home), name)
