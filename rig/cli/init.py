"""`rig init`"""

import json
import os
from pathlib import Path

import click

from rig.cli.options import EXISTING, FOLDER
from rig.core.errors import BadInput
from rig.core.output import write_output
from rig.core.text import printable
from rig.project.config import FILE_NAME

_TEMPLATE = """\
# How your firmware is wired. A line that starts with # shows a default, or an example.

name = {name}  # what traces call this game
board = "uno"  # any ATmega328P at 16 MHz
firmware = {firmware}  # a sketch folder, an ELF or an Intel HEX

# "loop": a tick is one pass of loop(). That is its delay(), or as little as 1 ms if it has none.
# A time, such as "20 ms": a tick is that slice of board time. This suits firmware that goes by millis().
tick = "loop"

# model = "model:Game"  # the class Game in model.py here; with none, tests compare with golden screens
# pressed = "low"  # or "high", for buttons to 5 V
# resistors = "internal"  # or "external", if the firmware needs no INPUT_PULLUP

[panel]
type = "ssd1306"  # or "sh1106", "st7789"
width = 128
height = 64
bus = "i2c"  # or "spi"
address = 0x3C  # on I2C; some modules are at 0x3D
# On SPI:
# dc = "D9"
# cs = "D10"
# reset = "D8"
# For SPI or I2C in software, on other pins than the hardware's:
# clock = "D13"
# data = "D11"

[buttons]  # each button's name in traces and tests, and its pin
# up = "D2"
# select = "A1"
# left = "A2 = 0"  # a joystick or a resistor ladder: the reading while it is held; [analog] has the one at rest

[analog]  # what analogRead() gives, from 0 to 1023; an input that is not listed gives 0
# A0 = "seed"  # the trace's seed
# A2 = 512
"""


@click.command()
@click.argument("folder", type=FOLDER, default=".")
@click.option("--firmware", type=EXISTING, help="A sketch folder, ELF or HEX. Default: what is in FOLDER.")
def command(folder: Path, firmware: Path | None) -> None:
    """Write a rig.toml, with comments, in FOLDER (default: here). One that exists is never replaced."""
    folder.mkdir(parents=True, exist_ok=True)
    where = Path(os.path.relpath((firmware or _firmware_in(folder)).resolve(), folder.resolve())).as_posix()
    name = folder.resolve().name.strip().lower() or "game"
    path = folder / FILE_NAME
    if path.exists():
        raise BadInput(f"{path} exists, and is left as it is")
    write_output(path, _TEMPLATE.format(name=_quoted(name), firmware=_quoted(where)).encode(errors="replace"))
    click.echo(printable(f"Wrote {path}. Check its [panel], and list your buttons under [buttons]."))


def _firmware_in(folder: Path) -> Path:
    """The folder if it is a sketch, or else the binary in it that tells the most."""
    kinds = {path.suffix.lower(): path for path in sorted(folder.iterdir(), reverse=True)}
    return folder if ".ino" in kinds else kinds.get(".elf", kinds.get(".hex", folder))


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
