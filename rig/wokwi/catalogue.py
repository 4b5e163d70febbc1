"""Each of Wokwi's parts that Tickrig has, as a table of rig.toml. Pins and attributes are wokwi-cli's."""

from collections.abc import Callable
from datetime import datetime
from typing import Any, NamedTuple

from rig.core import fields
from rig.core.errors import BadInput, CannotRun
from rig.wokwi.nets import RESISTOR, Rail
from rig.wokwi.wired import WiredPart

Table = dict[str, Any]

BUTTONS = ("wokwi-pushbutton", "wokwi-pushbutton-6mm")


class Entry(NamedTuple):
    pins: str  # all that it has
    outputs: str = ""  # those that it drives both ways
    table: Callable[[WiredPart], Table] | None = None  # None if it does nothing by itself
    is_panel: bool = False


def _potentiometer(part: WiredPart) -> Table:
    pins = part.all_pins("SIG")
    table: Table = {"type": "potentiometer", "pin": pins if len(pins) > 1 else pins[0]}
    table["position"] = part.drawn.number("position", round(part.drawn.number("value", 0) / 1023, 4))
    return table | ({"reversed": True} if part.rail("GND") is Rail.SUPPLY and part.rail("VCC") is Rail.GROUND else {})


def _light_sensor(part: WiredPart) -> Table:
    table = {"type": "light-sensor", **part.optional(pin="AO", digital="DO"), **part.attrs("lux", "rl10", "gamma")}
    return table | {name: volts / 5 for name, volts in part.attrs("threshold").items()}


def _with_button(part: WiredPart, pin: str) -> Table:
    return part.optional(button=pin) | ({"resistors": "external"} if part.reach(pin).pull is Rail.SUPPLY else {})


def _joystick(part: WiredPart) -> Table:
    return {"type": "joystick", **part.optional(horizontal="HORZ", vertical="VERT"), **_with_button(part, "SEL")}


def _encoder(part: WiredPart) -> Table:
    return {"type": "encoder", **part.required(clk="CLK", dt="DT"), **_with_button(part, "SW")}


def _keypad(part: WiredPart) -> Table:
    rows, columns = (part.optional(**{str(at): f"{line}{at + 1}" for at in range(4)}) for line in "RC")
    labels = fields.typed(part.drawn.attrs.get("keys", list("123A456B789C*0#D")), list, "keys")
    width = 4 if len(labels) > 12 else 3
    keys = [str(label) for row in rows for at in columns for label in labels[int(row) * width + int(at) :][:1]]
    return {"type": "keypad", "rows": list(rows.values()), "columns": list(columns.values()), "keys": keys}


def _switch(part: WiredPart) -> Table:
    """The board's pin is on the common terminal, or on one end."""
    levels = {Rail.GROUND: "low", Rail.SUPPLY: "high", None: "open"}
    pin = next(pin for pin in "213" if part.reach(pin).pins)
    off, on = (levels[part.rail(end if pin == "2" else "2") if pin in ("2", end) else None] for end in "13")
    table = {
        "type": "switch",
        **part.required(pin=pin),
        "off": off,
        "on": on,
        "position": int(part.text("value") == "1"),
    }
    pull = part.reach(pin).pull
    return table | ({"resistor": "up" if pull is Rail.SUPPLY else "down"} if pull else {})


def _led(part: WiredPart) -> Table:
    if part.rail("C") is Rail.GROUND:
        return {"type": "led", **part.required(pin="A")}
    if part.rail("A") is Rail.SUPPLY:
        return {"type": "led", **part.required(pin="C"), "lit": "low"}
    if part.reach("A").pins and part.reach("C").pins:
        raise CannotRun(f"{part.drawn.id} is between two of the board's pins, which Tickrig does not model")
    return {"type": "pin", **part.required(pin="A" if part.reach("A").pins else "C")}  # it can never light


def _buzzer(part: WiredPart) -> Table:
    return {"type": "buzzer", **part.required(pin="2" if part.reach("2").pins else "1")}


def _dht22(part: WiredPart) -> Table:
    return {"type": "dht22", **part.required(pin="SDA"), **part.attrs("temperature", "humidity")}


def _ds1307(part: WiredPart) -> Table:
    """A test must be repeatable, so "now" is the clock's usual starting time."""
    if part.reach("SQW").pins:
        raise CannotRun(f"the square wave of {part.drawn.id} is not modelled")
    table: Table = {"type": "ds1307", **part.bus("i2c", "SCL", "SDA")}
    if (time := part.text("inittime")) in ("", "now"):
        return table
    try:
        return table | {"time": datetime.fromisoformat("2000-01-01" if time == "0" else time.upper())}
    except ValueError:
        raise BadInput(f'its initTime must be "0", "now" or a date such as 2024-05-01T12:00:00, not {time!r}') from None


