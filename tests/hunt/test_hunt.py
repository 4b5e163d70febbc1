"""The hunt and the shrinker in one process, with a faulty model standing in for the device."""

from dataclasses import replace
from itertools import count

import pytest

from reference.bitmap import Bitmap
from reference.uno import Snake
from rig.core.errors import BadInput, CannotRun, DeviceLost
from rig.core.game import Game
from rig.core.model import ModelTarget
from rig.core.session import replay
from rig.core.target import Origin
from rig.core.trace import Trace, read_trace
from rig.core.verdict import Kind
from rig.hunt.hunt import Hunt
from rig.hunt.runner import Runner
from rig.hunt.shrink import failure_to_shrink, shrink
from rig.project.games import find_project
from rig.targets.bench import Bench

UNO = find_project("uno")
AMPLE = 600  # seconds: these runs end by their count of games, never by the clock


class Lock:
    """A model with no hooks. Each right press lights one more pixel, and a wrong one starts over."""

    size, buttons, code = (32, 8), ("a", "b", "c", "d"), "cabdbadcca"

    def __init__(self, seed):
        self.right, self.held = 0, frozenset()

    def step(self, held):
        for button in sorted(held - self.held):
            self.right = self.right + 1 if self.code[self.right :].startswith(button) else 0
        self.held = held

    @property
    def screen(self):
        bitmap = Bitmap(*self.size)
        bitmap.fill(0, 0, self.right, 1)
        return bitmap


class StuckLock(Lock):
    code = Lock.code[:-1]


class CrashingLock(Lock):
    def step(self, held):
        super().step(held)
        if self.right == 2:
            raise DeviceLost("the board rebooted")


class TwoFaults(Snake):
    def _draw(self):
        super()._draw()
        screen = Bitmap.from_bytes(self.screen)
        if self.length == 8:
            screen.pixel(0, 63)
        if self.phase == "gameover" and self.heading == "up":
            screen.fill(0, 20, 30, 20)
        self.screen = bytes(screen)


class Device(ModelTarget):
    origin = Origin("emulator")

    def receive(self, data):
        pass


def project_of(model):
    return replace(UNO, game=Game.of_model("lock", model))


@pytest.fixture
def device(monkeypatch):
    """Makes a model the emulator."""

    def install(model, target=Device):
        def open_target(project, bench):
            return ModelTarget(project.game) if bench.on == "model" else target(Game.of_model("device", model))

        monkeypatch.setattr("rig.search.station.open_target", open_target)

    return install


@pytest.fixture
def hunt(tmp_path):
    def run(project, games, on="emulator", settings=None, **more):
        base = Trace(project.game.name, 0, settings=settings or {})
        hunt = Hunt(project, Bench(on), base, tmp_path, **{"seconds": AMPLE, "jobs": 1, "most_games": games, **more})
        hunt.run()
        return hunt

    return run


def test_a_model_with_no_hooks_is_explored_deeper_than_chance_goes(device, hunt, monkeypatch):
    monkeypatch.setattr("rig.hunt.shrink.MOST_GAMES_IN_VAIN", 20)
    device(StuckLock)
    [path] = hunt(project_of(Lock), 60, first=True).paths.values()
    trace = read_trace(path)
    assert trace.ticks <= 11
    assert replay(project_of(Lock).game, trace, ModelTarget(project_of(StuckLock).game)).status == 1


def test_two_faults_are_told_apart_and_each_is_shrunk(device, hunt):
    device(TwoFaults)
    done = hunt(UNO, 40, settings={"move_delay": 1})
    traces = {way.manner: read_trace(path) for way, path in done.paths.items()}
    assert done.status == 1
    assert traces.keys() == {"a few pixels extra", "many pixels"}
    assert traces["many pixels"].ticks <= 12 and len(traces["many pixels"].buttons) <= 3
    assert traces["a few pixels extra"].ticks < 25
    assert all(trace.settings == {"move_delay": 1} and "Mismatch" in trace.description for trace in traces.values())


def test_the_same_seed_plays_the_same_games_and_another_does_not(device, hunt):
    device(Snake)
    first, again, other = (hunt(UNO, 8, seed=seed).ticks for seed in (1, 1, 2))
    assert first == again != other


def test_a_known_bug_fails_on_the_model_but_not_on_a_device(device, hunt):
    device(Snake)
    small = {"columns": 4, "rows": 3, "start_length": 2, "move_delay": 1}
    on_device = hunt(UNO, 150, settings=small)
    assert (on_device.status, list(on_device.known_bugs)) == (0, ["the original's ghost tail"])
    on_model = hunt(UNO, 150, on="model", settings=small, most_seconds_to_shrink=0.5)
    assert on_model.status == 1
    assert {way.manner for way in on_model.findings} == {"left by boot", "left by an earlier game"}
    assert {read_trace(path).breaks for path in on_model.paths.values()} == {"visible-cause"}


def test_a_fault_that_needs_other_settings_is_found_with_only_those(device, hunt):
    class Hasty(Snake):
        def __init__(self, seed, **settings):
            super().__init__(seed, **settings)
            self.ticks_to_move %= 256

    device(Hasty)
    [finding] = hunt(UNO, 400, first=True).findings.values()
    assert finding.trace.settings == {"move_delay": 260}


