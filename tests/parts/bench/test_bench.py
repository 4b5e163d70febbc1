"""Each part, as real firmware reads it in the emulator."""

from datetime import datetime

import pytest


def ask(device, letter):
    device.type(letter)
    return int(device.wait_for(f"{letter} ").split()[1])


@pytest.mark.rig(values={"pot": 0.25})
def test_a_value_can_be_there_before_setup_and_change_later(device):
    assert device.wait_for("s ").strip() == "s 256"
    for position, reading in ((0, 0), (0.5, 512), (1, 1023)):
        device.set("pot", position)
        assert ask(device, "p") == reading


def test_a_joystick_rests_in_the_middle(device):
    device.set("stick.x", -1)
    assert (ask(device, "x"), ask(device, "y")) == (0, 512)


def test_more_light_reads_lower(device):
    device.set("light", 10)
    assert ask(device, "l") == 853  # 50 kΩ below 10 kΩ
    device.set("light", 10_000)
    assert ask(device, "l") == 39


def test_an_encoder_turns_both_ways_and_has_a_button(device):
    device.turn("knob", 5)
    device.turn("knob", -2)
    device.hold("knob")
    assert (ask(device, "e"), ask(device, "w"), device.read("knob")) == (3, 0, 3)


def test_a_button_bounces_on_request(device):
    device.hold("fire")
    device.step(2)
    assert ask(device, "b") == 7


@pytest.mark.parametrize(("keys", "bits"), [((), 0), (("2",), 2), (("4",), 4), (("1", "5"), 9)])
def test_a_keypad_joins_rows_to_columns(device, keys, bits):
    device.hold(*keys)
    assert ask(device, "k") == bits


def test_a_dht22_answers_a_start_pulse_that_is_long_enough(device):
    assert ask(device, "d") == 400 << 16 | 235
    device.set("dht.temperature", -7.3)
    assert ask(device, "d") == 400 << 16 | 0x8000 | 73
    assert ask(device, "D") == -1


def test_the_clock_runs_and_outlasts_a_reboot(device):
    assert ask(device, "c") == 0x585923
    device.wait(1.5)
    device.reboot()
    device.wait(1)
    assert ask(device, "c") == 0x000000
    assert device.read("clock") == datetime(2030, 6, 2)
    device.set("clock.time", datetime(2031, 1, 1, 8, 15, 30))
    assert ask(device, "c") == 0x301508


def test_a_part_of_the_users_own(device):
    device.set("thermometer", 25)
    assert ask(device, "t") == 0x1900


def test_an_led_is_dark_lit_or_dimmed(device):
    assert device.read("lamp") == 0
    device.type("1")
    device.step(2)
    assert device.read("lamp") == 1
    device.type("4")
    device.step(5)
    assert device.read("lamp") == pytest.approx(0.25, abs=0.01)


def test_tones_are_events_with_their_pitch(device):
    device.type("A")
    device.wait(0.3)
    device.type("B")
    device.wait(0.1)
    assert [event for _, event in device.events] == ["buzzer 440 Hz", "buzzer off", "buzzer 2000 Hz"]
    assert device.read("buzzer") == 2000
