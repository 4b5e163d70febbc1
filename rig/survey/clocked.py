"""Finds the buses that firmware clocks by itself, in a recording of its pins."""

from collections.abc import Iterator
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from rig.boards import Bus
from rig.circuit import mask
from rig.panels.recognise import SpiEvent
from rig.survey.recording import Recording

_BUSIEST = 8  # pins that are tried as clock and data
_LEAST_BITS, _ADDRESS_BITS = 64, 9
_BETWEEN_BYTES = 0.8  # the share of a select line's changes that must be a whole number of bytes apart
_MOST_STARTS = 20


def spi_candidates(recording: Recording) -> Iterator[tuple[Bus, list[SpiEvent]]]:
    """Each pair of pins that might be a clock and its data, with the traffic that they would then carry."""
    edges = {pin: np.array(at) for pin, at in recording.edges.items()}
    for clock, data in _pairs(recording, _LEAST_BITS):
        rises = edges[clock][1::2]
        # For each change of each pin, how many bits came before it.
        counts = {pin: np.searchsorted(rises, at, "right") for pin, at in edges.items() if pin != clock}
        selects = [pin for pin, count in counts.items() if _is_between_bytes(count)]
        if data in selects or not selects or len(rises) < len(edges[data]):
            continue
        bits = _is_high(edges[data], rises)
        changes = np.unique(np.concatenate([edges[pin] for pin in selects]))
        pieces = np.split(bits, np.searchsorted(rises, changes, "right"))[1:]
        events, watched = [], mask(selects)
        for at, piece in zip(changes.tolist(), pieces, strict=True):
            levels = watched & ~recording.events[at].low
            events.append(SpiEvent(levels))
            if len(piece) >= 8:
                events.append(SpiEvent(levels, np.packbits(piece[: len(piece) // 8 * 8]).tobytes()))
        yield Bus("spi", clock, data), events


def i2c_calls(recording: Recording) -> Iterator[tuple[Bus, int]]:
    """The addresses that follow what may be a START: the data falls while the clock is high."""
    for clock, data in _pairs(recording, _ADDRESS_BITS):
        clock_edges, data_edges = np.array(recording.edges[clock]), np.array(recording.edges[data])
        falls, rises = data_edges[::2], clock_edges[1::2]
        for start in falls[_is_high(clock_edges, falls)][:_MOST_STARTS]:
            byte = rises[rises > start][:8]
            inside = data_edges[(data_edges > start) & (data_edges < byte[-1])] if len(byte) == 8 else None
            if inside is not None and not _is_high(clock_edges, inside).any():
                yield Bus("i2c", clock, data), int(np.packbits(_is_high(data_edges, byte))[0]) >> 1


def _pairs(recording: Recording, least_bits: int) -> Iterator[tuple[int, int]]:
    changes = {pin: len(at) for pin, at in recording.edges.items()}
    busiest = sorted(changes, key=lambda pin: -changes[pin])[:_BUSIEST]
    return ((clock, data) for clock, data in permutations(busiest, 2) if changes[clock] >= 2 * least_bits)


def _is_high(edges: NDArray[np.intp], at: NDArray[np.intp]) -> NDArray[np.bool_]:
    return np.asarray(np.searchsorted(edges, at, "right") % 2 == 0)


def _is_between_bytes(counts: NDArray[np.intp]) -> bool:
    """A pin that never moves once the bits have begun counts too, as a reset line."""
    gaps = np.diff(counts)
    gaps = gaps[gaps > 1]
    return bool(np.mean(gaps % 8 == 0) >= _BETWEEN_BYTES) if len(gaps) else counts[-1] - counts[0] <= 1
