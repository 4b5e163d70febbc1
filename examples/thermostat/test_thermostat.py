def rows(device):
    return [row.rstrip() for row in device.text]


def test_the_knob_goes_through_the_pages(device):
    assert rows(device) == ["Temperature", "21.5 C"]
    device.turn("knob", 2)
    assert rows(device) == ["Humidity", "45.0 %"]


def test_the_heater_comes_on_when_it_gets_cold(device):
    assert not device.read("heater")
    device.set("room.temperature", -3.5)
    device.wait_for(lambda: "-3.5 C" in device.text[1], seconds=3)
    assert device.read("heater")


def test_the_target_outlasts_a_power_cut(device):
    device.turn("knob", 1)
    device.press("knob")
    device.turn("knob", 4)
    assert rows(device) == ["Target", "> 24 C"]
    device.press("knob")
    device.reboot()
    device.turn("knob", 1)
    assert rows(device) == ["Target", "24 C"]
