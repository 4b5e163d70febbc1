"""`rig init`"""

import os
from pathlib import Path

import click

from rig.boards import BOARDS
from rig.cli.options import EXISTING, FOLDER
from rig.core.errors import BadInput
from rig.core.output import write_output
from rig.core.text import printable
from rig.project.config import FILE_NAME
from rig.report.terminal import print_screen
from rig.survey.firmware import find_firmware
from rig.survey.survey import survey

_TEST_FILE = "test_screens.py"
_OTHERS_NAMED = 5
_BOARD = click.Choice([name for name, board in BOARDS.items() if board.pins], case_sensitive=False)


@click.command()
@click.argument("folder", type=FOLDER, default=".")
@click.option("--firmware", type=EXISTING, help="A sketch, project, ELF, HEX or .arduboy. Default: what is in FOLDER.")
@click.option("--board", type=_BOARD, help="Default: the one that the project names, or that its firmware needs.")
def command(folder: Path, firmware: Path | None, board: str | None) -> None:
    """Run the firmware in FOLDER (default: here) to find its wiring, and write a rig.toml and a first test there.

    No file is ever replaced.
    """
    config, test = folder / FILE_NAME, folder / _TEST_FILE
    if os.path.lexists(config):
        raise BadInput(f"{config} exists, and is left as it is")
    firmware, *others = [firmware] if firmware else find_firmware(folder)
    _say(f"Looking at {firmware.resolve()}")
    if others:
        more = ", and more" if len(others) > _OTHERS_NAMED else ""
        _say(f"--firmware can choose another: {', '.join(map(str, others[:_OTHERS_NAMED]))}{more}")
    found = survey(folder, [firmware, *others], BOARDS[board] if board else None)
    if found.first_screen:
        print_screen("first screen", found.first_screen)
    for remark in found.remarks:
        _say(f"- {remark}")
    write_output(config, found.config)
    _say(f"Wrote {config}")
    if found.test and os.path.lexists(test):
        _say(f"{test} exists, and is left as it is")
    elif found.test:
        write_output(test, found.test)
        _say(f"Wrote {test}")
    if found.trouble:
        raise found.trouble
    _say("Next, run `pytest --update-goldens` and look at the pictures in goldens/. Then `pytest` compares with them.")


def _say(line: str) -> None:
    click.echo(printable(line))
