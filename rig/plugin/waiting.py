"""Runs a test's device until something happens. Every limit is in the board's time, not the computer's."""

import math
import re
from collections.abc import Callable

from rig.core.errors import BadInput
from rig.core.trace import Held
from rig.plugin.run import DeviceRun

_LINE_SECONDS = 0.05  # a line that has not grown for this long is taken to be whole, as a prompt is
_LOG_SHOWN = 200  # characters
_PATTERN_REACH = 2000  # characters searched again after each tick; a longer match is found when the time is up


def run_until(run: DeviceRun, held: Held, happened: Callable[[], object], seconds: float) -> bool:
    """Say whether it happened in time. It is asked before the first tick, and after each."""
    with run.driving() as session:
        if isinstance(seconds, bool) or not isinstance(seconds, int | float) or not 0 <= seconds < math.inf:
            raise BadInput(f"seconds must be a number from 0 up, not {seconds!r}")
        end = session.seconds + seconds
        while not happened():
            if session.stopped or session.seconds >= end or math.isclose(session.seconds, end):
                return False
            session.hold(held, 1)
    return True


def await_line(run: DeviceRun, held: Held, what: str | re.Pattern[str], seconds: float) -> str:
    """The line of the log in which `what` next appears. The test fails if it does not."""
    pattern = re.compile(re.escape(what)) if isinstance(what, str) else what
    run.examined = True
    start, reach = run.log_read, len(what) if isinstance(what, str) else _PATTERN_REACH

    def is_printed() -> bool:
        nonlocal start
        found = pattern.search(run.log, start)
        start = max(start, len(run.log) - reach)
        return bool(found)

    run_until(run, held, is_printed, seconds)
    if not (found := pattern.search(run.log, run.log_read)):
        unread = run.log[run.log_read :][-_LOG_SHOWN:]
        printed = f"it printed {unread!r}" if unread else "it printed nothing new"
        run.give_up(f"{what if isinstance(what, str) else what.pattern!r} was not printed in {seconds:g} s; {printed}")
    assert found
    last, end = max(found.end() - 1, found.start()), run.session.seconds + seconds
    while "\n" not in run.log[last:] and run.session.seconds < end:
        before = run.log
        if not run_until(run, held, lambda: run.log != before, _LINE_SECONDS):  # noqa: B023
            break
    run.log_read = found.end()
    first = run.log.rfind("\n", 0, found.start()) + 1
    return (run.log[first:last] + run.log[last:].partition("\n")[0]).rstrip("\r")
