"""Works out which board some firmware is for."""

import re
from pathlib import Path

from rig.boards import BOARDS, Board
from rig.build import arduboy, platformio_ini
from rig.build.avr import is_binary
from rig.build.sketch_yaml import read_profile
from rig.core.errors import BadInput, CannotRun
from rig.survey.source import folder_of
from rig.targets.avr.program import load_program

_ONE_FOR_EACH_CHIP = ("uno", "leonardo", "mega", "attiny85")
_CONDITIONAL = re.compile(r"^[ \t]*#[ \t]*if(?!ndef).*?^[ \t]*#[ \t]*endif", re.DOTALL | re.MULTILINE)
_MEGA_PIN = r"(2[2-9]|[34]\d|5[0-3])\b"
# What only the code for one board has.
_SIGNS = {
    "arduboy": r"include\s*[<\"]Arduboy",
    "esp32": r"include\s*[<\"](esp_|esp32|ESP32|freertos/|driver/|Preferences\.h|BluetoothSerial|BLEDevice|TFT_eSPI)"
    r"|\b(ledc(Setup|Attach|Write)\w*|IRAM_ATTR|INPUT_PULLDOWN|GPIO_NUM_\d+|esp_random|xTaskCreatePinnedToCore)\b"
    r"|\bWire\.begin\s*\([^(),]+,|\bSerial\.printf\b|include\s*[<\"]WiFi\.h",
    "attiny85": r"include\s*[<\"](TinyWireM|ssd1306xled|Tiny4kOLED)|\b(GIMSK|USICR)\b",
    "leonardo": r"include\s*[<\"](Keyboard|Mouse|HID-Project|MIDIUSB)\.h",
    "mega": rf"\b(Serial[23]\.|PORT[AHJKL]\b|pinMode\s*\(\s*{_MEGA_PIN})"
    rf"|(?i:(define\s+\w*pin\w*\s+|\b(int|byte|uint8_t)\s+\w*pin(?!g)\w*\s*=\s*){_MEGA_PIN})",
}
_NEEDS_A_MEGA = re.compile(r"too big|.(Serial[1-3]|A(8|9|1[0-5])|\w+[345][A-C]?). was not declared")
_AVR_NAMES = re.compile(r"\b(uno|nano|mega|leonardo|arduboy|avr)|atmega|attiny|pro.?m(ini|icro)", re.IGNORECASE)
_OTHER_FAMILY = re.compile(r"include\s*[<\"](ESP8266)")


def declared_board(firmware: Path, environment: str | None) -> tuple[Board, str] | None:
    """The board that the project's own files name, and which file does."""
    folder = folder_of(firmware)
    if is_binary(firmware):
        return (
            (BOARDS["arduboy"], f"the file is a {arduboy.SUFFIX}")
            if firmware.suffix.lower() == arduboy.SUFFIX
            else None
        )
    if (folder / platformio_ini.FILE_NAME).is_file():
        chosen = platformio_ini.PlatformioIni(folder).environment(environment)
        is_esp32 = "espressif32" in chosen.text("platform")
        return _known(BOARDS["esp32"] if is_esp32 else chosen.board, chosen.text("board"), platformio_ini.FILE_NAME)
    if profile := read_profile(folder):
        is_esp32 = profile.fqbn.startswith("esp32:")
        return _known(BOARDS["esp32"] if is_esp32 else profile.board, profile.fqbn, "sketch.yaml")
    return None


def board_of_binary(binary: Path) -> Board:
    errors = []
    for name in _ONE_FOR_EACH_CHIP:
        try:
            load_program(binary, BOARDS[name])
        except BadInput as error:
            errors.append(error)
        else:
            return BOARDS[name]
    raise errors[0]


def board_of_source(source: str, prose: str = "") -> tuple[Board, str] | None:
    """The board that this code plainly needs, and why. `prose` is what its author says about it."""
    always_compiled = _CONDITIONAL.sub("", source)
    if found := _OTHER_FAMILY.search(always_compiled):
        raise _no_such_board(f"the sketch is for an {found[1]}")
    if re.search("esp32", prose, re.IGNORECASE) and not _AVR_NAMES.search(prose):
        return BOARDS["esp32"], "the project speaks of that and of no other"
    for name, sign in _SIGNS.items():
        if found := re.search(sign, always_compiled):
            return BOARDS[name], f"the code has `{' '.join(found[0].split())}`"
    return None


def may_build_for_a_mega(error: BadInput) -> bool:
    """Whether this failure to build for an Uno comes of its size, or of ports and timers that it lacks."""
    return bool(_NEEDS_A_MEGA.search(str(error)))


def _known(board: Board | None, written: str, file: str) -> tuple[Board, str] | None:
    if written and board is None:
        raise _no_such_board(f"{file} is for the board {written!r}")
    return (board, f"{file} says so") if board else None


def _no_such_board(what: str) -> CannotRun:
    names = ", ".join(name for name, board in BOARDS.items() if board.pins)
    return CannotRun(f"{what}, which Tickrig cannot run. Its boards are {names}; choose one with --board")
