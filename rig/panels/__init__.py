"""Turns the bytes that a display controller is sent into what its glass shows.

A controller (`Panel`) knows its commands. A transport knows how they are framed on wires, and is the circuit's part.
"""

from rig.panels.catalogue import PANELS
from rig.panels.framer import Framer
from rig.panels.panel import Panel
from rig.panels.spec import PanelSpec, make_panel, parse_panels, screen_of
from rig.panels.transports import make_display

__all__ = ["PANELS", "Framer", "Panel", "PanelSpec", "make_display", "make_panel", "parse_panels", "screen_of"]
