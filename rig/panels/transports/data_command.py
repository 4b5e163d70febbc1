"""4-wire SPI, where a D/C pin is low for commands and high for data."""

from rig.circuit import Keys, mask
from rig.core.errors import BadInput
from rig.panels.catalogue import PANELS
from rig.panels.signals import COMMAND, DATA
from rig.panels.transports.resettable import Resettable


class DataCommandPin(Resettable):
    def connect(self, keys: Keys) -> None:
        super().connect(keys)
        if (dc := keys.optional_pin("dc")) is None:
            raise BadInput("a panel on SPI needs its D/C pin: add `dc` to [panel] in rig.toml")
        self._dc, self._cs = mask([dc]), mask([keys.optional_pin("cs")])
        self.bus, self.selects = keys.bus("spi"), self._dc | self._cs
        self.questions, self.asking = PANELS[self.spec.type].questions, self._dc

    def spi_write(self, data: bytes) -> None:
        levels = self.wires.levels
        if levels & self._cs or not self.answers():
            return
        if levels & self._dc:
            self.send(DATA, data)
        else:
            self.send(COMMAND, data)
            if data and data[-1] in self.questions:
                self.wires.reply = self.panel.reply(), self._cs
