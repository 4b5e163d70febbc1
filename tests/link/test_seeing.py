"""What a run on a port sees. The board is emulated, and the rig has nothing of it but its serial port."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

from benchmarks.wire import plug_in
from rig import Bench, Session, Trace, find_project, load_trace, open_target, replay
from rig.build.host import build
from rig.core.errors import CannotRun
from rig.core.target import Origin
from rig.link.messages import Build
from rig.targets.build_check import check_build
from rig.targets.host.board import HostBoard
from rig.targets.host.linked import HostPort
from rig.targets.self_tapped import SelfTappedBoard

PROBE = Path(__file__).with_name("probe")
BEHAVIOURS = re.findall(r"^  (\w+),$", (PROBE / "probe.ino").read_text(), re.M)
ON_SPI = 128
GROW, NOTHING = frozenset({"grow"}), frozenset()
PANELS = {"i2c": "", "spi": 'bus = "spi"\ndc = 8\nreset = 9\ncs = 10'}


class Bar:
    size, buttons, tick_ms = (128, 64), ("grow",), 100

    def __init__(self, seed):
        self.length = 1

    def step(self, held):
        self.length += bool(held)

    @property
    def screen(self):
        return (b"\xff" * self.length).ljust(1024, b"\0")


@pytest.fixture
def project(tmp_path):
    def write(bus="i2c", top="", panel="", model=f'model = "{__name__}:Bar"'):
        text = f'name = "bar"\nfirmware = "{PROBE}"\n{model}\n{top}\n[buttons]\ngrow = 2\n[panel]\n{PANELS[bus]}{panel}'
        (tmp_path / "rig.toml").write_text(text)
        return find_project(None, config=tmp_path)

    return write


def start(behaviour, bus="i2c"):
    return Trace("bar", 0, BEHAVIOURS.index(behaviour) + ON_SPI * (bus == "spi"))


def play(project, behaviour, target=None):
    """The bar is 8 long on tick 10, and grows no more."""
    trace = start(behaviour, project.config.panel.bus).with_spans([(NOTHING, 3), (GROW, 7), (NOTHING, 20)])
    return replay(project.game, trace, target or plug_in(project)[1])


def why_it_cannot_run(*arguments):
    try:
        verdict = play(*arguments)
    except CannotRun as error:
        return str(error)
    assert verdict.status == 3
    return verdict.failure.message


def lit_columns(session):
    return session.seen.screen.lit().sum() // 8


@pytest.mark.parametrize("bus", PANELS)
@pytest.mark.parametrize("behaviour", ["RIGHT", "DRAWS_IN_TWO_GOES", "SENDS_A_COMMAND", "PRINTS_WHILE_SENDING"])
def test_right_firmware_is_seen_in_ram_and_on_the_bus(project, behaviour, bus):
    verdict = play(project(bus), behaviour)
    assert (verdict.failure, verdict.observed, verdict.screens) == (None, ("dump", "bus"), 8)


@pytest.mark.parametrize(
    ("behaviour", "bus", "tick", "subject", "said"),
    [
        ("FREEZES", "i2c", 10, "bus", "8 pixels differ in what the panel was sent"),
        ("FREEZES", "spi", 10, "bus", "8 pixels differ in what the panel was sent"),
        ("INVERTS", "i2c", 10, "bus", "invert"),
        ("IS_NEVER_SWITCHED_ON", "i2c", 0, "bus", ""),
        ("SENDS_ANOTHER_PICTURE", "i2c", 10, "bus", "1 pixel differs"),
        ("SENDS_ANOTHER_PICTURE", "spi", 10, "bus", "1 pixel differs"),
        ("RESETS_ITS_PANEL", "spi", 10, "bus", ""),
        ("FLICKERS", "i2c", 10, "flicker", "the panel flickers"),
        ("FLICKERS", "spi", 10, "flicker", "the panel flickers"),
        ("BLINKS_A_PIXEL", "i2c", 10, "flicker", "the panel flickers"),
        ("IS_SLOW", "i2c", 30, "pace", "runs too slowly"),
    ],
)
def test_a_fault_fails_on_a_port_as_in_the_emulator(project, behaviour, bus, tick, subject, said):
    bar = project(bus)
    with open_target(bar, Bench()) as emulator:
        for target in (plug_in(bar)[1], emulator):
            verdict = play(bar, behaviour, target)
            assert (verdict.status, verdict.failure.tick, verdict.failure.subject) == (1, tick, subject)
            assert said in verdict.failure.message


def test_a_frozen_panel_is_found_on_its_tick_in_the_middle_of_a_run(project):
    bar = project()
    trace = start("FREEZES").with_spans([(GROW, 6), (NOTHING, 1), (GROW, 40)])
    failure = replay(bar.game, trace, plug_in(bar)[1]).failure
    assert (failure.tick, failure.subject) == (8, "bus")


@pytest.mark.parametrize(
    ("behaviour", "said"),
    [
        ("SENDS_NOTHING", 'allow = ["dump-only"]'),
        ("NEVER_READS", "the firmware never read the pin of 'grow'"),
        ("HANGS", "The sketch is stuck in loop()"),
        ("STALLS_THE_BUS", "SDA or SCL is held low"),
    ],
)
def test_what_cannot_be_seen_exits_3_with_a_hint(project, behaviour, said):
    assert said in why_it_cannot_run(project(model=""), behaviour)


def test_with_no_model_a_frozen_panel_is_noted(project):
    right, frozen = (play(project(model=""), behaviour).notes for behaviour in ("RIGHT", "FREEZES"))
    assert not right and "does not show what is in the framebuffer" in frozen[0]


def test_a_stuck_board_is_reset_for_the_next_run(project):
    _, target = plug_in(project())
    assert [play(project(), behaviour, target).status for behaviour in ("HANGS", "RIGHT")] == [3, 0]


def test_the_dump_alone_passes_only_where_that_is_allowed(project):
    verdict = play(project(top='allow = ["dump-only"]'), "SENDS_NOTHING")
    assert (verdict.status, verdict.observed) == (0, ("dump",))


def test_a_panel_without_power_is_named(project):
    _, target = plug_in(project(), wired_as=project(panel="address = 0x20").config)
    assert "no panel answers at I2C address 0x3c" in why_it_cannot_run(project(), "RIGHT", target)


def test_an_oled_may_answer_at_its_other_address():
    snake = find_project("uno")
    module = replace(snake.config.panel, address=0x3C)
    _, target = plug_in(snake, wired_as=replace(snake.config, panels=(module,)))
    verdict = replay(snake.game, load_trace(snake.config.suite / "meal.trace.json"), target)
    assert (verdict.status, verdict.observed) == (
        0,
        ("dump", "bus"),
    ) and "answers at I2C address 0x3c" in verdict.notes[0]


@pytest.mark.parametrize(
    ("behaviour", "top", "said"),
    [
        ("FLOATS", "", "has no pull-up"),
        ("DRIVES_ITS_BUTTON", "", "is an output"),
        ("RIGHT", 'pressed = "high"', "pressed when its pin is low"),
    ],
)
def test_a_button_that_a_person_could_not_press_fails(project, behaviour, top, said):
    bar = project(top=top)
    with open_target(bar, Bench()) as emulator:
        for target in (plug_in(bar)[1], emulator):
            verdict = play(bar, behaviour, target)
            assert verdict.status == 1 and said in verdict.failure.message


def test_the_times_leave_out_the_link_and_agree_with_the_emulator(project):
    bar = project()
    with open_target(bar, Bench()) as emulator:
        on_port, emulated = (play(bar, "RIGHT", target).measurements for target in (None, emulator))
    assert 25 < emulated.frame_ms < 45 and on_port.frame_ms == pytest.approx(emulated.frame_ms, rel=0.1)
    assert on_port.tick_ms == pytest.approx(100, abs=1) and on_port.flash_bytes == emulated.flash_bytes
    assert on_port.free_ram_bytes == pytest.approx(emulated.free_ram_bytes, abs=40)


def test_a_library_has_the_rigs_buttons_and_clock(project):
    bar = project(model="")
    session = Session(bar.game, plug_in(bar)[1], start("READS_IN_A_LIBRARY"))
    session.hold(NOTHING, 2)
    session.hold(GROW, 4)
    assert lit_columns(session) == 1
    session.hold(GROW, 2)
    assert lit_columns(session) == 3


def test_a_librarys_wait_is_kept_and_the_sketchs_is_skipped(project):
    bar, took = project(model=""), {}
    for behaviour in ("RIGHT", "SETTLES"):
        board, target = plug_in(bar)
        play(bar, behaviour, target)
        took[behaviour] = board.seconds
    assert took["RIGHT"] < 30 * 0.1 and took["SETTLES"] - took["RIGHT"] == pytest.approx(0.3, abs=0.02)


@pytest.mark.parametrize("behaviour", ["SPINS_UNTIL_RELEASED", "WAITS_UNTIL_RELEASED"])
def test_a_sketch_may_wait_for_a_release_inside_loop(project, behaviour):
    bar = project(model="")
    session = Session(bar.game, plug_in(bar)[1], start(behaviour))
    for presses, ticks in enumerate((1, 25)):
        session.hold(GROW, ticks)
        assert lit_columns(session) == 1 + presses
        session.hold(NOTHING, 1)
        assert lit_columns(session) == 2 + presses
    assert session.verdict().failure is None


def test_a_reboot_keeps_eeprom_and_may_have_a_button_held(project):
    bar = project(model="")
    with open_target(bar, Bench()) as emulator:
        for target in (plug_in(bar)[1], emulator, emulator):  # a second run starts from a blank EEPROM again
            session, seen = Session(bar.game, target, start("COUNTS_BOOTS")), []
            for held in (NOTHING, NOTHING, GROW):
                seen.append(lit_columns(session))
                session.reboot(held)
            assert [*seen, lit_columns(session)] == [1, 2, 3, 14]


def test_a_board_with_other_firmware_is_not_passed_as_this(project, root):
    bar, other = project(), root / "firmware/uno"
    assert "runs another build" in why_it_cannot_run(
        bar, "RIGHT", plug_in(bar, Bench(firmware=other), flashed=PROBE)[1]
    )
    lenient = project(top='allow = ["any-build"]')
    verdict = play(lenient, "RIGHT", plug_in(lenient, Bench(firmware=other), flashed=PROBE)[1])
    assert verdict.status == 0 and "the board's build was not compared with the source" in verdict.notes


def test_a_build_by_another_compiler_is_not_called_old(project):
    with pytest.raises(CannotRun, match=r"another compiler \(gcc 4.3.2\), so the rig cannot tell"):
        check_build(Build("4.3.2", 100, b"1234"), PROBE, project().config)


def test_the_snake_runs_on_a_mega_from_one_boot_to_the_next(root, tmp_path):
    (tmp_path / "rig.toml").write_text((root / "firmware/uno/rig.toml").read_text().replace('d = "uno"', 'd = "mega"'))
    snake = find_project(None, config=tmp_path)
    _, target = plug_in(snake, Bench(firmware=root / "firmware/uno"))
    for name in ("meal", "restart"):
        verdict = replay(snake.game, load_trace(root / f"firmware/uno/suite/{name}.trace.json"), target)
        assert (verdict.failure, verdict.observed) == (None, ("dump", "bus"))


def test_the_esp32s_tap_sees_its_colour_panel():
    snake = find_project("pixelroot")
    port = HostPort(HostBoard(build(snake.config.firmware), snake.config))
    with SelfTappedBoard(port, snake, Origin("host build")) as target:
        verdict = replay(snake.game, load_trace(snake.config.suite / "meal.trace.json"), target)
    assert (verdict.failure, verdict.observed) == (None, ("dump", "bus"))
