from pathlib import Path

import click

from rig.cli.options import suite_out_option
from rig.core.capture import load_trace
from rig.core.errors import has_extra
from rig.plugin.suite import fresh_report, run_suites
from rig.project.games import Project, installed_games, named_project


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
        for project in list(projects):
            if (extra := project.config.board.family.extra) and not has_extra(extra):
                left_out.append(f"{project.game.name}, which needs Tickrig's extra {extra!r}")
                projects.remove(project)
    if camera is None and not (camera := has_extra("camera")):
        left_out.append("the simulated camera, which needs Tickrig's extra 'camera'")

    with fresh_report(out) as results:
        run_suites([project.config.suite for project in projects], out, [])
        if camera and (filmed := next(filter(_traces_to_film, projects), None)):
            click.echo(f"one of the traces of {filmed.game.name} again, with a simulated camera reading the glass:")
            traces = _traces_to_film(filmed)
            run_suites([traces[len(traces) // 2]], out, ["--rig-camera=simulated"])
        elif camera:
            left_out.append("the simulated camera, which needs a game with a panel and a trace in its suite")
    for what in left_out:
        click.echo(f"left out: {what}")
    return results.status


def _traces_to_film(project: Project) -> list[Path]:
    """The shortest first."""
    traces = () if project.config.board.family.is_page else project.config.suite.glob("*.trace.json")
    return sorted(traces, key=lambda path: (load_trace(path).ticks, path))
