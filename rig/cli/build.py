from importlib import import_module
from pathlib import Path

import click

from rig.cli.options import EXISTING, Games, options_but_board
from rig.core.errors import BadInput


@click.command()
@click.argument("game", required=False)
@click.option("--firmware", type=EXISTING, help="A sketch folder to build in place of the game's own.")
@click.option("--board", "for_board", is_flag=True, help="For an ESP32 game: build for the board, not for the host.")
@click.option("--fit", is_flag=True, help="For an ESP32 game: check that it fits the chip's static RAM and stack.")
@options_but_board
def command(game: str | None, firmware: Path | None, for_board: bool, fit: bool, games: Games) -> None:
    """Build the firmware that the emulator runs, and print the binary's path last. An AVR's HEX lies beside its ELF."""
    if games.settings:
        raise BadInput("settings reach a board when it runs, so there are none to build in")
    config = games.named(game).config
    source, family = firmware or config.firmware, config.board.family
    if fit:
        if not family.builds_for_host or for_board:
            raise BadInput("--fit is for an ESP32 game, and cannot go with --board")
        measured = import_module("rig.build.fit").measure(source, config.board, config.environment)
        measured.check()
        click.echo(measured)
        return
    if for_board and not family.builds_for_host:
        click.echo("--board has no effect: this game has only one build", err=True)
    elif family.builds_for_host and not for_board:
        click.echo("this is a host build; --board builds for the ESP32, with PlatformIO", err=True)
    if builder := family.flasher if for_board and family.builds_for_host else family.builder:
        click.echo(import_module(builder).build(source, config.board, config.environment))
    else:
        click.echo("a page needs no building", err=True)
        click.echo(source / "index.html" if source.is_dir() else source)
