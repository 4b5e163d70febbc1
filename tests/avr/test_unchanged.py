import json
import shutil

import pytest

from rig.build.avr import build
from rig.core.errors import BadInput, CannotRun, DeviceFault, DeviceLost
from rig.core.session import replay
from rig.core.trace import NONE, read_trace
from rig.project.games import find_project
from rig.targets.bench import Bench
from rig.targets.open import open_target

GO = frozenset({"go"})
SLICES = 'tick = "10 ms"'
SPI = '[panel]\nbus = "spi"\ndc = "D9"\ncs = "D10"'


def hold(target, held, ticks):
    """The first byte of each screen that appears."""
    shown, last = [], target.look(None).screen
    while ticks:
        ticks -= target.advance(held, ticks)
        if (screen := target.look(None).screen) != last:
            assert not any(screen.data[1:])
            shown.append(screen.data[0])
            last = screen
    return shown


@pytest.fixture(scope="module")
def plain_snake(root, tmp_path_factory):
    folder = shutil.copytree(root / "firmware/uno", tmp_path_factory.mktemp("plain") / "uno")
    (folder / "uno.ino").write_text("#define NO_RIGLINK\n" + (folder / "uno.ino").read_text())
    return build(folder)


@pytest.mark.parametrize("suffix", [".elf", ".hex"])
def test_our_sketch_without_riglink_matches_the_model(plain_snake, suffix):
    project = find_project("uno")
    traces = map(read_trace, project.config.suite.glob("*.trace.json"))
    traces = [trace for trace in traces if not trace.settings and trace.ticks < 10_000]
    assert len(traces) >= 5
    with open_target(project, Bench(firmware=plain_snake.with_suffix(suffix))) as target:
        for trace in traces:
            verdict = replay(project.game, trace, target)
            assert (verdict.failure, verdict.observed) == (None, ("bus",)), trace.description
    assert "by its pins" in verdict.origin.detail


def test_commands_need_nothing_but_the_binary(rig, plain_snake, trace_file, tmp_path):
    binary = plain_snake.with_suffix(".hex")
    result = json.loads(rig("replay", trace_file(), "--firmware", binary, "--json").stdout)
    assert result["verdict"] == "match"
    rig("replay", trace_file(settings={"move_delay": 30}), "--firmware", binary)
    refused = rig("replay", trace_file(settings={"move_delay": 7}), "--firmware", binary, status=3)
    assert "'move_delay' cannot reach it" in refused.stderr


@pytest.mark.parametrize(
    "mode", ["PLAIN", "BUSY_WAIT", "MILLIS_WAIT", "SLEEP_WAIT", "NO_WAIT", "OWN_LOOP", "OPEN_TRANSFER"]
)
def test_a_tick_is_one_pass_whatever_the_wait(probe, mode):
    target = probe(mode)
    assert target.look(None).screen.data[0] == 0x80
    assert (hold(target, NONE, 5), hold(target, GO, 3), hold(target, NONE, 5)) == ([], [1, 2, 3], [])


def test_waiting_for_a_release_lets_ticks_pass(probe):
    target = probe("UNTIL_RELEASE")
    assert [hold(target, held, 4) for held in (GO, NONE, GO)] == [[1], [], [2]]


def test_setup_may_wait_for_a_press(probe):
    target = probe("PRESS_TO_START")
    assert (hold(target, NONE, 3), hold(target, GO, 3)) == ([], [1, 2])  # setup() has the first of these


def test_a_button_on_an_interrupt_is_pressed_and_needs_its_pull_up(probe):
    target = probe("INTERRUPT", 'resistors = "external"')
    assert [hold(target, held, 2) for held in (GO, NONE, GO)] == [[1], [], [2]]
    with pytest.raises(DeviceFault, match="has no pull-up"):
        hold(probe("INTERRUPT"), GO, 1)


def test_buttons_on_an_analog_input_change_its_reading(probe):
    target = probe("JOYSTICK", buttons='l = "A2 = 0"\nr = "a2=1023"')
    assert [hold(target, frozenset(held), 1) for held in ("", "r", "rl", "")] == [[175], [255], [0], [175]]


@pytest.mark.parametrize(
    ("wiring", "buttons", "words"),
    [
        ("", 'left = "A1 = 0"', "must say what A1 reads while 'left' is not held"),
        ("", 'left = "A2 = 1024"', "outside 0 to 1023"),
        ("", 'left = "A2 = 0"\nright = "A2"', "are both on"),
        ("[panel]\naddress = 0x78", "", "8-bit address: write 0x3c"),
        ("", 'go = "A4"', "the data of 'panel' and 'go' are both on A4"),
        (SPI, 'go = "D9"', "the dc of 'panel' and 'go' are both on D9"),
    ],
)
def test_wiring_that_cannot_work_is_refused(probe, wiring, buttons, words):
    with pytest.raises(BadInput, match=words):
        probe("PLAIN", wiring, buttons=buttons)


def test_i2c_in_software_is_acknowledged_on_the_panels_pins_alone(probe):
    wiring = '[panel]\nclock = "D13"\ndata = "D11"'
    assert hold(probe("SOFT_I2C", wiring), GO, 2) == [1, 2]
    with pytest.raises(CannotRun, match="no panel answers"):
        probe("PLAIN", f"{SLICES}\n{wiring}")


