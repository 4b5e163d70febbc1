import json
from pathlib import Path

import click

from rig.cli.decode import SOURCE, channels_option, corners_option, parse_channels, parse_corners
from rig.cli.options import FILE, Games, check_outputs, force_option, game_options
from rig.core.output import check_writable, write_output
from rig.core.text import printable
from rig.recordings.infer import infer_recording
from rig.report.evidence import save_evidence
from rig.report.progress import Progress
from rig.report.terminal import print_moment, print_verdict
from rig.targets.bench import Bench


@click.command()
@click.argument("path", metavar="FILE", type=SOURCE)
@click.option("--game", help="The game that was played. Default: that of the nearest rig.toml.")
@click.option("--out", type=FILE, required=True, metavar="TRACE", help="Write the trace here.")
@click.option("--seed", type=int, help="The seed, if it is known.")
@game_options
@corners_option
@channels_option
@click.option("--json", "as_json", is_flag=True, help="Print the verdict as JSON.")
@force_option
def command(
    path: Path,
    game: str | None,
    out: Path,
    seed: int | None,
    games: Games,
    corners: str | None,
    channels: str | None,
    as_json: bool,
    force: bool,
) -> int:
    """Recover a seed and button presses from a video or logic analyser's waveform that starts at power-on.

    If no play explains it, the first screen that cannot be explained is shown and saved beside TRACE.
    """
    check_outputs("out")
    check_writable(out.parent)
    project = games.named(game)
    start = games.start(project, project.game.seeds[0] if seed is None else seed)
    where, lines = parse_corners(corners), parse_channels(channels)
    with Progress() as progress:
        verdict = infer_recording(
            project, start, path, any_seed=seed is None, corners=where, channels=lines, progress=progress.screens
        )

    failure = verdict.failure
    unexplained = bool(failure and failure.actual and failure.actual.is_exact)
    written = verdict.screens > 0 and not unexplained
    if written:
        write_output(out, verdict.trace.text(), force=force)
    more = [f"--{name}={value}" for name, value in (("corners", corners), ("channels", channels)) if value]
    evidence = None
    if failure and (failure.actual or failure.photo):
        evidence = save_evidence(verdict, out.parent, out.name, project, Bench(str(path)), *more)
    if as_json:
        extra = {"seed": verdict.trace.seed, "out": out if written else None, **(vars(evidence) if evidence else {})}
        click.echo(json.dumps({**verdict.to_json(), **extra}, default=str))
        return verdict.status
    if failure and unexplained:
        print_moment(failure.tick, failure.actual, {})
    print_verdict(path.name, verdict, evidence)
    if written:
        click.echo(printable(f"wrote {out}, with seed {verdict.trace.seed}"))
    return verdict.status
