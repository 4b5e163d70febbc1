"""`rig emulate`"""

from contextlib import suppress
from pathlib import Path

import click

from rig.boards import BOARDS, Board, Bootloader
from rig.boards.chips import CHIPS
from rig.cli.options import EXISTING
from rig.core import fields
from rig.core.errors import BadInput
from rig.core.text import printable
from rig.project.games import find_project, installed_games, named_project, nearest_config
from rig.targets.avr.program import Program, load_program
from rig.targets.avr.serial_servers import PtyServer, Rfc2217Server, SocketServer
from rig.targets.avr.serve import ServedBoard
from rig.targets.avr.shared_screen import share_screen

_NETWORKED = {server.scheme: server for server in (SocketServer, Rfc2217Server)}


@click.command()
@click.argument("game", required=False)
@click.option("--config", type=EXISTING, help="A rig.toml, or its folder. Default: the nearest one.")
@click.option("--board", metavar="NAME", help="Use this board in place of the one in rig.toml.")
@click.option("--firmware", type=EXISTING, help="A sketch folder, ELF or HEX to run in place of the game's own.")
@click.option("--blank", is_flag=True, help="Start with nothing in flash but the bootloader.")
@click.option("--bootloader", metavar="NAME", help="For a Nano, 'old' is the one at 57600 baud. Default: its newest.")
@click.option("--serve", type=click.Choice(["pty", *_NETWORKED]), default="pty", help="The kind of port. Default: pty.")
@click.option("--listen", type=click.IntRange(0, 65535), metavar="N", help="The TCP port. Default: any free one.")
def command(
    game: str | None,
    config: Path | None,
    board: str | None,
    firmware: Path | None,
    blank: bool,
    bootloader: str | None,
    serve: str,
    listen: int | None,
) -> None:
    """Serve an emulated Uno, Nano or Mega, bootloader included, until Ctrl-C. The first line printed is its port.

    GAME gives the wiring and the firmware. Default: the nearest rig.toml's, or else the bundled game for the Uno.
    """
    if blank and firmware:
        raise BadInput("--blank and --firmware cannot go together")
    if listen is not None and serve == "pty":
        raise BadInput("--listen needs --serve socket or --serve rfc2217")
    wiring = named_project(game or _default_game(config), config=config, board=board).config
    chosen = _bootloader(wiring.board, bootloader)
    if blank:
        program = Program.blank(CHIPS[wiring.board.chip])
    else:
        program = load_program(firmware or wiring.firmware, wiring.board, wiring.environment)
    served = ServedBoard(wiring, program, chosen, _tell)
    server = PtyServer() if serve == "pty" else _NETWORKED[serve](listen or 0)
    with share_screen(server.name) as show, suppress(KeyboardInterrupt):
        click.echo(server.name)
        _tell("the board is running; Ctrl-C unplugs it")
        served.serve(server, show)


def _bootloader(board: Board, name: str | None) -> Bootloader:
    choices = {bootloader.name: bootloader for bootloader in board.bootloaders if bootloader.file}
    if not choices:
        served = [other.name for other in BOARDS.values() if any(each.file for each in other.bootloaders)]
        raise BadInput(f"the board {board.name!r} cannot be served on a port; these can: {', '.join(served)}")
    return choices[fields.choice(name or next(iter(choices)), choices, f"bootloader of the {board.title}")]


def _default_game(config: Path | None) -> str | None:
    if config or nearest_config(Path.cwd()):
        return None
    return next(name for name in installed_games() if find_project(name).config.board.family.emulates_chip)


def _tell(message: str) -> None:
    click.echo(printable(message), err=True)
