import random
import time
from pathlib import Path

import click

from rig.cli.options import FILE, Games, bench_options, check_outputs, force_option, game_options
from rig.cli.streams import stop_requests
from rig.core.errors import BadInput
from rig.core.output import OUT_FOLDER, check_writable, write_new, write_output
from rig.core.session import Session
from rig.core.text import printable
from rig.core.trace import MAX_TICKS, SUFFIX, Trace
from rig.report.evidence import replay_command, save_evidence
from rig.report.keyboard import play_from_keyboard, require_terminal
from rig.report.terminal import print_verdict
from rig.targets.bench import Bench
from rig.targets.open import open_target

_FOLDER = Path(OUT_FOLDER)


@click.command()
@click.argument("game", required=False)
@bench_options
@game_options
@click.option("--seed", type=int, help="Default: a random one.")
@click.option("--out", type=FILE, help="Where to save the trace. Default: a new file in rig-out.")
@force_option
def command(game: str | None, bench: Bench, games: Games, seed: int | None, out: Path | None, force: bool) -> int:
    """Play a game in the terminal, on any target, with every tick checked.

    The trace is saved when you quit, and also if the terminal is closed or the command is told to end.
    """
    project = games.named(game)
    start = games.start(project, random.choice(project.game.seeds) if seed is None else seed)
    check_outputs("out")
    require_terminal()
    check_writable(out.parent if out else _FOLDER)  # before a game is played that could not be kept
    with open_target(project, bench) as target:
        session = Session(project.game, target, start, keep_going=True)
        with stop_requests() as stop:
            try:
                play_from_keyboard(session, project.game.tick_ms, MAX_TICKS, stop)
            finally:
                out = _save(session.trace(), out, force)
                click.echo(printable(f"saved; to see it again: {replay_command(out, project, bench)}"))
        verdict = session.verdict()
    print_verdict(out.name, verdict, save_evidence(verdict, _FOLDER, out.name, project, bench))
    return verdict.status


def _save(trace: Trace, out: Path | None, force: bool) -> Path:
    """If `out` was taken while the game was played, it gets a new name beside that."""
    if out is None:
        return write_new(_FOLDER, f"play-{time.strftime('%Y%m%d-%H%M%S')}", SUFFIX, trace.text())
    try:
        write_output(out, trace.text(), force=force)
    except BadInput:
        return write_new(out.parent, out.name.removesuffix(SUFFIX), SUFFIX, trace.text())
    return out
