import re
import subprocess

import pytest

from rig.targets.avr.analysis.instructions import Flow, decode

XMEGA_ONLY = {"des", "xch", "las", "lac", "lat", ".word"}
POINTERS = {26: "X", 28: "Y", 30: "Z"}
# The names that objdump prefers, in the order of SREG's bits.
ALIASES = {
    "brbs": ("brcs", "breq", "brmi", "brvs", "brlt", "brhs", "brts", "brie"),
    "brbc": ("brcc", "brne", "brpl", "brvc", "brge", "brhc", "brtc", "brid"),
    "bset": tuple(f"se{flag}" for flag in "cznvshti"),
    "bclr": tuple(f"cl{flag}" for flag in "cznvshti"),
}


def operands_of(step, text):
    """Ours, in the order and shape of the assembler's `text`."""
    registers = [step.rr] if step.mnemonic in ("st", "std", "sts", "out", "push", "bst", "sbrc", "sbrs") else [step.rd]
    registers.append(step.rr)
    numbers = [step.k, step.bit] if step.mnemonic not in ("bld", "bst", "sbrc", "sbrs") else [step.bit]
    for operand in filter(None, text.split(", ")):
        if operand.startswith("r"):
            yield f"r{registers.pop(0)}", operand
        elif operand.startswith("."):
            yield step.target, (step.end + int(operand[1:])) % (1 << 19)
        elif operand[0].isdigit():
            direct = step.target is not None
            yield (step.target, int(operand, 0) % (1 << 19)) if direct else (numbers.pop(0), int(operand, 0))
        else:
            after = "+" if step.step > 0 else f"+{step.k}" if step.k else ""
            yield f"{'-' * (step.step < 0)}{POINTERS[step.pointer]}{after}", operand


def test_every_opcode_decodes_as_in_binutils(tmp_path):
    second_word = bytes.fromhex("3412")  # an instruction of one word itself
    flash = b"".join(word.to_bytes(2, "little") + second_word for word in range(1 << 16)).ljust(1 << 19, b"\xff")
    (tmp_path / "all.bin").write_bytes(flash[: 1 << 18])
    command = ["avr-objdump", "-Dz", "-b", "binary", "-m", "avr6", tmp_path / "all.bin"]
    listing = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    rows = re.findall(r"^ *(\w*[048c]):\t([\w ]+)\t(\S+)\t?([^;\n]*)", listing, re.MULTILINE)
    assert len(rows) == 1 << 16
    for address, raw, name, operands in rows:
        step, operands = decode(flash, int(address, 16)), operands.strip()
        if name in XMEGA_ONLY or (name, operands) == ("spm", "Z+"):
            assert step.flow is Flow.INVALID
            continue
        ours = ALIASES[step.mnemonic][step.bit] if step.mnemonic in ALIASES else step.mnemonic
        assert (ours[:2] if ours in ("ldd", "std") and not step.k else ours, step.length) == (name, len(raw.split()))
        assert all(mine == theirs for mine, theirs in operands_of(step, operands)), (step, operands)


@pytest.mark.parametrize(
    ("code", "kilobytes", "target", "successors", "cycles"),
    [
        ("fecf", 8, 0x1FFE, (0x1FFE,), 2),  # RJMP wraps round a small flash
        ("fed7", 8, 0xFFE, (2,), 3),
        ("0e943412", 32, 0x2468, (4,), 4),
        ("0f943412", 256, 0x22468, (4,), 5),  # a return address of three bytes
        ("1995", 256, None, (2,), 4),  # EICALL
        ("0895", 32, None, (), 4),
        ("0895", 256, None, (), 5),
        ("0994", 32, None, (), 2),  # IJMP
        ("11f4", 32, 6, (2, 6), 1),  # BRNE
        ("80fd 0000", 32, None, (2, 4), 1),  # SBRC skips one word
        ("80fd 80910001", 32, None, (2, 6), 1),  # or two
        ("ffff", 32, None, (), 1),  # erased
    ],
)
def test_successors_and_cycles(code, kilobytes, target, successors, cycles):
    step = decode(bytes.fromhex(code).ljust(kilobytes << 10, b"\xff"), 0)
    assert (step.target, step.successors, step.cycles) == (target, successors, cycles)


@pytest.mark.parametrize(
    ("code", "writes"),
    [("8d91", (24, 26, 27)), ("8293", (30, 31)), ("899f", (0, 1)), ("c895", (0,)), ("fc01", (30, 31)), ("8917", ())],
)
def test_written_registers(code, writes):
    assert decode(bytes.fromhex(code), 0).writes == writes
