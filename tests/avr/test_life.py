"""Stuck or not, restarts, and what a board holds at power-on."""

from pathlib import Path

import pytest

from rig.core.errors import BadInput
from rig.core.trace import NONE, Preload
from rig.core.verdict import Kind

LIFE = Path(__file__).with_name("life")
GO = frozenset({"go"})
both_ticks = pytest.mark.parametrize("tick", ["loop", "20 ms"])


@pytest.fixture
def life(session_of):
    def start(mode, tick="loop", wiring="", buttons='go = "D2"', **options):
        return session_of(LIFE, mode, f'tick = "{tick}"\n{wiring}\n[buttons]\n{buttons}', **options)

    return start


def press(session, then=5):
    session.hold(NONE, 2)
    session.hold(GO, 1)
    session.hold(NONE, then)
    return session.verdict()


def shown(session):
    return session.seen.screen.data[0]


@both_ticks
@pytest.mark.parametrize(
    ("mode", "words"),
    [
        ("NO_MEMORY", "stuck in halt() at 0x"),
        ("NO_MEMORY", "malloc() failed in "),
        ("NO_SENSOR", "nothing answers at I2C address 0x76"),
        ("NO_SENSOR_BEFORE_DRAWING", "0x76"),
        ("NO_SENSOR_DELAYING", "0x76"),
        ("NO_SENSOR_BLINKING", "0x76"),
        ("NO_SENSOR_RETRYING", "0x76"),
        ("HALTS", "has drawn nothing since it last took input"),
        ("HALTS_DELAYING", "stuck in haltDelaying()"),
        ("WAITS_FOR_NOTHING", "reads no input and draws nothing"),
        ("COUNTS_FOR_EVER", "reads no input and draws nothing"),
        ("HANDLER_DRAWS", "never leaves the interrupt handler INT0_vect"),
        ("HANDLER_WAITS", "never leaves the interrupt handler INT0_vect"),
        ("DRAWS_UNINTERRUPTED", "with interrupts off"),
        ("HALTS_UNINTERRUPTED", "with interrupts off"),
        ("DELAYS_FOR_NOTHING", "reads no input and draws nothing"),
        ("ABORTS", "abort()"),
        ("SLEEPS_FOR_EVER", "sleeps with nothing to wake it"),
    ],
)
def test_stuck_firmware_fails_with_its_cause(life, mode, tick, words):
    failure = press(life(mode, tick)).failure
    assert failure.kind is Kind.FAULT
    assert words in failure.message


@pytest.mark.parametrize(("mode", "words"), [("NO_MEMORY", "malloc() failed at 0x"), ("HALTS", "stuck at 0x")])
def test_a_hex_needs_no_symbols_for_that(life, mode, words):
    assert words in press(life(mode, suffix=".hex")).failure.message


@both_ticks
@pytest.mark.parametrize(
    "mode", ["FINISHES", "FINISHES_DELAYING", "EXITS", "SCANS", "TRIES_TWO_ADDRESSES", "GAME_OVER", "SWITCHES_OFF"]
)
def test_firmware_that_has_finished_goes_on_ticking(life, mode, tick):
    session = life(mode, tick)
    verdict = press(session, then=200)
    assert (verdict.failure, session.tick) == (None, 203)
    assert any("has finished, and idles" in note for note in verdict.notes)


@both_ticks
@pytest.mark.parametrize("mode", ["WAITS_FOR_HANDLER", "SLEEPS_UNTIL_PRESSED", "OPTIONAL_SENSOR", "SMALLER_BUFFER"])
def test_firmware_that_waits_for_a_press_is_not_stuck(life, mode, tick):
    session = life(mode, tick)
    session.hold(NONE, 200)
    assert (session.verdict().failure, shown(session)) == (None, 1)
    assert (press(session).failure, shown(session)) == (None, 2)


@both_ticks
def test_firmware_that_waits_for_serial_bytes_is_not_stuck(life, tick):
    session = life("WAITS_FOR_SERIAL", tick)
    for byte in b"ab":
        session.hold(NONE, 100)
        session.send(bytes([byte]))
        session.hold(NONE, 4)
        assert (session.verdict().failure, shown(session)) == (None, byte)


@pytest.mark.parametrize("mode", ["LONG_DELAY", "LONG_SUM", "LONG_SLEEP"])
def test_a_long_pass_is_one_tick_and_is_not_stuck_midway(life, mode):
    session = life(mode)
    assert (press(session, then=0).failure, shown(session)) == (None, 2)
    sliced = life(mode, "20 ms")
    assert (press(sliced).failure, shown(sliced)) == (None, 1)


@pytest.mark.parametrize("mode", ["COUNTS_DELAYS", "COUNTS_DELAYS_IN_RAM", "WAITS_FOR_THE_HOUR", "HANDLER_COUNTS"])
def test_a_wait_of_minutes_is_not_stuck(life, mode):
    assert press(life(mode, "20 ms"), then=300).failure is None


