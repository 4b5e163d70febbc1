"""Runs one search on several cores."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from rig.search.engine import Search
from rig.search.exchange import Exchange
from rig.search.plan import Plan
from rig.search.workers import Going, cores, run_tasks
from rig.targets.bench import Bench

T = TypeVar("T")


def jobs_for(bench: Bench, asked: int | None) -> int:
    """One a core unless `asked`, and always one for a board or a camera."""
    return (asked or cores()) if bench.on in ("model", "emulator") and bench.camera is None else 1


def run_search(
    plan: Plan, task: Callable[[Search, Going], Iterator[T]], jobs: int, going: Going, *, shared: bool = True
) -> Generator[T, None, None]:
    """Call `task` in each of `jobs` workers, and hand on what it yields. Close the result.

    Args:
        task: Loops over `search.runs(going)`. It goes to other processes, so it must be a module's own function, or a
            `partial` of one.
        going: Says whether there is still time.
        shared: Whether workers carry on from each other's states. They then keep in step, so a task should not spend
            long on other things.
    """
    with TemporaryDirectory(prefix="rig-search-") as folder:
        exchanges = [Exchange(Path(folder), lane, jobs if shared else 0) for lane in range(jobs)]
        with closing(run_tasks([partial(_work, plan, task, one) for one in exchanges], jobs, going)) as results:
            yield from results


def _work(plan: Plan, task: Callable[[Search, Going], Iterator[T]], exchange: Exchange, going: Going) -> Iterator[T]:
    with plan.station(plan.project, plan.bench, plan.reference) as station:
        yield from task(Search(plan, station, exchange), going)
    exchange.leave()
