"""Runs the firmware on the wiring that is known so far, until it is past its splash screen."""

from dataclasses import dataclass
from functools import reduce
from operator import or_

from rig.circuit import Display, Part, Pins
from rig.core.trace import NONE
from rig.project.wiring import make_circuit
from rig.survey.draft import Draft
from rig.survey.recording import Recording, Socket
from rig.survey.runner import Runner, Setup, Stride

# In seconds of board time.
_LONGEST_START = 15.0
_LONGEST_DARKNESS = 3.0  # for which firmware that is already running is given to draw something
_BUSIEST_SPLASH = 1.5  # of work; firmware that does more is taken to be running
_BUSIEST_DEAF_SPLASH = 8.0  # the same, while it has buttons and has looked at none
_SLOWEST_PASSES = 5.0
_PRESS = 0.15
_AFTERWARDS = 1.0  # in which a game that a press has started gets going
_PASSES = 3  # that are waited for, if loop() returns at all
_MOST_PRESSES = 8


@dataclass
class Observation:
    recording: Recording
    setup: Setup  # at the end
    strides: list[Stride]
    first_picture: float | None
    ready: float  # when it began to go round its loop, or to look at its inputs
    untouched: list[Stride]  # from then until the first press

    @property
    def read(self) -> Pins:
        return reduce(or_, (stride.read for stride in self.strides), 0)

    @property
    def converted(self) -> Pins:
        return reduce(or_, (stride.converted for stride in self.strides), 0)


def observe(
    runner: Runner, draft: Draft, seconds: float, *, thorough: bool = False, pictures: bool = False
) -> Observation:
    """For this long after it is ready. If `thorough`, the free pins are watched, and then each button is pressed.

    Unless `pictures` are wanted, panels on SPI are unplugged, since following them is slow and they give no answers.
    """
    circuit = make_circuit(draft.config())
    parts = [part if pictures else _unplugged(part) for part in circuit.parts]
    runner.start(recording := Recording(circuit.wires, parts, watching=thorough))
    strides, first_picture = _until_ready(runner, recording)
    ready = strides[-1].time
    untouched: list[Stride] = []
    passes = int(strides[-1].passed)
    while not (runner.error or recording.is_full):
        untouched.append(stride := runner.stride())
        passes += stride.passed
        if stride.time - ready >= (_SLOWEST_PASSES if thorough and 0 < passes < _PASSES else seconds):
            break
    strides += untouched
    if thorough and (presses := press_each(runner, recording)):
        strides += presses + runner.run(0 if recording.is_full else _AFTERWARDS)
    return Observation(recording, runner.setup(), strides, first_picture, ready, untouched)


def press_each(runner: Runner, recording: Recording) -> list[Stride]:
    strides = []
    for button in [button for part in recording.parts for button in part.buttons][:_MOST_PRESSES]:
        for held in (frozenset([button]), NONE) if not recording.is_full else ():
            runner.press(held)
            strides += runner.run(_PRESS)
    return strides


def _unplugged(part: Part) -> Part:
    if not (isinstance(part, Display) and part.bus and part.bus.kind == "spi"):
        return part
    socket = Socket(part.wires)
    socket.name, socket.pins = part.name, part.pins | {"clock": part.bus.clock, "data": part.bus.data}
    return socket


def _until_ready(runner: Runner, recording: Recording) -> tuple[list[Stride], float | None]:
    """One reading of a pin may be for a seed or a setting. A second, some time later, is a look at an input."""
    strides: list[Stride] = []
    first_picture, end, read_before, busy = None, _LONGEST_START, 0, 0.0
    while True:
        strides.append(stride := runner.stride())
        if first_picture is None and (not recording.displays or (stride.drew and recording.has_drawn())):
            first_picture = stride.time
        busy += stride.busy
        is_running = stride.passed or (stride.read | stride.converted) & read_before
        if busy > _BUSIEST_SPLASH and not is_running:
            is_deaf = recording.controls and not recording.controls & (read_before | runner.setup().interrupting)
            is_running = not is_deaf or busy > _BUSIEST_DEAF_SPLASH
        if len(strides) > 1:
            read_before |= strides[-2].read | strides[-2].converted
        if is_running:
            end = min(end, stride.time + (_LONGEST_DARKNESS if first_picture is None else 0))
        if stride.time >= end or runner.error or recording.is_full:
            return strides, first_picture
