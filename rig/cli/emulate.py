"""`rig emulate`"""

from contextlib import suppress
from pathlib import Path

import click

from rig.boards.chips import CHIPS
from rig.cli.options import EXISTING
from rig.core.errors import BadInput
from rig.core.text import printable
from rig.project.config import FILE_NAME
from rig.project.games import find_project, installed_games, named_project
from rig.targets.avr.program import Program, load_program
from rig.targets.avr.serial_servers import PtyServer, Rfc2217Server, SocketServer
from rig.targets.avr.serve import ServedBoard
from rig.targets.avr.shared_screen import share_screen

_NETWORKED = {server.scheme: server for server in (SocketServer, Rfc2217Server)}


@click.command()
@click.argument("game", required=False)
@click.option("--config", type=EXISTING, help="A rig.toml, or its folder. Default: the nearest one.")
@click.option("--firmware", type=EXISTING, help="A sketch folder, ELF or HEX to run in place of the game's own.")
@click.option("--blank", is_flag=True, help="Start with nothing in flash but the bootloader.")
@click.option("--serve", type=click.Choice(["pty", *_NETWORKED]), default="pty", help="The kind of port. Default: pty.")
@click.option("--listen", type=click.IntRange(0, 65535), metavar="N", help="The TCP port. Default: any free one.")
def command(
    game: str | None, config: Path | None, firmware: Path | None, blank: bool, serve: str, listen: int | None
) -> None:
    """Serve an emulated Uno, bootloader included, until Ctrl-C. The first line printed is its port.

    GAME gives the wiring and the firmware. Default: the nearest rig.toml's, or else the bundled game for the Uno.
    """
    if blank and firmware:
        raise BadInput("--blank and --firmware cannot go together")
    if listen is not None and serve == "pty":
        raise BadInput("--listen needs --serve socket or --serve rfc2217")
    wiring = named_project(game or _default_game(config), config=config).config
    if wiring.board.name != "uno":
        raise BadInput(
            f"only an Uno can be served on a port, and the board of {wiring.name!r} is {wiring.board.name!r}"
        )
    board = ServedBoard(
        wiring, Program.blank(CHIPS[wiring.board.chip]) if blank else load_program(firmware or wiring.firmware), _tell
    )
    server = PtyServer() if serve == "pty" else _NETWORKED[serve](listen or 0)
    with share_screen(server.name) as show, suppress(KeyboardInterrupt):
        click.echo(server.name)
        _tell("the board is running; Ctrl-C unplugs it")
        board.serve(server, show)


def _default_game(config: Path | None) -> str | None:
    if config or any((folder / FILE_NAME).is_file() for folder in (Path.cwd(), *Path.cwd().parents)):
        return None
    return next(name for name in installed_games() if find_project(name).config.board.family == "avr")


def _tell(message: str) -> None:
    click.echo(printable(message), err=True)
