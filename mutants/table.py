"""Writes a game's results as its section of docs/mutants.md."""

import re
from collections.abc import Sequence
from pathlib import Path

from mutants.trial import Outcome

PAGE = Path(__file__).parent.parent / "docs" / "mutants.md"

_COLUMNS = ("mutant", "kind", "suite: first to fail", "hunt: games", "caught in", "fails as", "shrunk: ticks, rows")


def write_section(page: Path, game: str, outcomes: Sequence[Outcome]) -> None:
    replace_section(page, game, _section(outcomes))


def replace_section(page: Path, title: str, text: str) -> None:
    """It is added if need be. The rest of the page stays."""
    heading = f"## Results: {title}\n"
    parts = re.split(r"(?m)^(?=## )", page.read_text(encoding="utf-8"))
    place = next((place for place, part in enumerate(parts) if part.startswith(heading)), len(parts))
    parts[place : place + 1] = [heading + text]
    page.write_text("\n\n".join(part.rstrip() for part in parts) + "\n", encoding="utf-8")


def summary(outcomes: Sequence[Outcome]) -> str:
    mutants = [outcome.mutant for outcome in outcomes]
    faulty = [outcome for outcome in outcomes if not outcome.mutant.equivalent and not outcome.mutant.unseen]
    has_port = any(outcome.port is not None for outcome in outcomes)
    on_port = f" Over a serial port, {sum(bool(one.port) for one in faulty)} were caught." if has_port else ""
    return (
        f"{sum(one.is_caught for one in faulty)} of the {len(faulty)} that change the game were caught: "
        f"{sum(bool(one.suite) for one in faulty)} by the suite, {sum(bool(one.hunt) for one in faulty)} by a hunt, "
        f"and {sum(bool(one.refusal) for one in faulty)} by a refusal to run. "
        f"Of the others, {sum(bool(one.unseen) for one in mutants)} change what the rig does not look at, "
        f"and {sum(bool(one.equivalent) for one in mutants)} are equivalent.{on_port}"
    )


def row(outcome: Outcome) -> Sequence[str]:
    mutant, finding = outcome.mutant, outcome.finding
    if finding:
        size = f"{finding.trace.ticks:,}, {len(finding.trace.buttons)}"
        size += f" (with {', '.join(finding.trace.settings)})" if finding.trace.settings else ""
        found = outcome.suite or "missed", str(outcome.hunt or "missed"), f"{outcome.seconds:.1f} s"
        results = *found, str(finding.signature), size if outcome.is_proof else "**does not tell the two apart**"
    elif outcome.refusal:
        results = "refused", "", "", outcome.refusal, ""
    else:
        why = "equivalent" if mutant.equivalent else "**not seen**" if mutant.unseen else "**survived**"
        results = "passes", "passes", "", why, ""
    on_port = () if outcome.port is None else (outcome.port or "passes",)
    return mutant.name, mutant.kind, *results, *on_port


def _section(outcomes: Sequence[Outcome]) -> str:
    columns = _COLUMNS if outcomes[0].port is None else (*_COLUMNS, "on a port")
    rows = [columns, ["---"] * len(columns), *map(row, outcomes)]
    table = [f"| {' | '.join(' '.join(cell.replace('|', '/').split()) for cell in cells)} |" for cells in rows]
    mutants = [outcome.mutant for outcome in outcomes]
    reasons = [f"- `{one.name}` is not seen: {one.unseen}" for one in mutants if one.unseen]
    reasons += [f"- `{one.name}` is equivalent: {one.equivalent}" for one in mutants if one.equivalent]
    return "\n".join(["", summary(outcomes), "", *table, "", *reasons])
