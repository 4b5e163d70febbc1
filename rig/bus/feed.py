"""Plays decoded transfers into a panel's part, as the circuit of an emulated board would."""

from dataclasses import replace

from rig.boards import BOARDS
from rig.bus.protocols import Kind, Transfer
from rig.circuit import Wires, mask
from rig.panels import PanelSpec, make_display
from rig.panels.signals import Framing

_PINS = {"dc": 2, "cs": 3, "reset": 4}  # any will do
_DC, _CS, _RESET = (mask([pin]) for pin in _PINS.values())
_ALL = _DC | _CS | _RESET


class Feed:
    def __init__(self, spec: PanelSpec, framing: Framing) -> None:
        self._latches = framing is Framing.LATCH
        pins = {Framing.LATCH: {"cs": _PINS["cs"]}, Framing.DATA_COMMAND_PIN: _PINS}.get(framing, {})
        self._wires = Wires(BOARDS["uno"], 0)
        self.part = make_display(replace(spec, pins=pins), self._wires)
        self.part.sliced, self._wires.outputs, self._wires.levels = True, _ALL, _ALL
        self.part.power_on()
        assert self.part.framer
        self.framer = self.part.framer
        self._last_length = 0
        self._short: Transfer | None = None

    def take(self, transfer: Transfer) -> None:
        """A run for a latch that is shorter than the last waits for the next, as the waveform's end may have cut it."""
        short, self._short = self._short, None
        if short and transfer.kind not in (Kind.END, Kind.OPEN_END):
            self._play(short)
        if self._latches and 0 < len(transfer.data) < self._last_length:
            self._short = transfer
        else:
            self._play(transfer)
        self._last_length = len(transfer.data)

    def _play(self, transfer: Transfer) -> None:
        wires = self._wires
        wires.now, wires.sent_until = transfer.start, transfer.end
        if transfer.kind is Kind.I2C:
            self.part.i2c_write(transfer.data, False)
        elif transfer.kind in (Kind.COMMAND, Kind.DATA):
            wires.levels = _RESET | (_DC if transfer.kind is Kind.DATA else 0)
            self.part.spi_write(transfer.data)
            if self._latches:
                self._set(_ALL, _CS)
        elif transfer.kind is Kind.RESET and not self._latches:
            self._set(_ALL & ~_RESET, _RESET)
        elif transfer.kind is Kind.DAMAGED:
            self.part.lose_track()

    def _set(self, levels: int, changed: int) -> None:
        self._wires.levels = levels
        self.part.pins_changed(changed)
