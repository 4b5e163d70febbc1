def test_starts_at_zero(device):
    device.assert_golden("zero")


def test_counts_presses(device):
    for _ in range(13):
        device.press("up")
    device.press("down")
    device.assert_golden("twelve")


def test_a_long_press_counts_once(device):
    device.press("up", ticks=50)
    device.assert_golden("one")
