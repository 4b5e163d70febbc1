"""Timer1, a count at a time. A row has a character for each count, as in the datasheet's timing diagrams."""

import pytest

SIGNALS = {"OC1A": 6, "OC1B": 7, "TOV": 8, "OCFA": 9, "OCFB": 10, "ICF": 13}


def rows(said, *names):
    found = {name: "".join("_#"[word >> bit & 1] for word in said) for name, bit in SIGNALS.items()}
    found["TCNT"] = "".join(str(word & 0x3F) for word in said)
    return {name: found[name] for name in names}


@pytest.mark.parametrize(
    ("digits", "diagram"),
    [
        # WGM, the COM bits, OCR1A and OCR1B. ICR1 is 5.
        (0x4431, "TCNT 123012301230  OC1A ###____####_  OCFA ___#___#___#  OCFB _#___#___#__  TOV ____________"),
        (0xCE22, "TCNT 123450123450  OC1A ############  OC1B ____________  ICF _____#_____#  TOV ____________"),
        (0xEB22, "TCNT 123450123450  OC1A ##___###___#  OC1B __###___###_  TOV _____#_____#  OCFA __#_____#___"),
        (0xEA05, "TCNT 123450123450  OC1A _____#_____#  OC1B ############  ICF _____#_____#"),
        (0xF531, "TCNT 123012301230  OC1A ###____####_  OC1B ____________  TOV ___#___#___#"),
        (0xAB22, "TCNT 345432101234  OC1A ______####__  OC1B ######____##  TOV ________#___  ICF ___#________"),
        (0x8A05, "TCNT 345432101234  OC1A ____________  OC1B ############  OCFA ________#___  OCFB ___#________"),
        (0xB431, "TCNT 123210123210  OC1A ___######___  TOV #_____#_____  OCFB _#___#_#___#"),
    ],
)
def test_waveforms(start, digits, diagram):
    expected = dict(row.split() for row in diagram.split("  "))
    assert rows(start("waveform", digits).said()[12:], *expected) == expected


@pytest.mark.parametrize(
    ("mode", "counts", "matches"),
    [
        (12, "34501234501234", "_#_____#_____#"),  # at once
        (14, "34501234501234", "_______#_____#"),  # at BOTTOM
        (10, "34543210123454", "_____#_____#__"),  # at TOP
        (8, "34543210123454", "_______#___#__"),  # at BOTTOM
    ],
)
def test_when_a_new_compare_value_takes_effect(start, mode, counts, matches):
    assert rows(start("buffering", mode).said(), "TCNT", "OCFB") == {"TCNT": counts, "OCFB": matches}


def test_a_write_to_the_counter_blocks_the_next_match(start):
    assert rows(start("write_blocks_a_match").said(), "OCFA", "OCFB") == {"OCFA": "__", "OCFB": "_#"}


def test_a_top_below_the_count_is_missed_until_it_wraps(start):
    assert start("top_below_the_count").said() == [0xFFFF, 0, 0, 1]


def test_a_forced_match_moves_the_pin_and_sets_no_flag(start):
    assert start("forced_match").said() == [2, 0, 0]


@pytest.mark.parametrize(("edge", "count"), [(0x40, 3), (0x00, 7)])
def test_input_capture(start, edge, count):
    assert start("input_capture", edge).said() == [count, 0x20]


def test_a_loop_that_polls_a_pwm_pin_sees_each_edge(start):
    assert start("polled_pwm").said() == pytest.approx([64 * 64, 256 * 64], abs=16)
