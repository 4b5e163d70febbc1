from pathlib import Path

import click

from rig.cli.options import EXISTING, FILE, FOLDER, Games, bench_options, game_options
from rig.core.pictures import ScreenFolder
from rig.core.session import screens_of
from rig.report.gif import write_gif
from rig.report.progress import Progress
from rig.targets.bench import Bench
from rig.targets.open import open_target


@click.command()
@click.argument("path", metavar="TRACE", type=EXISTING)
@bench_options
@game_options
@click.option("--out", type=FOLDER, help="Write <tick>.png here, wherever the screen changed.")
@click.option("--gif", type=FILE, help="Write an animated GIF.")
def command(path: Path, bench: Bench, games: Games, out: Path | None, gif: Path | None) -> None:
    """Write the screens that a target shows for a trace, right or wrong. `rig replay` is what judges them."""
    if bool(out) == bool(gif):
        raise click.UsageError("give either --out DIR or --gif FILE")
    project, trace = games.load(path)
    with open_target(project, bench) as target, Progress(trace.ticks) as progress:
        screens = screens_of(project.game, trace, target, observers=[progress])
        if gif:
            write_gif(gif, screens, trace.ticks, project.game.tick_ms)
        elif out:
            folder = ScreenFolder(out)
            for tick, screen in screens:
                folder.save(str(tick), screen)
        written = f"{folder.count} screens to {out}" if out else gif
        click.echo(f"wrote {written}; on: {target.origin}")
