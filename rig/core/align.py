"""Matches screens that come with no tick numbers, as a recording's do, against the model's, in order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice, pairwise

from rig.core.compare import compare_screens, grain_note
from rig.core.screen import Format, Screen
from rig.core.target import VIEWS
from rig.core.verdict import Failure, Kind

Expected = tuple[int, Screen]  # a tick on which the screen changes, and the new screen

_LOOK_AHEAD = 16  # screens


@dataclass
class Alignment:
    matched: set[int] = field(default_factory=set)  # the ticks whose screens were seen exactly
    failure: Failure | None = None
    notes: list[str] = field(default_factory=list)


def align(expected: Iterable[Expected], seen: Iterable[Screen], view: str, last_tick: int) -> Alignment:
    """Every expected screen up to `last_tick` must be seen, and nothing else.

    `expected` may go on past `last_tick`, to account for a recording that does. After a screen that could not be
    judged the matching goes on, since a wrong screen later says more.
    """
    return _Aligner(iter(expected), view, last_tick).run(iter(seen))


def is_blank(screen: Screen) -> bool:
    """Whether a screen is all of one colour, as a panel is before its first picture."""
    data = screen.lit().tobytes() if screen.format is Format.MONO else screen.data
    pixel = screen.format.size(1, 1)
    return screen.unreadable is None and data[pixel:] == data[:-pixel]


def _fits(seen: Screen, expected: Screen) -> bool:
    return not expected.differences(seen).any()


def _torn(seen: Screen, before: Screen, after: Screen) -> bool:
    return not (before.differences(seen) & after.differences(seen)).any()


class _Aligner:
    def __init__(self, expected: Iterator[Expected], view: str, last_tick: int) -> None:
        self._expected, self._view, self._last_tick = expected, view, last_tick
        self._due: deque[Expected] = deque(islice(expected, _LOOK_AHEAD))
        self._shown: Expected | None = None
        self._blind = False  # whether screens may have gone by unseen since the one shown
        self._result = Alignment()

    def run(self, seen: Iterator[Screen]) -> Alignment:
        result = self._result
        for screen in seen:
            if wrong := self._take(screen):
                if result.failure:
                    result.notes.append(f"before that, at tick {result.failure.tick}: {result.failure.message}")
                result.failure = wrong
                return result
        if self._due and (tick := self._due[0][0]) <= self._last_tick:
            after = f"after the screen of tick {self._shown[0]}" if self._shown else "before the model's first screen"
            self._note_unseen(
                Failure(Kind.UNSEEN, tick, f"the recording ends early, {after}", self._view, self._due[0][1])
            )
        elif self._shown and self._shown[0] > self._last_tick:
            result.notes.append(f"the recording goes on past the trace, as the model does, to tick {self._shown[0]}")
        elif not self._shown:
            self._note_unseen(Failure(Kind.UNSEEN, 0, "no screen was compared"))
        return result

    def _take(self, screen: Screen) -> Failure | None:
        """Account for one screen, or say why it is wrong."""
        if screen.cell and screen.unreadable is None and grain_note(screen) not in self._result.notes:
            self._result.notes.append(grain_note(screen))
        if self._due and screen.shows(self._due[0][1]):
            self._pass(1)
        elif self._shown is None and is_blank(screen):
            self._result.notes.append("a blank screen before the first picture was passed over")
        elif screen.unreadable is not None:
            return self._take_unreadable(screen, screen.unreadable.sum())
        elif not (self._shown and screen.shows(self._shown[1])):
            return self._take_unexpected(screen)
        return None

    def _take_unreadable(self, screen: Screen, unreadable: int) -> Failure | None:
        """It is wrong only if the pixels that were read fit no screen near here, nor one half written over another."""
        near = [*([self._shown] if self._shown else []), *self._due]
        if not near or (near[0][1].width, near[0][1].height) != (screen.width, screen.height):
            return self._wrong(screen)
        tick, expected = self._due[0] if self._due else near[0]
        if self._shown and _fits(screen, self._shown[1]):
            self._blind |= _fits(screen, expected)
        else:
            torn = any(_torn(screen, before, after) for (_, before), (_, after) in pairwise(near))
            if (ahead := self._seek(partial(_fits, screen), far=not torn)) is not None:
                self._pass(ahead + 1, seen=False)
            elif not torn:
                return self._wrong(screen)
        message = f"{unreadable} pixels could not be read in {VIEWS[self._view]}"
        self._note_unseen(Failure(Kind.UNSEEN, min(tick, self._last_tick), message, self._view, expected, screen))
        return None

    def _take_unexpected(self, screen: Screen) -> Failure | None:
        wrong = self._wrong(screen)
        if not self._due or self._due[0][0] > self._last_tick:
            return wrong
        tick, missed = self._due[0]
        if (ahead := self._seek(screen.shows)) is None:
            return wrong
        found = self._due[ahead][0]
        if self._shown is None:
            message = f"the recording starts late, with the screen of tick {found}"
        else:
            message = f"the recording skips {ahead or 'many'} of the model's screens, and goes on at tick {found}"
            if self._view != "glass" and not self._result.failure:  # only a camera can blink
                return replace(wrong, message=message)
        self._note_unseen(Failure(Kind.UNSEEN, tick, message, self._view, missed))
        self._pass(ahead + 1)
        return None

    def _seek(self, fits: Callable[[Screen], bool], *, far: bool = True) -> int | None:
        """The place in the queue of the next screen that fits.

        A late start or a blind stretch may be of any length, so after either, the queue is run on until one does.
        """
        ahead = next((index for index, (_, screen) in enumerate(self._due) if fits(screen)), None)
        if ahead is None and far and (self._shown is None or self._blind):
            for expected in self._expected:
                if fits(expected[1]):
                    self._due = deque([expected])
                    return 0
        return ahead

    def _wrong(self, screen: Screen) -> Failure:
        due = self._due[0] if self._due and self._due[0][0] <= self._last_tick else None
        tick, expected = due or self._shown or (0, screen)
        failure = compare_screens(tick, expected, screen, self._view)
        failure = failure or Failure(Kind.MISMATCH, tick, "the model draws nothing", self._view, None, screen)
        if due or not self._shown:
            return failure
        message = f"the recording shows a further screen after the model's last, of tick {tick}: {failure.message}"
        return replace(failure, tick=min(tick + 1, self._last_tick), message=message)

    def _pass(self, count: int, *, seen: bool = True) -> None:
        """Move on by so many screens, the last of which is the one shown."""
        for _ in range(count):
            self._shown = self._due.popleft()
        assert self._shown
        self._due.extend(islice(self._expected, _LOOK_AHEAD - len(self._due)))
        self._blind = not seen
        if seen and self._shown[0] <= self._last_tick:
            self._result.matched.add(self._shown[0])

    def _note_unseen(self, failure: Failure) -> None:
        self._result.failure = self._result.failure or failure
