"""The result of a comparison in words, for a terminal or a pull request."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rig.core.text import printable
from rig.core.verdict import Verdict
from rig.diff.diff import MOST_DIFFERENCES, Diff
from rig.report.evidence import Evidence
from rig.report.inputs import last_inputs
from rig.report.terminal import side_by_side

CAPTIONS = ("old", "new")

_COSTS = {
    "flash_bytes": ("flash", "bytes"),
    "ram_bytes": ("most RAM in use", "bytes"),
    "frame_ms": ("longest frame", "ms"),
    "tick_ms": ("average tick", "ms"),
}
_MOST_NAMED, _MOST_INPUTS = 8, 12
_WHY_PARTED = (
    "The builds part here, but one of them also differs from itself here when it runs slower, or they keep different "
    "time. So timing, or a seed taken from the clock, keeps them from being compared. With RigLink in the sketch, the "
    "rig sets its clock and its seed."
)


class Shown(NamedTuple):
    """A run on which the builds differ, and the files that it left."""

    title: str
    verdict: Verdict
    evidence: Evidence | None


def headline(diff: Diff) -> str:
    if ways := len(diff.differences):
        return f"DIFFERENT in {ways} way{'s' * (ways > 1)}"
    if diff.status:
        why = diff.unseen.message if diff.unseen else "timing, or a seed from the clock, keeps the builds apart"
        return f"CANNOT COMPARE: {why.splitlines()[0]}"
    return "NO DIFFERENCE was found"


def as_text(diff: Diff, shown: Sequence[Shown], *, colour: bool) -> str:
    rows = [row for one in shown for row in (*_story(one, one.verdict is diff.parted, colour), "")]
    costs = [f"{name}: {old} -> {new} ({change})" for name, old, new, change in _costs(diff)]
    return "\n".join([*rows, printable(_effort(diff)), *(f"  {printable(row)}" for row in (*costs, *_facts(diff)))])


def as_markdown(diff: Diff, shown: Sequence[Shown]) -> str:
    """Whatever comes from the user or the firmware goes in a code block, where it stays text."""
    word = headline(diff).partition(":")[0].capitalize()
    parts = [f"### rig diff: {word}", _fenced([printable(row) for row in (_effort(diff), *_facts(diff))])]
    if costs := list(_costs(diff)):
        rows = [("", *CAPTIONS, "change"), ("---", "--:", "--:", "--:"), *costs]
        parts.append("\n".join(f"| {' | '.join(cells)} |" for cells in rows))
    parts += [_fenced(list(_story(one, one.verdict is diff.parted, False))) for one in shown]
    return "\n\n".join(parts)


def _fenced(rows: Sequence[str]) -> str:
    text = "\n".join(rows)
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}"


def _story(shown: Shown, is_timing: bool, colour: bool) -> Iterator[str]:
    trace, failure, evidence = shown.verdict.trace, shown.verdict.failure, shown.evidence
    assert failure
    yield printable(f"{shown.title}, tick {failure.tick}: {failure.message}")
    if failure.expected and failure.actual:
        yield from side_by_side(failure.expected, failure.actual, CAPTIONS, colour)
    inputs = [f"tick {tick} {words}" for tick, words in last_inputs(trace, failure.tick, _MOST_INPUTS + 1)]
    if len(inputs) > _MOST_INPUTS:
        inputs[0] = "…"
    start = [f"seed {trace.seed}", *(f"{name}={value}" for name, value in trace.settings.items())]
    details = [f"input: {', '.join(start)}; {', '.join(inputs) or 'nothing is pressed'}"]
    if is_timing:
        details.append(_WHY_PARTED)
    if evidence:
        files = {"note": evidence.trouble, "picture": evidence.picture, "replay": evidence.command}
        details += [f"{name}: {value}" for name, value in files.items() if value]
    yield from (f"  {printable(detail)}" for detail in details)


def _effort(diff: Diff) -> str:
    runs = f"{diff.runs:,} run{'s' * (diff.runs != 1)}, {diff.ticks:,} ticks"
    return f"Compared {diff.old.name} with {diff.new.name} on the emulator for {diff.elapsed:.1f} s: {runs}"


def _costs(diff: Diff) -> Iterator[tuple[str, str, str, str]]:
    for field, (name, unit) in _COSTS.items():
        old, new = (round(getattr(costs, field), 2) for costs in diff.costs)
        if old and new:
            yield name, f"{old:,} {unit}", f"{new:,} {unit}", f"{round(new - old, 2):+,}" if new != old else "same"


def _facts(diff: Diff) -> Iterator[str]:
    if changes := diff.changes:
        missed, total = changes.missed(diff.addresses), len(changes.pieces)
        unit = "lines" if changes.unit == "line" else "blocks of machine code"
        yield (
            f"changed code: reached {total - len(missed)} of {total} {unit}"
            if total
            else "changed code: none was found"
        )
        if missed and changes.unit == "line":
            more = f" and {len(missed) - _MOST_NAMED} more" if len(missed) > _MOST_NAMED else ""
            yield f"never reached: {', '.join(missed[:_MOST_NAMED])}{more}"
        if changes.codeless:
            yield f"changed lines with no code of their own, which are not counted: {changes.codeless}"
    if diff.suite:
        yield f"suite: {diff.played} of {len(diff.suite)} traces were played on both"
    if len(diff.differences) >= MOST_DIFFERENCES:
        yield f"note: the search stops at {MOST_DIFFERENCES} differences"
    if diff.differences and diff.parted:
        yield "note: in some runs, timing or a seed from the clock kept the builds from being compared"
    if diff.unseen:
        yield f"note: some runs could not be judged: {diff.unseen.message}"
    if diff.shared_fault:
        yield f"note: in some runs, {diff.shared_fault.message.splitlines()[0]}. `rig hunt` finds such faults"
