"""Tells firmware that is stuck for good from firmware that has finished, or that waits. docs/emulator.md has the rules.

When the firmware has given no sign of life for a while, the chip is run on ahead to see whether it ever will.
"""

from rig.circuit.missing import PANEL_ADDRESSES
from rig.core.errors import CannotRun, DeviceFault, RigError
from rig.targets.avr.backtrace import backtrace
from rig.targets.avr.board import EmulatedBoard
from rig.targets.avr.crashes import is_exit
from rig.targets.avr.lookahead import Lookahead
from rig.targets.unchanged import last_words

# All in seconds of board time.
_PATIENCE, _PATIENCE_IN_A_DELAY = 0.5, 2.0  # of silence, before the first look
_AT_THE_END = 0.001  # the same when a run ends
_JUST_NOW = 0.05
_GLANCE, _GLANCE_BUSY = 1.5, 0.25  # how far ahead the first look goes, and how much of that may be work
_FOR_GOOD = 60.0  # how far ahead the firmware is followed before it is called stuck
_SMALL_LOOP_BUSY, _LARGE_LOOP_BUSY = 4.0, 30.0  # or for how much work

_SMALL_LOOP = 64  # instructions
_RETRIES = 3
_RESULT, _ABORTED = slice(24, 26), b"\x01\x00"  # the registers that hold exit()'s argument, and what abort() passes


class Liveness:
    """One boot's. `idle` is true while the firmware does nothing until it is given input, or has finished."""

    def __init__(self, board: EmulatedBoard) -> None:
        self._board, self._shared, self._life = board, board.chip.shared, board.chip.shared.life
        self._patience = _PATIENCE * board.hz
        self._sign = self._next_look = self._last_input = 0
        self.idle = False
        self.finished_at: int | None = None  # the address where it has halted with its work done

    def note_input(self) -> None:
        """A button has been pressed or let go, a value set, or bytes sent."""
        shared, hz = self._shared, self._board.hz
        if shared.cycle - self._life.last_sign < _JUST_NOW * hz:
            self._last_input = shared.cycle
        if self.finished_at is None:
            self._next_look = min(self._next_look, shared.cycle + int(self._patience))

    def check(self, *, ending: bool = False) -> None:
        """Raise if the firmware is stuck. It is cheap while the firmware shows life."""
        now, life = self._shared.cycle, self._life
        if life.last_sign != self._sign:
            self._sign, self._next_look, self.idle, self.finished_at = life.last_sign, 0, False, None
        silence = now - self._sign
        if silence < self._patience and not ending:
            return
        hz = self._board.hz
        if ending:
            due = silence > _AT_THE_END * hz and self.finished_at is None
        else:
            in_a_delay = life.last_wait and now - life.last_wait < _JUST_NOW * hz
            due = now >= self._next_look and (silence >= _PATIENCE_IN_A_DELAY * hz or not in_a_delay)
        if due:
            with Lookahead(self._board.chip) as ahead:
                self._judge(ahead, silence / hz)
                self._next_look = max(self._shared.cycle, now + 2 * silence)

    def _judge(self, ahead: Lookahead, silence: float) -> None:
        shared, life = self._shared, self._life
        if ahead.comes_to_life(min(max(_GLANCE, silence), _FOR_GOOD), _GLANCE_BUSY):
            return
        self.idle = ahead.heeds_input()
        if self.idle:
            return
        small = life.visits <= _SMALL_LOOP
        waits = not self._spins(ahead)
        if self._trouble() or not waits or not shared.interrupts_on or ahead.slept or ahead.has_halted():
            unanswered, interrupted = life.unanswered, life.last_interrupt
            if ahead.comes_to_life(_FOR_GOOD, _SMALL_LOOP_BUSY if small or waits else _LARGE_LOOP_BUSY):
                return
            deaf = bool(interrupted) and life.last_interrupt == interrupted and not shared.interrupts_on
            self._conclude(ahead, retrying=life.unanswered - unanswered >= _RETRIES, deaf=deaf)

    def _conclude(self, ahead: Lookahead, *, retrying: bool, deaf: bool) -> None:
        """It has shown no life for as long as it was followed. `deaf`: interrupts, once on, have been off all along."""
        halted, trouble, handler = ahead.has_halted(), self._trouble(), self._board.chip.handler()
        spinning = self._spins(ahead)
        if handler and deaf:
            raise self._stuck(
                f"it never leaves the interrupt handler {handler}, where interrupts are off. "
                "Wire, delay() and millis() need them, so let the handler set a flag, and do the work in loop()"
            )
        if trouble and (halted or retrying or spinning or ahead.is_in_endless_loop()):
            raise self._stuck(trouble)
        exited = halted and is_exit(self._board.program, self._life.outermost)
        if exited and self._board.chip.data[_RESULT] == _ABORTED:
            raise self._stuck("it has called abort() or exit(1), as a failed assert() does")
        if deaf and not (halted and (exited or self._shared.asleep)):
            raise self._stuck("it waits with interrupts off, and Wire, delay() and millis() need them")
        if halted:
            self._conclude_halt()
        elif spinning:
            self._check_panel_was_used()
            raise self._stuck("it goes round a loop that reads no input and draws nothing, and that does not end")

    def _spins(self, ahead: Lookahead) -> bool:
        """Whether it has no output, and is not waiting for a time to come."""
        return not ahead.signals and (not ahead.goes_by_the_clock() or ahead.waits_in_vain())

    def _conclude_halt(self) -> None:
        """Firmware that draws and then halts has finished. If it halts in place of answering its input, it has not."""
        circuit, life, drawn = self._board.circuit, self._life, self._shared.last_traffic
        self._check_panel_was_used()
        was_reading = life.last_control_read > drawn and (self._last_input or life.last_pass)
        if circuit.displays and (was_reading or (life.last_pass and self._last_input > drawn)):
            how = "sleeps with nothing to wake it" if not life.visits else "has entered an endless loop"
            raise self._stuck(f"it {how}, and has drawn nothing since it last took input")
        self.idle, self.finished_at = True, life.outermost

    def _check_panel_was_used(self) -> None:
        """If it was not, and nothing else went wrong, rig.toml is as likely to be at fault as the firmware."""
        circuit = self._board.circuit
        if circuit.panels_unused:
            raise CannotRun(
                f"{circuit.missing.no_panel()}. It has halted {self._place()}{last_words(self._board.serial)}"
            )

    def _trouble(self) -> str | None:
        """What has gone wrong since the firmware last went round its loop or read a button."""
        board, life = self._board, self._life
        carried_on = max(life.last_pass, life.last_control_read if life.last_pass or self._last_input else 0)
        if life.last_failed_malloc > carried_on:
            caller = board.program.place(life.malloc_caller)
            return f"malloc() failed {caller}, as there is too little RAM left beside the globals and the stack"
        return board.circuit.missing.why_stuck() if life.last_unanswered > carried_on else None

    def _place(self) -> str:
        return self._board.program.place(self._life.outermost)

    def _stuck(self, cause: str) -> RigError:
        circuit = self._board.circuit
        if circuit.panels_unused and any(circuit.missing.calls[at] for at in PANEL_ADDRESSES):
            return CannotRun(
                f"{circuit.missing.no_panel()}. It is stuck {self._place()}{last_words(self._board.serial)}"
            )
        calls = backtrace(self._board.chip, self._board.program, self._life.outermost)
        return DeviceFault(f"the firmware is stuck {self._place()}: {cause}{last_words(self._board.serial)}{calls}")
