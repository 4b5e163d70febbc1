"""Spells out traffic that points at earlier traffic. firmware/riglink/src/riglink/Lookback.h is the other end."""

from collections.abc import Mapping

_IS_MATCH = 0x80
_FARTHEST = 0xFFFF


class Lookback:
    """It lasts from one boot to the next, and must see each run that looked back."""

    def __init__(self) -> None:
        self._window = bytearray()

    def expand(self, frames: Mapping[int, bytes]) -> bytes:
        """What a run's frames stand for. If any was lost that is nonsense, which the traffic's checksum then tells."""
        steps, window = b"".join(frames[number] for number in sorted(frames)), self._window
        del window[:-_FARTHEST]
        at, start = 0, len(window)
        while at < len(steps):
            length = steps[at] & ~_IS_MATCH
            if steps[at] & _IS_MATCH:
                distance = int.from_bytes(steps[at + 1 : at + 3], "little") or 1
                window += (window[-distance:][:length] * (length // distance + 1))[:length]
                at += 3
            else:
                window += steps[at + 1 : at + 1 + length]
                at += 1 + length
        return bytes(window[start:])
