"""The ILI9341 and the ST7735. The commands that they share with the ST7789 are tested with that."""

import numpy as np
import pytest

from rig.panels import PanelSpec, make_panel
from tests.panels.test_st7789 import draw, send

WORDS = np.random.default_rng(6).integers(0, 1 << 16, (320, 320)).astype(">u2")


def shows_as_sent(table, commands, x=0, y=0):
    spec = PanelSpec.parse(table)
    words = WORDS[: spec.height, : spec.width]
    panel = send(make_panel(spec), f"01, 11, 3A 55, 29, {commands}")
    return np.array_equal(draw(panel, words.tobytes(), x, y, spec.width, spec.height), words)


@pytest.mark.parametrize(
    ("table", "commands", "x", "y"),
    [
        ({"type": "ili9341"}, "B6 08 82 27, 36 48", 0, 0),
        ({"type": "ili9341"}, "B6 08 A2 27, 36 08", 0, 0),
        ({"type": "ili9341", "turn": 90}, "36 28", 0, 0),
        ({"type": "ili9341", "width": 320, "height": 240}, "36 28", 0, 0),
        ({"type": "ili9341", "turn": 180}, "36 88", 0, 0),
        ({"type": "ili9341", "turn": 270}, "36 E8", 0, 0),
        ({"type": "ili9341", "bgr": False, "inverted": True}, "36 40, 21", 0, 0),
        ({"type": "st7735"}, "36 C0", 0, 0),
        ({"type": "st7735", "tab": "red", "turn": 90}, "36 A8", 0, 0),
        ({"type": "st7735", "tab": "green"}, "36 C8", 2, 1),
        ({"type": "st7735", "width": 128, "height": 128}, "36 C8", 2, 3),
        ({"type": "st7735", "width": 128, "height": 128, "turn": 180}, "36 08", 2, 1),
        ({"type": "st7735", "width": 80, "height": 160}, "36 C0", 24, 0),
        ({"type": "st7735", "width": 160, "height": 80, "tab": "green"}, "36 A8, 21", 1, 26),
        ({"type": "st7789", "turn": 180}, "36 C0, 21", 0, 80),
    ],
)
def test_each_module_with_its_drivers_settings(table, commands, x, y):
    assert shows_as_sent(table, commands, x, y)


@pytest.mark.parametrize(
    ("table", "commands"),
    [
        ({"type": "ili9341"}, "36 08"),
        ({"type": "ili9341"}, "36 40"),
        ({"type": "ili9341"}, "36 48, 21"),
        ({"type": "st7735", "tab": "red"}, "36 C0"),
        ({"type": "st7735", "tab": "green"}, "36 C8"),
    ],
)
def test_a_driver_for_another_module_fails(table, commands):
    assert not shows_as_sent(table, commands)
