"""`rig explore`: write a suite and a map of the firmware, or accept what a change did to the suite."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

from rig.cli.hunt import jobs_option, print_finding, progress_words, seconds_option, time_bar
from rig.cli.options import FOLDER, Games, bench_options, game_options
from rig.core.errors import BadInput, CannotRun, worst
from rig.core.output import OUT_FOLDER, check_writable
from rig.core.text import printable
from rig.explore.changes import Replayed, replay_suite
from rig.explore.exploration import SEARCH_SHARE, Exploration
from rig.explore.pages import CHANGES_PAGE, MAP_PAGE, write_changes, write_map
from rig.hunt.hunt import Hunt
from rig.report.terminal import print_verdict
from rig.search.station import Station
from rig.targets.bench import Bench


@click.command("explore")
@click.argument("game", required=False)
@click.option("--seconds", default=60.0, callback=seconds_option, show_default=True, help="Time to search.")
@click.option("--accept", is_flag=True, help="Do not search: show each capture that has changed, and record it anew.")
@click.option("--out", type=FOLDER, default=OUT_FOLDER, show_default=True, help="The folder for pages and failures.")
@click.option("--seed", default=0, show_default=True, help="Another seed searches in another order.")
@click.option("--games", "most_games", type=click.IntRange(1), help="Stop searching after this many games.")
@jobs_option
@bench_options
@game_options
def command(
    game: str | None, games: Games, bench: Bench, out: Path, seconds: float, accept: bool, seed: int, **limits: Any
) -> int:
    """Search GAME, and add tests to its suite until that reaches all the code and the screens that were found.

    Plain pytest then replays them. The suite is replayed first: if its screens have changed, old and new are shown
    side by side, and nothing is written to it without --accept. No test is ever deleted.
    """
    project = games.named(game)
    if bench.on == "model":
        raise BadInput("a suite is explored on the firmware, so --on model does not apply")
    start = games.start(project, project.game.seeds[0])
    check_writable(out)
    with Station(project, bench) as station, TemporaryDirectory(prefix="rig-explore-") as scratch:
        tests = list(replay_suite(station, project.config.suite, Path(scratch)))
        if accept and not tests:
            raise BadInput(f"there are no tests in {project.config.suite} to accept; `rig explore` writes them")
        status = _review(project.game.name, tests, out, accept=accept)
        if accept or any(test.has_changed for test in tests):
            return status
        check_writable(project.config.suite)
        hunt = Hunt(project, bench, start, out, seconds * SEARCH_SHARE, seed, **limits)
        exploration = Exploration(hunt, station, {test.path: test.tour for test in tests})
        station.close()  # a port has one user at a time
        try:
            with time_bar(hunt.seconds) as show:
                exploration.search(lambda: show(hunt.elapsed, progress_words(hunt)))
        except KeyboardInterrupt:
            if exploration.candidates.by_node:
                click.echo("Interrupted. Writing the tests for what was found; press Ctrl-C again to stop.", err=True)
                _finish(exploration, Path(scratch), out)
            raise
        _finish(exploration, Path(scratch), out)
    if not exploration.tours and not hunt.findings:
        raise CannotRun("no run showed a picture and passed, so there is no test to write; give it more --seconds")
    return worst([status, hunt.status])


def _review(game: str, tests: Sequence[Replayed], out: Path, *, accept: bool) -> int:
    """Tell of each test that fails, replace those that have only changed if that is wanted, and give the status."""
    changed = [test for test in tests if test.has_changed]
    for test in tests:
        if test.tour.verdict.failure:
            print_verdict(test.path.name, test.tour.verdict)
    if changed:
        write_changes(out / CHANGES_PAGE, game, changed, accepted=accept)
        _say(f"{len(changed)} of {len(tests)} tests show other screens now. Old beside new: {out / CHANGES_PAGE}")
    if accept:
        for test in changed:
            _say(
                f"accepted {test.path.name}, with {test.differences.count:,} differences; the old one is in "
                f"{test.accept(out / 'replaced')}"
            )
        if not changed:
            _say("No capture has changed, so there is nothing to accept.")
    elif changed:
        _say("Nothing was written to the suite. If the change is intended, run: rig explore --accept")
    return worst(test.tour.verdict.status for test in tests if not (accept and test.has_changed))


def _finish(exploration: Exploration, scratch: Path, out: Path) -> None:
    hunt, cover = exploration.hunt, exploration.write_suite(scratch)
    write_map(out / MAP_PAGE, exploration)
    for signature, finding in hunt.findings.items():
        print_finding(finding, hunt.paths[signature], hunt.project, hunt.bench)
        click.echo()
    _say(f"Explored {hunt.project.game.name} for {hunt.elapsed:.1f} s with seed {hunt.seed}: {hunt.ticks:,} ticks")
    _say(f"  on: {hunt.origin}")
    tests = f"{len(exploration.tours)} test{'s' * (len(exploration.tours) != 1)}"
    _say(f"  suite: {tests} in {hunt.project.config.suite}, {len(exploration.added)} of them new")
    _say(f"  screens: it shows {cover.shown.bit_count()} of the {len(cover.kinds.examples)} kinds that were found")
    if cover.found:
        _say(
            f"  code: it takes {(cover.reached & cover.found).bit_count():,} of the {cover.found.bit_count():,} "
            "branches that were found in your own code"
        )
    if exploration.lines:
        _say(f"  source: {exploration.lines.summary}")
    for note in dict.fromkeys([*exploration.notes, *hunt.notes]):
        _say(f"  note: {note}")
    _say(f"  map: {out / MAP_PAGE}")


def _say(text: str) -> None:
    click.echo(printable(text))
