from contextlib import suppress
from pathlib import Path

import click

from rig.cli.options import Games, bench_options, game_options, out_option
from rig.core.errors import BadInput, CannotWrite, RigError
from rig.core.output import write_output
from rig.core.text import printable
from rig.targets.bench import Bench
from rig.targets.filmed.target import FilmedTarget
from rig.targets.open import open_target


@click.command()
@click.argument("game", required=False)
@bench_options
@click.option(
    "--turn",
    type=click.Choice(["0", "90", "180", "270"]),
    default="0",
    help="How far clockwise the panel is turned in the camera's picture. Default: 0, upright.",
)
@game_options
@out_option
def command(game: str | None, bench: Bench, turn: str, games: Games, out: Path) -> None:
    """Fit a camera to a board's panel with test patterns, prove it on others, and save it for later runs.

    The board needs the game's firmware, with RigLink in it, which `rig hil` flashes.
    """
    if bench.camera is None:
        raise BadInput("name the camera, as in `rig calibrate --on PORT --camera 0`, or try `--camera simulated`")
    with open_target(games.named(game), bench) as target:
        assert isinstance(target, FilmedTarget)
        try:
            eye = target.calibrate(int(turn))
        except RigError as error:
            if error.photo:
                with suppress(CannotWrite):
                    write_output(path := out / "calibration.jpg", error.photo)
                    click.echo(printable(f"what the camera saw: {path}"), err=True)
            raise
    for line in (
        "CALIBRATED: every pixel of two patterns that the fit had not used was read exactly",
        f"  on: {target.origin}",
        f"  resolution: {eye.calibration.geometry.scale:.1f} camera pixels to each of the panel's",
        f"  latency: {eye.latency * 1000:.0f} ms",
        f"  saved: {target.saved}",
    ):
        click.echo(printable(line))
