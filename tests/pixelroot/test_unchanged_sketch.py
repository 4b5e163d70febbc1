"""A host build without RigLink, driven by its pins. One sketch, kit/, does whatever its serial port tells it to."""

import tomllib
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import pytest

from rig.core.errors import BadInput, CannotRun, DeviceFault, DeviceLost
from rig.core.trace import NONE, Preload
from rig.project.config import parse_config
from rig.project.games import find_project
from rig.targets.bench import Bench
from rig.targets.open import open_target

KIT = Path(__file__).with_name("kit")
NO_OLED = 100  # a seed with which setup() leaves the panel alone
ON_SPI = {"panel": {"bus": "spi", "clock": 32, "data": 33, "dc": 2}, "parts": {}}
BOTH_TICKS = pytest.mark.parametrize("tick", ["loop", "10 ms"])


class Kit:
    def __init__(self, target):
        self.target, self.log, self.events = target, "", []

    def run(self, ticks, *held):
        while ticks:
            ticks -= self.target.advance(frozenset(held), ticks)
            self.sight = self.target.look(None)
            self.log += self.sight.log
            self.events += self.sight.events

    def ask(self, order, *held):
        self.target.look(None)
        self.log = ""
        self.target.receive(f"{order}\n".encode())
        for _ in range(5000):
            self.run(1, *held)
            if "done" in self.log:
                return self.log.partition("done")[0].split()
        pytest.fail(f"no answer to {order}: {self.log}")

    @property
    def column(self):
        (column,) = self.target.look(None).screen.lit().all(axis=0).nonzero()[0]
        return column


@pytest.fixture
def kit():
    def start(seed=0, preload=None, **keys):
        config = parse_config(tomllib.loads((KIT / "rig.toml").read_text()) | keys, KIT)
        target = stack.enter_context(open_target(replace(find_project(None, config=KIT), config=config), Bench()))
        target.preload(preload or Preload())
        target.reset(seed, {})
        return Kit(target)

    with ExitStack() as stack:
        yield start


@BOTH_TICKS
def test_a_press_is_drawn_when_it_ends_and_the_verdict_says_host_build(kit, tick):
    kit = kit(tick=tick)
    kit.run(10, "button")
    assert kit.column == 0
    kit.run(10)
    assert kit.column == 1
    assert "host build (kit, not run on an ESP32, under sanitizers" in str(kit.target.origin)


def test_a_tick_takes_the_time_of_its_waits_and_its_bytes(kit):
    kit = kit()
    kit.run(3, "button")
    assert kit.sight.timing.longest_ms == pytest.approx(5, abs=0.1)
    kit.run(1)
    assert kit.sight.timing.total_ms == pytest.approx(16 * 66 * 9 / 400, rel=0.02)
    assert kit.sight.timing.busy_ms is None


def test_a_pass_can_be_given_a_fixed_time_whatever_it_sends(kit):
    kit = kit(tick="loop at 16 ms")
    start = kit.target.board.now
    for held in ["button"], [], [], []:
        kit.run(1, *held)
    assert kit.column == 1
    kit.run(10)
    before = kit.target.board.now
    kit.run(100)
    assert kit.target.board.now - before == 1600e6 and before - start < 15 * 16e6
    with pytest.raises(BadInput, match="is for a host build"):
        parse_config({"tick": "loop at 16 ms"}, KIT)


@pytest.mark.parametrize(
    ("order", "answer"),
    [
        ("text", "pi = 3.142 ffffffff FFFFFFFE 1"),
        ("clock", "29 02 24"),
        ("knob", "2048"),
        ("sensor", "615"),
        ("timers", "100 10"),
        ("tasks", "got1@20 got2@40 got3@60 end@160"),
        ("stream", "800 10"),
        ("big", "null"),
    ],
)
@BOTH_TICKS
def test_the_usual_calls(kit, tick, order, answer):
    assert kit(tick=tick).ask(order) == answer.split()


def test_a_knob_a_keypad_and_a_touch_pad(kit):
    kit = kit()
    kit.target.set("knob", 1)
    assert kit.ask("knob") == ["4095"]
    assert kit.ask("keys", "k3") == ["0010"]
    assert kit.ask("touch") + kit.ask("touch", "bell") == ["0", "1"]


def test_tones_reach_the_buzzer(kit):
    kit = kit(tick="10 ms")
    kit.ask("tones")
    assert kit.events == ["buzzer 440 Hz", "buzzer off", "buzzer 880 Hz", "buzzer off"]


def test_chance_comes_from_the_seed(kit):
    assert kit(1).ask("chance") == kit(1).ask("chance") != kit(2).ask("chance")


def test_only_what_was_committed_survives_a_reboot_and_nothing_a_reset(kit):
    kit = kit(preload=Preload(eeprom=b"\3"))
    fresh = ["3", "255", "0", "none", "9", "0"]
    assert kit.ask("store") == fresh
    kit.target.reboot(NONE)
    assert kit.ask("store") == ["10", "255", "1", "Ada", "9", "0"]
    assert kit.target.eeprom() == b"\x0a\xff"
    kit.target.reset(0, {})
    assert kit.ask("store") == fresh


