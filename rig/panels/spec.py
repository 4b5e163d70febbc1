"""Reads a `[panel]` table."""

from dataclasses import dataclass

from rig.boards import BOARDS, Board
from rig.core import fields
from rig.core.errors import BadInput
from rig.core.screen import MAX_SIDE, Format

# Each panel's usual size, bus and pixel format.
_USUAL = {
    "ssd1306": ((128, 64), "i2c", Format.MONO),
    "sh1106": ((128, 64), "i2c", Format.MONO),
    "st7789": ((240, 240), "spi", Format.RGB565),
    "canvas": ((400, 400), "none", Format.RGB888),
}
_PANEL_PINS = ("cs", "dc", "reset", "clock", "data")
_PANEL_KEYS = ("type", "width", "height", "bus", "address", "column_offset", "cell", *_PANEL_PINS)


@dataclass(frozen=True)
class PanelSpec:
    type: str = "ssd1306"
    width: int = 128
    height: int = 64
    bus: str = "i2c"
    address: int = 0x3C
    column_offset: int | None = None  # the RAM column at the glass's left edge, if not the panel's usual one
    cell: int = 0  # the side of the cells that a camera may judge by, where it cannot read each pixel; 0 if it may not
    cs: int | None = None  # pins, by Arduino number
    dc: int | None = None
    reset: int | None = None
    clock: int | None = None  # for a bus in software, on other pins than the hardware's
    data: int | None = None

    @property
    def format(self) -> Format:
        return _USUAL[self.type][2]

    @classmethod
    def parse(cls, value: object, board: Board = BOARDS["uno"]) -> "PanelSpec":
        """From a `[panel]` table."""
        top = fields.table(value, "[panel]", _PANEL_KEYS)
        kind = fields.choice(top.get("type", "ssd1306"), _USUAL, "panel type")
        (width, height), bus, format = _USUAL[kind]
        if "cell" in top and format is Format.MONO:
            raise BadInput(f"cell is for colour panels; a camera reads an {kind} to the pixel")
        offset, address = top.get("column_offset"), top.get("address", 0x3C)
        if address in (0x78, 0x7A):
            raise BadInput(f"{address:#x}, as printed on a module, is an 8-bit address: write {address >> 1:#x}")
        pins = {key: board.pin(top[key]) for key in _PANEL_PINS if key in top}
        return cls(
            type=kind,
            width=fields.whole(top.get("width", width), range(1, MAX_SIDE + 1), "the panel's width"),
            height=fields.whole(top.get("height", height), range(1, MAX_SIDE + 1), "the panel's height"),
            bus=fields.choice(top["bus"], ("i2c", "spi"), "bus") if "bus" in top else bus,
            address=fields.whole(address, range(128), "the panel's 7-bit address"),
            column_offset=None if offset is None else fields.whole(offset, range(256), "column_offset"),
            cell=fields.whole(top["cell"], range(2, 65), "cell") if "cell" in top else 0,
            **pins,
        )
