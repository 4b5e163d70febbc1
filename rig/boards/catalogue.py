"""Every board. Pins, ids and rates are those of each Arduino core's boards.txt and pins_arduino.h."""

from dataclasses import replace

from rig.boards.board import Board, Bootloader, Bus, Family


def _pins(*ports: str) -> tuple[str, ...]:
    """From "D01", "B5" to "PD0", "PD1", "PB5"."""
    return tuple(f"P{port[0]}{bit}" for port in ports for bit in port[1:])


def _ids(vendor: int, *products: int) -> frozenset[tuple[int, int]]:
    return frozenset((vendor, product) for product in products)


_AVR = Family("rig.targets.avr", "rig.build.avr", "rig.build.avrdude", emulates_chip=True)
_ESP32 = Family(
    "rig.targets.host", "rig.build.host", "rig.build.platformio", builds_for_host=True, held_in_reset_by_dtr=True
)
_PAGE = Family("rig.targets.browser", extra="browser", is_page=True)

_ARDUINO, _ARDUINO_ORG = 0x2341, 0x2A03  # USB vendors
_OPTIBOOT = Bootloader("optiboot", "arduino", 115200, 2.0, "optiboot/optiboot.c")

UNO = Board(
    name="uno",
    title="Uno",
    family=_AVR,
    chip="atmega328p",
    hz=16_000_000,
    pins=_pins("D01234567", "B012345", "C012345"),
    analog={14 + channel: channel for channel in range(8)},
    aliases={"RX": 0, "TX": 1, "SS": 10, "MISO": 12},
    i2c=Bus("i2c", clock=19, data=18),
    spi=Bus("spi", clock=13, data=11),
    fqbn="arduino:avr:uno",
    platformio=("uno", "ATmega328P", "diecimilaatmega328", "pro16MHzatmega328", "miniatmega328"),
    wokwi=("wokwi-arduino-uno",),
    bootloaders=(_OPTIBOOT,),
    usb_ids=_ids(_ARDUINO, 0x0001, 0x0043, 0x006A, 0x0243) | _ids(_ARDUINO_ORG, 0x0043),
)

NANO = replace(
    UNO,
    name="nano",
    title="Nano",
    fqbn="arduino:avr:nano:cpu=atmega328",
    platformio=("nanoatmega328new", "nanoatmega328"),
    wokwi=("wokwi-arduino-nano",),
    bootloaders=(_OPTIBOOT, Bootloader("old", "arduino", 57600, 2.0, "atmega/ATmegaBOOT_168_atmega328.hex")),
    usb_ids=frozenset(),  # it has a plain serial adapter
)

MEGA = Board(
    name="mega",
    title="Mega",
    family=_AVR,
    chip="atmega2560",
    hz=16_000_000,
    pins=_pins(
        *("E0145", "G5", "E3", "H3456", "B4567", "J10", "H10", "D3210", "A01234567", "C76543210"),
        *("D7", "G210", "L76543210", "B3210", "F01234567", "K01234567"),
    ),
    analog={54 + channel: channel for channel in range(16)},
    aliases={"RX": 0, "TX": 1, "MISO": 50, "SS": 53},
    i2c=Bus("i2c", clock=21, data=20),
    spi=Bus("spi", clock=52, data=51),
    fqbn="arduino:avr:mega:cpu=atmega2560",
    platformio=("megaatmega2560", "ATmega2560", "megaADK"),
    wokwi=("wokwi-arduino-mega",),
    bootloaders=(Bootloader("stk500v2", "wiring", 115200, 2.0, "stk500v2/stk500boot_v2_mega2560.hex"),),
    usb_ids=_ids(_ARDUINO, 0x0010, 0x0042, 0x0210, 0x0242) | _ids(_ARDUINO_ORG, 0x0010, 0x0042),
)

LEONARDO = Board(
    name="leonardo",
    title="Leonardo",
    family=_AVR,
    chip="atmega32u4",
    hz=16_000_000,
    # The core's numbers 24 to 29 are second names for pins that are also analog inputs.
    pins=(*_pins("D23104", "C6", "D7", "E6", "B4567", "D6", "C7", "B3120", "F765410"), *[""] * 6, "PD5"),
    analog={18: 7, 19: 6, 20: 5, 21: 4, 22: 1, 23: 0, 4: 8, 6: 10, 8: 11, 9: 12, 10: 13, 12: 9},
    aliases={"RX": 0, "TX": 1, "MISO": 14, "SS": 17},
    i2c=Bus("i2c", clock=3, data=2),
    spi=Bus("spi", clock=15, data=16),
    fqbn="arduino:avr:leonardo",
    platformio=("leonardo", "micro", "sparkfun_promicro16"),
    bootloaders=(Bootloader("caterina", "avr109", 57600, 0.0),),
    usb_ids=_ids(_ARDUINO, 0x0036, 0x8036) | _ids(_ARDUINO_ORG, 0x0036, 0x8036),
)

ARDUBOY = replace(
    LEONARDO,
    name="arduboy",
    title="Arduboy",
    platformio=("arduboy",),
    starts_blank=True,
    built_in={
        "allow": ["stray-writes", "null-writes"],  # the Arduboy2 library makes both for a sprite far off the screen
        "panel": {"type": "ssd1306", "bus": "spi", "cs": "D12", "dc": "D4", "reset": "D6"},
        "buttons": {"up": "A0", "down": "A3", "left": "A2", "right": "A1", "a": "D7", "b": "D8"},
    },
)

ATTINY85 = Board(
    name="attiny85",
    title="ATtiny85",
    family=_AVR,
    chip="attiny85",
    hz=8_000_000,
    pins=_pins("B012345"),
    analog={5: 0, 2: 1, 4: 2, 3: 3},
    prefix="PB",
    has_serial=False,
    i2c=Bus("i2c", clock=2, data=0),
    spi=Bus("spi", clock=2, data=1),
    fqbn="ATTinyCore:avr:attinyx5:chip=85,clock=8internal",
    platformio=("attiny85",),
    wokwi=("wokwi-attiny85",),
)

ESP32 = Board(
    name="esp32",
    title="ESP32",
    family=_ESP32,
    chip="esp32",
    hz=240_000_000,
    pins=tuple(f"GPIO{pin}" for pin in range(40)),
    # The first converter's channels, and then the second's from 10 on.
    analog={36 + channel: channel for channel in range(4)}
    | {32 + channel: 4 + channel for channel in range(4)}
    | {pin: 10 + channel for channel, pin in enumerate((4, 0, 2, 15, 13, 12, 14, 27, 25, 26))},
    aliases={"VP": 36, "VN": 39, "RX": 3, "TX": 1, "RX0": 3, "TX0": 1, "RX2": 16, "TX2": 17, "MISO": 19, "SS": 5},
    prefix="GPIO",
    i2c=Bus("i2c", clock=22, data=21),
    spi=Bus("spi", clock=18, data=23),
    no_pulls=range(34, 40),
    has_pull_downs=True,
    fqbn="esp32:esp32:esp32",
    platformio=("esp32dev",),
    wokwi=("wokwi-esp32-devkit-v1", "board-esp32-devkit-c-v4", "board-esp32-devkit-v1"),
)

BROWSER = Board(name="browser", title="browser", family=_PAGE)

BOARDS = {board.name: board for board in (UNO, NANO, MEGA, LEONARDO, ARDUBOY, ATTINY85, ESP32, BROWSER)}
