"""What a driver's use of the MIPI commands tells of its glass."""

from collections.abc import Iterator

from rig.panels.mipi_commands import MV, MX, MY, QUARTER_TURNS, Op
from rig.panels.panel import Table
from rig.panels.signals import COMMAND, DATA, Traffic

_SMALLEST_SIDE = 76  # of any glass that is sold; a smaller window does not tell its size


class SetUp:
    """What a driver has sent since power-on, up to its largest drawing, which as a rule clears the glass."""

    def __init__(self, traffic: Traffic) -> None:
        commands = list(_with_arguments(traffic))
        writes = {at: len(data) for at, (code, data) in enumerate(commands) if code == Op.WRITE}
        self.sent = dict(commands[: max(writes, key=writes.__getitem__, default=len(commands))])
        self.is_mipi = len(self.sent.get(Op.COLMOD, b"")) == 1 and any(code == Op.WAKE for code, _ in commands)
        self.gamma_bytes = len(self.sent.get(Op.GAMMA, b""))
        self.inverted = Op.INVERSION_ON in self.sent
        self.madctl = (self.sent.get(Op.MADCTL) or b"\0")[0]
        # A sketch may clear the glass before it turns the picture.
        self._last_madctl = next((data[0] for code, data in reversed(commands) if code == Op.MADCTL and data), 0)
        windows = [self.sent.get(code, b"") for code in (Op.COLUMNS, Op.ROWS)]
        starts, ends = ([int.from_bytes(window[at : at + 2]) for window in windows] for at in (0, 2))
        self.offset = max(starts)
        lasts = (int.from_bytes(data[2:4]) for code, data in commands if code in (Op.COLUMNS, Op.ROWS))
        self.reach = max(lasts, default=0)  # the highest row or column of any window
        short, long = sorted(end + 1 - start for start, end in zip(starts, ends, strict=True))
        self.size = (short, long) if short >= _SMALLEST_SIDE else None

    def table(self, upright: int, usual_size: tuple[int, int]) -> Table:
        changed = (self._last_madctl ^ upright) & (MY | MX | MV)
        table: Table = (
            {} if self.size in (None, usual_size) else dict(zip(("width", "height"), self.size or (), strict=True))
        )
        return table | ({"turn": 90 * QUARTER_TURNS.index(changed)} if changed in QUARTER_TURNS[1:] else {})


def _with_arguments(traffic: Traffic) -> Iterator[tuple[int, bytes]]:
    code, pieces = 0, []
    for signal, data in traffic:
        if signal is DATA:
            pieces.append(data)
        for following in data if signal is COMMAND else b"":
            yield code, b"".join(pieces)
            code, pieces = following, []
    yield code, b"".join(pieces)
