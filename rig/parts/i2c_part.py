"""The base of I2C parts that have numbered registers, as nearly all sensors do."""

from rig.circuit import Keys, Part


class I2cPart(Part):
    """A subclass gives its usual `address`, any `controls`, and `read_from`. rig.toml may give another address.

    A write's first byte picks a register, and the rest go to `write_to`. A read is served by `read_from`.
    """

    def connect(self, keys: Keys) -> None:
        self.bus = keys.bus("i2c")
        self.address = keys.whole("address", range(128), self.address)
        self._register, self._written = 0, -1
        self._reply = iter(b"")

    def read_from(self, register: int) -> bytes:
        """What a read that starts at this register gives. The firmware may take less; past its end, it reads 0xFF."""
        return b""

    def write_to(self, register: int, data: bytes) -> None:
        """The firmware has written these bytes, starting at this register. There are none if it only picked it."""

    def i2c_write(self, data: bytes, more: bool) -> None:
        if not more:
            self._written = -1
        if not data:
            return
        if self._written < 0:
            self._register, self._written, data = data[0], 0, data[1:]
        self.write_to(self._register + self._written, data)
        self._written += len(data)

    def i2c_read(self, first: bool) -> int:
        if first:
            self._reply = iter(self.read_from(self._register))
        return next(self._reply, 0xFF)
