"""Made-up runs for a report, and ways to read its page."""

from dataclasses import replace

import numpy as np

from rig.core.compare import compare
from rig.core.screen import Screen
from rig.core.session import Moment
from rig.core.target import Origin, Sight
from rig.core.trace import NONE, Trace
from rig.core.verdict import Verdict
from rig.report.html import Timeline

PASS = Verdict(Trace("uno", 40, 7), Origin("emulator", "simavr"), ("dump", "bus"), 3)
PHONE, LAPTOP, LARGE = (390, 844), (1366, 768), (2200, 1250)


def dots(*points):
    lit = np.zeros((64, 128), bool)
    for x, y in points:
        lit[y, x] = True
    return Screen.from_lit(lit)


def moment(tick, expected, held=NONE, log="", events=(), state=None, **views):
    wanted, seen = (
        Sight({"model": expected} if expected else {}, events),
        Sight(views or {"dump": expected}, events, log),
    )
    return Moment(
        tick, frozenset(held), wanted, seen, state or {"score": tick}, expected and compare(tick, wanted, seen)
    )


def run_of(moments, name="a run", verdict=PASS, replay=""):
    timeline = Timeline()
    for each in moments:
        timeline(each)
        verdict = replace(verdict, failure=verdict.failure or each.failure)
    return timeline.run(name, verdict, replay)


def at(page, tick, run=1):
    page.wait_for_selector(f'[data-shown="run-{run}:{tick}"]')


def go(page, tick):
    page.fill("#scrubber", str(tick))
    at(page, tick)


def pixels(page, view, role="actual"):
    """Of the figure that shows this view. One that is as expected is drawn in the expected figure."""
    canvas = page.locator(".expected .screen" if role == "expected" else f'[data-views~="{view}"] .screen')
    canvas = canvas.last if role == "difference" else canvas.first
    read = "c => [c.height, Array.from(c.getContext('2d').getImageData(0, 0, c.width, c.height).data).join()]"
    height, values = canvas.evaluate(read)
    return np.array(values.split(","), np.uint8).reshape(height, -1, 4)[..., :3]