@pytest.mark.parametrize("mode", ["PLAIN", "OWN_LOOP"])
def test_ticks_pass_with_no_buttons(probe, mode):
    target = probe(mode, buttons="")
    hold(target, NONE, 1)
    start = target.board.seconds
    hold(target, NONE, 100)
    assert target.board.seconds - start == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("mode", ["HARD_SPI", "SOFT_SPI"])
def test_spi_heeds_its_two_control_pins(probe, mode):
    assert hold(probe(mode, SPI), GO, 2) == [1, 2]


def test_slices_show_only_whole_screens(probe):
    target = probe("NO_WAIT", SLICES)
    assert target.look(None).screen.data == b"\x80" + bytes(1023)
    start = target.board.seconds
    assert hold(target, GO, 5) == []  # a screen takes this program about 0.1 s
    assert hold(target, NONE, 25) == [1]
    assert target.board.seconds - start == pytest.approx(0.3, abs=1e-5)


def test_only_a_button_ends_a_deep_sleep(probe):
    target = probe("WAKE_UP", SLICES)
    assert [hold(target, held, 30) for held in (NONE, GO, NONE, GO)] == [[], [1], [], [2]]


@pytest.mark.parametrize(
    ("mode", "error", "words"),
    [
        ("NULL_CALL", DeviceLost, r"crashed in misbehave\(\).* jumped to address 0"),
        ("WILD_CALL", DeviceLost, r"crashed in misbehave\(\).* jumped out of the program"),
        ("NOT_CODE", DeviceLost, "not an instruction"),
        ("WILD_STORE", DeviceLost, r"crashed in misbehave\(\).* outside RAM"),
        ("NO_HANDLER", DeviceLost, "an interrupt with no handler"),
        ("WATCHDOG", DeviceLost, r"watchdog reset the board in misbehave\(\)"),
        ("RECURSION", DeviceFault, r"stack met the heap .* in recurse\("),
        ("STUCK", DeviceFault, r"stuck in misbehave\(\)"),
    ],
)
def test_faults_are_named_and_a_reset_clears_them(probe, probe_elf, mode, error, words):
    target = probe(mode, firmware=probe_elf)
    hold(target, NONE, 2)
    with pytest.raises(error, match=words):
        hold(target, GO, 1)
    target.reset(0, {})
    assert hold(target, GO, 2) == [1, 2]


def test_a_hex_has_the_same_ram_as_its_elf(probe, probe_elf):
    def free(mode, firmware=None):
        return probe(mode, firmware=firmware).measurements().free_ram_bytes

    assert free("PLAIN") == free("PLAIN", probe_elf)
    assert free("ALLOCATE") == free("ALLOCATE", probe_elf)
    assert 450 < free("PLAIN") - free("ALLOCATE") <= 502
    with pytest.raises(DeviceFault, match="stack met the heap or the globals at 0x"):
        hold(probe("RECURSION"), GO, 1)


@pytest.mark.parametrize("tick", ["", SLICES])
def test_a_panel_at_another_address_is_named(probe, tick):
    with pytest.raises(CannotRun, match=r"writes to I2C address 0x3c, where no panel answers.* 0x3d"):
        probe("PLAIN", f"{tick}\n[panel]\naddress = 0x3D")


def test_a_panel_on_another_bus_is_named(probe):
    with pytest.raises(CannotRun, match="sent nothing to the panel at I2C address 0x3c"):
        probe("HARD_SPI", SLICES)


def test_a_panel_that_is_held_in_reset_or_never_selected_hears_nothing(probe):
    with pytest.raises(CannotRun, match="sent nothing"):
        probe("PLAIN", f'{SLICES}\n[panel]\nreset = "D9"')  # an output that stays low
    with pytest.raises(CannotRun, match="sent nothing"):
        probe("HARD_SPI", f"{SLICES}\n{SPI.replace('D10', 'D7')}")  # a pin that is never made an output


def test_firmware_that_gives_up_is_quoted(probe):
    with pytest.raises(CannotRun, match=r"sent nothing to the panel .* last printed 'no memory'"):
        probe("GIVES_UP", SLICES)


def test_other_absent_devices_may_be_allowed(probe):
    assert "nothing answers at I2C address 0x68" in probe("ABSENT_CLOCK", 'allow = ["missing-parts"]').notes()


def test_a_restart_after_filling_the_eeprom_is_only_noted(probe):
    assert "filled its EEPROM and restarted" in probe("FIRST_BOOT").notes()[0]


def test_buttons_must_be_inputs_with_pull_ups(probe):
    with pytest.raises(DeviceFault, match="D3, the pin of the button 'go', has no pull-up"):
        hold(probe("NO_PULL_UP"), NONE, 1)
    with pytest.raises(DeviceFault, match="is an output"):
        hold(probe("DRIVEN_PIN", 'resistors = "external"'), NONE, 1)
    assert hold(probe("NO_PULL_UP", 'resistors = "external"'), GO, 1) == [1]
    pressed_high = probe("NO_PULL_UP", 'pressed = "high"')  # this program counts while its pin is low
    assert (hold(pressed_high, GO, 2), hold(pressed_high, NONE, 1)) == ([], [1])
