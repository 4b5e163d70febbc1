"""The controllers that rig.toml can name, one to a file. docs/panels.md describes them."""

from rig.panels.hd44780 import HD44780
from rig.panels.ili9341 import ILI9341
from rig.panels.max7219 import MAX7219
from rig.panels.panel import Panel
from rig.panels.pcd8544 import PCD8544
from rig.panels.sh1106 import SH1106
from rig.panels.ssd1306 import SSD1306
from rig.panels.ssd1309 import SSD1309
from rig.panels.st7735 import ST7735
from rig.panels.st7789 import ST7789

PANELS: dict[str, type[Panel]] = {
    panel.__name__.lower(): panel
    for panel in (SSD1306, SSD1309, SH1106, HD44780, PCD8544, MAX7219, ST7789, ST7735, ILI9341)
}
