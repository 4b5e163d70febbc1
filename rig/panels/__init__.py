"""Turns the bytes that a display controller is sent into what its glass shows."""

from rig.core.errors import BadInput
from rig.panels.framer import Framer
from rig.panels.panel import Panel
from rig.panels.sh1106 import SH1106
from rig.panels.spec import PanelSpec
from rig.panels.ssd1306 import SSD1306
from rig.panels.st7789 import ST7789

__all__ = ["PANELS", "Framer", "Panel", "PanelSpec", "make_panel"]

PANELS: dict[str, type[Panel]] = {"ssd1306": SSD1306, "sh1106": SH1106, "st7789": ST7789}


def make_panel(spec: PanelSpec) -> Panel:
    """A panel that has just been given power: switched off, with noise in its RAM."""
    if spec.type not in PANELS:
        raise BadInput(f"a {spec.type} has no bus; the panels that do are {', '.join(PANELS)}")
    return PANELS[spec.type](spec)
