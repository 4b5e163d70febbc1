import pytest

from rig.panels import PanelSpec
from rig.panels.recognise import SpiEvent, recognise_i2c, recognise_parallel, recognise_spi
from tests.panels.bench import BACKPACK_SET_UP, backpack_bytes

DC, CS, RESET = 1 << 9, 1 << 10, 1 << 8
WIRED = {"bus": "spi", "dc": 9, "cs": 10, "reset": 8}
PIXELS = "2C " + "00" * 64


@pytest.mark.parametrize(
    ("commands", "table"),
    [
        ("AE 8D 14 A1 C8 AF", {"type": "ssd1306"}),
        ("AE A8 1F DA 02 8D 14 A0 C0 AF", {"type": "ssd1306", "width": 128, "height": 32, "turn": 180}),
        ("AE A8 2F 8D 14 A1 C8 AF", {"type": "ssd1306", "width": 64, "height": 48}),
        ("AE D5 A0 A1 C8 AF", {"type": "ssd1309"}),
        ("AE AD 8B A1 C8 AF", {"type": "sh1106"}),
        ("AE 8D 14 A1 C8 AF 10 02 B6 10 02 B7", {"type": "sh1106"}),
    ],
)
def test_oleds(commands, table):
    assert recognise_i2c(0x3D, [b"\0" + bytes.fromhex(commands)]) == table | {"bus": "i2c", "address": 0x3D}


@pytest.mark.parametrize(
    ("writes", "keys"),
    [
        (backpack_bytes(b"\xc0", 0), {}),
        (backpack_bytes(b"\xd4", 0), {"columns": 20, "rows": 4}),
        (backpack_bytes(b"x", 1, light=0), {"needs_backlight": False}),
    ],
)
def test_backpacks(writes, keys):
    assert recognise_i2c(0x3F, [BACKPACK_SET_UP, writes]) == {"type": "hd44780", "bus": "i2c", "address": 0x3F} | keys


@pytest.mark.parametrize("address", [0x20, 0x3C, 0x68])
def test_other_devices_on_i2c_are_no_panels(address):
    assert recognise_i2c(address, [b"\0", b"\x0e\x1c", bytes(range(7))]) is None


def spi(commands, *, arguments_are_data=True):
    events = [SpiEvent(CS), SpiEvent(CS | RESET)]
    for command in map(bytes.fromhex, commands.split(",")):
        code, data = (command[:1], command[1:]) if arguments_are_data else (command, b"\0")
        events += [SpiEvent(RESET, code), SpiEvent(RESET | DC, data), SpiEvent(RESET | CS)]
    return recognise_spi(events)


@pytest.mark.parametrize(
    ("commands", "table"),
    [
        (f"CF 00 C1 30, 3A 55, 11, 36 28, 2A 0000 013F, 2B 0000 00EF, {PIXELS}", {"type": "ili9341", "turn": 90}),
        (f"11, 3A 55, 21, 36 C0, 2A 0000 00EF, 2B 0050 013F, {PIXELS}", {"type": "st7789", "turn": 180}),
        (f"11, 3A 55, 21, 2A 0034 00BA, 2B 0028 0117, {PIXELS}", {"type": "st7789", "width": 135, "height": 240}),
        (f"11, 3A 05, 36 C8, 2A 0002 0081, 2B 0001 00A0, {PIXELS}", {"type": "st7735", "tab": "green"}),
    ],
)
def test_tfts(commands, table):
    assert spi(commands) == table | WIRED
    PanelSpec.parse(table | WIRED)


@pytest.mark.parametrize(
    ("commands", "kind"), [("21 14 20 21 B8 20 0C", "pcd8544"), ("8D 14 C8 AF 21 00 7F", "ssd1306")]
)
def test_one_colour_panels_on_spi(commands, kind):
    assert spi(commands, arguments_are_data=False) == {"type": kind} | WIRED


@pytest.mark.parametrize(
    ("decode", "keys"),
    [
        ("0900", {}),
        ("09FF", {"layout": "digits"}),
        ("0800 0700 0600 0500 0400 0300 0200", {"layout": "generic", "turn": 180}),
    ],
)
def test_a_chain_of_max7219s(decode, keys):
    words = (bytes.fromhex(word * 3) for word in ("0B07", *decode.split(), "0C01", "0118"))
    events = [event for word in words for event in (SpiEvent(0, word), SpiEvent(CS))]
    assert recognise_spi(events) == {"type": "max7219", "chain": 3, "cs": 10} | keys


def test_a_memory_card_is_no_panel():
    assert recognise_spi([SpiEvent(0, bytes.fromhex("40 00 00 00 00 95")), SpiEvent(CS)] * 5) is None


def test_an_lcd_on_any_pins_beside_a_blinking_led():
    pins = {"rs": 12, "rw": None, "enable": 3, "light": None, "d4": 9, "d5": 2, "d6": 14, "d7": 7}
    ports = BACKPACK_SET_UP + backpack_bytes(b"Hello", 1)
    levels = [sum((port >> bit & 1) << pin for bit, pin in enumerate(pins.values()) if pin) for port in ports]
    table = recognise_parallel([*levels, 1 << 13, 0, 1 << 13])
    assert table == {"type": "hd44780", "bus": "parallel"} | {key: pin for key, pin in pins.items() if pin}
    assert recognise_parallel([0, 1 << 13] * 50) is None
