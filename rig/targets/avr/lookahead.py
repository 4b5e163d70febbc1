"""Runs a chip on ahead, apart from its circuit, to learn what it is going to do. It is then put back."""

from typing import Self

from rig.targets.avr.analysis import Mark
from rig.targets.avr.analysis.graph import reach
from rig.targets.avr.analysis.instructions import Flow, decode
from rig.targets.avr.chip import EmulatedChip, Stop

_STRIDE = 0.02  # seconds between looks for a sign of life
_HANDLER_STEP, _HANDLER_STEPS = 0.0001, 20  # in which a passing interrupt ends
_POKE = 0.1  # for which inputs are held low, and then high
_RARE_BRANCH = 8  # instructions that may first run only by chance, as in micros() when its timer has just overflowed
_TURNS, _LONGEST_TURN, _STEP = 3, 5.0, 1e-6  # of a loop, that are compared; and enough to get past a breakpoint
_LEAPS, _LEAP_MS = 3, 1_000_000_007  # which take millis() most of the way round, and change each of its digits
_KEPT_REGISTERS = (*range(2, 18), 28, 29)  # those that outlast a call, by avr-gcc's calling convention
_STACK_POINTER = slice(0x5D, 0x5F)
_QUIET_STOPS = (Stop.TIME, Stop.LOGGED, Stop.SENT)
_TIMED = Mark.WAITS | Mark.DELAYS | Mark.COUNTS


