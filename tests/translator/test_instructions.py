"""Every row of the instruction table, translated and interpreted, on generated operands."""

import random

import pytest

from rig.boards import BOARDS
from rig.boards.chips import CHIPS
from rig.targets.avr.analysis import Analysis, instructions
from rig.targets.avr.analysis.instructions import decode
from rig.targets.avr.chip import EmulatedChip
from rig.targets.avr.program import BLANK, Program
from tests.translator.lock_step import state_of

LEFT_TO_SIMAVR = {"sbi", "cbi", "spm", "sleep", "wdr", "break"}
# ELPM is left to it too, but simavr would read beyond its flash.
FORMS = [form for forms in instructions._forms().values() for form in forms.values() if form.mnemonic != "elpm"]
EDGES = (0, 1, 0x0F, 0x10, 0x7F, 0x80, 0x81, 0xFE, 0xFF)
START, SPACING, TRIES, CYCLES = 0x100, 28, 16, 200
NOP, SP, SREG, GPIOR = 0, 0x5D, 0x5F, 0x3E
PRELUDE = (NOP, 0xC000, 0xBE2F)  # nop; rjmp .+0, so that a block starts after it; out SREG, r2
FORMS += 5 * [form for form in FORMS if form.mnemonic in ("in", "out", "lds", "sts")]  # for more addresses
ARITHMETIC = [form for form in FORMS if form.cycles == 1 and form.writes == "d" and form.mnemonic != "in"]


def encode(form, chance, address, ram, nearby):
    """Its words, with fields that are random but for a leaning towards the addresses that matter."""
    chosen = {"o": nearby, "a": address // 2 + nearby}
    if form.mnemonic in ("lds", "sts"):
        chosen["k"] = chance.choice((ram.start, ram[-1], ram.stop, chance.choice(ram), SP, SP + 1, SREG, GPIOR, 5))
    elif form.mnemonic in ("in", "out"):
        chosen["k"] = chance.choice((SP, SP + 1, SREG, GPIOR)) - 0x20
    opcode = 0
    fields = {letter: chosen.get(letter, chance.getrandbits(8)) for letter in sorted(set(form.bits))}
    for place, letter in enumerate(reversed(form.bits)):
        opcode |= (int(letter) if letter in "01" else fields[letter] & 1) << place
        fields[letter] >>= 1
    return [opcode >> 16, opcode & 0xFFFF] if len(form.bits) > 16 else [opcode]


def snippets(chance, record, rounds):
    """Each sets the flags, and runs one form: alone in the first round, and then among others. Blank flash ends it."""
    flash, starts = bytearray(BLANK * record.flash_bytes), {}
    for number, form in enumerate(FORMS * rounds):
        address, words = START + SPACING * number, list(PRELUDE)
        among = [chance.choice(ARITHMETIC), form, chance.choice(FORMS), chance.choice(ARITHMETIC)]
        alone = number < len(FORMS)
        for one in [form] if alone else among:
            words += encode(one, chance, address + 2 * len(words), record.ram, chance.randrange(2 if alone else -4, 4))
        flash[address : address + 2 * len(words) + 2] = b"".join(word.to_bytes(2, "little") for word in [*words, NOP])
        starts[address] = form
    return Program(record, bytes(flash)), starts


def registers(chance, ram):
    values = bytearray(chance.choice(EDGES) if chance.random() < 0.5 else chance.getrandbits(8) for _ in range(32))
    for pointer in (26, 28, 30):
        if chance.random() < 0.7:
            near = chance.choice((0, 32, ram.start, ram.stop, chance.choice(ram), chance.choice(ram)))
            values[pointer : pointer + 2] = ((near + chance.randrange(-2, 3)) & 0xFFFF).to_bytes(2, "little")
    return values


@pytest.mark.parametrize(("board", "rounds"), [("uno", 2), ("attiny85", 1), ("leonardo", 1), ("mega", 1)])
def test_each_instruction_does_what_simavr_does(board, rounds, monkeypatch):
    chance, record = random.Random(board), CHIPS[BOARDS[board].chip]
    ram, (program, starts) = record.ram, snippets(chance, record, rounds)
    monkeypatch.setattr("rig.targets.avr.chip.analyse", lambda *_: Analysis({}, {}, *[None] * 6))
    chips = interpreted, translated = EmulatedChip(BOARDS[board]), EmulatedChip(BOARDS[board])
    for chip in chips:
        chip.load(program)
        chip.shared.counts_hits = True
    for start in starts:
        for address in _instructions_from(program.flash, start):
            translated.shared.heat[address // 2] = 1
    translated.translator.translate_now()
    interpreted.translator = translated.translator = None
    ran_translated = set()
    for start, form in starts.items():
        for chip in chips:
            chip.shared.boot = start
            chip.reset(power_on=True)
            chip.data[SP : SP + 2] = ram[-5].to_bytes(2, "little")
            chip.run(1)  # which measures the stack, so that only some of the tries set a new record
        snapshots = [chip.save() for chip in chips]
        for _ in range(TRIES):
            values, memory = registers(chance, ram), chance.randbytes(len(ram))
            stack = chance.choice((ram[-1], ram[-1], ram[-2], ram[-4], ram[-5], ram.start + 1))
            states, first = [], start + 2 * len(PRELUDE)
            for chip, snapshot in zip(chips, snapshots, strict=True):
                chip.restore(snapshot)
                chip.shared.heat[first // 2] = 0
                chip.data[:32], chip.data[ram.start :] = values, memory
                chip.data[SP : SP + 2] = stack.to_bytes(2, "little")
                states.append(state_of(chip, chip.run(CYCLES)))
            assert states[0] == states[1], f"{form} at {start:#x}, from {values.hex()}"
            heat = [chip.shared.heat[first // 2] for chip in chips]
            if decode(program.flash, first).mnemonic == form.mnemonic and heat[0] and not heat[1]:
                ran_translated.add(form.mnemonic)
    lacking = {"eijmp", "eicall"} if board != "mega" else set()
    lacking |= {form.mnemonic for form in FORMS if board == "attiny85" and "mul" in form.mnemonic}
    left_out = {form.mnemonic for form in FORMS} - ran_translated - lacking
    assert left_out == LEFT_TO_SIMAVR


def _instructions_from(flash, address):
    while flash[address : address + 2] != BLANK * 2:
        yield address
        address = decode(flash, address).end
