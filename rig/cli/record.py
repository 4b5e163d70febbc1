import random
from dataclasses import replace
from pathlib import Path

import click

from rig.cli.options import FILE, Games, bench_options, check_outputs, game_options
from rig.cli.streams import stop_requests
from rig.core.capture import SUFFIX
from rig.core.output import OUT_FOLDER, check_writable
from rig.core.recorder import Recorder
from rig.core.session import Observer, Session
from rig.core.trace import MAX_TICKS
from rig.core.verify import unplayed_input
from rig.report.evidence import save_evidence
from rig.report.progress import Progress
from rig.report.terminal import print_note, print_verdict
from rig.targets.bench import Bench
from rig.targets.open import open_target


@click.command()
@click.argument("source", metavar="TRACE|GAME", required=False)
@bench_options
@game_options
@click.option("--out", type=FILE, required=True, help=f"The capture to write, such as level-1{SUFFIX}.")
@click.option("--force", is_flag=True, help="Replace an existing capture, once the new one is complete.")
@click.option("--keyboard", is_flag=True, help="Play from the keyboard, though the target is a board.")
@click.option("--seed", type=int, help="The seed for a person's game. Default: a random one.")
@click.option("--ticks", type=click.IntRange(1, MAX_TICKS), default=MAX_TICKS, help="End a person's game here.")
def command(
    source: str | None, bench: Bench, games: Games, out: Path, force: bool, keyboard: bool, seed: int | None, ticks: int
) -> int:
    """Save every screen that a target shows as a capture.

    Given a trace, it plays that. Given a game, it records a person playing until Ctrl-C: on the board's own buttons
    if the target is a port, and otherwise from the keyboard.
    """
    scripted = source is not None and Path(source).suffix.lower() in (".json", SUFFIX)
    if scripted:
        if keyboard or seed is not None or ticks != MAX_TICKS:
            raise click.UsageError("--keyboard, --seed and --ticks are for a person's game; a trace has its own")
        project, trace = games.load(Path(str(source)))
        for note in unplayed_input(trace):
            print_note(note)
    else:
        project = games.named(source)
        trace = games.start(project, random.choice(project.game.seeds) if seed is None else seed)
        if keyboard := keyboard or bench.on in ("model", "emulator"):
            from rig.report.keyboard import play_from_keyboard, require_terminal

            require_terminal()

    check_outputs("out")
    check_writable(out.parent)
    with (
        open_target(project, bench) as target,
        Recorder(out, trace, target.origin, replace=force) as recorder,
        Progress(trace.ticks) as progress,
    ):
        observers: list[Observer] = [recorder] if keyboard else [recorder, progress]
        try:
            session = Session(project.game, target, trace, observers=observers, keep_going=True)
            if scripted:
                session.play(trace)
            elif keyboard:
                with stop_requests() as stop:
                    play_from_keyboard(session, project.game.tick_ms, ticks, stop)
            else:
                click.echo("Recording. Play on the board's buttons, and press Ctrl-C here to finish.", err=True)
                with stop_requests() as stop:
                    while session.tick < ticks and not stop.is_set() and session.follow():
                        pass
            if failure := session.aborted or session.verdict().failure:
                recorder.fail(failure, session.trace())
            if not session.aborted:
                recorder.finish()
        finally:
            if recorder.tick >= 0:
                click.echo(f"recorded {recorder.tick} ticks in {recorder.path}", err=True)
        verdict = session.verdict()
    if session.aborted:
        verdict = replace(verdict, failure=session.aborted)
    print_verdict(out.name, verdict, save_evidence(verdict, Path(OUT_FOLDER), out.name, project, bench))
    return verdict.status
