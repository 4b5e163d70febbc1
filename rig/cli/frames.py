from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import click

from rig.cli.options import EXISTING, FILE, FOLDER, Games, bench_options, check_outputs, force_option, game_options
from rig.core.errors import CannotSee, RigError
from rig.core.pictures import ScreenFolder
from rig.core.screen import Screen
from rig.core.session import screens_of
from rig.core.text import printable
from rig.core.verify import unplayed_input
from rig.report.gif import write_gif
from rig.report.progress import Progress
from rig.report.terminal import print_note
from rig.targets.bench import Bench
from rig.targets.open import open_target


@click.command()
@click.argument("path", metavar="TRACE", type=EXISTING)
@bench_options
@game_options
@click.option("--out", type=FOLDER, help="Write <tick>.png here, wherever the screen changed.")
@click.option("--gif", type=FILE, help="Write an animated GIF.")
@force_option
def command(path: Path, bench: Bench, games: Games, out: Path | None, gif: Path | None, force: bool) -> None:
    """Write the screens that a target shows for a trace, right or wrong. `rig replay` is what judges them.

    If the device is lost on the way, the screens before that are written, unless they would replace earlier output.
    """
    if bool(out) == bool(gif):
        raise click.UsageError("give either --out DIR or --gif FILE")
    check_outputs("gif")
    project, trace = games.load(path)
    for note in unplayed_input(trace):
        print_note(note)
    stops: list[RigError] = []
    with open_target(project, bench) as target, Progress(trace.ticks) as progress:
        screens = screens_of(project.game, trace, target, observers=[progress])
        if gif:
            screens = screens if gif.exists() else _until_stopped(screens, stops)
            write_gif(gif, screens, trace.ticks, project.game.tick_ms, force=force)
        elif out:
            with ScreenFolder(out, force=force) as folder:
                for tick, screen in screens:
                    folder.save(str(tick), screen)
                if not folder.count:
                    raise CannotSee("nothing was drawn, so there are no screens to write")
        written = f"{folder.count} screens to {out}" if out else gif
        click.echo(printable(f"wrote {written}; on: {target.origin}"))
    if stops:
        raise stops[0]


def _until_stopped(screens: Iterator[tuple[int, Screen]], stops: list[RigError]) -> Iterator[tuple[int, Screen]]:
    """An error after the first screen is held back, so that the screens before it are kept."""
    yield from islice(screens, 1)
    try:
        yield from screens
    except RigError as error:
        stops.append(error)
