"""Hunts move knobs and sensors, and shrinking keeps only the moves that matter."""

from random import Random

from rig import Bench, Trace, find_project
from rig.hunt.runner import Runner
from rig.hunt.shrink import shrink

CRASHES = 6  # the seed at which the sketch crashes once its knob is right up


def test_a_crash_that_needs_a_knob_is_found_and_shrunk(root):
    project = find_project(None, config=root / "tests/plugin/bench")
    with Runner(project, Bench()) as runner:
        runs = (
            runner.play(Trace("bench", 0, CRASHES), "random", Random(seed), lambda: True, limit=60)
            for seed in range(50)
        )
        found = next(finding for run in runs for finding in run.findings)
        gains = shrink(runner, found, (), seconds=600)
        while len(found.trace.values) > 1:
            found = next(gains)
    assert found.trace.values[0][1]["pot"] > 0.97 and "crashed" in found.failure.message