def _oled(kind: str, clock: str, data: str) -> Callable[[WiredPart], Table]:
    return lambda part: {"type": kind, "address": part.address(0x3C), **part.bus("i2c", clock, data)}


def _lcd(columns: int, rows: int) -> Callable[[WiredPart], Table]:
    def table(part: WiredPart) -> Table:
        if part.text("variant") not in ("", "a00"):
            raise CannotRun(f"{part.drawn.id} has the font {part.text('variant').upper()}; Tickrig has only A00")
        common = {"type": "hd44780", "columns": columns, "rows": rows}
        if part.text("pins") == "i2c":
            backpack = {"bus": "i2c", "address": part.address(0x27), "needs_backlight": False}  # as in Wokwi
            return common | backpack | part.bus("i2c", "SCL", "SDA")
        lines = part.required(**{f"d{bit}": f"D{bit}" for bit in range(0 if part.reach("D0").pins else 4, 8)})
        return common | {"bus": "parallel", **part.required(rs="RS", enable="E"), **part.optional(rw="RW"), **lines}

    return table


def _spi_panel(kind: str, clock: str, data: str, dc: str, cs: str) -> Callable[[WiredPart], Table]:
    def table(part: WiredPart) -> Table:
        for attr in ("fliphorizontal", "flipvertical", "swapxy"):
            if part.text(attr) not in ("", "0", "false"):
                raise CannotRun(f"Tickrig does not model the attribute {attr} of {part.drawn.id}")
        pins = part.required(dc=dc) | part.optional(cs=cs, reset="RST")
        return {"type": kind, **pins, **part.bus("spi", clock, data)}

    return table


def _matrix(part: WiredPart) -> Table:
    table = {
        "type": "max7219",
        "chain": int(part.drawn.number("chain", 1)),
        "layout": part.text("layout") or "parola",
    }
    return table | part.required(cs="CS") | part.bus("spi", "CLK", "DIN")


_LCD_PINS = "A K V0 RS RW E D0 D1 D2 D3 D4 D5 D6 D7 VSS VDD GND VCC SCL SDA"
CATALOGUE = {
    **dict.fromkeys((*BUTTONS, RESISTOR), Entry("1 2")),
    "wokwi-gnd": Entry("GND"),
    "wokwi-vcc": Entry("VCC"),
    "wokwi-junction": Entry("J"),
    **dict.fromkeys(("wokwi-text", "wokwi-logo"), Entry("")),
    "wokwi-logic-analyzer": Entry("D0 D1 D2 D3 D4 D5 D6 D7 GND"),
    **dict.fromkeys(("wokwi-potentiometer", "wokwi-slide-potentiometer"), Entry("GND SIG VCC", "SIG", _potentiometer)),
    "wokwi-photoresistor-sensor": Entry("VCC GND DO AO", "DO AO", _light_sensor),
    "wokwi-analog-joystick": Entry("VCC VERT HORZ SEL GND", "VERT HORZ", _joystick),
    "wokwi-ky-040": Entry("CLK DT SW VCC GND", "", _encoder),
    "wokwi-membrane-keypad": Entry("R1 R2 R3 R4 C1 C2 C3 C4", "", _keypad),
    "wokwi-slide-switch": Entry("1 2 3", "", _switch),
    "wokwi-led": Entry("A C", "", _led),
    "wokwi-buzzer": Entry("1 2", "", _buzzer),
    "wokwi-dht22": Entry("VCC VDD SDA NC GND", "", _dht22),
    "wokwi-ds1307": Entry("GND 5V SDA SCL SQW", "", _ds1307),
    "board-ssd1306": Entry("GND SCL SDA VCC", "", _oled("ssd1306", "SCL", "SDA"), True),
    "wokwi-ssd1306": Entry("DATA CLK DC RST CS 3V3 GND VIN", "", _oled("ssd1306", "CLK", "DATA"), True),
    "wokwi-lcd1602": Entry(_LCD_PINS, "", _lcd(16, 2), True),
    "wokwi-lcd2004": Entry(_LCD_PINS, "", _lcd(20, 4), True),
    "wokwi-ili9341": Entry(
        "D/C CS SCK MOSI MISO RST LED VCC GND", "", _spi_panel("ili9341", "SCK", "MOSI", "D/C", "CS"), True
    ),
    "board-st7789": Entry("BL CS DC GND RST SCL SDA VCC", "", _spi_panel("st7789", "SCL", "SDA", "DC", "CS"), True),
    "wokwi-nokia-5110-screen": Entry(
        "RST CE DC DIN CLK VCC BL GND", "", _spi_panel("pcd8544", "CLK", "DIN", "DC", "CE"), True
    ),
    "wokwi-max7219-matrix": Entry("DIN DOUT CS GND V+ CLK", "DOUT", _matrix, True),
}