def test_a_target_that_refuses_settings_is_hunted_without_them(device, hunt):
    class Fixed(Device):
        def reset(self, seed, settings):
            if settings:
                raise CannotRun("it takes no settings")
            super().reset(seed, settings)

    device(Snake, Fixed)
    done = hunt(UNO, 40)
    assert (done.status, done.games) == (0, 39)
    assert "it takes no settings" in next(iter(done.notes))
    with pytest.raises(CannotRun):
        hunt(UNO, 30, settings={"rows": 9})


def test_a_device_is_first_given_the_games_that_reach_new_situations(device, hunt):
    device(Snake)
    assert set(hunt(UNO, 14).situations_that(False)) <= {"a score of 100", "a meal at the length cap"}


def test_a_game_with_no_model_is_hunted_for_crashes(device, hunt):
    bare = replace(UNO, game=replace(project_of(Lock).game, model=None))
    device(Lock)
    assert hunt(bare, 5).status == 0
    device(CrashingLock)
    done = hunt(bare, 60, first=True)
    [finding] = done.findings.values()
    assert (done.status, finding.signature.kind, finding.trace.ticks) == (3, Kind.LOST, 2)


def test_an_exception_in_the_model_is_a_finding(device, hunt):
    class Careless(Lock):
        def step(self, held):
            super().step(held)
            self.share = 1 / (3 - self.right)

    device(Lock)
    [finding] = hunt(project_of(Careless), 60, first=True).findings.values()
    assert finding.failure.message.startswith("the model raised ZeroDivisionError") and finding.status == 2
    assert finding.trace.ticks <= 3


def test_an_exception_in_a_hook_is_bad_input(device, hunt):
    class Misled(Lock):
        @property
        def situations(self):
            return {"open": lambda before, after: after["opne"]}

    device(Lock)
    with pytest.raises(BadInput, match="KeyError: 'opne'"):
        hunt(project_of(Misled), 5)


@pytest.mark.parametrize("span", [({"e"}, 1), ({"a"}, -1), ({"a"}, 0.5)])
def test_a_player_that_yields_nonsense_is_named(device, hunt, span):
    class Steered(Lock):
        @property
        def players(self):
            return {"clumsy": lambda random: iter([span])}

    device(Lock)
    with pytest.raises(BadInput, match="the player 'clumsy' must yield"):
        hunt(project_of(Steered), 30)


def test_a_failure_that_does_not_repeat_is_kept_whole(device, hunt):
    boots = count()

    class Flaky(Lock):
        def __init__(self, seed):
            super().__init__(seed)
            self.right = int(next(boots) == 2)

    device(Flaky)
    done = hunt(project_of(Lock), 5)
    assert done.status == 1
    assert "did not fail again" in read_trace(*done.paths.values()).description


def test_a_hunt_that_judged_nothing_is_no_pass(device, hunt):
    with pytest.raises(CannotRun, match="declares no rules"):
        hunt(project_of(Lock), 5, on="model")
    with pytest.raises(CannotRun, match="before it had judged anything"):
        hunt(UNO, 5, on="model", seconds=0)


@pytest.mark.parametrize("dead", Lock.buttons)
def test_a_dead_button_is_found_in_the_first_game(device, hunt, dead):
    class Lamps(Lock):
        def step(self, held):
            self.right += len(held)

    class Deaf(Lamps):
        def step(self, held):
            super().step(held - {dead})

    device(Deaf)
    [finding] = hunt(project_of(Lamps), 1).findings.values()
    assert finding.trace.buttons == ((1, {dead}),)


def test_a_hunt_that_left_a_button_unpressed_is_no_pass(device, hunt, monkeypatch):
    device(Lock)
    monkeypatch.setattr("rig.hunt.searcher.roll_call", lambda buttons: [(frozenset("ab"), 1)])
    with pytest.raises(CannotRun, match="before it had pressed c, d"):
        hunt(project_of(Lock), 1)


def test_no_file_is_overwritten(device, hunt):
    device(CrashingLock)
    [first] = hunt(project_of(Lock), 60, first=True).paths.values()
    first.write_text("mine")
    [second] = hunt(project_of(Lock), 60, first=True).paths.values()
    assert first.read_text() == "mine"
    assert read_trace(second).ticks == 2


def test_a_long_game_shrinks_to_a_short_one_that_fails_in_the_same_way(device, root):
    class Late(TwoFaults):
        def _draw(self):
            (TwoFaults if self.heading == "up" and self.phase == "gameover" else Snake)._draw(self)

    device(Late)
    long = read_trace(root / "firmware/uno/suite/longest-snake.trace.json")
    long = long.with_spans([*long.cut(30_000).spans(), (frozenset(["up", "left"]), 30), (frozenset(["up"]), 2000)])
    with Runner(UNO, Bench()) as runner:
        found = failure_to_shrink(runner, long)
        *_, best = shrink(runner, found, (), AMPLE)
    assert found.trace.ticks > 30_000
    assert best.signature == found.signature
    assert best.trace.ticks <= 331 and len(best.trace.buttons) <= 4


def test_a_passing_trace_cannot_be_shrunk():
    with Runner(UNO, Bench("model")) as runner, pytest.raises(BadInput, match="nothing to shrink"):
        failure_to_shrink(runner, Trace("uno", 50))


def test_the_suite_reaches_every_situation(root):
    awaited = set(Snake(0).situations)
    with Runner(UNO, Bench("model")) as runner:
        for trace in map(read_trace, (root / "firmware/uno/suite").glob("*.trace.json")):
            awaited -= runner.replay(trace, lambda: True, spot=awaited).reached
    assert not awaited
