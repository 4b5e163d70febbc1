from types import SimpleNamespace

import pytest
import serial

from rig.core.errors import CannotRun
from rig.link import ports


@pytest.mark.parametrize(
    ("error", "words"),
    [(PermissionError(13, "Zugriff verweigert"), "it is busy"), (FileNotFoundError(2, "Nicht da"), "no such port")],
)
def test_a_port_that_windows_will_not_open_is_explained(monkeypatch, error, words):
    def refuse(_):
        raise serial.SerialException(f"could not open port 'COM3': {error!r}")

    monkeypatch.setattr(serial.Serial, "open", refuse)
    with pytest.raises(CannotRun, match=words):
        ports.open_port("COM3", "uno")


@pytest.mark.parametrize("product", [0x0001, 0x0043, 0x006A, 0x0243])
def test_each_uno_is_found_by_its_usb_id(monkeypatch, product):
    monkeypatch.setattr(ports, "usb_ports", lambda: [SimpleNamespace(vid=0x2341, pid=product, device="COM3")])
    assert ports.find_board("uno") == "COM3"
