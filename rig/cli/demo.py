from importlib.util import find_spec
from pathlib import Path

import click

from rig.cli.options import suite_out_option
from rig.core.capture import load_trace
from rig.plugin.suite import fresh_report, run_suites
from rig.project.games import installed_games, named_project


@click.command()
@click.argument("games", metavar="[GAME]...", nargs=-1)
@click.option("--camera/--no-camera", default=None, help="Repeat one trace through a simulated camera.")
@suite_out_option
def command(games: tuple[str, ...], camera: bool | None, out: Path) -> int:
    """Build each game's firmware, and run its suite with no hardware: the same suite as `rig hil`.

    By default it shows every installed game, and the simulated camera, as far as the extras are installed.
    """
    projects = [named_project(name) for name in games or sorted(installed_games(), reverse=True)]
    left_out = []
    if not games:
        projects = [project for project in projects if project.config.suite.is_dir()]
        if not find_spec("playwright"):
            left_out += [
                (project.game.name, "browser") for project in projects if project.config.board.family == "browser"
            ]
            projects = [project for project in projects if project.config.board.family != "browser"]
    if camera is None and not (camera := bool(find_spec("cv2"))):
        left_out.append(("the simulated camera", "camera"))

    with fresh_report(out) as results:
        run_suites([project.config.suite for project in projects], out, [])
        if camera and (
            filmed := next((project for project in projects if project.config.board.family != "browser"), None)
        ):
            click.echo(f"one of the traces of {filmed.game.name} again, with a simulated camera reading the glass:")
            traces = sorted(filmed.config.suite.glob("*.trace.json"), key=lambda path: (load_trace(path).ticks, path))
            run_suites([traces[len(traces) // 2]], out, ["--rig-camera=simulated"])
    for what, extra in left_out:
        click.echo(f"left out: {what}, which needs Tickrig's extra {extra!r}")
    return results.status