def test_looking_ahead_leaves_no_trace(life):
    def ending(looks):
        session = life("LONG_DELAY", "100 ms")
        press(session, then=0)
        for _ in range(13):
            session.hold(NONE, 10)
            if looks:
                session.verdict()
        return bytes(session.target.board.chip.data)

    assert ending(looks=True) == ending(looks=False)


def test_a_button_on_the_wrong_pin_fails(life):
    failure = press(life("PLAIN", buttons='go = "D5"')).failure
    assert "'go' was pressed, but the firmware never read D5. It reads D2, where" in failure.message


def test_a_button_that_is_set_up_and_not_yet_read_is_noted(life):
    verdict = press(life("READS_LATER"))
    assert verdict.failure is None
    assert "the button 'go' was pressed, but the firmware never read D2" in verdict.notes


@pytest.mark.parametrize("mode", ["WATCHDOG_RESTART", "JUMP_RESTART"])
def test_a_restart_is_an_event_only_if_rig_toml_says_so(life, mode):
    events = []
    session = life(mode, wiring="restarts = true", observers=[lambda moment: events.extend(moment.seen.events)])
    assert (press(session).failure, events, shown(session)) == (None, ["restart"], 9)
    assert "restarts = true" in press(life(mode)).failure.message


def test_an_interrupt_with_no_handler_is_no_restart(life):
    assert "no handler, TIMER2_OVF_vect" in press(life("NO_HANDLER", wiring="restarts = true")).failure.message


def test_eeprom_outlives_a_reboot_and_not_a_reset(life):
    session = life("PLAIN")
    press(session)
    session.reboot()
    assert (shown(session), session.target.eeprom()[:2]) == (5, b"\x05\xff")
    session.target.reset(0, {})
    assert session.target.eeprom() == b"\xff" * 1024


def test_eeprom_can_be_preloaded(life):
    assert shown(life("PLAIN", preload=Preload(eeprom=b"\x2a"))) == 42
    with pytest.raises(BadInput, match="1025 bytes do not fit"):
        life("PLAIN").target.preload(Preload(eeprom=bytes(1025)))


def test_reading_words_of_eeprom_is_no_write_through_a_null_pointer(life):
    session = life("READS_EEPROM_WORDS", preload=Preload(eeprom=bytes([1, 1, 2, 0, 1, 0])))
    assert (session.failure, int(session.seen.log)) == (None, 0x101 + 0x10002)


def test_ram_starts_as_noise_that_repeats(life):
    session = life("NOISE")
    first = session.seen.log
    session.reboot()
    assert int(first) not in (0, int(session.seen.log))
    assert life("NOISE").seen.log == first


@pytest.mark.parametrize("suffix", [".elf", ".hex"])
def test_millis_can_start_just_before_it_wraps(life, suffix):
    log = []
    session = life(
        "CLOCK", suffix=suffix, preload=Preload(millis=2**32 - 100), observers=[lambda at: log.append(at.seen.log)]
    )
    session.hold(NONE, 12)
    times = [int(word) for word in "".join(log).split()]
    assert times[0] > 2**32 - 100
    assert 0 < times[-1] < 100


def test_a_stack_among_the_globals_is_no_overflow(life):
    session = life("OWN_STACK", "20 ms")
    verdict = press(session)
    assert (verdict.failure, shown(session), verdict.measurements.ram_bytes) == (None, 2, None)


def test_a_read_beyond_ram_is_noted(life):
    session = life("READS_PAST_RAM")
    verdict = press(session)
    assert (verdict.failure, shown(session)) == (None, 2)
    assert any("read an address outside RAM in " in note for note in verdict.notes)


def test_a_write_beyond_ram_is_a_crash_unless_it_is_allowed(life):
    assert "wrote to an address outside RAM" in press(life("WRITES_PAST_RAM")).failure.message
    session = life("WRITES_PAST_RAM", wiring='allow = ["stray-writes"]')
    verdict = press(session)
    assert (verdict.failure, shown(session)) == (None, 2)
    assert any("wrote to an address outside RAM in " in note for note in verdict.notes)


def test_an_analog_input_with_nothing_else_on_it_has_its_pins_level(life):
    session = life("READS_BUTTON_AS_ANALOG", buttons='go = "A1"')
    for held, level in ((NONE, 255), (GO, 0)):
        session.hold(held, 1)
        assert (session.verdict().failure, shown(session)) == (None, level)


def test_a_port_may_be_read_before_its_buttons_are_set_up(life):
    assert press(life("READS_EARLY", "20 ms")).failure is None


def test_calls_in_a_row_are_not_skipped_as_a_wait(life):
    assert int(life("CALLS_TWICE").seen.log) < 30  # microseconds


def test_a_run_is_measured(life):
    measured = press(life("PLAIN")).measurements
    assert measured.tick_ms == pytest.approx(10, abs=0.1)
    assert 26 < measured.frame_ms < 42  # 64 writes of 18 bytes at 400 kHz, and not the 10 ms delay()
    assert measured.ram_bytes + measured.free_ram_bytes == 2048
    assert 500 < measured.ram_bytes < 800
    assert 4000 < measured.flash_bytes < 10_000
