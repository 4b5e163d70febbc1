"""Tells a loop that redraws until its input changes from one that reads a button while it draws a picture in pieces."""

from rig.targets.avr.chip import EmulatedChip, Stop

LONGEST_DRAWING = 5  # seconds of board time


def judge_redrawing(chip: EmulatedChip) -> None:
    """Answer `Stop.REDRAWN`. The chip runs on ahead, apart from its circuit, to see whether the loop ends or waits."""
    shared, before = chip.shared, chip.save()
    shared.redrawing.looking_ahead, shared.counts_hits = True, False
    give_up, stop = shared.cycle + LONGEST_DRAWING * chip.hz, Stop.TIME
    while shared.cycle < give_up and stop in (Stop.TIME, Stop.LOGGED, Stop.SENT):
        shared.log_length = shared.sent_length = 0
        stop = chip.run(give_up - shared.cycle)
    reached = shared.cycle
    chip.restore(before)
    if reached < give_up:
        shared.redrawing.lasts_until = reached
    else:
        shared.redrawing.endless = True
