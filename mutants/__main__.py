"""`python -m mutants [GAME…]`"""

import sys
from contextlib import closing
from functools import partial
from pathlib import Path

import click

from benchmarks.wire import plug_in
from mutants import diffs, explored
from mutants.mutant import games, mutants_of
from mutants.table import PAGE, replace_section, row, summary, write_section
from mutants.trial import Outcome, has_port, run_suite, try_mutant
from rig.core.errors import CannotRun, RigError, unknown
from rig.core.trace import SUFFIX
from rig.project.games import find_project
from rig.search.workers import cores, run_tasks
from rig.targets.bench import Bench
from rig.targets.open import open_target

OUT = Path("rig-out", "mutants")


@click.command()
@click.argument("chosen", metavar="[GAME]...", nargs=-1, type=click.Choice(games()))
@click.option("--only", metavar="NAME", multiple=True, help="Run just this mutant, and leave the table as it is.")
@click.option("--jobs", type=click.IntRange(1), default=cores, help="Mutants at a time. Default: one a core.")
@click.option("--diff", is_flag=True, help="Measure `rig diff` on the Uno's mutants, with no model.")
@click.option("--seconds", default=float(diffs.CPU_SECONDS), help="With --diff: CPU time for each search.")
@click.option("--explore", is_flag=True, help="Measure the suite that `rig explore` writes for the Uno, with no model.")
def main(chosen: tuple[str, ...], only: tuple[str, ...], jobs: int, diff: bool, seconds: float, explore: bool) -> None:
    """Run the suite and a hunt on faulty copies of each game's firmware, and write docs/mutants.md."""
    try:
        if diff:
            sys.exit(_run_diffs(only, jobs, seconds))
        if explore:
            sys.exit(_run_explored(jobs))
        names = [mutant.name for game in chosen or games() for mutant in mutants_of(game)]
        for name in set(only).difference(names):
            raise unknown("mutant", name, names)
        outcomes = [outcome for game in chosen or games() for outcome in _run(game, only, jobs)]
    except RigError as error:
        click.echo(f"mutants: {error}", err=True)
        sys.exit(error.status)
    if surprises := [outcome.mutant.name for outcome in outcomes if not outcome.is_as_expected]:
        sys.exit(f"Not as expected: {', '.join(surprises)}")


def _run(game: str, only: tuple[str, ...], jobs: int) -> list[Outcome]:
    mutants = [mutant for mutant in mutants_of(game) if not only or mutant.name in only]
    if not mutants:
        return []
    project = find_project(game)
    failed = run_suite(project, open_target(project, Bench()))
    if not failed and has_port(project):
        failed = run_suite(project, plug_in(project)[1])
    if failed:
        raise CannotRun(f"the good firmware of {game} fails {failed[0]}, so a mutant's failure would prove nothing")
    outcomes = []
    with closing(run_tasks([partial(try_mutant, game, mutant) for mutant in mutants], jobs, lambda: True)) as results:
        for outcome in results:
            click.echo(" | ".join((game, *row(outcome))))
            outcomes.append(outcome)
            if outcome.finding:
                trace = outcome.finding.described(f"Shows the mutant {outcome.mutant.name}")
                trace.save(OUT / f"{game}-{outcome.mutant.name}{SUFFIX}")
    click.echo(f"{game}: {summary(outcomes)}")
    if not only:
        write_section(PAGE, game, sorted(outcomes, key=lambda outcome: mutants.index(outcome.mutant)))
    return outcomes


def _run_explored(jobs: int) -> int:
    result = explored.explore_and_try(jobs)
    click.echo(result)
    replace_section(PAGE, "rig explore", f"\n{result}")
    return int(not result.is_as_expected)


def _run_diffs(only: tuple[str, ...], jobs: int, seconds: float) -> int:
    known = {mutant.name: mutant for mutant in (*mutants_of(diffs.GAME), diffs.OPTIMISED)}
    for name in set(only).difference(known):
        raise unknown("mutant", name, known)
    found = {}
    tasks = [partial(diffs.try_mutant, known[name], seconds) for name in only or known]
    with closing(run_tasks(tasks, jobs, lambda: True)) as results:
        for outcome in results:
            click.echo(" | ".join(diffs.row(outcome)))
            found[outcome.mutant.name] = outcome
    outcomes = [found[name] for name in only or known]
    click.echo(diffs.summary(outcomes, seconds))
    if not only:
        replace_section(PAGE, "rig diff", diffs.section(outcomes, seconds))
    return int(not diffs.is_as_expected(outcomes))


if __name__ == "__main__":
    main()
