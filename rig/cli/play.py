import random
import time
from pathlib import Path

import click

from rig.cli.options import FILE, Games, bench_options, game_options
from rig.core.errors import BadInput
from rig.core.session import Session
from rig.core.trace import MAX_TICKS, SUFFIX
from rig.report.evidence import leave, replay_command
from rig.report.keyboard import play_from_keyboard, require_terminal
from rig.report.terminal import print_verdict
from rig.targets.bench import Bench
from rig.targets.open import open_target


@click.command()
@click.argument("game", required=False)
@bench_options
@game_options
@click.option("--seed", type=int, help="Default: a random one.")
@click.option("--out", type=FILE, help="Where to save the trace. Default: a new file in rig-out.")
def command(game: str | None, bench: Bench, games: Games, seed: int | None, out: Path | None) -> int:
    """Play a game in the terminal, on any target, with every tick checked. The trace is saved when you quit."""
    project = games.named(game)
    start = games.start(project, random.choice(project.game.seeds) if seed is None else seed)
    out = out or Path("rig-out", f"play-{time.strftime('%Y%m%d-%H%M%S')}{SUFFIX}")
    if out.exists():
        raise BadInput(f"{out} exists; choose another name")
    require_terminal()
    with open_target(project, bench) as target:
        session = Session(project.game, target, start, keep_going=True)
        try:
            play_from_keyboard(session, project.game.tick_ms, MAX_TICKS)
        finally:
            session.trace().save(out)
            click.echo(f"saved; to see it again: {replay_command(out, project, bench)}")
        verdict = session.verdict()
    if project.game.model is None and not session.aborted:
        return 0
    print_verdict(out.name, verdict, leave(verdict, Path("rig-out"), out.name, project, bench))
    return verdict.status
