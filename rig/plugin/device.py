"""What the `device` fixture gives a test."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest

from rig.core import fields
from rig.core.compare import compare_screens
from rig.core.errors import BadInput, CannotSee
from rig.core.pictures import load_png, save_png
from rig.core.screen import Screen
from rig.core.session import Moment, Session
from rig.core.trace import MAX_TICKS, NONE, Held, Settings, State, Trace, held_from
from rig.core.verdict import Failure, Kind
from rig.plugin.boards import Boards
from rig.plugin.outcome import plain_errors, settle
from rig.report.html import Timeline


class Device:
    """A target under a test's control. Any tick that differs from the model fails the test there and then."""

    _held: Held

    def __init__(
        self, item: pytest.Item, game: str | None = None, seed: int = 0, settings: Settings | None = None
    ) -> None:
        self._item, self._boards = item, Boards.of(item.config)
        with plain_errors(item):
            self._project = self._boards.project(game, item.path.parent)
        self._start(seed, settings or {})

    def reset(self, seed: int = 0, **settings: Any) -> None:
        """Reboot, and start again at tick 0."""
        self.finish()
        self._start(seed, settings)

    def hold(self, *buttons: str) -> None:
        """Hold these buttons too, from the next tick on."""
        self._held |= self._buttons(buttons)

    def release(self, *buttons: str) -> None:
        """Let go of these buttons, or of all of them."""
        self._held = self._held - self._buttons(buttons) if buttons else NONE

    def step(self, ticks: int = 1) -> None:
        with plain_errors(self._item):
            self._run.hold(self._held, fields.whole(ticks, range(MAX_TICKS + 1), "ticks"))
        self._check()

    def press(self, *buttons: str, ticks: int = 1) -> None:
        """Hold buttons for `ticks`, then run one more tick without them, so that two presses are two."""
        before = self._held
        self.hold(*buttons)
        self.step(ticks)
        self._held = before
        self.step()

    @property
    def tick(self) -> int:
        return self._run.tick

    @property
    def screen(self) -> Screen:
        self._check()
        with plain_errors(self._item):
            if (screen := self._run.seen.screen) is None:
                raise CannotSee(f"the device has drawn nothing by tick {self.tick}")
        return screen

    @property
    def state(self) -> State:
        """The model's variables."""
        return self._run.state()

    def assert_golden(self, name: str | Path) -> None:
        """Compare every view of the screen with `goldens/<name>.png` beside the test, or with a path to a PNG."""
        folder = self._item.path.parent
        path = folder / name if Path(name).suffix == ".png" else folder / "goldens" / f"{name}.png"
        screen = self.screen
        with plain_errors(self._item):
            if self._item.config.option.update_goldens and screen.is_exact:
                if not path.exists() or load_png(path) != screen:
                    path.parent.mkdir(parents=True, exist_ok=True)
                    save_png(screen, path)
            elif not path.exists():
                raise BadInput(
                    f"there is no golden {path}; run pytest with --update-goldens, and look at what it writes"
                )
            golden = load_png(path)
        self._goldens += 1
        for view, seen in self._run.seen.views.items():
            if failure := compare_screens(self.tick, golden, seen, view, photo=self._run.seen.photo):
                self._run.fail(replace(failure, message=f"against {path.name}, {failure.message}"))
        self._check()

    def finish(self) -> None:
        """Called when a test ends. A failure that the test caught is a failure all the same."""
        self._check()
        self._settle()

    def fail_because(self, error: Exception) -> str:
        """Called when the test itself raises, as its own assertions do, so that it too leaves a trace."""
        message = str(error).partition("\n")[0] or type(error).__name__
        self._run.fail(Failure(Kind.EXPECTATION, self.tick, message, "assertion", self._run.seen.screen))
        return self._settle()

    def _start(self, seed: int, settings: Settings) -> None:
        self.log = ""  # all that the device has printed
        self.events: list[tuple[int, str]] = []  # each with its tick
        self._held, self._timeline, self._goldens = NONE, Timeline(), 0
        self._description: str | None = None
        game = self._project.game
        with plain_errors(self._item):
            target = self._boards.target(self._project)
            self._run = Session(
                game, target, Trace(game.name, 0, seed, settings), observers=[self._timeline, self._hear]
            )

    def _hear(self, moment: Moment) -> None:
        self.log += moment.seen.log
        self.events += [(moment.tick, event) for event in moment.seen.events]

    def _buttons(self, names: tuple[str, ...]) -> Held:
        with plain_errors(self._item):
            held = held_from(names, self.tick + 1)
            self._project.game.check_buttons(held, self.tick + 1)
        return held

    def _check(self) -> None:
        if self._run.failure:
            pytest.fail(self._settle(), pytrace=False)

    def _settle(self) -> str:
        if self._description is None:
            verdict = self._run.verdict()
            if not self._run.failure and not verdict.screens:  # with no model, the test's own checks are the verdict
                verdict = replace(verdict, failure=None, screens=self._goldens, observed=tuple(self._run.seen.views))
            self._description = settle(self._item, self._project, self._boards.bench, verdict, self._timeline)
        return self._description
