"""What hangs on a host build's buses: a panel, a sound recorder, and the pull-ups of its buttons."""

import struct
import wave
from contextlib import ExitStack
from pathlib import Path

from rig.core.errors import CannotSee, DeviceFault
from rig.core.output import open_output
from rig.core.screen import Screen
from rig.core.target import Sight
from rig.panels import make_panel
from rig.project.config import Config
from rig.targets.host.chip import Chip

_OUTPUT, _INPUT_PULLUP, _INPUT_PULLDOWN = 0x03, 0x05, 0x09
_FIRST_WITHOUT_PULLS = 34


class Buses:
    """The tap of a `TappedBoard`. `wav` is given the sound of the latest run."""

    def __init__(self, chip: Chip, config: Config, wav: Path | None) -> None:
        self._chip, self._config, self._wav = chip, config, wav
        self._writer: wave.Wave_write | None = None
        self._files = ExitStack()
        self._screens: list[Screen] = []
        self._boot()

    def pump(self) -> None:
        """Take all that the sketch has sent so far."""
        for kind, data in self._chip.records():
            if kind == b"D":
                self.panel.data(data)
            elif kind == b"C":
                self.panel.command(data)
            elif kind == b"I":
                self.panel.i2c(data)
            elif kind == b"T":
                self._screens += [self.panel.screen()] * len(data)
                if self._samples:
                    self._write_sound()
            elif kind == b"S":
                self._samples += data
            elif kind == b"F":
                self._sound_format = struct.unpack_from("<3I", data)
            elif kind == b"M":
                self._modes.update(zip(data[::2], data[1::2], strict=False))
                self._pins_checked = False
            elif kind == b"R":
                self.panel.reset()
            elif kind == b"B":
                self._boot()

    def sights(self) -> list[Sight]:
        self.pump()
        screens, self._screens = self._screens, []
        if self.panel.unmodelled:
            raise CannotSee("; ".join(self.panel.unmodelled))
        if not self._pins_checked:
            self._check_pins()
        return [Sight({"bus": screen}) for screen in screens]

    def notes(self) -> list[str]:
        notes = [f"the panel is dark: {reason}"] if (reason := self.panel.why_dark()) else []
        if self._wav:
            notes.append(f"the sound is in {self._wav}" if self._writer else "the sketch sent no sound to I2S")
        return notes

    def close(self) -> None:
        self._files.close()
        self._writer = None

    def _boot(self) -> None:
        """The panel starts afresh too, so that no picture from before can stand in for one that was never sent."""
        self.close()
        self.panel = make_panel(self._config.panel)
        self._samples = bytearray()
        self._modes: dict[int, int] = {}
        self._pins_checked = False

    def _write_sound(self) -> None:
        if self._wav and not self._writer:
            file = self._files.enter_context(open_output(self._wav, force=True))  # the command has checked the name
            self._writer = self._files.enter_context(wave.open(file, "wb"))  # noqa: SIM115
            channels, sample_bytes, rate = self._sound_format
            self._writer.setparams((channels, sample_bytes, rate, 0, "NONE", ""))
        if self._writer:
            self._writer.writeframes(self._samples)
        self._samples.clear()

    def _check_pins(self) -> None:
        """The link presses buttons behind their pins, so it would never notice one that a person cannot press."""
        config = self._config
        name, pull = ("INPUT_PULLDOWN", _INPUT_PULLDOWN) if config.pressed_high else ("INPUT_PULLUP", _INPUT_PULLUP)
        for button, pin in config.buttons.items():
            mode, what = self._modes.get(int(pin)), f"GPIO{pin}, the pin of the button {button!r},"
            if mode == _OUTPUT:
                raise DeviceFault(f"{what} is an output")
            if not config.external_resistors and (mode != pull or int(pin) >= _FIRST_WITHOUT_PULLS):
                raise DeviceFault(
                    f'{what} floats; use {name} on a pin below 34, or say resistors = "external" in rig.toml'
                )
        self._pins_checked = True