class Lookahead:
    """Use it in a `with` block."""

    def __init__(self, chip: EmulatedChip) -> None:
        self._chip, self._shared, self._flash = chip, chip.shared, chip.flash()
        self.signals = False  # whether it has printed, or moved a pin that a part watches
        self.slept = False
        self._turns: list[bytes] = []  # its data each time that it was seen at `_turning_point`
        self._turning_point: int | None = None

    def __enter__(self) -> Self:
        shared = self._shared
        self._outside = self._chip.save()
        self._sign = shared.life.last_sign
        shared.loop_ticks = shared.counts_hits = False
        return self

    def __exit__(self, *_: object) -> None:
        self._chip.end_visits()
        self._chip.restore(self._outside)

    def comes_to_life(self, seconds: float, busy_seconds: float) -> bool:
        """Run until it gives a sign of life, for this long or until it has done this much work. Visits start afresh."""
        for _ in range(_HANDLER_STEPS):
            if self._shared.handler and self._run(_HANDLER_STEP):
                return True
        self._start, self.signals = self._chip.save(), False
        self._chip.forget_visits()
        return self._run(seconds, busy_seconds)

    def heeds_input(self) -> bool:
        """Whether it would have done something else in the last `comes_to_life`, given presses and serial bytes."""
        chip, shared, wiring = self._chip, self._shared, self._shared.wiring
        end, usual, signals = chip.save(), chip.visited(), self.signals
        chip.restore(self._start)
        chip.rewire()
        pins = bytes(one | other for one, other in zip(wiring.controls, shared.pins.interrupting, strict=True))
        chip.send(b"1\n")
        lively = False
        for low, high, voltage in ((pins, bytes(len(pins)), 0.0), (bytes(len(pins)), pins, 1.0)):
            wiring.low, wiring.high, wiring.analog = low, high, [voltage] * len(wiring.analog)
            chip.rewire()
            lively = lively or self._run(_POKE)
        chip.restore(end)
        self.signals = signals
        return lively or len(chip.visited() - usual) > (_RARE_BRANCH if usual else 0)

    def waits_in_vain(self) -> bool:
        """Whether its loop counts nothing and heeds no clock, as in `while (!done) delay(10);`.

        A later call also compares with what earlier ones saw, which shows a handler that counts slowly.
        """
        chip, turns = self._chip, self._turns
        outermost = self._turning_point = self._turning_point or self._shared.life.outermost
        if chip.analysis.millis is None or chip.analysis.overflows is None:
            return False
        end, usual, signals = chip.save(), chip.visited(), self.signals
        turns += [self._state_at(outermost) for _ in range(_TURNS)]
        clock = {start + offset for start in (chip.analysis.millis, chip.analysis.overflows) for offset in range(4)}
        changing = {at for at, values in enumerate(zip(*turns, strict=False)) if len(set(values)) > 1} - clock
        # Arduino's clock has one more byte, for fractions of a millisecond, which the analysis does not find.
        in_vain = all(turns) and len(changing) <= 1 and changing.isdisjoint(_KEPT_REGISTERS)
        for _ in range(_LEAPS if in_vain else 0):
            chip.advance_clock(_LEAP_MS)
            in_vain = in_vain and bool(self._state_at(outermost) and self._state_at(outermost))
        chip.restore(end)
        self.signals = signals
        return in_vain and len(chip.visited() - usual) <= _RARE_BRANCH

    def goes_by_the_clock(self) -> bool:
        """Whether it has waited or slept, or masked interrupts, as millis() does."""
        marks, timed = self._shared.marks, _TIMED | self._chip.lib.MASKS_INTERRUPTS
        return self.slept or any(marks[address // 2] & timed for address in self._chip.visited())

    def is_in_endless_loop(self) -> bool:
        """Whether the outermost function that has run can never return, and has done all that it can do."""
        ahead = reach([self._shared.life.outermost], self._successors)
        return all(map(self._successors, ahead)) and not self._holds_anything_new(ahead)

    def has_halted(self) -> bool:
        """Whether it never wakes, or is in an endless loop and the functions that it calls have nothing new either."""
        if not self._shared.life.visits:
            return bool(self._shared.asleep)
        return self.is_in_endless_loop() and not self._holds_anything_new(reach(self._chip.visited(), self._successors))

    def _state_at(self, address: int) -> bytes:
        """The data that the firmware may still use when it next gets here, or nothing if that is not soon."""
        chip, shared = self._chip, self._shared
        lively = self._run(_STEP)
        chip.break_at(address)
        self._run(_LONGEST_TURN)
        chip.break_at(address, False)
        if lively or shared.pc != address or shared.life.last_sign != self._sign:
            return b""
        data, ram = bytearray(len(chip.data)), chip.record.ram
        heap_end = int.from_bytes(chip.data[shared.heap_pointer :][:2], "little") if shared.heap_pointer else 0
        stack = int.from_bytes(chip.data[_STACK_POINTER], "little") + 1
        for at in (*_KEPT_REGISTERS, *range(ram.start, max(heap_end, shared.heap_start)), *range(stack, ram.stop)):
            data[at] = chip.data[at]
        return bytes(data)

    def _successors(self, address: int) -> tuple[int, ...]:
        return decode(self._flash, address).successors

    def _holds_anything_new(self, addresses: list[int]) -> bool:
        marks, lib = self._shared.marks, self._chip.lib
        return any(
            marks[address // 2] & (lib.STORES | Mark.ENDS_PASS | Mark.BEGINS_PASS)
            or decode(self._flash, address).flow is Flow.CALL
            for address in addresses
            if marks[address // 2] & lib.UNVISITED
        )

    def _run(self, seconds: float, busy_seconds: float | None = None) -> bool:
        """A crash or a reset counts as life, since the run itself will come to it and report it."""
        shared, hz = self._shared, self._chip.hz
        end = shared.cycle + round(seconds * hz)
        most_work = shared.cycle - shared.skipped + (busy_seconds or seconds) * hz
        while shared.cycle < end and shared.cycle - shared.skipped < most_work:
            shared.log_length = shared.sent_length = 0
            stop = self._chip.run(min(end - shared.cycle, round(_STRIDE * hz)))
            self.signals = self.signals or bool(shared.log_length or shared.sent_length)
            self.slept = self.slept or shared.asleep
            if shared.life.last_sign != self._sign or stop not in _QUIET_STOPS:
                return True
        return False
