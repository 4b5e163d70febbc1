"""Golden screens: comparing with them, and writing them once a test has passed."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest

from rig.core.compare import compare_screens
from rig.core.errors import BadInput
from rig.core.pictures import load_png, save_png
from rig.core.screen import Screen
from rig.core.target import Sight
from rig.core.verdict import Failure, Kind
from rig.plugin.outcome import pass_on

_WRITTEN = pytest.StashKey[dict[Path, Screen]]()  # by earlier tests of this pytest run


def why_dark(seen: Sight) -> str | None:
    """Why a person would see nothing, or None if there is a picture."""
    if seen.screen is None:
        return "nothing has been drawn"
    return seen.dark or (None if seen.screen.lit().any() else "every pixel is dark")


class Goldens:
    """The goldens of one test."""

    def __init__(self, item: pytest.Item) -> None:
        self._item = item
        self._folder, self._update = item.path.parent, item.config.option.update_goldens
        self._written = item.config.stash.setdefault(_WRITTEN, {})
        self._new: dict[Path, Screen] = {}

    def compare(self, name: str | Path, tick: int, seen: Sight, *, dark: bool) -> Failure | None:
        path = self._path(name)
        screen, reason = seen.screen, why_dark(seen)
        if reason and not dark:
            message = f"the panel is dark, which is no golden: {reason}. If that is meant, pass dark=True"
            return Failure(Kind.MISMATCH, tick, f"against {path.name}, {message}", "golden")
        if dark and not reason:
            message = f"against {path.name}, the test asks for darkness, and the panel shows a picture"
            return Failure(Kind.MISMATCH, tick, message, "golden", screen)
        if screen is None:
            return None
        golden = self._golden(path, screen)
        views = list(seen.views.items())
        for view, actual in views[-1:] if dark else views:  # behind a dark panel, RAM may hold anything
            if failure := compare_screens(tick, golden, actual, view, photo=seen.photo):
                twice = ", which this update has already given another screen" if self._update else ""
                return replace(failure, message=f"against {path.name}{twice}, {failure.message}")
        return None

    def stored(self, name: str | Path) -> Screen | None:
        """The golden as it is now, if there is one that can be read."""
        with suppress(BadInput):
            return load_png(self._path(name))
        return None

    def write(self) -> None:
        """Write those that `--update-goldens` has changed. Call it only when the test has passed."""
        for path, screen in self._new.items():
            self._written[path] = screen
            if self.stored(path) != screen:
                save_png(screen, path)

    def _path(self, name: str | Path) -> Path:
        return self._folder / name if Path(name).suffix.lower() == ".png" else self._folder / "goldens" / f"{name}.png"

    def _golden(self, path: Path, screen: Screen) -> Screen:
        """In an update, the first screen given under a name is the golden, so that two cannot share one."""
        if self._update and screen.is_exact:
            return self._written.get(path) or self._new.setdefault(path, screen)
        if self._update:
            pass_on(self._item, {"note": f"{path.name} was not updated, as the screen was not read exactly"})
        if not path.exists():
            raise BadInput(f"there is no golden {path}; run pytest with --update-goldens, and look at what it writes")
        return load_png(path)
