"""Plays a session from the keyboard, and shows it in the terminal."""

import shutil
import sys
import time
from collections import deque
from collections.abc import Sequence
from threading import Event

from prompt_toolkit.input import create_input
from prompt_toolkit.keys import Keys
from prompt_toolkit.output import create_output

from rig.core.errors import BadInput
from rig.core.session import Session
from rig.core.text import printable
from rig.core.trace import NONE, Held
from rig.report.blocks import draw

_ARROWS = ("left", "up", "right", "down")
_QUIT = ("q", Keys.ControlC, Keys.ControlD)
_POLL_SECONDS = 0.01
_MOST_BEHIND_SECONDS = 0.25  # a slow target slows the game, rather than making it jump


def require_terminal() -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise BadInput("playing from the keyboard needs a terminal")


def play_from_keyboard(session: Session, tick_ms: float, ticks: int, stop: Event) -> None:
    """Until Q, Ctrl-C, `stop` or `ticks`. A terminal does not report releases, so each key is a press of one tick."""
    keys, legend = _keys_of(session.game.buttons)
    keyboard, terminal = create_input(), create_output()
    presses: deque[Held] = deque()
    tick_at, shown = time.monotonic(), None
    terminal.enter_alternate_screen()
    terminal.hide_cursor()
    try:
        with keyboard.raw_mode():
            while not session.stopped and session.tick < ticks and not (stop.is_set() or keyboard.closed):
                for press in keyboard.read_keys():
                    if press.key in _QUIT:
                        return
                    if press.key in keys and len(presses) < len(keys):
                        presses.extend((frozenset([keys[press.key]]), NONE))
                now = time.monotonic()
                tick_at = max(tick_at, now - _MOST_BEHIND_SECONDS - tick_ms / 1000)
                due = min(int((now - tick_at) * 1000 / tick_ms), ticks - session.tick)
                tick_at += due * tick_ms / 1000
                while due and presses:
                    session.hold(presses.popleft(), 1)
                    due -= 1
                session.hold(NONE, due)
                if (view := (session.seen.screen, session.failure)) != shown:
                    shown = view
                    terminal.cursor_goto(0, 0)
                    terminal.write_raw("".join(f"{line}\x1b[K\r\n" for line in _lines(session, legend)))
                    terminal.flush()
                time.sleep(_POLL_SECONDS)
    finally:
        terminal.show_cursor()
        terminal.quit_alternate_screen()
        terminal.flush()


def _keys_of(buttons: Sequence[str]) -> tuple[dict[str, str], str]:
    """Arrow keys for buttons of those names, digits for the rest, and the space bar for the first of the rest."""
    arrows = [button for button in buttons if button in _ARROWS]
    others = dict(zip("1234567890zxcvbn", (button for button in buttons if button not in _ARROWS), strict=False))
    legend = [*(["arrows"] if arrows else []), *(f"{key}: {button}" for key, button in others.items()), "q: quit"]
    space = {" ": others["1"]} if others else {}
    return {Keys(button): button for button in arrows} | others | space, "   ".join(legend)


def _lines(session: Session, legend: str) -> list[str]:
    columns, rows = shutil.get_terminal_size()
    screen, failure = session.seen.screen, session.failure
    status = f"{failure.kind} at tick {failure.tick}" if failure else f"on: {session.target.origin}"
    picture = draw(screen.rgb(), columns, max(rows - 3, 1), colour=True) if screen else []
    return [*picture, printable(legend)[:columns], printable(status)[:columns]]
