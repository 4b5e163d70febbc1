"""What counts as a difference between the two builds on one tick."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from rig.core.game import Game
from rig.core.lcd_text import text_difference
from rig.core.measurements import Allowance
from rig.core.screen import Format, Mask, Screen
from rig.core.target import Sight
from rig.core.verdict import Failure, Kind

WAITS, EVENTS, FLICKER = "waits", "events", "flicker"


@dataclass
class Tolerance:
    """What is passed over, so that a search can get beyond it."""

    boxes: list[tuple[slice, slice]] = field(default_factory=list)  # around pixels that are known to differ
    subjects: set[str] = field(default_factory=set)  # other things that are known to
    lag: int = 0  # ticks for which two pictures may differ, once the builds are known to keep different time

    def copy(self) -> "Tolerance":
        return replace(self, boxes=[*self.boxes], subjects={*self.subjects})

    def learn(self, failure: Failure) -> None:
        if failure.subject in (WAITS, EVENTS, FLICKER):
            self.subjects.add(failure.subject)
        elif failure.expected and failure.actual:
            rows, columns = np.nonzero(failure.expected.differences(failure.actual))
            self.boxes.append(np.s_[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1])

    def pixels(self, old: Screen, new: Screen) -> Mask | None:
        """Those that differ, and were not known to."""
        if old == new:
            return None
        differing = old.differences(new)
        for box in self.boxes:
            differing[box] = False
        return differing if differing.any() else None


def picture(game: Game, sight: Sight) -> Screen:
    """What a person sees. A framebuffer in RAM is the firmware's own affair."""
    if sight.screen and not sight.dark:
        return sight.screen
    width, height = (sight.screen.width, sight.screen.height) if sight.screen else game.size
    return Screen(width, height, Format.MONO, bytes(Format.MONO.size(width, height)))


def aspects(game: Game, sight: Sight) -> dict[str, object]:
    """All that is compared beside the picture. None is for what is not known."""
    flickers = None if Allowance.FLICKER in game.limits.allow else bool(sight.flicker)
    return {EVENTS: sight.events, FLICKER: flickers, WAITS: sight.clock_ms}


def differing_aspects(game: Game, old: Sight, new: Sight) -> Iterator[str]:
    before = aspects(game, old)
    for subject, now in aspects(game, new).items():
        if None not in (now, before[subject]) and now != before[subject]:
            yield subject


def difference(game: Game, tick: int, old: Sight, new: Sight, subject: str | None) -> Failure:
    """In words. With no subject, it is the pictures that differ."""
    before, after = picture(game, old), picture(game, new)
    if subject is None:
        rows, columns = np.nonzero(before.differences(after))
        count = "1 pixel differs" if len(rows) == 1 else f"{len(rows)} pixels differ"
        message = f"{count}, within x {columns.min()}..{columns.max()}, y {rows.min()}..{rows.max()}"
        message += text_difference(before, after)
        if bool(old.dark) != bool(new.dark):
            message += f"; the {'old' if old.dark else 'new'} build shows nothing: {old.dark or new.dark}"
    elif subject == WAITS:
        message = f"by this tick the old build has waited {old.clock_ms} ms, and the new one {new.clock_ms} ms"
    elif subject == EVENTS:
        was, now = (", ".join(sight.events) or "no event" for sight in (old, new))
        message = f"the old build gives {was}, and the new one {now}"
    else:
        message = f"only the {'new' if new.flicker else 'old'} build flickers during this tick"
        before, after = (sight.flicker.screen if sight.flicker else picture(game, sight) for sight in (old, new))
    return Failure(Kind.MISMATCH, tick, message, subject or "picture", before, after)
