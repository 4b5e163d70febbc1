"""Reads a `[panel]` table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from rig.boards import BOARDS, Board
from rig.core import fields
from rig.core.errors import BadInput
from rig.core.screen import MAX_SIDE, Format
from rig.panels.catalogue import PANELS
from rig.panels.panel import Allowed, Panel

CANVAS = "canvas"  # a browser's, which has no controller and no bus
TURNS = (0, 90, 180, 270)

_CANVAS_SIZE = (400, 400)
_COMMON_KEYS = ("type", "name", "bus", "address", "turn", "cell")
_SIZE_KEYS = ("width", "height")
_I2C_ADDRESSES = range(128)
_CELLS = range(2, 65)


@dataclass(frozen=True)
class PanelSpec:
    type: str = "ssd1306"
    width: int = 128  # of the picture, as a person sees it
    height: int = 64
    bus: str = "i2c"
    address: int = 0x3C
    turn: int = 0  # degrees clockwise by which the picture lies turned on the glass
    cell: int = 0  # the side of the cells that a camera may judge by, where it cannot read each pixel; 0 if it may not
    pins: Mapping[str, int] = field(default_factory=dict, hash=False)  # Arduino numbers, by key
    options: Mapping[str, Any] = field(default_factory=dict, hash=False)  # the controller's own keys, where given
    name: str = "panel"  # of its part in the circuit

    @property
    def dc(self) -> int | None:
        return self.pins.get("dc")

    @property
    def cs(self) -> int | None:
        return self.pins.get("cs")

    @property
    def reset(self) -> int | None:
        return self.pins.get("reset")

    @property
    def format(self) -> Format:
        return Format.RGB888 if self.type == CANVAS else PANELS[self.type].format

    @classmethod
    def parse(cls, value: object, board: Board = BOARDS["uno"]) -> "PanelSpec":
        """From a `[panel]` table."""
        top = {key: item for key, item in fields.table(value, "[panel]").items() if item is not None}
        kind = fields.choice(top.get("type", "ssd1306"), [*PANELS, CANVAS], "panel type")
        if kind == CANVAS:
            fields.table(top, "[panel]", ("type", "cell", *_SIZE_KEYS))
            return cls(kind, *_given_size(top, _CANVAS_SIZE), "none", cell=_cell(top))
        panel = PANELS[kind]
        if "cell" in top and panel.format is Format.MONO:
            raise BadInput(f"cell is for colour panels; a camera reads the {kind.upper()} to the pixel")
        size_keys = _SIZE_KEYS if panel.sized_in_pixels else ()
        fields.table(top, "[panel]", (*_COMMON_KEYS, *size_keys, *panel.keys, *panel.pins))
        options = {key: _option(top[key], allowed, key) for key, allowed in panel.keys.items() if key in top}
        pins = {key: board.pin(top[key]) for key in panel.pins if key in top}
        if (turn := fields.typed(top.get("turn", 0), int, "turn")) not in TURNS:
            raise BadInput(f"turn is {turn}; it must be 0, 90, 180 or 270")
        width, height = _given_size(top, panel.size(options))
        if turn % 180 and panel.sized_in_pixels:  # users write the glass's size or the picture's; both mean the same
            width, height = sorted((width, height), reverse=panel.portrait)
        elif turn % 180:
            width, height = height, width
        bus = fields.choice(top.get("bus", panel.usual_bus(pins)), panel.buses, f"bus for the {kind.upper()}")
        name = fields.name(top.get("name", "panel"), "the panel's name")
        return cls(kind, width, height, bus, _address(top, panel), turn, _cell(top), pins, options, name)


def parse_panels(value: object, board: Board) -> tuple[PanelSpec, ...]:
    """From one `[panel]` table, or a list of them. Those with no name are called panel, panel2 and so on."""
    if not isinstance(value, list):
        return (PanelSpec.parse(value, board),)
    panels = []
    for number, table in enumerate(value, 1):
        with fields.at(f"panel {number}"):
            named = {"name": f"panel{number}"} if number > 1 else {}
            panels.append(PanelSpec.parse(named | fields.table(table, "[[panel]]"), board))
    return tuple(panels)


def screen_of(panels: Sequence[PanelSpec]) -> tuple[tuple[int, int], Format]:
    """The size and format of their screens, one below another."""
    size = max((panel.width for panel in panels), default=0), sum(panel.height for panel in panels)
    if len(panels) == 1:
        return size, panels[0].format
    return size, Format.MONO if all(panel.format is Format.MONO for panel in panels) else Format.RGB888


def make_panel(spec: PanelSpec) -> Panel:
    """A panel that has just been given power."""
    if spec.type not in PANELS:
        raise BadInput(f"a {spec.type} has no bus; the panels that do are {', '.join(PANELS)}")
    return PANELS[spec.type](spec)


def _given_size(top: Mapping[str, Any], usual: tuple[int, int]) -> tuple[int, int]:
    width, height = (
        fields.whole(top.get(key, side), range(1, MAX_SIDE + 1), f"the panel's {key}")
        for key, side in zip(_SIZE_KEYS, usual, strict=True)
    )
    return width, height


def _cell(top: Mapping[str, Any]) -> int:
    return fields.whole(top["cell"], _CELLS, "cell") if "cell" in top else 0


def _address(top: Mapping[str, Any], panel: type[Panel]) -> int:
    address = fields.whole(top.get("address", panel.addresses[0]), range(256), "the panel's address")
    if address % 2 == 0 and address >> 1 in panel.addresses:
        raise BadInput(f"{address:#x}, as printed on a module, is an 8-bit address: write {address >> 1:#x}")
    return fields.whole(address, _I2C_ADDRESSES, "the panel's 7-bit address")


def _option(value: object, allowed: Allowed, key: str) -> object:
    if isinstance(allowed, range):
        return fields.whole(value, allowed, key)
    return fields.choice(value, allowed, key) if isinstance(allowed, tuple) else fields.typed(value, allowed, key)