@BOTH_TICKS
def test_an_empty_loop_that_waits_for_an_interrupt_is_not_stuck(kit, tick):
    kit = kit(tick=tick)
    kit.ask("listen")
    kit.target.receive(b"await\n")
    kit.log = ""
    kit.run(50)
    assert not kit.log
    kit.run(3, "bell")
    assert "done" in kit.log


@BOTH_TICKS
def test_a_button_ends_deep_sleep_and_the_picture_stays_meanwhile(kit, tick):
    kit = kit(tick=tick)
    kit.run(1, "button")
    kit.target.receive(b"sleep\n")
    kit.run(200)
    assert kit.column == 1
    kit.run(10, "bell")
    assert "boot 2" in kit.log and kit.column == 0


def test_a_restart_is_an_event_only_if_it_is_meant(kit):
    with pytest.raises(DeviceLost, match="restarts = true"):
        kit().ask("restart")
    kit = kit(restarts=True)
    kit.target.receive(b"restart\n")
    kit.run(5)
    assert kit.events == ["restart"]


@pytest.mark.parametrize("order", ["registers", "shift"])
def test_spi_past_the_library(kit, order):
    kit = kit(NO_OLED, **ON_SPI)
    kit.ask(order)
    assert kit.column == 5


def test_i2c_in_software_is_written_acknowledged_and_read(kit):
    kit = kit(NO_OLED)
    assert kit.ask("soft i2c") == ["ack", "ack", "nack", "ack", "ack", "24"]
    assert kit.column == 5


def test_a_wrong_clock_or_data_pin_fails(kit):
    with pytest.raises(DeviceFault, match=r"I2C with its clock on GPIO32 .* wired with its clock on GPIO22"):
        kit(panel={})
    with pytest.raises(DeviceFault, match=r"SPI .* data on GPIO33, .* data on GPIO23"):
        kit(NO_OLED, panel=ON_SPI["panel"] | {"data": 23}, parts={}).ask("registers")


def test_a_button_on_a_pin_that_is_never_read_fails(kit):
    kit = kit(buttons={"button": 16})
    kit.run(5, "button")
    with pytest.raises(DeviceFault, match=r"never read GPIO16\. It reads GPIO4"):
        kit.target.check_run()


@pytest.mark.parametrize(
    ("order", "error", "words"),
    [
        ("spin", DeviceFault, r"stuck in goWrong\(\) \(kit.ino:\d+\), from obey.*loop\(\) \(kit.*endless loop"),
        ("count", DeviceFault, "stuck in goWrong.*endless loop"),
        ("masked", DeviceFault, "stuck in goWrong.*interrupts off"),
        ("handler", DeviceFault, "stuck in sendOnWire.*handler uses Wire"),
        ("deadlock", DeviceFault, "stuck in goWrong.*mutex that can never be given"),
        ("return", DeviceFault, "the task 'brief' returned"),
        ("files", CannotRun, r"uses a file system \(SPIFFS\) in goWrong"),
        ("index", DeviceFault, r"kit.ino:\d+.*index 4 out of bounds"),
        ("divide", DeviceFault, "division by zero"),
        ("freed", DeviceFault, r"heap-use-after-free\n.*kit.ino:\d+"),
        ("null", DeviceLost, r"crashed: Segmentation fault.*\n.*kit.ino:\d+"),
    ],
)
def test_what_goes_wrong_is_named_with_its_place(kit, order, error, words):
    with pytest.raises(error, match=words):
        kit(tick="10 ms").ask(order)


def test_a_pass_that_never_ends_is_stuck(kit):
    with pytest.raises(DeviceFault, match=r"stuck in goWrong.*no tick ended in 30 s"):
        kit().ask("dawdle")


@pytest.mark.parametrize(("seed", "tick"), [(7, "loop"), (8, "loop"), (8, "1 s")])
def test_a_setup_that_waits_for_a_missing_part_is_stuck(kit, seed, tick):
    with pytest.raises(DeviceFault, match=r"stuck in .*setup.*nothing answers at I2C address 0x50"):
        kit(seed, tick=tick).run(20)


def test_a_run_that_ends_before_setup_is_given_up_on_fails_too(kit):
    kit = kit(8, tick="10 ms", start="power-on")
    kit.run(5)
    with pytest.raises(DeviceFault, match=r"stuck in .*setup.*nothing answers at I2C address 0x50"):
        kit.target.check_run()


def test_a_sketch_that_draws_and_halts_has_finished(kit):
    kit = kit(9)
    kit.run(20)
    assert kit.column == 0
    assert any("has finished, and idles in setup()" in note for note in kit.target.notes())


def test_what_a_host_build_cannot_show_is_refused(kit):
    with pytest.raises(CannotRun, match="wrap of millis"):
        kit(preload=Preload(millis=5))
    with pytest.raises(CannotRun, match="budget"):
        kit(budget={"frame_ms": 50}).target.check_run()
