"""Runs one firmware twice, interpreted and translated, and compares the two chips whenever they stop."""

import zlib

from rig.core.errors import RigError
from rig.core.session import replay
from rig.targets.avr.chip import Stop
from rig.targets.open import open_target

_MIDWAY = (Stop.TICK, Stop.REDRAWN)  # these abandon an instruction, and nothing then asks which ran before it


def state_of(chip, stop):
    """All that Python can see of it."""
    ffi, shared = chip.ffi, chip.shared
    whole, came_from = ffi.buffer(shared), ffi.offsetof("Shared", "came_from")
    return {
        "stop": stop,
        "cycle": shared.cycle,
        "pc": shared.pc,
        "came from": None if stop in _MIDWAY else shared.came_from,
        "data": bytes(chip.data),
        "eeprom": bytes(chip.eeprom),
        "bridge": whole[:came_from] + whole[came_from + 4 : ffi.offsetof("Shared", "log")],
        "log": _records(chip),
        "sent": ffi.buffer(shared.sent, shared.sent_length)[:],
        "hits": zlib.crc32(ffi.buffer(shared.hits, 4 * chip.record.flash_bytes)),
    }


def _records(chip):
    ffi, shared, records, at = chip.ffi, chip.shared, [], 0
    while at < shared.log_length:
        header, start = ffi.cast("Header *", shared.log + at), at + ffi.sizeof("Header")
        data = ffi.buffer(shared.log + start, header.length)[:]
        records.append((header.first, header.last, header.kind, header.whom, data))
        at = start + header.length + -header.length % 8
    return records


def compare(project, bench, trace, least_runs=1):
    """Returns the outcome, and the share of instructions that ran translated: those that run `least_runs` times."""
    with open_target(project, bench) as target:
        chip = target.board.chip
        translator, chip.translator, chip.shared.counts_hits = chip.translator, None, True
        start, run = chip.save(), chip.run

        def play():
            states = []

            def recorded_run(cycles):
                stop = run(cycles)
                states.append(state_of(chip, stop))
                return stop

            chip.restore(start)
            chip.ffi.buffer(chip.shared.hits)[:] = bytes(chip.ffi.sizeof(chip.shared.hits))
            chip.run, chip.shared.interpreted = recorded_run, 0
            try:
                outcome = str(replay(project.game, trace, target).failure)
            except RigError as error:
                outcome = str(error)
            return states, outcome, chip.shared.interpreted

        expected, outcome, all_of_them = play()
        translator.translate_now(least_runs)
        got, translated_outcome, interpreted = play()
    for number, (one, other) in enumerate(zip(expected, got, strict=False)):
        differing = [name for name in one if one[name] != other[name]]
        if "data" in differing:
            pairs = enumerate(zip(one["data"], other["data"], strict=True))
            differing += [f"{at:#x}: {bytes(pair).hex()}" for at, pair in pairs if len(set(pair)) > 1]
        assert not differing, f"{differing} differ at stop {number}, cycle {one['cycle']}, pc {one['pc']:#x}"
    assert (len(got), translated_outcome) == (len(expected), outcome)
    return outcome, 1 - interpreted / all_of_them
