"""The ESP32, as a process that runs only inside `run`, on a clock of its own."""

from collections import deque

from rig.targets.host.process import Process
from rig.targets.host.records import LOG_HEAD, RECORD, Order

Record = tuple[int, int, int, int, int, bytes]  # kind, time, until, a, b, data


class Chip:
    """One boot. All but its `process` is plain data."""

    def __init__(self, process: Process) -> None:
        self.process = process
        self.now, self.is_alive = 0, True
        self.records: deque[Record] = deque()  # what happened in the last `run`; the reader takes from it
        self._orders = bytearray()

    def order(self, kind: Order, a: int = 0, b: int = 0, data: bytes = b"", time: int = 0) -> None:
        """It is carried out when the chip next runs."""
        self._orders += RECORD.pack(kind, len(data), time, time, a, b) + data

    def run(self, ticks: int, until: int) -> None:
        """Until the chip next stops, which is no later than asked, or dies."""
        self.order(Order.RUN, ticks, time=until)
        self.is_alive, log = self.process.obey(bytes(self._orders)), self.process.log.bytes
        self._orders.clear()
        used, self.now = LOG_HEAD.unpack_from(log)
        at = LOG_HEAD.size
        while at < LOG_HEAD.size + used:
            kind, size, time, end, a, b = RECORD.unpack_from(log, at)
            at += RECORD.size + size
            self.records.append((kind, time, end, a, b, log[at - size : at]))

    def close(self) -> None:
        self.process.close()
