from typing import ClassVar

from rig import Control, I2cPart


class Tmp102(I2cPart):
    address = 0x48
    controls: ClassVar = {"celsius": Control(-40.0, 125.0, 20.0)}

    def read_from(self, register):
        sixteenths = round(self.values["celsius"] * 16)
        return (sixteenths << 4).to_bytes(2, signed=True)
