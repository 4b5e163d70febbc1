import re

from rig.core.session import replay
from rig.core.trace import read_trace
from rig.core.verdict import Kind
from rig.project.games import find_project
from rig.targets.bench import Bench
from rig.targets.open import open_target


def test_the_link_does_not_hide_a_missing_pull_up(rig, edited, trace_file):
    done = rig("replay", trace_file(), "--firmware", edited("INPUT_PULLUP", "INPUT"), status=1)
    assert "has no pull-up" in done.stdout


def test_a_crash_is_named_and_spoils_no_later_run(edited, trace_file):
    project, trace = find_project("uno"), read_trace(trace_file())
    firmware = edited("  heading = pending;", '  heading = pending;\n  if (heading == NORTH) asm("jmp 0x7000");')
    with open_target(project, Bench(firmware=firmware)) as target:
        crashed, short = (replay(project.game, played, target) for played in (trace, trace.cut(50)))
    assert crashed.failure.kind is Kind.LOST
    assert re.search(r"crashed in (main|advance)", crashed.failure.message)  # as the compiler inlines it, or not
    assert short.failure is None
